//! Composite literals.

use hashbrown::{HashMap, HashSet};

use super::*;
use crate::ast::Element;

/// Structs with more fields than this get a table for finding them by name.
const MAX_SCANNED_FIELDS: usize = 64;

impl<'a> Checker<'a> {
    pub(super) fn composite(
        &mut self,
        expr: &'a Expr,
        syntax: Option<&'a Expr>,
        elements: &'a [Element],
        hint: Option<TypeId>,
    ) -> Option<Operand<'a>> {
        let program = self.program;
        let (ty, base) = match (syntax, hint) {
            (Some(syntax @ Expr { kind: ExprKind::ArrayType { len: None, elem }, .. }), _) => {
                let elem = self.var_type(elem);
                let ty = program.array_of(self.indexed_elements(elements, elem, None), elem);
                self.record(syntax.id, &Operand::new(syntax, Mode::Type, ty));
                return Some(Operand::value(expr, ty));
            }
            (Some(syntax), _) => {
                let ty = self.ty(syntax);
                (ty, ty)
            }
            (None, Some(hint)) => {
                (hint, program.core_type(hint).and_then(|core| program.pointee(core)).unwrap_or(hint))
            }
            (None, None) => return error!(self, expr.span, "missing type in composite literal"),
        };
        match program.core(base) {
            Some(Type::Struct(fields)) if elements.first().is_some_and(|first| first.key.is_none()) => {
                self.positional_fields(expr, base, fields, elements);
            }
            Some(Type::Struct(fields)) => self.keyed_fields(base, fields, elements),
            Some(&Type::Array { len, elem }) => _ = self.indexed_elements(elements, elem, Some(len)),
            Some(&Type::Slice(elem)) => _ = self.indexed_elements(elements, elem, None),
            Some(&Type::Map { key, value }) => self.map_elements(elements, key, value),
            _ => {
                self.skim(elements.iter().map(|element| &element.value));
                if program.is_invalid(base) {
                    return None;
                }
                return error!(self, expr.span, "invalid composite literal type {}", self.show(ty));
            }
        }
        Some(Operand::value(expr, ty))
    }

    fn field_value(&mut self, value: &'a Expr, ty: TypeId) {
        self.expr(value).and_then(|mut x| self.assign(&mut x, ty, "struct literal"));
    }

    fn positional_fields(&mut self, expr: &Expr, ty: TypeId, fields: &[Field], elements: &'a [Element]) {
        for (index, Element { key, value }) in elements.iter().enumerate() {
            match (key, fields.get(index)) {
                (Some(key), _) => {
                    error!(self, key.span, "mixture of field:value and value elements in struct literal")
                }
                (_, None) => {
                    return error!(
                        self,
                        value.span,
                        "too many values in struct literal of type {}",
                        self.show(ty)
                    );
                }
                (_, Some(field)) if field.package != self.package_of(field.name) => {
                    let (name, ty) = (field.name, self.show(ty));
                    error!(
                        self,
                        value.span,
                        "implicit assignment to unexported field {name} in struct literal of type {ty}"
                    )
                }
                (_, Some(field)) => self.field_value(value, field.ty),
            }
        }
        if elements.len() < fields.len() {
            error!(self, expr.span.last_byte(), "too few values in struct literal of type {}", self.show(ty))
        }
    }

    fn keyed_fields(&mut self, ty: TypeId, fields: &[Field], elements: &'a [Element]) {
        let table: Option<HashMap<_, _>> = (fields.len().min(elements.len()) > MAX_SCANNED_FIELDS)
            .then(|| fields.iter().enumerate().map(|(index, field)| (field.name, index)).collect());
        let find = |name: Symbol| match &table {
            Some(table) => table.get(&name).copied(),
            None => fields.iter().position(|field| field.name == name),
        };
        let mut is_set: SmallVec<[bool; 32]> =
            smallvec::smallvec![false; if elements.is_empty() { 0 } else { fields.len() }];
        for Element { key, value } in elements {
            let Some(key) = key else {
                let () =
                    error!(self, value.span, "mixture of field:value and value elements in struct literal");
                continue;
            };
            let name = key.as_ident().map(|ident| ident.name).filter(|name| !name.is_blank());
            match name.and_then(find) {
                Some(index) if fields[index].package == self.package_of(fields[index].name) => {
                    self.node_mut(key.id).link = Link::FieldKey(index as u32);
                    self.field_value(value, fields[index].ty);
                    if std::mem::replace(&mut is_set[index], true) {
                        error!(
                            self,
                            key.span, "duplicate field name {} in struct literal", fields[index].name
                        )
                    }
                }
                found => {
                    let problem = if found.is_some() { "cannot refer to unexported" } else { "unknown" };
                    let () = error!(
                        self,
                        key.span,
                        "{problem} field {} in struct literal of type {}",
                        self.source(key),
                        self.show(ty)
                    );
                    self.skim([value]);
                }
            }
        }
    }

    fn element(&mut self, expr: &'a Expr, ty: TypeId, context: &str) -> Option<Operand<'a>> {
        let mut x = self.hinted_expr(expr, Some(ty))?;
        self.assign(&mut x, ty, context).map(|()| x)
    }

    /// Checks the elements of an array or a slice, and returns the length that they need.
    fn indexed_elements(&mut self, elements: &'a [Element], elem: TypeId, len: Option<u64>) -> u64 {
        let mut seen = elements.iter().any(|element| element.key.is_some()).then(HashSet::new);
        let (mut next, mut needed) = (0u64, 0);
        for Element { key, value } in elements {
            let index = match (key, len) {
                (Some(key), _) => self.index_value(key, len).and_then(|index| {
                    index.or_else(|| {
                        error!(self, key.span, "index {} must be integer constant", self.source(key))
                    })
                }),
                (None, Some(len)) if next >= len => {
                    error!(self, value.span, "index {next} is out of bounds (>= {len})")
                }
                (None, _) => Some(next),
            };
            if let (Some(index), Some(seen)) = (index, &mut seen)
                && !seen.insert(index)
            {
                error!(
                    self,
                    key.as_ref().unwrap_or(value).span,
                    "duplicate index {index} in array or slice literal"
                )
            }
            next = index.unwrap_or(next) + 1;
            needed = needed.max(next);
            self.element(value, elem, "array or slice literal");
        }
        needed
    }

    fn map_elements(&mut self, elements: &'a [Element], key_type: TypeId, value_type: TypeId) {
        let mut seen = HashSet::with_capacity(elements.len());
        for Element { key, value } in elements {
            match key.as_ref().map(|key| self.element(key, key_type, "map literal")) {
                None => error!(self, value.span, "missing key in map literal"),
                Some(Some(x)) if x.is_constant() && !seen.insert((x.ty, x.value.clone())) => {
                    error!(self, x.span(), "duplicate key {} in map literal", x.value)
                }
                _ => {}
            }
            self.element(value, value_type, "map literal");
        }
    }
}
