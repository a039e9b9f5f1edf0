//! Regular expressions in the syntax of Go's package `regexp`, rewritten for the `regex` crate.
//!
//! The two differ in `\Q…\E`, octal escapes, the ASCII meaning of `\d`, `\s`, `\w` and `\b`, and in which
//! punctuation is literal. So every literal is passed on as a code point.

use std::fmt::Write;

use regex::Regex;

/// The most times that Go repeats anything.
const MOST_REPEATS: u32 = 1000;
const FLAGS: &str = "imsU";
const POSIX_CLASSES: &str =
    "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";

/// A compiled pattern.
#[derive(Clone, Debug)]
pub struct Regexp(Regex);

impl Regexp {
    /// Compiles `pattern`, or says what is wrong with it.
    pub fn new(pattern: &str) -> Result<Regexp, String> {
        let mut rewriter = Rewriter { rest: pattern, out: String::new(), flags: String::new() };
        rewriter.expression()?;
        // The rest of the crate's message draws the rewritten pattern.
        let reason = |error: regex::Error| error.to_string().rsplit("error: ").next().map(str::to_owned);
        Regex::new(&rewriter.out).map(Regexp).map_err(|error| reason(error).unwrap_or_default())
    }

    /// Whether any part of `text` matches.
    pub fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text)
    }
}

/// The `n`, `n,` or `n,m` that `text` has before a closing brace. Anything else leaves the opening one a literal.
fn bounds(text: &str) -> Option<&str> {
    let is_number =
        |it: &str| it == "0" || it.starts_with(|c| c != '0') && it.bytes().all(|c| c.is_ascii_digit());
    let (bounds, _) = text.split_once('}')?;
    let (least, most) = bounds.split_once(',').unwrap_or((bounds, ""));
    (is_number(least) && (most.is_empty() || is_number(most))).then_some(bounds)
}

struct Rewriter<'p> {
    rest: &'p str,
    out: String,
    /// Changes of flags that wait, since a repeat after them is of what came before.
    flags: String,
}

impl<'p> Rewriter<'p> {
    fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).inspect(|rest| self.rest = rest).is_some()
    }

    /// The text before `end`, which is passed over too.
    fn until(&mut self, end: &str) -> Option<&'p str> {
        let before;
        (before, self.rest) = self.rest.split_once(end)?;
        Some(before)
    }

    fn literal(&mut self, c: char) {
        _ = write!(self.out, "\\x{{{:x}}}", u32::from(c));
    }

    fn expression(&mut self) -> Result<(), String> {
        while let Some(c) = self.next() {
            if !matches!(c, '*' | '+' | '?' | '(') && (c != '{' || bounds(self.rest).is_none()) {
                self.out += &std::mem::take(&mut self.flags);
            }
            match c {
                '*' | '+' | '?' => self.repeat(&c.to_string())?,
                '{' if let Some(bounds) = bounds(self.rest) => self.counted_repeat(bounds)?,
                '(' => self.group()?,
                '[' => self.class()?,
                ')' | '|' | '^' | '$' | '.' => self.out.push(c),
                '\\' if self.eat("Q") => {
                    let quoted = self.until("\\E").unwrap_or_else(|| std::mem::take(&mut self.rest));
                    quoted.chars().for_each(|c| self.literal(c));
                }
                '\\' if let Some(c @ ('A' | 'z' | 'b' | 'B')) = self.rest.chars().next() => {
                    self.next();
                    _ = write!(self.out, "(?-u:\\{c})");
                }
                '\\' if self.named_class()? => {}
                '\\' => self.escape().map(|c| self.literal(c))?,
                _ => self.literal(c),
            }
        }
        Ok(())
    }

    fn repeat(&mut self, operator: &str) -> Result<(), String> {
        self.out += operator;
        if self.eat("?") {
            self.out.push('?');
        }
        let is_nested =
            self.rest.starts_with(['*', '+', '?']) || self.rest.strip_prefix('{').and_then(bounds).is_some();
        if is_nested { Err("invalid nested repetition operator".into()) } else { Ok(()) }
    }

    fn counted_repeat(&mut self, bounds: &str) -> Result<(), String> {
        if bounds.split_terminator(',').any(|number| !number.parse().is_ok_and(|it: u32| it <= MOST_REPEATS))
        {
            return Err("invalid repeat count".into());
        }
        self.until("}");
        self.repeat(&format!("{{{bounds}}}"))
    }

    fn group(&mut self) -> Result<(), String> {
        if self.eat("?P<") || self.eat("?<") {
            let is_name = |name: &&str| {
                !name.is_empty() && name.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_')
            };
            self.until(">").filter(is_name).ok_or("invalid named capture")?;
        } else if self.eat("?") {
            return self.flags().ok_or_else(|| "invalid or unsupported Perl syntax".into());
        }
        _ = write!(self.out, "{}(", std::mem::take(&mut self.flags));
        Ok(())
    }

    /// The `i-s)` or `i-s:` after `(?`. Go lets a flag come twice, or none at all.
    fn flags(&mut self) -> Option<()> {
        let flags;
        (flags, self.rest) = self.rest.split_at(self.rest.find([':', ')'])?);
        let (on, off) = flags.split_once('-').unwrap_or((flags, ""));
        if flags.ends_with('-') || !on.chars().chain(off.chars()).all(|flag| FLAGS.contains(flag)) {
            return None;
        }
        let on: String = FLAGS.chars().filter(|&flag| on.contains(flag) && !off.contains(flag)).collect();
        let off: String = FLAGS.chars().filter(|&flag| off.contains(flag)).collect();
        match self.next()? {
            ':' => _ = write!(self.out, "{}(?{on}-x{off}:", std::mem::take(&mut self.flags)),
            _ => _ = write!(self.flags, "(?{on}-x{off})"),
        }
        Some(())
    }

    fn class(&mut self) -> Result<(), String> {
        let opening = if self.eat("^") { "[^" } else { "[" };
        self.out += opening;
        loop {
            if self.rest.starts_with("[:")
                && !self.rest.starts_with("[:]")
                && let Some(name) = self.until(":]")
            {
                if !POSIX_CLASSES.split(' ').any(|it| it == name[2..].strip_prefix('^').unwrap_or(&name[2..]))
                {
                    return Err("invalid character class range".into());
                }
                _ = write!(self.out, "{name}:]");
            } else if !self.rest.starts_with('\\') || !self.escaped_class()? {
                self.class_member()?;
                if self.rest.starts_with('-') && !self.rest.starts_with("-]") {
                    self.next();
                    self.out.push('-');
                    self.class_member()?;
                }
            }
            if self.eat("]") {
                self.out.push(']');
                return Ok(());
            }
        }
    }

    fn escaped_class(&mut self) -> Result<bool, String> {
        let start = self.rest;
        self.next();
        let is_class = self.named_class()?;
        if !is_class {
            self.rest = start;
        }
        Ok(is_class)
    }

    fn class_member(&mut self) -> Result<(), String> {
        let member = match self.next().ok_or("missing closing ]")? {
            '\\' => self.escape()?,
            plain => plain,
        };
        self.literal(member);
        Ok(())
    }

    /// Passes on the class that follows a backslash, such as `d` or `p{Greek}`, if one does.
    fn named_class(&mut self) -> Result<bool, String> {
        let Some(letter) = self.rest.chars().next().filter(|&c| "dDsSwWpP".contains(c)) else {
            return Ok(false);
        };
        self.next();
        let mut is_negated = letter.is_uppercase();
        let members = match letter.to_ascii_lowercase() {
            'd' => "0-9".to_owned(),
            's' => r"\t\n\f\r ".to_owned(),
            'w' => "0-9A-Za-z_".to_owned(),
            _ => {
                let name = if self.eat("{") {
                    is_negated ^= self.eat("^");
                    self.until("}").map(str::to_owned)
                } else {
                    self.next().map(String::from)
                };
                format!("\\p{{{}}}", name.ok_or("invalid character class range")?)
            }
        };
        _ = write!(self.out, "[{}{members}]", if is_negated { "^" } else { "" });
        Ok(true)
    }

    /// The character that the text after a backslash stands for.
    fn escape(&mut self) -> Result<char, String> {
        let start = self.rest;
        let code = |digits: Option<&str>, radix| char::from_u32(u32::from_str_radix(digits?, radix).ok()?);
        let octal = start.bytes().take(3).take_while(|c| matches!(c, b'0'..=b'7')).count();
        let meant = match self.next().ok_or("trailing backslash at end of expression")? {
            first if first == '0' || octal > 1 => {
                self.rest = &start[octal..];
                code(start.get(..octal), 8)
            }
            'x' if self.eat("{") => code(self.until("}"), 16),
            'x' => {
                self.rest = self.rest.get(2..).unwrap_or_default();
                code(start.get(1..3), 16)
            }
            c if c.is_ascii() && !c.is_ascii_alphanumeric() => Some(c),
            letter => "afnrtv".find(letter).and_then(|index| "\x07\x0c\n\r\t\x0b".chars().nth(index)),
        };
        meant.ok_or_else(|| {
            format!("invalid escape sequence: `\\{}`", &start[..start.len() - self.rest.len()])
        })
    }
}
