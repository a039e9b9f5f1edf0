//! Index and slice expressions.

use super::*;

/// What indexing a type yields.
#[derive(Clone, Copy)]
struct Indexing {
    /// The key of a map.
    key: Option<TypeId>,
    elem: TypeId,
    len: Option<u64>,
    mode: Mode,
}

impl<'a> Checker<'a> {
    /// `base[indices]`: an element, or an instance of something generic.
    pub(super) fn index(
        &mut self,
        expr: &'a Expr,
        base: &'a Expr,
        indices: &'a [Expr],
    ) -> Option<Operand<'a>> {
        let Some(mut x) = self.raw_expr(base, None) else {
            self.skim(indices);
            return None;
        };
        if x.mode == Mode::Type {
            return self.type_instance(expr, &x, indices).map(|ty| Operand::new(expr, Mode::Type, ty));
        }
        if x.generic.as_ref().is_some_and(|generic| generic.args.is_empty()) {
            return self.function_instance(Operand { expr, ..x }, indices);
        }
        self.require_instantiated(&mut x)?;
        self.require_single_value(&x)?;
        self.default_type(&mut x)?;
        let Some(Indexing { key, elem, len, mode }) = self.indexing(&x) else {
            return self.invalid_operation(&x, "cannot index");
        };
        if let Some(extra) = indices.get(1) {
            error!(self, extra.span, "invalid operation: more than one index")
        }
        match key {
            Some(key) => {
                _ = self.expr(&indices[0]).and_then(|mut index| self.assign(&mut index, key, "map index"))
            }
            None => _ = self.index_value(&indices[0], len),
        }
        Some(Operand::new(expr, mode, elem))
    }

    /// For a type parameter, all its types must be indexed alike.
    fn indexing(&self, x: &Operand) -> Option<Indexing> {
        let mut all: Option<Indexing> = None;
        let agree = self.program.all_types(x.ty, |ty| {
            let Some(one) = self.indexing_of(x, ty) else { return false };
            let all = all.get_or_insert(one);
            all.len = all.len.into_iter().chain(one.len).min();
            if one.mode == Mode::Value {
                all.mode = Mode::Value;
            }
            (all.key, all.elem) == (one.key, one.elem)
        });
        all.filter(|_| agree)
    }

    fn indexing_of(&self, x: &Operand, ty: TypeId) -> Option<Indexing> {
        let indexed = |elem, len, is_variable| {
            Some(Indexing {
                key: None,
                elem,
                len,
                mode: if is_variable { Mode::Variable } else { Mode::Value },
            })
        };
        match *self.program.under(ty) {
            Type::Basic(BasicKind::String) => {
                indexed(TypeId::BYTE, x.value.as_bytes().map(|s| s.len() as u64), false)
            }
            Type::Slice(elem) => indexed(elem, None, true),
            Type::Array { len, elem } => indexed(elem, Some(len), x.mode == Mode::Variable),
            Type::Pointer(_) => {
                self.program.array_behind(ty).and_then(|(len, elem)| indexed(elem, Some(len), true))
            }
            Type::Map { key, value } => {
                Some(Indexing { key: Some(key), elem: value, len: None, mode: Mode::MapIndex })
            }
            _ => None,
        }
    }

    /// Checks an index or a size, which must be below `bound`. Returns its value if it is a constant.
    pub(super) fn index_value(&mut self, expr: &'a Expr, bound: Option<u64>) -> Option<Option<u64>> {
        let mut x = self.expr(expr)?;
        self.require_integer(&mut x)?;
        if !x.is_constant() {
            return Some(None);
        }
        match (x.value.as_i64().map(u64::try_from), bound) {
            (None, _) => {
                error!(self, expr.span, "invalid argument: index {} overflows int", self.describe(&x))
            }
            (Some(Err(_)), _) => {
                error!(self, expr.span, "invalid argument: index {} must not be negative", self.describe(&x))
            }
            (Some(Ok(index)), Some(bound)) if index >= bound => {
                error!(self, expr.span, "invalid argument: index {index} out of bounds [0:{bound}]")
            }
            (Some(Ok(index)), _) => Some(Some(index)),
        }
    }

    pub(super) fn require_integer(&mut self, x: &mut Operand<'a>) -> Option<()> {
        self.convert_untyped(x, TypeId::INT)?;
        if self.program.all_basic(x.ty, BasicKind::is_integer) || self.program.is_invalid(x.ty) {
            return Some(());
        }
        error!(self, x.span(), "invalid argument: {} must be integer", self.describe(x))
    }

    pub(super) fn slice(
        &mut self,
        expr: &'a Expr,
        base: &'a Expr,
        bounds: [Option<&'a Expr>; 3],
    ) -> Option<Operand<'a>> {
        let (program, mut x) = (self.program, self.expr(base)?);
        self.default_type(&mut x)?;
        let core = program.core_string(x.ty).unwrap_or_default();
        let (ty, len) = match (program.ty(core), program.array_behind(core)) {
            (Type::Basic(BasicKind::String), _) if bounds[2].is_some() => {
                return self.invalid_operation(&x, "3-index slice of string");
            }
            (Type::Basic(BasicKind::String) | Type::Slice(_), _) => {
                (x.ty, x.value.as_bytes().map(|s| s.len() as u64))
            }
            (Type::Array { .. }, _) if x.mode != Mode::Variable => {
                return self.invalid_operation(&x, "cannot slice unaddressable value");
            }
            (_, Some((len, elem))) => (program.slice_of(elem), Some(len)),
            _ => return self.invalid_operation(&x, "cannot slice"),
        };
        let mut least = 0;
        for bound in bounds.into_iter().flatten() {
            match self.index_value(bound, len.map(|len| len + 1)).flatten() {
                Some(value) if value < least => {
                    error!(self, bound.span, "invalid slice indices: {value} < {least}")
                }
                value => least = value.unwrap_or(least),
            }
        }
        Some(Operand::value(expr, ty))
    }
}
