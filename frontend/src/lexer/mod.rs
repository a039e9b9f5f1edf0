//! Turns source text into tokens, inserting semicolons, and skips function bodies without reading them.

pub mod literal;
mod token;

use logos::Logos;
use memchr::{memchr, memmem};
use unicode_general_category::{GeneralCategory, get_general_category};

pub use token::Token;

use crate::ast::LiteralKind;
use crate::{Diagnostic, FileId, Span};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The current token and where it is. The parser saves one to look ahead.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub token: Token,
    /// Empty for an inserted semicolon.
    pub span: Span,
}

/// A stream of tokens.
pub struct Lexer<'a> {
    pub text: &'a str,
    pub at: Cursor,
    /// The comments met so far that may be directives.
    pub directives: Vec<Span>,
    pub errors: Vec<Diagnostic>,
}

impl<'a> Lexer<'a> {
    /// A lexer whose current token is the first at or after `offset`.
    pub fn new(file: FileId, text: &'a str, offset: u32) -> Self {
        let start = if offset == 0 && text.starts_with(BYTE_ORDER_MARK) {
            BYTE_ORDER_MARK.len() as u32
        } else {
            offset
        };
        let at = Cursor { token: Token::Semi, span: Span { file, start, end: start } };
        let mut lexer = Lexer { text, at, directives: Vec::new(), errors: Vec::new() };
        lexer.advance();
        lexer
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span { file: self.at.span.file, start: start as u32, end: end as u32 }
    }

    fn set(&mut self, token: Token, start: usize, end: usize) {
        self.at = Cursor { token, span: self.span(start, end) };
    }

    #[cold]
    fn error(&mut self, offset: usize, message: impl Into<String>) {
        let start = self.text.floor_char_boundary(offset);
        let span = self.span(start, self.text.ceil_char_boundary(start + 1));
        self.errors.push(Diagnostic::new(span, message));
    }

    /// Moves to the next token.
    pub fn advance(&mut self) {
        let bytes = self.text.as_bytes();
        let wants_semicolon = self.at.token.can_end_statement();
        let mut at = self.at.span.end as usize;
        loop {
            match bytes.get(at) {
                None | Some(b'\n') if wants_semicolon => return self.set(Token::Semi, at, at),
                None => return self.set(Token::Eof, at, at),
                Some(b' ' | b'\t' | b'\r' | b'\n') => at += 1,
                Some(b'/') if matches!(bytes.get(at + 1), Some(b'/' | b'*')) => {
                    if wants_semicolon && comment_ends_line(bytes, at) {
                        return self.set(Token::Semi, at, at);
                    }
                    at = self.comment(at);
                }
                Some(&byte) => {
                    let mut lexer = Token::lexer(&bytes[at..]);
                    match lexer.next() {
                        Some(Ok(Token::Literal(kind))) => return self.literal(kind, at),
                        Some(Ok(token)) => return self.set(token, at, at + lexer.span().end),
                        _ => self.error(at, format!("invalid character {}", describe_char(byte.into()))),
                    }
                    at += 1;
                }
            }
        }
    }

    fn comment(&mut self, start: usize) -> usize {
        let bytes = self.text.as_bytes();
        let Some(end) = comment_end(bytes, start) else {
            self.error(start, "comment not terminated");
            return bytes.len();
        };
        let comment = &bytes[start..end];
        if comment.starts_with(b"//go:")
            || comment.starts_with(b"//zhbox:")
            || comment[2..].starts_with(b"line ")
        {
            self.directives.push(self.span(start, end));
        }
        end
    }

    fn literal(&mut self, kind: LiteralKind, start: usize) {
        let rest = &self.text.as_bytes()[start..];
        let (kind, len, problem) = match kind {
            LiteralKind::Int => literal::scan_number(rest),
            _ => {
                let (len, problem) = literal::scan_quoted(rest);
                (kind, len, problem)
            }
        };
        if let Some(problem) = problem {
            self.error(start, problem);
        }
        self.set(Token::Literal(kind), start, start + len);
    }

    /// Reports characters that the current identifier may not have. Logos lets all of non-ASCII through.
    #[cold]
    pub fn check_unicode_identifier(&mut self, name: &str) {
        use GeneralCategory::*;
        let start = self.at.span.start as usize;
        for (offset, c) in name.char_indices().filter(|(_, c)| !c.is_ascii()) {
            match get_general_category(c) {
                UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter => {}
                DecimalNumber if offset > 0 => {}
                DecimalNumber => {
                    return self
                        .error(start, format!("identifier cannot begin with digit {}", describe_char(c)));
                }
                _ => {
                    let message = format!("invalid character {} in identifier", describe_char(c));
                    return self.error(start + offset, message);
                }
            }
        }
    }

    /// Reports the characters that no part of a file may have, not even a comment or a string.
    pub fn check_forbidden_characters(&mut self) {
        let bytes = self.text.as_bytes();
        for at in memchr::memchr2_iter(0, BYTE_ORDER_MARK.as_bytes()[0], bytes) {
            if bytes[at] == 0 {
                self.error(at, "invalid NUL character");
            } else if at > 0 && bytes[at..].starts_with(BYTE_ORDER_MARK.as_bytes()) {
                self.error(at, "invalid BOM in the middle of the file");
            }
        }
    }

    /// Moves from a `{` to its `}`, or returns false if there is none.
    pub fn skip_to_closing_brace(&mut self) -> bool {
        let end = closing_brace(self.text.as_bytes(), self.at.span.end as usize);
        end.inspect(|&at| self.set(Token::RBrace, at, at + 1)).is_some()
    }
}

/// The comments of a file that may be directives, those inside functions included.
pub fn directives(file: FileId, text: &str) -> Vec<Span> {
    let mut lexer = Lexer::new(file, text, 0);
    while lexer.at.token != Token::Eof {
        lexer.advance();
    }
    lexer.directives
}

fn describe_char(c: char) -> String {
    format!("U+{:04X} {c:?}", u32::from(c))
}

/// The end of the comment at `start`, before any final newline.
fn comment_end(bytes: &[u8], start: usize) -> Option<usize> {
    let body = &bytes[start + 2..];
    let len = match bytes[start + 1] {
        b'/' => memchr(b'\n', body).unwrap_or(body.len()),
        _ => memmem::find(body, b"*/")? + 2,
    };
    Some(start + 2 + len)
}

fn comment_ends_line(bytes: &[u8], start: usize) -> bool {
    bytes[start + 1] == b'/' || comment_end(bytes, start).is_none_or(|end| bytes[start..end].contains(&b'\n'))
}

fn closing_brace(bytes: &[u8], mut at: usize) -> Option<usize> {
    const MATTERS: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0;
        while byte < 256 {
            table[byte] = matches!(byte as u8, b'{' | b'}' | b'/' | b'"' | b'\'' | b'`');
            byte += 1;
        }
        table
    };
    let mut depth = 0u32;
    loop {
        at += bytes[at..].iter().position(|&byte| MATTERS[usize::from(byte)])?;
        at = match bytes[at] {
            b'}' if depth == 0 => return Some(at),
            b'}' => {
                depth -= 1;
                at + 1
            }
            b'{' => {
                depth += 1;
                at + 1
            }
            b'/' if matches!(bytes.get(at + 1), Some(b'/' | b'*')) => comment_end(bytes, at)?,
            b'/' => at + 1,
            _ => at + literal::quoted_len(&bytes[at..]).ok()?,
        };
    }
}
