//! Keeps slots in registers where ways meet, as parameters of blocks. Only one that is read gets a parameter.

use cranelift_codegen::cursor::Cursor;
use cranelift_codegen::ir::types::F64;
use cranelift_codegen::ir::{Block, Type, Value};

use super::Emitter;
use super::alu::{Word, integer};
use super::slots::{Slots, Source};
use crate::bytecode::Slot;

/// A block of the bytecode that has run.
pub struct Target {
    pub block: Block,
    /// Each block that jumps to it, with what holds at the jump.
    pub ways: Vec<(Block, Slots)>,
}

/// A slot at the start of a target.
#[derive(Clone, Copy)]
pub struct Join {
    target: usize,
    slot: Slot,
    ty: Type,
    param: Option<Value>,
}

#[derive(Default)]
pub struct Joins {
    all: Vec<Join>,
    /// Those that have a parameter, in the order that they got it.
    read: Vec<usize>,
}

impl Emitter<'_> {
    /// What holds at the start of a target. More ways will lead there if it `is_open`.
    pub(super) fn meet(&mut self, target: usize, is_open: bool) -> Slots {
        let ways = self.targets[target].iter().flat_map(|target| &target.ways);
        Slots::meet(&Vec::from_iter(ways.map(|way| &way.1)), is_open, |held| {
            let is_float = match held.source {
                Source::Word(Word::Value(value)) => self.cursor.func.dfg.value_type(value) == F64,
                Source::Word(Word::Constant(_)) => false,
                Source::Join(join) => self.joins.all[join].ty == F64,
            };
            let ty = if is_float && held.size == 8 { F64 } else { integer(held.size) };
            self.joins.all.push(Join { target, slot: Slot(held.offset), ty, param: None });
            Source::Join(self.joins.all.len() - 1)
        })
    }

    pub(super) fn word(&mut self, source: Source) -> Word {
        let index = match source {
            Source::Word(word) => return word,
            Source::Join(index) => index,
        };
        let Join { target, ty, param, .. } = &mut self.joins.all[index];
        Word::Value(*param.get_or_insert_with(|| {
            self.joins.read.push(index);
            let target = self.targets[*target].as_ref().expect("only a target has joins");
            self.cursor.func.dfg.append_block_param(target.block, *ty)
        }))
    }

    /// Gives each jump its arguments, once all are known. One that is not at hand comes from the frame.
    pub(super) fn pass_arguments(&mut self) {
        let mut done = 0;
        while let Some(&index) = self.joins.read.get(done) {
            done += 1;
            let Join { target, slot, ty, .. } = self.joins.all[index];
            let Some(Target { block, ways }) = &self.targets[target] else { continue };
            let sources = ways.iter().map(|(from, slots)| (*from, slots.get(slot.0, ty.bytes())));
            let (block, sources) = (*block, Vec::from_iter(sources));
            for (from, source) in sources {
                let jump = self.cursor.func.layout.last_inst(from).expect("a block ends with its jump");
                self.cursor.goto_inst(jump);
                let word = match source {
                    Some(source) => self.word(source),
                    None => self.read_frame(slot, ty.bytes()),
                };
                let (argument, dfg) = (self.cast(word, ty), &mut self.cursor.func.dfg);
                for call in
                    dfg.insts[jump].branch_destination_mut(&mut dfg.jump_tables, &mut dfg.exception_tables)
                {
                    if call.block(&dfg.value_lists) == block {
                        call.append_argument(argument, &mut dfg.value_lists);
                    }
                }
            }
        }
    }
}
