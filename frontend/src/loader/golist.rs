//! Asks `go list` where the packages of other modules are.
//!
//! Version selection, `replace`, `vendor`, `go.work` and the module cache are all left to it.

use std::fmt::Debug;
use std::process::{Command, Stdio};

use super::module::DEFAULT_LANGUAGE;
use super::{LoadError, Loader, Target};

/// One record a package, with the ASCII unit and record separators between fields and records.
const FORMAT: &str = "{{if not .Standard}}{{.ImportPath}}\x1f{{.Dir}}\x1f{{.DepOnly}}\x1f\
                      {{with .Module}}{{.GoVersion}}{{end}}\x1f{{with .Error}}{{.Err}}{{end}}\x1e{{end}}";

/// How to start Go's own tool for a project.
pub trait GoCommand: Debug + Send + Sync {
    /// `go list`, with its folder and its settings. The error says why it cannot be had.
    fn list(&self) -> Result<Command, String>;
}

impl Loader {
    /// What an earlier [`Self::go_list`] said of `import_path`.
    pub(super) fn listed(&self, import_path: &str) -> Option<Result<Target, String>> {
        self.listed.read().expect("no holder of the lock panics").get(import_path).cloned()
    }

    /// Records where `patterns` and their dependencies are, and returns the paths that match.
    pub(super) fn go_list(&self, patterns: &[&str]) -> Result<Vec<String>, LoadError> {
        let output = self.run_go_list(patterns)?;
        let mut listed = self.listed.write().expect("no holder of the lock panics");
        let mut matches = Vec::new();
        for record in output.split('\x1e') {
            let fields: Vec<&str> = record.trim_start().split('\x1f').collect();
            let &[import_path, dir, only_a_dependency, language, error] = &fields[..] else { continue };
            let language = language.parse().unwrap_or(DEFAULT_LANGUAGE);
            let target =
                Target { is_listed: true, ..Target::new(import_path.to_owned(), dir.into(), language) };
            listed
                .insert(import_path.to_owned(), if dir.is_empty() { Err(error.into()) } else { Ok(target) });
            if only_a_dependency == "false" {
                matches.push(import_path.to_owned());
            }
        }
        for &path in patterns {
            listed.entry(path.to_owned()).or_insert_with(|| Err(format!("cannot find package {path}")));
        }
        Ok(matches)
    }

    fn run_go_list(&self, patterns: &[&str]) -> Result<String, LoadError> {
        let config = &self.config;
        let tags = config.tags.iter().map(String::as_str).chain(super::constraint::PURE_GO_TAGS);
        let unavailable = |why: String| {
            LoadError::new(format!("finding {} needs the go command, but {why}", patterns.join(", ")))
        };
        let mut command = self.go.list().map_err(unavailable)?;
        command
            .args(["-e", "-deps", "-f", FORMAT, "-tags", &tags.collect::<Vec<_>>().join(","), "--"])
            .args(patterns)
            .envs([("GOOS", config.goos.as_str()), ("GOARCH", "amd64")])
            .stdin(Stdio::null());
        let output = command.output().map_err(|error| {
            unavailable(format!("{} did not start: {error}", command.get_program().display()))
        })?;
        if !output.status.success() {
            return Err(LoadError::new(format!(
                "go list: {}",
                String::from_utf8_lossy(&output.stderr).trim()
            )));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}
