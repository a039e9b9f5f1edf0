//! The local constants that go2cs writes as C# variables, which a lambda must capture like any other.

use zhbox_frontend::ast::{Decl, Expr, Stmt, StmtKind};
use zhbox_frontend::{ObjectId, Span, TypeId};

use super::tree::Tree;

pub(super) struct LocalConstant<'p> {
    pub declaration: &'p Stmt,
    /// The types of the fields that it takes in a class.
    pub fields: Vec<TypeId>,
    pub mentions: Vec<Span>,
}

pub(super) fn held_in_variables<'p>(tree: &Tree<'p>) -> Vec<LocalConstant<'p>> {
    let mut found = Vec::new();
    for declaration in tree.stmts() {
        let StmtKind::Decl(Decl::Const(specs)) = &declaration.kind else { continue };
        for object in specs.iter().flat_map(|spec| &spec.names).filter_map(|name| tree.info.def(name.id)) {
            let uses: Vec<_> =
                tree.exprs().filter(|expr| tree.info.object(expr.id) == Some(object)).collect();
            let (fields, mentions) = (fields(tree, object, &uses), uses.iter().map(|it| it.span).collect());
            found.extend((!fields.is_empty()).then_some(LocalConstant { declaration, fields, mentions }));
        }
    }
    found
}

/// There are none for what C# can declare as `const`.
fn fields(tree: &Tree, constant: ObjectId, uses: &[&Expr]) -> Vec<TypeId> {
    let ty = tree.program.object_type(constant);
    match ty.as_basic() {
        None => vec![ty],
        Some(kind) if kind.is_string() || kind.is_complex() || ty == TypeId::UINTPTR => vec![ty.defaulted()],
        Some(kind) if !ty.is_untyped() || kind.is_boolean() || is_narrowed(tree, uses) => Vec::new(),
        Some(kind) if kind.is_float() => vec![TypeId::FLOAT64],
        // golib's `UntypedInt` has a flag beside its value, which takes a word too.
        Some(_) => vec![TypeId::INT64; 2],
    }
}

/// go2cs gives an untyped number the one basic type that all its uses have, unless one is in a larger constant.
fn is_narrowed(tree: &Tree, uses: &[&Expr]) -> bool {
    uses.iter().all(|it| {
        let ty = tree.type_of(it);
        let is_folded = tree.parent_expr(it).is_some_and(|parent| tree.info.constant(parent.id).is_some());
        ty == tree.type_of(uses[0]) && ty.as_basic().is_some() && !ty.is_untyped() && !is_folded
    })
}
