//! Constants, and conversions both explicit and implied by an assignment.

use zhbox_frontend::ast::Expr;
use zhbox_frontend::{Type, TypeId, Value};

use crate::layout::Class;
use crate::lower::prelude::*;
use crate::mir::{BinaryOp, Const, Operand, Rvalue, Ty};

impl<'p> Lowerer<'_, 'p> {
    pub(in crate::lower) fn constant(&mut self, value: &Value, ty: TypeId) -> Operand {
        let layout = self.layout(ty);
        let bits = match (value, layout.class) {
            (Value::String(bytes), Class::String) => return Operand::Const(Const::Bytes(bytes.clone()), ty),
            (Value::Bool(value), _) => Some(u64::from(*value)),
            (_, Class::Complex) => {
                let [real, imaginary] =
                    [value.real(), value.imag()].map(|part| self.constant(&part, self.part_type(ty)));
                return self.complex(ty, real, imaginary);
            }
            // Adding zero turns a negative zero, which no constant is, into a positive one.
            (_, Class::Float) if layout.size == 4 => {
                value.real().as_f32().map(|float| (float + 0.0).to_bits().into())
            }
            (_, Class::Float) => value.real().as_f64().map(|float| (float + 0.0).to_bits()),
            _ => value.real().as_i128().map(|integer| integer as u64),
        };
        Operand::Const(Const::Bits(bits.expect("the checker has rounded the constant to its type")), ty)
    }

    /// A value as the type that it is assigned to. [`TypeId::INVALID`] takes it as it is.
    pub(in crate::lower) fn coerce(&mut self, value: Operand, ty: TypeId) -> Operand {
        emit::interfaces::record(self, self.type_of(&value), ty);
        match self.ty_of(&value) {
            Ty::Value(from) if from == ty || ty == TypeId::INVALID => value,
            Ty::Value(TypeId::UNTYPED_NIL) => zero(ty),
            Ty::Ref(_) if self.program.pointee(ty).is_some() => value,
            _ if self.program.is_interface(ty) => self.enter_interface(value, ty),
            _ => {
                emit::boxes::name(self, ty);
                self.retype(value, ty)
            }
        }
    }

    pub(in crate::lower) fn convert_number(&mut self, value: Operand, ty: TypeId) -> Operand {
        let (from, to) = (self.layout(self.type_of(&value)), self.layout(ty));
        if from.size == to.size && from.class == to.class {
            return self.retype(value, ty);
        }
        if to.class == Class::Complex {
            let [real, imaginary] = if from.class == Class::Complex {
                self.complex_parts(value)
            } else {
                [value, zero(self.part_type(ty))]
            };
            return self.complex(ty, real, imaginary);
        }
        self.eval(Rvalue::Convert(value), ty)
    }

    /// `T(x)`.
    pub(in crate::lower) fn conversion(&mut self, call: &'p Expr, arg: &'p Expr) -> Operand {
        let (from, to) = (self.ty(arg), self.ty(call));
        if self.is_nil(arg) {
            return emit::nil::typed(self, to);
        }
        if self.program.is_interface(to) {
            return emit::arrays::into_interface(self, arg, to);
        }
        if self.is_unsafe_pointer(from) || self.is_unsafe_pointer(to) {
            return emit::unsafe_ops::convert(self, call, arg);
        }
        let is_number = |ty| self.program.basic(ty).is_some_and(|kind| kind.is_numeric());
        emit::numbers::convert_generic(self, call, arg);
        // With a type parameter as its target, the conversion of a constant is not itself one.
        if let Some(value) = self.info().constant(arg.id).filter(|_| is_number(to)) {
            return self.constant(value, to);
        }
        if emit::arrays::has_backings(self, to) && emit::arrays::has_backings(self, from) {
            return emit::arrays::convert(self, arg, to);
        }
        let are_numbers = is_number(from) && is_number(to);
        let widens = are_numbers && self.layout(to).size > self.layout(from).size;
        let value = if widens { emit::promotion::uncast(self, arg) } else { self.operand(arg) };
        emit::funcs::convert(self, arg, to, &value);
        match (self.layout(from).class, self.layout(to).class) {
            (Class::Float, Class::Signed | Class::Unsigned) => {
                emit::numbers::float_to_integer(self, value, to)
            }
            _ if are_numbers => self.convert_number(value, to),
            (Class::String, Class::Slice) => {
                emit::strings::literal_to_named_slice(self, arg, to);
                self.string_to_slice(value, to)
            }
            (Class::Slice | Class::Signed | Class::Unsigned, Class::String) => {
                self.convert_to_string(value, call)
            }
            (Class::Slice, Class::Array { .. } | Class::Backed { .. } | Class::Address) => {
                self.slice_to_array(value, to)
            }
            _ if from != to && self.program.pointee(to).is_some() => {
                self.convert_pointer(value, self.elem(from), to)
            }
            _ => self.retype(value, to),
        }
    }

    fn string_to_slice(&mut self, string: Operand, ty: TypeId) -> Operand {
        let is_bytes = self.layout(self.elem(ty)).size == 1;
        let slice =
            self.runtime_as(ty, if is_bytes { "stringToBytes" } else { "stringToRunes" }, [string.clone()]);
        emit::strings::to_slice(self, &string, &slice);
        slice
    }

    fn convert_to_string(&mut self, value: Operand, call: &'p Expr) -> Operand {
        let (from, ty) = (self.type_of(&value), self.ty(call));
        let (name, source) = match self.layout(from).class {
            Class::Slice if self.layout(self.elem(from)).size == 1 => ("bytesToString", value),
            Class::Slice => ("runesToString", value),
            _ => ("runeToString", self.convert_number(value, TypeId::INT64)),
        };
        let string = self.runtime_as(ty, name, [source.clone()]);
        emit::strings::to_string(self, call, &source, &string);
        string
    }

    /// `[N]T(s)` or `(*[N]T)(s)`.
    fn slice_to_array(&mut self, slice: Operand, ty: TypeId) -> Operand {
        let array = self.program.behind_pointer(ty);
        let Type::Array { len, .. } = *self.program.under(array) else {
            unreachable!("the checker wants an array")
        };
        let (data, available) = (self.word(&slice, Word::Data), self.word(&slice, Word::Len));
        let is_short = self.compare(BinaryOp::Lt, available.clone(), int(len));
        self.when(is_short, |this| this.raise("panicSliceToArray", [available, int(len)]));
        emit::arrays::from_elements(self, data, ty)
    }

    /// A pointer to a `pointee` as the pointer type `ty`.
    fn convert_pointer(&mut self, pointer: Operand, pointee: TypeId, ty: TypeId) -> Operand {
        match pointee == self.elem(ty) {
            true => self.coerce(pointer, ty),
            false => emit::boxes::convert(self, pointer, pointee, ty),
        }
    }
}
