//! Statements.

use super::{Parse, Parser};
use crate::Span;
use crate::ast::*;
use crate::lexer::Token;

/// What stands between `if`, `for` or `switch` and the block.
#[derive(Default)]
struct Header {
    init: Option<Stmt>,
    subject: Option<Stmt>,
    post: Option<Stmt>,
}

/// A simple statement, or the clause that may stand for one after `for`.
enum Simple {
    Stmt(StmtKind),
    Range { targets: Vec<Expr>, define: bool, subject: Expr },
}

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parse<Block> {
        let start = self.span();
        self.expect(Token::LBrace, "{")?;
        let mut stmts = self.stmts();
        while matches!(self.token(), Token::Case | Token::Default) {
            self.expected("}");
            self.skip_statement(self.lexer.at);
            stmts.extend(self.stmts());
        }
        self.expect(Token::RBrace, "}")?;
        Ok(Block { span: self.since(start), stmts })
    }

    fn stmts(&mut self) -> Vec<Stmt> {
        let mut stmts = Vec::new();
        while !matches!(self.token(), Token::RBrace | Token::Case | Token::Default | Token::Eof) {
            if self.eat(Token::Semi) {
                continue;
            }
            let start = self.lexer.at;
            match self.stmt() {
                Ok(stmt) if self.eat(Token::Semi) || self.token() == Token::RBrace => stmts.push(stmt),
                Ok(_) => {
                    self.unexpected(" at end of statement");
                    self.skip_statement(start);
                }
                Err(_) => self.skip_statement(start),
            }
        }
        stmts
    }

    fn stmt_node(&mut self, start: Span, kind: StmtKind) -> Stmt {
        Stmt { id: self.id(), span: self.since(start), kind }
    }

    fn stmt(&mut self) -> Parse<Stmt> {
        let start = self.span();
        let kind = self.nested(Self::stmt_kind)?;
        Ok(self.stmt_node(start, kind))
    }

    fn stmt_kind(&mut self) -> Parse<StmtKind> {
        let after_keyword: fn(&mut Self) -> Parse<StmtKind> = match self.token() {
            Token::Const | Token::Var | Token::Type => return self.decl(false).map(StmtKind::Decl),
            Token::LBrace => return self.block().map(StmtKind::Block),
            Token::Semi | Token::RBrace => return Ok(StmtKind::Empty),
            Token::If => Self::if_stmt,
            Token::For => Self::for_stmt,
            Token::Switch => Self::switch_stmt,
            Token::Select => |parser| parser.clauses(Self::comm_clause).map(StmtKind::Select),
            Token::Go => |parser| parser.expr().map(StmtKind::Go),
            Token::Defer => |parser| parser.expr().map(StmtKind::Defer),
            Token::Goto => |parser| parser.ident().map(StmtKind::Goto),
            Token::Break => |parser| parser.optional_label().map(StmtKind::Break),
            Token::Continue => |parser| parser.optional_label().map(StmtKind::Continue),
            Token::Fallthrough => |_| Ok(StmtKind::Fallthrough),
            Token::Return => |parser| match parser.token() {
                Token::Semi | Token::RBrace => Ok(StmtKind::Return(Vec::new())),
                _ => parser.exprs().map(StmtKind::Return),
            },
            _ => return self.simple_or_labeled(),
        };
        self.bump();
        after_keyword(self)
    }

    fn optional_label(&mut self) -> Parse<Option<Ident>> {
        (self.token() == Token::Ident).then(|| self.ident()).transpose()
    }

    fn simple_or_labeled(&mut self) -> Parse<StmtKind> {
        let kind = self.simple_kind()?;
        match kind {
            StmtKind::Expr(Expr { kind: ExprKind::Ident(label), .. }) if self.eat(Token::Colon) => {
                if matches!(self.token(), Token::Case | Token::Default) {
                    return Err(self.bail(label.span, "missing statement after label"));
                }
                Ok(StmtKind::Labeled { label, stmt: Box::new(self.stmt()?) })
            }
            _ => Ok(kind),
        }
    }

    fn simple_kind(&mut self) -> Parse<StmtKind> {
        match self.simple()? {
            Simple::Stmt(kind) => Ok(kind),
            Simple::Range { subject, .. } => {
                Err(self.bail(subject.span, "range clause outside for statement"))
            }
        }
    }

    fn simple_stmt(&mut self) -> Parse<Stmt> {
        let start = self.span();
        let kind = self.simple_kind()?;
        Ok(self.stmt_node(start, kind))
    }

    fn simple(&mut self) -> Parse<Simple> {
        let first = self.expr()?;
        let kind = match self.token() {
            Token::Comma | Token::Assign | Token::Define => return self.assignment(first),
            Token::OpAssign(op) => {
                self.bump();
                StmtKind::OpAssign { op, target: Box::new(first), value: Box::new(self.expr()?) }
            }
            Token::IncDec(op) => {
                self.bump();
                StmtKind::IncDec { op, target: first }
            }
            Token::Arrow => {
                self.bump();
                StmtKind::Send { chan: Box::new(first), value: Box::new(self.expr()?) }
            }
            _ => StmtKind::Expr(first),
        };
        Ok(Simple::Stmt(kind))
    }

    fn assignment(&mut self, first: Expr) -> Parse<Simple> {
        let targets = self.exprs_after(first)?;
        let define = self.eat(Token::Define);
        if !define {
            self.expect(Token::Assign, ":= or = or comma")?;
        }
        if self.eat(Token::Range) {
            return Ok(Simple::Range { targets, define, subject: self.expr()? });
        }
        let values = self.exprs()?;
        Ok(Simple::Stmt(if define {
            StmtKind::Define { targets, values }
        } else {
            StmtKind::Assign { targets, values }
        }))
    }

    fn optional_simple_stmt(&mut self) -> Parse<Option<Stmt>> {
        match self.token() {
            Token::Semi | Token::LBrace => Ok(None),
            Token::Var => Err(self.bail(self.span(), "var declaration not allowed in initializer")),
            _ => self.with_header(true, Self::simple_stmt).map(Some),
        }
    }

    /// The rest of a header whose first statement has been read.
    fn header_after(&mut self, first: Option<Stmt>, is_for: bool) -> Parse<Header> {
        if self.token() == Token::LBrace {
            return Ok(Header { subject: first, ..Header::default() });
        }
        let separator = self.span();
        self.expect(Token::Semi, "{ after clause")?;
        if self.token() == Token::LBrace && separator.start == separator.end {
            return Err(self.bail(separator, "unexpected newline, expected { after clause"));
        }
        let mut header = Header { init: first, subject: self.optional_simple_stmt()?, post: None };
        if is_for {
            self.expect(Token::Semi, "for loop condition and semicolon")?;
            header.post = self.optional_simple_stmt()?;
        }
        Ok(header)
    }

    fn header(&mut self) -> Parse<Header> {
        let first = self.optional_simple_stmt()?;
        self.header_after(first, false)
    }

    fn condition(&mut self, stmt: Option<Stmt>) -> Parse<Option<Expr>> {
        match stmt {
            None => Ok(None),
            Some(Stmt { kind: StmtKind::Expr(expr), .. }) => Ok(Some(expr)),
            Some(Stmt { span, .. }) => {
                let text = crate::source::abbreviate(self.text(span));
                Err(self.bail(span, &format!("cannot use {text} as value")))
            }
        }
    }

    fn if_stmt(&mut self) -> Parse<StmtKind> {
        let Header { init, subject, .. } = self.header()?;
        let cond = self.condition(subject)?;
        let cond = cond.ok_or_else(|| self.bail(self.span(), "missing condition in if statement"))?;
        let then = self.block()?;
        let has_else = self.eat(Token::Else);
        if has_else && !matches!(self.token(), Token::If | Token::LBrace) {
            return Err(self.bail(self.span(), "else must be followed by if or statement block"));
        }
        let otherwise = has_else.then(|| self.stmt()).transpose()?;
        Ok(StmtKind::If(Box::new(If { init, cond, then, otherwise })))
    }

    fn for_stmt(&mut self) -> Parse<StmtKind> {
        let start = self.span();
        let first = match self.token() {
            Token::Semi | Token::LBrace | Token::Var => self.optional_simple_stmt()?,
            Token::Range => {
                self.bump();
                let subject = self.with_header(true, Self::expr)?;
                return self.range_stmt(Vec::new(), false, subject);
            }
            _ => match self.with_header(true, Self::simple)? {
                Simple::Range { targets, define, subject } => {
                    return self.range_stmt(targets, define, subject);
                }
                Simple::Stmt(kind) => Some(self.stmt_node(start, kind)),
            },
        };
        let Header { init, subject, post } = self.header_after(first, true)?;
        if let Some(Stmt { kind: StmtKind::Define { .. }, span, .. }) = post {
            self.error(span, "cannot declare in post statement of for loop");
        }
        let cond = self.condition(subject)?;
        Ok(StmtKind::For(Box::new(For { init, cond, post, body: self.block()? })))
    }

    fn range_stmt(&mut self, targets: Vec<Expr>, define: bool, subject: Expr) -> Parse<StmtKind> {
        if let Some(extra) = targets.get(2) {
            self.error(extra.span, "range clause permits at most two iteration variables");
        }
        let mut targets = targets.into_iter();
        let (key, value) = (targets.next(), targets.next());
        Ok(StmtKind::Range(Box::new(Range { key, value, define, subject, body: self.block()? })))
    }

    fn switch_stmt(&mut self) -> Parse<StmtKind> {
        let Header { init, subject, .. } = self.header()?;
        let is_guard = |expr: &Expr| matches!(expr.kind, ExprKind::TypeAssert { ty: None, .. });
        let (binding, tag) = match subject {
            Some(Stmt { kind: StmtKind::Define { targets, mut values }, .. })
                if targets.len() == 1 && values.len() == 1 && is_guard(&values[0]) =>
            {
                let name = targets[0].as_ident().copied();
                let name =
                    name.ok_or_else(|| self.bail(targets[0].span, "invalid variable name in type switch"))?;
                (Some(name), values.pop())
            }
            subject => (None, self.condition(subject)?),
        };
        let clauses = self.clauses(Self::case_clause)?;
        Ok(match tag {
            Some(Expr { kind: ExprKind::TypeAssert { base, ty: None }, .. }) => {
                StmtKind::TypeSwitch(Box::new(TypeSwitch { init, binding, subject: *base, clauses }))
            }
            tag => StmtKind::Switch(Box::new(Switch { init, tag, clauses })),
        })
    }

    /// `{ case …: … }`. `clause` gets the keyword's span and whether that is `case`.
    fn clauses<T>(&mut self, clause: fn(&mut Self, Span, bool) -> Parse<T>) -> Parse<Vec<T>> {
        self.expect(Token::LBrace, "{")?;
        let mut clauses = Vec::new();
        while !self.eat(Token::RBrace) {
            let (start, is_case) = (self.span(), self.eat(Token::Case));
            if !is_case {
                self.expect(Token::Default, "case or default or }")?;
            }
            clauses.push(clause(self, start, is_case)?);
        }
        Ok(clauses)
    }

    fn case_clause(&mut self, start: Span, is_case: bool) -> Parse<CaseClause> {
        let values = if is_case { self.exprs()? } else { Vec::new() };
        self.expect(Token::Colon, ":")?;
        let body = self.stmts();
        Ok(CaseClause { id: self.id(), span: self.since(start), values, body })
    }

    fn comm_clause(&mut self, start: Span, is_case: bool) -> Parse<CommClause> {
        let comm = is_case.then(|| self.simple_stmt()).transpose()?;
        self.expect(Token::Colon, ":")?;
        let body = self.stmts();
        Ok(CommClause { span: self.since(start), comm, body })
    }
}
