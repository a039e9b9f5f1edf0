//! Starts the `go` command so that it sees the program that zhbox does, whatever the user's settings are.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use zhbox_frontend::loader::{GoCommand, Project};

use super::manifests::{Readable, readable};
use super::overlay::Overlay;
use super::{GoFlags, Toolchain, Version, go_file_name};

/// The `go` command of one project. Nothing is looked for or written until it is first needed.
#[derive(Debug)]
pub(crate) struct Go {
    toolchain: Toolchain,
    project: Project,
    module_mode: Option<String>,
    /// The project's manifests, as this release can read them.
    manifests: OnceLock<Result<Readable, String>>,
}

impl Go {
    pub fn new(toolchain: Toolchain, project: Project, module_mode: Option<String>) -> Self {
        Go { toolchain, project, module_mode, manifests: OnceLock::new() }
    }

    /// `go VERB…` in `dir`, for this machine, with the files of `overlay` in place of those on disk.
    pub fn build(&self, verb: &[&str], dir: &Path, overlay: &mut Overlay) -> Result<Command, String> {
        let version = self.toolchain.version;
        if self.toolchain.go_command().is_none()
            && self.asked_version().is_none_or(|it| it.minor != version.minor)
        {
            return Err(format!(
                "{} has no go command, and none of Go 1.{} is on PATH; install one, or name it with --goroot",
                self.toolchain.goroot.display(),
                version.minor
            ));
        }
        let manifests = self.manifests()?;
        overlay.include(&manifests.overlay);
        let mut command = self.command(dir);
        command.args(verb).args(manifests.flags).args(overlay.flags().map_err(unwritable)?);
        let architecture = match std::env::consts::ARCH {
            "aarch64" => "arm64",
            _ => "amd64",
        };
        command.envs([("GOOS", std::env::consts::OS), ("GOARCH", architecture)]);
        Ok(command)
    }

    /// Where import paths mean what they do to the project. From a module that a workspace reaches through a
    /// link, `go` would look for the other modules in the wrong place.
    pub fn home(&self) -> &Path {
        self.project.workspace.as_ref().map_or(&self.project.dir, |workspace| workspace.manifest.dir())
    }

    fn manifests(&self) -> Result<&Readable, String> {
        let write = || readable(&self.project, self.toolchain.version).map_err(unwritable);
        self.manifests.get_or_init(write).as_ref().map_err(String::clone)
    }

    /// The version of the command, which starts it to ask.
    fn asked_version(&self) -> Option<Version> {
        let mut command = self.command(&self.toolchain.goroot);
        let output = command.args(["env", "GOVERSION"]).env("GOWORK", "off").stdin(Stdio::null()).output();
        String::from_utf8(output.ok()?.stdout).ok()?.trim().parse().ok()
    }

    fn command(&self, dir: &Path) -> Command {
        let own = self.toolchain.go_command();
        let mut command = Command::new(own.clone().unwrap_or_else(|| go_file_name().into()));
        match own.as_deref().and_then(|own| own.ancestors().nth(2)) {
            Some(goroot) => command.env("GOROOT", goroot).env("GOTOOLCHAIN", "local"),
            // Since 1.21 a `go` of another version hands over to the one that this names.
            None => command.env_remove("GOROOT").env("GOTOOLCHAIN", format!("go{}", self.toolchain.version)),
        };
        let workspace = self.project.workspace.as_ref().filter(|_| !dir.starts_with(&self.toolchain.goroot));
        command.current_dir(dir).env("PWD", dir);
        command.env("GOWORK", workspace.map_or(PathBuf::from("off"), |it| it.manifest.file.clone()));
        // Of two flags of one name the later holds.
        let module_mode = self.module_mode.as_ref().map_or(String::new(), |mode| format!(" -mod={mode}"));
        command.env("GOFLAGS", GoFlags::current().passed_on() + &module_mode);
        // An empty value would let the user's file speak, so the list of no experiments is a comma.
        command.envs([("CGO_ENABLED", "0"), ("GOAMD64", "v1"), ("GOEXPERIMENT", ",")]);
        command
    }
}

impl GoCommand for Go {
    fn list(&self) -> Result<Command, String> {
        let mut command = self.command(self.home());
        let manifests = self.manifests()?;
        command.arg("list").args(manifests.flags).args(manifests.overlay.flags().map_err(unwritable)?);
        Ok(command)
    }
}

fn unwritable(error: io::Error) -> String {
    format!("its temporary files cannot be written: {error}")
}
