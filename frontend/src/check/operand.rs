//! The result of checking an expression, and how messages describe it.

use super::*;

/// A checked expression. An erroneous one is `None`.
#[derive(Clone)]
pub(super) struct Operand<'a> {
    pub expr: &'a Expr,
    pub mode: Mode,
    pub ty: TypeId,
    /// Unknown unless the mode is constant.
    pub value: Value,
    /// Present for a generic function or type that still lacks type arguments.
    pub generic: Option<Box<Generic>>,
}

/// A list of checked expressions.
pub(super) type Operands<'a> = SmallVec<[Operand<'a>; 4]>;

#[derive(Clone)]
pub(super) struct Generic {
    pub object: ObjectId,
    /// The type arguments written so far.
    pub args: Vec<TypeId>,
}

impl<'a> Operand<'a> {
    pub fn new(expr: &'a Expr, mode: Mode, ty: TypeId) -> Self {
        Operand { expr, mode, ty, value: Value::Unknown, generic: None }
    }

    pub fn value(expr: &'a Expr, ty: TypeId) -> Self {
        Operand::new(expr, Mode::Value, ty)
    }

    pub fn constant(expr: &'a Expr, ty: TypeId, value: Value) -> Self {
        Operand { expr, mode: Mode::Constant, ty, value, generic: None }
    }

    pub fn is_constant(&self) -> bool {
        self.mode == Mode::Constant
    }

    pub fn span(&self) -> Span {
        self.expr.span
    }
}

impl Checker<'_> {
    /// Such as `x (variable of type int)` or `1 << 3 (untyped int constant 8)`.
    pub(super) fn describe(&self, x: &Operand) -> String {
        let (source, ty) = (self.source(x.expr), self.show(x.ty));
        let what = match x.mode {
            Mode::Nil => return source.into(),
            Mode::NoValue => return format!("{source} (no value)"),
            Mode::Builtin(_) => return format!("{source} (built-in)"),
            Mode::Type => return format!("{source} (type)"),
            Mode::Constant if x.value.to_string() == source => "constant".into(),
            Mode::Constant => format!("constant {}", x.value),
            Mode::Variable => "variable".into(),
            Mode::MapIndex => "map index expression".into(),
            Mode::CommaOk => "comma, ok expression".into(),
            Mode::Value | Mode::Invalid => "value".into(),
        };
        match self.program.ty(x.ty) {
            _ if x.ty.is_untyped() => format!("{source} ({ty} {what})"),
            Type::Param(_) => {
                format!(
                    "{source} ({what} of type {ty} constrained by {})",
                    self.show(self.program.constraint(x.ty))
                )
            }
            _ => format!("{source} ({what} of type {ty})"),
        }
    }

    /// Why `ty` is not in the type set of `interface`.
    pub(super) fn explain_shortfall(&self, ty: TypeId, interface: TypeId, shortfall: &Shortfall) -> String {
        let program = self.program;
        match *shortfall {
            Shortfall::MissingMethod(_) if program.pointee(ty).is_some_and(|to| program.is_interface(to)) => {
                format!("type {} is pointer to interface, not interface", self.show(ty))
            }
            Shortfall::MissingMethod(name) => format!("missing method {name}"),
            Shortfall::AmbiguousMethod(name) => format!("ambiguous selector {}.{name}", self.show(ty)),
            Shortfall::IsField(name) => format!("{}.{name} is a field, not a method", self.show(ty)),
            Shortfall::PointerReceiver(name) => format!("method {name} has pointer receiver"),
            Shortfall::WrongMethodType { name, have, want } => {
                format!("wrong type for method {name}: have {}, want {}", self.show(have), self.show(want))
            }
            Shortfall::NotComparable => format!("{} is not comparable", self.show(ty)),
            Shortfall::NotInTypeSet => {
                format!("{} missing in {}", self.show(ty), self.show(program.underlying(interface)))
            }
        }
    }
}
