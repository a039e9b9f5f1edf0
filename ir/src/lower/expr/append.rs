//! `append`.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::types::Signature;
use zhbox_frontend::{Builtin, Mode, Type, TypeId};

use crate::Rule;
use crate::lower::Lowerer;
use crate::lower::builder::{Word, int, type_word};
use crate::mir::{BinaryOp, Operand, Place, Rvalue};

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn append(&mut self, call: &'p Expr, args: &'p [Expr], spread: bool) -> Operand {
        let ty = self.ty(call);
        let elem = self.elem(ty);
        if !spread {
            let signature = Signature {
                params: [ty].into_iter().chain((1..self.arity(args)).map(|_| elem)).collect(),
                ..Default::default()
            };
            let mut values =
                self.argument_list(args, &signature, false, |this, _, arg, ty| this.owned(arg, ty));
            let slice = values.remove(0);
            self.charge_header(&args[0], [2, 1, 2]);
            if !self.has(Rule::SpanAppend)
                && matches!(self.program.ty(self.written(&args[0])), Type::Named(_) | Type::Param(_))
            {
                self.charge_backing(elem, int(values.len() as u64), false);
            }
            return self.extend(slice, int(values.len() as u64), |this, data, len| {
                for (offset, value) in (0..).zip(values) {
                    let index = if offset == 0 {
                        len.clone()
                    } else {
                        this.binary(BinaryOp::Add, len.clone(), int(offset))
                    };
                    let element = this.unchecked(data.clone(), index, elem);
                    if this.assigns_in_place(elem) {
                        let source = this.spill(value);
                        this.overwrite(element, source);
                    } else {
                        this.store(element, value);
                    }
                }
            });
        }
        let slice = self.converted(&args[0], ty);
        self.charge_header(&args[0], [2, 1, 2]);
        if let Some(count) = self.length_of_make(&args[1], elem) {
            let size = int(self.layout(elem).size);
            return self.extend(slice, count.clone(), |this, data, len| {
                let (start, bytes) = (this.offset(data, len, elem), this.binary(BinaryOp::Mul, count, size));
                this.intrinsic("Memclr", [start, bytes]);
            });
        }
        let source = self.operand(&args[1]);
        let (from, count) = (self.word(&source, Word::Data), self.word(&source, Word::Len));
        self.extend(slice, count.clone(), |this, data, len| {
            let to = this.offset(data, len, elem);
            this.move_elements(to, from, count, elem);
        })
    }

    /// The number of values in a list of arguments.
    fn arity(&self, args: &[Expr]) -> usize {
        match args.first().map(|first| self.program.ty(self.written(first))) {
            Some(Type::Tuple(types)) => types.len(),
            _ => args.len(),
        }
    }

    /// The `n` of a `make([]T, n)` that `append-make` does not allocate.
    fn length_of_make(&mut self, source: &'p Expr, elem: TypeId) -> Option<Operand> {
        let ExprKind::Call { func, args, .. } = &source.unparen().kind else { return None };
        let is_make = self.info().mode(func.id) == Mode::Builtin(Builtin::Make) && args.len() == 2;
        if !is_make || !self.is_converted() || !self.has(Rule::AppendMake) || self.needs_construction(elem) {
            return None;
        }
        let count = self.index(&args[1]);
        let is_negative = self.compare_zero(BinaryOp::Lt, &count);
        self.when(is_negative, |this| {
            drop(this.runtime("makeslice", [type_word(elem), count.clone(), count.clone()]))
        });
        Some(count)
    }

    /// Makes room for `count` more elements, which `fill` stores, given the data word and the old length.
    fn extend(
        &mut self,
        slice: Operand,
        count: Operand,
        fill: impl FnOnce(&mut Self, Place, Operand),
    ) -> Operand {
        let ty = self.type_of(&slice);
        let elem = self.elem(ty);
        let result = self.eval(Rvalue::Use(slice), ty);
        let place = self.spill(result.clone());
        let len = self.word(&result, Word::Len);
        let needed = self.eval(Rvalue::Binary(BinaryOp::Add, len.clone(), count), TypeId::INT);
        let cap = self.word(&result, Word::Cap);
        let unsigned = [needed.clone(), cap].map(|size| self.retype(size, TypeId::UINT));
        let is_full = self.compare(BinaryOp::Gt, unsigned[0].clone(), unsigned[1].clone());
        self.when(is_full, |this| {
            let grown =
                this.runtime("growslice", [result.clone(), needed.clone(), type_word(elem)]).remove(0);
            this.store(place.clone(), grown);
            if this.is_metered() {
                let cap = this.word(&result, Word::Cap);
                this.charge_backing(elem, cap, true);
            }
            this.unshare(place.clone().word(Word::Data), len.clone(), elem);
        });
        fill(self, place.clone().word(Word::Data), len);
        self.store(place.word(Word::Len), needed);
        result
    }

    /// The address of an element, which may lie just past the end.
    fn offset(&mut self, data: Place, index: Operand, elem: TypeId) -> Operand {
        let (data, bytes) = (self.load(data), self.binary(BinaryOp::Mul, index, int(self.layout(elem).size)));
        self.binary(BinaryOp::Add, data, bytes)
    }
}
