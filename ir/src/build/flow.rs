//! Blocks, jumps and calls.

use smallvec::SmallVec;
use zhbox_frontend::{FuncId, TypeId};

use super::{Build, Values, bits, int, text};
use crate::mir::{BinaryOp, Block, BlockData, Callee, Local, Op, Operand, Rvalue, Terminator, Ty};
use crate::symbols::INTRINSICS;

/// A callee, evaluated up to its arguments.
pub(crate) struct Target {
    pub callee: Callee,
    pub receiver: Option<Operand>,
    /// The declaration, if the call names one.
    pub declared: Option<FuncId>,
}

impl Target {
    /// The values that a closure must capture to make the call later.
    pub fn operands(&self) -> Vec<Operand> {
        match &self.callee {
            Callee::Static(_) => self.receiver.iter().cloned().collect(),
            Callee::Value(operand) | Callee::Method(operand, _) => vec![operand.clone()],
        }
    }

    /// The same target, as that closure sees it.
    pub fn with_operands(mut self, mut operands: Vec<Operand>) -> Target {
        match &mut self.callee {
            Callee::Static(_) => self.receiver = operands.pop(),
            Callee::Value(operand) | Callee::Method(operand, _) => *operand = operands.remove(0),
        }
        self
    }
}

/// A point in a function at which more can be [emitted](Flow::rebuild).
pub(crate) enum Moment<'a> {
    Entry,
    /// Where the frame resumes after it has recovered.
    Recovery,
    Before(&'a Op),
    /// Before the jump that ends a block.
    End(&'a Terminator),
}

impl<'p, B: Build<'p>> Flow<'p> for B {}

/// Appends control flow to a function.
pub(crate) trait Flow<'p>: Build<'p> {
    fn call(&mut self, callee: Callee, args: Vec<Operand>, results: &[TypeId]) -> Values {
        let results: SmallVec<[Local; 2]> =
            results.iter().map(|&ty| self.local(Ty::Value(ty), None)).collect();
        let values = results.iter().map(|&local| local.into()).collect();
        self.push(Op::Call { callee, args, results });
        values
    }

    fn call_declared(&mut self, func: FuncId, args: Vec<Operand>) -> Values {
        let signature =
            self.program().signature(self.program().func_header(func).ty).expect("a function has one");
        let callee = Callee::Static(self.symbols_mut().declared(func, &[]));
        self.call(callee, args, &signature.results)
    }

    fn runtime(&mut self, name: &str, args: impl Into<Vec<Operand>>) -> Values {
        self.call_declared(self.symbols().support_func("runtime", name), args.into())
    }

    /// Calls a function of the runtime, and gives its one result as type `ty`.
    fn runtime_as(&mut self, ty: TypeId, name: &str, args: impl Into<Vec<Operand>>) -> Operand {
        let result = self.runtime(name, args).remove(0);
        self.retype(result, ty)
    }

    fn intrinsic(&mut self, name: &str, args: impl Into<Vec<Operand>>) -> Values {
        self.call_declared(self.symbols().support_func(INTRINSICS, name), args.into())
    }

    fn runtime_type(&self, name: &str) -> TypeId {
        self.program().object_type(self.symbols().support("runtime", name))
    }

    /// Calls a function of the runtime that does not return.
    fn raise(&mut self, name: &str, args: impl Into<Vec<Operand>>) {
        self.runtime(name, args);
        self.end(Terminator::Unreachable);
    }

    /// Ends the run, or the test, naming what zhbox cannot do.
    fn unsupported(&mut self, feature: &str) {
        self.raise("unsupported", [text(feature.as_bytes())]);
    }

    /// Copies elements bit for bit.
    fn move_run(&mut self, to: Operand, from: Operand, count: Operand, elem: TypeId) {
        let bytes = self.binary(BinaryOp::Mul, count, int(self.layout(elem).size));
        self.intrinsic("Memmove", [to, from, bytes]);
    }

    /// Such a copy in new memory, which costs nothing in the model.
    fn duplicate_run(&mut self, from: Operand, count: Operand, elem: TypeId) -> Operand {
        let to = self.new_run(elem, count.clone());
        self.move_run(to.clone(), from, count, elem);
        to
    }

    fn new_block(&mut self) -> Block {
        self.code_mut().function.blocks.push(BlockData { insts: Vec::new(), end: Terminator::Unreachable })
    }

    /// Ends the current block, and goes on in `next`.
    fn end_and_enter(&mut self, end: Terminator, next: Block) {
        let code = self.code_mut();
        code.function.blocks[code.current].end = end;
        code.current = next;
        code.order.push(next);
    }

    /// Ends the current block. What is emitted next is unreachable, until a block is entered.
    fn end(&mut self, end: Terminator) {
        let dead = self.new_block();
        self.end_and_enter(end, dead);
    }

    /// Falls into a block that has not been entered yet.
    fn enter(&mut self, block: Block) {
        self.end_and_enter(Terminator::Goto(block), block);
    }

    fn goto(&mut self, block: Block) {
        self.end(Terminator::Goto(block));
    }

    /// Jumps to `then` if the condition holds, and otherwise goes on.
    fn goto_if(&mut self, condition: Operand, then: Block) {
        let otherwise = self.new_block();
        self.end_and_enter(Terminator::If { condition, then, otherwise }, otherwise);
    }

    fn when(&mut self, condition: Operand, body: impl FnOnce(&mut Self)) {
        let (then, otherwise) = (self.new_block(), self.new_block());
        self.end_and_enter(Terminator::If { condition, then, otherwise }, then);
        body(self);
        self.enter(otherwise);
    }

    /// Runs `body` unless a scalar is zero.
    fn unless_zero(&mut self, value: &Operand, body: impl FnOnce(&mut Self)) {
        let is_set = self.compare_zero(BinaryOp::Ne, value);
        self.when(is_set, body);
    }

    fn either(&mut self, condition: Operand, yes: impl FnOnce(&mut Self), no: impl FnOnce(&mut Self)) {
        let (then, otherwise, done) = (self.new_block(), self.new_block(), self.new_block());
        self.end_and_enter(Terminator::If { condition, then, otherwise }, then);
        yes(self);
        self.end_and_enter(Terminator::Goto(done), otherwise);
        no(self);
        self.enter(done);
    }

    /// Runs `body` for each index below `count`. The source has no such loop, so it does not tick.
    fn repeat(&mut self, count: Operand, body: impl FnOnce(&mut Self, Operand)) {
        let index = self.eval(Rvalue::Use(int(0)), TypeId::INT);
        let (then, test, otherwise) = (self.new_block(), self.new_block(), self.new_block());
        self.end_and_enter(Terminator::Goto(test), then);
        body(self, index.clone());
        self.increment(&index);
        self.enter(test);
        let condition = self.compare(BinaryOp::Lt, index, count);
        self.end_and_enter(Terminator::If { condition, then, otherwise }, otherwise);
    }

    /// Goes over all that has been emitted, and lets `insert` emit more at each moment.
    fn rebuild(&mut self, mut insert: impl FnMut(&mut Self, Moment)) {
        for (position, block) in std::mem::take(&mut self.code_mut().order).into_iter().enumerate() {
            let code = self.code_mut();
            let emptied = BlockData { insts: Vec::new(), end: Terminator::Unreachable };
            let BlockData { insts, end } = std::mem::replace(&mut code.function.blocks[block], emptied);
            code.current = block;
            code.order.push(block);
            if position == 0 {
                insert(self, Moment::Entry);
            } else if code.function.recover == Some(block) {
                insert(self, Moment::Recovery);
            }
            for inst in insts {
                self.code_mut().span = inst.span;
                insert(self, Moment::Before(&inst.op));
                self.push(inst.op);
            }
            insert(self, Moment::End(&end));
            let code = self.code_mut();
            code.function.blocks[code.current].end = end;
        }
    }

    /// Adds one to an integer temporary.
    fn increment(&mut self, counter: &Operand) {
        let place = self.spill(counter.clone());
        let one = bits(1, place.ty);
        self.assign(place, Rvalue::Binary(BinaryOp::Add, counter.clone(), one));
    }
}
