//! Files and declarations.

use super::{List, Parse, Parser};
use crate::ast::*;
use crate::lexer::{Token, literal};
use crate::{GoVersion, Span, Symbol};

const GROUP: List = List {
    separator: Token::Semi,
    close: Token::RParen,
    complaint: " in grouped declaration; possibly missing semicolon, newline or )",
};

impl Parser<'_> {
    pub(super) fn file(&mut self) -> File {
        let build_version = self.build_version();
        let package = Ident { id: NodeId(0), span: self.span(), name: Symbol::EMPTY };
        let mut file = File { package, build_version, imports: vec![], decls: vec![], linknames: vec![] };
        let Ok(package) = self.package_clause() else { return file };
        file.package = package;
        while self.token() != Token::Eof {
            let start = self.lexer.at;
            if self.top_level_decl(&mut file).is_err() {
                self.skip_statement(start);
                self.skip_to_declaration();
            }
        }
        file.linknames = self.lexer.directives.iter().filter_map(|&span| self.linkname(span)).collect();
        file.linknames.dedup_by_key(|linkname| linkname.span);
        file
    }

    fn package_clause(&mut self) -> Parse<Ident> {
        if !self.eat(Token::Package) {
            return Err(self.bail(self.span(), "package statement must be first"));
        }
        let name = self.ident()?;
        self.expect(Token::Semi, "semicolon or newline")?;
        Ok(name)
    }

    fn skip_to_declaration(&mut self) {
        loop {
            let was_separator = self.token() == Token::Semi;
            self.bump();
            match self.token() {
                Token::Eof => return,
                Token::Import | Token::Const | Token::Type | Token::Var | Token::Func if was_separator => {
                    return;
                }
                _ => {}
            }
        }
    }

    fn top_level_decl(&mut self, file: &mut File) -> Parse<()> {
        match self.token() {
            Token::Import => {
                if !file.decls.is_empty() {
                    self.error(self.span(), "imports must appear before other declarations");
                }
                file.imports.extend(self.group(true, |parser, _| parser.import())?);
            }
            Token::Const | Token::Var | Token::Type => file.decls.push(self.decl(true)?),
            Token::Func => file.decls.push(Decl::Func(Box::new(self.func_decl()?))),
            Token::LBrace if matches!(file.decls.last(), Some(Decl::Func(func)) if func.body.is_none()) => {
                return Err(self.bail(self.span(), "unexpected semicolon or newline before {"));
            }
            _ => return Err(self.bail(self.span(), "non-declaration statement outside function body")),
        }
        if self.eat(Token::Semi) { Ok(()) } else { Err(self.unexpected(" after top level declaration")) }
    }

    /// A `const`, `var` or `type` declaration.
    pub(super) fn decl(&mut self, top_level: bool) -> Parse<Decl> {
        Ok(match self.token() {
            Token::Const => Decl::Const(self.group(top_level, |parser, _| parser.value_spec(true, vec![]))?),
            Token::Var => Decl::Var(self.group(top_level, |parser, found| parser.value_spec(false, found))?),
            _ => Decl::Type(self.group(top_level, |parser, _| parser.type_spec())?),
        })
    }

    fn group<T>(
        &mut self,
        top_level: bool,
        spec: impl Fn(&mut Self, Vec<Directive>) -> Parse<T>,
    ) -> Parse<Vec<T>> {
        let start_unit = |parser: &mut Self| if top_level { parser.start_unit() } else { Vec::new() };
        let directives = start_unit(self);
        self.bump();
        if !self.eat(Token::LParen) {
            return Ok(vec![spec(self, directives)?]);
        }
        self.list(&GROUP, |parser| {
            let directives = start_unit(parser);
            spec(parser, directives)
        })
    }

    /// Restarts the numbering of nodes, and returns the directives between the last token and this one.
    fn start_unit(&mut self) -> Vec<Directive> {
        self.next_id = 0;
        let recent = self.lexer.directives.iter().rev().take_while(|span| span.start >= self.last_end);
        let mut directives: Vec<_> = recent.filter_map(|&span| self.directive(span)).collect();
        directives.reverse();
        directives
    }

    fn directive(&self, span: Span) -> Option<Directive> {
        let text = self.text(span).strip_prefix("//")?;
        let (name, args) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        name.contains(':').then(|| Directive { span, name: name.into(), args: args.trim().into() })
    }

    fn linkname(&self, span: Span) -> Option<Linkname> {
        let mut words = self.text(span).strip_prefix("//go:linkname ")?.split_whitespace();
        Some(Linkname { span, local: Symbol::intern(words.next()?), target: words.next().map(String::from) })
    }

    fn build_version(&self) -> Option<GoVersion> {
        let line =
            self.lexer.directives.iter().find_map(|&span| self.text(span).strip_prefix("//go:build "))?;
        super::build_version::minimum_version(line)
    }

    fn import(&mut self) -> Parse<Import> {
        let name = match self.token() {
            Token::Ident => Some(self.ident()?),
            Token::Dot => Some(Ident { id: self.id(), span: self.bump(), name: Symbol::DOT }),
            _ => None,
        };
        match self.token() {
            Token::Literal(LiteralKind::String) => {}
            Token::Literal(_) => return Err(self.bail(self.span(), "import path must be a string")),
            _ => return Err(self.bail(self.span(), "missing import path; require quoted string")),
        }
        let span = self.bump();
        let path = literal::unquote_string(self.text(span)).map_err(|problem| self.bail(span, problem))?;
        Ok(Import { name, path: String::from_utf8_lossy(&path).into(), span })
    }

    fn value_spec(&mut self, is_const: bool, directives: Vec<Directive>) -> Parse<ValueSpec> {
        let first = self.ident()?;
        let names = self.idents_after(first)?;
        let has_type = if is_const { self.token().can_start_type() } else { self.token() != Token::Assign };
        let ty = has_type.then(|| self.ty()).transpose()?;
        let values = if self.eat(Token::Assign) { self.exprs()? } else { Vec::new() };
        Ok(ValueSpec { span: self.since(first.span), names, ty, values, directives })
    }

    fn type_spec(&mut self) -> Parse<TypeSpec> {
        let name = self.ident()?;
        let is_generic = self.token() == Token::LBracket && self.look_ahead(Self::starts_type_params);
        let type_params = if is_generic { self.type_params()? } else { Vec::new() };
        let is_alias = self.eat(Token::Assign);
        if !self.token().can_start_type() {
            return Err(self.unexpected(" in type declaration"));
        }
        let ty = self.ty()?;
        Ok(TypeSpec { span: self.since(name.span), name, type_params, is_alias, ty })
    }

    /// Tells `type T[P C] …` from `type T [N]…`. What could be either, such as `[P *C]`, is an array.
    fn starts_type_params(&mut self) -> bool {
        self.bump();
        if self.token() != Token::Ident {
            return false;
        }
        match self.peek() {
            Token::STAR | Token::LParen => {
                let Ok(expr) = self.with_header(false, Self::expr) else { return false };
                self.token() == Token::Comma || has_type_element(&expr)
            }
            next => next.can_start_type() || matches!(next, Token::Comma | Token::Tilde),
        }
    }

    fn func_decl(&mut self) -> Parse<FuncDecl> {
        let directives = self.start_unit();
        let start = self.bump();
        let receiver = if self.token() == Token::LParen { self.receiver()? } else { None };
        let name = self.ident()?;
        let mut type_params = if self.token() == Token::LBracket { self.type_params()? } else { Vec::new() };
        if let (Some(_), Some(first)) = (&receiver, type_params.first()) {
            self.bail(first.names[0].span, "method must have no type parameters");
            type_params.clear();
        }
        let ty = self.func_type()?;
        let header_nodes = self.next_id;
        let body = (self.token() == Token::LBrace).then(|| self.body_span()).transpose()?;
        Ok(FuncDecl {
            span: self.since(start),
            receiver,
            name,
            type_params,
            ty,
            body,
            directives,
            header_nodes,
        })
    }

    fn receiver(&mut self) -> Parse<Option<Field>> {
        let start = self.span();
        let fields = self.params()?;
        match fields.iter().map(|field| field.names.len().max(1)).sum() {
            0 => self.error(start, "method has no receiver"),
            1 => {}
            _ => self.error(start, "method has multiple receivers"),
        }
        Ok(fields.into_iter().next())
    }

    fn body_span(&mut self) -> Parse<Span> {
        let start = self.span();
        if self.skips_bodies && self.lexer.skip_to_closing_brace() {
            Ok(start.to(self.bump()))
        } else {
            Ok(self.block()?.span)
        }
    }
}

/// Whether `expr` has an operand that can only be a type or a constraint's term.
fn has_type_element(expr: &Expr) -> bool {
    use ExprKind::*;
    crate::limits::with_stack(|| match &expr.kind {
        ArrayType { .. } | SliceType(_) | StructType(_) | FuncType(_) | InterfaceType(_) => true,
        MapType { .. } | ChanType { .. } | Unary { op: UnaryOp::Tilde, .. } => true,
        Paren(inner) | Star(inner) => has_type_element(inner),
        Binary { left, right, .. } => has_type_element(left) || has_type_element(right),
        Call { func, args, .. } => func.as_ident().is_some() && args.len() == 1 && has_type_element(&args[0]),
        _ => false,
    })
}
