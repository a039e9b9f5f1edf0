//! The functions of package `unsafe`.

use zhbox_frontend::Builtin;
use zhbox_frontend::ast::Expr;

use crate::lower::prelude::*;
use crate::mir::{BinaryOp, Operand};

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn unsafe_builtin(&mut self, builtin: Builtin, call: &'p Expr, args: &'p [Expr]) -> Operand {
        let (ty, program) = (self.ty(call), self.program);
        let size = |bytes| bits(bytes, ty);
        match builtin {
            Builtin::Sizeof => {
                emit::unsafe_ops::size_of(self, self.ty(&args[0]));
                size(program.size_of(self.ty(&args[0])))
            }
            Builtin::Alignof => size(program.align_of(self.ty(&args[0]))),
            Builtin::Offsetof => size(self.offset_of(args[0].unparen())),
            Builtin::Add => {
                let [pointer, offset] = self.pair(args);
                let offset = self.widen(offset);
                emit::unsafe_ops::add(self, &pointer);
                self.binary(BinaryOp::Add, pointer, offset)
            }
            Builtin::Slice => {
                let [pointer, len] = self.pair(args);
                let (pointer, len) = (emit::nil::plain(self, pointer), self.widen(len));
                self.runtime(
                    "unsafeSliceCheck",
                    [pointer.clone(), len.clone(), int(self.layout(self.elem(ty)).size)],
                );
                emit::unsafe_ops::slice(self, &args[0], &len);
                self.sequence(ty, pointer, len.clone(), Some(len))
            }
            Builtin::String => {
                let [pointer, len] = self.pair(args);
                let (pointer, len) = (emit::nil::plain(self, pointer), self.widen(len));
                self.runtime("unsafeStringCheck", [pointer.clone(), len.clone()]);
                let data = emit::unsafe_ops::string(self, pointer, &len);
                self.sequence(ty, data, len, None)
            }
            _ => {
                let value = self.operand(&args[0]);
                emit::unsafe_ops::data(self, &args[0], &value);
                let data = self.word(&value, Word::Data);
                self.retype(data, ty)
            }
        }
    }

    fn offset_of(&self, selector: &'p Expr) -> u64 {
        let selection = self.info().selection(selector.id).expect("the checker wants a field");
        let receiver = self.concrete(selection.receiver);
        let mut owner = self.program.behind_pointer(receiver);
        let step = |index: usize| {
            let offset = self.program.field_offsets(owner)[index];
            owner = self.program.fields(owner)[index].ty;
            offset
        };
        field_path(&selection.member).map(step).sum()
    }
}
