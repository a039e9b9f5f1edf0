//! Composite literals. Each is built in place, in storage that starts as zeros and that nothing else sees.

use zhbox_frontend::ast::{Element, Expr, ExprKind};
use zhbox_frontend::{Type, TypeId};

use crate::layout::Class;
use crate::lower::prelude::*;
use crate::mir::{Operand, Place};

/// From this many elements on, a literal of constant numbers is copied from an image.
const IMAGE_THRESHOLD: usize = 8;
/// How many times as long as its written elements an image may be.
const MAX_IMAGE_SPARSENESS: u64 = 16;

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn composite(&mut self, expr: &'p Expr) -> Operand {
        let ty = self.ty(expr);
        if self.program.pointee(ty).is_some() {
            let written =
                self.program.core_type(self.written(expr)).and_then(|core| self.program.pointee(core));
            let pointer = emit::addresses::of_literal(self, expr, written.unwrap_or_else(|| self.elem(ty)));
            return self.retype(pointer, ty);
        }
        let result = self.temp(ty);
        if matches!(self.layout(ty).class, Class::Struct | Class::Array { .. }) {
            self.store(result.clone(), zero(ty));
        }
        self.build_literal(result.clone(), expr, self.written(expr));
        self.read(result)
    }

    pub(in crate::lower) fn build_literal(&mut self, place: Place, expr: &'p Expr, written: TypeId) {
        let ExprKind::Composite { elements, .. } = &expr.kind else { unreachable!("the caller has checked") };
        match *self.program.under(place.ty) {
            Type::Struct(_) => self.build_struct(place, expr, elements, written),
            Type::Map { key, value } => self.build_map(place, elements, key, value),
            Type::Array { len, elem } if matches!(self.layout(place.ty).class, Class::Array { .. }) => {
                let first = self.borrow(place);
                self.fill(first, elem, len, elements);
            }
            Type::Array { len, .. } => {
                let data = self.literal_backing(place.ty, elements, Some(len)).0;
                self.store(place, data);
            }
            Type::Slice(_) => {
                let (data, len) = self.literal_backing(place.ty, elements, None);
                let slice = self.sequence(place.ty, data, int(len), Some(int(len)));
                self.store(place, slice);
            }
            _ => unreachable!("the checker wants a composite type here"),
        }
    }

    /// Gives a part of a literal its value.
    fn build_part(&mut self, place: Place, expr: &'p Expr) {
        let is_struct = self.layout(place.ty).class == Class::Struct && self.ty(expr) == place.ty;
        if is_struct && matches!(expr.kind, ExprKind::Composite { .. }) {
            return self.at(expr.span, |this| this.build_literal(place, expr, this.written(expr)));
        }
        let value = self.owned(expr, place.ty);
        self.store(place, value);
    }

    fn build_struct(&mut self, place: Place, literal: &Expr, elements: &'p [Element], written: TypeId) {
        let written = if self.program.fields(written).is_empty() { place.ty } else { written };
        let fields = self.program.fields(written);
        let mut is_given = vec![false; fields.len()];
        for (position, element) in elements.iter().enumerate() {
            let index =
                element.key.as_ref().and_then(|key| self.info().field_key(key.id)).unwrap_or(position);
            is_given[index] = !fields[index].name.is_blank();
            let field = self.field(place.clone(), index);
            if !is_given[index] {
                self.converted(&element.value, field.ty);
                continue;
            }
            emit::literals::given_field(self, literal, &field, &fields[index], &element.value);
            self.build_part(field.clone(), &element.value);
            // go2cs looks at the fields only of a literal that names its type.
            if matches!(literal.kind, ExprKind::Composite { ty: Some(_), .. }) {
                emit::funcs::give(self, &element.value, field.ty, |this| this.load(field));
            }
        }
        for index in (0..fields.len()).filter(|&index| !is_given[index]) {
            emit::literals::omitted_field(self, place.clone(), &fields[index], index, !elements.is_empty());
        }
    }

    fn build_map(&mut self, place: Place, elements: &'p [Element], key: TypeId, value: TypeId) {
        let hint = emit::maps::room_for_literal(self, elements.len());
        let map = self.make_map(place.ty, hint);
        let mut elements: Vec<&Element> = elements.iter().collect();
        // gc stores constant entries first, which shows when a computed key repeats one.
        if !emit::order::is_left_to_right(self) {
            let is_computed = |expr: &Expr| self.info().constant(expr.id).is_none();
            elements.sort_by_key(|it| it.key.iter().chain([&it.value]).any(is_computed));
        }
        for element in elements {
            let key = self.owned(element.key.as_ref().expect("the checker wants a key"), key);
            let value = self.owned(&element.value, value);
            let entry = self.map_insert(map.clone(), key);
            self.store(entry, value);
        }
        self.store(place, map);
    }

    /// The index of each element of an array or slice literal.
    pub(super) fn positions(
        &self,
        elements: &'p [Element],
    ) -> impl Iterator<Item = (u64, &'p Expr)> + use<'p> {
        let (info, mut next) = (self.info(), 0);
        elements.iter().map(move |element| {
            let key = element.key.as_ref().and_then(|key| info.constant(key.id)?.as_u64());
            next = key.unwrap_or(next) + 1;
            (next - 1, &element.value)
        })
    }

    /// The filled backing of a slice literal, or of an array literal of the given length; and its length.
    fn literal_backing(&mut self, ty: TypeId, elements: &'p [Element], len: Option<u64>) -> (Operand, u64) {
        let given = self.positions(elements).map(|(index, _)| index + 1).max().unwrap_or(0);
        let (elem, len) = (self.elem(ty), len.unwrap_or(given));
        emit::literals::run(self, ty, elements, given, len);
        let data = self.new_run(elem, int(len));
        self.fill(data.clone(), elem, len, elements);
        (data, len)
    }

    fn fill(&mut self, first: Operand, elem: TypeId, len: u64, elements: &'p [Element]) {
        let is_dense =
            elements.len() >= IMAGE_THRESHOLD && len <= MAX_IMAGE_SPARSENESS * elements.len() as u64;
        if is_dense && self.fill_from_image(&first, elem, len, elements).is_some() {
            return;
        }
        let first = self.spill(first);
        for (index, value) in self.positions(elements) {
            let element = self.unchecked(first.clone(), int(index), elem);
            self.build_part(element, value);
        }
    }
}
