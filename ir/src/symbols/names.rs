//! What each function is called and where it comes from, as gc's tracebacks have it.

use zhbox_frontend::{FuncId, Program, Span, Symbol};

use super::{Origin, Symbols, declared_method};
use crate::mir::{FuncInfo, FuncKind};

impl Symbols<'_> {
    /// Whether a function stands for code that go2cs writes by hand.
    pub(super) fn is_hand_owned(&self, origin: &Origin) -> bool {
        let program = self.program;
        let is_declared_so = |func| {
            program.is_replacement(program.replacement_of(func).unwrap_or(func)) || (self.is_hand_owned)(func)
        };
        match *origin {
            Origin::Declared(func, _) => is_declared_so(func),
            Origin::Twin(ref twin, _) => is_declared_so(twin.func),
            Origin::Initializer(init) => program.file(program.initializer(init).file).is_replacement,
            Origin::Preset(_) | Origin::Package(_) | Origin::Packages | Origin::Entry(_) => true,
            Origin::Method { .. } => false,
        }
    }

    pub(super) fn describe(&self, origin: &Origin, hand_owned: bool) -> FuncInfo {
        let program = self.program;
        let glue = |name: String, span| FuncInfo { name, span, kind: FuncKind::Wrapper, hand_owned };
        let init_name = |package| format!("{}.init", program.runtime_path(package));
        match *origin {
            Origin::Declared(func, ref type_args) => {
                let body = program.replacement_of(func).unwrap_or(func);
                let is_intrinsic = program.is_replacement(body) && program.func_decl(body).body.is_none();
                FuncInfo {
                    name: symbol_name(program, func, !type_args.is_empty()),
                    span: program.func_decl(body).span,
                    kind: if is_intrinsic { FuncKind::Intrinsic } else { FuncKind::Source },
                    hand_owned,
                }
            }
            Origin::Twin(ref twin, ref type_args) => {
                self.describe(&Origin::Declared(twin.func, type_args.clone()), hand_owned)
            }
            Origin::Initializer(init) => {
                let data = program.initializer(init);
                let span = program.init_expr(init).span;
                FuncInfo { name: init_name(data.package), span, kind: FuncKind::Source, hand_owned }
            }
            Origin::Preset(var) => {
                glue(format!("init.{}", program.object(var).name), program.object(var).span)
            }
            Origin::Package(package) => glue(init_name(package), Span::NONE),
            Origin::Packages => glue("runtime.doInit".into(), Span::NONE),
            Origin::Entry(_) => glue("runtime.entry".into(), Span::NONE),
            Origin::Method { ty, selector, .. } => {
                let (base, is_pointer) = program.strip_pointer(ty);
                let (base, name) = (program.runtime_type_string(base), self.selector_name(selector));
                let (package, base) = base.split_once('.').unwrap_or(("go", &base));
                let name = match is_pointer {
                    true => format!("{package}.(*{base}).{name}"),
                    false => format!("{package}.{base}.{name}"),
                };
                let declared = self.method(ty, selector).and_then(declared_method);
                let span = declared.map_or(Span::NONE, |func| program.func_decl(func).name.span);
                glue(name, span)
            }
        }
    }
}

/// A function's name as gc's tracebacks give it.
fn symbol_name(program: &Program, func: FuncId, is_instance: bool) -> String {
    let data = program.func(func);
    let package = program.runtime_path(data.package);
    let (name, dots) = (data.name, if is_instance { "[...]" } else { "" });
    let Some(receiver) = program.func_header(func).receiver else {
        return match program.init_funcs(data.package).iter().position(|&init| init == func) {
            Some(index) => format!("{package}.init.{index}"),
            None => format!("{package}.{name}{dots}"),
        };
    };
    let (base, is_pointer) = program.strip_pointer(receiver);
    let base = program.type_name(base).unwrap_or(Symbol::BLANK);
    if is_pointer {
        format!("{package}.(*{base}{dots}).{name}")
    } else {
        format!("{package}.{base}{dots}.{name}")
    }
}
