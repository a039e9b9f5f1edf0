//! The IR as text. Blocks and locals keep their numbers and everything else goes by name, so that the
//! forms of one function under two rule sets can be compared line by line.

use std::fmt::{self, Display, Write};

use zhbox_frontend::{Type, TypeId};

use crate::Module;
use crate::layout::Class;
use crate::mir::*;

/// A function, which displays as its text.
pub struct Text<'a, 'p> {
    pub module: &'a Module<'p>,
    pub func: Func,
    pub function: &'a Function,
}

fn list<T>(items: impl IntoIterator<Item = T>, show: impl FnMut(T) -> String) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(", ")
}

/// `AndNot` as `and_not`.
fn mnemonic(op: impl fmt::Debug) -> String {
    format!("{op:?}").replace("AndNot", "and_not").to_lowercase()
}

impl Display for Text<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let function = self.function;
        write!(
            f,
            "func {}({})",
            self.module.info(self.func).name,
            list(&function.params, |&local| self.declaration(local))
        )?;
        if !function.results.is_empty() {
            write!(f, " -> ({})", list(&function.results, |&ty| self.local_type(ty)))?;
        }
        writeln!(f, " {{")?;
        for &local in &function.captures {
            writeln!(f, "    capture {}", self.declaration(local))?;
        }
        for (local, data) in &function.locals {
            if data.name.is_some() && !function.params.contains(&local) && !function.captures.contains(&local)
            {
                writeln!(f, "    var {}", self.declaration(local))?;
            }
        }
        for (block, data) in &function.blocks {
            writeln!(f, "  {block}:{}", if function.recover == Some(block) { " // recover" } else { "" })?;
            data.insts.iter().try_for_each(|inst| writeln!(f, "    {}", self.op(&inst.op)))?;
            writeln!(f, "    {}", self.terminator(&data.end))?;
        }
        f.write_char('}')
    }
}

impl Text<'_, '_> {
    fn ty(&self, ty: TypeId) -> String {
        self.module.program.runtime_type_string(ty)
    }

    fn local_type(&self, ty: Ty) -> String {
        match ty {
            Ty::Ref(pointee) => format!("ref {}", self.ty(pointee)),
            Ty::Value(ty) => match *self.module.program.ty(ty) {
                Type::Pointer(pointee) if self.module.semantics.is_converted => {
                    format!("ж<{}>", self.ty(pointee))
                }
                _ => self.ty(ty),
            },
        }
    }

    fn local(&self, local: Local) -> String {
        let name = self.function.locals[local].name.filter(|name| !name.is_blank());
        format!("{}{local}", name.map_or("", |name| name.as_str()))
    }

    fn declaration(&self, local: Local) -> String {
        format!("{}: {}", self.local(local), self.local_type(self.function.locals[local].ty))
    }

    fn operand(&self, operand: &Operand) -> String {
        let (constant, layout) = match operand {
            Operand::Local(local) => return self.local(*local),
            Operand::Const(constant, ty) => (constant, self.module.layouts.of(*ty)),
        };
        match (constant, layout.class) {
            (Const::Zero, _) => "zero".into(),
            (&Const::Bits(bits), Class::Float) if layout.size == 4 => {
                format!("{:?}", f32::from_bits(bits as u32))
            }
            (&Const::Bits(bits), Class::Float) => format!("{:?}", f64::from_bits(bits)),
            (&Const::Bits(bits), Class::Signed) => (bits as i64).to_string(),
            (Const::Bits(bits), _) => bits.to_string(),
            (Const::Bytes(bytes), _) => format!("\"{}\"", bytes.escape_ascii()),
            (Const::Func(func), _) => self.module.info(*func).name.clone(),
            (Const::Type(ty), _) => format!("type {}", self.ty(*ty)),
        }
    }

    fn operands(&self, operands: &[Operand]) -> String {
        list(operands, |operand| self.operand(operand))
    }

    fn place(&self, place: &Place) -> String {
        let root = match place.root {
            Root::Local(local) => self.local(local),
            Root::Global(global) => self.module.global(global).name.clone(),
        };
        place.steps.iter().fold(root, |text, step| match step {
            Step::Deref => format!("(*{text})"),
            Step::Field { name, .. } => format!("{text}.{name}"),
            Step::Index { index, of: Indexed::Unchecked, .. } => {
                format!("{text}[unchecked {}]", self.operand(index))
            }
            Step::Index { index, .. } => format!("{text}[{}]", self.operand(index)),
        })
    }

    fn op(&self, op: &Op) -> String {
        match op {
            Op::Assign(place, rvalue) => {
                let is_temporary = |&local: &Local| self.function.locals[local].name.is_none();
                let target = place
                    .as_local()
                    .filter(is_temporary)
                    .map_or_else(|| self.place(place), |local| self.declaration(local));
                format!("{target} = {}", self.rvalue(rvalue))
            }
            Op::Call { callee, args, results } => {
                let callee = match callee {
                    Callee::Static(func) => self.module.info(*func).name.clone(),
                    Callee::Value(value) => format!("({})", self.operand(value)),
                    Callee::Method(value, method) => {
                        format!("{}.{}", self.operand(value), self.module.selector_name(*method))
                    }
                };
                let equals = if results.is_empty() { "" } else { " = " };
                format!(
                    "{}{equals}call {callee}({})",
                    list(results, |&local| self.local(local)),
                    self.operands(args)
                )
            }
            Op::NilCheck(pointer) => format!("nonnil {}", self.operand(pointer)),
            Op::Alloc(site, Amount::One) => format!("alloc {}", self.object(*site)),
            Op::Alloc(site, Amount::Elements(count)) => {
                format!("alloc {} x {}", self.object(*site), self.operand(count))
            }
            Op::Alloc(site, Amount::Dynamic(ty)) => {
                format!("alloc {} of {}", self.object(*site), self.operand(ty))
            }
            Op::Tick => "tick".into(),
        }
    }

    fn object(&self, site: Site) -> String {
        let SiteData { object, operation, .. } = self.module.site(site);
        if *object == Object::Run { format!("run of {}", operation.name) } else { self.made(object) }
    }

    fn made(&self, object: &Object) -> String {
        let mark = |counted| if counted { "" } else { "uncounted " };
        match object {
            Object::Box(ty) => format!("box ж<{}>", self.ty(*ty)),
            Object::FieldBox(ty) => format!("field-ref ж<{}>", self.ty(*ty)),
            Object::ElementBox(ty) => format!("element-ref ж<{}>", self.ty(*ty)),
            Object::Backing { element, counted } => {
                format!("{}backing {}", mark(*counted), self.ty(*element))
            }
            Object::Text { counted } => format!("{}text", mark(*counted)),
            Object::Boxed { ty, counted } => {
                format!("{}boxed {}", mark(*counted), ty.map_or("value".into(), |ty| self.ty(ty)))
            }
            Object::References(len) => format!("object[{len}]"),
            Object::Delegate => "delegate".into(),
            Object::DisplayClass(members) => {
                let show = |member: &Member| match member {
                    Member::Value(ty) => self.ty(*ty),
                    Member::Reference => "object".into(),
                };
                format!("display class {{{}}}", list(members, show))
            }
            Object::MapTable { key, value } => format!("table {}, {}", self.ty(*key), self.ty(*value)),
            Object::Class { name, arguments } if arguments.is_empty() => name.to_string(),
            Object::Class { name, arguments } => format!("{name}<{}>", list(arguments, |&ty| self.ty(ty))),
            Object::Elided(element) => format!("elided backing {}", self.ty(*element)),
            Object::Dynamic(Dynamic::Conversion { from }) => format!("adapter from {}", self.ty(*from)),
            Object::Dynamic(Dynamic::Equality) => "equality".into(),
            Object::Dynamic(Dynamic::Assertion { interface }) => {
                format!("adapter to {}", self.ty(*interface))
            }
            Object::Dynamic(Dynamic::Unwrapping { interface }) => {
                format!("copy out of {}", self.ty(*interface))
            }
            Object::Dynamic(Dynamic::Call { interface, .. }) => {
                format!("call through {}", self.ty(*interface))
            }
            Object::Work(work) => format!("work {:?}", work.name()),
            Object::OnStack { object, .. } => format!("{} on the stack", self.made(object)),
            Object::Run => "run".into(),
            Object::Doubt(_, reason) => format!("doubt {reason:?}"),
            Object::Without(kinds, object) => {
                format!("{} without {}", self.made(object), list(kinds, |kind| kind.to_string()))
            }
            Object::Opaque(what) => format!("opaque {what:?}"),
        }
    }

    fn rvalue(&self, rvalue: &Rvalue) -> String {
        let show = |operand| self.operand(operand);
        match rvalue {
            Rvalue::Use(value) => show(value),
            Rvalue::Load(place) => format!("load {}", self.place(place)),
            Rvalue::Address(place) => format!("&{}", self.place(place)),
            Rvalue::FieldBox { base, name, .. } => format!("field_box {}.{name}", show(base)),
            Rvalue::Unary(op, value) => format!("{} {}", mnemonic(op), show(value)),
            Rvalue::Binary(op, left, right) => format!("{} {}, {}", mnemonic(op), show(left), show(right)),
            Rvalue::Convert(value) => format!("convert {}", show(value)),
            Rvalue::New { ty, count: None } => format!("new {}", self.ty(*ty)),
            Rvalue::New { ty, count: Some(count) } => format!("new {} x {}", self.ty(*ty), show(count)),
            Rvalue::Slice(slicing) => {
                let bounds = [&slicing.low, &slicing.high]
                    .into_iter()
                    .chain(slicing.max.is_some().then_some(&slicing.max));
                let bounds: Vec<_> =
                    bounds.map(|bound| bound.as_ref().map(show).unwrap_or_default()).collect();
                format!("slice {}[{}]", show(&slicing.base), bounds.join(":"))
            }
            Rvalue::Closure { func, captures } => {
                format!("closure {}({})", self.module.info(*func).name, self.operands(captures))
            }
            Rvalue::Interface { ty, value } => format!("interface {}({})", self.ty(*ty), show(value)),
            Rvalue::Unwrap { value, .. } => format!("unwrap {}", show(value)),
            Rvalue::Implements { value, interface } => {
                format!("implements {}, {}", show(value), self.ty(*interface))
            }
            Rvalue::MapLookup { map, key } => format!("lookup {}[{}]", show(map), show(key)),
            Rvalue::MapInsert { map, key, .. } => format!("insert {}[{}]", show(map), show(key)),
        }
    }

    fn terminator(&self, end: &Terminator) -> String {
        match end {
            Terminator::Goto(next) => format!("goto {next}"),
            Terminator::If { condition, then, otherwise } => {
                format!("if {}, {then}, {otherwise}", self.operand(condition))
            }
            Terminator::Switch { value, cases, otherwise } => {
                let cases = list(cases, |(case, block)| format!("{}: {block}", *case as i64));
                format!("switch {} [{cases}], {otherwise}", self.operand(value))
            }
            Terminator::Return(values) => format!("return {}", self.operands(values)).trim_end().into(),
            Terminator::Unreachable => "unreachable".into(),
        }
    }
}
