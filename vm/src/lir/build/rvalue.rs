//! Assignments, and the values that they compute.

use zhbox_frontend::TypeId;
use zhbox_ir::mir::{BinaryOp, Place, Rvalue, Slicing, Ty, UnaryOp};

use super::place::{Spot, at};
use super::*;

impl Builder<'_, '_> {
    pub(super) fn assign(&mut self, place: &Place, rvalue: &Rvalue) -> Fallible {
        let layout = self.machine.module.layouts.of(place.ty);
        let size = checked_size(layout)?;
        let in_frame = matches!(place.root, mir::Root::Local(_))
            && place.steps.iter().all(|step| matches!(step, mir::Step::Field { .. }));
        let pieces = match rvalue {
            Rvalue::Use(Operand::Const(Const::Zero, _)) if size > 0 => smallvec![(Value::Imm(0), size)],
            Rvalue::Use(operand) => self.pieces(operand)?,
            _ if in_frame && let Spot::Frame(dst) = self.spot(place)? => {
                return self.rvalue(dst, layout, rvalue);
            }
            _ => {
                let dst = self.body.add_var(size);
                self.rvalue(dst, layout, rvalue)?;
                smallvec![(dst.into(), size)]
            }
        };
        let spot = self.spot(place)?;
        match size {
            0 => self.check(spot),
            _ => self.store(spot, &pieces),
        }
        Ok(())
    }

    fn rvalue(&mut self, dst: Loc, layout: Layout, rvalue: &Rvalue) -> Fallible {
        let size = layout.size as u32;
        match rvalue {
            Rvalue::Use(operand) => self.store_operand(Spot::Frame(dst), operand)?,
            Rvalue::Load(place) => match self.spot(place)? {
                Spot::Frame(src) => self.copy(dst, src.into(), size),
                spot if size == 0 => self.check(spot),
                Spot::Memory(address, _) => self.load(dst, address, size),
            },
            Rvalue::Address(place) => {
                let spot = self.spot(place)?;
                self.address_of(dst, spot);
            }
            Rvalue::FieldBox { base, offset, .. } => {
                let base = self.value(base)?;
                self.binary(Arith::Add, dst, base, Value::Imm(*offset));
            }
            Rvalue::Unary(op, operand) => {
                let a = self.value(operand)?;
                self.emit(unary(*op, num_of(layout), dst, a));
            }
            Rvalue::Binary(op, a, b) => self.operator(*op, dst, layout, a, b)?,
            Rvalue::Convert(operand) => {
                let converted = self.convert(operand, num_of(layout))?;
                self.copy(dst, converted.part(0, size), size);
            }
            Rvalue::New { ty, count } => self.new_object(dst, *ty, count.as_ref())?,
            Rvalue::Slice(slicing) => self.slice(dst, slicing)?,
            Rvalue::Closure { func, captures } => self.closure(dst, *func, captures)?,
            Rvalue::Interface { ty, value } => self.interface(dst, *ty, value)?,
            Rvalue::Unwrap { value, ty } => match self.word(value, 1)? {
                data if self.machine.module.layouts.is_direct(*ty) => {
                    self.copy(dst, data.part(0, size), size)
                }
                data => self.load(dst, Address::new(Base::Pointer(data), 0), size),
            },
            Rvalue::Implements { value, interface } => {
                let args = [(self.word(value, 0)?, 8), self.type_piece(*interface)];
                self.emit_call(natives::IMPLEMENTS, &args, Some((dst, 1)));
            }
            Rvalue::MapLookup { map, key } => {
                let key_type = self.type_piece(self.type_of(key));
                self.map_operation(natives::MAP_LOOKUP, dst, map, key_type, key)?;
            }
            Rvalue::MapInsert { map, key, growth } => {
                self.body.traits.counted |= growth.is_some();
                let site = Value::Imm(growth.map_or(0, |site| site.index() as u64 + 1));
                self.map_operation(natives::MAP_INSERT, dst, map, (site, 8), key)?;
            }
        }
        Ok(())
    }

    fn store_operand(&mut self, to: Spot, operand: &Operand) -> Fallible {
        let pieces = self.pieces(operand)?;
        self.store(to, &pieces);
        Ok(())
    }

    fn type_of(&self, operand: &Operand) -> TypeId {
        match *operand {
            Operand::Const(_, ty) => ty,
            Operand::Local(local) => match self.function.locals[local].ty {
                Ty::Value(ty) => ty,
                Ty::Ref(ty) => self.machine.module.program.pointer_to(ty),
            },
        }
    }

    fn type_piece(&mut self, ty: TypeId) -> Piece {
        (Value::Imm(self.machine.type_word(ty)), 8)
    }

    fn map_operation(
        &mut self,
        native: Target,
        dst: Loc,
        map: &Operand,
        extra: Piece,
        key: &Operand,
    ) -> Fallible {
        let mut args = vec![(self.value(map)?, 8), extra];
        args.extend(self.pieces(key)?);
        self.emit_call(native, &args, Some((dst, 8)));
        Ok(())
    }

    fn operator(&mut self, op: BinaryOp, dst: Loc, layout: Layout, a: &Operand, b: &Operand) -> Fallible {
        let op = match op {
            BinaryOp::Add if layout.class == Class::String => {
                let args = self.all_pieces(&[a.clone(), b.clone()])?;
                self.emit_call(natives::CONCATENATE, &args, Some((dst, 16)));
                return Ok(());
            }
            BinaryOp::Add => Arith::Add,
            BinaryOp::Sub => Arith::Sub,
            BinaryOp::Mul => Arith::Mul,
            BinaryOp::Div => Arith::Div,
            BinaryOp::Rem => Arith::Rem,
            BinaryOp::And => Arith::And,
            BinaryOp::Or => Arith::Or,
            BinaryOp::Xor => Arith::Xor,
            BinaryOp::AndNot => Arith::AndNot,
            BinaryOp::Shl => Arith::Shl,
            BinaryOp::Shr => Arith::Shr,
            BinaryOp::Eq => return self.compare(Cond::Eq, dst, a, b),
            BinaryOp::Ne => return self.compare(Cond::Ne, dst, a, b),
            BinaryOp::Lt => return self.compare(Cond::Lt, dst, a, b),
            BinaryOp::Le => return self.compare(Cond::Le, dst, a, b),
            BinaryOp::Gt => return self.compare(Cond::Gt, dst, a, b),
            BinaryOp::Ge => return self.compare(Cond::Ge, dst, a, b),
        };
        let a = self.value(a)?;
        let b = if matches!(op, Arith::Shl | Arith::Shr) { self.extended(b)? } else { self.value(b)? };
        self.emit(Op::Binary { op, num: num_of(layout), dst, a, b });
        Ok(())
    }

    fn compare(&mut self, cond: Cond, dst: Loc, a: &Operand, b: &Operand) -> Fallible {
        if a.local().is_none() && b.local().is_some() {
            return self.compare(cond.swapped(), dst, b, a);
        }
        let layout = self.layout(a);
        let is_zero = match b {
            Operand::Const(Const::Bytes(bytes), _) => bytes.is_empty(),
            _ => matches!(b, Operand::Const(Const::Zero, _)),
        };
        let (num, word) = match layout.class {
            Class::Signed | Class::Unsigned | Class::Float | Class::Address => (num_of(layout), 0),
            Class::Backed { .. } if matches!(b, Operand::Const(Const::Bits(_), _)) => (Num::U64, 0),
            Class::Interface | Class::Slice if is_zero => (Num::U64, 0),
            Class::String if is_zero => (Num::U64, 1),
            Class::String => {
                let words = [self.word(a, 0)?, self.word(a, 1)?, self.word(b, 0)?, self.word(b, 1)?];
                self.emit(Op::CompareStrings { cond, dst, words: Box::new(words) });
                return Ok(());
            }
            _ => return self.compare_by_type(cond, dst, a, b),
        };
        let test = Test { cond, num, a: self.word(a, word)?, b: self.word(b, word)? };
        self.emit(Op::Compare { dst, test });
        Ok(())
    }

    fn compare_by_type(&mut self, cond: Cond, dst: Loc, a: &Operand, b: &Operand) -> Fallible {
        let mut args = self.all_pieces(&[a.clone(), b.clone()])?;
        let native = if self.layout(a).class == Class::Interface {
            natives::INTERFACES_EQUAL
        } else {
            args.insert(0, self.type_piece(self.type_of(a)));
            natives::EQUAL
        };
        let equal = self.temporary(|this, equal| this.emit_call(native, &args, Some((equal, 1))));
        let cond = if cond == Cond::Eq { Cond::Ne } else { Cond::Eq };
        self.emit(Op::Compare { dst, test: Test { cond, num: Num::U8, a: equal, b: Value::Imm(0) } });
        Ok(())
    }

    /// The low bytes of the result are the converted number.
    fn convert(&mut self, operand: &Operand, to: Num) -> Fallible<Value> {
        let (value, from) = (self.value(operand)?, num_of(self.layout(operand)));
        if from == to || !from.is_float() && !to.is_float() && to.size() <= from.size() {
            return Ok(value);
        }
        let op = match (from, to) {
            (Num::F64, Num::F32) => Some(Unary::F64ToF32),
            (Num::F32 | Num::F64, Num::U64) => Some(Unary::F64ToU64),
            (Num::F32 | Num::F64, Num::I64 | Num::U32) => Some(Unary::F64ToI64),
            (Num::F32, Num::F64) => None,
            (Num::F32 | Num::F64, _) => Some(Unary::F64ToI32),
            (Num::U64, Num::F32) => Some(Unary::U64ToF32),
            (Num::U64, Num::F64) => Some(Unary::U64ToF64),
            (_, Num::F32) => Some(Unary::I64ToF32),
            (_, Num::F64) => Some(Unary::I64ToF64),
            _ => None,
        };
        let wide = self.extend(value, from);
        Ok(op.map_or(wide, |op| self.unary(op, wide)))
    }

    fn new_object(&mut self, dst: Loc, ty: TypeId, count: Option<&Operand>) -> Fallible {
        let Layout { size, has_pointers, .. } = self.machine.module.layouts.of(ty);
        let count = count.map_or(Ok(Value::Imm(1)), |count| self.extended(count))?;
        self.emit(Op::New { dst, size, count, has_pointers });
        Ok(())
    }

    fn slice(&mut self, dst: Loc, slicing: &Slicing) -> Fallible {
        let is_string = self.layout(&slicing.base).class == Class::String;
        let [data, len] = [self.word(&slicing.base, 0)?, self.word(&slicing.base, 1)?];
        let cap = if is_string { len } else { self.word(&slicing.base, 2)? };
        let mut bound =
            |operand: &Option<Operand>| operand.as_ref().map(|each| self.extended(each)).transpose();
        let (low, high, max) = (bound(&slicing.low)?, bound(&slicing.high)?, bound(&slicing.max)?);

        let of_capacity = u32::from(!is_string && !slicing.of_array);
        let checks = match max {
            None => [(1 + of_capacity, high, cap), (3, low, high.unwrap_or(len)), (0, None, cap)],
            Some(end) => [(4 + of_capacity, max, cap), (6, high, end), (7, low, high.unwrap_or(len))],
        };
        // The runtime tells a string's bounds apart, since go2cs cannot recover from those.
        for (code, x, y) in checks.map(|(code, x, y)| (code + 8 * u32::from(is_string), x, y)) {
            if let Some(x) = x.filter(|&x| x != Value::Imm(0)) {
                self.emit(Op::SliceCheck { code, x, y });
            }
        }

        // The result may be the base, so each word is written after its last use.
        let low = low.unwrap_or(Value::Imm(0));
        self.binary(Arith::Sub, dst.plus(8), high.unwrap_or(len), low);
        if !is_string {
            self.binary(Arith::Sub, dst.plus(16), max.unwrap_or(cap), low);
        }
        if low == Value::Imm(0) {
            self.copy(dst, data, 8);
        } else {
            let bytes =
                self.temporary(|this, dst| this.binary(Arith::Mul, dst, low, Value::Imm(slicing.stride)));
            let room = dst.plus(if is_string { 8 } else { 16 });
            self.emit(Op::Advance { dst, args: Box::new([data, bytes, room.into()]) });
        }
        Ok(())
    }

    fn closure(&mut self, dst: Loc, func: Func, captures: &[Operand]) -> Fallible {
        let value = if captures.is_empty() {
            Value::Imm(self.machine.func_value(func)?)
        } else {
            let mut pieces = self.all_pieces(captures)?;
            pieces.insert(0, (Value::Imm(self.machine.routine_number(func)), 8));
            self.boxed(&pieces, captures.iter().any(|capture| self.layout(capture).has_pointers))
        };
        self.copy(dst, value, 8);
        Ok(())
    }

    fn interface(&mut self, dst: Loc, ty: TypeId, value: &Operand) -> Fallible {
        let layout = self.machine.module.layouts.of(ty);
        let is_direct = self.machine.module.layouts.is_direct(ty);
        let data = match self.pieces(value)?[..] {
            [] if is_direct => (Value::Imm(0), 8),
            [(Value::Imm(bits), _)] if is_direct => (Value::Imm(bits), 8),
            [piece] if is_direct => piece,
            [] => (Value::Imm(self.machine.keep_words(&[0])?), 8),
            [(Value::Imm(bits), ..=8)] => (Value::Imm(self.machine.keep_words(&[bits])?), 8),
            [(Value::Imm(data), 8), (Value::Imm(len), 8)] => {
                (Value::Imm(self.machine.keep_words(&[data, len])?), 8)
            }
            ref pieces => (self.boxed(pieces, layout.has_pointers), 8),
        };
        self.copy(dst.plus(8), data.0, data.1);
        let (word, size) = self.type_piece(ty);
        self.copy(dst, word, size);
        Ok(())
    }

    /// The address of a new object that holds these pieces.
    fn boxed(&mut self, pieces: &[Piece], has_pointers: bool) -> Value {
        let size = block_size(pieces.iter().map(|piece| piece.1)).into();
        let object =
            self.temporary(|this, dst| this.emit(Op::New { dst, size, count: Value::Imm(1), has_pointers }));
        self.store(at(object, false), pieces);
        object
    }
}

fn unary(op: UnaryOp, num: Num, dst: Loc, a: Value) -> Op {
    let (size, ones) = (num.size(), truncate(u64::MAX, num.size()));
    let (op, b) = match op {
        UnaryOp::Not => return Op::Compare { dst, test: Test { cond: Cond::Eq, num, a, b: Value::Imm(0) } },
        UnaryOp::Neg if num.is_float() => (Arith::Xor, 1 << (8 * size - 1)),
        UnaryOp::Neg => (Arith::Mul, ones),
        UnaryOp::Complement => (Arith::Xor, ones),
    };
    Op::Binary { op, num: Num::unsigned(size), dst, a, b: Value::Imm(b) }
}
