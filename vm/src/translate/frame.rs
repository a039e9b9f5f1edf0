//! Lays out a frame. Variables whose lives do not overlap share a slot, and one that only serves as an
//! argument is computed where the callee will find it.
//!
//! A life is one stretch of the code. Since a variable is written before it is read, it need only be
//! stretched to the end of each loop that it enters from outside.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use cranelift_entity::{EntitySet, SecondaryMap};
use hashbrown::HashMap;

use super::liveness::Tenancy;
use crate::lir::{Access, Body, Loc, Op, Value, Var, padded, placed};

pub struct Frame {
    offsets: SecondaryMap<Var, u32>,
    pinned: EntitySet<Var>,
    /// Where the arguments of calls start, and where they end at most.
    pub window: u32,
    pub end: u32,
    /// The variables that lie before the window.
    pub tenancies: Vec<Tenancy>,
    /// The number of each block's last instruction, which is its jump.
    pub block_ends: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Life {
    /// The first and the last instruction that mention the variable, counted from 1. A parameter starts at 0.
    start: u32,
    end: u32,
    first_block: usize,
    last_block: usize,
    /// The variable that it starts as a copy of.
    copy_of: Option<Var>,
    /// Its offset among the arguments of a call.
    argument: Option<u32>,
}

struct Lives {
    lives: SecondaryMap<Var, Life>,
    /// The variables, but for parameters, in the order that they start.
    order: Vec<Var>,
    block_ends: Vec<u32>,
    args_size: u32,
}

impl Frame {
    pub fn of(body: &mut Body) -> Frame {
        let mut lives = Lives::of(body);
        lives.stretch(body);
        let Lives { mut lives, order, args_size, block_ends } = lives;
        let pinned = body.pinned();
        for var in pinned.iter() {
            lives[var] = Life { end: u32::MAX, argument: None, copy_of: None, ..lives[var] };
        }

        let needed = lives.clone();
        let mut offsets = SecondaryMap::with_capacity(body.vars.len());
        let mut active = BinaryHeap::new();
        let mut size = 0;
        for &param in body.params.iter().chain(&body.closure) {
            offsets[param] = size;
            size += padded(body.vars[param]);
            active.push(Reverse((lives[param].end, param)));
        }
        let mut free: HashMap<u32, Vec<u32>> = HashMap::new();
        for &var in order.iter() {
            let (life, room) = (lives[var], padded(body.vars[var]));
            if life.argument.is_some() {
                continue;
            }
            while let Some(&Reverse((end, ended))) = active.peek().filter(|top| top.0.0 < life.start) {
                active.pop();
                if lives[ended].end == end {
                    free.entry(padded(body.vars[ended])).or_default().push(offsets[ended]);
                }
            }
            let heir =
                life.copy_of.filter(|&old| lives[old].end == life.start && lives[old].argument.is_none());
            let reused = match heir {
                Some(old) => {
                    lives[old].end = u32::MAX;
                    Some(offsets[old])
                }
                None if life.end == u32::MAX => None,
                None => free.get_mut(&room).and_then(Vec::pop),
            };
            offsets[var] = reused.unwrap_or(size);
            size += if reused.is_none() { room } else { 0 };
            active.push(Reverse((life.end, var)));
        }
        // No frame starts where its caller's does, so its address names it.
        let size = size.max(8);
        let owners = body.params.iter().chain(&body.closure).chain(&order);
        let tenancy = |&var: &Var| Tenancy {
            bytes: offsets[var]..offsets[var] + padded(body.vars[var]),
            during: if pinned.contains(var) { 0 } else { needed[var].start }..=needed[var].end,
            plain: (!pinned.contains(var)).then(|| (var, body.vars[var])),
        };
        let tenancies = owners.filter(|&&var| lives[var].argument.is_none()).map(tenancy).collect();
        for var in order {
            offsets[var] = lives[var].argument.map_or(offsets[var], |offset| size + offset);
        }
        // A func value follows the arguments, both those that come in and those that go out.
        let frame = Frame { offsets, pinned, window: size, end: size + args_size + 8, tenancies, block_ends };
        let mentioned = body.vars.keys().filter(|&var| needed[var].end > 0);
        assert!(
            mentioned.map(|var| frame.bytes(body, var)).all(|bytes| bytes.end <= frame.end),
            "a slot lies past its frame"
        );
        frame
    }

    fn bytes(&self, body: &Body, var: Var) -> Range<u32> {
        self.offsets[var]..self.offsets[var] + padded(body.vars[var])
    }

    /// The bytes of some variables that share no slot, in order.
    pub fn bytes_of(&self, body: &Body, vars: impl Iterator<Item = Var>) -> Vec<Range<u32>> {
        let mut bytes: Vec<_> =
            vars.map(|var| self.bytes(body, var)).filter(|bytes| !bytes.is_empty()).collect();
        bytes.sort_unstable_by_key(|bytes| bytes.start);
        bytes
    }

    pub fn is_pinned(&self, var: Var) -> bool {
        self.pinned.contains(var)
    }

    pub fn offset(&self, loc: Loc) -> u32 {
        self.offsets[loc.var] + loc.offset
    }
}

impl Lives {
    fn of(body: &mut Body) -> Lives {
        let lives = SecondaryMap::with_capacity(body.vars.len());
        let mut this = Lives { lives, order: Vec::new(), block_ends: Vec::new(), args_size: 0 };
        body.params.iter().chain(&body.closure).for_each(|&param| this.lives[param].end = 1);
        let mut now = 1;
        for (index, block) in body.blocks.iter_mut().enumerate() {
            let mut last_call = now;
            for inst in &mut block.insts {
                now += 1;
                inst.op.visit(|access| this.mention(access, now, index));
                match inst.op {
                    Op::Move { dst, src: Value::At(src), size }
                        if this.lives[dst.var].start == now
                            && [size; 2] == [dst, src].map(|loc| body.vars[loc.var]) =>
                    {
                        this.lives[dst.var].copy_of = Some(src.var);
                    }
                    Op::Call(ref call) => {
                        for (offset, (value, size)) in placed(&call.args) {
                            this.args_size = this.args_size.max(offset + padded(size));
                            if let Value::At(Loc { var, offset: 0 }) = value
                                && padded(size) == padded(body.vars[var])
                                && this.lives[var].start > last_call
                                && call.results.is_none_or(|(dst, _)| dst.var != var)
                            {
                                this.lives[var].argument = Some(offset);
                            }
                        }
                        last_call = now;
                    }
                    _ => {}
                }
            }
            now += 1;
            block.end.visit(|access| this.mention(access, now, index));
            this.block_ends.push(now);
        }
        this
    }

    #[inline]
    fn mention(&mut self, mut access: Access, now: u32, block: usize) {
        let Some(&mut var) = access.var() else { return };
        let life = &mut self.lives[var];
        if life.end == 0 {
            (life.start, life.first_block) = (now, block);
            self.order.push(var);
        }
        (life.end, life.last_block, life.argument) = (now, block, None);
    }

    fn stretch(&mut self, body: &Body) {
        // The loops are made to nest. Each block gets the head of its innermost, and each head its parent.
        let mut ends = body.loop_ends();
        let (mut innermost, mut parents) = (vec![None; ends.len()], vec![None; ends.len()]);
        let mut open: Vec<usize> = Vec::new();
        for block in 0..ends.len() {
            while open.pop_if(|head| ends[*head] < Some(block)).is_some() {}
            if ends[block].is_some() {
                open.iter().for_each(|&head| ends[head] = ends[head].max(ends[block]));
                parents[block] = open.last().copied();
                open.push(block);
            }
            innermost[block] = open.last().copied();
        }
        for life in self.lives.values_mut() {
            let heads = std::iter::successors(innermost[life.last_block], |&head| parents[head]);
            if let Some(last) =
                heads.take_while(|&head| head > life.first_block).last().and_then(|head| ends[head])
            {
                life.end = self.block_ends[last];
            }
        }
    }
}
