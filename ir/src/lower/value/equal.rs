//! `==` and `!=`, with nil's two spellings and the boxing that C# does to compare.

use zhbox_frontend::{Type, TypeId};

use crate::Rule;
use crate::layout::Class;
use crate::lower::Lowerer;
use crate::lower::builder::{Word, int};
use crate::mir::{BinaryOp, Block, Const, Dynamic, NIL_BOX, Operand, Place, Rvalue};

impl Lowerer<'_, '_> {
    pub(in crate::lower) fn is_nil(&mut self, value: Operand) -> Operand {
        self.compare_nil(BinaryOp::Eq, value)
    }

    fn may_be_nil_box(&self, ty: TypeId) -> bool {
        !self.has(Rule::FixNilAddress) && (self.program.pointee(ty).is_some() || self.is_unsafe_pointer(ty))
    }

    pub(in crate::lower) fn compare_nil(&mut self, op: BinaryOp, value: Operand) -> Operand {
        let ty = self.type_of(&value);
        let word = match self.layout(ty).class {
            Class::Slice => self.word(&value, Word::Data),
            Class::Interface => self.word(&value, Word::Type),
            _ if self.may_be_nil_box(ty) => {
                let op = if op == BinaryOp::Eq { BinaryOp::Le } else { BinaryOp::Gt };
                return self.compare(op, value, Operand::Const(Const::Bits(NIL_BOX), ty));
            }
            _ => value,
        };
        self.compare_zero(op, &word)
    }

    /// Compares two values, of which one may be an interface and the other not.
    pub(in crate::lower) fn compare_values(
        &mut self,
        op: BinaryOp,
        left: Operand,
        right: Operand,
    ) -> Operand {
        let types = [self.type_of(&left), self.type_of(&right)];
        if types.iter().any(|&ty| self.program.is_interface(ty)) {
            let [left, right] = [left, right].map(|side| self.coerce(side, TypeId::ANY));
            self.charge_interface_equality(&left, &right);
            return self.compare(op, left, right);
        }
        if self.may_be_nil_box(types[0]) {
            let either =
                self.eval(Rvalue::Binary(BinaryOp::Or, left.clone(), right.clone()), TypeId::UNSAFE_POINTER);
            let (are_nil, are_same) = (self.compare_nil(op, either), self.compare(op, left, right));
            return self.binary(
                if op == BinaryOp::Eq { BinaryOp::Or } else { BinaryOp::And },
                are_nil,
                are_same,
            );
        }
        // A constant binds to the operator of the underlying type.
        if left.local().is_some() && right.local().is_some() {
            self.charge_comparison([left.clone(), right.clone()]);
        }
        self.compare(op, left, right)
    }

    /// Values of one dynamic type are compared by calling their operator through reflection.
    fn charge_interface_equality(&mut self, left: &Operand, right: &Operand) {
        if self.is_metered() {
            let [dynamic, other] = [left, right].map(|side| self.word(side, Word::Type));
            let are_alike = self.compare(BinaryOp::Eq, dynamic.clone(), other);
            self.when(are_alike, |this| this.charge_dynamic(Dynamic::Equality, dynamic));
        }
    }

    /// Charges for what `==` on two values of one type allocates.
    pub(in crate::lower) fn charge_comparison(&mut self, sides: [Operand; 2]) {
        if self.is_metered() && self.boxes_to_compare(self.type_of(&sides[0])) {
            let (differ, places) = (self.new_block(), sides.map(|side| self.spill(side)));
            self.charge_equality(places, differ);
            self.enter(differ);
        }
    }

    /// The generated wrapper of a named type compares what it wraps as objects, unless that is a number. This
    /// is how many values it boxes, and whether reflection then calls their operator.
    fn wrapper_comparison(&self, ty: TypeId) -> Option<(usize, bool)> {
        match (self.program.ty(ty), self.program.under(ty)) {
            (Type::Named(_), Type::Basic(kind)) if kind.is_boolean() => Some((2, false)),
            (Type::Named(_), Type::Basic(kind)) if kind.is_string() => Some((4, true)),
            (Type::Named(_), Type::Map { .. }) => Some((4, true)),
            (Type::Named(_), Type::Struct(_)) if self.wraps_a_struct(ty) => Some((4, true)),
            _ => None,
        }
    }

    pub(in crate::lower) fn charge_wrapper_comparison(&mut self, ty: TypeId) {
        if let Some((boxes, reflects)) = self.wrapper_comparison(ty).filter(|_| self.is_metered()) {
            self.charge_boxing(ty, boxes);
            if reflects {
                self.charge_references(1);
            }
        }
    }

    fn boxes_to_compare(&self, ty: TypeId) -> bool {
        match self.layout(ty).class {
            _ if !self.can_take_apart(ty) => false,
            _ if self.wrapper_comparison(ty).is_some() => true,
            Class::Backed { .. } | Class::Interface => true,
            Class::Struct => self.program.fields(ty).iter().any(|field| self.boxes_to_compare(field.ty)),
            _ => false,
        }
    }

    /// Walks two values as C# compares them, charging as it goes, and jumps to `differ` where it would stop.
    fn charge_equality(&mut self, sides: [Place; 2], differ: Block) {
        let ty = sides[0].ty;
        self.charge_wrapper_comparison(ty);
        match self.layout(ty).class {
            Class::Struct if self.boxes_to_compare(ty) => {
                for (index, field) in self.program.fields(ty).iter().enumerate() {
                    if !field.name.is_blank() {
                        self.charge_equality(sides.clone().map(|side| self.field(side, index)), differ);
                    }
                }
            }
            Class::Backed { elem, len } => self.charge_array_equality(sides, elem, len, differ),
            class => {
                let [left, right] = sides.map(|side| self.load(side));
                if class == Class::Interface {
                    self.charge_interface_equality(&left, &right);
                }
                let are_unequal = self.compare(BinaryOp::Ne, left, right);
                self.goto_if(are_unequal, differ);
            }
        }
    }

    fn charge_array_equality(&mut self, sides: [Place; 2], elem: TypeId, len: u64, differ: Block) {
        let ty = sides[0].ty;
        self.charge_boxing(ty, usize::from(matches!(self.program.ty(ty), Type::Named(_))));
        let sides = sides.map(|side| self.backing(side));
        let [left, right] = sides.clone().map(|side| self.eval(Rvalue::Load(side), TypeId::UNSAFE_POINTER));
        let is_composite = matches!(self.layout(elem).class, Class::Struct | Class::Backed { .. });
        let boxes = if self.has(Rule::SpanEquality) { 0 } else { 2 + usize::from(is_composite) };
        let are_distinct = self.compare(BinaryOp::Ne, left.clone(), right.clone());
        self.when(are_distinct, |this| {
            for side in [&left, &right] {
                let is_default = this.compare_zero(BinaryOp::Eq, side);
                this.goto_if(is_default, differ);
            }
            this.repeat(int(len), |this, index| {
                this.charge_boxing(elem, boxes);
                let elements = sides.map(|side| this.unchecked(side, index.clone(), elem));
                this.charge_equality(elements, differ);
            });
        });
    }
}
