//! Types as text: as source spells them, and as gc's run time does.

use super::*;
use crate::Program;
use crate::limits::{MAX_TYPE_NAME_BYTES, with_stack};

/// Types in messages are cut off after this many bytes.
const BRIEF_BYTES: usize = 400;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Names of this package are not qualified.
    Source(PackageId),
    /// Names are qualified by their package's name.
    Runtime,
    /// The run time's spelling of type arguments: names are qualified by their package's path.
    Linker,
}

struct Printer<'a> {
    program: &'a Program,
    style: Style,
    limit: usize,
    out: String,
}

impl Program {
    /// The type as `reflect` and panics spell it.
    pub fn runtime_type_string(&self, ty: TypeId) -> String {
        self.print(ty, Style::Runtime, MAX_TYPE_NAME_BYTES)
    }

    /// The type as source in package `from` would spell it, short enough for a message.
    pub(crate) fn brief_type_string(&self, ty: TypeId, from: PackageId) -> String {
        self.print(ty, Style::Source(from), BRIEF_BYTES)
    }

    fn print(&self, ty: TypeId, style: Style, limit: usize) -> String {
        let mut printer = Printer { program: self, style, limit, out: String::new() };
        printer.ty(ty);
        if printer.out.len() > limit {
            printer.out.truncate(printer.out.floor_char_boundary(limit));
            printer.out.push('…');
        }
        printer.out
    }
}

impl Printer<'_> {
    fn is_source(&self) -> bool {
        matches!(self.style, Style::Source(_))
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    fn list<T>(&mut self, items: &[T], separator: &str, item: impl Fn(&mut Self, &T)) -> &mut Self {
        for (index, value) in items.iter().enumerate() {
            item(self.text(if index > 0 { separator } else { "" }), value);
        }
        self
    }

    fn types(&mut self, types: &[TypeId], separator: &str) -> &mut Self {
        self.list(types, separator, |printer, &ty| _ = printer.ty(ty))
    }

    fn ty(&mut self, ty: TypeId) -> &mut Self {
        if self.out.len() <= self.limit {
            with_stack(|| _ = self.structure(ty));
        }
        self
    }

    fn structure(&mut self, ty: TypeId) -> &mut Self {
        let program = self.program;
        match program.ty(ty) {
            Type::Basic(kind) => self.text(kind.name()),
            Type::Pointer(elem) => self.text("*").ty(*elem),
            Type::Slice(elem) => self.text("[]").ty(*elem),
            Type::Array { len, elem } => self.text(&format!("[{len}]")).ty(*elem),
            Type::Map { key, value } => self.text("map[").ty(*key).text("]").ty(*value),
            Type::Chan { dir, elem } => match (dir, program.ty(*elem)) {
                (ChanDir::Both, Type::Chan { dir: ChanDir::Recv, .. }) => {
                    self.text("chan (").ty(*elem).text(")")
                }
                _ => self.text(["chan ", "chan<- ", "<-chan "][*dir as usize]).ty(*elem),
            },
            Type::Func(signature) => self.text("func").signature(signature),
            Type::Struct(fields) => {
                self.braces("struct", fields.is_empty(), |p| _ = p.list(fields, "; ", Self::field))
            }
            Type::Interface(_) if ty == TypeId::ANY && self.is_source() => self.text("any"),
            Type::Interface(interface) => {
                self.braces("interface", ty == TypeId::ANY, |p| p.interface(interface))
            }
            Type::Tuple(types) => self.text("(").types(types, ", ").text(")"),
            Type::Named(named) => self.named(named),
            Type::Param(param) => self.text(program.object(param.object).name.as_str()),
        }
    }

    fn braces(&mut self, keyword: &str, is_empty: bool, inside: impl FnOnce(&mut Self)) -> &mut Self {
        let (open, close) = match self.is_source() {
            true => ("{", "}"),
            false if is_empty => (" {", "}"),
            false => (" { ", " }"),
        };
        inside(self.text(keyword).text(open));
        self.text(close)
    }

    fn signature(&mut self, signature: &Signature) -> &mut Self {
        match signature.params.split_last() {
            Some((&last, rest)) if signature.variadic => {
                let elem = self.program.elem(last).unwrap_or(last);
                self.text("(").types(rest, ", ").text(if rest.is_empty() { "..." } else { ", ..." }).ty(elem)
            }
            _ => self.text("(").types(&signature.params, ", "),
        };
        match *signature.results {
            [] => self.text(")"),
            [result] => self.text(") ").ty(result),
            _ => self.text(") (").types(&signature.results, ", ").text(")"),
        }
    }

    fn qualified(&mut self, package: Option<PackageId>, name: Symbol) -> &mut Self {
        if let Some(package) = package.filter(|&package| self.style != Style::Source(package)) {
            let program = self.program;
            match program.package_name(package) {
                name if self.style != Style::Linker || name == Symbol::MAIN => self.text(name.as_str()),
                _ => self.text(&program.package(package).path),
            }
            .text(".");
        }
        self.text(name.as_str())
    }

    fn field(&mut self, field: &Field) {
        let program = self.program;
        let is_named_after_type = match program.ty(program.strip_pointer(field.ty).0) {
            Type::Named(named) => program.object(named.object).name == field.name && named.args.is_empty(),
            Type::Basic(kind) => kind.name() == field.name.as_str() && self.style == Style::Runtime,
            _ => false,
        };
        if !field.embedded || !(is_named_after_type || self.is_source()) {
            let package = field.package.filter(|_| self.style == Style::Linker);
            self.qualified(package, field.name).text(if field.embedded { " = " } else { " " });
        }
        self.ty(field.ty);
        if !field.tag.is_empty() {
            self.text(" ").quoted(&field.tag);
        }
    }

    /// As `strconv.Quote` does.
    fn quoted(&mut self, bytes: &[u8]) {
        self.out.push('"');
        for chunk in bytes.utf8_chunks() {
            for c in chunk.valid().chars() {
                self.text(&match "\x07\x08\x0c\n\r\t\x0b\\\"".find(c) {
                    Some(at) => format!("\\{}", &"abfnrtv\\\""[at..=at]),
                    None if c.is_ascii_control() => format!("\\x{:02x}", u32::from(c)),
                    None if c.is_control() || c.is_whitespace() && c != ' ' => {
                        format!("\\u{:04x}", u32::from(c))
                    }
                    None => c.into(),
                });
            }
            self.out.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
        }
        self.out.push('"');
    }

    fn interface(&mut self, interface: &Interface) {
        self.list(&interface.methods, "; ", |printer, method| {
            let package = method.package.filter(|_| !printer.is_source());
            printer.qualified(package, method.name);
            if let Some(signature) = printer.program.signature(method.ty) {
                printer.signature(signature);
            }
        });
        let separator = if interface.methods.is_empty() { "" } else { "; " };
        match interface.terms.as_deref() {
            Some([]) => self.text(separator).text("∅"),
            Some(terms) => self.text(separator).list(terms, " | ", |printer, term| {
                _ = printer.text(if term.tilde { "~" } else { "" }).ty(term.ty)
            }),
            None if interface.comparable => self.text(separator).text("comparable"),
            None => self,
        };
    }

    fn named(&mut self, named: &Named) -> &mut Self {
        let (program, style) = (self.program, self.style);
        let object = program.object(named.object);
        let (inherited, own) = named.args.split_at(program.declaration(named.object).inherited);
        self.qualified(object.package, object.name);
        if self.is_source() {
            return if own.is_empty() { self } else { self.text("[").types(own, ", ").text("]") };
        }
        if !named.args.is_empty() {
            let between = if inherited.is_empty() || own.is_empty() { "" } else { ";" };
            self.style = Style::Linker;
            self.text("[").types(inherited, ",").text(between).types(own, ",").text("]");
            self.style = style;
        }
        match (style == Style::Linker).then(|| program.local_type_number(named.object)).flatten() {
            Some(number) => self.text(&format!("·{number}")),
            None => self,
        }
    }
}
