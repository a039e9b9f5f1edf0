//! What `explain` is asked about: a line of a file, or a name in a package.

use std::path::{Path, PathBuf};

use zhbox_frontend::{FuncId, PackageId, Program, Span};
use zhbox_ir::plan::{Planner, Topic, Unit};

use crate::{Checked, Error, did_you_mean};

/// One way to read a question.
#[derive(Debug, PartialEq, Eq)]
pub struct Query {
    /// The package to load.
    pub target: String,
    within: Within,
}

#[derive(Debug, PartialEq, Eq)]
enum Within {
    Line {
        file: PathBuf,
        line: usize,
    },
    /// `F`, `T.M` or a global, and then perhaps a variable.
    Name(String),
}

impl Query {
    /// The readings of `FILE:LINE` or `PKG.Name`, likeliest first. There is at least one.
    pub fn readings(text: &str) -> Result<Vec<Query>, Error> {
        if let Some((file, place)) = text.rsplit_once(".go:") {
            let line = place.split(':').next().and_then(|line| line.parse().ok()).filter(|&line| line > 0);
            let line = line.ok_or_else(|| Error::Usage(format!("`{place}` is not a line number")))?;
            let file = PathBuf::from(format!("{file}.go"));
            let folder = file.parent().unwrap_or(Path::new(""));
            // A file that is not on disk is named by its package's import path.
            let targets = match file.is_file() {
                true => vec![Path::new(".").join(folder), file.clone()],
                false if folder.is_relative() && folder.file_name().is_some() => vec![folder.to_owned()],
                false => return Err(Error::Usage(format!("there is no file {}", file.display()))),
            };
            let within = || Within::Line { file: file.clone(), line };
            return Ok(targets
                .iter()
                .map(|it| Query { target: it.display().to_string(), within: within() })
                .collect());
        }
        let query = |target: &str, name: &str| Query {
            target: target.into(),
            within: Within::Name(plain_name(name)),
        };
        let last_element = text.rfind(std::path::is_separator).map_or(0, |slash| slash + 1);
        let dots = text.match_indices('.').map(|(dot, _)| dot).filter(|&dot| dot > last_element);
        let mut readings: Vec<_> = dots.map(|dot| query(&text[..dot], &text[dot + 1..])).collect();
        if last_element == 0 && !text.is_empty() {
            readings.push(query(".", text.trim_start_matches('.')));
            // Bills name a package by its last element alone.
            if let Some((package, name)) = text.split_once('.').filter(|(package, _)| !package.is_empty()) {
                readings.extend(["./", "./.../"].map(|folders| query(&format!("{folders}{package}"), name)));
            }
        }
        if readings.is_empty() {
            return Err(Error::Usage(format!("`{text}` is neither FILE:LINE nor PKG.Func")));
        }
        Ok(readings)
    }

    /// Whether the question is about a `_test.go` file.
    pub fn is_in_test(&self) -> bool {
        matches!(&self.within, Within::Line { file, .. } if file.to_string_lossy().ends_with("_test.go"))
    }

    /// The source of the line or the function that the question is about, if the program has it.
    pub fn extent(&self, program: &Checked) -> Option<Span> {
        let roots: Vec<_> = program.roots().collect();
        match &self.within {
            Within::Line { file, line } => line_span(program, &roots, file, *line).ok(),
            Within::Name(name) => Some(program.func_decl(named_func(program, &roots, name)?).span),
        }
    }

    /// What the question asks about, in the program that was loaded for its target.
    pub fn topics(&self, program: &Checked, planner: &Planner) -> Result<Vec<Topic>, Error> {
        let roots: Vec<_> = program.roots().collect();
        match &self.within {
            Within::Line { file, line } => Ok(planner.topics_at(line_span(program, &roots, file, *line)?)),
            Within::Name(name) => named_topics(program, planner, &roots, name).ok_or_else(|| {
                let funcs = roots.iter().flat_map(|&package| program.package_funcs(package));
                let hint = did_you_mean(name, funcs.map(|&func| plain_name(&program.func_name(func))));
                Error::Usage(format!("{} has no function, method or variable `{name}`{hint}", self.target))
            }),
        }
    }
}

/// `T.M` for `(*T).M`.
fn plain_name(name: &str) -> String {
    name.replace(['(', '*', ')'], "")
}

fn line_span(program: &Program, roots: &[PackageId], path: &Path, line: usize) -> Result<Span, Error> {
    let mut files = roots.iter().flat_map(|&package| program.package_files(package)).copied();
    let file = files.find(|&file| program.file(file).path.file_name() == path.file_name());
    let file = file.ok_or_else(|| Error::Usage(format!("{} is not a file of this build", path.display())))?;
    let mut spans = program.file(file).text.split_inclusive('\n').scan(0, |end, text| {
        let start = std::mem::replace(end, *end + text.len() as u32);
        Some(Span { file, start, end: *end })
    });
    spans.nth(line - 1).ok_or_else(|| Error::Usage(format!("{} has no line {line}", path.display())))
}

fn named_func(program: &Program, roots: &[PackageId], name: &str) -> Option<FuncId> {
    let mut funcs = roots.iter().flat_map(|&package| program.package_funcs(package)).copied();
    funcs.find(|&func| plain_name(&program.func_name(func)) == name)
}

fn named_topics(program: &Program, planner: &Planner, roots: &[PackageId], name: &str) -> Option<Vec<Topic>> {
    let func = |name| named_func(program, roots, name);
    if let Some(func) = func(name) {
        return Some(planner.topics_of(Unit::Func(func)));
    }
    let Some((owner, variable)) = name.rsplit_once('.') else {
        return Some(vec![roots.iter().find_map(|&package| planner.topic(program.lookup(package, name)?))?]);
    };
    let mut topics = planner.variables_of(Unit::Func(func(owner)?));
    topics.retain(|topic| program.text(topic.span) == variable);
    (!topics.is_empty()).then_some(topics)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dot_may_belong_to_the_import_path_or_to_the_name() {
        let targets =
            |text| Query::readings(text).unwrap().into_iter().map(|it| it.target).collect::<Vec<_>>();
        assert_eq!(targets("example.com/yaml.v3.Parse"), ["example.com/yaml", "example.com/yaml.v3"]);
        assert_eq!(targets("os.Open"), ["os", ".", "./os", "./.../os"]);
        assert_eq!(targets("go/ast/walk.go:10:4"), ["go/ast"]);
        assert!(Query::readings("go/ast").is_err() && Query::readings("go/ast/walk.go:0").is_err());
    }
}
