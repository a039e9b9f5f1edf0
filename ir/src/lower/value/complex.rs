//! Complex numbers, spelled out in floats.

use zhbox_frontend::{Symbol, TypeId};

use crate::lower::prelude::*;
use crate::mir::{BinaryOp, Operand, Place, Rvalue, Step, UnaryOp};

impl Lowerer<'_, '_> {
    /// The type of each part.
    pub(super) fn part_type(&self, complex: TypeId) -> TypeId {
        if self.layout(complex).size == 8 { TypeId::FLOAT32 } else { TypeId::FLOAT64 }
    }

    fn part_places(&self, whole: Place) -> [Place; 2] {
        let ty = self.part_type(whole.ty);
        let part = |name, offset| whole.clone().then(Step::Field { name: Symbol::intern(name), offset }, ty);
        [part("real", 0), part("imag", self.layout(ty).size)]
    }

    pub(in crate::lower) fn complex_parts(&mut self, value: Operand) -> [Operand; 2] {
        let whole = self.spill(value);
        self.part_places(whole).map(|part| self.load(part))
    }

    /// A complex number from floats of any width.
    pub(in crate::lower) fn complex(&mut self, ty: TypeId, real: Operand, imaginary: Operand) -> Operand {
        let result = self.temp(ty);
        for (place, part) in self.part_places(result.clone()).into_iter().zip([real, imaginary]) {
            let part = self.convert_number(part, place.ty);
            self.store(place, part);
        }
        self.read(result)
    }

    pub(in crate::lower) fn complex_negation(&mut self, value: Operand) -> Operand {
        let ty = self.type_of(&value);
        let [real, imaginary] = self
            .complex_parts(value)
            .map(|part| self.eval(Rvalue::Unary(UnaryOp::Neg, part), self.part_type(ty)));
        self.complex(ty, real, imaginary)
    }

    /// gc multiplies and divides in double precision, whatever the width of the operands.
    pub(in crate::lower) fn complex_arithmetic(
        &mut self,
        op: BinaryOp,
        left: Operand,
        right: Operand,
    ) -> Operand {
        let ty = self.type_of(&left);
        let [left, right] = [left, right].map(|operand| self.convert_number(operand, TypeId::COMPLEX128));
        if op == BinaryOp::Div {
            let quotient = self.runtime("complexDiv", [left, right]).remove(0);
            return self.convert_number(quotient, ty);
        }
        let ([a, b], [c, d]) = (self.complex_parts(left), self.complex_parts(right));
        let (real, imaginary) = if op == BinaryOp::Mul {
            let [ac, bd, ad, bc] =
                [(&a, &c), (&b, &d), (&a, &d), (&b, &c)].map(|(x, y)| self.binary(op, x.clone(), y.clone()));
            (self.binary(BinaryOp::Sub, ac, bd), self.binary(BinaryOp::Add, ad, bc))
        } else {
            (self.binary(op, a, c), self.binary(op, b, d))
        };
        self.complex(ty, real, imaginary)
    }
}
