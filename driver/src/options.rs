//! What a user chooses before any Go is read, and which Go release those choices lead to.

use std::path::PathBuf;

use zhbox_frontend::loader::Project;
use zhbox_ir::RuleSet;

use crate::Error;
use crate::toolchain::{GoFlags, Progress, Release, Toolchain, ToolchainError, setting};

/// How to build.
#[derive(Debug, Clone)]
pub struct Options {
    pub rules: RuleSet,
    /// The Go release. By default it is the preset's, or a newer one if the project needs that.
    pub go: Option<&'static Release>,
    /// A Go installation to use as it is.
    pub goroot: Option<PathBuf>,
    pub goos: String,
    /// More build tags. By default they are those of Go's setting `GOFLAGS`.
    pub tags: Vec<String>,
    /// The value of `-mod` for the `go` command, if it is not that of `GOFLAGS`.
    pub module_mode: Option<String>,
    /// The folder that relative targets start from, and that programs run in.
    pub dir: PathBuf,
    /// Is told what the user should know of a build, in a sentence. It may be told the same again.
    pub notes: fn(&str),
    /// Is told how many packages Go has compiled for its escape verdicts, and of how many. The last call has all.
    pub compiled: fn(usize, usize),
}

impl Default for Options {
    fn default() -> Self {
        let (goos, dir) = ("linux".to_owned(), ".".into());
        Self {
            rules: RuleSet::default(),
            go: None,
            goroot: None,
            goos,
            tags: GoFlags::current().tags(),
            module_mode: None,
            dir,
            notes: |_| {},
            compiled: |_, _| {},
        }
    }
}

impl Options {
    /// The release to use when neither the user nor `go.mod` asks for another.
    pub fn default_release(&self) -> &'static Release {
        Release::of_preset(self.rules.preset())
    }

    /// The module and the workspace that `patterns` belong to.
    pub fn project(&self, patterns: &[String]) -> Result<Project, Error> {
        Ok(Project::of_patterns(&self.dir, patterns, &setting("GOWORK"))?)
    }

    /// Finds or fetches the Go that these options choose for `project`.
    pub fn toolchain(
        &self,
        project: Option<&Project>,
        progress: &dyn Fn(Progress),
    ) -> Result<Toolchain, Error> {
        let given = self.given_toolchain()?;
        let release = self.release(project, given.as_ref())?;
        Ok(given.map_or_else(|| Toolchain::find(release, progress), Ok)?)
    }

    /// These options with the preset of the Go release that they lead to, since a go2cs converts only one.
    /// What is wrong with them is left for [`Options::toolchain`] to report.
    pub fn with_preset_of_release(self, patterns: &[String]) -> Options {
        let (project, given) = (self.project(patterns).ok(), self.given_toolchain().ok().flatten());
        let Ok(release) = self.release(project.as_ref(), given.as_ref()) else { return self };
        let go = self.go.or(Some(release).filter(|&it| it != Release::of_preset(it.preset)));
        Options { rules: RuleSet::new(release.preset), go, ..self }
    }

    fn given_toolchain(&self) -> Result<Option<Toolchain>, ToolchainError> {
        self.goroot.as_deref().map(Toolchain::at).transpose()
    }

    fn release(
        &self,
        project: Option<&Project>,
        given: Option<&Toolchain>,
    ) -> Result<&'static Release, Error> {
        let needs = project.and_then(Project::most_demanding);
        let too_old = |release: &Release| needs.filter(|(_, go)| go.minor > release.version.minor);
        let release = match (self.go, given, too_old(self.default_release())) {
            (Some(release), Some(given), _) if release != given.release => {
                let (goroot, found, wanted) = (given.goroot.clone(), given.version, release.version);
                return Err(ToolchainError::WrongVersion { goroot, found, wanted }.into());
            }
            (Some(release), ..) => release,
            (None, Some(given), _) => given.release,
            (None, None, Some((manifest, go))) => {
                let (release, name) = (Release::at_least(go)?, manifest.file.file_name().unwrap_or_default());
                (self.notes)(&format!("using Go {}, since {} needs {go}", release.version, name.display()));
                release
            }
            (None, None, None) => self.default_release(),
        };
        if let Some((manifest, go)) = too_old(release) {
            let name =
                manifest.values("module").last().map_or("go.work".into(), |path| format!("module {path}"));
            return Err(Error::Usage(format!("{name} needs Go {go}, not {}", release.version)));
        }
        Ok(release)
    }
}
