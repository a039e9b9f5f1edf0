//! Types, parameter lists and constraints.

use super::{List, Parse, Parser};
use crate::Span;
use crate::ast::*;
use crate::lexer::Token;

const PARAMS: List = List {
    separator: Token::Comma,
    close: Token::RParen,
    complaint: " in parameter list; possibly missing comma or )",
};
const TYPE_PARAMS: List = List {
    separator: Token::Comma,
    close: Token::RBracket,
    complaint: " in type parameter list; possibly missing comma or ]",
};
const TYPE_ARGS: List =
    List { complaint: " in type argument list; possibly missing comma or ]", ..TYPE_PARAMS };
const FIELDS: List = List {
    separator: Token::Semi,
    close: Token::RBrace,
    complaint: " in struct type; possibly missing semicolon or newline or }",
};
const METHODS: List =
    List { complaint: " in interface type; possibly missing semicolon or newline or }", ..FIELDS };

/// An entry of a parameter list. A lone identifier is read as a type until the whole list is known.
struct Entry {
    name: Option<Ident>,
    ty: Expr,
}

impl Parser<'_> {
    pub(super) fn ty(&mut self) -> Parse<Expr> {
        self.nested(|parser| {
            if parser.token() == Token::Ident {
                let name = parser.ident()?;
                return parser.type_name(name);
            }
            if !parser.token().can_start_type() {
                return Err(parser.expected("type"));
            }
            let (token, start) = (parser.token(), parser.bump());
            let kind = parser.type_literal(token)?;
            Ok(parser.node(start, kind))
        })
    }

    fn boxed_type(&mut self) -> Parse<Box<Expr>> {
        self.ty().map(Box::new)
    }

    /// The rest of a type that starts with `token`.
    fn type_literal(&mut self, token: Token) -> Parse<ExprKind> {
        Ok(match token {
            Token::STAR => ExprKind::Star(self.boxed_type()?),
            Token::Func => ExprKind::FuncType(Box::new(self.anonymous_func_type()?)),
            Token::LBracket if self.eat(Token::RBracket) => ExprKind::SliceType(self.boxed_type()?),
            Token::LBracket => {
                let has_len = !self.eat(Token::Ellipsis);
                let len = has_len.then(|| self.with_header(false, Self::expr)).transpose()?.map(Box::new);
                self.expect(Token::RBracket, "]")?;
                ExprKind::ArrayType { len, elem: self.boxed_type()? }
            }
            Token::Arrow => {
                self.expect(Token::Chan, "chan")?;
                ExprKind::ChanType { dir: ChanDir::Recv, elem: self.boxed_type()? }
            }
            Token::Chan => {
                let dir = if self.eat(Token::Arrow) { ChanDir::Send } else { ChanDir::Both };
                ExprKind::ChanType { dir, elem: self.boxed_type()? }
            }
            Token::Map => {
                self.expect(Token::LBracket, "[")?;
                let key = self.boxed_type()?;
                self.expect(Token::RBracket, "]")?;
                ExprKind::MapType { key, value: self.boxed_type()? }
            }
            Token::Struct => {
                self.expect(Token::LBrace, "{")?;
                ExprKind::StructType(self.list(&FIELDS, Self::struct_field)?)
            }
            Token::Interface => {
                self.expect(Token::LBrace, "{")?;
                ExprKind::InterfaceType(self.list(&METHODS, Self::interface_element)?)
            }
            _ => {
                let inner = self.boxed_type()?;
                self.expect(Token::RParen, ")")?;
                ExprKind::Paren(inner)
            }
        })
    }

    /// `T`, `pkg.T` or either with type arguments, after its first identifier.
    fn type_name(&mut self, first: Ident) -> Parse<Expr> {
        let mut ty = Expr::from(first);
        if self.eat(Token::Dot) {
            let name = self.ident()?;
            ty = self.node(first.span, ExprKind::Selector { base: Box::new(ty), name });
        }
        if self.eat(Token::LBracket) {
            if self.token() == Token::RBracket {
                return Err(self.expected("type argument list"));
            }
            let indices = self.list(&TYPE_ARGS, Self::ty)?;
            ty = self.node(first.span, ExprKind::Index { base: Box::new(ty), indices });
        }
        Ok(ty)
    }

    /// Tells `name [N]T` from the instance `name[A]`, at the bracket.
    fn array_field_or_instance(&mut self, name: Ident) -> Parse<Entry> {
        if matches!(self.peek(), Token::RBracket | Token::Ellipsis) {
            return Ok(Entry { name: Some(name), ty: self.ty()? });
        }
        let start = self.bump();
        let first = self.expr()?;
        let has_comma = self.token() == Token::Comma;
        let mut indices = self.indices_after(first)?;
        if !has_comma && self.token().can_start_type() {
            let kind = ExprKind::ArrayType { len: indices.pop().map(Box::new), elem: self.boxed_type()? };
            return Ok(Entry { name: Some(name), ty: self.node(start, kind) });
        }
        Ok(Entry {
            name: None,
            ty: self.node(name.span, ExprKind::Index { base: Box::new(name.into()), indices }),
        })
    }

    fn struct_field(&mut self) -> Parse<Field> {
        let (names, ty) = match self.token() {
            Token::Ident => {
                let name = self.ident()?;
                match self.token() {
                    Token::Dot | Token::Literal(_) | Token::Semi | Token::RBrace => {
                        (vec![], self.type_name(name)?)
                    }
                    Token::LBracket => {
                        let entry = self.array_field_or_instance(name)?;
                        (entry.name.into_iter().collect(), entry.ty)
                    }
                    _ => (self.idents_after(name)?, self.ty()?),
                }
            }
            Token::STAR if self.peek() == Token::Ident => (vec![], self.ty()?),
            Token::STAR | Token::LParen => {
                return Err(self.bail(self.span(), "cannot parenthesize embedded type"));
            }
            _ => return Err(self.expected("field name or embedded type")),
        };
        let tag = match self.token() {
            Token::Literal(LiteralKind::String) => Some(self.bump()),
            Token::Literal(_) => return Err(self.bail(self.span(), "struct field tag must be a string")),
            _ => None,
        };
        Ok(Field { names, ty, tag })
    }

    fn interface_element(&mut self) -> Parse<Field> {
        if self.token() != Token::Ident || self.peek() != Token::LParen {
            let first = self.term()?;
            return Ok(Field { names: vec![], ty: self.union_after(first)?, tag: None });
        }
        let (name, start) = (self.ident()?, self.span());
        let kind = ExprKind::FuncType(Box::new(self.func_type()?));
        Ok(Field { names: vec![name], ty: self.node(start, kind), tag: None })
    }

    fn term(&mut self) -> Parse<Expr> {
        if self.token() != Token::Tilde {
            return self.ty();
        }
        let start = self.bump();
        let operand = self.boxed_type()?;
        Ok(self.node(start, ExprKind::Unary { op: UnaryOp::Tilde, operand }))
    }

    fn union_after(&mut self, mut left: Expr) -> Parse<Expr> {
        while self.eat(Token::Op(BinaryOp::Or)) {
            self.deepen()?;
            let right = Box::new(self.term()?);
            left = self.node(left.span, ExprKind::Binary { op: BinaryOp::Or, left: Box::new(left), right });
        }
        Ok(left)
    }

    /// The signature after `func` in a type or a literal.
    pub(super) fn anonymous_func_type(&mut self) -> Parse<FuncType> {
        if self.token() == Token::LBracket {
            return Err(self.bail(self.span(), "function type must have no type parameters"));
        }
        self.func_type()
    }

    pub(super) fn func_type(&mut self) -> Parse<FuncType> {
        let params = self.params()?;
        let results = match self.token() {
            Token::LParen => self.params()?,
            token if token.can_start_type() => vec![Field { names: vec![], ty: self.ty()?, tag: None }],
            _ => Vec::new(),
        };
        Ok(FuncType { params, results })
    }

    pub(super) fn params(&mut self) -> Parse<Vec<Field>> {
        self.expect(Token::LParen, "(")?;
        let entries = self.list(&PARAMS, |parser| parser.entry(Self::param_type))?;
        if entries.iter().all(|entry| entry.name.is_none()) {
            return Ok(entries
                .into_iter()
                .map(|entry| Field { names: vec![], ty: entry.ty, tag: None })
                .collect());
        }
        self.group_names(entries, |_| "mixed named and unnamed parameters")
    }

    pub(super) fn type_params(&mut self) -> Parse<Vec<Field>> {
        let start = self.bump();
        let entries = self.list(&TYPE_PARAMS, |parser| {
            let entry = parser.entry(Self::term)?;
            Ok(Entry { ty: parser.union_after(entry.ty)?, ..entry })
        })?;
        if entries.is_empty() {
            self.error(start, "empty type parameter list");
        }
        self.group_names(entries, |is_name| match is_name {
            true => "missing type constraint",
            false => "missing type parameter name",
        })
    }

    fn param_type(&mut self) -> Parse<Expr> {
        if self.token() != Token::Ellipsis {
            return self.ty();
        }
        let start = self.bump();
        let elem = self.boxed_type()?;
        Ok(self.node(start, ExprKind::Ellipsis(elem)))
    }

    fn entry(&mut self, ty: fn(&mut Self) -> Parse<Expr>) -> Parse<Entry> {
        if self.token() != Token::Ident {
            return Ok(Entry { name: None, ty: ty(self)? });
        }
        let name = self.ident()?;
        match self.token() {
            Token::LBracket => self.array_field_or_instance(name),
            next if next.can_start_type() || matches!(next, Token::Ellipsis | Token::Tilde) => {
                Ok(Entry { name: Some(name), ty: ty(self)? })
            }
            _ => Ok(Entry { name: None, ty: self.type_name(name)? }),
        }
    }

    /// Turns `a`, `b T` into `a, b T`.
    fn group_names(&mut self, entries: Vec<Entry>, complaint: fn(bool) -> &'static str) -> Parse<Vec<Field>> {
        let (mut fields, mut names) = (Vec::with_capacity(entries.len()), Vec::new());
        for Entry { name, ty } in entries {
            match (name, ty.as_ident()) {
                (Some(name), _) => {
                    names.push(name);
                    fields.push(Field { names: std::mem::take(&mut names), ty, tag: None });
                }
                (None, Some(&name)) => names.push(name),
                (None, None) => return Err(self.bail(ty.span, complaint(false))),
            }
        }
        let leftover: Option<Span> = names.last().map(|name| name.span);
        leftover.map_or(Ok(fields), |span| Err(self.bail(span, complaint(true))))
    }
}
