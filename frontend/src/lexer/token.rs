//! The tokens of Go.

use logos::Logos;

use crate::ast::BinaryOp::{self, *};
use crate::ast::LiteralKind;

/// A token. For a literal, logos matches only the first characters, and [`super::literal`] finds its end.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[rustfmt::skip]
pub enum Token {
    #[regex(br"(?-u)[A-Za-z_\x80-\xff][A-Za-z0-9_\x80-\xff]*")] Ident,

    #[regex(r"\.?[0-9]", |_| LiteralKind::Int)]
    #[token("'", |_| LiteralKind::Rune)]
    #[token("\"", |_| LiteralKind::String)]
    #[token("`", |_| LiteralKind::String)]
    Literal(LiteralKind),

    #[token("+", |_| Add)] #[token("-", |_| Sub)] #[token("*", |_| Mul)] #[token("/", |_| Div)]
    #[token("%", |_| Rem)] #[token("&", |_| And)] #[token("|", |_| Or)] #[token("^", |_| Xor)]
    #[token("&^", |_| AndNot)] #[token("<<", |_| Shl)] #[token(">>", |_| Shr)]
    #[token("&&", |_| LogicalAnd)] #[token("||", |_| LogicalOr)]
    #[token("==", |_| Eq)] #[token("!=", |_| Ne)] #[token("<", |_| Lt)] #[token("<=", |_| Le)]
    #[token(">", |_| Gt)] #[token(">=", |_| Ge)]
    Op(BinaryOp),

    #[token("+=", |_| Add)] #[token("-=", |_| Sub)] #[token("*=", |_| Mul)] #[token("/=", |_| Div)]
    #[token("%=", |_| Rem)] #[token("&=", |_| And)] #[token("|=", |_| Or)] #[token("^=", |_| Xor)]
    #[token("&^=", |_| AndNot)] #[token("<<=", |_| Shl)] #[token(">>=", |_| Shr)]
    OpAssign(BinaryOp),

    #[token("++", |_| Add)] #[token("--", |_| Sub)]
    IncDec(BinaryOp),

    #[token("=")] Assign,
    #[token(":=")] Define,
    #[token("<-")] Arrow,
    #[token("!")] Not,
    #[token("~")] Tilde,
    #[token("(")] LParen,
    #[token(")")] RParen,
    #[token("[")] LBracket,
    #[token("]")] RBracket,
    #[token("{")] LBrace,
    #[token("}")] RBrace,
    #[token(",")] Comma,
    #[token(";")] Semi,
    #[token(":")] Colon,
    #[token(".")] Dot,
    #[token("...")] Ellipsis,

    #[token("break")] Break,
    #[token("case")] Case,
    #[token("chan")] Chan,
    #[token("const")] Const,
    #[token("continue")] Continue,
    #[token("default")] Default,
    #[token("defer")] Defer,
    #[token("else")] Else,
    #[token("fallthrough")] Fallthrough,
    #[token("for")] For,
    #[token("func")] Func,
    #[token("go")] Go,
    #[token("goto")] Goto,
    #[token("if")] If,
    #[token("import")] Import,
    #[token("interface")] Interface,
    #[token("map")] Map,
    #[token("package")] Package,
    #[token("range")] Range,
    #[token("return")] Return,
    #[token("select")] Select,
    #[token("struct")] Struct,
    #[token("switch")] Switch,
    #[token("type")] Type,
    #[token("var")] Var,

    Eof,
}

impl Token {
    /// `*`
    pub const STAR: Token = Token::Op(Mul);

    /// Whether a newline after this token is a semicolon.
    pub fn can_end_statement(self) -> bool {
        use Token::*;
        matches!(
            self,
            Ident
                | Literal(_)
                | IncDec(_)
                | RParen
                | RBracket
                | RBrace
                | Break
                | Continue
                | Fallthrough
                | Return
        )
    }

    /// Whether a type can start with this token.
    pub fn can_start_type(self) -> bool {
        use Token::*;
        matches!(self, Ident | Op(Mul) | Arrow | Func | LBracket | Chan | Map | Struct | Interface | LParen)
    }
}
