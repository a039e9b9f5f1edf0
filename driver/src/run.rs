//! Runs a checked program on the VM.

use std::path::Path;

use zhbox_frontend::PackageId;
use zhbox_ir::Module;
use zhbox_vm::{Config, Host, Machine, Outcome};

use crate::{Checked, Error, Session, Source};

impl Session {
    /// Runs the one target, which must be a main package. `config.args` are its arguments after its name.
    pub fn run(&self, config: &Config, host: &mut dyn Host) -> Result<Outcome, Error> {
        let target = self.only_target()?;
        let program = self.whole_program(Source::Replaced, false)?;
        let main = program.roots().next().filter(|&root| program.package_name(root).as_str() == "main");
        let main =
            main.ok_or_else(|| Error::Usage(format!("{} is not a main package", target.import_path)))?;
        self.execute(&program, main, self.configured(config, &target.import_path, &self.options().dir), host)
    }

    pub(crate) fn only_target(&self) -> Result<&zhbox_frontend::loader::Target, Error> {
        match self.targets() {
            [target] => Ok(target),
            many => Err(Error::Usage(format!("name one main package to run, not {} packages", many.len()))),
        }
    }

    /// `config` for a program that is called after `import_path` and starts in `dir`.
    pub(crate) fn configured(&self, config: &Config, import_path: &str, dir: &Path) -> Config {
        let directory = dunce::canonicalize(dir).unwrap_or_else(|_| dir.to_owned());
        let name = import_path.rsplit('/').next().unwrap_or(import_path).to_owned();
        let ours =
            [format!("GOROOT={}", self.toolchain().goroot.display()), format!("PWD={}", directory.display())];
        let inherited =
            config.env.iter().filter(|entry| !entry.starts_with("GOROOT=") && !entry.starts_with("PWD="));
        let env = inherited.cloned().chain(ours).collect();
        let args = [name].into_iter().chain(config.args.iter().cloned()).collect();
        Config { args, env, directory, ..config.clone() }
    }

    pub(crate) fn execute(
        &self,
        program: &Checked,
        main: PackageId,
        config: Config,
        host: &mut dyn Host,
    ) -> Result<Outcome, Error> {
        let mut module = Module::new(program, &self.options().rules);
        let entry = module.entry(main);
        let limit = config.max_memory >> 20;
        let machine = Machine::new(module, config, host).map_err(|error| {
            Error::Usage(format!("cannot reserve room for {limit} MiB ({error}); try a smaller --max-memory"))
        })?;
        Ok(machine.run(entry))
    }
}
