//! Expressions. Types are expressions too, since syntax alone cannot tell them apart.

use super::{Block, Ident, NodeId};
use crate::Span;
pub use crate::types::ChanDir;

/// An expression or a type.
#[derive(Debug)]
pub struct Expr {
    pub id: NodeId,
    pub span: Span,
    pub kind: ExprKind,
}

/// The forms of an [`Expr`].
#[derive(Debug)]
pub enum ExprKind {
    /// Stands where a syntax error was reported.
    Bad,
    Ident(Ident),
    /// The text is that of the span; the value is in the [`Info`](crate::Info).
    Literal(LiteralKind),
    /// `T{a, k: v}`. An inner literal may leave its type out; where that stands for `&T{…}`, the
    /// literal's recorded type is the pointer.
    Composite {
        ty: Option<Box<Expr>>,
        elements: Vec<Element>,
    },
    FuncLit(Box<FuncLit>),
    Paren(Box<Expr>),
    /// `base.name`: a field, a method or a qualified identifier.
    Selector {
        base: Box<Expr>,
        name: Ident,
    },
    /// `base[i]`, or the instantiation `base[A, B]`.
    Index {
        base: Box<Expr>,
        indices: Vec<Expr>,
    },
    /// `base[low:high]` or `base[low:high:max]`.
    Slice {
        base: Box<Expr>,
        low: Option<Box<Expr>>,
        high: Option<Box<Expr>>,
        max: Option<Box<Expr>>,
    },
    /// `base.(T)`. The type is absent only in a misplaced `base.(type)`, which is an error.
    TypeAssert {
        base: Box<Expr>,
        ty: Option<Box<Expr>>,
    },
    /// A call or a conversion. `spread` is a final `...`.
    Call {
        func: Box<Expr>,
        args: Vec<Expr>,
        spread: bool,
    },
    /// `*x`: an indirection or a pointer type.
    Star(Box<Expr>),
    Unary {
        op: UnaryOp,
        operand: Box<Expr>,
    },
    Binary {
        op: BinaryOp,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    /// `[len]elem`, or `[...]elem` without a length.
    ArrayType {
        len: Option<Box<Expr>>,
        elem: Box<Expr>,
    },
    SliceType(Box<Expr>),
    /// `...T`, the type of a variadic parameter.
    Ellipsis(Box<Expr>),
    StructType(Vec<Field>),
    FuncType(Box<FuncType>),
    /// A method is a field with one name and a function type; an embedded element has no name.
    InterfaceType(Vec<Field>),
    MapType {
        key: Box<Expr>,
        value: Box<Expr>,
    },
    ChanType {
        dir: ChanDir,
        elem: Box<Expr>,
    },
}

impl Expr {
    /// The expression inside any parentheses.
    pub fn unparen(&self) -> &Expr {
        let mut expr = self;
        while let ExprKind::Paren(inner) = &expr.kind {
            expr = inner;
        }
        expr
    }

    /// The identifier that this expression is, without looking through parentheses.
    pub fn as_ident(&self) -> Option<&Ident> {
        match &self.kind {
            ExprKind::Ident(ident) => Some(ident),
            _ => None,
        }
    }

    /// Whether this is `_`, in parentheses or not.
    pub fn is_blank(&self) -> bool {
        self.unparen().as_ident().is_some_and(|ident| ident.name.is_blank())
    }
}

/// The kinds of basic literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LiteralKind {
    Int,
    Float,
    Imaginary,
    Rune,
    String,
}

/// `value` or `key: value` in a composite literal.
#[derive(Debug)]
pub struct Element {
    pub key: Option<Expr>,
    pub value: Expr,
}

/// `func(…) … { … }`
#[derive(Debug)]
pub struct FuncLit {
    pub ty: FuncType,
    pub body: Block,
}

/// Parameters and results.
#[derive(Debug)]
pub struct FuncType {
    pub params: Vec<Field>,
    pub results: Vec<Field>,
}

/// `a, b T`: parameters, results, type parameters, struct fields or an interface element.
#[derive(Debug)]
pub struct Field {
    /// Empty for an unnamed parameter or an embedded field.
    pub names: Vec<Ident>,
    pub ty: Expr,
    /// The span of a struct field's tag.
    pub tag: Option<Span>,
}

/// A prefix operator other than `*`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Plus,
    Neg,
    Not,
    /// `^x`
    Complement,
    /// `&x`
    Addr,
    /// `<-x`
    Recv,
    /// `~T`, in a constraint.
    Tilde,
}

impl UnaryOp {
    /// The operator as it is written.
    pub fn as_str(self) -> &'static str {
        ["+", "-", "!", "^", "&", "<-", "~"][self as usize]
    }
}

/// An infix operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    AndNot,
    Shl,
    Shr,
    LogicalAnd,
    LogicalOr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl BinaryOp {
    /// The operator as it is written.
    pub fn as_str(self) -> &'static str {
        [
            "+", "-", "*", "/", "%", "&", "|", "^", "&^", "<<", ">>", "&&", "||", "==", "!=", "<", "<=", ">",
            ">=",
        ][self as usize]
    }

    /// Whether this is one of `==`, `!=`, `<`, `<=`, `>` and `>=`.
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }

    /// Whether this is `<<` or `>>`.
    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr)
    }

    /// From 1 for `||` to 5 for `*`.
    pub fn precedence(self) -> u8 {
        match self {
            Self::LogicalOr => 1,
            Self::LogicalAnd => 2,
            Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge => 3,
            Self::Add | Self::Sub | Self::Or | Self::Xor => 4,
            Self::Mul | Self::Div | Self::Rem | Self::And | Self::AndNot | Self::Shl | Self::Shr => 5,
        }
    }
}
