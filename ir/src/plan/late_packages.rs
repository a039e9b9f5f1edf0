//! The packages whose start another can notice. .NET runs a package's `init` functions only as it compiles the
//! first method that uses a function, a variable or a constant of that package.

use zhbox_frontend::ast::visit::{Node, walk, walk_block};
use zhbox_frontend::ast::{Block, Expr, ExprKind};
use zhbox_frontend::types::MemberKind;
use zhbox_frontend::{Builtin, Info, Mode, ObjectKind, PackageId, Program, SelectionKind};

/// The packages of the standard library through which an `init` can show when it runs.
const VISIBLE: [&str; 5] = ["expvar", "flag", "fmt", "log", "os"];

/// The program's own packages, other than those it starts from, with an `init` that reaches outside them. The rest
/// may as well start early.
pub fn late_packages(program: &Program) -> Vec<PackageId> {
    #[derive(Clone)]
    struct Late(Vec<PackageId>);
    program.analysis(|program| Late(search(program))).0
}

fn search(program: &Program) -> Vec<PackageId> {
    let reaches_out = |package, func| {
        let body = program.body(func);
        let mut prints = false;
        walk_block(&body.block, &mut |node| {
            let is_print = |expr: &Expr| {
                matches!(body.info.mode(expr.id), Mode::Builtin(Builtin::Print | Builtin::Println))
            };
            prints |= matches!(node, Node::Expr(expr) if is_print(expr));
            true
        });
        let is_visible = |&other: &PackageId| {
            let source = program.package(other);
            other != package && (!source.is_std || VISIBLE.contains(&source.path.as_str()))
        };
        prints || used_in_block(program, &body.info, &body.block).iter().any(is_visible)
    };
    let is_late = |&package: &PackageId| {
        let source = program.package(package);
        !source.is_std
            && !source.is_root
            && program.init_funcs(package).iter().any(|&func| reaches_out(package, func))
    };
    program.packages().iter().copied().filter(is_late).collect()
}

/// The packages that a body uses outside its function literals, which are methods of their own, in order.
pub fn used_in_block(program: &Program, info: &Info, block: &Block) -> Vec<PackageId> {
    let mut found = Vec::new();
    walk_block(block, &mut |node| note_use(program, info, node, &mut found));
    found
}

/// The same for an initialiser.
pub fn used_in_expr(program: &Program, info: &Info, expr: &Expr) -> Vec<PackageId> {
    let mut found = Vec::new();
    walk(Node::Expr(expr), &mut |node| note_use(program, info, node, &mut found));
    found
}

fn note_use(program: &Program, info: &Info, node: Node, found: &mut Vec<PackageId>) -> bool {
    let Node::Expr(expr) = node else { return true };
    let method = info.selection(expr.id).filter(|it| it.kind != SelectionKind::Field);
    let package = match method
        .and_then(|it| if let MemberKind::Method { func, .. } = it.member.kind { Some(func) } else { None })
    {
        Some(func) => Some(program.func(func).package),
        None => info
            .named_object(expr)
            .map(|it| program.object(it))
            .filter(|it| is_value(&it.kind))
            .and_then(|it| it.package),
    };
    found.extend(package.filter(|package| !found.contains(package)));
    !matches!(expr.kind, ExprKind::FuncLit(_))
}

fn is_value(kind: &ObjectKind) -> bool {
    matches!(kind, ObjectKind::Var(_) | ObjectKind::Const | ObjectKind::Func(_))
}
