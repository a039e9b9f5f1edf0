//! Reads and rewrites the TOML files that users keep.

use std::path::Path;
use std::{fs, io};

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// Reads a file that starts with `format = N`. That is checked first, since a later format may have keys that
/// this one would refuse.
pub(crate) fn parse_versioned<T: DeserializeOwned>(text: &str, known: u32) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        format: Option<u32>,
    }
    let Versioned { format } = toml::from_str(text).map_err(|error| error.to_string())?;
    match format {
        Some(format) if format == known => toml::from_str(text).map_err(|error| error.to_string()),
        Some(format) => Err(format!("it has format {format}, and this zhbox reads format {known}")),
        None => Err(format!("it must start with `format = {known}`")),
    }
}

/// Replaces a file by one rename, so that no reader sees half of it. A link to it and its permissions stay.
pub(crate) fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let attempt = || {
        fs::write(&draft, text)?;
        if let Ok(old) = fs::metadata(&path) {
            fs::set_permissions(&draft, old.permissions())?;
        }
        fs::rename(&draft, &path)
    };
    attempt().inspect_err(|_| _ = fs::remove_file(&draft))
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let dir = tempfile::tempdir().unwrap();
    let [file, link] = ["file", "link"].map(|name| dir.path().join(name));
    replace(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&file, &link).unwrap();
    replace(&link, "new").unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), "new");
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
}
