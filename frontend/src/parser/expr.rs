//! Expressions.

use super::{List, Parse, Parser};
use crate::ast::*;
use crate::lexer::Token;

const ARGUMENTS: List = List {
    separator: Token::Comma,
    close: Token::RParen,
    complaint: " in argument list; possibly missing comma or )",
};
const ELEMENTS: List = List {
    separator: Token::Comma,
    close: Token::RBrace,
    complaint: " in composite literal; possibly missing comma or }",
};

impl Parser<'_> {
    pub(super) fn exprs(&mut self) -> Parse<Vec<Expr>> {
        let first = self.expr()?;
        self.exprs_after(first)
    }

    pub(super) fn exprs_after(&mut self, first: Expr) -> Parse<Vec<Expr>> {
        let mut exprs = vec![first];
        while self.eat(Token::Comma) {
            exprs.push(self.expr()?);
        }
        Ok(exprs)
    }

    pub(super) fn expr(&mut self) -> Parse<Expr> {
        self.binary(0)
    }

    /// An expression whose operators all bind more tightly than `precedence`.
    fn binary(&mut self, precedence: u8) -> Parse<Expr> {
        self.nested(|parser| {
            let mut left = parser.unary()?;
            while let Token::Op(op) = parser.token()
                && op.precedence() > precedence
            {
                parser.bump();
                parser.deepen()?;
                let right = Box::new(parser.binary(op.precedence())?);
                left = parser.node(left.span, ExprKind::Binary { op, left: Box::new(left), right });
            }
            Ok(left)
        })
    }

    fn unary(&mut self) -> Parse<Expr> {
        let op = match self.token() {
            Token::Op(BinaryOp::Add) => Some(UnaryOp::Plus),
            Token::Op(BinaryOp::Sub) => Some(UnaryOp::Neg),
            Token::Op(BinaryOp::Xor) => Some(UnaryOp::Complement),
            Token::Op(BinaryOp::And) => Some(UnaryOp::Addr),
            Token::Not => Some(UnaryOp::Not),
            Token::Tilde => Some(UnaryOp::Tilde),
            Token::Arrow => Some(UnaryOp::Recv),
            Token::STAR => None,
            _ => return self.primary(),
        };
        let start = self.bump();
        let mut operand = self.nested(Self::unary)?;
        let kind = match op {
            Some(UnaryOp::Recv) if matches!(operand.kind, ExprKind::ChanType { .. }) => {
                self.shift_arrows(&mut operand)?;
                return Ok(Expr { span: self.since(start), ..operand });
            }
            Some(op) => ExprKind::Unary { op, operand: Box::new(operand) },
            None => ExprKind::Star(Box::new(operand)),
        };
        Ok(self.node(start, kind))
    }

    /// Rereads `<-(chan<- chan T)` as the type `<-chan (<-chan T)`.
    fn shift_arrows(&mut self, mut ty: &mut Expr) -> Parse<()> {
        loop {
            let span = ty.span;
            match &mut ty.kind {
                ExprKind::ChanType { dir: dir @ (ChanDir::Both | ChanDir::Send), elem } => {
                    if std::mem::replace(dir, ChanDir::Recv) == ChanDir::Both {
                        return Ok(());
                    }
                    ty = elem;
                }
                _ => return Err(self.bail(span, "unexpected <-, expected chan")),
            }
        }
    }

    fn operand(&mut self) -> Parse<Expr> {
        let start = self.span();
        let kind = match self.token() {
            Token::Ident => return Ok(self.ident()?.into()),
            Token::Literal(kind) => {
                self.bump();
                ExprKind::Literal(kind)
            }
            Token::LParen => {
                self.bump();
                let inner = self.with_header(false, Self::expr)?;
                self.expect(Token::RParen, ")")?;
                ExprKind::Paren(Box::new(inner))
            }
            Token::Func => self.func_type_or_literal()?,
            Token::LBracket | Token::Chan | Token::Map | Token::Struct | Token::Interface => {
                return self.ty();
            }
            _ => return Err(self.expected("expression")),
        };
        Ok(self.node(start, kind))
    }

    fn func_type_or_literal(&mut self) -> Parse<ExprKind> {
        self.bump();
        let ty = self.anonymous_func_type()?;
        if self.token() != Token::LBrace {
            return Ok(ExprKind::FuncType(Box::new(ty)));
        }
        let body = self.with_header(false, Self::block)?;
        Ok(ExprKind::FuncLit(Box::new(FuncLit { ty, body })))
    }

    fn primary(&mut self) -> Parse<Expr> {
        let mut expr = self.operand()?;
        loop {
            let suffix = match self.token() {
                Token::Dot => Self::selector_or_assertion,
                Token::LParen => Self::call,
                Token::LBracket => Self::index_or_slice,
                Token::LBrace if self.can_be_literal_type(&expr) => Self::typed_composite,
                _ => return Ok(expr),
            };
            self.deepen()?;
            let start = expr.span;
            self.bump();
            let kind = suffix(self, Box::new(expr))?;
            expr = self.node(start, kind);
        }
    }

    fn can_be_literal_type(&self, expr: &Expr) -> bool {
        use ExprKind::*;
        match expr.unparen().kind {
            Ident(_) | Selector { .. } | Index { .. } => !self.in_header,
            ArrayType { .. } | SliceType(_) | StructType(_) | MapType { .. } => true,
            _ => false,
        }
    }

    fn selector_or_assertion(&mut self, base: Box<Expr>) -> Parse<ExprKind> {
        if self.token() == Token::Ident {
            return Ok(ExprKind::Selector { base, name: self.ident()? });
        }
        self.expect(Token::LParen, "name or (")?;
        let ty = if self.eat(Token::Type) { None } else { Some(Box::new(self.ty()?)) };
        self.expect(Token::RParen, ")")?;
        Ok(ExprKind::TypeAssert { base, ty })
    }

    fn call(&mut self, func: Box<Expr>) -> Parse<ExprKind> {
        let mut spread = false;
        let args = self.list(&ARGUMENTS, |parser| {
            if spread {
                return Err(parser.bail(parser.span(), "can only use ... with final argument in list"));
            }
            let arg = parser.expr()?;
            spread = parser.eat(Token::Ellipsis);
            Ok(arg)
        })?;
        Ok(ExprKind::Call { func, args, spread })
    }

    fn index_or_slice(&mut self, base: Box<Expr>) -> Parse<ExprKind> {
        self.with_header(false, |parser| {
            if parser.token() == Token::RBracket {
                return Err(parser.expected("operand"));
            }
            match parser.bound()? {
                Some(first) if parser.token() != Token::Colon => {
                    Ok(ExprKind::Index { base, indices: parser.indices_after(first)? })
                }
                low => parser.slice(base, low.map(Box::new)),
            }
        })
    }

    /// The rest of `[first, …]`.
    pub(super) fn indices_after(&mut self, first: Expr) -> Parse<Vec<Expr>> {
        let mut indices = vec![first];
        while self.eat(Token::Comma) && self.token() != Token::RBracket {
            indices.push(self.expr()?);
        }
        self.expect(Token::RBracket, "comma, : or ]")?;
        Ok(indices)
    }

    fn bound(&mut self) -> Parse<Option<Expr>> {
        if matches!(self.token(), Token::Colon | Token::RBracket) { Ok(None) } else { self.expr().map(Some) }
    }

    fn slice(&mut self, base: Box<Expr>, low: Option<Box<Expr>>) -> Parse<ExprKind> {
        self.bump();
        let (high, mut max) = (self.bound()?.map(Box::new), None);
        if self.token() == Token::Colon {
            let colon = self.bump();
            max = self.bound()?.map(Box::new);
            if high.is_none() {
                self.error(colon, "middle index required in 3-index slice");
            } else if max.is_none() {
                self.error(colon, "final index required in 3-index slice");
            }
        }
        self.expect(Token::RBracket, "]")?;
        Ok(ExprKind::Slice { base, low, high, max })
    }

    fn typed_composite(&mut self, ty: Box<Expr>) -> Parse<ExprKind> {
        if let ExprKind::Paren(_) = ty.kind {
            self.error(ty.span, "cannot parenthesize type in composite literal");
        }
        Ok(ExprKind::Composite { ty: Some(ty), elements: self.elements()? })
    }

    fn elements(&mut self) -> Parse<Vec<Element>> {
        self.list(&ELEMENTS, |parser| {
            let first = parser.element_part()?;
            Ok(match parser.eat(Token::Colon) {
                true => Element { key: Some(first), value: parser.element_part()? },
                false => Element { key: None, value: first },
            })
        })
    }

    fn element_part(&mut self) -> Parse<Expr> {
        if self.token() != Token::LBrace {
            return self.expr();
        }
        let start = self.bump();
        let elements = self.nested(Self::elements)?;
        Ok(self.node(start, ExprKind::Composite { ty: None, elements }))
    }
}
