//! Which string literals are hoisted into static fields, and which of those are boxed in advance.

use hashbrown::HashSet;
use zhbox_frontend::ast::visit::Node;
use zhbox_frontend::ast::{Decl, Expr, ExprKind, LiteralKind, NodeId, StmtKind};
use zhbox_frontend::types::MemberKind;
use zhbox_frontend::{FuncId, Mode, PackageId, Span, Symbol, Type, TypeId, Value};

use super::tree::{ArgumentOf, Tree, position_in};
use super::{Ownership, Planner, Text, Unit};

/// The bounds on the part of a field's name that go2cs takes from the literal.
const SLUG_LENGTH: std::ops::RangeInclusive<usize> = 3..=24;

/// A literal in a place where a static field could stand for it.
pub(super) struct HoistableUse {
    node: NodeId,
    span: Span,
    as_any: bool,
}

impl<'p> Planner<'p> {
    /// The verdict on each literal that is hoisted in a unit.
    pub(super) fn hoisted_texts(&self, unit: Unit) -> impl Iterator<Item = (NodeId, Text)> {
        let package = unit.package(self.program);
        self.hoisted_uses(unit).iter().map(move |used| (used.node, self.hoisted_text(package, used)))
    }

    fn hoisted_uses(&self, unit: Unit) -> &[HoistableUse] {
        let Unit::Func(func) = unit else { return &[] };
        let declared = self.program.func(func);
        let file = self.program.file(declared.file);
        let is_init = declared.name == Symbol::INIT && self.program.func_header(func).receiver.is_none();
        let is_left_alone = is_init
            || file.is_replacement
            || self.ownership(func) != Ownership::Converted
            || file.is_test && self.reached_by_test_initializers(declared.package).contains(&func);
        if is_left_alone { &[] } else { &self.summary(unit).hoistable }
    }

    /// Whether all hoisted uses of a literal, in tests or else in the package itself, are as `any`. Literals
    /// are the same only if they are spelled the same.
    fn is_only_used_as_any(&self, package: PackageId, literal: &str, in_tests: bool) -> Option<bool> {
        let units = self.package(package).units_containing(literal);
        let units = units.filter(|unit| self.program.file(unit.span(self.program).file).is_test == in_tests);
        let uses = units.map(|unit| self.hoisted_uses(unit)).flat_map(|uses| {
            let text = |it: &HoistableUse| self.program.text(it.span);
            uses[uses.partition_point(|it| text(it) < literal)..]
                .iter()
                .take_while(move |it| text(it) == literal)
        });
        let mut uses = uses.peekable();
        uses.peek()?;
        Some(uses.all(|it| it.as_any))
    }

    fn hoisted_text(&self, package: PackageId, used: &HoistableUse) -> Text {
        let (literal, is_test) = (self.program.text(used.span), self.program.file(used.span.file).is_test);
        if !used.as_any && !is_test {
            return Text::Free;
        }
        match (self.is_pre_boxed(package, literal), used.as_any) {
            (true, true) => Text::PreBoxed,
            // A test cannot read the package's pre-boxed field as a string.
            (true, false) => Text::Paid,
            (false, _) => Text::Free,
        }
    }

    fn is_pre_boxed(&self, package: PackageId, literal: &'p str) -> bool {
        let memo = self
            .package(package)
            .pre_boxed
            .lock()
            .expect("no holder panics")
            .entry(literal)
            .or_default()
            .clone();
        *memo.get_or_init(&self.rules, || {
            let only_any = |in_tests| self.is_only_used_as_any(package, literal, in_tests);
            only_any(false).or_else(|| only_any(true)) == Some(true)
        })
    }

    /// These could run before the static fields of their file are set, so they hoist nothing.
    fn reached_by_test_initializers(&self, package: PackageId) -> &HashSet<FuncId> {
        let plan = self.package(package);
        plan.reached_by_test_initializers.get_or_init(|| {
            let is_test = |unit: &Unit| self.program.file(unit.span(self.program).file).is_test;
            let mut pending: Vec<_> = plan.units().filter(|unit| matches!(unit, Unit::Init(_))).collect();
            let mut reached = HashSet::new();
            while let Some(unit) = pending.pop() {
                let funcs = if is_test(&unit) { &self.summary(unit).mentioned_by_test[..] } else { &[] };
                pending
                    .extend(funcs.iter().filter(|&&func| reached.insert(func)).map(|&func| Unit::Func(func)));
            }
            reached
        })
    }
}

pub(super) fn mentioned_funcs(tree: &Tree) -> Vec<FuncId> {
    let func = |expr: &Expr| match tree.info.selection(expr.id) {
        Some(selection) => match selection.member.kind {
            MemberKind::Method { func, .. } => Some(func),
            _ => None,
        },
        None => tree.program.object(tree.info.object(expr.id)?).func(),
    };
    tree.exprs().filter_map(func).collect()
}

/// Sorted by their text.
pub(super) fn hoistable_uses(tree: &Tree) -> Vec<HoistableUse> {
    let literals = tree.exprs().filter(|expr| is_string_literal(expr));
    let uses = literals.filter_map(|literal| {
        let slot = slot_of(tree, literal)?;
        let as_any = tree.program.interface(slot).is_some_and(|interface| interface.methods.is_empty());
        let fits = as_any || tree.program.underlying(slot) == TypeId::STRING;
        let is_named =
            has_slug(string_value(tree, literal)?) && !needs_raw_bytes(tree.program.text(literal.span));
        (fits && is_named).then_some(HoistableUse { node: literal.id, span: literal.span, as_any })
    });
    let mut uses: Vec<_> = uses.collect();
    uses.sort_by_key(|used| tree.program.text(used.span));
    uses
}

pub(super) fn is_string_literal(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Literal(LiteralKind::String))
}

pub(super) fn string_value<'p>(tree: &Tree<'p>, expr: &Expr) -> Option<&'p [u8]> {
    tree.info.constant(expr.id).and_then(Value::as_bytes)
}

/// The type that a literal is assigned to, in the places where go2cs hoists.
fn slot_of(tree: &Tree, literal: &Expr) -> Option<TypeId> {
    let (program, context) = (tree.program, tree.context(literal.id));
    match context.parent? {
        Node::Expr(Expr { kind: ExprKind::Index { base, .. }, .. }) => match *tree.under(base) {
            Type::Map { key, .. } => Some(key),
            _ => None,
        },
        Node::Expr(_) => argument_slot(tree, tree.argument_of(literal)?),
        Node::Stmt(stmt) => match &stmt.kind {
            StmtKind::Return(values) => {
                tree.results_around(literal).get(position_in(values, literal)?).copied()
            }
            StmtKind::Assign { targets, values } | StmtKind::Define { targets, values } => {
                let target = targets.get(position_in(values, literal)?)?;
                Some(tree.info.object(target.id).map_or(tree.type_of(target), |var| program.object_type(var)))
            }
            StmtKind::Decl(Decl::Var(specs)) => specs.iter().find_map(|spec| {
                Some(
                    program
                        .object_type(tree.info.def(spec.names.get(position_in(&spec.values, literal)?)?.id)?),
                )
            }),
            StmtKind::Send { chan, .. } => program.elem(tree.type_of(chan)),
            _ => None,
        },
    }
}

fn argument_slot(tree: &Tree, ArgumentOf { call, func, index }: ArgumentOf) -> Option<TypeId> {
    match tree.info.mode(func.id) {
        Mode::Builtin(_) => None,
        Mode::Type => Some(tree.type_of(call)).filter(|&ty| tree.is_named(ty) && tree.is_basic(ty)),
        _ if matches!(call.kind, ExprKind::Call { spread: true, .. }) => None,
        _ => {
            let (signature, slot) =
                (tree.program.signature(tree.type_of(func))?, tree.parameter_type(func, index)?);
            let is_format = signature.variadic && index + 2 == signature.params.len() && tree.is_basic(slot);
            (!(is_format && callee_name(func).is_some_and(|name| name.as_str().ends_with('f'))))
                .then_some(slot)
        }
    }
}

fn callee_name(callee: &Expr) -> Option<Symbol> {
    match &callee.unparen().kind {
        ExprKind::Ident(name) | ExprKind::Selector { name, .. } => Some(name.name),
        ExprKind::Index { base, .. } => callee_name(base),
        _ => None,
    }
}

/// Whether enough whole ASCII words, from the first that starts with a letter, fit in a field's name.
fn has_slug(value: &[u8]) -> bool {
    let words = value.split(|byte| !byte.is_ascii_alphanumeric());
    let words = words.skip_while(|word| !word.first().is_some_and(u8::is_ascii_alphabetic));
    let mut lengths = words.scan(0, |length, word| {
        *length += word.len();
        Some(*length)
    });
    lengths.any(|length| SLUG_LENGTH.contains(&length))
}

/// Whether a literal has an escape that C# would read otherwise: a byte above 127, or `\x` before a hex digit.
pub(super) fn needs_raw_bytes(literal: &str) -> bool {
    let mut rest = if literal.starts_with('`') { &[] } else { literal.as_bytes() };
    while let Some(backslash) = rest.iter().position(|&byte| byte == b'\\') {
        match rest[backslash + 1..] {
            [b'x', high, _, next, ..] if high > b'7' || next.is_ascii_hexdigit() => return true,
            [b'2' | b'3', ..] => return true,
            _ => rest = &rest[backslash + 2..],
        }
    }
    false
}
