//! Moves, loads and stores: the form that an address takes, and how many instructions a value needs.

use super::select::{self, UNITS};
use super::{Arg, Translator, either};
use crate::bytecode::data::{Binary, Lea, NilCheck, Transfer};
use crate::bytecode::operands::{
    Apart, Element, Field, Header, Input, MAX_OFFSET, Out, Place, Row, Static, Strided, UNBOUNDED, Whole,
};
use crate::bytecode::services::{ClearBlock, CopyBlock};
use crate::bytecode::{Imm, Slot};
use crate::lir::{Address, Arith, Base, Index, Loc, Num, Value};
use crate::memory::{BASE, SLACK};

/// The longest value that is copied unit by unit.
const MAX_UNROLLED: u32 = 96;

/// An address, in one of the forms that instructions have.
#[derive(Clone, Copy)]
enum Form {
    Static(Static),
    Field(Field),
    Slice(Element<Header, Whole>),
    SlicePart(Element<Header, Strided>),
    SliceAt(Element<Header, Strided, Imm>),
    Array(Element<Apart<Slot, Imm>, Whole>),
    ArrayPart(Element<Apart<Slot, Imm>, Strided>),
    Scattered(Element<Apart<Slot, Slot>, Strided>),
    Table(Element<Apart<Imm, Imm>, Strided>),
    Row(Row),
}

macro_rules! with_form {
    ($form:expr, |$place:ident| $body:expr) => {
        with_form!($form, $place, $body, Static Field Slice SlicePart SliceAt Array ArrayPart Scattered Table Row)
    };
    ($form:expr, $place:ident, $body:expr, $($variant:ident)*) => {
        match $form { $(Form::$variant($place) => $body,)* }
    };
}

/// The offset and the size of each unit of a value.
fn units(size: u32) -> impl Iterator<Item = (u32, u32)> {
    let next = move |at: u32| UNITS.into_iter().find(|&unit| unit <= size - at).map(|unit| (at, unit));
    std::iter::successors(next(0), move |&(at, unit)| next(at + unit))
}

impl Arg {
    fn plus(self, bytes: u32) -> Arg {
        match self {
            Arg::Slot(slot) => Arg::Slot(Slot(slot.0 + bytes)),
            Arg::Imm(imm) => Arg::Imm(Imm(imm.0.unbounded_shr(8 * bytes))),
        }
    }
}

impl Translator<'_, '_> {
    fn transfer<To: Place, From: Input>(&mut self, to: To, from: From, size: u32) {
        self.asm.emit_as(select::transfer::<To, From>(size), Transfer::<To, From, 1> { to, from });
    }

    pub(super) fn move_to(&mut self, dst: Slot, src: Arg, size: u32) {
        let distance = if let Arg::Slot(src) = src { src.0.abs_diff(dst.0) } else { u32::MAX };
        if distance == 0 {
        } else if UNITS.contains(&size) || size <= MAX_UNROLLED.min(distance) {
            for (at, unit) in units(size) {
                either!(src.plus(at), |src| self.transfer(Slot(dst.0 + at), src, unit));
            }
        } else {
            let to = self.address(dst);
            self.copy_block(to, src, size);
        }
    }

    /// Stores part of the function's results.
    pub(super) fn give(&mut self, offset: u32, src: Arg, size: u32) {
        if size <= MAX_UNROLLED && u64::from(offset + size) <= SLACK {
            for (at, unit) in units(size) {
                either!(src.plus(at), |src| self.transfer(Out(offset + at), src, unit));
            }
        } else {
            let to = self.address(Out(offset));
            self.copy_block(to, src, size);
        }
    }

    pub(super) fn load(&mut self, dst: Loc, from: &Address, size: u32) {
        let overlaps = self.frame.is_pinned(dst.var) || from.mentions(dst.var);
        if UNITS.contains(&size) || size <= MAX_UNROLLED && !overlaps {
            for (at, unit) in units(size) {
                let to = self.slot(dst.plus(at));
                let form = self.form(from, at, unit);
                with_form!(form, |from| self.transfer(to, from, unit));
                self.note_access(from);
            }
        } else {
            let (source, to) = (self.borrow_slot(), self.address(self.slot(dst)));
            self.lea(source, from);
            self.asm.emit(CopyBlock { to, from: source, size: Imm(size.into()) });
        }
    }

    pub(super) fn store(&mut self, to: &Address, src: Value, size: u32) {
        if UNITS.contains(&size)
            || size <= MAX_UNROLLED && !src.var().is_some_and(|var| self.frame.is_pinned(var))
        {
            for (at, unit) in units(size) {
                let form = self.form(to, at, unit);
                with_form!(form, |to| either!(self.arg(src).plus(at), |src| self.transfer(to, src, unit)));
                self.note_access(to);
            }
        } else {
            let target = self.borrow_slot();
            self.lea(target, to);
            self.copy_block(target, self.arg(src), size);
        }
    }

    pub(super) fn lea(&mut self, dst: Slot, of: &Address) {
        if let Some(loc) = of.as_loc(&self.body.vars, 0) {
            return self.asm.emit(Lea { dst, of: self.slot(loc) });
        }
        if let (Base::Pointer(backing), Some(_)) = (of.base, of.backed) {
            let backing = self.in_slot(backing);
            self.asm.emit(NilCheck(backing));
            self.note_access(of);
        }
        let form = self.form(of, 0, 0);
        with_form!(form, |of| self.asm.emit(Lea { dst, of }));
    }

    /// A slot that holds the address of a place.
    fn address(&mut self, of: impl Place) -> Slot {
        let dst = self.borrow_slot();
        self.asm.emit(Lea { dst, of });
        dst
    }

    /// Copies a value to the address in a slot.
    fn copy_block(&mut self, to: Slot, src: Arg, size: u32) {
        match src {
            Arg::Imm(_) => self.asm.emit(ClearBlock { to, size }),
            Arg::Slot(src) => {
                let from = self.address(src);
                self.asm.emit(CopyBlock { to, from, size: Imm(size.into()) });
            }
        }
    }

    fn note_access(&mut self, address: &Address) {
        if let (Base::Pointer(backing), Some(index)) = (address.base, address.backed) {
            self.asm.note(self.origin, Some([self.arg(backing), self.arg(index)]));
        }
    }

    /// The form for `size` bytes that lie `at` bytes past an address. Frame and static addresses skip the
    /// check at run time only if they pass it here.
    fn form(&mut self, address: &Address, at: u32, size: u32) -> Form {
        let offset = address.offset.wrapping_add(at.into());
        let base = match (address.base, address.index) {
            (Base::Pointer(Value::Imm(base)), None)
                if self.machine.memory.find(base.wrapping_add(offset), size.max(1).into()).is_some() =>
            {
                return Form::Static(Static(Imm(base.wrapping_add(offset) - BASE)));
            }
            (
                Base::Pointer(Value::Imm(base)),
                Some(Index { value, stride, bound: Some(Value::Imm(len)) }),
            ) => {
                return Form::Table(Element {
                    of: Apart { base: Imm(base), len: Imm(len) },
                    index: self.in_slot(value),
                    spacing: Strided { stride: Imm(stride), offset: Imm(offset) },
                });
            }
            (Base::Pointer(pointer), _) => self.in_slot(pointer),
            (
                Base::Frame(var),
                Some(Index { value, stride, bound: Some(Value::Imm(len @ 1..=0xffff_ffff)) }),
            ) if (len - 1).saturating_mul(stride).saturating_add(offset).saturating_add(size.into())
                <= self.body.vars[var].into() =>
            {
                let first = self.slot(Loc { var, offset: offset as u32 });
                return Form::Row(Row {
                    first,
                    index: self.in_slot(value),
                    len: len as u32,
                    stride: stride as u32,
                });
            }
            (Base::Frame(var), _) => self.address(self.slot(var.into())),
        };
        match address.index {
            Some(index) => {
                self.element(base, index, Imm(offset), size > 0 && (offset, index.stride) == (0, size.into()))
            }
            None if offset <= MAX_OFFSET => Form::Field(Field { base, offset: offset as u32 }),
            None => {
                let far = self.borrow_slot();
                let add = Binary::<Imm, 0, 0> { dst: far, a: base, b: Imm(offset) };
                self.asm.emit_as(select::binary::<Imm>(Arith::Add, Num::U64), add);
                Form::Field(Field { base: far, offset: 0 })
            }
        }
    }

    fn element(&mut self, base: Slot, index: Index, offset: Imm, is_whole: bool) -> Form {
        let spacing = Strided { stride: Imm(index.stride), offset };
        let len = self.arg(index.bound.unwrap_or(Value::Imm(UNBOUNDED)));
        let header = matches!(len, Arg::Slot(len) if len.0 == base.0 + 8).then_some(Header(base));
        if let (Some(of), Value::Imm(index)) = (header, index.value) {
            return Form::SliceAt(Element { of, index: Imm(index), spacing });
        }
        let index = self.in_slot(index.value);
        match (header, len) {
            (Some(of), _) if is_whole => Form::Slice(Element { of, index, spacing: Whole }),
            (Some(of), _) => Form::SlicePart(Element { of, index, spacing }),
            (_, Arg::Imm(len)) if is_whole => {
                Form::Array(Element { of: Apart { base, len }, index, spacing: Whole })
            }
            (_, Arg::Imm(len)) => Form::ArrayPart(Element { of: Apart { base, len }, index, spacing }),
            (_, Arg::Slot(len)) => Form::Scattered(Element { of: Apart { base, len }, index, spacing }),
        }
    }
}
