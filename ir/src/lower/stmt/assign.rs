//! Assignments and definitions.

use zhbox_frontend::ast::{self, Expr, ExprKind};
use zhbox_frontend::{Mode, ObjectId, TypeId, Value};

use crate::lower::prelude::*;
use crate::mir::{Indexed, Operand, Place, Root, Step};

/// The left side of an assignment, with its operands evaluated.
pub(super) enum Destination {
    Blank,
    New(ObjectId),
    Place(Place),
    Entry {
        map: Operand,
        key: Operand,
    },
    /// An entry of whichever map is in this place when the value is stored.
    EntryAt {
        map: Place,
        key: Operand,
    },
}

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn assignment(&mut self, targets: &'p [Expr], exprs: &'p [Expr]) {
        if emit::order::assigns_one_by_one(self, targets, exprs) {
            return targets
                .chunks(1)
                .zip(exprs.chunks(1))
                .for_each(|(target, expr)| self.assignment(target, expr));
        }
        if targets.len() == exprs.len() {
            self.order(targets.iter().chain(exprs));
        } else {
            self.order(targets);
        }
        let types: Vec<_> = targets.iter().map(|target| self.target_type(target)).collect();
        let has_calls = exprs.iter().any(|expr| self.has_effects(expr));
        let destinations: Vec<_> =
            (0..targets.len()).map(|index| self.destination_among(targets, index, has_calls)).collect();
        targets
            .iter()
            .zip(exprs)
            .for_each(|(target, expr)| emit::headers::widen(self, expr, self.written(target)));
        if let ([Destination::Place(place)], [expr]) = (&destinations[..], exprs)
            && emit::overwriting::needs_no_clone(self, expr, place.ty)
        {
            self.order(exprs);
            return emit::overwriting::assign_from(self, place.clone(), expr);
        }
        let mut values = self.right_side(exprs, &types);
        if targets.len() > 1 {
            values = values.into_iter().map(|value| self.snapshot(value)).collect();
        }
        for ((target, destination), value) in targets.iter().zip(destinations).zip(values) {
            self.at_access(target, |this| this.put(destination, value));
        }
    }

    /// The destination of one of a statement's targets, which the others and the right side cannot move.
    fn destination_among(&mut self, targets: &'p [Expr], index: usize, has_calls: bool) -> Destination {
        let (earlier, target) = (&targets[..index], &targets[index]);
        if let ExprKind::Index { base, indices } = &target.kind
            && self.info().mode(target.id) == Mode::MapIndex
            && emit::order::reads_map_last(self, earlier, has_calls)
        {
            let (map, key) = (self.place(base), self.key_and_value(self.ty(base)).0);
            let (map, key) = (self.pin(map), emit::keys::key(self, &indices[0], key));
            return Destination::EntryAt { map, key: self.snapshot(key) };
        }
        match self.destination(target) {
            Destination::Place(place)
                if has_calls && emit::order::finds_storage_first(self)
                    || emit::order::checks_target_first(self, earlier, target) =>
            {
                Destination::Place(self.pin(place))
            }
            destination if targets.len() > 1 => self.freeze(destination),
            destination => destination,
        }
    }

    /// The type that a target takes. `_` has none, and gives [`TypeId::INVALID`].
    pub(super) fn target_type(&self, target: &Expr) -> TypeId {
        if target.is_blank() { TypeId::INVALID } else { self.ty(target) }
    }

    /// One value for each type, from as many expressions or from one that has several values.
    pub(in crate::lower) fn right_side(&mut self, exprs: &'p [Expr], types: &[TypeId]) -> Values {
        if exprs.len() == types.len() {
            self.order(exprs);
            let value =
                |(expr, &ty)| if ty == TypeId::INVALID { self.operand(expr) } else { self.owned(expr, ty) };
            return exprs.iter().zip(types).map(value).collect();
        }
        let expr = exprs[0].unparen();
        let values = if matches!(expr.kind, ExprKind::Call { .. }) {
            self.order([expr]);
            self.values(expr)
        } else {
            self.order_operands(expr);
            self.at(expr.span, |this| this.comma_ok(expr))
        };
        values.into_iter().zip(types).map(|(value, &ty)| self.coerce(value, ty)).collect()
    }

    pub(super) fn destination(&mut self, target: &'p Expr) -> Destination {
        let target = target.unparen();
        match (&target.kind, self.info().def(target.id)) {
            _ if target.is_blank() => Destination::Blank,
            (_, Some(var)) => Destination::New(var),
            (ExprKind::Index { base, indices }, _) if self.info().mode(target.id) == Mode::MapIndex => {
                let (map, key) = self.map_and_key(base, &indices[0]);
                Destination::Entry { map, key }
            }
            _ => Destination::Place(self.writable_place(target)),
        }
    }

    /// Reads the operands of a destination now, so that earlier assignments of a tuple do not move it.
    fn freeze(&mut self, destination: Destination) -> Destination {
        match destination {
            Destination::Entry { map, key } => {
                Destination::Entry { map: self.snapshot(map), key: self.snapshot(key) }
            }
            Destination::Place(place) => Destination::Place(self.freeze_place(place)),
            other => other,
        }
    }

    pub(in crate::lower) fn freeze_place(&mut self, mut place: Place) -> Place {
        for step in &mut place.steps {
            if let Step::Index { index, .. } = step {
                *index = self.snapshot(index.clone());
            }
        }
        let Some(last) = place.steps.iter().rposition(Step::is_indirect) else { return place };
        let holder_ty = match place.steps[last] {
            Step::Index { of: Indexed::Sequence, .. } => TypeId::STRING,
            _ => TypeId::UNSAFE_POINTER,
        };
        let holder = self.load(Place { root: place.root, steps: place.steps[..last].into(), ty: holder_ty });
        let root = Root::Local(holder.local().expect("a loaded value is in a local"));
        Place { root, steps: place.steps[last..].into(), ty: place.ty }
    }

    /// Takes a place's address now, so that a call cannot move it.
    fn pin(&mut self, place: Place) -> Place {
        if !place.steps.iter().any(|step| !matches!(step, Step::Field { .. })) {
            return place;
        }
        let ty = place.ty;
        let address = self.borrow(place);
        self.deref(address, ty)
    }

    /// Stores a value that nothing else will read, and that already has the destination's type.
    pub(super) fn put(&mut self, destination: Destination, value: Operand) {
        match destination {
            Destination::Blank => {}
            Destination::New(var) => self.define(var, value),
            Destination::Place(place) => emit::overwriting::assign(self, place, value),
            Destination::Entry { map, key } => {
                let entry = self.map_insert(map, key);
                self.store(entry, value);
            }
            Destination::EntryAt { map, key } => {
                let map = self.read(map);
                self.put(Destination::Entry { map, key }, value);
            }
        }
    }

    /// `x op= y`, or without a right side `x++` and `x--`.
    pub(super) fn op_assign(&mut self, op: ast::BinaryOp, target: &'p Expr, right: Option<&'p Expr>) {
        self.order([target].into_iter().chain(right));
        let ty = self.ty(target);
        let right_value = |this: &mut Self| match right {
            Some(right) if op.is_shift() => {
                let count = this.right_operand(op, right, ty);
                emit::promotion::count_of_assignment(this, target, count, right)
            }
            Some(right) => this.right_operand(op, right, ty),
            None => this.constant(&Value::Int(1), ty),
        };
        let operands = right.as_slice();
        match self.destination(target) {
            Destination::Place(mut place) => {
                if emit::order::finds_storage_first(self)
                    && right.is_some_and(|right| self.has_effects(right))
                {
                    place = self.pin(place);
                    let left = self.load(place.clone());
                    let right = right_value(self);
                    let result = self.arithmetic(op, left, right, operands);
                    return self.store(place, result);
                }
                let (right, left) = (right_value(self), self.read(place.clone()));
                let result = self.arithmetic(op, left, right, operands);
                self.store(place, result);
            }
            Destination::Entry { map, key } => {
                let right = right_value(self);
                // A division that panics leaves no new key behind. A shift does.
                if matches!(op, ast::BinaryOp::Div | ast::BinaryOp::Rem)
                    || emit::keys::are_charged(self, &key)
                {
                    let left = self.map_lookup(map.clone(), key.clone()).0;
                    let result = self.arithmetic(op, left, right, operands);
                    return self.put(Destination::Entry { map, key }, result);
                }
                let entry = self.map_insert(map, key);
                let left = self.load(entry.clone());
                let result = self.arithmetic(op, left, right, operands);
                self.store(entry, result);
            }
            _ => unreachable!("the checker wants a variable here"),
        }
    }

    /// Assigns values that a statement itself produces, as `range` and `select` do.
    pub(super) fn assign_pair(&mut self, pairs: Vec<(&'p Expr, Operand)>) {
        self.order(pairs.iter().map(|pair| pair.0));
        let destinations: Vec<_> = pairs
            .iter()
            .map(|pair| {
                let destination = self.destination(pair.0);
                self.freeze(destination)
            })
            .collect();
        for (destination, (target, value)) in destinations.into_iter().zip(pairs) {
            let value = self.coerce(value, self.target_type(target));
            self.put(destination, value);
        }
    }
}
