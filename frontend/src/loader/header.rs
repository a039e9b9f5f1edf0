//! Reads the top of a Go file: its build constraints, package clause and imports.
//!
//! The scan stops quietly at anything malformed, and leaves the parser to report it.

use crate::lexer::literal::{quoted_len, unquote_string};

/// What precedes a file's declarations. Offsets are bytes from the start of the file.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Header<'a> {
    /// The offset and expression of the `//go:build` line.
    pub go_build: Option<(usize, &'a str)>,
    /// The text of each `// +build` line that a blank line parts from the package clause.
    pub plus_build: Vec<&'a str>,
    /// The package's name, or nothing if the clause is malformed.
    pub package: &'a str,
    /// The offset and path of each import.
    pub imports: Vec<(usize, String)>,
}

impl<'a> Header<'a> {
    pub fn scan(text: &'a str) -> Self {
        let mut scanner = Scanner { text, rest: text.trim_start_matches('\u{feff}') };
        let mut header = Header::default();
        header.scan_constraints(&mut scanner);
        if scanner.word() == "package" {
            header.package = scanner.word();
            while header.scan_import_declaration(&mut scanner).is_some() {}
        }
        header
    }

    fn scan_constraints(&mut self, scanner: &mut Scanner<'a>) {
        let mut pending = Vec::new();
        loop {
            if scanner.spaces().matches('\n').count() > 1 {
                self.plus_build.append(&mut pending);
            }
            let offset = scanner.offset();
            let Some(comment) = scanner.comment() else { return };
            if let Some(expression) = argument_of(comment, "//go:build") {
                self.go_build.get_or_insert((offset, expression));
            }
            pending.extend(comment.strip_prefix("//").and_then(|text| argument_of(text.trim(), "+build")));
        }
    }

    fn scan_import_declaration(&mut self, scanner: &mut Scanner) -> Option<()> {
        scanner.eat(';');
        (scanner.word() == "import").then_some(())?;
        if !scanner.eat('(') {
            return self.scan_import(scanner);
        }
        while !scanner.eat(')') {
            self.scan_import(scanner)?;
            scanner.eat(';');
        }
        Some(())
    }

    fn scan_import(&mut self, scanner: &mut Scanner) -> Option<()> {
        if !scanner.eat('.') {
            scanner.word();
        }
        scanner.skip_blanks();
        let offset = scanner.offset();
        let (path, rest) = quoted(scanner.rest)?;
        scanner.rest = rest;
        self.imports.push((offset, path));
        Some(())
    }
}

/// What follows `directive` in `line`, if the line starts with that whole word.
pub(super) fn argument_of<'a>(line: &'a str, directive: &str) -> Option<&'a str> {
    let rest = line.strip_prefix(directive)?;
    (rest.is_empty() || rest.starts_with(char::is_whitespace)).then(|| rest.trim())
}

/// The value of the string literal that starts `text`, and what follows it.
pub(super) fn quoted(text: &str) -> Option<(String, &str)> {
    let (literal, rest) =
        text.split_at(text.starts_with(['"', '`']).then(|| quoted_len(text.as_bytes()))?.ok()?);
    Some((String::from_utf8_lossy(&unquote_string(literal).ok()?).into_owned(), rest))
}

struct Scanner<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn take(&mut self, length: Option<usize>) -> &'a str {
        let (taken, rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn spaces(&mut self) -> &'a str {
        self.take(self.rest.find(|c: char| !c.is_ascii_whitespace()))
    }

    fn comment(&mut self) -> Option<&'a str> {
        if let Some(inside) = self.rest.strip_prefix("/*") {
            return Some(self.take(inside.find("*/").map(|end| end + "/**/".len())));
        }
        self.rest.starts_with("//").then(|| self.take(self.rest.find('\n')))
    }

    fn skip_blanks(&mut self) {
        while !self.spaces().is_empty() || self.comment().is_some() {}
    }

    fn word(&mut self) -> &'a str {
        self.skip_blanks();
        self.take(self.rest.find(|c: char| !c.is_alphanumeric() && c != '_'))
    }

    fn eat(&mut self, token: char) -> bool {
        self.skip_blanks();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_form_of_import() {
        let text = "\u{feff}//go:build a\r\n/* //go:build b */ package é; import . `a`; import(_ \"\\x62\"; \
                    c /**/ \"c\" // \"no\"\r\n)\r\nimport ()\nimport \"d\"\nvar s = \"no\"";
        let header = Header::scan(text);
        assert_eq!((header.go_build, header.package), (Some((3, "a")), "é"));
        assert_eq!(header.imports.iter().map(|(_, path)| path).collect::<Vec<_>>(), ["a", "b", "c", "d"]);
    }

    #[test]
    fn a_plus_build_line_counts_only_before_a_blank_line() {
        assert_eq!(Header::scan("// +build a\n\n// +build b\npackage p").plus_build, ["a"]);
    }
}
