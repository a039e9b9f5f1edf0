//! Places: from a root and its steps to bytes in the frame, or to one [`Address`].

use zhbox_ir::mir::{Indexed, Place, Root, Step};

use super::*;

/// A place, with all but its last address computed.
#[derive(Clone, Copy)]
pub(super) enum Spot {
    Frame(Loc),
    /// The flag says that the base may be nil. An access finds that out by itself.
    Memory(Address, bool),
}

impl Builder<'_, '_> {
    pub(super) fn spot(&mut self, place: &Place) -> Fallible<Spot> {
        let mut spot = match place.root {
            Root::Local(local) => Spot::Frame(var(local).into()),
            Root::Global(global) => at(Value::Imm(self.machine.global(global)?), false),
        };
        for step in &place.steps {
            spot = match *step {
                Step::Deref => at(self.read(spot, 8), true),
                Step::Field { offset, .. } => spot.plus(offset),
                Step::Index { ref index, stride, of } => {
                    let value = self.extended(index)?;
                    self.element(spot, Index { value, stride, bound: None }, of)
                }
            };
        }
        Ok(spot)
    }

    fn element(&mut self, spot: Spot, mut index: Index, of: Indexed) -> Spot {
        let pointing = |pointer| Address::new(Base::Pointer(pointer), 0);
        let (address, may_be_nil) = match of {
            Indexed::Inline(len) => {
                index.bound = Some(Value::Imm(len));
                match spot {
                    _ if let Some(offset) = index.constant_offset() => return spot.plus(offset),
                    Spot::Frame(loc) => (Address::new(Base::Frame(loc.var), loc.offset.into()), false),
                    Spot::Memory(address @ Address { index: None, backed: None, .. }, nil) => (address, nil),
                    Spot::Memory(..) => {
                        (pointing(self.temporary(|this, dst| this.address_of(dst, spot))), false)
                    }
                }
            }
            Indexed::Backed(len) => {
                index.bound = Some(Value::Imm(len));
                (Address { backed: Some(index.value), ..pointing(self.read(spot, 8)) }, false)
            }
            Indexed::Sequence => {
                let header = self.read(spot, 16);
                index.bound = Some(header.part(8, 8));
                (pointing(header), false)
            }
            Indexed::Unchecked => (pointing(self.read(spot, 8)), false),
        };
        Spot::Memory(Address { index: Some(index), ..address }.folded(), may_be_nil)
    }

    /// The first bytes of a place, as an operand.
    fn read(&mut self, spot: Spot, size: u32) -> Value {
        match spot {
            Spot::Frame(loc) => loc.into(),
            Spot::Memory(address, _) => {
                let dst = self.body.add_var(size);
                self.load(dst, address, size);
                dst.into()
            }
        }
    }

    pub(super) fn load(&mut self, dst: Loc, from: Address, size: u32) {
        if size > 0 {
            self.emit(Op::Load { dst, from: Box::new(from), size });
        }
    }

    pub(super) fn store(&mut self, to: Spot, pieces: &[Piece]) {
        for (offset, (src, size)) in placed(pieces) {
            match to.plus(offset.into()) {
                Spot::Frame(dst) => self.copy(dst, src, size),
                Spot::Memory(to, _) => self.emit(Op::Store { to: Box::new(to), src, size }),
            }
        }
    }

    /// Makes the checks that an access would, for a place that has no bytes.
    pub(super) fn check(&mut self, spot: Spot) {
        if let Spot::Memory(..) = spot {
            self.temporary(|this, dst| this.address_of(dst, spot));
        }
    }

    pub(super) fn address_of(&mut self, dst: Loc, spot: Spot) {
        let address = match spot {
            Spot::Frame(loc) => Address::new(Base::Frame(loc.var), loc.offset.into()),
            Spot::Memory(address @ Address { base: Base::Pointer(pointer), .. }, true) => {
                self.emit(Op::NilCheck(pointer));
                address
            }
            Spot::Memory(address, _) => address,
        };
        match address {
            Address { base: Base::Pointer(pointer), offset, index: None, backed: None } => {
                self.binary(Arith::Add, dst, pointer, Value::Imm(offset))
            }
            _ => self.emit(Op::Lea { dst, of: Box::new(address) }),
        }
    }
}

pub(super) fn at(pointer: Value, may_be_nil: bool) -> Spot {
    Spot::Memory(Address::new(Base::Pointer(pointer), 0), may_be_nil)
}

impl Spot {
    pub(super) fn plus(self, bytes: u64) -> Spot {
        match self {
            Spot::Frame(loc) => Spot::Frame(loc.plus(bytes as u32)),
            Spot::Memory(address, may_be_nil) => {
                Spot::Memory(Address { offset: address.offset.wrapping_add(bytes), ..address }, may_be_nil)
            }
        }
    }
}
