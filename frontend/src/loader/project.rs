//! The main module and the workspace around it, which together decide how imports resolve and what Go is needed.

use std::path::{Path, PathBuf};

use super::paths::{absolute, cleaned, reached};
use super::pattern::first_on_disk;
use super::{LoadError, Manifest, Module, Version};

/// The version of a workspace whose `go.work` has no `go` line.
const DEFAULT_WORKSPACE_GO: Version = Version::new(18, 0);

/// What a build belongs to. Outside any module or workspace it is only a folder.
#[derive(Debug, Clone)]
pub struct Project {
    /// Where the `go` command is to run.
    pub dir: PathBuf,
    pub module: Option<Module>,
    pub workspace: Option<Workspace>,
}

/// A `go.work` and the modules that it uses.
#[derive(Debug, Clone)]
pub struct Workspace {
    pub manifest: Manifest,
    /// The version on its `go` line.
    pub go: Version,
    pub modules: Vec<Module>,
}

impl Project {
    /// The project that holds the first file or folder among `patterns`, or else `dir`. `gowork` is the value
    /// of Go's setting `GOWORK`. A workspace has no say over a module that it does not use.
    pub fn of_patterns(dir: &Path, patterns: &[String], gowork: &str) -> Result<Project, LoadError> {
        let mut start = reached(dir, first_on_disk(patterns).unwrap_or("."))?;
        if start.is_file() {
            start.pop();
        }
        let module = Module::containing(&start)?;
        if module.as_ref().is_some_and(|module| matches!(module.path.as_str(), "std" | "cmd")) {
            return Ok(Project { dir: start, module: None, workspace: None });
        }
        let file = match gowork {
            "off" => None,
            "" | "auto" => start.ancestors().map(|dir| dir.join("go.work")).find(|file| file.is_file()),
            file if Path::new(file).is_absolute() => Some(file.into()),
            file => return Err(LoadError::new(format!("GOWORK is {file}, which is not an absolute path"))),
        };
        let workspace = file.as_deref().map(Workspace::read).transpose()?;
        let workspace = workspace.filter(|workspace| module.as_ref().is_none_or(|it| workspace.uses(it)));
        Ok(Project { dir: module.as_ref().map_or(start, |module| module.dir.clone()), module, workspace })
    }

    /// The manifest whose `go` and `godebug` lines hold for the whole build, with the version on the first.
    pub fn governing(&self) -> Option<(&Manifest, Version)> {
        let of_workspace = self.workspace.as_ref().map(|workspace| (&workspace.manifest, workspace.go));
        of_workspace.or(self.module.as_ref().map(|module| (&module.manifest, module.go)))
    }

    /// The manifest with the newest `go` line, and that version.
    pub fn most_demanding(&self) -> Option<(&Manifest, Version)> {
        let modules = self.main_modules().iter().map(|module| (&module.manifest, module.go));
        modules.chain(self.governing()).max_by_key(|&(_, go)| go)
    }

    /// The modules of the workspace, or else the one.
    pub fn main_modules(&self) -> &[Module] {
        self.workspace.as_ref().map_or(self.module.as_slice(), |workspace| &workspace.modules)
    }
}

impl Workspace {
    fn read(file: &Path) -> Result<Workspace, LoadError> {
        let manifest = Manifest::read(file)?;
        let dirs = manifest.values("use").map(|path| cleaned(&manifest.dir().join(path)));
        // The `go` command reports one that is missing, if it comes to be needed.
        let modules = dirs.filter(|dir| dir.join("go.mod").is_file()).map(|dir| Module::read(&dir));
        let modules = modules.collect::<Result<_, _>>()?;
        Ok(Workspace { go: manifest.go()?.unwrap_or(DEFAULT_WORKSPACE_GO), modules, manifest })
    }

    fn uses(&self, module: &Module) -> bool {
        let dir = |module: &Module| absolute(&module.dir, ".").ok();
        self.modules.iter().any(|used| used.path == module.path && dir(used) == dir(module))
    }
}
