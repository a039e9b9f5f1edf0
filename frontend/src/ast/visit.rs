//! Walks a tree in source order, function literals included.

use super::{Block, Decl, Expr, ExprKind, Field, FuncType, Stmt, StmtKind};

/// An expression or a statement.
#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Expr(&'a Expr),
    Stmt(&'a Stmt),
}

/// Called before and after each node's children.
pub trait Visitor<'a> {
    /// Returns whether to visit the node's children and then call [`Visitor::leave`].
    fn enter(&mut self, node: Node<'a>) -> bool;

    /// Called after the node's children.
    fn leave(&mut self, _node: Node<'a>) {}
}

impl<'a, F: FnMut(Node<'a>) -> bool> Visitor<'a> for F {
    fn enter(&mut self, node: Node<'a>) -> bool {
        self(node)
    }
}

/// Visits `node` and all below it.
pub fn walk<'a>(node: Node<'a>, visitor: &mut impl Visitor<'a>) {
    if visitor.enter(node) {
        crate::limits::with_stack(|| for_each_child(node, &mut |child| walk(child, visitor)));
        visitor.leave(node);
    }
}

/// Visits every statement of `block` and all below them.
pub fn walk_block<'a>(block: &'a Block, visitor: &mut impl Visitor<'a>) {
    block.stmts.iter().for_each(|stmt| walk(Node::Stmt(stmt), visitor));
}

/// Calls `f` on each direct child of `node`. Declared names, labels and selected names are not nodes.
pub fn for_each_child<'a>(node: Node<'a>, f: &mut impl FnMut(Node<'a>)) {
    let mut children = Children(f);
    match node {
        Node::Expr(expr) => children.of_expr(expr),
        Node::Stmt(stmt) => children.of_stmt(stmt),
    };
}

struct Children<F>(F);

impl<'a, F: FnMut(Node<'a>)> Children<F> {
    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> &mut Self {
        exprs.into_iter().for_each(|expr| self.0(Node::Expr(expr)));
        self
    }

    fn stmts(&mut self, stmts: impl IntoIterator<Item = &'a Stmt>) -> &mut Self {
        stmts.into_iter().for_each(|stmt| self.0(Node::Stmt(stmt)));
        self
    }

    fn fields(&mut self, fields: &'a [Field]) -> &mut Self {
        self.exprs(fields.iter().map(|field| &field.ty))
    }

    fn func_type(&mut self, ty: &'a FuncType) -> &mut Self {
        self.fields(&ty.params).fields(&ty.results)
    }

    fn of_expr(&mut self, expr: &'a Expr) -> &mut Self {
        use ExprKind::*;
        match &expr.kind {
            Bad | Ident(_) | Literal(_) => self,
            Composite { ty, elements } => {
                self.exprs(ty.as_deref()).exprs(elements.iter().flat_map(|e| e.key.iter().chain([&e.value])))
            }
            FuncLit(lit) => self.func_type(&lit.ty).stmts(&lit.body.stmts),
            Paren(x) | Star(x) | SliceType(x) | Ellipsis(x) => self.exprs([&**x]),
            Selector { base: x, .. } | Unary { operand: x, .. } | ChanType { elem: x, .. } => {
                self.exprs([&**x])
            }
            Index { base: x, indices: list } | Call { func: x, args: list, .. } => {
                self.exprs([&**x]).exprs(list)
            }
            Slice { base, low, high, max } => {
                self.exprs([&**base]).exprs(low.as_deref()).exprs(high.as_deref()).exprs(max.as_deref())
            }
            TypeAssert { base, ty } => self.exprs([&**base]).exprs(ty.as_deref()),
            Binary { left: x, right: y, .. } | MapType { key: x, value: y } => self.exprs([&**x, &**y]),
            ArrayType { len, elem } => self.exprs(len.as_deref()).exprs([&**elem]),
            StructType(fields) | InterfaceType(fields) => self.fields(fields),
            FuncType(ty) => self.func_type(ty),
        }
    }

    fn of_stmt(&mut self, stmt: &'a Stmt) -> &mut Self {
        use StmtKind::*;
        match &stmt.kind {
            Empty | Break(_) | Continue(_) | Goto(_) | Fallthrough => self,
            Decl(decl) => self.decl(decl),
            Labeled { stmt, .. } => self.stmts([&**stmt]),
            Expr(x) | Go(x) | Defer(x) | IncDec { target: x, .. } => self.exprs([x]),
            Send { chan: x, value: y } | OpAssign { target: x, value: y, .. } => self.exprs([&**x, &**y]),
            Assign { targets, values } | Define { targets, values } => self.exprs(targets).exprs(values),
            Return(values) => self.exprs(values),
            Block(block) => self.stmts(&block.stmts),
            If(s) => self.stmts(&s.init).exprs([&s.cond]).stmts(&s.then.stmts).stmts(&s.otherwise),
            Switch(s) => self.stmts(&s.init).exprs(&s.tag).clauses(&s.clauses),
            TypeSwitch(s) => self.stmts(&s.init).exprs([&s.subject]).clauses(&s.clauses),
            Select(clauses) => self.stmts(clauses.iter().flat_map(|c| c.comm.iter().chain(&c.body))),
            For(s) => self.stmts(&s.init).exprs(&s.cond).stmts(&s.post).stmts(&s.body.stmts),
            Range(s) => self.exprs(&s.key).exprs(&s.value).exprs([&s.subject]).stmts(&s.body.stmts),
        }
    }

    fn clauses(&mut self, clauses: &'a [super::CaseClause]) -> &mut Self {
        clauses.iter().fold(self, |this, clause| this.exprs(&clause.values).stmts(&clause.body))
    }

    fn decl(&mut self, decl: &'a Decl) -> &mut Self {
        match decl {
            Decl::Const(specs) | Decl::Var(specs) => {
                specs.iter().fold(self, |this, spec| this.exprs(&spec.ty).exprs(&spec.values))
            }
            Decl::Type(specs) => {
                specs.iter().fold(self, |this, spec| this.fields(&spec.type_params).exprs([&spec.ty]))
            }
            Decl::Func(func) => self.func_type(&func.ty),
        }
    }
}
