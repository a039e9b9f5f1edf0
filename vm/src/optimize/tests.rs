//! Random functions must charge the same amounts, at the same ticks, before and after optimisation.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::smallvec;
use zhbox_frontend::Span;
use zhbox_ir::mir::Site;

use super::*;
use crate::lir::*;
use crate::types::hash_word;

const VARS: u32 = 5;
const WORDS: u32 = 2;
const BLOCKS: usize = 8;

/// Where the few words of the heap are. Every fourth tick changes one, as another goroutine might.
const HEAP: u64 = 4096;
const HEAP_WORDS: usize = 3;

/// The choices that make a function. When they run out each is the first, so fewer make a simpler one.
struct Dice(std::vec::IntoIter<u16>);

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        usize::from(self.0.next().unwrap_or(0)) % sides
    }

    fn loc(&mut self, size: u32) -> Loc {
        Loc {
            var: Var::from_u32(self.roll(VARS as usize) as u32),
            offset: size * self.roll((8 * WORDS / size) as usize) as u32,
        }
    }

    fn value(&mut self, size: u32) -> Value {
        if self.roll(4) == 0 {
            Value::Imm(self.roll(3) as u64 * u64::from(size <= 8))
        } else {
            self.loc(size).into()
        }
    }

    fn test(&mut self) -> Test {
        match self.roll(2) {
            0 => Test { cond: Cond::ALL[self.roll(2)], num: Num::U8, a: self.value(1), b: Value::Imm(0) },
            _ => Test { cond: Cond::ALL[self.roll(6)], num: Num::I64, a: self.value(8), b: self.value(8) },
        }
    }

    /// A word of the heap, which a variable may choose.
    fn in_heap(&mut self, body: &mut Body, ops: &mut Vec<Op>) -> Box<Address> {
        let mut address = Address::new(Base::Pointer(Value::Imm(HEAP)), 8 * self.roll(HEAP_WORDS - 1) as u64);
        if self.roll(2) == 0 {
            let dst = body.add_var(8);
            ops.push(Op::Binary { op: Arith::And, num: Num::U64, dst, a: self.value(8), b: Value::Imm(1) });
            address.index = Some(Index { value: dst.into(), stride: 8, bound: None });
        }
        Box::new(address)
    }

    fn ops(&mut self, body: &mut Body) -> Vec<Op> {
        let size = [1, 4, 8, 8, 8, 16][self.roll(6)];
        let (dst, src) = (self.loc(size), self.value(size));
        let mut ops = Vec::new();
        let last = match self.roll(17) {
            0..4 => vec![Op::Move { dst, src, size }],
            4..7 => {
                let op = [Arith::Add, Arith::Sub, Arith::Mul, Arith::Xor][self.roll(4)];
                vec![Op::Binary { op, num: Num::U64, dst: self.loc(8), a: self.value(8), b: self.value(8) }]
            }
            7 => vec![Op::Compare { dst: self.loc(1), test: self.test() }],
            8 => {
                let (pointer, at) = (body.add_var(8), Address::new(Base::Frame(dst.var), dst.offset.into()));
                let to = Box::new(Address::new(Base::Pointer(pointer.into()), 0));
                vec![Op::Lea { dst: pointer, of: Box::new(at) }, Op::Store { to, src, size }]
            }
            9 => {
                let temporary = body.add_var(size);
                let copies = [(temporary, src), (dst, self.value(size)), (self.loc(size), temporary.into())];
                copies.map(|(dst, src)| Op::Move { dst, src, size }).into()
            }
            10..14 => vec![Op::Load { from: self.in_heap(body, &mut ops), dst: self.loc(8), size: 8 }],
            14 => vec![Op::Store { to: self.in_heap(body, &mut ops), src: self.value(8), size: 8 }],
            _ => vec![Op::Charge(Site::from_u32(0), self.value(8))],
        };
        [ops, last].concat()
    }

    /// A body that fills words of the heap on first use, and now and then does something else.
    fn fills(&mut self) -> Body {
        let mut body = Body::default();
        body.params = (0..VARS).map(|_| body.add_var(8 * WORDS).var).collect();
        let charge = |amount| Op::Charge(Site::from_u32(0), amount);
        let mut ops = Vec::new();
        for head in (0..4 * BLOCKS).step_by(2) {
            if self.roll(3) == 0 {
                ops.extend(self.ops(&mut body));
            }
            let (word, dst, made) = (self.in_heap(&mut body, &mut ops), body.add_var(8), body.add_var(8));
            ops.push(Op::Load { dst, from: word.clone(), size: 8 });
            let test = Test { cond: Cond::Eq, num: Num::U64, a: dst.into(), b: Value::Imm(0) };
            let detour = vec![
                charge(Value::Imm(0)),
                Op::New { dst: made, size: 8, count: Value::Imm(1), has_pointers: false },
                Op::Move { dst, src: made.into(), size: 8 },
                Op::Store { to: word, src: made.into(), size: 8 },
            ];
            body.blocks.extend([
                block(ops, End::Branch { test, then: head + 1, otherwise: head + 2 }),
                block(detour, End::Goto(head + 2)),
            ]);
            ops = vec![charge(dst.into())];
        }
        body.blocks.push(block(ops, End::Return(smallvec![(Value::Imm(0), 8)])));
        body
    }

    fn body(&mut self) -> Body {
        let mut body = Body::default();
        body.params = (0..VARS).map(|_| body.add_var(8 * WORDS).var).collect();
        for index in 0..BLOCKS {
            let mut ops: Vec<_> = (0..self.roll(6)).flat_map(|_| self.ops(&mut body)).collect();
            let [then, otherwise] = [
                [index.max(1), 1 + self.roll(BLOCKS - 1)][self.roll(2)],
                (index + 1 + self.roll(2)).min(BLOCKS - 1),
            ];
            ops.extend((then <= index).then_some(Op::Tick));
            let end = match self.roll(4) {
                _ if index == BLOCKS - 1 => End::Return(smallvec![(self.value(8), 8)]),
                0 => End::Goto(otherwise),
                _ => End::Branch { test: self.test(), then, otherwise },
            };
            body.blocks.push(block(ops, end));
        }
        body.sort_blocks();
        body
    }
}

fn block(ops: Vec<Op>, end: End) -> Block {
    let origin = Origin { span: Span::NONE, scope: 0 };
    Block { insts: ops.into_iter().map(|op| Inst { op, origin }).collect(), end }
}

/// The variables of a running body, 16 bytes apart. An address is an index here.
struct Bytes(Vec<u8>);

fn address(loc: Loc) -> usize {
    16 * loc.var.as_u32() as usize + loc.offset as usize
}

impl Bytes {
    fn get(&self, value: Value, size: u32) -> u128 {
        match value {
            Value::Imm(bits) => bits.into(),
            Value::At(loc) => self.at(address(loc), size),
        }
    }

    fn at(&self, at: usize, size: u32) -> u128 {
        self.0[at..][..size as usize].iter().rfold(0, |all, &byte| all << 8 | u128::from(byte))
    }

    fn word(&self, value: Value, size: u32) -> u64 {
        self.get(value, size) as u64
    }

    fn set(&mut self, at: usize, size: u32, bits: u128) {
        self.0[at..][..size as usize].copy_from_slice(&bits.to_le_bytes()[..size as usize]);
    }

    fn holds(&self, Test { cond, num, a, b }: Test) -> bool {
        cond.apply(num, self.word(a, num.size()), self.word(b, num.size()))
    }

    fn resolve(&self, at: &Address) -> usize {
        at.offset as usize
            + at.index.map_or(0, |index| self.word(index.value, 8) * index.stride) as usize
            + match at.base {
                Base::Frame(var) => address(var.into()),
                Base::Pointer(pointer) => self.word(pointer, 8) as usize,
            }
    }
}

fn is_due(events: &[Option<u64>]) -> bool {
    events.iter().filter(|event| event.is_none()).count() % 4 == 3
}

/// The charges and the result, with `None` for each of the first few ticks.
fn trace(body: &Body) -> Vec<Option<u64>> {
    let mut bytes = Bytes(
        (0..HEAP + 8 * HEAP_WORDS as u64)
            .map(|at| u8::from(at < 16 * u64::from(VARS) && hash_word(7, at) % 3 == 2))
            .collect(),
    );
    let (mut events, mut block) = (Vec::new(), 0);
    loop {
        for inst in &body.blocks[block].insts {
            match inst.op {
                Op::Move { dst, src, size } => bytes.set(address(dst), size, bytes.get(src, size)),
                Op::Store { ref to, src, size } => bytes.set(bytes.resolve(to), size, bytes.get(src, size)),
                Op::Load { dst, ref from, size } => {
                    bytes.set(address(dst), size, bytes.at(bytes.resolve(from), size))
                }
                Op::Lea { dst, ref of } => bytes.set(address(dst), 8, bytes.resolve(of) as u128),
                Op::Compare { dst, test } => bytes.set(address(dst), 1, bytes.holds(test).into()),
                Op::Binary { op, num, dst, a, b } => bytes.set(
                    address(dst),
                    8,
                    op.apply(num, bytes.word(a, 8), bytes.word(b, 8)).unwrap().into(),
                ),
                Op::New { dst, .. } => bytes.set(address(dst), 8, 1 + events.len() as u128),
                Op::Charge(_, amount) => events.push(Some(bytes.word(amount, 8))),
                Op::Tick if events.len() > 40 => return events,
                Op::Tick => {
                    if is_due(&events) {
                        bytes.0[HEAP as usize + events.len() % HEAP_WORDS * 8] += 1;
                    }
                    events.push(None)
                }
                ref other => unreachable!("{other:?}"),
            }
        }
        block = match body.blocks[block].end {
            End::Goto(next) => next,
            End::Branch { test, then, otherwise } => [otherwise, then][usize::from(bytes.holds(test))],
            End::Tick { otherwise, .. } if is_due(&events) || events.len() > 40 => otherwise,
            End::Tick { then, .. } => {
                events.push(None);
                then
            }
            End::Return(ref pieces) => return [events, vec![Some(bytes.word(pieces[0].0, 8))]].concat(),
            ref other => unreachable!("{other:?}"),
        };
    }
}

/// How much some functions came to, before they were simplified and after.
struct Sizes([AtomicUsize; 2]);

impl Sizes {
    const fn new() -> Sizes {
        Sizes([const { AtomicUsize::new(0) }; _])
    }

    fn simplified(&self, plain: &Body, size: fn(&Body) -> usize) -> Body {
        let mut simple = plain.clone();
        (0..2).for_each(|_| simplify(&mut simple));
        self.0.iter().zip([plain, &simple]).for_each(|(sum, body)| _ = sum.fetch_add(size(body), Relaxed));
        simple
    }

    fn assert_a_quarter_is_gone(&self) {
        let [before, after] = self.0.each_ref().map(|sum| sum.load(Relaxed));
        assert!(after < before * 3 / 4, "{after} of {before} are left");
    }
}

#[test]
fn optimising_keeps_every_charge_tick_and_result() {
    static INSTRUCTIONS: Sizes = Sizes::new();
    static HOISTED: AtomicUsize = AtomicUsize::new(0);
    fn holds(choices: Vec<u16>) {
        let plain = Dice(choices.into_iter()).body();
        let mut simple = INSTRUCTIONS.simplified(&plain, Body::weight);
        branches::rotate_loops(&mut simple);
        hoist::hoist_invariants(&mut simple);
        HOISTED.fetch_add(
            simple.blocks.iter().any(|block| matches!(block.end, End::Tick { .. })).into(),
            Relaxed,
        );
        simple.compact_vars();
        assert_eq!(trace(&plain), trace(&simple), "{:?}\n{:?}", plain.blocks, simple.blocks);
    }
    crate::properties(20_000).quickcheck(holds as fn(_));
    INSTRUCTIONS.assert_a_quarter_is_gone();
    assert!(HOISTED.load(Relaxed) > 1000, "only {HOISTED:?} bodies had something hoisted");
}

#[test]
fn a_word_is_filled_as_often_with_fewer_tests() {
    static BLOCKS: Sizes = Sizes::new();
    fn holds(choices: Vec<u16>) {
        let plain = Dice(choices.into_iter()).fills();
        assert_eq!(trace(&plain), trace(&BLOCKS.simplified(&plain, |body| body.blocks.len())));
    }
    crate::properties(2_000).quickcheck(holds as fn(_));
    BLOCKS.assert_a_quarter_is_gone();
}
