//! Lets a release of Go read a project that was written with a later one.
//!
//! `go` refuses a manifest that asks for a newer patch than its own, although patches change neither the
//! language nor the API. It also refuses a directive that it is too old to know, although those that there are
//! have no bearing on a build. So it is shown copies without them.

use std::io;
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_dir as symlink;
use std::path::{Path, PathBuf};

use zhbox_frontend::loader::{Line, Manifest, Project, cleaned};

use super::overlay::Overlay;
use super::{Version, settings};
use crate::literal::quoted;

/// Each directive that not every supported release knows, and the first that does.
const LATER_DIRECTIVES: [(&str, Version); 2] =
    [("tool", Version::new(24, 0)), ("ignore", Version::new(25, 0))];

/// The copies that one release needs of a project's manifests. Mostly there are none.
#[derive(Debug, Default)]
pub(super) struct Readable {
    pub overlay: Overlay,
    /// The flags that must go with them.
    pub flags: &'static [&'static str],
}

/// What Go `version` needs to read the manifests of `project` and of its dependencies.
pub(super) fn readable(project: &Project, version: Version) -> io::Result<Readable> {
    let Some((governing, _)) = project.governing() else { return Ok(Readable::default()) };
    let mut own: Vec<Manifest> =
        project.main_modules().iter().map(|module| module.manifest.clone()).collect();
    own.extend(project.workspace.iter().map(|workspace| workspace.manifest.clone()));

    let (mut readable, mut additions) = (Readable::default(), String::new());
    // A dependency never needs a newer Go than the project does.
    if project.most_demanding().is_some_and(|(_, needed)| needed > version) {
        match Manifest::read(&governing.dir().join("vendor").join("modules.txt")) {
            Ok(list) => {
                (additions, readable.flags) =
                    (for_vendored(&list, &mut readable.overlay)?, &["-mod=readonly"]);
                own.iter_mut().for_each(|manifest| manifest.lines.retain(|line| line.verb != "replace"));
            }
            Err(_) => additions = for_downloaded(&own, version, &mut readable.overlay)?,
        }
    }
    let replacements: Vec<Manifest> = own.iter().flat_map(local_replacements).collect();
    for manifest in replacements.iter().chain(&own) {
        let additions = if manifest.file == governing.file { &additions } else { "" };
        if !additions.is_empty() || manifest.lines.iter().any(|line| is_too_new(line, version)) {
            readable.overlay.replace(manifest.file.clone(), &(lowered(manifest, version) + additions))?;
        }
    }
    Ok(readable)
}

fn is_newer_patch(text: &str, version: Version) -> bool {
    text.parse().is_ok_and(|needed: Version| needed.minor == version.minor && needed > version)
}

fn is_too_new(line: &Line, version: Version) -> bool {
    line.verb == "go" && line.arguments.iter().any(|needed| is_newer_patch(needed, version))
        || LATER_DIRECTIVES.iter().any(|&(verb, since)| line.verb == verb && version < since)
}

/// The text of `manifest` for Go `version`. Lines keep their numbers, for the sake of its errors.
fn lowered(manifest: &Manifest, version: Version) -> String {
    let line = |line: &Line| match (line.verb.as_str(), is_too_new(line, version)) {
        ("go", true) => format!("go {version}\n"),
        ("toolchain", _) | (_, true) => "\n".to_owned(),
        _ => format!("{}\n", line.text),
    };
    manifest.lines.iter().map(line).collect()
}

/// `replace` directives that make a module of each vendored folder. Their list cannot be overlaid, and it
/// repeats each `go` line: `# PATH RELEASE`, then `## explicit; go 1.23.20`.
fn for_vendored(list: &Manifest, overlay: &mut Overlay) -> io::Result<String> {
    let mut lines = String::new();
    for module in list.lines.chunk_by(|_, next| next.verb != "#") {
        let [path, release, ..] = &module[0].arguments[..] else { continue };
        let remarks = module.iter().filter(|line| line.verb == "##").flat_map(|line| &line.arguments);
        let go = remarks.filter_map(|word| word.parse().ok()).next();
        let go = go.map(|go: Version| format!("go 1.{}", go.minor));
        if release != "=>" {
            let folder = list.dir().join(path);
            lines += &replacement(path, release, &folder);
            overlay
                .replace(folder.join("go.mod"), &format!("module {path}\n{}\n", go.unwrap_or_default()))?;
        }
    }
    Ok(lines)
}

fn replacement(path: &str, release: &str, folder: &Path) -> String {
    format!("replace {path} {release} => {}\n", quoted(&folder.to_string_lossy()))
}

/// The manifests in the folders that `replace` directives name.
fn local_replacements(manifest: &Manifest) -> impl Iterator<Item = Manifest> {
    let folders = manifest.directives("replace").filter_map(|arguments| match arguments {
        [.., arrow, folder] if arrow == "=>" => Some(cleaned(&manifest.dir().join(folder))),
        _ => None,
    });
    folders.filter_map(|folder| Manifest::read(&folder.join("go.mod")).ok())
}

/// `replace` directives for the downloaded modules that are too new. Nothing in the module cache may be
/// overlaid, so each is reached through a link.
fn for_downloaded(own: &[Manifest], version: Version, overlay: &mut Overlay) -> io::Result<String> {
    let Some(cache) = settings::module_cache() else { return Ok(String::new()) };
    let directives = |verb| own.iter().flat_map(move |manifest| manifest.directives(verb));
    let mut required: Vec<&[String]> = directives("require").collect();
    required.sort();
    required.dedup();
    let mut lines = String::new();
    for (index, required) in required.into_iter().enumerate() {
        let [path, release] = required else { continue };
        let is_replaced = directives("replace").any(|arguments| arguments[0] == *path);
        let Ok(manifest) = Manifest::read(&downloaded(&cache, path, release).join("go.mod")) else {
            continue;
        };
        if !is_replaced && manifest.values("go").any(|needed| is_newer_patch(needed, version)) {
            let link = overlay.folder()?.join(format!("module{index}"));
            symlink(manifest.dir(), &link)?;
            lines += &replacement(path, release, &link);
            overlay.replace(link.join("go.mod"), &lowered(&manifest, version))?;
        }
    }
    Ok(lines)
}

/// A module's folder in the cache, where `!` and a small letter stand for each capital.
fn downloaded(cache: &Path, path: &str, release: &str) -> PathBuf {
    let escaped = |c: char| c.is_ascii_uppercase().then_some('!').into_iter().chain([c.to_ascii_lowercase()]);
    cache.join(format!("{path}@{release}").chars().flat_map(escaped).collect::<String>())
}
