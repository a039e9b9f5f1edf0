//! Answers the intrinsics that ask about a type, once inlining has made that type a constant.

use crate::Machine;
use crate::lir::{Body, Call, Op, Query, Target, Value};

/// Returns whether anything was answered.
pub fn answer_queries(machine: &Machine, body: &mut Body) -> bool {
    let mut is_changed = false;
    for inst in body.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        if let Op::Call(call) = &inst.op
            && let Some(op) = answer(machine, call)
        {
            (inst.op, is_changed) = (op, true);
        }
    }
    is_changed
}

fn answer(machine: &Machine, call: &Call) -> Option<Op> {
    let (Target::Native { query: Some(query), .. }, &[(Value::Imm(ty), _), ref rest @ ..]) =
        (call.target, &call.args[..])
    else {
        return None;
    };
    let ((dst, size), layout) = (call.results?, machine.types.info(ty).ok()?.layout);
    Some(match query {
        Query::SizeOf => Op::Move { dst, src: Value::Imm(layout.size), size },
        Query::New => {
            Op::New { dst, size: layout.size, count: rest.first()?.0, has_pointers: layout.has_pointers }
        }
    })
}
