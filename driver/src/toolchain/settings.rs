//! The user's settings of the `go` command: the environment, and under it the file that `go env -w` writes.

use std::path::PathBuf;
use std::{env, fs};

/// The flags that decide where packages come from, which zhbox passes on to the `go` command.
const MODULE_FLAGS: [&str; 3] = ["mod", "modcacherw", "modfile"];
/// The flags that make Go build another program, in a way that zhbox does not follow.
const UNFOLLOWED_FLAGS: [&str; 4] = ["overlay", "ldflags", "gcflags", "toolexec"];

/// The value of a setting such as `GOWORK`. It is empty if there is none.
pub fn setting(name: &str) -> String {
    let from_file = || {
        let file = match env::var_os("GOENV").filter(|file| !file.is_empty()) {
            Some(file) => (file != "off").then(|| PathBuf::from(file))?,
            None => dirs::config_dir()?.join("go").join("env"),
        };
        let text = fs::read_to_string(file).ok()?;
        let mut lines = text.trim_start_matches('\u{feff}').lines();
        lines.rfind(|line| line.split('=').next() == Some(name))?.split_once('=').map(|it| it.1.to_owned())
    };
    env::var(name).ok().filter(|value| !value.is_empty()).or_else(from_file).unwrap_or_default()
}

/// Where downloaded modules are kept.
pub(super) fn module_cache() -> Option<PathBuf> {
    let path = |name| env::split_paths(&setting(name)).find(|path| path.is_absolute());
    let gopath = || path("GOPATH").or_else(|| Some(dirs::home_dir()?.join("go")));
    path("GOMODCACHE").or_else(|| Some(gopath()?.join("pkg").join("mod")))
}

/// The flags that `GOFLAGS` gives every `go` command.
#[derive(Debug)]
pub struct GoFlags(Vec<Flag>);

#[derive(Debug)]
struct Flag {
    name: String,
    value: Option<String>,
}

impl GoFlags {
    /// The user's own.
    pub fn current() -> Self {
        let text = setting("GOFLAGS");
        let flag = |field: &str| {
            let field = field.trim_start_matches('-');
            let (name, value) = field.split_once('=').map_or((field, None), |(name, it)| (name, Some(it)));
            Flag { name: name.to_owned(), value: value.map(str::to_owned) }
        };
        GoFlags(fields(&text).map(flag).collect())
    }

    /// The build tags. Of two `-tags` the later holds.
    pub fn tags(&self) -> Vec<String> {
        let list = self.0.iter().rfind(|flag| flag.name == "tags").and_then(|flag| flag.value.as_deref());
        list.unwrap_or_default().split(',').flat_map(fields).map(str::to_owned).collect()
    }

    /// The names of those that change the program which Go builds, and not the one that zhbox does.
    pub fn unfollowed(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|flag| flag.name.as_str()).filter(|name| UNFOLLOWED_FLAGS.contains(name))
    }

    /// `GOFLAGS` for a `go` command of zhbox's. It is never empty, since Go would then read the user's file.
    pub(super) fn passed_on(&self) -> String {
        let quoted = |Flag { name, value }: &Flag| match value {
            Some(value) if value.contains('\'') => format!("\"-{name}={value}\""),
            Some(value) => format!("'-{name}={value}'"),
            None => format!("-{name}"),
        };
        let kept = self.0.iter().filter(|flag| MODULE_FLAGS.contains(&flag.name.as_str())).map(quoted);
        kept.chain(["-buildvcs=false".to_owned()]).collect::<Vec<_>>().join(" ")
    }
}

/// Splits at spaces. As in Go, quotes count only around a whole field.
fn fields(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let split = match rest.chars().next()? {
            quote @ ('"' | '\'') => rest[1..].split_once(quote),
            _ => rest.split_once(char::is_whitespace),
        };
        let field;
        (field, rest) = split.unwrap_or((rest, ""));
        Some(field)
    })
}
