//! Runs a checked program on the VM.

use std::path::Path;

use zhbox_frontend::PackageId;
use zhbox_frontend::loader::{Request, Target};
use zhbox_ir::Module;
use zhbox_vm::{Config, Host, Machine, Outcome};

use crate::{Checked, Error, Session, Source, godebug};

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

    /// Runs the main package that `request` brings.
    pub(crate) fn run_generated(
        &self,
        request: &Request,
        config: Config,
        host: &mut dyn Host,
    ) -> Result<Outcome, Error> {
        let program = self.program(Source::Replaced, request)?;
        let main = request.main.and_then(|(path, _)| program.package_by_path(path));
        self.execute(&program, main.expect("the request has a main package"), config, host)
    }

    pub(crate) fn only_target(&self) -> Result<&Target, Error> {
        match self.targets() {
            [target] => Ok(target),
            many => Err(Error::Usage(format!("name one main package to run, not {} packages", many.len()))),
        }
    }

    /// `config` for a program that is called after `import_path` and starts in `dir`.
    pub(crate) fn configured(&self, config: &Config, import_path: &str, dir: &Path) -> Config {
        let mut config = config.clone();
        config.args.insert(0, import_path.rsplit('/').next().unwrap_or(import_path).to_owned());
        config.directory = dunce::canonicalize(dir).unwrap_or_else(|_| dir.to_owned());
        config.goroot = self.toolchain().goroot.clone();
        config.go_version = format!("go{}", self.toolchain().version);
        let directory = config.directory.display().to_string();
        set_variable(&mut config, "PWD", directory);
        config
    }

    fn execute(
        &self,
        program: &Checked,
        main: PackageId,
        mut config: Config,
        host: &mut dyn Host,
    ) -> Result<Outcome, Error> {
        let defaults = godebug::defaults(self, program);
        if !defaults.is_empty() {
            // Of two settings of one name the later wins, so the user's own go last.
            let own = config.env.iter().find_map(|entry| entry.strip_prefix("GODEBUG="));
            let value = own.map_or(defaults.clone(), |own| format!("{defaults},{own}"));
            set_variable(&mut config, "GODEBUG", value);
        }
        let mut module = Module::new(program, &self.options().rules);
        let entry = module.entry(main);
        let limit = config.max_memory >> 20;
        let machine = Machine::new(module, config, host).map_err(|error| {
            Error::Usage(format!("cannot reserve room for {limit} MiB ({error}); try a smaller --max-memory"))
        })?;
        Ok(machine.run(entry))
    }
}

fn set_variable(config: &mut Config, name: &str, value: String) {
    config.env.retain(|entry| entry.split('=').next() != Some(name));
    config.env.push(format!("{name}={value}"));
}
