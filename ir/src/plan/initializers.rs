//! When a package's variables are set. C# runs field initialisers in the order of the text, and go2cs moves those
//! that this could upset to the static constructor, which runs after them all.

use hashbrown::{HashMap, HashSet};
use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::{InitId, Mode, ObjectId, ObjectKind, PackageId, Span, Type, VarKind};

use super::hoisting::mentioned_funcs;
use super::tree::{Tree, call_parts};
use super::{Planner, Unit};

/// A package's initialisers and the functions that they reach, by what they mention.
#[derive(Default)]
struct Mentions {
    /// The units that mention a function, or a variable of an initialiser.
    users: HashMap<Unit, Vec<Unit>>,
    /// Where a static field is declared, and a unit that mentions it.
    fields: Vec<(Span, Unit)>,
    /// The functions that read a hoisted literal.
    hoisting: Vec<Unit>,
    /// The initialisers that spread several results into a call, which needs a field of its own.
    spreading: HashSet<InitId>,
}

impl Planner<'_> {
    /// The initialisers of a package in the order that C# runs them.
    pub fn initializer_order(&self, package: PackageId) -> Vec<InitId> {
        let program = self.program;
        let mentions = self.mentions_of_initializers(package);
        let moved = mentions.moved(|init| program.object(program.initializer(init).vars[0]).span);
        let is_named = |&var: &ObjectId| !program.object(var).name.is_blank();
        let is_moved = |init: &InitId| {
            moved.contains(&Unit::Init(*init))
                && program.initializer(*init).vars.iter().any(is_named)
                && !mentions.spreading.contains(init)
        };
        let in_place = program.initializers(package).iter().copied().filter(|init| !is_moved(init));
        in_place.chain(program.init_order(package).iter().copied().filter(is_moved)).collect()
    }

    /// The initialisers that make calls and yet never run. .NET sets a class's fields when one of them is first
    /// used, unless it has a static constructor.
    pub fn dormant_initializers(&self, package: PackageId) -> Vec<InitId> {
        let (program, plan) = (self.program, self.package(package));
        let is_func = |unit: Unit| matches!(unit, Unit::Func(_));
        let may_be_used = |&object: &ObjectId| {
            let name = program.object(object).name;
            self.is_static_field(object)
                && !name.is_blank()
                && (name.is_exported() || plan.units_containing(name.as_str()).any(is_func))
        };
        let mut calling = program.initializers(package).to_vec();
        if program.package_objects(package).iter().any(may_be_used) {
            return Vec::new();
        }
        calling.retain(|&init| {
            let tree = Tree::new(program, Unit::Init(init));
            let is_call =
                |expr: &Expr| call_parts(expr).is_some_and(|it| tree.info.mode(it.0.id) != Mode::Type);
            program.init_diagnostics(init).is_empty() && tree.exprs().any(is_call)
        });
        let is_woken = || {
            let position = |init| program.object(program.initializer(init).vars[0]).span;
            plan.units().any(|unit| self.reads_hoisted_text(unit))
                || !self.mentions_of_initializers(package).moved(position).is_empty()
        };
        if calling.is_empty() || is_woken() { Vec::new() } else { calling }
    }

    fn mentions_of_initializers(&self, package: PackageId) -> Mentions {
        let (program, mut mentions) = (self.program, Mentions::default());
        let mut pending: Vec<_> =
            program.initializers(package).iter().map(|&init| Unit::Init(init)).collect();
        let mut seen: HashSet<_> = pending.iter().copied().collect();
        while let Some(unit) = pending.pop() {
            if !self.is_sound(unit) {
                continue;
            }
            let tree = Tree::new(program, unit);
            let objects = tree.exprs().filter_map(|expr| tree.info.object(expr.id));
            let is_own = |&object: &ObjectId| program.object(object).package == Some(package);
            let fields: HashSet<_> = objects.filter(is_own).filter(|&it| self.is_static_field(it)).collect();
            mentions.fields.extend(fields.iter().map(|&field| (program.object(field).span, unit)));
            let inits = fields.iter().filter(|&&it| program.object(it).var_kind().is_some());
            let inits = inits.filter_map(|&var| program.initializer_of(var)).map(Unit::Init);
            let funcs = mentioned_funcs(&tree).into_iter().filter(|&it| program.func(it).package == package);
            for mentioned in inits.chain(funcs.map(Unit::Func)) {
                mentions.users.entry(mentioned).or_default().push(unit);
                pending.extend(seen.insert(mentioned).then_some(mentioned));
            }
            match unit {
                Unit::Init(init) if spreads(&tree) => drop(mentions.spreading.insert(init)),
                _ => mentions.hoisting.extend(self.reads_hoisted_text(unit).then_some(unit)),
            }
        }
        mentions.fields.sort_by_key(|field| field.0);
        mentions
    }

    fn is_sound(&self, unit: Unit) -> bool {
        match unit {
            Unit::Init(init) => self.program.init_diagnostics(init).is_empty(),
            Unit::Func(func) => self.program.body(func).diagnostics.is_empty(),
        }
    }

    fn reads_hoisted_text(&self, unit: Unit) -> bool {
        self.is_sound(unit) && self.hoisted_texts(unit).next().is_some()
    }

    /// Whether C# has a field for it: a package's variable, or its constant string.
    fn is_static_field(&self, object: ObjectId) -> bool {
        match self.program.object(object).kind {
            ObjectKind::Var(kind) => kind == VarKind::Global,
            ObjectKind::Const => {
                self.program.is_package_level(object)
                    && self.program.const_value(object).is_some_and(|value| value.as_bytes().is_some())
            }
            _ => false,
        }
    }
}

impl Mentions {
    /// The units that reach a field of another file, a later field, a hoisted literal or a variable that is moved.
    fn moved(&self, position: impl Fn(InitId) -> Span) -> HashSet<Unit> {
        let mut unsettled = self.hoisting.clone();
        // Each initialiser is met with the first field that it reaches, and then with the last.
        let orders: [Vec<_>; 2] = [self.fields.iter().collect(), self.fields.iter().rev().collect()];
        for fields in orders {
            let mut seen = HashSet::new();
            for &(field, unit) in fields {
                self.flood(vec![unit], &mut seen, |unit| {
                    let Unit::Init(init) = unit else { return true };
                    let own = position(init);
                    unsettled.extend((field.file != own.file || field > own).then_some(unit));
                    false
                });
            }
        }
        let mut moved = HashSet::new();
        self.flood(unsettled, &mut moved, |_| true);
        moved
    }

    /// Visits units that have not been seen, and goes on to the users of each for which `visit` says so.
    fn flood(&self, mut pending: Vec<Unit>, seen: &mut HashSet<Unit>, mut visit: impl FnMut(Unit) -> bool) {
        while let Some(unit) = pending.pop() {
            if seen.insert(unit) && visit(unit) {
                pending.extend(self.users.get(&unit).into_iter().flatten());
            }
        }
    }
}

/// Whether there is an `f(g())`, with several results from `g`, outside any function literal.
fn spreads(tree: &Tree) -> bool {
    tree.exprs().any(|expr| {
        matches!(&expr.kind, ExprKind::Call { args, .. }
            if args.first().is_some_and(|arg| matches!(tree.under(arg), Type::Tuple(_))))
            && tree.context(expr.id).literal.is_none()
    })
}
