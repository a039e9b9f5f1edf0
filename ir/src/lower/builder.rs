//! Emitting instructions and simple control flow. Nothing here knows Go's syntax.

use std::sync::LazyLock;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use zhbox_frontend::{FuncId, Symbol, TypeId};

use super::{Lowerer, Values};
use crate::mir::*;
use crate::module::INTRINSICS;

/// A function under construction.
pub(super) struct Code {
    pub function: Function,
    current: Block,
    /// Blocks in the order that they were entered, which is the order that they are laid out in.
    order: Vec<Block>,
}

/// A word of a slice, string or interface.
#[derive(Clone, Copy)]
pub(super) enum Word {
    Data,
    Len,
    Cap,
    Type,
    /// An interface's data word.
    Value,
}

pub(super) fn int(value: u64) -> Operand {
    Operand::Const(Const::Bits(value), TypeId::INT)
}

pub(super) fn boolean(value: bool) -> Operand {
    Operand::Const(Const::Bits(value.into()), TypeId::BOOL)
}

pub(super) fn zero(ty: TypeId) -> Operand {
    Operand::Const(Const::Zero, ty)
}

pub(super) fn text(value: &[u8]) -> Operand {
    Operand::Const(Const::Bytes(value.into()), TypeId::STRING)
}

pub(super) fn type_word(ty: TypeId) -> Operand {
    Operand::Const(Const::Type(ty), TypeId::UINTPTR)
}

impl Place {
    pub(super) fn word(self, word: Word) -> Place {
        static NAMES: LazyLock<[Symbol; 5]> =
            LazyLock::new(|| ["data", "len", "cap", "type", "value"].map(Symbol::intern));
        let (offset, ty) = match word {
            Word::Data => (0, TypeId::UNSAFE_POINTER),
            Word::Len => (8, TypeId::INT),
            Word::Cap => (16, TypeId::INT),
            Word::Type => (0, TypeId::UINTPTR),
            Word::Value => (8, TypeId::UNSAFE_POINTER),
        };
        self.then(Step::Field { name: NAMES[word as usize], offset }, ty)
    }
}

impl Code {
    pub fn new() -> Self {
        let mut function = Function::default();
        let entry = function.blocks.push(BlockData { insts: Vec::new(), end: Terminator::Unreachable });
        Code { function, current: entry, order: vec![entry] }
    }

    /// Drops all that has been emitted, and goes on in the entry block. The signature stays.
    pub fn start_again(&mut self) {
        self.order.truncate(1);
        self.current = self.order[0];
        self.function.blocks[self.current].insts.clear();
        self.function.recover = None;
    }

    /// Drops the blocks that nothing reaches and numbers the rest in source order.
    pub fn finish(self) -> Function {
        let Code { mut function, order, .. } = self;
        let mut reached = SecondaryMap::<Block, bool>::new();
        let mut pending: Vec<Block> = function.recover.into_iter().chain([order[0]]).collect();
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut reached[block], true) {
                pending.extend(function.blocks[block].end.successors());
            }
        }
        let mut blocks = PrimaryMap::new();
        let mut renamed = SecondaryMap::with_default(order[0]);
        for block in order.into_iter().filter(|&block| reached[block]) {
            let emptied = BlockData { insts: Vec::new(), end: Terminator::Unreachable };
            renamed[block] = blocks.push(std::mem::replace(&mut function.blocks[block], emptied));
        }
        for block in blocks.values_mut() {
            match &mut block.end {
                Terminator::Goto(next) => *next = renamed[*next],
                Terminator::If { then, otherwise, .. } => {
                    (*then, *otherwise) = (renamed[*then], renamed[*otherwise])
                }
                Terminator::Switch { cases, otherwise, .. } => {
                    cases
                        .iter_mut()
                        .map(|case| &mut case.1)
                        .chain([otherwise])
                        .for_each(|to| *to = renamed[*to]);
                }
                Terminator::Return(_) | Terminator::Unreachable => {}
            }
        }
        Function { blocks, recover: function.recover.map(|block| renamed[block]), ..function }
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn emit(&mut self, op: Op) {
        self.code.function.blocks[self.code.current].insts.push(Inst { op, span: self.span });
    }

    pub(super) fn local(&mut self, ty: Ty, name: Option<Symbol>) -> Local {
        self.code.function.locals.push(LocalData { ty, name })
    }

    /// A new temporary, which holds garbage.
    pub(super) fn temp(&mut self, ty: TypeId) -> Place {
        Place::new(Root::Local(self.local(Ty::Value(ty), None)), ty)
    }

    pub(super) fn whole(&self, local: Local) -> Place {
        Place::new(Root::Local(local), self.type_of(&local.into()))
    }

    pub(super) fn ty_of(&self, operand: &Operand) -> Ty {
        match operand {
            Operand::Local(local) => self.code.function.locals[*local].ty,
            Operand::Const(_, ty) => Ty::Value(*ty),
        }
    }

    /// The Go type of an operand. A `ref` has none, and counts as a raw address.
    pub(super) fn type_of(&self, operand: &Operand) -> TypeId {
        match self.ty_of(operand) {
            Ty::Value(ty) => ty,
            Ty::Ref(_) => TypeId::UNSAFE_POINTER,
        }
    }

    pub(super) fn assign(&mut self, place: Place, rvalue: Rvalue) {
        self.emit(Op::Assign(place, rvalue));
    }

    pub(super) fn store(&mut self, place: Place, value: Operand) {
        self.assign(place, Rvalue::Use(value));
    }

    /// Computes a value into a new temporary.
    pub(super) fn compute(&mut self, rvalue: Rvalue, ty: Ty) -> Operand {
        let local = self.local(ty, None);
        self.assign(self.whole(local), rvalue);
        local.into()
    }

    pub(super) fn eval(&mut self, rvalue: Rvalue, ty: TypeId) -> Operand {
        self.compute(rvalue, Ty::Value(ty))
    }

    /// A copy of what a place holds now.
    pub(super) fn load(&mut self, place: Place) -> Operand {
        match place.as_local() {
            Some(local) => self.compute(Rvalue::Use(local.into()), self.ty_of(&local.into())),
            None => self.eval(Rvalue::Load(place.clone()), place.ty),
        }
    }

    /// What a place holds. If that is a whole local, later assignments to it show.
    pub(super) fn read(&mut self, place: Place) -> Operand {
        place.as_local().map_or_else(|| self.load(place), Operand::Local)
    }

    /// A copy of an operand that later assignments do not change.
    pub(super) fn snapshot(&mut self, value: Operand) -> Operand {
        match value {
            Operand::Local(local) if self.code.function.locals[local].name.is_some() => {
                self.load(self.whole(local))
            }
            _ => value,
        }
    }

    /// The same bits as another type.
    pub(super) fn retype(&mut self, value: Operand, ty: TypeId) -> Operand {
        match value {
            Operand::Const(constant, _) => Operand::Const(constant, ty),
            _ if self.ty_of(&value) == Ty::Value(ty) => value,
            _ => self.eval(Rvalue::Use(value), ty),
        }
    }

    /// A place from which to read the parts of an operand.
    pub(super) fn spill(&mut self, value: Operand) -> Place {
        if let Operand::Local(local) = value {
            return self.whole(local);
        }
        let temp = self.temp(self.type_of(&value));
        self.store(temp.clone(), value);
        temp
    }

    pub(super) fn word(&mut self, value: &Operand, word: Word) -> Operand {
        if let (Operand::Const(Const::Bytes(bytes), _), Word::Len) = (value, word) {
            return int(bytes.len() as u64);
        }
        let place = self.spill(value.clone()).word(word);
        self.load(place)
    }

    /// Assembles a string, or with a capacity a slice.
    pub(super) fn sequence(
        &mut self,
        ty: TypeId,
        data: Operand,
        len: Operand,
        cap: Option<Operand>,
    ) -> Operand {
        let result = self.temp(ty);
        self.store(result.clone().word(Word::Data), data);
        self.store(result.clone().word(Word::Len), len);
        if let Some(cap) = cap {
            self.store(result.clone().word(Word::Cap), cap);
        }
        self.read(result)
    }

    /// What an address points at.
    pub(super) fn deref(&mut self, address: Operand, ty: TypeId) -> Place {
        self.spill(address).then(Step::Deref, ty)
    }

    /// An element, with no check of its index, of the run that starts at the address in `first`.
    pub(super) fn unchecked(&mut self, first: Place, index: Operand, elem: TypeId) -> Place {
        first.then(Step::Index { index, stride: self.layout(elem).size, of: Indexed::Unchecked }, elem)
    }

    pub(super) fn field(&self, place: Place, index: usize) -> Place {
        let field = &self.program.fields(place.ty)[index];
        let offset = self.module.layouts.offsets(place.ty)[index];
        place.then(Step::Field { name: field.name, offset }, field.ty)
    }

    /// The address of a place as `ref T`.
    pub(super) fn borrow(&mut self, place: Place) -> Operand {
        let ty = place.ty;
        self.compute(Rvalue::Address(place), Ty::Ref(ty))
    }

    /// Heap memory for one value, which costs nothing in the model.
    pub(super) fn new_cell(&mut self, ty: TypeId) -> Operand {
        self.eval(Rvalue::New { ty, count: None }, self.program.pointer_to(ty))
    }

    /// Heap memory for a run of elements, which costs nothing in the model.
    pub(super) fn new_run(&mut self, elem: TypeId, count: Operand) -> Operand {
        self.eval(Rvalue::New { ty: elem, count: Some(count) }, TypeId::UNSAFE_POINTER)
    }

    /// An operation whose result has the type of its left operand.
    pub(super) fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        let ty = self.type_of(&left);
        self.eval(Rvalue::Binary(op, left, right), ty)
    }

    pub(super) fn compare(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        self.eval(Rvalue::Binary(op, left, right), TypeId::BOOL)
    }

    /// Compares a scalar with zero.
    pub(super) fn compare_zero(&mut self, op: BinaryOp, value: &Operand) -> Operand {
        self.compare(op, value.clone(), Operand::Const(Const::Bits(0), self.type_of(value)))
    }

    pub(super) fn call(&mut self, callee: Callee, args: Vec<Operand>, results: &[TypeId]) -> Values {
        let results: smallvec::SmallVec<[Local; 2]> =
            results.iter().map(|&ty| self.local(Ty::Value(ty), None)).collect();
        let values = results.iter().map(|&local| local.into()).collect();
        self.emit(Op::Call { callee, args, results });
        values
    }

    fn call_declared(&mut self, func: FuncId, args: Vec<Operand>) -> Values {
        let signature =
            self.program.signature(self.program.func_header(func).ty).expect("a function has one");
        let callee = Callee::Static(self.module.declared(func, &[]));
        self.call(callee, args, &signature.results)
    }

    pub(super) fn runtime(&mut self, name: &str, args: impl Into<Vec<Operand>>) -> Values {
        self.call_declared(self.module.support_func("runtime", name), args.into())
    }

    /// Calls a function of the runtime, and gives its one result as type `ty`.
    pub(super) fn runtime_as(&mut self, ty: TypeId, name: &str, args: impl Into<Vec<Operand>>) -> Operand {
        let result = self.runtime(name, args).remove(0);
        self.retype(result, ty)
    }

    pub(super) fn intrinsic(&mut self, name: &str, args: impl Into<Vec<Operand>>) -> Values {
        self.call_declared(self.module.support_func(INTRINSICS, name), args.into())
    }

    pub(super) fn runtime_type(&self, name: &str) -> TypeId {
        self.program.object_type(self.module.support("runtime", name))
    }

    /// Calls a function of the runtime that does not return.
    pub(super) fn raise(&mut self, name: &str, args: impl Into<Vec<Operand>>) {
        self.runtime(name, args);
        self.end(Terminator::Unreachable);
    }

    pub(super) fn new_block(&mut self) -> Block {
        self.code.function.blocks.push(BlockData { insts: Vec::new(), end: Terminator::Unreachable })
    }

    /// Ends the current block, and goes on in `next`.
    pub(super) fn end_and_enter(&mut self, end: Terminator, next: Block) {
        self.code.function.blocks[self.code.current].end = end;
        self.code.current = next;
        self.code.order.push(next);
    }

    /// Ends the current block. What is emitted next is unreachable, until a block is entered.
    pub(super) fn end(&mut self, end: Terminator) {
        let dead = self.new_block();
        self.end_and_enter(end, dead);
    }

    /// Falls into a block that has not been entered yet.
    pub(super) fn enter(&mut self, block: Block) {
        self.end_and_enter(Terminator::Goto(block), block);
    }

    pub(super) fn goto(&mut self, block: Block) {
        self.end(Terminator::Goto(block));
    }

    /// Jumps to `then` if the condition holds, and otherwise goes on.
    pub(super) fn goto_if(&mut self, condition: Operand, then: Block) {
        let otherwise = self.new_block();
        self.end_and_enter(Terminator::If { condition, then, otherwise }, otherwise);
    }

    pub(super) fn when(&mut self, condition: Operand, body: impl FnOnce(&mut Self)) {
        let (then, otherwise) = (self.new_block(), self.new_block());
        self.end_and_enter(Terminator::If { condition, then, otherwise }, then);
        body(self);
        self.enter(otherwise);
    }

    pub(super) fn either(
        &mut self,
        condition: Operand,
        yes: impl FnOnce(&mut Self),
        no: impl FnOnce(&mut Self),
    ) {
        let (then, otherwise, done) = (self.new_block(), self.new_block(), self.new_block());
        self.end_and_enter(Terminator::If { condition, then, otherwise }, then);
        yes(self);
        self.end_and_enter(Terminator::Goto(done), otherwise);
        no(self);
        self.enter(done);
    }

    /// Runs `body` for each index below `count`. The source has no such loop, so it does not tick.
    pub(super) fn repeat(&mut self, count: Operand, body: impl FnOnce(&mut Self, Operand)) {
        let index = self.eval(Rvalue::Use(int(0)), TypeId::INT);
        let (then, test, otherwise) = (self.new_block(), self.new_block(), self.new_block());
        self.end_and_enter(Terminator::Goto(test), then);
        body(self, index.clone());
        self.increment(&index);
        self.enter(test);
        let condition = self.compare(BinaryOp::Lt, index, count);
        self.end_and_enter(Terminator::If { condition, then, otherwise }, otherwise);
    }

    /// Adds one to an integer temporary.
    pub(super) fn increment(&mut self, counter: &Operand) {
        let place = self.spill(counter.clone());
        let one = Operand::Const(Const::Bits(1), place.ty);
        self.assign(place, Rvalue::Binary(BinaryOp::Add, counter.clone(), one));
    }
}
