//! `for` statements with a range clause.

use super::*;
use crate::ast::Range;

type Yielded = SmallVec<[TypeId; 2]>;

impl<'a> Checker<'a> {
    pub(super) fn range(&mut self, stmt: &'a Range) {
        let vars: SmallVec<[&Expr; 2]> = stmt.key.iter().chain(&stmt.value).collect();
        let targets: SmallVec<[_; 2]> =
            vars.iter().map(|var| if stmt.define { None } else { self.target(var) }).collect();
        let yielded = self.range_subject(&stmt.subject, targets.first().copied().flatten());
        if let Some((count, extra)) =
            yielded.as_ref().and_then(|types| Some((types.len(), vars.get(types.len())?)))
        {
            let permitted = if count == 0 { "no iteration variables" } else { "only one iteration variable" };
            error!(self, extra.span, "range over {} permits {permitted}", self.source(&stmt.subject))
        }
        let types = yielded.into_iter().flatten().chain(std::iter::repeat(TypeId::INVALID));
        for ((&var, target), ty) in vars.iter().zip(targets).zip(types) {
            match (var.as_ident(), target) {
                (Some(&name), _) if stmt.define => self.declare_var(name, ty),
                (None, _) if stmt.define => {
                    error!(self, var.span, "non-name {} on left side of :=", self.source(var))
                }
                (_, Some(target)) => _ = self.assign(&mut Operand::value(var, ty), target, "range clause"),
                (_, None) => {}
            }
        }
        if stmt.define && vars.iter().all(|var| var.is_blank()) {
            error!(self, vars[0].span, "no new variables on left side of :=")
        }
        self.block(&stmt.body);
    }

    /// The types of the values that ranging over `expr` yields. An untyped count takes the type of the `key`.
    fn range_subject(&mut self, expr: &'a Expr, key: Option<TypeId>) -> Option<Yielded> {
        let (program, mut x) = (self.program, self.expr(expr)?);
        if let Some(key) = key.filter(|_| matches!(x.ty, TypeId::UNTYPED_INT | TypeId::UNTYPED_RUNE)) {
            self.assign(&mut x, key, "range clause")?;
        }
        self.default_type(&mut x)?;
        let core = program.core_type(x.ty);
        let types =
            match (core.map(|core| program.ty(core)), core.and_then(|core| program.array_behind(core))) {
                (Some(Type::Basic(BasicKind::Invalid)), _) => return None,
                (Some(Type::Basic(BasicKind::String)), _) => &[TypeId::INT, TypeId::RUNE][..],
                (Some(Type::Basic(kind)), _) if kind.is_integer() => {
                    self.require(since::RANGE_OVER_INT, expr.span, "range over an integer");
                    &[x.ty]
                }
                (Some(&Type::Slice(elem)), _) | (_, Some((_, elem))) => &[TypeId::INT, elem],
                (Some(&Type::Map { key, value }), _) => &[key, value],
                (Some(Type::Chan { .. }), _) => &[self.channel_elem(&x, ChanDir::Recv)?],
                (Some(Type::Func(iterator)), _) => {
                    self.require(since::RANGE_OVER_FUNC, expr.span, "range over a function");
                    self.yielded_by(iterator).or_else(|| {
                        error!(
                            self,
                            expr.span,
                            "cannot range over {}: func must be func(yield func(...) bool)",
                            self.describe(&x)
                        )
                    })?
                }
                _ => return error!(self, expr.span, "cannot range over {}", self.describe(&x)),
            };
        Some(types.iter().copied().collect())
    }

    fn yielded_by(&self, iterator: &Signature) -> Option<&'a [TypeId]> {
        let ([callback], []) = (&*iterator.params, &*iterator.results) else { return None };
        let Type::Func(callback) = self.program.core(*callback)? else { return None };
        let [result] = *callback.results else { return None };
        let result =
            if self.version < since::PLAIN_BOOL_YIELD { self.program.underlying(result) } else { result };
        (callback.params.len() <= 2 && result == TypeId::BOOL).then_some(&callback.params)
    }
}
