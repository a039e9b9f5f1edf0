//! The Rust code behind those instructions of the IR that are too long for a handler.
//!
//! A key or a compared value is passed in the block of arguments itself, whatever its size.

use zhbox_ir::mir::Site;

use crate::lir::Target;
use crate::memory::Str;
use crate::shim::{Shim, Typed};
use crate::{Fallible, Machine};

const fn native(shim: Shim, keeps: bool) -> Target {
    Target::Native { shim, keeps, query: None }
}

/// `(a, b) string`
pub const CONCATENATE: Target =
    native(|machine, args, results| Typed::call(concatenate, machine, args, results), true);
/// `(type, interface) bool`
pub const IMPLEMENTS: Target =
    native(|machine, args, results| Typed::call(implements, machine, args, results), false);
/// `(type, a, b) bool`
pub const EQUAL: Target = native(equal, false);
/// `(a, b) bool`
pub const INTERFACES_EQUAL: Target = native(interfaces_equal, false);
/// `(map, key type, key) address`
pub const MAP_LOOKUP: Target = native(map_lookup, false);
/// `(map, 1 + site or 0, key) address`
pub const MAP_INSERT: Target = native(map_insert, true);

fn concatenate(machine: &mut Machine, a: Str, b: Str) -> Fallible<Str> {
    if a.len == 0 || b.len == 0 {
        return Ok(if a.len == 0 { b } else { a });
    }
    let len = a.len.saturating_add(b.len);
    let data = machine.allocate(len, false)?;
    machine.memory.copy(data, a.data, a.len)?;
    machine.memory.copy(data + a.len, b.data, b.len)?;
    Ok(Str { data, len })
}

fn implements(machine: &mut Machine, ty: u64, interface: u64) -> Fallible<bool> {
    if let Some(&known) = machine.implements.get(&(ty, interface)) {
        return Ok(known);
    }
    let holds =
        ty != 0 && machine.module.program.implements(machine.type_of(ty)?, machine.type_of(interface)?);
    machine.implements.insert((ty, interface), holds);
    Ok(holds)
}

fn charge_elements(machine: &mut Machine, site: u32, count: u64) -> Fallible {
    let site = Site::from_u32(site);
    let cost = machine.price(site, 0)?.cost(count);
    machine.charge(site, cost);
    Ok(())
}

fn equal(machine: &mut Machine, args: u64, results: u64) -> Fallible {
    let ty = machine.memory.read(args)?;
    let size = machine.types.info(ty)?.layout.size.next_multiple_of(8);
    let equal = machine.values().equal(ty, args + 8, args + 8 + size)?;
    machine.memory.write(results, u8::from(equal))
}

fn interfaces_equal(machine: &mut Machine, args: u64, results: u64) -> Fallible {
    let equal = machine.values().interfaces_equal(args, args + 16)?;
    machine.memory.write(results, u8::from(equal))
}

fn map_lookup(machine: &mut Machine, args: u64, results: u64) -> Fallible {
    let [map, key_type] = machine.memory.read(args)?;
    if map == 0 {
        // An unhashable key panics even so.
        machine.values().hash(key_type, args + 16, 0)?;
    }
    let value = machine.maps().lookup(map, args + 16)?;
    machine.memory.write(results, value)
}

fn map_insert(machine: &mut Machine, args: u64, results: u64) -> Fallible {
    let [map, site]: [u64; 2] = machine.memory.read(args)?;
    let (value, grown) = machine.maps().insert(map, args + 16)?;
    if grown != 0 && site != 0 {
        charge_elements(machine, site as u32 - 1, grown.into())?;
    }
    machine.memory.write(results, value)
}
