//! A recursive-descent parser. It always yields a tree, and resumes at the next statement after an error.

mod build_version;
mod decl;
mod expr;
mod stmt;
mod types;

use crate::ast::{Block, Expr, ExprKind, File, Ident, NodeId};
use crate::lexer::{Lexer, Token};
use crate::limits::{MAX_FILE_BYTES, MAX_NESTING, with_stack};
use crate::{Diagnostic, FileId, Span, Symbol};

/// How far back the parser goes after an error, to find the brackets that it is inside.
const MAX_RESCANNED_BYTES: u32 = 4096;
/// So many levels of recursion fit in the room that [`with_stack`] guarantees.
const LEVELS_PER_STACK_CHECK: u32 = 8;

/// A tree and the errors met in reading it.
#[derive(Debug)]
pub struct Parsed<T> {
    pub tree: T,
    pub errors: Vec<Diagnostic>,
    /// Whether an error made the parser drop source, so that checking the tree would mislead.
    pub is_partial: bool,
}

/// Parses a file, skipping the bodies of its functions. `file` only goes into spans.
pub fn parse_file(file: FileId, text: &str) -> Parsed<File> {
    if text.len() > MAX_FILE_BYTES {
        let message = format!("file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        let errors = vec![Diagnostic::new(Span { file, start: 0, end: 0 }, message)];
        return Parsed { errors, ..parse_file(file, "") };
    }
    let parse = |skips_bodies| {
        let mut parser = Parser { skips_bodies, ..Parser::new(file, text, 0, 0) };
        parser.lexer.check_forbidden_characters();
        let tree = parser.file();
        parser.finish(tree)
    };
    let parsed = parse(true);
    // A stray or missing brace misleads the skipping, and only a full parse finds the first error.
    if parsed.is_partial { Parsed { is_partial: true, ..parse(false) } } else { parsed }
}

/// Parses the function body at `span`, numbering its nodes from `first_id`. Also returns the next free id.
pub(crate) fn parse_body(text: &str, span: Span, first_id: u32) -> (Parsed<Block>, u32) {
    let mut parser = Parser::new(span.file, &text[..span.end as usize], span.start, first_id);
    let block = parser.block().unwrap_or(Block { span, stmts: Vec::new() });
    let next_id = parser.next_id;
    (parser.finish(block), next_id)
}

/// A syntax error has been reported, and the construct is given up.
struct Bail;

type Parse<T> = Result<T, Bail>;

struct Parser<'a> {
    lexer: Lexer<'a>,
    /// Where the last token taken ends.
    last_end: u32,
    next_id: u32,
    /// Whether `T {` opens a block, as it does in the header of `if`, `for` and `switch`.
    in_header: bool,
    /// The depth of the node being parsed, and that of the deepest node below it.
    depth: u32,
    peak: u32,
    skips_bodies: bool,
    is_partial: bool,
}

impl<'a> Parser<'a> {
    fn new(file: FileId, text: &'a str, offset: u32, next_id: u32) -> Self {
        let lexer = Lexer::new(file, text, offset);
        let (in_header, skips_bodies, is_partial) = (false, false, false);
        Parser { lexer, last_end: offset, next_id, in_header, depth: 0, peak: 0, skips_bodies, is_partial }
    }

    fn finish<T>(self, tree: T) -> Parsed<T> {
        Parsed { tree, errors: self.lexer.errors, is_partial: self.is_partial }
    }

    fn token(&self) -> Token {
        self.lexer.at.token
    }

    fn span(&self) -> Span {
        self.lexer.at.span
    }

    fn text(&self, span: Span) -> &'a str {
        &self.lexer.text[span.start as usize..span.end as usize]
    }

    /// From `start` to the last token taken.
    fn since(&self, start: Span) -> Span {
        Span { end: self.last_end.max(start.start), ..start }
    }

    fn bump(&mut self) -> Span {
        let span = self.span();
        self.last_end = span.end;
        self.lexer.advance();
        span
    }

    fn eat(&mut self, token: Token) -> bool {
        let found = self.token() == token;
        if found {
            self.bump();
        }
        found
    }

    fn expect(&mut self, token: Token, spelling: &str) -> Parse<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(spelling)) }
    }

    /// Runs `look` and then puts everything back.
    fn look_ahead<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let saved = (self.lexer.at, self.last_end, self.next_id, self.is_partial);
        let (errors, directives) = (self.lexer.errors.len(), self.lexer.directives.len());
        let seen = look(self);
        (self.lexer.at, self.last_end, self.next_id, self.is_partial) = saved;
        self.lexer.errors.truncate(errors);
        self.lexer.directives.truncate(directives);
        seen
    }

    fn peek(&mut self) -> Token {
        self.look_ahead(|parser| {
            parser.bump();
            parser.token()
        })
    }

    /// Reports an error that leaves the tree whole.
    #[cold]
    fn error(&mut self, span: Span, message: &str) {
        self.lexer.errors.push(Diagnostic::new(span, format!("syntax error: {message}")));
    }

    #[cold]
    fn bail(&mut self, span: Span, message: &str) -> Bail {
        // An early end of file is the echo of an earlier error.
        if !(self.is_partial && self.token() == Token::Eof) {
            self.error(span, message);
        }
        self.is_partial = true;
        Bail
    }

    #[cold]
    fn expected(&mut self, what: &str) -> Bail {
        self.unexpected(&format!(", expected {what}"))
    }

    #[cold]
    fn unexpected(&mut self, context: &str) -> Bail {
        let text = self.text(self.span());
        let found = match self.token() {
            _ if self.span().start as usize == self.lexer.text.len() => "EOF".into(),
            Token::Semi if text.is_empty() => "newline".into(),
            Token::Semi => "semicolon".into(),
            Token::Comma => "comma".into(),
            Token::Ident => format!("name {text}"),
            Token::Literal(_) => format!("literal {}", crate::source::abbreviate(text)),
            _ if text.starts_with(char::is_alphabetic) => format!("keyword {text}"),
            _ => text.into(),
        };
        self.bail(self.span(), &format!("unexpected {found}{context}"))
    }

    /// After an error, goes back to `start` and skips the statement there, brackets and all.
    #[cold]
    fn skip_statement(&mut self, start: crate::lexer::Cursor) {
        let (failed_at, errors) = (self.span().start, self.lexer.errors.len());
        // The innermost statement has skipped this stretch already: go on from there to stay linear.
        let mut depth = 0u32;
        if failed_at - start.span.start < MAX_RESCANNED_BYTES {
            self.lexer.at = start;
        }
        loop {
            let is_past = self.span().start >= failed_at;
            match self.token() {
                Token::Eof => break,
                Token::Semi | Token::RBrace if depth == 0 && is_past => break,
                Token::LBrace => depth += 1,
                Token::RBrace => depth = depth.saturating_sub(1),
                _ => {}
            }
            self.bump();
        }
        self.lexer.errors.truncate(errors);
    }

    /// Parses something one level further down the tree.
    #[inline]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        let outer_peak = std::mem::replace(&mut self.peak, self.depth);
        self.deepen()?;
        self.depth += 1;
        let result = if self.depth.is_multiple_of(LEVELS_PER_STACK_CHECK) {
            with_stack(|| parse(self))
        } else {
            parse(self)
        };
        self.depth -= 1;
        self.peak = self.peak.max(outer_peak);
        result
    }

    /// Notes that what has been parsed at this level is about to get a parent.
    fn deepen(&mut self) -> Parse<()> {
        self.peak += 1;
        if self.peak <= MAX_NESTING {
            return Ok(());
        }
        let bail =
            self.bail(self.span(), &format!("nested more deeply than the limit of {MAX_NESTING} levels"));
        let end = self.lexer.text.len() as u32;
        self.lexer.at =
            crate::lexer::Cursor { token: Token::Eof, span: Span { start: end, end, ..self.span() } };
        Err(bail)
    }

    /// Parses with `in_header` set as given.
    fn with_header<T>(&mut self, in_header: bool, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.in_header, in_header);
        let result = parse(self);
        self.in_header = outer;
        result
    }

    /// Parses items up to and including `close`. A separator may follow the last.
    fn list<T>(&mut self, list: &List, mut item: impl FnMut(&mut Self) -> Parse<T>) -> Parse<Vec<T>> {
        self.with_header(false, |parser| {
            let mut items = Vec::new();
            while !parser.eat(list.close) {
                items.push(item(parser)?);
                if !parser.eat(list.separator) && parser.token() != list.close {
                    return Err(parser.unexpected(list.complaint));
                }
            }
            Ok(items)
        })
    }

    fn id(&mut self) -> NodeId {
        self.next_id += 1;
        NodeId(self.next_id - 1)
    }

    /// An expression that runs from `start` to the last token taken.
    fn node(&mut self, start: Span, kind: ExprKind) -> Expr {
        Expr { id: self.id(), span: self.since(start), kind }
    }

    fn ident(&mut self) -> Parse<Ident> {
        if self.token() != Token::Ident {
            return Err(self.expected("name"));
        }
        let text = self.text(self.span());
        if !text.is_ascii() {
            self.lexer.check_unicode_identifier(text);
        }
        Ok(Ident { id: self.id(), name: Symbol::intern(text), span: self.bump() })
    }

    fn idents_after(&mut self, first: Ident) -> Parse<Vec<Ident>> {
        let mut names = vec![first];
        while self.eat(Token::Comma) {
            names.push(self.ident()?);
        }
        Ok(names)
    }
}

/// The punctuation of a bracketed list.
struct List {
    separator: Token,
    close: Token,
    complaint: &'static str,
}

impl From<Ident> for Expr {
    fn from(ident: Ident) -> Expr {
        Expr { id: ident.id, span: ident.span, kind: ExprKind::Ident(ident) }
    }
}
