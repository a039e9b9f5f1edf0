//! The [`Cpu`] that writes each step down in Cranelift's IR.

use std::mem::offset_of;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, Function, InstBuilder, JumpTableData, MemFlags, SigRef, Signature, Type, Value,
};
use cranelift_codegen::isa::CallConv;

use super::alu::{Word, integer};
use super::joins::{Joins, Target};
use super::queue::Job;
use super::slots::Slots;
use super::{hand_back, serve_exit};
use crate::bytecode::control::{Case, Label, Profiled};
use crate::bytecode::registers;
use crate::bytecode::services::Service;
use crate::bytecode::{Break, Cpu, Exit, Flow, Known, Slot, Status, length, perform};
use crate::lir::arith::Alu;
use crate::lir::{Cond, Num};
use crate::routine::Routine;

/// Every address has passed its check before it is used.
const CHECKED: MemFlags = MemFlags::new().with_notrap();

/// So many cases are tested one by one.
const FEW_CASES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub struct Pointer {
    base: Value,
    offset: i32,
}

pub struct Emitter<'a> {
    pub(super) cursor: FuncCursor<'a>,
    job: &'a Job,
    fp: Value,
    vm: Value,
    record: Value,
    /// The offset of the instruction in the bytecode.
    at: u32,
    slots: Slots,
    /// By block of the bytecode.
    pub(super) targets: Vec<Option<Target>>,
    pub(super) joins: Joins,
    /// Blocks that hand the frame to the interpreter, each at an offset.
    hand_backs: Vec<(Block, u32)>,
    /// Where to go when a service exits, and when a call does.
    exited: Option<Block>,
    unwound: Option<Block>,
    /// By the number of parameters, which are words, and the type of the result.
    signatures: Vec<((usize, Type), SigRef)>,
}

fn signature(params: usize, result: Type) -> Signature {
    let (params, returns) = (vec![AbiParam::new(I64); params], vec![AbiParam::new(result)]);
    Signature { params, returns, call_conv: CallConv::SystemV }
}

/// The same value under another name. One that lives long is then tied to no argument's register, which would
/// have the allocator move it for every use.
fn copy(cursor: &mut FuncCursor, value: Value) -> Value {
    cursor.ins().rotl_imm(value, 0)
}

/// Fills `function` with the [`Native`](super::Native) code of the visited blocks.
pub fn function(function: &mut Function, job: &Job, visited: &[bool]) {
    let start = function.dfg.make_block();
    function.layout.append_block(start);
    let params = [(); 3].map(|()| function.dfg.append_block_param(start, I64));
    function.signature = signature(params.len(), I8);
    let mut cursor = FuncCursor::new(function).at_bottom(start);
    let [ip, fp, vm] = params;
    let [fp, vm] = [fp, vm].map(|param| copy(&mut cursor, param));
    let record = cursor.ins().load(I64, CHECKED, vm, registers::TOP as i32);
    let target =
        |&visited: &bool| visited.then(|| Target { block: function.dfg.make_block(), ways: Vec::new() });
    let targets = visited.iter().map(target).collect();
    let mut emitter = Emitter {
        cursor: FuncCursor::new(function),
        job,
        fp,
        vm,
        record,
        at: 0,
        slots: Slots::default(),
        targets,
        joins: Joins::default(),
        hand_backs: Vec::new(),
        exited: None,
        unwound: None,
        signatures: Vec::new(),
    };
    let mut order: Vec<_> = (0..visited.len()).collect();
    order.sort_unstable_by_key(|&block| job.subject.listing.blocks[block].rank);
    order.into_iter().for_each(|block| emitter.block(block));
    emitter.surround(start, ip);
    emitter.pass_arguments();
}

impl Emitter<'_> {
    pub(super) fn ins(&mut self) -> impl InstBuilder<'_> {
        self.cursor.ins()
    }

    fn new_block(&mut self) -> Block {
        self.cursor.func.dfg.make_block()
    }

    fn start(&mut self, block: Block) {
        self.cursor.func.layout.append_block(block);
        self.cursor.goto_bottom(block);
    }

    fn start_cold(&mut self, block: Block) {
        self.start(block);
        self.cursor.func.layout.set_cold(block);
    }

    fn block(&mut self, index: usize) {
        let listing = &self.job.subject.listing;
        let is_entry = listing.blocks[index].is_entry;
        let Some(target) = self.targets[index].as_ref().filter(|it| is_entry || !it.ways.is_empty()) else {
            return;
        };
        self.start(target.block);
        self.slots = self.meet(index, is_entry);
        let flow = listing.instrs[listing.range(index)].iter().try_for_each(|instr| {
            self.at = instr.offset;
            // SAFETY: the opcode is that of the instruction there, and an emitter touches no guest memory.
            unsafe { (instr.opcode.emit)(self, self.job.words.at(instr.offset as usize)) }
        });
        if flow.is_ok() {
            let next = self.way_to(listing.blocks[index + 1].offset);
            self.ins().jump(next, &[]);
        }
    }

    /// Adds the way in, which leads to the entry at `ip`, and the ways out.
    fn surround(&mut self, start: Block, ip: Value) {
        let (job, leave) = (self.job, self.new_block());
        let offset = self.cursor.func.dfg.append_block_param(leave, I64);
        self.cursor.goto_bottom(start);
        if self.unwound.is_some() {
            let (sp, limit) = (self.ins().get_stack_pointer(I64), self.register(registers::HOST_LIMIT));
            let limit = self.ins().load(I64, CHECKED, limit.base, limit.offset);
            let (is_deep, deep) = (self.ins().icmp(IntCC::UnsignedLessThan, sp, limit), self.new_block());
            self.branch(is_deep, deep);
            let rest = self.cursor.position();
            self.start_cold(deep);
            let entry = self.ins().iadd_imm(ip, (job.address as i64).wrapping_neg());
            self.ins().jump(leave, &[BlockArg::Value(entry)]);
            self.cursor.set_position(rest);
        }
        self.slots = Slots::default();
        let entries = job.subject.listing.blocks.iter().enumerate().filter(|(_, listed)| listed.is_entry);
        let entries: Vec<_> = entries.map(|(index, listed)| (index, listed.offset)).collect();
        for (number, &(index, offset)) in (1..).zip(&entries) {
            let block = match self.targets[index] {
                Some(_) => self.way_to(offset),
                // A loop that has no code goes on after the instruction that has just come here.
                None => self.hand_back(offset + length::<Profiled>() as u32),
            };
            if number == entries.len() {
                self.ins().jump(block, &[]);
            } else {
                let is_here = self.ins().icmp_imm(IntCC::Equal, ip, (job.address + offset as usize) as i64);
                self.branch(is_here, block);
            }
        }

        for (block, at) in std::mem::take(&mut self.hand_backs) {
            self.start_cold(block);
            let at = self.ins().iconst(I64, i64::from(at));
            self.ins().jump(leave, &[BlockArg::Value(at)]);
        }
        self.start_cold(leave);
        let (ip, profile) =
            (self.ins().iadd_imm(offset, job.address as i64), self.ins().iconst(I64, job.profile as i64));
        let status = self.call_host(hand_back as *const (), &[ip, self.fp, self.vm, profile], I8);
        self.ins().return_(&[status]);
        if let Some(block) = self.exited {
            self.start_cold(block);
            let status = self.call_host(serve_exit as *const (), &[self.fp, self.vm], I8);
            self.ins().return_(&[status]);
        }
        if let Some(block) = self.unwound {
            self.start_cold(block);
            self.stop(Status::Exited);
        }
    }

    fn stop(&mut self, status: Status) {
        let status = self.ins().iconst(I8, status as i64);
        self.ins().return_(&[status]);
    }

    /// Goes to a block if a value is not zero, and else on in a new one.
    fn branch(&mut self, holds: Value, to: Block) {
        let next = self.new_block();
        self.ins().brif(holds, to, &[], next, &[]);
        self.start(next);
    }

    /// A block that hands the frame to the interpreter at an offset.
    fn hand_back(&mut self, offset: u32) -> Block {
        self.slots.expose();
        let block = self.new_block();
        self.hand_backs.push((block, offset));
        block
    }

    /// Hands the running instruction to the interpreter, unless a test holds.
    fn guard(&mut self, holds: Word) -> Flow {
        match holds {
            Word::Constant(0) => {
                let failed = self.hand_back(self.at);
                self.ins().jump(failed, &[]);
                return Err(Break::Jump);
            }
            Word::Constant(_) => {}
            Word::Value(holds) => {
                let (failed, next) = (self.hand_back(self.at), self.new_block());
                self.ins().brif(holds, next, &[], failed, &[]);
                self.start(next);
            }
        }
        Ok(())
    }

    /// Where to jump from here, to reach the block at an offset.
    fn way_to(&mut self, offset: u32) -> Block {
        self.slots.expose();
        let index = self.job.subject.listing.block_at(offset);
        let Some(Target { block, ways }) = &mut self.targets[index] else { return self.hand_back(offset) };
        let is_done = self.cursor.func.layout.is_block_inserted(*block);
        assert!(!is_done || self.job.subject.listing.blocks[index].is_entry, "only a loop jumps back");
        ways.extend(self.cursor.current_block().map(|from| (from, self.slots.clone())));
        *block
    }

    fn target(&mut self, label: Label) -> Block {
        self.way_to(self.at.wrapping_add_signed(label.0))
    }

    fn materialize(&mut self, Pointer { base, offset }: Pointer) -> Value {
        if offset == 0 { base } else { self.ins().iadd_imm(base, i64::from(offset)) }
    }

    fn call_address(&mut self, function: Value, args: &[Value], result: Type) -> Value {
        let key = (args.len(), result);
        let known = self.signatures.iter().find(|known| known.0 == key).map(|known| known.1);
        let signature = known.unwrap_or_else(|| {
            self.signatures
                .push_mut((key, self.cursor.func.import_signature(signature(args.len(), result))))
                .1
        });
        let lasting = [self.fp, self.vm];
        let passed = |&arg: &Value| if lasting.contains(&arg) { copy(&mut self.cursor, arg) } else { arg };
        let args = Vec::from_iter(args.iter().map(passed));
        let call = self.ins().call_indirect(signature, function, &args);
        self.cursor.func.dfg.first_result(call)
    }

    pub(super) fn call_host(&mut self, function: *const (), args: &[Value], result: Type) -> Value {
        let function = self.pointer(function).base;
        self.call_address(function, args, result)
    }

    pub(super) fn read_frame(&mut self, slot: Slot, size: u32) -> Word {
        // SAFETY: the load is only written down.
        unsafe { self.field(self.fp.into(), slot.0 as usize, size) }
    }

    fn is_addressed(&self, slot: Slot) -> bool {
        let addressed = &self.job.subject.addressed;
        addressed
            .get(addressed.partition_point(|bytes| bytes.end <= slot.0))
            .is_some_and(|bytes| bytes.start <= slot.0)
    }
}

impl From<Value> for Pointer {
    fn from(base: Value) -> Pointer {
        Pointer { base, offset: 0 }
    }
}

#[allow(unsafe_op_in_unsafe_fn)] // The steps that are unsafe to take are only written down.
impl Cpu for Emitter<'_> {
    type Pointer = Pointer;

    fn machine(&mut self) -> Pointer {
        self.vm.into()
    }

    fn memory(&mut self) -> Pointer {
        // Naming it anew for each use costs less than the register that would hold it.
        let start = Word::Constant(self.job.memory as u64);
        self.cast(start, I64).into()
    }

    fn frame(&mut self) -> Pointer {
        self.fp.into()
    }

    fn record(&mut self) -> Pointer {
        self.record.into()
    }

    fn following(&mut self, length: usize) -> Pointer {
        let address = self.following_address(length);
        self.cast(address, I64).into()
    }

    fn following_address(&mut self, length: usize) -> Word {
        Word::Constant((self.job.address + self.at as usize + length) as u64)
    }

    unsafe fn trailing<'a, T>(&mut self, length: usize, count: u32) -> &'a [T] {
        std::slice::from_raw_parts(self.job.words.at(self.at as usize + length).cast(), count as usize)
    }

    fn pointer<T>(&mut self, pointer: *const T) -> Pointer {
        self.ins().iconst(I64, pointer.expose_provenance() as i64).into()
    }

    fn advance(&mut self, pointer: Pointer, bytes: Word) -> Pointer {
        if let Word::Constant(bytes) = bytes
            && let Some(offset) =
                i32::try_from(bytes).ok().and_then(|bytes| bytes.checked_add(pointer.offset))
        {
            return Pointer { offset, ..pointer };
        }
        let bytes = self.cast(bytes, I64);
        Pointer { base: self.ins().iadd(pointer.base, bytes), ..pointer }
    }

    fn address(&mut self, pointer: Pointer) -> Word {
        Word::Value(self.materialize(pointer))
    }

    unsafe fn get(&mut self, slot: Slot, size: u32) -> Word {
        if let Some(held) = self.slots.get(slot.0, size) {
            let held = self.word(held);
            return self.low(held, size);
        }
        let value = self.read_frame(slot, size);
        if !self.is_addressed(slot) {
            self.slots.loaded(slot.0, size, value);
        }
        value
    }

    unsafe fn set(&mut self, slot: Slot, size: u32, value: Word) {
        let (to, value) = (self.offset(self.fp.into(), slot.0 as usize), self.low(value, size));
        let bytes = self.sized(value, size);
        let store = self.ins().store(CHECKED, bytes, to.base, to.offset);
        if !self.is_addressed(slot) {
            self.slots
                .stored(slot.0, size, value, store, |needless| self.cursor.func.layout.remove_inst(needless));
        }
    }

    unsafe fn load(&mut self, from: Pointer, size: u32) -> Word {
        Word::Value(self.ins().load(integer(size), CHECKED, from.base, from.offset))
    }

    unsafe fn store(&mut self, to: Pointer, size: u32, value: Word) {
        let value = self.sized(value, size);
        self.ins().store(CHECKED, value, to.base, to.offset);
    }

    unsafe fn load_pointer(&mut self, from: Pointer) -> Pointer {
        self.ins().load(I64, CHECKED, from.base, from.offset).into()
    }

    unsafe fn store_pointer(&mut self, to: Pointer, value: Pointer) {
        let value = self.address(value);
        self.store(to, 8, value);
    }

    fn require(&mut self, holds: Word, _: impl FnOnce(Known<Self>) -> Exit) -> Flow {
        self.guard(holds)
    }

    fn is_constant(&self, word: Word, bits: u64) -> bool {
        word == Word::Constant(bits)
    }

    fn checked(&mut self, words: &[Word], check: impl FnOnce(&mut Self) -> Flow<Pointer>) -> Flow<Pointer> {
        if let Some(host) = self.slots.checked(words) {
            return Ok(host);
        }
        check(self).inspect(|&host| self.slots.check(words, host))
    }

    fn jump(&mut self, to: Label) -> Flow {
        let to = self.target(to);
        self.ins().jump(to, &[]);
        Err(Break::Jump)
    }

    fn jump_if(&mut self, holds: Word, to: Label) -> Flow {
        match holds {
            Word::Constant(0) => {}
            Word::Constant(_) => self.jump(to)?,
            Word::Value(holds) => {
                let to = self.target(to);
                self.branch(holds, to);
            }
        }
        Ok(())
    }

    unsafe fn jump_table(&mut self, index: Word, labels: &[Label]) -> Flow {
        let last = self.constant(labels.len() as u64 - 1);
        let is_listed = self.test(Cond::Lt, Num::U64, index, last);
        let index = self.select(is_listed, Num::U32, index, last);
        let (index, mut ways) = (self.cast(index, I32), hashbrown::HashMap::new());
        let mut call_of = |label: &Label| {
            let block = *ways.entry(label.0).or_insert_with(|| self.target(*label));
            self.cursor.func.dfg.block_call(block, &[])
        };
        let calls: Vec<_> = labels.iter().map(&mut call_of).collect();
        let (otherwise, listed) = calls.split_last().expect("a table has a label for other values");
        let table = self.cursor.func.create_jump_table(JumpTableData::new(*otherwise, listed));
        self.ins().br_table(index, table);
        Err(Break::Jump)
    }

    fn jump_search(&mut self, value: Word, sorted: &[Case], otherwise: Label) -> Flow {
        if sorted.len() <= FEW_CASES {
            for case in sorted {
                let is_case = self.test(Cond::Eq, Num::U64, value, Word::Constant(case.value));
                self.jump_if(is_case, case.to)?;
            }
            return self.jump(otherwise);
        }
        let ((low, high), upper) = (sorted.split_at(sorted.len() / 2), self.new_block());
        let is_high = self.test(Cond::Ge, Num::U64, value, Word::Constant(high[0].value));
        let is_high = self.cast(is_high, I8);
        self.branch(is_high, upper);
        _ = self.jump_search(value, low, otherwise);
        self.start(upper);
        self.jump_search(value, high, otherwise)
    }

    unsafe fn call(&mut self, routine: Pointer, window: Pointer) -> Flow {
        let native = self.pointer_field(routine, offset_of!(Routine, native)).base;
        let (entry, window) =
            (self.pointer_field(routine, offset_of!(Routine, entry)).base, self.materialize(window));
        let status = self.call_address(native, &[entry, window, self.vm], I8);
        let unwound = *self.unwound.get_or_insert_with(|| self.cursor.func.dfg.make_block());
        self.slots = Slots::default();
        self.branch(status, unwound);
        let top = self.register(registers::TOP);
        self.store_pointer(top, self.record.into());
        Ok(())
    }

    unsafe fn finish(&mut self) -> Flow {
        self.stop(Status::Returned);
        Err(Break::Jump)
    }

    unsafe fn accelerate(&mut self, _: Profiled) -> Flow {
        Ok(())
    }

    unsafe fn serve<S: Service>(&mut self, _: &S) -> Flow {
        let ip = self.following(0).base;
        let has_exited = self.call_host(perform::<S> as *const (), &[ip, self.fp, self.vm], I8);
        self.slots = Slots::default();
        if S::MAY_EXIT {
            let exited = *self.exited.get_or_insert_with(|| self.cursor.func.dfg.make_block());
            self.branch(has_exited, exited);
        }
        Ok(())
    }

    unsafe fn serve_unless<S: Service>(
        &mut self,
        holds: Word,
        service: &S,
        usual: impl FnOnce(&mut Self),
    ) -> Flow {
        let (holds, [hot, cold, after]) = (self.cast(holds, I8), [(); 3].map(|()| self.new_block()));
        self.ins().brif(holds, hot, &[], cold, &[]);
        self.start_cold(cold);
        self.serve(service)?;
        let served = self.cursor.current_block().expect("a block is open");
        self.cursor.func.layout.set_cold(served);
        self.ins().jump(after, &[]);
        self.start(hot);
        usual(self);
        self.ins().jump(after, &[]);
        self.start(after);
        Ok(())
    }
}
