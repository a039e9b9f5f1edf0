//! Constants, and conversions both explicit and implied by an assignment.

use zhbox_frontend::ast::Expr;
use zhbox_frontend::{Mode, Type, TypeId, Value};

use crate::Rule;
use crate::layout::Class;
use crate::lower::Lowerer;
use crate::lower::builder::{Word, int, zero};
use crate::mir::{BinaryOp, Const, Object, Operand, Rvalue, Ty};

/// The runtime library converts text of up to this length on the stack.
const STACK_TEXT: u64 = 256;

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
        if !self.module.rules.is_go() && self.has_methods(ty) {
            self.module.record_pair(self.span, self.type_of(&value), ty);
        }
        match self.ty_of(&value) {
            Ty::Value(from) if from == ty || ty == TypeId::INVALID => value,
            Ty::Value(TypeId::UNTYPED_NIL) => zero(ty),
            Ty::Ref(_) if self.program.pointee(ty).is_some() => value,
            _ if self.program.is_interface(ty) => self.enter_interface(value, ty),
            _ => {
                if matches!((self.program.ty(ty), self.program.under(ty)), (Type::Named(_), Type::Pointer(_)))
                {
                    self.charge_class("named-pointer", &[]);
                }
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
        if self.info().mode(arg.id) == Mode::Nil {
            return self.typed_nil(to);
        }
        if self.program.is_interface(to) {
            return if self.lacks(Rule::FixInterfaceArrays) {
                self.converted(arg, to)
            } else {
                self.owned(arg, to)
            };
        }
        if self.is_unsafe_pointer(from) || self.is_unsafe_pointer(to) {
            return self.unsafe_conversion(call, arg);
        }
        self.charge_rewrapping(arg, to);
        let is_number = |ty| self.program.basic(ty).is_some_and(|kind| kind.is_numeric());
        // With a type parameter as its target, the conversion of a constant is not itself one.
        if let Some(value) = self.info().constant(arg.id).filter(|_| is_number(to)) {
            return self.constant(value, to);
        }
        if self.is_converted()
            && self.has_backings(to)
            && self.has_backings(from)
            && self.has(Rule::FixArrayConversion)
        {
            return self.owned(arg, to);
        }
        let (are_numbers, value) = (is_number(from) && is_number(to), self.operand(arg));
        match (self.layout(from).class, self.layout(to).class) {
            (Class::Float, Class::Signed | Class::Unsigned) if self.lacks(Rule::FixFloatConversion) => {
                self.saturated(value, to)
            }
            _ if are_numbers => self.convert_number(value, to),
            // A named array hands out its backing, which a copy of it makes if need be.
            (Class::Backed { .. }, _)
                if self.is_converted() && !matches!(self.program.ty(to), Type::Named(_)) =>
            {
                let copy = self.snapshot(value);
                let copy = self.spill(copy);
                let header = self.backing(copy);
                let header = self.read(header);
                self.retype(header, to)
            }
            (Class::String, Class::Slice) => self.string_to_slice(value, to),
            (Class::Slice | Class::Signed | Class::Unsigned, Class::String) => {
                self.convert_to_string(value, call)
            }
            (Class::Slice, Class::Array { .. } | Class::Backed { .. } | Class::Address) => {
                self.slice_to_array(value, to)
            }
            _ if from != to && self.program.pointee(to).is_some() => self.convert_pointer(value, to, arg),
            _ => self.retype(value, to),
        }
    }

    /// A float as an integer, within the limits of its type. A narrow type has those of `int32`.
    fn saturated(&mut self, float: Operand, ty: TypeId) -> Operand {
        let (least, greatest) = match (self.layout(ty).class, self.layout(ty).size) {
            (Class::Unsigned, 8) => (0, u64::MAX),
            (Class::Unsigned, 4) => (0, u32::MAX.into()),
            (_, 8) => (i64::MIN, i64::MAX as u64),
            _ => (i32::MIN.into(), i32::MAX as u64),
        };
        let limits = [(least as u64, TypeId::INT64), (greatest, TypeId::UINT64)];
        let [least, greatest] = limits.map(|(bits, ty)| Operand::Const(Const::Bits(bits), ty));
        let float = self.convert_number(float, TypeId::FLOAT64);
        let wide = self.runtime("saturate", [float, least, greatest]).remove(0);
        self.convert_number(wide, ty)
    }

    fn string_to_slice(&mut self, string: Operand, ty: TypeId) -> Operand {
        let element = self.elem(ty);
        let is_bytes = self.layout(element).size == 1;
        let slice =
            self.runtime_as(ty, if is_bytes { "stringToBytes" } else { "stringToRunes" }, [string.clone()]);
        if self.is_metered() {
            let len = self.word(&slice, Word::Len);
            self.charge_copy(Object::Backing { element, counted: true }, len);
            if !is_bytes {
                self.charge_long_text(&string, element, 1);
            }
        }
        slice
    }

    fn convert_to_string(&mut self, value: Operand, call: &'p Expr) -> Operand {
        let (from, ty) = (self.type_of(&value), self.ty(call));
        let string = match self.layout(from).class {
            Class::Slice if self.layout(self.elem(from)).size == 1 => {
                self.runtime_as(ty, "bytesToString", [value])
            }
            Class::Slice => {
                self.charge_long_text(&value, TypeId::BYTE, 4);
                self.runtime_as(ty, "runesToString", [value])
            }
            _ => {
                let code = self.convert_number(value, TypeId::INT64);
                self.runtime_as(ty, "runeToString", [code])
            }
        };
        if self.is_metered() && !self.is_string_view(call) {
            let len = self.word(&string, Word::Len);
            self.charge_copy(Object::Text { counted: true }, len);
        }
        string
    }

    /// Charges for the scratch buffer in which long text is converted to or from runes.
    fn charge_long_text(&mut self, source: &Operand, element: TypeId, per_element: u64) {
        if self.is_metered() {
            let len = self.word(source, Word::Len);
            let is_long = self.compare(BinaryOp::Gt, len.clone(), int(STACK_TEXT));
            self.when(is_long, |this| {
                let count = this.binary(BinaryOp::Mul, len, int(per_element));
                this.charge_backing(element, count, true);
            });
        }
    }

    /// `[N]T(s)` or `(*[N]T)(s)`.
    fn slice_to_array(&mut self, slice: Operand, ty: TypeId) -> Operand {
        let array = self.program.behind_pointer(ty);
        let Type::Array { len, elem } = *self.program.under(array) else {
            unreachable!("the checker wants an array")
        };
        let (data, available) = (self.word(&slice, Word::Data), self.word(&slice, Word::Len));
        let is_short = self.compare(BinaryOp::Lt, available.clone(), int(len));
        self.when(is_short, |this| this.raise("panicSliceToArray", [available, int(len)]));
        match (self.has(Rule::InlineArrays), array == ty) {
            (true, true) if len == 0 => zero(ty),
            (true, true) => {
                let source = self.deref(data, ty);
                self.load(source)
            }
            (true, false) => self.retype(data, ty),
            (false, true) => {
                self.charge_backing(elem, int(len), true);
                let copy = self.duplicate_run(data, int(len), elem);
                self.retype(copy, ty)
            }
            (false, false) => self.header_box(data, array, ty),
        }
    }

    /// `(*U)(p)`.
    fn convert_pointer(&mut self, pointer: Operand, ty: TypeId, arg: &'p Expr) -> Operand {
        let (from, to) = (self.elem(self.ty(arg)), self.elem(ty));
        if !self.is_converted() || from == to {
            return self.coerce(pointer, ty);
        }
        if matches!(self.layout(from).class, Class::Backed { .. }) {
            let array = self.deref(pointer.clone(), from);
            let seen = self.converted_array(array, to);
            if self.lacks(Rule::FixConversionWrite) {
                let header = self.load(seen);
                let header = self.retype(header, to);
                return self.new_box(header);
            }
        }
        let is_set = self.compare_nil(BinaryOp::Ne, pointer.clone());
        self.when(is_set, |this| this.charge(Object::FieldBox(to)));
        self.retype(pointer, ty)
    }
}
