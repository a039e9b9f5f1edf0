//! `append`.

use zhbox_frontend::ast::Expr;
use zhbox_frontend::types::Signature;
use zhbox_frontend::{Type, TypeId};

use crate::lower::prelude::*;
use crate::mir::{BinaryOp, Operand, Place, Rvalue};

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn append(&mut self, call: &'p Expr, args: &'p [Expr], spread: bool) -> Operand {
        let ty = self.ty(call);
        let elem = self.elem(ty);
        if !spread && let Some((slice, runes)) = emit::slices::appended_runes(self, args) {
            let runes = self.pack(self.program.slice_of(TypeId::INT32), runes);
            let text = self.runtime("runesToString", [runes]).remove(0);
            let len = self.word(&text, Word::Len);
            emit::slices::encode_runes(self, args, Some(len));
            emit::slices::append(self, &args[0], Some(args.len() - 1));
            return self.append_all(call, slice, text);
        }
        if !spread {
            let signature = Signature {
                params: [ty].into_iter().chain((1..self.arity(args)).map(|_| elem)).collect(),
                ..Default::default()
            };
            let mut values =
                self.argument_list(args, &signature, false, |this, _, arg, ty| this.owned(arg, ty));
            let slice = values.remove(0);
            emit::slices::encode_runes(self, args, None);
            emit::slices::append(self, &args[0], Some(values.len()));
            return self.extend(call, slice, int(values.len() as u64), |this, data, len| {
                for (offset, value) in (0..).zip(values) {
                    let index = if offset == 0 {
                        len.clone()
                    } else {
                        this.binary(BinaryOp::Add, len.clone(), int(offset))
                    };
                    let element = this.unchecked(data.clone(), index, elem);
                    emit::slices::store_element(this, element, value);
                }
            });
        }
        let slice = self.converted(&args[0], ty);
        emit::slices::append(self, &args[0], None);
        if let Some(len) = emit::slices::appended_length(self, &args[1], elem) {
            let count = self.checked_length(len, elem);
            let size = int(self.layout(elem).size);
            return self.extend(call, slice, count.clone(), |this, data, len| {
                let (start, bytes) = (this.offset(data, len, elem), this.binary(BinaryOp::Mul, count, size));
                this.intrinsic("Memclr", [start, bytes]);
            });
        }
        let source = self.operand(&args[1]);
        self.append_all(call, slice, source)
    }

    /// Appends the elements of a slice or a string.
    fn append_all(&mut self, call: &'p Expr, slice: Operand, source: Operand) -> Operand {
        let elem = self.elem(self.type_of(&slice));
        let (from, count) = (self.word(&source, Word::Data), self.word(&source, Word::Len));
        self.extend(call, slice, count.clone(), |this, data, len| {
            let to = this.offset(data, len, elem);
            emit::slices::move_elements(this, to, from, count, elem);
        })
    }

    /// The number of values in a list of arguments.
    fn arity(&self, args: &[Expr]) -> usize {
        match args.first().map(|first| self.program.ty(self.written(first))) {
            Some(Type::Tuple(types)) => types.len(),
            _ => args.len(),
        }
    }

    /// The `n` of `make([]T, n)`, with the check that `make` would make of it.
    fn checked_length(&mut self, len: &'p Expr, elem: TypeId) -> Operand {
        let count = self.index(len);
        let is_negative = self.compare_zero(BinaryOp::Lt, &count);
        self.when(is_negative, |this| {
            drop(this.runtime("makeslice", [type_word(elem), count.clone(), count.clone()]))
        });
        count
    }

    /// Makes room for `count` more elements, which `fill` stores, given the data word and the old length.
    fn extend(
        &mut self,
        call: &Expr,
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
        let grow = |this: &mut Self| {
            let grown =
                this.runtime("growslice", [result.clone(), needed.clone(), type_word(elem)]).remove(0);
            this.store(place.clone(), grown);
            emit::slices::grow(this, &result, len.clone());
        };
        self.when(is_full, |this| {
            emit::stack::appends::grow(this, call, place.clone(), needed.clone(), grow)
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
