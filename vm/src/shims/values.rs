//! Interfaces and calls whose types are known only at run time.

use crate::memory::Iface;
use crate::shim::shims;
use crate::types::TypeInfo;
use crate::{Fallible, Machine};
use zhbox_ir::layout::{Layout, WORD};

shims! {
    pub(super) fn find;
    "internal/zhbox.Split" => split,
    "internal/zhbox.Join" => join,
    "internal/zhbox.Pack" => pack,
    "internal/zhbox.Unpack" => unpack,
    "internal/zhbox.Call" => Machine::tail_call,
    "internal/zhbox.MakeFunc" => Machine::make_func,
    "internal/zhbox.MethodExpr" => method_expression,
}

fn split(_: &mut Machine, value: Iface) -> Fallible<(u64, u64)> {
    Ok((value.ty, value.data))
}

fn join(_: &mut Machine, ty: u64, data: u64) -> Fallible<Iface> {
    Ok(Iface { ty, data })
}

fn pack(machine: &mut Machine, ty: u64, from: u64) -> Fallible<Iface> {
    let &TypeInfo { layout: Layout { size, has_pointers, .. }, is_direct, .. } = machine.types.info(ty)?;
    if is_direct {
        let mut word = [0; WORD as usize];
        word[..size as usize].copy_from_slice(machine.memory.bytes(from, size)?);
        return Ok(Iface { ty, data: u64::from_le_bytes(word) });
    }
    let data = machine.allocate(size, has_pointers)?;
    machine.memory.copy(data, from, size)?;
    Ok(Iface { ty, data })
}

fn unpack(machine: &mut Machine, value: Iface, to: u64) -> Fallible {
    let &TypeInfo { layout: Layout { size, .. }, is_direct, .. } = machine.types.info(value.ty)?;
    match is_direct {
        true => machine.memory.write_bytes(to, &value.data.to_le_bytes()[..size as usize]),
        false => machine.memory.copy(to, value.data, size),
    }
}

fn method_expression(machine: &mut Machine, word: u64, index: u64) -> Fallible<u64> {
    let ty = machine.type_of(word)?;
    let module = &mut machine.module;
    let method = module.program.method_set(ty).get(index as usize);
    let selector = method.map(|method| module.selector(method.name, method.package));
    selector
        .and_then(|selector| module.method_expression(ty, selector))
        .map_or(Ok(0), |func| machine.func_value(func))
}
