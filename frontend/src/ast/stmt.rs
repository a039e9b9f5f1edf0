//! Statements.

use super::{BinaryOp, Decl, Expr, Ident, NodeId};
use crate::Span;

/// `{ … }`
#[derive(Debug)]
pub struct Block {
    pub span: Span,
    pub stmts: Vec<Stmt>,
}

/// A statement.
#[derive(Debug)]
pub struct Stmt {
    pub id: NodeId,
    pub span: Span,
    pub kind: StmtKind,
}

/// The forms of a [`Stmt`].
#[derive(Debug)]
pub enum StmtKind {
    Empty,
    Decl(Decl),
    Labeled {
        label: Ident,
        stmt: Box<Stmt>,
    },
    Expr(Expr),
    Send {
        chan: Box<Expr>,
        value: Box<Expr>,
    },
    /// `x++` (with [`BinaryOp::Add`]) or `x--` (with [`BinaryOp::Sub`]).
    IncDec {
        op: BinaryOp,
        target: Expr,
    },
    /// `a, b = x, y`
    Assign {
        targets: Vec<Expr>,
        values: Vec<Expr>,
    },
    /// `a += x`
    OpAssign {
        op: BinaryOp,
        target: Box<Expr>,
        value: Box<Expr>,
    },
    /// `a, b := x, y`. Each target is an identifier; [`Info::def`](crate::Info::def) tells the new ones.
    Define {
        targets: Vec<Expr>,
        values: Vec<Expr>,
    },
    /// Holds a call.
    Go(Expr),
    /// Holds a call.
    Defer(Expr),
    Return(Vec<Expr>),
    Break(Option<Ident>),
    Continue(Option<Ident>),
    Goto(Ident),
    Fallthrough,
    Block(Block),
    If(Box<If>),
    Switch(Box<Switch>),
    TypeSwitch(Box<TypeSwitch>),
    Select(Vec<CommClause>),
    For(Box<For>),
    Range(Box<Range>),
}

/// `if init; cond { … } else …`
#[derive(Debug)]
pub struct If {
    pub init: Option<Stmt>,
    pub cond: Expr,
    pub then: Block,
    /// An `if` statement or a block.
    pub otherwise: Option<Stmt>,
}

/// `switch init; tag { … }`
#[derive(Debug)]
pub struct Switch {
    pub init: Option<Stmt>,
    pub tag: Option<Expr>,
    pub clauses: Vec<CaseClause>,
}

/// `switch init; binding := subject.(type) { … }`
#[derive(Debug)]
pub struct TypeSwitch {
    pub init: Option<Stmt>,
    /// Defines nothing itself: each clause has [its own variable](crate::Info::clause_var).
    pub binding: Option<Ident>,
    pub subject: Expr,
    pub clauses: Vec<CaseClause>,
}

/// `case a, b: …`, or `default: …` without values.
#[derive(Debug)]
pub struct CaseClause {
    pub id: NodeId,
    pub span: Span,
    pub values: Vec<Expr>,
    pub body: Vec<Stmt>,
}

/// A clause of a `select`.
#[derive(Debug)]
pub struct CommClause {
    pub span: Span,
    /// A send, a receive, or an assignment or definition from a receive. Absent for `default`.
    pub comm: Option<Stmt>,
    pub body: Vec<Stmt>,
}

/// `for init; cond; post { … }`
#[derive(Debug)]
pub struct For {
    pub init: Option<Stmt>,
    pub cond: Option<Expr>,
    pub post: Option<Stmt>,
    pub body: Block,
}

/// `for key, value := range subject { … }`
#[derive(Debug)]
pub struct Range {
    pub key: Option<Expr>,
    pub value: Option<Expr>,
    /// Whether the clause has `:=`.
    pub define: bool,
    pub subject: Expr,
    pub body: Block,
}
