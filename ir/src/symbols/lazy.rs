//! Which globals of the standard library are initialised only when code that mentions them first runs.
//!
//! Most programs never read tables such as `unicode`'s, and checking and running those would dominate
//! start-up. Putting one off cannot be seen if it is built only from constants, functions and other such
//! tables. That is decided from syntax, so that the initialiser need not even be type-checked.

use std::sync::Mutex;

use hashbrown::HashMap;
use zhbox_frontend::ast::{BinaryOp, Expr, ExprKind, UnaryOp};
use zhbox_frontend::limits::with_stack;
use zhbox_frontend::{InitId, PackageId, Program, Symbol};

use super::Symbols;

/// The answers so far for one package. No rule changes them, so all modules of a program share them.
type Answers = HashMap<InitId, bool>;

impl Symbols<'_> {
    /// Whether an initialiser runs on demand, and not with its package.
    pub(crate) fn is_lazy(&self, init: InitId) -> bool {
        let (program, package) = (self.program, self.program.initializer(init).package);
        program.package(package).is_std && {
            let answers = program.memo::<Mutex<Answers>>(package);
            let answers = &mut answers.lock().expect("no holder panics");
            Judge { program, package, answers }.is_lazy(init)
        }
    }
}

struct Judge<'a> {
    program: &'a Program,
    package: PackageId,
    answers: &'a mut Answers,
}

impl Judge<'_> {
    fn is_lazy(&mut self, init: InitId) -> bool {
        if let Some(&known) = self.answers.get(&init) {
            return known;
        }
        self.answers.insert(init, false);
        let is_lazy = self.is_inert(self.program.init_expr(init));
        self.answers.insert(init, is_lazy);
        is_lazy
    }

    /// Whether evaluating the expression has no effect, cannot panic and reads only lazy globals.
    fn is_inert(&mut self, expr: &Expr) -> bool {
        let program = self.program;
        with_stack(|| match &expr.kind {
            ExprKind::Literal(_) | ExprKind::FuncLit(_) => true,
            ExprKind::Ident(ident) => match program.lookup(self.package, ident.name.as_str()) {
                Some(var) if program.object(var).var_kind().is_some() => {
                    program.initializer_of(var).is_some_and(|init| self.is_lazy(init))
                }
                Some(_) => true,
                // A predeclared name or a field's, unless a dot import hides a variable behind it.
                None => !has_dot_import(program, expr),
            },
            ExprKind::Paren(inner) => self.is_inert(inner),
            ExprKind::Unary { op, operand } => *op != UnaryOp::Recv && self.is_inert(operand),
            ExprKind::Binary { op, left, right } => {
                !matches!(op, BinaryOp::Div | BinaryOp::Rem) && self.is_inert(left) && self.is_inert(right)
            }
            ExprKind::Composite { elements, .. } => {
                let mut parts =
                    elements.iter().flat_map(|element| element.key.iter().chain([&element.value]));
                parts.all(|part| self.is_inert(part))
            }
            _ => false,
        })
    }
}

fn has_dot_import(program: &Program, expr: &Expr) -> bool {
    let imports = &program.file_ast(expr.span.file).imports;
    imports.iter().any(|import| import.name.is_some_and(|name| name.name == Symbol::DOT))
}
