//! Windows' files, as a guest that is built for Linux sees them.
//!
//! `C:\a\b` is `/C:/a/b`, and `/tmp` is the user's temporary folder. Files have no owners, and no symbolic
//! links can be made. Windows opens by path, so each call asks where its open directory is by now.

use std::fs::{self, File, FileTimes, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::windows::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::handles::final_path;
use crate::linux::{self, Entry, Place, RangeLock, Stat, Time, Volume};

const FILE_APPEND_DATA: u32 = 0x4;
const FILE_WRITE_ATTRIBUTES: u32 = 0x100;
const GENERIC_WRITE: u32 = 0x4000_0000;
const GENERIC_READ: u32 = 0x8000_0000;
const FILE_FLAG_OPEN_REPARSE_POINT: u32 = 0x20_0000;
/// Without this a folder cannot be opened.
const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x200_0000;

const USER: u32 = 1000;

/// The guest takes `C:\a`, from an argument or a variable, for a relative path. So the last drive decides.
fn path(bytes: &[u8]) -> PathBuf {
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

fn guest_path(path: &Path) -> Vec<u8> {
    let text = dunce::simplified(path).to_string_lossy().replace('\\', "/");
    let root = if path.is_absolute() && !text.starts_with('/') { "/" } else { "" };
    format!("{root}{text}").into_bytes()
}

pub fn locate(place: Place) -> io::Result<PathBuf> {
    let base = dunce::simplified(&final_path(place.base)?).to_owned();
    Ok(if place.name.is_empty() { base } else { base.join(path(place.name)) })
}

pub fn start_in(directory: &Path) -> io::Result<File> {
    attributes(directory, 0, true)
}

pub fn enter(place: Place) -> io::Result<File> {
    open(place, linux::O_DIRECTORY, 0)
}

pub fn path_of(file: &File) -> io::Result<Vec<u8>> {
    Ok(guest_path(&final_path(file)?))
}

pub fn open(place: Place, flags: u64, mode: u32) -> io::Result<File> {
    let path = &locate(place)?;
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
        set_mode(place, mode)?;
    }
    Ok(file)
}

/// Opens a file or a folder for its attributes alone.
fn attributes(path: &Path, access: u32, follow: bool) -> io::Result<File> {
    let link = if follow { 0 } else { FILE_FLAG_OPEN_REPARSE_POINT };
    OpenOptions::new().access_mode(access).custom_flags(FILE_FLAG_BACKUP_SEMANTICS | link).open(path)
}

pub fn stat(place: Place, follow: bool) -> io::Result<Stat> {
    if place.name.is_empty() {
        stat_of(place.base)
    } else {
        stat_of(&attributes(&locate(place)?, 0, follow)?)
    }
}

fn type_bits(kind: fs::FileType) -> u32 {
    match (kind.is_symlink(), kind.is_dir()) {
        (true, _) => linux::S_IFLNK,
        (false, true) => linux::S_IFDIR,
        (false, false) => linux::S_IFREG,
    }
}

fn stat_of(file: &File) -> io::Result<Stat> {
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
        mode: type_bits(metadata.file_type()) | permissions,
        user: USER,
        group: USER,
        size: metadata.len(),
        accessed: time(metadata.accessed()?),
        modified: time(metadata.modified()?),
        changed: time(metadata.modified()?),
        ..Stat::default()
    })
}

pub fn volume(_: Place) -> io::Result<Volume> {
    Err(ErrorKind::Unsupported.into())
}

pub fn list(directory: &File) -> io::Result<Vec<Entry>> {
    // Readers skip an entry whose inode is 0.
    let describe = |entry: fs::DirEntry| {
        Ok(Entry {
            name: entry.file_name().into_encoded_bytes(),
            inode: 1,
            kind: type_bits(entry.file_type()?),
        })
    };
    fs::read_dir(final_path(directory)?)?.map(|entry| entry.and_then(describe)).collect()
}

pub fn check_access(place: Place, wanted: u32) -> io::Result<()> {
    let owner_may = stat(place, true)?.mode >> 6;
    if wanted & !owner_may == 0 { Ok(()) } else { Err(ErrorKind::PermissionDenied.into()) }
}

/// An empty file stands for a socket's.
pub fn make_node(place: Place, mode: u32) -> io::Result<()> {
    match mode & linux::S_IFMT {
        linux::S_IFDIR => fs::create_dir(locate(place)?),
        linux::S_IFREG | linux::S_IFSOCK => File::create_new(locate(place)?).map(drop),
        _ => Err(ErrorKind::Unsupported.into()),
    }
}

pub fn remove(place: Place, is_directory: bool) -> io::Result<()> {
    if is_directory { fs::remove_dir(locate(place)?) } else { fs::remove_file(locate(place)?) }
}

pub fn rename(from: Place, to: Place) -> io::Result<()> {
    fs::rename(locate(from)?, locate(to)?)
}

pub fn link(from: Place, to: Place, _follow: bool) -> io::Result<()> {
    fs::hard_link(locate(from)?, locate(to)?)
}

pub fn symlink(_target: &[u8], _: Place) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

pub fn read_link(place: Place) -> io::Result<Vec<u8>> {
    Ok(guest_path(&fs::read_link(locate(place)?)?))
}

pub fn set_mode(place: Place, mode: u32) -> io::Result<()> {
    let path = locate(place)?;
    let mut permissions = fs::metadata(&path)?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    fs::set_permissions(path, permissions)
}

pub fn set_times(place: Place, accessed: Time, modified: Time, follow: bool) -> io::Result<()> {
    let instant = |time| match time {
        Time::Keep => None,
        Time::Now => Some(SystemTime::now()),
        Time::At { seconds, nanos } => {
            let whole = Duration::from_secs(i64::unsigned_abs(seconds));
            let second =
                if seconds < 0 { UNIX_EPOCH.checked_sub(whole) } else { UNIX_EPOCH.checked_add(whole) };
            second?.checked_add(Duration::from_nanos(nanos as u64))
        }
    };
    let times = instant(accessed).into_iter().fold(FileTimes::new(), FileTimes::set_accessed);
    let times = instant(modified).into_iter().fold(times, FileTimes::set_modified);
    attributes(&locate(place)?, FILE_WRITE_ATTRIBUTES, follow)?.set_times(times)
}

pub fn set_owner(_: Place, _user: Option<u32>, _group: Option<u32>, _follow: bool) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

pub fn lock_range(_: &File, _command: i32, _: &mut RangeLock) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

/// No file that a guest can open makes it wait.
pub fn poll(_: &File, events: i16) -> i16 {
    events
}

pub fn umask() -> u32 {
    0o022
}

pub fn user() -> (u32, u32) {
    (USER, USER)
}

pub fn groups() -> Vec<u32> {
    Vec::new()
}
