//! The calls that take a name, which is relative to an open directory.

use std::io;

use zhbox_host::files as host;
use zhbox_host::linux::{Errno, Place, Time, errno, errno_and};

use super::text_result;
use crate::memory::{Slice, Str};
use crate::shim::shims;
use crate::{Fallible, Machine};

type M<'a, 'm> = &'a mut Machine<'m>;

shims! {
    pub(super) fn find;
    "Start" => |m: M| Ok(m.shims.files.add(host::start_in(&m.config.directory))),
    "Enter" => enter,
    "Open" => open,
    "Stat" => stat,
    "Volume" => volume,
    "Access" => |m: M, base, name, wanted| act(m, base, name, |place| host::check_access(place, wanted)),
    "Make" => |m: M, base, name, mode| act(m, base, name, |place| host::make_node(place, mode)),
    "Remove" => |m: M, base, name, directory| act(m, base, name, |place| host::remove(place, directory)),
    "Chmod" => |m: M, base, name, mode| act(m, base, name, |place| host::set_mode(place, mode)),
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

fn enter(machine: M, base: i64, name: Str) -> Fallible<(i64, Errno)> {
    let directory = place(machine, base, name)?.and_then(host::enter);
    Ok(machine.shims.files.add(directory))
}

fn open(machine: M, base: i64, name: Str, flags: u64, mode: u32) -> Fallible<(i64, Errno)> {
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
    act(machine, base, name, |place| host::set_times(place, accessed, modified, follow))
}

fn rename(machine: M, base: i64, name: Str, new_base: i64, new_name: Str) -> Fallible<Errno> {
    let new = place(machine, new_base, new_name)?;
    act(machine, base, name, |old| host::rename(old, new?))
}

fn link(machine: M, base: i64, name: Str, new_base: i64, new_name: Str, follow: bool) -> Fallible<Errno> {
    let new = place(machine, new_base, new_name)?;
    act(machine, base, name, |old| host::link(old, new?, follow))
}

fn symlink(machine: M, target: Str, base: i64, name: Str) -> Fallible<Errno> {
    let target = machine.memory.str(target)?;
    act(machine, base, name, |place| host::symlink(target, place))
}

fn groups(machine: M) -> Fallible<Str> {
    machine.new_string(bytemuck::cast_slice(&host::groups()))
}
