//! Functions inside functions, and the delegates and display classes that C# makes for them.

use hashbrown::HashSet;
use zhbox_frontend::ast::{Expr, FuncLit, NodeId};
use zhbox_frontend::{ObjectId, Span, TypeId};

use crate::Rule;
use crate::lower::Lowerer;
use crate::lower::builder::{boolean, int};
use crate::lower::vars::Storage;
use crate::mir::{
    Const, Func, FuncInfo, FuncKind, Local, LocalData, Member, Object, Operand, Rvalue, UnaryOp,
};
use crate::plan::{Capture, CaptureMode, Delegate, Lambda};

/// What a nested function takes from the one around it.
#[derive(Default)]
pub(in crate::lower) struct Captures {
    vars: Vec<(ObjectId, Storage)>,
    /// Values that belong to no variable. The nested function gets its own operands for them, in order.
    pub operands: Vec<Operand>,
}

impl Captures {
    /// These values, and no variables.
    pub fn of(operands: Vec<Operand>) -> Self {
        Captures { vars: Vec::new(), operands }
    }
}

impl<'p> Lowerer<'_, 'p> {
    pub(in crate::lower) fn lambda(&self, node: NodeId) -> Option<&'p Lambda> {
        self.unit.plan?.lambda(node)
    }

    /// Captures variables: by value if that cannot be told from sharing them, or if go2cs takes a snapshot.
    pub(in crate::lower) fn capture(
        &mut self,
        vars: impl Iterator<Item = ObjectId>,
        lambda: Option<&Lambda>,
    ) -> Captures {
        let captures = lambda.into_iter().flat_map(|lambda| &lambda.captures);
        let is_copied = |capture: &&Capture| {
            capture.mode == CaptureMode::Snapshot && self.copies_shallowly(self.var_type(capture.var))
        };
        let snapshots: HashSet<_> = captures.filter(is_copied).map(|capture| capture.var).collect();
        let vars = vars.map(|var| match snapshots.contains(&var) {
            true => (var, self.snapshot_variable(var)),
            false => (var, self.vars[&var]),
        });
        Captures { vars: vars.collect(), operands: Vec::new() }
    }

    /// What a lambda that go2cs writes around an expression captures.
    pub(in crate::lower) fn capture_for(&mut self, lambda: &Lambda) -> Captures {
        self.capture(lambda.captures.iter().map(|capture| capture.var), Some(lambda))
    }

    fn snapshot_variable(&mut self, var: ObjectId) -> Storage {
        let place = self.var_place(var);
        let (ty, value) = (place.ty, self.load(place));
        let local = |operand: &Operand| operand.local().expect("a computed value is in a local");
        if !self.unit.uses.var(var).is_addressed {
            return Storage::Frame(local(&value));
        }
        // A method may change the snapshot, and the next call of the lambda sees that.
        let cell = self.new_cell(ty);
        let target = self.deref(cell.clone(), ty);
        self.store(target, value);
        Storage::Cell(local(&cell))
    }

    /// Lowers a nested function, and gives its func value. `build` gets [`Captures::operands`].
    pub(in crate::lower) fn closure<R>(
        &mut self,
        ty: TypeId,
        (suffix, kind, span): (String, FuncKind, Span),
        captures: Captures,
        build: impl FnOnce(&mut Lowerer<'_, 'p>, Vec<Operand>) -> R,
    ) -> (Operand, R) {
        let name = format!("{}{suffix}", self.module.info(self.func).name);
        self.named_closure(ty, (name, kind, span), captures, build)
    }

    /// The same, for a function that is not named after the one that it is in.
    pub(in crate::lower) fn named_closure<R>(
        &mut self,
        ty: TypeId,
        (name, kind, span): (String, FuncKind, Span),
        captures: Captures,
        build: impl FnOnce(&mut Lowerer<'_, 'p>, Vec<Operand>) -> R,
    ) -> (Operand, R) {
        let info = FuncInfo { name, span, kind, hand_owned: self.module.info(self.func).hand_owned };
        let func: Func = self.module.reserve(info);
        let mut inner = Lowerer::new(self.module, self.unit.clone(), func);
        let mut taken: Vec<Operand> = Vec::new();
        let outer_locals = &self.code.function.locals;
        let mut take = |inner: &mut Lowerer, outer: Local| {
            let LocalData { ty, name } = outer_locals[outer];
            let local = inner.local(ty, name);
            inner.code.function.captures.push(local);
            taken.push(outer.into());
            local
        };
        for (var, storage) in captures.vars {
            let local = take(&mut inner, storage.local());
            inner.code.function.locals[local].name = Some(self.program.object(var).name);
            inner.vars.insert(var, storage.through(local));
        }
        inner.frame.caches =
            self.frame.caches.iter().map(|&(class, flags)| (class, take(&mut inner, flags))).collect();
        let passed =
            |operand: Operand| operand.local().map_or(operand, |outer| take(&mut inner, outer).into());
        let operands = captures.operands.into_iter().map(passed).collect();

        let result = build(&mut inner, operands);
        let function = inner.finish();
        self.module.define(func, function);
        let value = match taken.is_empty() {
            true => Operand::Const(Const::Func(func), ty),
            false => self.eval(Rvalue::Closure { func, captures: taken }, ty),
        };
        (value, result)
    }

    pub(in crate::lower) fn func_literal(&mut self, expr: &'p Expr, literal: &'p FuncLit) -> Operand {
        let (unit, lambda) = (self.unit.clone(), self.lambda(expr.id));
        let copying = lambda.filter(|_| self.lacks(Rule::FixCaptureCopy));
        let captures = self.capture(unit.uses.free(expr.id).iter().copied(), copying);
        self.charge_delegate(expr.id);
        self.frame.literals += 1;
        let last = self.module.info(self.func).name.rsplit('.').next().unwrap_or_default();
        let is_nested = last.trim_start_matches("func").starts_with(|c: char| c.is_ascii_digit())
            && !self.module.info(self.func).name.ends_with(&format!(".init.{last}"));
        let suffix = format!(".{}{}", if is_nested { "" } else { "func" }, self.frame.literals);
        let vars = self.info().func_lit_vars(expr.id).expect("a checked literal has variables");
        let build = |inner: &mut Lowerer<'_, 'p>, _| inner.body(vars, &literal.body, None, Some(expr.id));
        self.closure(self.ty(expr), (suffix, FuncKind::Source, expr.span), captures, build).0
    }

    /// Charges for the delegate of the lambda at this node, if there is one and C# makes one now.
    pub(in crate::lower) fn charge_delegate(&mut self, node: NodeId) {
        let flags_of = |class| self.frame.caches.iter().rfind(|it| it.0 == class).map(|it| it.1);
        match self.lambda(node).map(|lambda| lambda.delegate) {
            Some(Delegate::Cached { class, slot }) if let Some(flags) = flags_of(class) => {
                let flag = self.unchecked(self.whole(flags), int(slot as u64), TypeId::BOOL);
                let is_made = self.load(flag.clone());
                let is_first = self.eval(Rvalue::Unary(UnaryOp::Not, is_made), TypeId::BOOL);
                self.when(is_first, |this| {
                    this.store(flag, boolean(true));
                    this.charge(Object::Delegate);
                });
            }
            Some(Delegate::Fresh | Delegate::Cached { .. }) => self.charge(Object::Delegate),
            Some(Delegate::LocalFunction | Delegate::Static) | None => {}
        }
    }

    /// Charges for the display classes that C# makes ahead of a statement.
    pub(in crate::lower) fn open_display_classes(&mut self, statement: NodeId) {
        for &span in self.unit.plan.map_or(&[][..], |plan| plan.delegates_before(statement)) {
            self.at(span, |this| this.charge(Object::Delegate));
        }
        for class in self.unit.plan.map_or(&[][..], |plan| plan.display_classes_before(statement)) {
            let concrete = |member: &Member| match *member {
                Member::Value(ty) => Member::Value(self.concrete(ty)),
                reference => reference,
            };
            let object = Object::DisplayClass(class.members.iter().map(concrete).collect());
            self.at(class.span, |this| this.charge(object));
            if class.caches > 0 {
                // Only a single cell can be kept in the frame.
                let count = (class.caches > 1).then(|| int(class.caches as u64));
                let flags = self.eval(Rvalue::New { ty: TypeId::BOOL, count }, TypeId::UNSAFE_POINTER);
                self.frame.caches.extend(flags.local().map(|flags| (class.id, flags)));
            }
        }
    }
}
