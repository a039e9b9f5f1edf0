//! Asks `go list` where the packages of other modules are.
//!
//! Version selection, `replace`, `vendor`, `go.work` and the module cache are all left to it.

use std::process::{Command, Stdio};

use super::module::DEFAULT_LANGUAGE;
use super::{LoadError, Loader, Target};

/// One record a package, with the ASCII unit and record separators between fields and records.
const FORMAT: &str = "{{if not .Standard}}{{.ImportPath}}\x1f{{.Dir}}\x1f{{.DepOnly}}\x1f\
                      {{with .Module}}{{.GoVersion}}{{end}}\x1f{{with .Error}}{{.Err}}{{end}}\x1e{{end}}";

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
            let target = Target {
                import_path: import_path.to_owned(),
                dir: dir.into(),
                is_std: false,
                language: language.parse().unwrap_or(DEFAULT_LANGUAGE),
                named_files: Vec::new(),
            };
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
        let mut command = Command::new(&config.go_command);
        command
            .args(["list", "-e", "-deps", "-f", FORMAT, "-tags", &tags.collect::<Vec<_>>().join(","), "--"])
            .args(patterns)
            .current_dir(self.main_module.as_ref().map_or(&config.dir, |module| &module.dir))
            .envs([("GOOS", config.goos.as_str()), ("GOARCH", "amd64"), ("CGO_ENABLED", "0")])
            .env("GOTOOLCHAIN", "local")
            .env_remove("GOROOT")
            .stdin(Stdio::null());
        let output = command.output().map_err(|error| {
            let (path, go) = (patterns.join(", "), config.go_command.display());
            LoadError::new(format!("finding {path} needs the go command, but {go} did not start: {error}"))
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
