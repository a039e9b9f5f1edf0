//! The extent, validity and bytes of literals.

use std::borrow::Cow;

use crate::ast::LiteralKind;

/// The length of the string or rune literal that starts `text`. If it is not closed, how far it reaches.
pub fn quoted_len(text: &[u8]) -> Result<usize, usize> {
    let quote = text[0];
    if quote == b'`' {
        return memchr::memchr(quote, &text[1..]).map(|len| len + 2).ok_or(text.len());
    }
    let mut at = 1;
    loop {
        match text.get(at) {
            None | Some(b'\n') => return Err(at),
            Some(&byte) if byte == quote => return Ok(at + 1),
            Some(b'\\') if !matches!(text.get(at + 1), None | Some(b'\n')) => at += 2,
            Some(_) => at += 1,
        }
    }
}

/// The length of the string or rune literal that starts `text`, and whether it lacks its end.
pub fn scan_quoted(text: &[u8]) -> (usize, Option<String>) {
    let what = if text[0] == b'\'' { "rune literal" } else { "string" };
    match quoted_len(text) {
        Ok(len) => (len, None),
        Err(len) if len < text.len() => (len, Some(format!("newline in {what}"))),
        Err(len) => (len, Some(format!("{what} not terminated"))),
    }
}

/// The radix that a number's prefix gives, and the text after the prefix. A bare leading 0 is no prefix.
pub fn split_radix(text: &[u8]) -> (u32, &[u8]) {
    match text {
        [b'0', b'x' | b'X', rest @ ..] => (16, rest),
        [b'0', b'o' | b'O', rest @ ..] => (8, rest),
        [b'0', b'b' | b'B', rest @ ..] => (2, rest),
        _ => (10, text),
    }
}

/// The parts of a number after its prefix.
pub struct Number<'a> {
    pub radix: u32,
    pub whole: &'a [u8],
    pub fraction: Option<&'a [u8]>,
    /// The letter in lower case, whether the sign is minus, and the digits.
    pub exponent: Option<(u8, bool, &'a [u8])>,
    pub kind: LiteralKind,
    len: usize,
}

impl<'a> Number<'a> {
    /// Splits the number that starts `text`.
    pub fn split(text: &'a [u8]) -> Self {
        fn digits<'t>(rest: &mut &'t [u8], hex: bool) -> &'t [u8] {
            let is_digit =
                |byte: &&u8| byte.is_ascii_digit() || **byte == b'_' || hex && byte.is_ascii_hexdigit();
            let (digits, after) = rest.split_at(rest.iter().take_while(is_digit).count());
            *rest = after;
            digits
        }
        fn take(rest: &mut &[u8], any_of: &[u8]) -> Option<u8> {
            let byte = rest.first().filter(|byte| any_of.contains(byte))?.to_ascii_lowercase();
            *rest = &rest[1..];
            Some(byte)
        }
        let (radix, mut rest) = split_radix(text);
        let whole = digits(&mut rest, radix == 16);
        let fraction = take(&mut rest, b".").map(|_| digits(&mut rest, radix == 16));
        let exponent = take(&mut rest, b"eEpP")
            .map(|letter| (letter, take(&mut rest, b"+-") == Some(b'-'), digits(&mut rest, false)));
        let kind = match take(&mut rest, b"i") {
            Some(_) => LiteralKind::Imaginary,
            None if fraction.is_some() || exponent.is_some() => LiteralKind::Float,
            None => LiteralKind::Int,
        };
        let is_old_octal = kind == LiteralKind::Int && radix == 10 && whole.len() > 1 && whole[0] == b'0';
        let radix = if is_old_octal { 8 } else { radix };
        Number { radix, whole, fraction, exponent, kind, len: text.len() - rest.len() }
    }

    fn problem(&self, text: &[u8]) -> Option<String> {
        let name = match self.radix {
            2 => "binary",
            8 => "octal",
            10 => "decimal",
            _ => "hexadecimal",
        };
        let has_digit = |digits: &[u8]| digits.iter().any(|&byte| byte != b'_');
        let is_digit = |byte: u8| char::from(byte).is_digit(self.radix);
        if self.fraction.is_some() && self.radix < 10 {
            return Some(format!("invalid radix point in {name} literal"));
        }
        if !has_digit(self.whole) && !self.fraction.is_some_and(has_digit) {
            return Some(format!("{name} literal has no digits"));
        }
        if self.radix < 10
            && let Some(&byte) = self.whole.iter().find(|&&byte| byte != b'_' && !is_digit(byte))
        {
            return Some(format!("invalid digit {:?} in {name} literal", char::from(byte)));
        }
        let separates = |at: usize| {
            let after_prefix = at == 2 && self.radix != 10;
            (after_prefix || is_digit(text[at - 1])) && text.get(at + 1).is_some_and(|&byte| is_digit(byte))
        };
        let message = match self.exponent {
            Some((b'e', ..)) if self.radix != 10 => "'e' exponent requires decimal mantissa",
            Some((b'p', ..)) if self.radix != 16 => "'p' exponent requires hexadecimal mantissa",
            Some((.., digits)) if !has_digit(digits) => "exponent has no digits",
            None if self.radix == 16 && self.fraction.is_some() => {
                "hexadecimal mantissa requires a 'p' exponent"
            }
            _ if (1..text.len()).any(|at| text[at] == b'_' && !separates(at)) => {
                "'_' must separate successive digits"
            }
            _ => return None,
        };
        Some(message.into())
    }
}

/// The kind and length of the number that starts `text`, and what is wrong with it.
pub fn scan_number(text: &[u8]) -> (LiteralKind, usize, Option<String>) {
    let number = Number::split(text);
    (number.kind, number.len, number.problem(&text[..number.len]))
}

/// What one character or escape stands for.
enum Unit {
    Byte(u8),
    Char(char),
}

/// Reads the escape whose backslash and `letter` have just been taken from `chars`.
fn escape(chars: &mut std::str::Chars, letter: char) -> Result<Unit, &'static str> {
    let mut number = |first: u32, count: usize, radix: u32| {
        (0..count).try_fold(first, |value, _| {
            let digit = chars.next().and_then(|c| c.to_digit(radix));
            digit.map(|digit| value * radix + digit).ok_or("invalid character in escape sequence")
        })
    };
    let code_point =
        |value| char::from_u32(value).map(Unit::Char).ok_or("escape is invalid Unicode code point");
    let byte = |value| u8::try_from(value).map(Unit::Byte).map_err(|_| "octal escape value > 255");
    match letter {
        'x' => byte(number(0, 2, 16)?),
        'u' => code_point(number(0, 4, 16)?),
        'U' => code_point(number(0, 8, 16)?),
        '0'..='7' => byte(number(u32::from(letter) - u32::from('0'), 2, 8)?),
        _ => "abfnrtv\\"
            .find(letter)
            .map(|at| Unit::Byte(b"\x07\x08\x0c\n\r\t\x0b\\"[at]))
            .ok_or("unknown escape"),
    }
}

fn next_unit(chars: &mut std::str::Chars, quote: char) -> Option<Result<Unit, &'static str>> {
    Some(match chars.next()? {
        '\\' => match chars.next() {
            Some(c) if c == quote => Ok(Unit::Char(c)),
            c => escape(chars, c.unwrap_or_default()),
        },
        c => Ok(Unit::Char(c)),
    })
}

fn between_quotes(literal: &str) -> &str {
    let (quote, rest) = literal.split_at(1);
    rest.strip_suffix(quote).unwrap_or(rest)
}

/// The bytes of a string literal.
pub fn unquote_string(literal: &str) -> Result<Cow<'_, [u8]>, &'static str> {
    let (inner, is_raw) = (between_quotes(literal), literal.starts_with('`'));
    if !inner.contains(if is_raw { '\r' } else { '\\' }) {
        return Ok(inner.as_bytes().into());
    }
    if is_raw {
        return Ok(inner.replace('\r', "").into_bytes().into());
    }
    let (mut chars, mut bytes) = (inner.chars(), Vec::with_capacity(inner.len()));
    while let Some(unit) = next_unit(&mut chars, '"') {
        match unit? {
            Unit::Byte(byte) => bytes.push(byte),
            Unit::Char(c) => bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    Ok(bytes.into())
}

/// The value of a rune literal.
pub fn unquote_rune(literal: &str) -> Result<u32, &'static str> {
    let mut chars = between_quotes(literal).chars();
    let unit = next_unit(&mut chars, '\'').ok_or("empty rune literal or unescaped ' in rune literal")??;
    match unit {
        _ if chars.next().is_some() => Err("more than one character in rune literal"),
        Unit::Byte(byte) => Ok(byte.into()),
        Unit::Char(c) => Ok(c.into()),
    }
}
