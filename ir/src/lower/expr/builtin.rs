//! The predeclared functions.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::{Builtin, Mode, Type, TypeId};

use crate::Rule;
use crate::layout::Class;
use crate::lower::Lowerer;
use crate::lower::builder::{Word, int, type_word};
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
                self.copy(args, to, from)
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
                // A literal goes in as a C# string, which the runtime library then converts.
                let value = match self.info().constant(args[0].id).and_then(|value| value.as_bytes()) {
                    Some(bytes) if matches!(args[0].kind, ExprKind::Literal(_)) => {
                        self.charge_text(int(bytes.len() as u64), true);
                        let text = self.uncharged(|this| this.operand(&args[0]));
                        self.coerce(text, TypeId::ANY)
                    }
                    _ => self.converted(&args[0], TypeId::ANY),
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
                self.charge_header(&args[0], [1, 1, 1]);
                self.map_delete(map, key);
            }
            Builtin::Clear => {
                let value = self.operand(&args[0]);
                self.charge_header(&args[0], [1, 1, 1]);
                if self.is_map(&args[0]) {
                    drop(self.intrinsic("MapClear", [value]))
                } else {
                    self.clear_slice(value)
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
        let is_typed = self.has(Rule::TypedLengths) && matches!(self.program.under(ty), Type::Slice(_));
        self.charge_header(operand, [usize::from(!is_typed), 1, 1]);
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

    /// `len` of an array that may be C#'s default header: one that is an element of something.
    pub(super) fn unfolded_length(&mut self, constant: &'p Expr) -> Option<Operand> {
        let ExprKind::Call { func, args, .. } = &constant.kind else { return None };
        let is_length = matches!(self.info().mode(func.id), Mode::Builtin(Builtin::Len | Builtin::Cap));
        let array = args.first().filter(|array| is_length && matches!(array.kind, ExprKind::Index { .. }))?;
        let Class::Backed { len, .. } = self.layout(self.ty(array)).class else { return None };
        if self.has_lazy_backing(self.ty(array)) {
            return None;
        }
        let header = self.place(array);
        Some(self.header_length(header, len))
    }

    /// Go folds `len` of an array. C# asks the array, which boxes a named one and may make its backing.
    pub(super) fn charge_constant_lengths(&mut self, constant: &'p Expr) {
        match &constant.kind {
            _ if !self.is_metered() || self.has(Rule::InlineArrays) => {}
            ExprKind::Paren(operand) | ExprKind::Unary { operand, .. } => {
                self.charge_constant_lengths(operand)
            }
            ExprKind::Binary { left, right, .. } => {
                for operand in [left, right] {
                    self.at(operand.span, |this| this.charge_constant_lengths(operand));
                }
            }
            ExprKind::Call { func, args, .. } => match (self.info().mode(func.id), &args[..]) {
                (Mode::Type, [operand]) => self.charge_constant_lengths(operand),
                (Mode::Builtin(Builtin::Len | Builtin::Cap), [array])
                    if self.info().constant(array.id).is_none() =>
                {
                    let ty = self.ty(array);
                    let is_pointer = self.program.pointee(ty).is_some();
                    if matches!(self.program.ty(self.program.behind_pointer(ty)), Type::Named(_)) {
                        let mut place = self.indexable(array);
                        if !is_pointer {
                            self.charge_boxing(ty, 1);
                            let copy = self.load(place);
                            place = self.spill(copy);
                        }
                        self.backing(place);
                    }
                }
                _ => {}
            },
            _ => {}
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
        if self.info().mode(arg.id) != Mode::Type {
            let value = self.owned(arg, ty);
            return self.new_box(value);
        }
        let (pointer, contents) = self.empty_box(ty);
        self.construct(contents, self.constructed_by_new(arg, ty));
        pointer
    }

    /// The runtime library runs the constructor of whatever struct a type parameter stands for.
    pub(super) fn constructed_by_new(&self, arg: &Expr, ty: TypeId) -> TypeId {
        if self.layout(ty).class == Class::Struct { ty } else { self.written(arg) }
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
        for (index, value) in self.all_values(args).into_iter().enumerate() {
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
