//! The `GODEBUG` settings that `go` builds into a program, by which old modules keep old behaviour.

use std::collections::BTreeMap;
use std::fs;

use zhbox_frontend::loader::Version;

use crate::{Checked, Session};

/// Modules older than this behave as if they said it.
const OLDEST_DEFAULTS: u32 = 20;

/// The settings as `a=1,b=0`: those of the `go` line, then the `godebug` lines beside it, then
/// `//go:debug` lines. In a workspace the first two are those of `go.work`, and no module's count.
pub(crate) fn defaults(session: &Session, program: &Checked) -> String {
    let is_own = program.roots().all(|root| !program.package(root).is_std);
    let governing = session.project().governing().filter(|_| is_own);
    let files = program.roots().flat_map(|root| program.package_files(root));
    let headers = files
        .flat_map(|&file| program.file(file).text.lines().take_while(|line| !line.starts_with("package ")));
    let directives = headers.filter_map(|line| line.strip_prefix("//go:debug "));
    let written = governing.iter().flat_map(|(manifest, _)| manifest.values("godebug")).chain(directives);
    let mut settings: BTreeMap<&str, &str> =
        written.filter_map(|setting| setting.trim().split_once('=')).collect();

    let toolchain = session.toolchain();
    let chosen = settings.remove("default").and_then(|version| version.parse::<Version>().ok());
    let minor =
        chosen.or(governing.map(|(_, go)| go)).unwrap_or(toolchain.version).minor.max(OLDEST_DEFAULTS);
    let table = (minor < toolchain.version.minor)
        .then(|| fs::read_to_string(toolchain.goroot.join("src/internal/godebugs/table.go")));
    let table = table.and_then(Result::ok).unwrap_or_default();
    for (name, old) in table.lines().filter_map(|row| changed_since(row, minor)) {
        settings.entry(name).or_insert(old);
    }
    settings.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(",")
}

/// The name and old value in a row of Go's table, if that setting changed after Go 1.`minor`.
fn changed_since(row: &str, minor: u32) -> Option<(&str, &str)> {
    let row = row.trim().strip_prefix('{')?;
    let field = |key: &str| Some(row.split_once(key)?.1.split([',', '}']).next()?.trim().trim_matches('"'));
    (field("Changed:")?.parse::<u32>().ok()? > minor).then_some((field("Name:")?, field("Old:")?))
}
