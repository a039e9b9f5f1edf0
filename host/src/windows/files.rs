//! Windows' files, as a guest that is built for Linux sees them.
//!
//! `C:\a\b` is `/C:/a/b`, and `/tmp` is the user's temporary folder. Files have no owners, and no symbolic
//! links can be made.

use std::fs::{self, File, FileTimes, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::windows::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use crate::linux::{self, Stat};

const FILE_APPEND_DATA: u32 = 0x4;
const FILE_WRITE_ATTRIBUTES: u32 = 0x100;
const GENERIC_WRITE: u32 = 0x4000_0000;
const GENERIC_READ: u32 = 0x8000_0000;
const FILE_FLAG_OPEN_REPARSE_POINT: u32 = 0x20_0000;
/// Without this a folder cannot be opened.
const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x200_0000;

const USER: u32 = 1000;

/// The guest takes `C:\a`, from an argument or a variable, for a relative path. So the last drive decides.
pub fn path(bytes: &[u8]) -> PathBuf {
    // To Windows, `//.` is the namespace of devices.
    let text = String::from_utf8_lossy(if bytes == b"//." { b"/" } else { bytes });
    let drive = text.rmatch_indices('/').map(|(slash, _)| &text[slash + 1..]).find_map(|rest| {
        match rest.as_bytes() {
            [b'A'..=b'Z' | b'a'..=b'z', b':'] => Some(format!("{rest}/")),
            [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..] => Some(rest.to_owned()),
            _ => None,
        }
    });
    let path = PathBuf::from(drive.unwrap_or_else(|| text.to_string()));
    match path.strip_prefix("/tmp") {
        Ok(inside) => std::env::temp_dir().join(inside),
        Err(_) if path == Path::new("/dev/null") => "NUL".into(),
        Err(_) => path,
    }
}

pub fn guest_path(path: &Path) -> Vec<u8> {
    let text = dunce::simplified(path).to_string_lossy().replace('\\', "/");
    let root = if path.is_absolute() && !text.starts_with('/') { "/" } else { "" };
    format!("{root}{text}").into_bytes()
}

pub fn open(path: &Path, flags: u64, mode: u32) -> io::Result<File> {
    let has = |flag| flags & flag == flag;
    let (access, is_folder) = (flags & linux::O_ACCMODE, path.is_dir());
    if is_folder && access != linux::O_RDONLY && !has(linux::O_EXCL) {
        return Err(ErrorKind::IsADirectory.into());
    }
    if has(linux::O_DIRECTORY) && !is_folder {
        return fs::metadata(path).and(Err(ErrorKind::NotADirectory.into()));
    }
    let reading = if access == linux::O_WRONLY { 0 } else { GENERIC_READ };
    let writing = match access {
        linux::O_RDONLY => 0,
        _ if has(linux::O_APPEND) && !has(linux::O_TRUNC) => FILE_APPEND_DATA,
        _ => GENERIC_WRITE,
    };
    let is_new = has(linux::O_CREAT) && !path.exists();
    // The access mode overrides `write`, without which nothing may be created.
    let mut options = OpenOptions::new();
    options.write(true).access_mode(reading | writing).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    options.create(has(linux::O_CREAT)).create_new(has(linux::O_CREAT | linux::O_EXCL));
    let file = options.truncate(has(linux::O_TRUNC)).open(path)?;
    if is_new && mode & 0o200 == 0 {
        set_mode(path, mode)?;
    }
    Ok(file)
}

/// Opens a file or a folder for its attributes alone.
fn attributes(path: &Path, access: u32, follow: bool) -> io::Result<File> {
    let link = if follow { 0 } else { FILE_FLAG_OPEN_REPARSE_POINT };
    OpenOptions::new().access_mode(access).custom_flags(FILE_FLAG_BACKUP_SEMANTICS | link).open(path)
}

pub fn stat_at(path: &Path, follow: bool) -> io::Result<Stat> {
    stat(&attributes(path, 0, follow)?)
}

pub fn stat(file: &File) -> io::Result<Stat> {
    const CHARACTER_DEVICE: u32 = 0o20666;
    if !winapi_util::file::typ(file)?.is_disk() {
        return Ok(Stat { mode: CHARACTER_DEVICE, links: 1, ..Stat::default() });
    }
    let (metadata, identity) = (file.metadata()?, winapi_util::file::information(file)?);
    let time = |time: SystemTime| {
        let since = time.duration_since(UNIX_EPOCH).unwrap_or_default();
        [since.as_secs() as i64, since.subsec_nanos().into()]
    };
    let permissions = match (metadata.is_dir(), metadata.permissions().readonly()) {
        (true, _) => 0o755,
        (false, true) => 0o444,
        (false, false) => 0o644,
    };
    Ok(Stat {
        device: identity.volume_serial_number(),
        inode: identity.file_index(),
        links: identity.number_of_links(),
        mode: u32::from(linux::entry_type(metadata.file_type())) << 12 | permissions,
        user: USER,
        group: USER,
        size: metadata.len(),
        accessed: time(metadata.accessed()?),
        modified: time(metadata.modified()?),
        changed: time(metadata.modified()?),
        ..Stat::default()
    })
}

pub fn make_directory(path: &Path, _mode: u32) -> io::Result<()> {
    fs::create_dir(path)
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    let mut permissions = fs::metadata(path)?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    fs::set_permissions(path, permissions)
}

pub fn set_times(path: &Path, times: FileTimes) -> io::Result<()> {
    attributes(path, FILE_WRITE_ATTRIBUTES, true)?.set_times(times)
}

pub fn symlink(_target: &Path, _path: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

pub fn set_owner(_path: &Path, _user: Option<u32>, _group: Option<u32>, _follow: bool) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

pub fn user() -> (u32, u32) {
    (USER, USER)
}
