//! Chooses the portable twin of a package that has assembly: the Go that some build tag puts in its place.

use std::collections::BTreeSet;

use super::constraint::PURE_GO_TAGS;
use super::{Config, Loader, Target, read_lossy};
use crate::FileId;
use crate::ast::Decl;
use crate::parser::parse_file;

/// The tags by which libraries turn assembly off, those that change least else first.
const TWIN_TAGS: [&str; 3] = ["noasm", "safe", "appengine"];

/// The tags that a package with assembly is read with.
#[derive(Debug, Clone)]
pub(super) struct Twin {
    pub tags: Vec<&'static str>,
    /// Those of them that did away with some assembly.
    useful: Vec<&'static str>,
}

/// What one file says of functions.
struct Summary {
    text: String,
    /// Those that it leaves to assembly.
    bodiless: Vec<&'static str>,
    defined: Vec<&'static str>,
}

impl Loader {
    /// Each package read so far in which Go has taken the place of assembly, with the tags that made it so.
    pub fn twins(&self) -> Vec<(String, Vec<&'static str>)> {
        let twins = self.twins.read().expect("no holder of the lock panics");
        let taken = twins.iter().filter(|(_, twin)| !twin.useful.is_empty());
        taken.map(|(path, twin)| (path.clone(), twin.useful.clone())).collect()
    }

    /// The tags for `target`, which has assembly. `names` are its Go files for this system, tests aside.
    pub(super) fn twin<'n>(&self, target: &Target, names: impl Iterator<Item = &'n String>) -> Twin {
        if let Some(twin) = self.twins.read().expect("no holder of the lock panics").get(&target.import_path)
        {
            return twin.clone();
        }
        let texts = names.filter_map(|name| read_lossy(&target.dir.join(name)).ok());
        let twin = self.choose_twin(&texts.map(|(text, _)| Summary::of(text)).collect::<Vec<_>>());
        self.twins
            .write()
            .expect("no holder of the lock panics")
            .insert(target.import_path.clone(), twin.clone());
        twin
    }

    fn choose_twin(&self, files: &[Summary]) -> Twin {
        let under = |tags: &[&'static str]| -> Vec<&Summary> {
            let config = Config { portable_tags: tags.to_vec(), ..self.plain.clone() };
            files.iter().filter(|file| config.wants_text(&file.text)).collect()
        };
        // go2cs converts every package with these, whatever comes of it.
        let mut twin = Twin { tags: PURE_GO_TAGS.to_vec(), useful: Vec::new() };
        twin.useful.extend(PURE_GO_TAGS.into_iter().filter(|&tag| is_better(&under(&[tag]), &under(&[]))));
        for tag in TWIN_TAGS {
            if is_better(&under(&[&twin.tags[..], &[tag]].concat()), &under(&twin.tags)) {
                twin.tags.push(tag);
                twin.useful.push(tag);
            }
        }
        twin
    }
}

/// Whether the files `after` leave less to assembly than those `before`, and miss none of what they drop.
fn is_better(after: &[&Summary], before: &[&Summary]) -> bool {
    let bodiless =
        |files: &[&Summary]| files.iter().flat_map(|file| file.bodiless.clone()).collect::<BTreeSet<_>>();
    let (left, had) = (bodiless(after), bodiless(before));
    let is_defined = |name: &str| after.iter().any(|file| file.defined.contains(&name));
    let is_needed =
        |name: &str| name.starts_with(char::is_uppercase) || after.iter().any(|file| file.mentions(name));
    !after.is_empty()
        && left.len() < had.len()
        && had.difference(&left).all(|name| is_defined(name) || !is_needed(name))
}

impl Summary {
    fn of(text: String) -> Summary {
        let (mut bodiless, mut defined) = (Vec::new(), Vec::new());
        for decl in &parse_file(FileId(0), &text).tree.decls {
            if let Decl::Func(func) = decl {
                if func.body.is_some() { &mut defined } else { &mut bodiless }.push(func.name.name.as_str());
            }
        }
        Summary { text, bodiless, defined }
    }

    /// Whether its code calls `name`.
    fn mentions(&self, name: &str) -> bool {
        let mut code = self.text.lines().filter_map(|line| line.split("//").next());
        let starts_a_name =
            |before: &str| !before.ends_with(|c: char| c.is_alphanumeric() || "_.".contains(c));
        let call = format!("{name}(");
        code.any(|line| line.match_indices(&call).any(|(at, _)| starts_a_name(&line[..at])))
    }
}
