//! Building a function: instructions and simple control flow. Nothing here knows a rule, or walks syntax.
//!
//! The traits stack: [`Build`] has instructions, [`Flow`] adds blocks and calls, and [`Syntax`] adds what the
//! checker knows of the source in hand. Lowering and emission share them.

mod code;
mod flow;
mod operands;
mod syntax;

use smallvec::SmallVec;
use zhbox_frontend::limits::with_stack;
use zhbox_frontend::{Program, Span, Symbol, TypeId};

pub(crate) use self::code::Code;
pub(crate) use self::flow::{Flow, Moment, Target};
pub(crate) use self::operands::{Word, bits, boolean, int, text, type_word, zero};
pub(crate) use self::syntax::{Storage, Syntax, address_operand, field_path};
use crate::layout::Layout;
use crate::mir::*;
use crate::symbols::Symbols;

/// The values of an expression: several for a call with several results.
pub(crate) type Values = SmallVec<[Operand; 2]>;

/// Appends instructions to a function.
pub(crate) trait Build<'p>: Sized {
    fn symbols(&self) -> &Symbols<'p>;
    fn symbols_mut(&mut self) -> &mut Symbols<'p>;
    fn code(&self) -> &Code;
    fn code_mut(&mut self) -> &mut Code;

    fn program(&self) -> &'p Program {
        self.symbols().program
    }

    fn layout(&self, ty: TypeId) -> Layout {
        self.symbols().layouts.of(ty)
    }

    /// The element of a pointer, slice, array, map or channel type.
    fn elem(&self, ty: TypeId) -> TypeId {
        self.program().elem(ty).unwrap_or(TypeId::BYTE)
    }

    /// Attributes what `build` appends to `span`.
    fn at<R>(&mut self, span: Span, build: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.code_mut().span, span);
        let result = with_stack(|| build(self));
        self.code_mut().span = outer;
        result
    }

    fn push(&mut self, op: Op) {
        let Code { function, current, span, .. } = self.code_mut();
        function.blocks[*current].insts.push(Inst { op, span: *span });
    }

    fn local(&mut self, ty: Ty, name: Option<Symbol>) -> Local {
        self.code_mut().function.locals.push(LocalData { ty, name })
    }

    /// A new temporary, which holds garbage.
    fn temp(&mut self, ty: TypeId) -> Place {
        Place::new(Root::Local(self.local(Ty::Value(ty), None)), ty)
    }

    fn whole(&self, local: Local) -> Place {
        Place::new(Root::Local(local), self.type_of(&local.into()))
    }

    fn ty_of(&self, operand: &Operand) -> Ty {
        match operand {
            Operand::Local(local) => self.code().function.locals[*local].ty,
            Operand::Const(_, ty) => Ty::Value(*ty),
        }
    }

    /// The Go type of an operand. A `ref` has none, and counts as a raw address.
    fn type_of(&self, operand: &Operand) -> TypeId {
        match self.ty_of(operand) {
            Ty::Value(ty) => ty,
            Ty::Ref(_) => TypeId::UNSAFE_POINTER,
        }
    }

    fn assign(&mut self, place: Place, rvalue: Rvalue) {
        self.push(Op::Assign(place, rvalue));
    }

    fn store(&mut self, place: Place, value: Operand) {
        self.assign(place, Rvalue::Use(value));
    }

    /// Computes a value into a new temporary.
    fn compute(&mut self, rvalue: Rvalue, ty: Ty) -> Operand {
        let local = self.local(ty, None);
        self.assign(self.whole(local), rvalue);
        local.into()
    }

    fn eval(&mut self, rvalue: Rvalue, ty: TypeId) -> Operand {
        self.compute(rvalue, Ty::Value(ty))
    }

    /// A copy of what a place holds now.
    fn load(&mut self, place: Place) -> Operand {
        match place.as_local() {
            Some(local) => self.compute(Rvalue::Use(local.into()), self.ty_of(&local.into())),
            None => self.eval(Rvalue::Load(place.clone()), place.ty),
        }
    }

    /// What a place holds. If that is a whole local, later assignments to it show.
    fn read(&mut self, place: Place) -> Operand {
        place.as_local().map_or_else(|| self.load(place), Operand::Local)
    }

    /// A copy of an operand that later assignments do not change.
    fn snapshot(&mut self, value: Operand) -> Operand {
        match value {
            Operand::Local(local) if self.code().function.locals[local].name.is_some() => {
                self.load(self.whole(local))
            }
            _ => value,
        }
    }

    /// The same bits as another type.
    fn retype(&mut self, value: Operand, ty: TypeId) -> Operand {
        match value {
            Operand::Const(constant, _) => Operand::Const(constant, ty),
            _ if self.ty_of(&value) == Ty::Value(ty) => value,
            _ => self.eval(Rvalue::Use(value), ty),
        }
    }

    /// A place from which to read the parts of an operand.
    fn spill(&mut self, value: Operand) -> Place {
        if let Operand::Local(local) = value {
            return self.whole(local);
        }
        let temp = self.temp(self.type_of(&value));
        self.store(temp.clone(), value);
        temp
    }

    /// The same, for a copy of what a place holds now.
    fn spilled_copy(&mut self, place: Place) -> Place {
        let value = self.load(place);
        self.spill(value)
    }

    fn word(&mut self, value: &Operand, word: Word) -> Operand {
        if let (Operand::Const(Const::Bytes(bytes), _), Word::Len) = (value, word) {
            return int(bytes.len() as u64);
        }
        let place = self.spill(value.clone()).word(word);
        self.load(place)
    }

    /// Assembles a string, or with a capacity a slice.
    fn sequence(&mut self, ty: TypeId, data: Operand, len: Operand, cap: Option<Operand>) -> Operand {
        let result = self.temp(ty);
        self.store(result.clone().word(Word::Data), data);
        self.store(result.clone().word(Word::Len), len);
        if let Some(cap) = cap {
            self.store(result.clone().word(Word::Cap), cap);
        }
        self.read(result)
    }

    /// What an address points at.
    fn deref(&mut self, address: Operand, ty: TypeId) -> Place {
        self.spill(address).then(Step::Deref, ty)
    }

    /// An element, with no check of its index, of the run that starts at the address in `first`.
    fn unchecked(&mut self, first: Place, index: Operand, elem: TypeId) -> Place {
        first.then(Step::Index { index, stride: self.layout(elem).size, of: Indexed::Unchecked }, elem)
    }

    fn field(&self, place: Place, index: usize) -> Place {
        let field = &self.program().fields(place.ty)[index];
        let offset = self.symbols().layouts.offsets(place.ty)[index];
        place.then(Step::Field { name: field.name, offset }, field.ty)
    }

    /// Selects fields in turn, following any embedded pointer between them.
    fn follow(&self, place: Place, path: impl Iterator<Item = usize>) -> Place {
        path.fold(place, |place, index| match self.program().pointee(place.ty) {
            Some(pointee) => self.field(place.then(Step::Deref, pointee), index),
            None => self.field(place, index),
        })
    }

    /// The address of a place, as a Go pointer.
    fn address(&mut self, place: Place) -> Operand {
        let ty = self.program().pointer_to(place.ty);
        self.eval(Rvalue::Address(place), ty)
    }

    /// The address of a place as `ref T`.
    fn borrow(&mut self, place: Place) -> Operand {
        let ty = place.ty;
        self.compute(Rvalue::Address(place), Ty::Ref(ty))
    }

    /// Heap memory for one value, which costs nothing in the model.
    fn new_cell(&mut self, ty: TypeId) -> Operand {
        self.eval(Rvalue::New { ty, count: None }, self.program().pointer_to(ty))
    }

    /// Heap memory for a run of elements, which costs nothing in the model.
    fn new_run(&mut self, elem: TypeId, count: Operand) -> Operand {
        self.eval(Rvalue::New { ty: elem, count: Some(count) }, TypeId::UNSAFE_POINTER)
    }

    /// An operation whose result has the type of its left operand.
    fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        let ty = self.type_of(&left);
        self.eval(Rvalue::Binary(op, left, right), ty)
    }

    fn compare(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        self.eval(Rvalue::Binary(op, left, right), TypeId::BOOL)
    }

    /// Compares a scalar with zero.
    fn compare_zero(&mut self, op: BinaryOp, value: &Operand) -> Operand {
        self.compare(op, value.clone(), bits(0, self.type_of(value)))
    }

    fn not(&mut self, condition: Operand) -> Operand {
        self.eval(Rvalue::Unary(UnaryOp::Not, condition), TypeId::BOOL)
    }
}
