//! The intrinsics of package `internal/zhbox` that work the machine itself: memory, maps, stacks, the
//! collector and the meters. Those that emulate a library are in [`shims`](crate::shims).

use std::time::Instant;

use zhbox_frontend::Type;

use crate::lir::Query;
use crate::map::{Iter, Order};
use crate::memory::Str;
use crate::shim::{Shim, shims};
use crate::types::hash_word;
use crate::{Event, Fallible, Fault, Machine, Stop, Stream};

const PACKAGE: &str = "internal/zhbox.";

/// The intrinsic of this name.
pub fn find(name: &str) -> Option<Shim> {
    name.strip_prefix(PACKAGE).map_or_else(|| crate::meters::intrinsics::find(name), in_package)
}

/// Whether an intrinsic keeps none of the addresses that it is given, and returns none of them.
pub fn only_borrows(name: &str) -> bool {
    let borrowers = ["Memclr", "Equal", "Hash", "MapLookup", "MapInsert", "MapDelete", "MapNext"];
    name.strip_prefix(PACKAGE).is_some_and(|name| borrowers.contains(&name))
}

/// What an intrinsic asks about a type, if the optimiser can answer that.
pub fn query(name: &str) -> Option<Query> {
    match name.strip_prefix(PACKAGE)? {
        "SizeOf" => Some(Query::SizeOf),
        "New" => Some(Query::New),
        _ => None,
    }
}

type M<'a, 'm> = &'a mut Machine<'m>;

shims! {
    fn in_package;
    "Memclr" => |m: M, at, len| m.memory.clear(at, len),
    "New" => new,
    "RawBytes" => |m: M, len| m.allocate(len, false),
    "SizeOf" => |m: M, ty| Ok(m.types.info(ty)?.layout.size),
    "HasPointers" => |m: M, ty| Ok(m.types.info(ty)?.layout.has_pointers),
    "Equal" => |m: M, ty, a, b| m.values().equal(ty, a, b),
    "Hash" => |m: M, ty, at, seed| m.values().hash(ty, at, seed),

    "MapNew" => map_new,
    "MapLookup" => |m: M, map, key| m.maps().lookup(map, key),
    "MapInsert" => |m: M, map, key| m.maps().insert(map, key).map(|(value, grown_to)| (value, u64::from(grown_to))),
    "MapDelete" => |m: M, map, key| m.maps().delete(map, key),
    "MapClear" => |m: M, map| m.maps().clear(map),
    "MapClone" => |m: M, map| m.maps().duplicate(map),
    "MapNext" => map_next,

    "Resume" => Machine::resume,
    "Callers" => Machine::callers,
    "FrameDefers" => Machine::frame_defers,
    "FrameInfo" => Machine::frame_info,
    "FuncPC" => Machine::func_pc,
    "NewStack" => |m: M, entry| m.new_stack(entry).inspect(|&stack| m.pass_on_account(stack as usize)),
    "Switch" => Machine::switch,
    "ExitTo" => Machine::exit_to,
    "Ticks" => |m: M| Ok(m.clock.ticks()),
    "Seed" => |m: M| Ok(m.config.seed),
    "RestartTimeout" => restart_timeout,
    "Exit" => |_: M, status| Err::<(), _>(Stop::Exit(status).into()),
    "Unsupported" => |m: M, feature| Err::<(), _>(Stop::Unsupported(m.memory.text(feature)?).into()),

    "Collect" => Machine::collect_exactly,
    "HeapStats" => heap_stats,
    "Watch" => watch,
    "NextDead" => |m: M| Ok(m.heap.watchers.dead.pop_front().unwrap_or_default()),
    "MakeWeak" => make_weak,
    "Strengthen" => strengthen,
    "Tag" => |m: M, address, tag| Ok(m.heap.watchers.tagged.insert((address, tag))),
    "Untag" => |m: M, address, tag| Ok(m.heap.watchers.tagged.remove(&(address, tag))),
    "HasTag" => |m: M, address, tag| Ok(m.heap.watchers.tagged.contains(&(address, tag))),

    "Meters" => read_meters,
    "BeginBill" => begin_bill,
    "BeginMainBill" => begin_main_bill,
    "EndBill" => end_bill,
    "Event" => event,
    "Write" => write,
}

fn new(machine: M, ty: u64, count: u64) -> Fallible<u64> {
    let layout = machine.types.info(ty)?.layout;
    machine.allocate(layout.size.saturating_mul(count), layout.has_pointers)
}

fn map_new(machine: M, ty: u64, hint: i64) -> Fallible<u64> {
    let Type::Map { key, value } = *machine.module.program.under(machine.type_of(ty)?) else {
        return Err(Fault::Nil(ty).into());
    };
    let (key, value) = (machine.type_word(key), machine.type_word(value));
    machine.maps().create(key, value, hint.max(0) as u64)
}

fn map_next(machine: M, at: u64) -> Fallible<bool> {
    let semantics = machine.module.semantics;
    let random =
        (!semantics.is_converted).then(|| hash_word(machine.config.seed, machine.clock.ticks() as u64) >> 16);
    let mut iter: Iter = machine.memory.read(at)?;
    let found =
        machine.maps().next(&mut iter, Order { random, allows_insert: semantics.allows_insert_in_range })?;
    machine.memory.write(at, iter)?;
    Ok(found)
}

fn restart_timeout(machine: M) -> Fallible {
    machine.deadline = machine.config.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    Ok(())
}

fn heap_stats(machine: M) -> Fallible<(u64, u64, u64, u64, u64)> {
    let stats = machine.heap.stats();
    Ok((stats.in_use, stats.total_bytes, stats.total_objects, stats.freed_objects, stats.collections))
}

fn watch(machine: M, object: u64, token: u64) -> Fallible {
    machine.heap.watchers.watched.insert(object, token);
    Ok(())
}

/// Handles count from 1.
fn make_weak(machine: M, object: u64) -> Fallible<u64> {
    machine.heap.watchers.weak.push(object);
    Ok(machine.heap.watchers.weak.len() as u64)
}

fn strengthen(machine: M, handle: u64) -> Fallible<u64> {
    Ok(machine.heap.watchers.weak.get(handle.wrapping_sub(1) as usize).copied().unwrap_or(0))
}

fn read_meters(machine: M) -> Fallible<(u64, u64)> {
    machine.meters.readings += 1;
    Ok((machine.meters.total.counted, machine.meters.total.bytes))
}

fn begin_bill(machine: M) -> Fallible {
    machine.begin_bill(Some(machine.running));
    Ok(())
}

fn begin_main_bill(machine: M) -> Fallible {
    if machine.config.bill_main {
        machine.begin_bill(None);
    }
    Ok(())
}

fn end_bill(machine: M, label: Str, kind: Str, runs: u64) -> Fallible {
    let (label, kind) = (machine.memory.text(label)?, machine.memory.text(kind)?);
    machine.end_bill(Some(machine.running), label, kind, runs);
    Ok(())
}

fn event(machine: M, kind: Str, name: Str, text: Str, number: i64) -> Fallible {
    let memory = &machine.memory;
    machine.host.event(Event {
        kind: memory.text(kind)?,
        name: memory.text(name)?,
        text: memory.text(text)?,
        number,
    });
    Ok(())
}

fn write(machine: M, fd: i64, at: u64, len: u64) -> Fallible {
    machine.host.write(if fd == 1 { Stream::Stdout } else { Stream::Stderr }, machine.memory.bytes(at, len)?);
    Ok(())
}
