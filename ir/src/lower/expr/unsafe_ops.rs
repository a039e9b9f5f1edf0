//! Package `unsafe`, and conversions to and from its `Pointer`, which in C# is a box of its own.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::{Builtin, Mode, Type, TypeId};

use super::place::field_path;
use crate::Rule;
use crate::layout::Class;
use crate::lower::Lowerer;
use crate::lower::builder::{Word, int, zero};
use crate::mir::{BinaryOp, Const, NIL_BOX, Object, Operand, Rvalue};

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn unsafe_builtin(&mut self, builtin: Builtin, call: &'p Expr, args: &'p [Expr]) -> Operand {
        let (ty, program) = (self.ty(call), self.program);
        let size = |bytes| Operand::Const(Const::Bits(bytes), ty);
        match builtin {
            Builtin::Sizeof => {
                self.charge_boxing(self.ty(&args[0]), 1);
                size(program.size_of(self.ty(&args[0])))
            }
            Builtin::Alignof => size(program.align_of(self.ty(&args[0]))),
            Builtin::Offsetof => size(self.offset_of(args[0].unparen())),
            Builtin::Add => {
                let [pointer, offset] = self.pair(args);
                let offset = self.widen(offset);
                (0..2).for_each(|_| self.charge_class("unsafe-pointer", &[]));
                self.binary(BinaryOp::Add, pointer, offset)
            }
            Builtin::Slice => {
                let [pointer, len] = self.pair(args);
                let (pointer, len) = (self.plain_nil(pointer), self.widen(len));
                self.runtime(
                    "unsafeSliceCheck",
                    [pointer.clone(), len.clone(), int(self.layout(self.elem(ty)).size)],
                );
                self.sequence(ty, pointer, len.clone(), Some(len))
            }
            Builtin::String => {
                let [pointer, len] = self.pair(args);
                let (mut pointer, len) = (self.plain_nil(pointer), self.widen(len));
                self.runtime("unsafeStringCheck", [pointer.clone(), len.clone()]);
                if self.lacks(Rule::FixUnsafeString) {
                    self.charge_copy(Object::Text { counted: true }, len.clone());
                    pointer = self.duplicate_run(pointer, len.clone(), TypeId::BYTE);
                }
                self.sequence(ty, pointer, len, None)
            }
            _ => {
                let value = self.operand(&args[0]);
                self.charge_data_box(&value);
                if builtin == Builtin::StringData
                    && !self.has(Rule::NativeSlices)
                    && matches!(args[0].unparen().kind, ExprKind::Slice { .. })
                {
                    let len = self.word(&value, Word::Len);
                    self.charge_copy(Object::Text { counted: true }, len);
                }
                let data = self.word(&value, Word::Data);
                self.retype(data, ty)
            }
        }
    }

    fn offset_of(&self, selector: &'p Expr) -> u64 {
        let selection = self.info().selection(selector.id).expect("the checker wants a field");
        let receiver = self.concrete(selection.receiver);
        let mut owner = self.program.behind_pointer(receiver);
        let step = |index: usize| {
            let offset = self.program.field_offsets(owner)[index];
            owner = self.program.fields(owner)[index].ty;
            offset
        };
        field_path(&selection.member).map(step).sum()
    }

    /// Charges for `SliceData` or `StringData`.
    fn charge_data_box(&mut self, value: &Operand) {
        if !self.is_metered() {
            return;
        }
        let ty = self.type_of(value);
        let (elem, is_string) = (self.elem(ty), self.layout(ty).class == Class::String);
        let telling = self.word(value, if is_string { Word::Len } else { Word::Data });
        let is_nil = self.compare_zero(BinaryOp::Eq, &telling);
        self.either(
            is_nil,
            |this| this.charge_class("nil-box", &[elem]),
            |this| {
                if is_string && !this.has(Rule::NativeSlices) {
                    this.charge_class("string-pin", &[]);
                    this.charge(Object::ElementBox(elem));
                } else {
                    this.charge_element_box(elem, this.program.slice_of(elem));
                }
            },
        );
    }

    /// A pointer with nil spelled as zero.
    pub(super) fn plain_nil(&mut self, pointer: Operand) -> Operand {
        let address = self.eval(Rvalue::Use(pointer), TypeId::UNSAFE_POINTER);
        if !self.has(Rule::FixNilAddress) {
            let nil_box = Operand::Const(Const::Bits(NIL_BOX), TypeId::UNSAFE_POINTER);
            let (is_nil_box, place) =
                (self.compare(BinaryOp::Eq, address.clone(), nil_box), self.spill(address.clone()));
            self.when(is_nil_box, |this| this.store(place, zero(TypeId::UNSAFE_POINTER)));
        }
        address
    }

    /// The bits of the `x` in `*(*U)(unsafe.Pointer(&x))`, or in a part of that, as a `ty`.
    pub(super) fn bit_cast(&mut self, expr: &'p Expr, ty: TypeId) -> Operand {
        let value = match &expr.unparen().kind {
            ExprKind::Star(pointer) => return self.bit_cast(pointer, ty),
            ExprKind::Call { args, .. } => return self.bit_cast(&args[0], ty),
            ExprKind::Unary { operand, .. } => self.operand(operand),
            _ => unreachable!("the plan casts only a converted address"),
        };
        let copy = self.spill(value);
        let address = self.eval(Rvalue::Address(copy), TypeId::UNSAFE_POINTER);
        let bits = self.deref(address, ty);
        self.load(bits)
    }

    /// The `p` of `unsafe.Pointer(p)`, if that is a typed pointer.
    fn wrapped_pointer(&self, expr: &'p Expr) -> Option<&'p Expr> {
        let ExprKind::Call { func, args, .. } = &expr.unparen().kind else { return None };
        let is_conversion = self.info().mode(func.id) == Mode::Type && self.is_unsafe_pointer(self.ty(expr));
        args.first().filter(|arg| is_conversion && self.program.pointee(self.ty(arg)).is_some())
    }

    pub(in crate::lower) fn is_unsafe_pointer(&self, ty: TypeId) -> bool {
        self.program.underlying(ty) == TypeId::UNSAFE_POINTER
    }

    /// A conversion in which one side is `unsafe.Pointer`. go2cs leaves that out of a pair of them.
    pub(in crate::lower) fn unsafe_conversion(&mut self, call: &'p Expr, arg: &'p Expr) -> Operand {
        let (from, to) = (self.ty(arg), self.ty(call));
        let wrapped = self.wrapped_pointer(arg).filter(|_| !self.is_unsafe_pointer(to));
        let typed = wrapped.or_else(|| self.program.pointee(from).map(|_| arg));
        let address = match typed {
            Some(pointer) => self.raw_address(pointer),
            None => self.operand(arg),
        };
        match (self.program.pointee(to), typed) {
            (Some(pointee), _) if self.points_at_backed_array(call) => {
                return self.header_box(address, pointee, to);
            }
            (Some(pointee), Some(source))
                if self.layout(pointee).size <= self.layout(self.elem(self.ty(source))).size =>
            {
                self.charge(Object::FieldBox(pointee));
            }
            (Some(pointee), source) => {
                self.charge_class("native-box", &[pointee]);
                source.into_iter().for_each(|source| self.charge_pin(source, &address));
            }
            // The receiver's address is taken from its `ref`, and wrapped twice.
            (None, Some(source))
                if self.variable(source).is_some_and(|var| self.is_pointer_receiver(var)) =>
            {
                (0..1 + usize::from(self.is_unsafe_pointer(to)))
                    .for_each(|_| self.charge_class("unsafe-pointer", &[]));
            }
            (None, Some(source)) => {
                if self.is_unsafe_pointer(to) {
                    self.charge_class("unsafe-pointer", &[]);
                }
                self.charge_pin(source, &address);
            }
            (None, None) if !self.is_unsafe_pointer(from) => self.charge_class("unsafe-pointer", &[]),
            (None, None) => {}
        }
        self.retype(address, to)
    }

    /// Whether the source spells this pointer's type as that of an array, which here is only a header.
    fn points_at_backed_array(&self, pointer: &Expr) -> bool {
        let pointee = self.program.pointee(self.written(pointer));
        !self.has(Rule::InlineArrays)
            && pointee.is_some_and(|ty| matches!(self.program.under(ty), Type::Array { .. }))
    }

    /// The address of the bytes that a pointer names: for an array, its backing.
    fn raw_address(&mut self, pointer: &'p Expr) -> Operand {
        let value = self.operand(pointer);
        let address = self.plain_nil(value);
        if self.points_at_backed_array(pointer) {
            let (is_set, array) = (self.compare_zero(BinaryOp::Ne, &address), self.elem(self.ty(pointer)));
            self.when(is_set, |this| {
                let header = this.deref(address.clone(), array);
                let (backing, place) = (this.backing(header), this.spill(address.clone()));
                this.assign(place, Rvalue::Load(backing));
            });
        }
        address
    }
}
