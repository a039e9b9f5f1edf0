//! Whether a program's own packages key a map by an interface. Bodies are parsed late, so this reads their text.

use zhbox_frontend::{PackageId, Program};

/// A miss costs no accuracy that a doubt does not own up to.
pub fn has_interface_keys(program: &Program) -> bool {
    #[derive(Clone)]
    struct Answer(bool);
    program.analysis(|program| Answer(search(program))).0
}

fn search(program: &Program) -> bool {
    let own = program.packages().iter().filter(|&&package| !program.package(package).is_std);
    own.copied().any(|package| {
        let mut texts = program.package_files(package).iter().map(|&file| &*program.file(file).text);
        texts.any(|text| {
            text.contains("sync.Map") || key_names(text).any(|name| is_interface(program, package, name))
        })
    })
}

/// The first word of the key of each map type.
fn key_names(text: &str) -> impl Iterator<Item = &str> {
    text.split("map[").skip(1).filter_map(|rest| rest.split([']', '{', ' ']).next())
}

fn is_interface(program: &Program, package: PackageId, name: &str) -> bool {
    let declared = || program.lookup(package, name).filter(|&object| program.type_spec(object).is_some());
    matches!(name, "interface" | "any" | "error")
        || declared().is_some_and(|object| program.is_interface(program.object_type(object)))
}
