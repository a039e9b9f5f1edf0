//! The events that [instruments](crate::instruments) ask for.

use zhbox_frontend::ast::Expr;
use zhbox_frontend::{Span, TypeId};

use crate::instruments::{BOOLEAN, NUMBER, STATEMENT, TEXT, encode};
use crate::lower::prelude::*;
use crate::mir::{Operand, Rvalue};

impl Lowerer<'_, '_> {
    fn is_traced(&self, span: Span) -> bool {
        self.emission.instruments.is_some_and(|instruments| instruments.traces(span))
    }

    fn send_event(&mut self, kind: &str, span: Span, string: Operand, number: Operand) {
        self.intrinsic("Event", [text(kind.as_bytes()), text(encode(span).as_bytes()), string, number]);
    }

    pub(super) fn trace_statement(&mut self) {
        if self.is_traced(self.frame.code.span) {
            self.send_event(STATEMENT, self.frame.code.span, text(b""), int(0));
        }
    }

    /// Reports a value that is no constant, if its type means the same under all rules.
    pub(super) fn trace_values(&mut self, expr: &Expr, values: &[Operand]) {
        let [value @ Operand::Local(_)] = values else { return };
        if !self.is_traced(expr.span) {
            return;
        }
        match self.program.basic(self.type_of(value)) {
            Some(kind) if kind.is_string() => self.send_event(TEXT, expr.span, value.clone(), int(0)),
            Some(kind) if kind.is_integer() && self.type_of(value) != TypeId::UINTPTR => {
                let number = self.convert_number(value.clone(), TypeId::INT64);
                self.send_event(NUMBER, expr.span, text(b""), number);
            }
            Some(kind) if kind.is_boolean() => {
                let byte = self.eval(Rvalue::Use(value.clone()), TypeId::BYTE);
                let number = self.convert_number(byte, TypeId::INT64);
                self.send_event(BOOLEAN, expr.span, text(b""), number);
            }
            _ => {}
        }
    }
}
