//! What only a rules file can say: a rule's scope, a forced verdict, an edit to a class, an assumption.

use std::fmt;

use serde::Deserialize;
use zhbox_frontend::{FuncId, Program};

use super::{Assumption, Rule};

/// A change to a rule set that is finer than turning a rule on or off.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Refinement {
    Limit(Limit),
    Force(Forced),
    Edit(ClassEdit),
    Assume(Assumption),
}

/// A rule that holds only in some code.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Limit {
    pub rule: Rule,
    /// Import paths. One that ends in `/...` takes in the packages below it.
    pub packages: Vec<String>,
    pub functions: Vec<FuncName>,
    /// Whether the rule holds everywhere else instead.
    pub except: bool,
}

/// A function or method as users write it: `os.Open`, `os.File.Write` or `os.(*File).Write`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "String")]
pub struct FuncName(String);

/// A verdict that is given, whatever the analyses would say.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Forced {
    pub function: FuncName,
    /// The receiver, parameter, result or local, by its name in that function.
    pub variable: String,
    pub verdict: ForcedVerdict,
}

/// What a variable is made to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ForcedVerdict {
    /// A pointer parameter or receiver takes a box; any other variable lives in one.
    Box,
    /// A pointer parameter or receiver is `ref T`.
    Ref,
    /// Any other variable has no box.
    Stack,
}

/// A change to one class of the runtime library, as a rule or a rules file gives it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClassEdit {
    /// The class's name, such as `box-base` for every box.
    pub class: String,
    /// The names of fields to take out.
    #[serde(default)]
    pub remove: Vec<String>,
    /// New fields, each as `name: type`.
    #[serde(default)]
    pub add: Vec<String>,
    /// More classes to allocate with each instance.
    #[serde(default)]
    pub with: Vec<String>,
}

/// Whether a pattern of [`Limit::packages`] takes in an import path.
pub fn covers(pattern: &str, path: &str) -> bool {
    match pattern.strip_suffix("/...") {
        Some(root) => path.strip_prefix(root).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
        None => pattern == path,
    }
}

impl FuncName {
    /// The name of a function, with its import path.
    pub fn of(program: &Program, func: FuncId) -> FuncName {
        format!("{}.{}", program.package(program.func(func).package).path, program.func_name(func)).into()
    }

    /// Whether it names `func`. `main` stands for the import path of any main package.
    pub fn means(&self, program: &Program, func: FuncId) -> bool {
        let (data, name) = (program.func(func), &self.0);
        let is_main = program.package_name(data.package).as_str() == "main";
        name.ends_with(data.name.as_str())
            && (*self == FuncName::of(program, func)
                || is_main && *self == format!("main.{}", program.func_name(func)).into())
    }

    /// The import paths that it could start with, since a path may have dots too.
    pub fn packages(&self) -> impl Iterator<Item = &str> {
        let last_element = self.0.rfind('/').unwrap_or(0);
        self.0.match_indices('.').filter(move |&(dot, _)| dot > last_element).map(|(dot, _)| &self.0[..dot])
    }

    /// The name, without any `(*` and `)`.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for FuncName {
    fn from(text: String) -> Self {
        FuncName(text.replace(['(', '*', ')'], ""))
    }
}

impl fmt::Display for Refinement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Refinement::Limit(Limit { rule, packages, functions, except }) => {
                let places =
                    packages.iter().map(String::as_str).chain(functions.iter().map(FuncName::as_str));
                let how = if *except { "except" } else { "only" };
                write!(f, "{} {how} in {}", rule.name(), Vec::from_iter(places).join(", "))
            }
            Refinement::Force(Forced { function, variable, verdict }) => {
                let verdict = format!("{verdict:?}").to_lowercase();
                write!(f, "{}.{variable} forced to {verdict}", function.0)
            }
            Refinement::Assume(assumption) => assumption.fmt(f),
            Refinement::Edit(ClassEdit { class, remove, add, with }) => {
                write!(f, "class {class}")?;
                let mut parts = [("loses", remove), ("gains", add), ("comes with", with)].into_iter();
                parts.try_for_each(|(verb, items)| match items.is_empty() {
                    true => Ok(()),
                    false => write!(f, " {verb} {}", items.join(", ")),
                })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_stops_at_the_end_of_an_element() {
        assert!(covers("log/...", "log") && covers("log/...", "log/slog") && covers("log", "log"));
        assert!(!covers("log/...", "logic") && !covers("log", "log/slog"));
    }

    #[test]
    fn a_name_may_have_dots_in_its_import_path() {
        let name = FuncName::from("example.com/yaml.v3.(*Node).Decode".to_owned());
        let paths = ["example.com/yaml", "example.com/yaml.v3", "example.com/yaml.v3.Node"];
        assert_eq!(Vec::from_iter(name.packages()), paths);
    }
}
