//! A forward sweep that replaces each operand with what it is known to be: a constant, an older copy, or
//! an address in the frame. An access through such an address becomes a plain move, and so does an
//! expression whose value is still at hand.

mod bounds;
mod dominators;
mod reuse;

use cranelift_entity::PrimaryMap;
use smallvec::SmallVec;

use super::cells::Cells;
use super::fold;
use crate::heap::EMPTY_OBJECT;
use crate::lir::{
    Access, Address, Arith, Base, Body, Cond, End, Inst, Loc, Num, Op, Origin, Piece, Test, Value, Var,
};
use crate::memory::NIL_PAGE;
use bounds::Bounds;
use dominators::dominators;
use reuse::Recent;

/// How far up the dominator tree a fact is looked for.
const MAX_CLIMB: usize = 24;

#[derive(Clone, Copy)]
enum Known {
    Nothing,
    /// The first `size` bytes equal a value, as long as its cell has this version.
    Copy {
        of: Value,
        size: u32,
        version: u32,
    },
    Frame(Loc),
    /// The first byte is not zero.
    True,
}

#[derive(Clone, Copy)]
struct Cell {
    known: Known,
    /// The block that learnt it. It holds in the blocks that this one dominates, up to the next loop.
    block: usize,
    /// Whether it holds everywhere, because neither side is ever written again.
    lasting: bool,
    /// The block that found it not to be nil.
    not_nil: Option<usize>,
    version: u32,
}

struct Propagation<'a> {
    cells: &'a Cells,
    vars: &'a PrimaryMap<Var, u32>,
    state: Vec<Cell>,
    dominators: Vec<usize>,
    block: usize,
    /// The latest head of a loop.
    barrier: usize,
    /// The writes so far to all that is in no cell.
    memory: u32,
    recent: Recent,
    bounds: Bounds,
    out: Vec<Inst>,
}

pub fn propagate(body: &mut Body, cells: &Cells) {
    let (loop_ends, entries) = (body.loop_ends(), body.entries());
    let unknown = Cell { known: Known::Nothing, block: 0, lasting: false, not_nil: None, version: 0 };
    let (state, dominators) = (vec![unknown; cells.count()], dominators(body));
    let bounds =
        if loop_ends.iter().any(Option::is_some) { Bounds::of(body, cells) } else { Bounds::default() };
    let mut pass = Propagation {
        bounds,
        cells,
        vars: &body.vars,
        state,
        dominators,
        block: 0,
        barrier: 0,
        memory: 0,
        recent: Recent::default(),
        out: Vec::new(),
    };

    // The test that leads to each block, and its outcome.
    let mut guards = vec![None; body.blocks.len()];
    for (index, block) in body.blocks.iter_mut().enumerate() {
        pass.block = index;
        if loop_ends[index].is_some() || body.recover == Some(index) {
            pass.barrier = index;
        }
        if let (Some((test, holds)), 1) = (guards[index], entries[index]) {
            pass.assume(test, holds);
            pass.assume_order(test, holds);
        }
        pass.out.reserve(block.insts.len());
        std::mem::take(&mut block.insts).into_iter().for_each(|inst| pass.inst(inst.op, inst.origin));
        block.insts = std::mem::take(&mut pass.out);
        if let End::Return(pieces) = &mut block.end {
            *pieces = pass.split_all(pieces).into_iter().collect();
        }
        block.end.visit(|access| pass.rewrite(access));
        if let End::Branch { ref mut test, then, otherwise } = block.end {
            pass.decide(test);
            (guards[then], guards[otherwise]) = (Some((*test, true)), Some((*test, false)));
        }
        fold::end(&mut block.end);
    }
}

impl Propagation<'_> {
    fn inst(&mut self, mut op: Op, origin: Origin) {
        match &mut op {
            &mut Op::Move { dst, src, size } if self.is_worth_splitting(Some(dst), src, size) => {
                return words(src, size).for_each(|(at, (src, size))| {
                    self.inst(Op::Move { dst: dst.plus(at), src, size }, origin)
                });
            }
            Op::Store { to, src, size } if self.is_worth_splitting(None, *src, *size) => {
                for (at, (src, size)) in words(*src, *size) {
                    let to = Box::new(Address { offset: to.offset.wrapping_add(at.into()), ..**to });
                    self.inst(Op::Store { to, src, size }, origin);
                }
                return;
            }
            Op::Call(call) => call.args = self.split_all(&call.args),
            _ => {}
        }
        op.reads(&mut |access| self.rewrite(access));
        if let Op::Compare { test, .. } = &mut op {
            self.decide(test);
        }
        if let Op::Wide { op, dsts, ref args } = op
            && let Some(results) = fold::wide(op, **args)
        {
            // The constant goes last, since the other result may be a copy of its place.
            let order = if results[0].var().is_some() { [0, 1] } else { [1, 0] };
            return order
                .into_iter()
                .for_each(|at| self.inst(Op::Move { dst: dsts[at], src: results[at], size: 8 }, origin));
        }
        if let Some(simpler) = self.through_frame(&mut op).or_else(|| fold::op(&mut op)) {
            return self.inst(simpler, origin);
        }
        if self.is_redundant(&op) {
            return;
        }
        if let Some(copy) = self.reuse(&op) {
            return self.inst(copy, origin);
        }
        if let Some(copies) = self.reuse_product(&op) {
            return copies.into_iter().for_each(|copy| self.inst(copy, origin));
        }
        self.remembering(&mut op, Self::learn);
        self.out.push(Inst { op, origin });
    }

    /// Learns from the outcome of a test against zero.
    fn assume(&mut self, test: Test, holds: bool) {
        if let Test { cond: cond @ (Cond::Eq | Cond::Ne), num: Num::U8, a: Value::At(flag), b: Value::Imm(0) } =
            test
            && let Some(cell) = self.cells.single(flag, 1).filter(|_| flag.offset.is_multiple_of(8))
        {
            let zero = Known::Copy { of: Value::Imm(0), size: 1, version: 0 };
            self.record(cell, if holds == (cond == Cond::Eq) { zero } else { Known::True }, false);
        }
    }

    /// Makes a test against zero, or against a spelling of nil, constant if its operand is known to be more.
    fn decide(&self, test: &mut Test) {
        match *test {
            Test { num: Num::U64, a, b: Value::Imm(..NIL_PAGE), .. }
                if a.var().is_some() && self.is_not_nil(a) =>
            {
                test.a = Value::Imm(NIL_PAGE)
            }
            Test { cond: Cond::Eq | Cond::Ne, num: Num::U8, a: Value::At(loc), b: Value::Imm(0) }
                if loc.offset.is_multiple_of(8)
                    && self
                        .cells
                        .single(loc, 1)
                        .is_some_and(|cell| matches!(self.known(cell), Known::True)) =>
            {
                test.a = Value::Imm(1)
            }
            _ => {}
        }
    }

    /// Whether what was learnt in a block still holds here.
    fn reaches(&self, from: usize) -> bool {
        let up =
            std::iter::successors(Some(self.block), |&block| (block > from).then(|| self.dominators[block]));
        from >= self.barrier && up.take(MAX_CLIMB).any(|block| block == from)
    }

    #[inline]
    fn known(&self, cell: usize) -> Known {
        let Cell { known, block, lasting, .. } = self.state[cell];
        match known {
            Known::Nothing => known,
            Known::Copy { of: Value::At(source), version, .. } if self.version(source) != version => {
                Known::Nothing
            }
            _ if lasting || self.reaches(block) => known,
            _ => Known::Nothing,
        }
    }

    fn version(&self, loc: Loc) -> u32 {
        self.state[self.cells.range(loc, 1).start].version
    }

    /// What some bytes are a copy of, if they are all a copy of one thing.
    #[inline]
    fn source(&self, loc: Loc, size: u32) -> Option<Value> {
        let mut whole = None;
        for ((cell, bytes), at) in self.cells.parts(loc, size).zip((0..).step_by(8)) {
            let Known::Copy { of, size: known, .. } = self.known(cell) else { return None };
            let part = of.part(bytes.start, bytes.end - bytes.start);
            let follows = match whole {
                None => true,
                Some(Value::Imm(bits)) => bits == 0 && part == Value::Imm(0),
                Some(first) => part == first.part(at - loc.offset % 8, 8),
            };
            if bytes.end > known || !follows {
                return None;
            }
            whole.get_or_insert(part);
        }
        whole
    }

    #[inline]
    fn rewrite(&self, access: Access) {
        if let Access::Read(value, size) = access
            && let Value::At(loc) = *value
            && let Some(source) = self.source(loc, size)
        {
            *value = source;
        }
    }

    /// Whether the words of a short value come from different places.
    fn is_worth_splitting(&self, dst: Option<Loc>, src: Value, size: u32) -> bool {
        let Value::At(loc) = src else { return false };
        (9..=32).contains(&size)
            && loc.offset.is_multiple_of(8)
            && dst.is_none_or(|dst| dst.var != loc.var)
            && self.cells.is_tracked(loc)
            && self.cells.range(loc, size).all(|cell| !matches!(self.known(cell), Known::Nothing))
            && self.source(loc, size).is_none()
    }

    fn split_all(&self, pieces: &[Piece]) -> SmallVec<[Piece; 4]> {
        let mut all = SmallVec::new();
        for &(value, size) in pieces {
            match self.is_worth_splitting(None, value, size) {
                true => all.extend(words(value, size).map(|(_, word)| word)),
                false => all.push((value, size)),
            }
        }
        all
    }

    fn frame_address(&self, pointer: Value) -> Option<Loc> {
        let Value::At(loc @ Loc { offset, .. }) = pointer else { return None };
        match self.known(self.cells.single(loc, 8).filter(|_| offset.is_multiple_of(8))?) {
            Known::Frame(target) => Some(target),
            _ => None,
        }
    }

    /// Uses what is known of addresses in the frame. Returns a simpler instruction, if there is one.
    fn through_frame(&self, op: &mut Op) -> Option<Op> {
        let lea = |dst, target: Loc, offset: u64| {
            let offset = offset.wrapping_add(target.offset.into());
            Op::Lea { dst, of: Box::new(Address::new(Base::Frame(target.var), offset)) }
        };
        match op {
            Op::Move { dst, src, size: 8 } => Some(lea(*dst, self.frame_address(*src)?, 0)),
            Op::Binary { op: Arith::Add, num, dst, a, b: Value::Imm(offset) }
                if num.size() == 8 && !num.is_float() =>
            {
                Some(lea(*dst, self.frame_address(*a)?, *offset))
            }
            Op::Load { dst, from, size } => {
                Some(Op::Move { dst: *dst, src: self.resolve(from, *size)?.into(), size: *size })
            }
            Op::Store { to, src, size } => {
                Some(Op::Move { dst: self.resolve(to, *size)?, src: *src, size: *size })
            }
            Op::Lea { of, .. } => self.resolve(of, 0).and(None),
            _ => None,
        }
    }

    /// Simplifies an address, and returns the place in the frame that it names, if that is known.
    fn resolve(&self, address: &mut Address, size: u32) -> Option<Loc> {
        *address = address.folded();
        self.drop_check(address);
        if let Base::Pointer(pointer) = address.base {
            if let Some(target) = self.frame_address(pointer) {
                let offset = address.offset.wrapping_add(target.offset.into());
                *address = Address { base: Base::Frame(target.var), offset, backed: None, ..*address };
            } else if self.is_not_nil(pointer) {
                address.backed = None;
            }
        }
        address.as_loc(self.vars, size)
    }

    fn is_not_nil(&self, pointer: Value) -> bool {
        match pointer {
            Value::Imm(address) => address >= EMPTY_OBJECT,
            Value::At(loc) => self.cells.single(loc, 8).is_some_and(|cell| {
                self.state[cell].not_nil.is_some_and(|block| self.reaches(block))
                    || self.frame_address(pointer).is_some()
            }),
        }
    }

    fn is_redundant(&self, op: &Op) -> bool {
        match *op {
            Op::NilCheck(pointer) => self.is_not_nil(pointer),
            Op::SliceCheck { x: Value::Imm(x), y: Value::Imm(y), .. } => x <= y,
            Op::SliceCheck { x, y, .. } => x == y || x == Value::Imm(0),
            Op::Move { dst, src, size } => src == dst.into() || self.source(dst, size) == Some(src),
            _ => false,
        }
    }

    fn learn(&mut self, op: &mut Op) {
        if let Op::Load { from: address, .. } | Op::Store { to: address, .. } = op
            && let Address {
                base: Base::Pointer(Value::At(pointer)), index: None, offset: ..NIL_PAGE, ..
            } = **address
        {
            self.learn_not_nil(pointer);
        }
        self.memory += u32::from(self.cells.changes_memory(op));
        op.writes(|loc, size| {
            for cell in self.cells.range(*loc, size) {
                let cell = &mut self.state[cell];
                *cell = Cell { known: Known::Nothing, not_nil: None, version: cell.version + 1, ..*cell };
            }
        });
        match *op {
            Op::NilCheck(Value::At(pointer)) | Op::New { dst: pointer, .. } => self.learn_not_nil(pointer),
            Op::Lea { dst, ref of } if dst.offset.is_multiple_of(8) => {
                if let (Some(cell), Some(target)) = (self.cells.single(dst, 8), of.as_loc(self.vars, 0)) {
                    self.record(cell, Known::Frame(target), true);
                }
            }
            Op::Move { dst, src, size } if dst.offset.is_multiple_of(8) && src.var() != Some(dst.var) => {
                for (cell, (_, (of, size))) in self.cells.range(dst, size).zip(words(src, size)) {
                    self.learn_copy(cell, of, size);
                }
            }
            _ => {}
        }
    }

    fn learn_copy(&mut self, cell: usize, of: Value, size: u32) {
        match of {
            Value::Imm(_) => self.record(cell, Known::Copy { of, size, version: 0 }, true),
            Value::At(loc) => {
                if let Some(source) = self.cells.single(loc, size) {
                    let version = self.state[source].version;
                    self.record(cell, Known::Copy { of, size, version }, self.cells.is_stable(source));
                }
            }
        }
    }

    fn record(&mut self, cell: usize, known: Known, source_is_stable: bool) {
        let lasting = source_is_stable && self.cells.is_stable(cell);
        self.state[cell] = Cell { known, block: self.block, lasting, ..self.state[cell] };
    }

    fn learn_not_nil(&mut self, pointer: Loc) {
        if let Some(cell) = self.cells.single(pointer, 8).filter(|_| !self.is_not_nil(pointer.into())) {
            self.state[cell].not_nil = Some(self.block);
        }
    }
}

/// A value in pieces of one word or less, each with its offset.
fn words(value: Value, size: u32) -> impl Iterator<Item = (u32, Piece)> {
    (0..size).step_by(8).map(move |at| (at, (value.part(at, 8), (size - at).min(8))))
}
