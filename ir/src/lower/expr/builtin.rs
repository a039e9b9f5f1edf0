//! The predeclared functions.

use zhbox_frontend::ast::Expr;
use zhbox_frontend::{Builtin, Mode, Type, TypeId};

use crate::layout::Class;
use crate::lower::prelude::*;
use crate::mir::{BinaryOp, Operand, Rvalue};

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        call: &'p Expr,
        args: &'p [Expr],
        spread: bool,
    ) -> Option<Operand> {
        let ty = self.ty(call);
        Some(match builtin {
            _ if builtin.is_unsafe() => self.unsafe_builtin(builtin, call, args),
            Builtin::Append => self.append(call, args, spread),
            Builtin::Len => self.length(&args[0], Word::Len),
            Builtin::Cap => self.length(&args[0], Word::Cap),
            Builtin::Make => self.make(call, &args[1..]),
            Builtin::New => self.new_variable(&args[0], self.elem(ty)),
            Builtin::Copy => {
                let [to, from] = self.pair(args);
                emit::slices::copy(self, args, to, from)
            }
            Builtin::Complex => {
                let [real, imaginary] = self.pair(args);
                self.complex(ty, real, imaginary)
            }
            Builtin::Real | Builtin::Imag => {
                let value = self.operand(&args[0]);
                let [real, imaginary] = self.complex_parts(value);
                if builtin == Builtin::Real { real } else { imaginary }
            }
            Builtin::Min | Builtin::Max => {
                let values = self.all_values(args).into_iter();
                values.reduce(|best, next| self.extreme(builtin, best, next, ty))?
            }
            Builtin::Recover => {
                emit::defers::recover(self);
                let depth = self.frame_depth();
                self.runtime("gorecover", [depth]).remove(0)
            }
            _ => {
                self.builtin_statement(builtin, args);
                return None;
            }
        })
    }

    fn builtin_statement(&mut self, builtin: Builtin, args: &'p [Expr]) {
        match builtin {
            Builtin::Panic => {
                let value = match emit::strings::panic_literal(self, &args[0]) {
                    Some(text) => self.coerce(text, TypeId::ANY),
                    None => self.converted(&args[0], TypeId::ANY),
                };
                self.raise("gopanic", [value]);
            }
            Builtin::Close => {
                let channel = self.operand(&args[0]);
                self.runtime("closechan", [channel]);
            }
            Builtin::Delete => {
                let [map, key] = self.pair(args);
                let key = self.coerce(key, self.key_and_value(self.type_of(&map)).0);
                emit::headers::delete(self, &args[0]);
                self.map_delete(map, key);
            }
            Builtin::Clear => {
                let value = self.operand(&args[0]);
                emit::headers::clear(self, &args[0]);
                if self.is_map(&args[0]) {
                    drop(self.intrinsic("MapClear", [value]))
                } else {
                    emit::slices::clear(self, value)
                }
            }
            _ => self.print(args, builtin == Builtin::Println),
        }
    }

    /// The arguments' values, which may all come from one call.
    pub(in crate::lower) fn all_values(&mut self, args: &'p [Expr]) -> Vec<Operand> {
        args.iter().flat_map(|arg| self.values(arg)).collect()
    }

    pub(super) fn pair(&mut self, args: &'p [Expr]) -> [Operand; 2] {
        self.all_values(args).try_into().expect("the checker wants two arguments")
    }

    fn length(&mut self, operand: &'p Expr, word: Word) -> Operand {
        let ty = self.ty(operand);
        if let Some((len, _)) = self.program.array_behind(ty) {
            self.operand(operand);
            return int(len);
        }
        emit::headers::measure(self, operand);
        match (self.program.under(ty), word) {
            (Type::Map { .. }, _) => {
                let map = self.operand(operand);
                self.map_len(map)
            }
            (Type::Chan { .. }, _) => {
                let channel = self.operand(operand);
                self.runtime(if matches!(word, Word::Len) { "chanlen" } else { "chancap" }, [channel])
                    .remove(0)
            }
            _ => {
                let place = self.place(operand).word(word);
                self.load(place)
            }
        }
    }

    fn make(&mut self, call: &'p Expr, sizes: &'p [Expr]) -> Operand {
        let ty = self.ty(call);
        if self.layout(ty).class == Class::Slice {
            return self.make_slice(call, sizes);
        }
        let size = sizes.first().map(|size| self.index(size));
        match *self.program.under(ty) {
            Type::Chan { elem, .. } => {
                self.runtime_as(ty, "makechan", [type_word(elem), size.unwrap_or(int(0))])
            }
            _ => self.make_map(ty, size),
        }
    }

    /// `new(T)`, or `new(value)`.
    fn new_variable(&mut self, arg: &'p Expr, ty: TypeId) -> Operand {
        let value = (self.info().mode(arg.id) != Mode::Type).then(|| self.owned(arg, ty));
        let (pointer, contents) = emit::boxes::new(self, ty);
        match value {
            Some(value) => self.store(contents, value),
            None => emit::arrays::construct_new(self, contents, arg),
        }
        pointer
    }

    fn extreme(&mut self, builtin: Builtin, best: Operand, next: Operand, ty: TypeId) -> Operand {
        let layout = self.layout(ty);
        if layout.class == Class::Float {
            return self.runtime_as(ty, &format!("f{}{}", builtin.name(), layout.size * 8), [best, next]);
        }
        let result = self.eval(Rvalue::Use(best), ty);
        let op = if builtin == Builtin::Min { BinaryOp::Lt } else { BinaryOp::Gt };
        let (is_better, place) = (self.compare(op, next.clone(), result.clone()), self.spill(result.clone()));
        self.when(is_better, |this| this.store(place, next));
        result
    }

    fn print(&mut self, args: &'p [Expr], is_line: bool) {
        let values = self.all_values(args);
        emit::strings::print(self, &values);
        for (index, value) in values.into_iter().enumerate() {
            if is_line && index > 0 {
                self.runtime("printsp", []);
            }
            let ty = self.type_of(&value);
            let (name, args) = match self.layout(ty).class {
                Class::Unsigned if self.program.basic(ty).is_some_and(|kind| kind.is_boolean()) => {
                    ("printbool", vec![value])
                }
                Class::Unsigned => ("printuint", vec![self.convert_number(value, TypeId::UINT64)]),
                Class::Signed => ("printint", vec![self.convert_number(value, TypeId::INT64)]),
                Class::Float => ("printfloat", vec![self.convert_number(value, TypeId::FLOAT64)]),
                Class::Complex => ("printcomplex", vec![self.convert_number(value, TypeId::COMPLEX128)]),
                Class::String => ("printstring", vec![value]),
                Class::Slice => ("printslice", vec![value]),
                Class::Interface => {
                    ("printiface", vec![self.word(&value, Word::Type), self.word(&value, Word::Value)])
                }
                Class::Address => ("printpointer", vec![value]),
                _ => return self.unsupported("printing an array or a struct"),
            };
            self.runtime(name, args);
        }
        if is_line {
            self.runtime("printnl", []);
        }
    }
}
