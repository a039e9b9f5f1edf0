//! The calls that take a name, which is relative to an open directory.

use std::io;
use std::path::Path;

use zhbox_host::files as host;
use zhbox_host::linux::{self, Errno, Place, Time, errno, errno_and};
use zhbox_host::surroundings::{self, Change};

use super::text_result;
use crate::memory::{Slice, Str};
use crate::shim::shims;
use crate::{Fallible, Machine, Stop};

type M<'a, 'm> = &'a mut Machine<'m>;

shims! {
    pub(super) fn find;
    "Start" => |m: M| Ok(m.shims.files.add(host::start_in(&m.config.directory))),
    "Enter" => enter,
    "Open" => open,
    "Stat" => stat,
    "Volume" => volume,
    "Access" => |m: M, base, name, wanted| act(m, base, name, |place| host::check_access(place, wanted)),
    "Make" => |m: M, base, name, mode| rebind(m, base, name, |place| host::make_node(place, mode)),
    "Remove" => |m: M, base, name, directory| rebind(m, base, name, |place| host::remove(place, directory)),
    "Chmod" => |m: M, base, name, mode| alter(m, base, name, |place| host::set_mode(place, mode)),
    "Chown" => set_owner,
    "SetTimes" => set_times,
    "Rename" => rename,
    "Link" => link,
    "Symlink" => symlink,
    "Readlink" => |m: M, base, name| text_result(m, place(m, base, name)?.and_then(host::read_link)),
    "Umask" => |_: M| Ok(host::umask()),
    "User" => |_: M| Ok(host::user()),
    "Groups" => groups,
}

fn place<'a>(machine: &'a Machine, base: i64, name: Str) -> Fallible<io::Result<Place<'a>>> {
    let name = machine.memory.str(name)?;
    Ok(machine.shims.files.get(base).map(|base| Place { base, name }))
}

fn act(
    machine: &Machine,
    base: i64,
    name: Str,
    act: impl FnOnce(Place) -> io::Result<()>,
) -> Fallible<Errno> {
    Ok(errno(place(machine, base, name)?.and_then(act)))
}

/// Asks the run's surroundings, if it has any, before a change to these places.
fn announce<const N: usize>(
    machine: &Machine,
    places: [(i64, Str); N],
    change: impl FnOnce([&Path; N]) -> Change,
) -> Fallible {
    let Some(surroundings) = surroundings::current() else { return Ok(()) };
    let mut paths = Vec::new();
    for (base, name) in places {
        // The change itself is about to fail.
        let Ok(path) = place(machine, base, name)?.and_then(host::locate) else { return Ok(()) };
        paths.push(path);
    }
    let is_permitted = surroundings.permits(change(std::array::from_fn(|index| &*paths[index])));
    if is_permitted { Ok(()) } else { Err(Stop::Interrupted.into()) }
}

/// [`act`] for what makes or removes a name.
fn rebind(machine: M, base: i64, name: Str, change: impl FnOnce(Place) -> io::Result<()>) -> Fallible<Errno> {
    announce(machine, [(base, name)], |[path]| Change::Name(path))?;
    act(machine, base, name, change)
}

/// [`act`] for what changes the file that a name leads to.
fn alter(machine: M, base: i64, name: Str, change: impl FnOnce(Place) -> io::Result<()>) -> Fallible<Errno> {
    announce(machine, [(base, name)], |[path]| Change::Contents(path))?;
    act(machine, base, name, change)
}

fn enter(machine: M, base: i64, name: Str) -> Fallible<(i64, Errno)> {
    let directory = place(machine, base, name)?.and_then(host::enter);
    Ok(machine.shims.files.add(directory))
}

fn open(machine: M, base: i64, name: Str, flags: u64, mode: u32) -> Fallible<(i64, Errno)> {
    if flags & (linux::O_ACCMODE | linux::O_CREAT | linux::O_TRUNC) != linux::O_RDONLY {
        announce(machine, [(base, name)], |[path]| Change::Contents(path))?;
    }
    let file = place(machine, base, name)?.and_then(|place| host::open(place, flags, mode));
    Ok(machine.shims.files.add(file))
}

fn stat(machine: M, base: i64, name: Str, follow: bool, out: u64) -> Fallible<Errno> {
    let (stat, errno) = errno_and(place(machine, base, name)?.and_then(|place| host::stat(place, follow)));
    machine.memory.write(out, stat)?;
    Ok(errno)
}

fn volume(machine: M, base: i64, name: Str, out: u64) -> Fallible<Errno> {
    let (volume, errno) = errno_and(place(machine, base, name)?.and_then(host::volume));
    machine.memory.write(out, volume)?;
    Ok(errno)
}

fn set_owner(machine: M, base: i64, name: Str, user: u32, group: u32, follow: bool) -> Fallible<Errno> {
    let [user, group] = [user, group].map(|id| (id != u32::MAX).then_some(id));
    act(machine, base, name, |place| host::set_owner(place, user, group, follow))
}

fn set_times(machine: M, base: i64, name: Str, times: Slice, follow: bool) -> Fallible<Errno> {
    let times: [[i64; 2]; 2] = machine.memory.read(times.data)?;
    let [accessed, modified] = times.map(|[seconds, nanos]| Time::new(seconds, nanos));
    alter(machine, base, name, |place| host::set_times(place, accessed, modified, follow))
}

fn rename(machine: M, base: i64, name: Str, new_base: i64, new_name: Str) -> Fallible<Errno> {
    announce(machine, [(base, name), (new_base, new_name)], |[from, to]| Change::Rename { from, to })?;
    let new = place(machine, new_base, new_name)?;
    act(machine, base, name, |old| host::rename(old, new?))
}

fn link(machine: M, base: i64, name: Str, new_base: i64, new_name: Str, follow: bool) -> Fallible<Errno> {
    // The file can then be changed under its new name.
    announce(machine, [(base, name)], |[path]| Change::Contents(path))?;
    announce(machine, [(new_base, new_name)], |[path]| Change::Name(path))?;
    let new = place(machine, new_base, new_name)?;
    act(machine, base, name, |old| host::link(old, new?, follow))
}

fn symlink(machine: M, target: Str, base: i64, name: Str) -> Fallible<Errno> {
    announce(machine, [(base, name)], |[path]| Change::Name(path))?;
    let target = machine.memory.str(target)?;
    act(machine, base, name, |place| host::symlink(target, place))
}

fn groups(machine: M) -> Fallible<Str> {
    machine.new_string(bytemuck::cast_slice(&host::groups()))
}
