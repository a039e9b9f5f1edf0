//! What a user chooses before any Go is read, and which Go release those choices lead to.

use std::path::PathBuf;

use zhbox_frontend::loader::Module;
use zhbox_ir::RuleSet;

use crate::Error;
use crate::toolchain::{Progress, Release, Toolchain, ToolchainError};

/// How to build.
#[derive(Debug, Clone)]
pub struct Options {
    pub rules: RuleSet,
    /// The Go release. By default it is the preset's, or a newer one if `go.mod` needs that.
    pub go: Option<&'static Release>,
    /// A Go installation to use as it is.
    pub goroot: Option<PathBuf>,
    pub goos: String,
    /// More build tags.
    pub tags: Vec<String>,
    /// The folder that relative targets start from, and that programs run in.
    pub dir: PathBuf,
}

impl Default for Options {
    fn default() -> Self {
        let (goos, dir) = ("linux".to_owned(), ".".into());
        Self { rules: RuleSet::default(), go: None, goroot: None, goos, tags: Vec::new(), dir }
    }
}

impl Options {
    /// The release to use when neither the user nor `go.mod` asks for another.
    pub fn default_release(&self) -> &'static Release {
        Release::of_preset(self.rules.preset())
    }

    /// Finds or fetches the Go that these options choose for `module`.
    pub fn toolchain(
        &self,
        module: Option<&Module>,
        progress: &dyn Fn(Progress),
    ) -> Result<Toolchain, Error> {
        let too_old = |release: &Release| module.filter(|module| module.go.minor > release.version.minor);
        let given = self.goroot.as_deref().map(Toolchain::at).transpose()?;
        let release = match (self.go, &given, too_old(self.default_release())) {
            (Some(release), Some(given), _) if release != given.release => {
                let (goroot, found, wanted) = (given.goroot.clone(), given.version, release.version);
                return Err(ToolchainError::WrongVersion { goroot, found, wanted }.into());
            }
            (Some(release), ..) => release,
            (None, Some(given), _) => given.release,
            (None, None, Some(module)) => Release::at_least(module.go)?,
            (None, None, None) => self.default_release(),
        };
        if let Some(Module { path, go, .. }) = too_old(release) {
            return Err(Error::Usage(format!("module {path} needs Go {go}, not {}", release.version)));
        }
        Ok(given.map_or_else(|| Toolchain::find(release, progress), Ok)?)
    }
}
