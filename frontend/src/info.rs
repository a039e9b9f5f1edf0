//! What the checker learnt of one unit's nodes, in tables indexed by [`NodeId`].

use crate::ast::{Block, Expr, ExprKind, NodeId};
use crate::types::Member;
use crate::{Builtin, Diagnostic, ObjectId, TypeId, Value};

/// A parsed and checked function body.
#[derive(Debug)]
pub struct Body {
    /// Empty for a function declared without a body.
    pub block: Block,
    pub info: Info,
    pub vars: FuncVars,
    /// The errors in the body. If there are any, `info` is incomplete.
    pub diagnostics: Vec<Diagnostic>,
}

/// The variables that a signature declares. Unnamed and blank ones are objects too.
#[derive(Clone, Debug, Default)]
pub struct FuncVars {
    pub receiver: Option<ObjectId>,
    pub params: Vec<ObjectId>,
    pub results: Vec<ObjectId>,
}

/// What sort of thing an expression is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Erroneous, or never checked as an expression: a package name, a field key, `_`, a name being defined.
    #[default]
    Invalid,
    /// A call without results. Its type is the empty tuple.
    NoValue,
    Builtin(Builtin),
    Type,
    Constant,
    /// `nil`. Its type is the one that it is converted to, if any.
    Nil,
    /// An addressable value.
    Variable,
    /// `m[k]`: assignable, and may yield a second value.
    MapIndex,
    /// A receive or a type assertion: may yield a second value.
    CommaOk,
    /// Any other value. A call with several results has a tuple type.
    Value,
}

/// What `x.f` selects.
#[derive(Clone, Debug)]
pub struct Selection {
    pub kind: SelectionKind,
    /// The type of `x`.
    pub receiver: TypeId,
    pub member: Member,
}

/// The kinds of [`Selection`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SelectionKind {
    /// `x.f`, a field.
    Field,
    /// `x.m`, called or not.
    MethodValue,
    /// `T.m`
    MethodExpr,
}

/// A use of a generic function.
#[derive(Clone, Debug)]
pub struct Instance {
    /// All of them, written or inferred.
    pub type_args: Box<[TypeId]>,
    /// The instantiated function type.
    pub ty: TypeId,
}

/// The side tables of one unit.
#[derive(Debug, Default)]
pub struct Info {
    pub(crate) nodes: Vec<NodeInfo>,
    pub(crate) constants: Vec<Value>,
    pub(crate) selections: Vec<Selection>,
    pub(crate) instances: Vec<Instance>,
    pub(crate) func_vars: Vec<FuncVars>,
    /// The functions, methods and variables of its own package that the unit mentions.
    pub(crate) references: Vec<ObjectId>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NodeInfo {
    pub ty: TypeId,
    pub mode: Mode,
    /// An untyped constant on the left of a non-constant shift: its final type must be an integer.
    pub is_shifted: bool,
    /// Indexes `constants` if the mode is constant, else `instances` (from 1) for a function's name.
    pub detail: u32,
    pub link: Link,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Link {
    #[default]
    None,
    Def(ObjectId),
    Use(ObjectId),
    Selection(u32),
    FieldKey(u32),
    FuncVars(u32),
}

impl Info {
    /// Whether any expression is an `unsafe.Pointer`, or takes the address of a string's bytes.
    pub fn has_unsafe_pointers(&self) -> bool {
        self.nodes
            .iter()
            .any(|it| it.ty == TypeId::UNSAFE_POINTER || it.mode == Mode::Builtin(Builtin::StringData))
    }

    #[inline]
    pub(crate) fn node(&self, id: NodeId) -> NodeInfo {
        self.nodes.get(id.index()).copied().unwrap_or_default()
    }

    /// A bound on the ids that have an entry, for sizing tables.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The type of an expression, or the type that it denotes.
    ///
    /// An untyped expression has the type that it finally takes, except inside a larger constant expression.
    /// A comma-ok expression has the type of its first value. An identifier being defined has its object's
    /// type. A generic function has its instantiated type. A builtin and `_` have none.
    #[inline]
    pub fn type_of(&self, id: NodeId) -> TypeId {
        self.node(id).ty
    }

    /// What sort of thing an expression is.
    #[inline]
    pub fn mode(&self, id: NodeId) -> Mode {
        self.node(id).mode
    }

    /// The value of a constant expression, rounded to its type. That type may be a type parameter.
    pub fn constant(&self, id: NodeId) -> Option<&Value> {
        let node = self.node(id);
        (node.mode == Mode::Constant).then(|| &self.constants[node.detail as usize])
    }

    /// The object that an identifier defines or uses. In `pkg.Name`, both `Name` and the whole selector
    /// have the object. The `_` of a declaration or of `:=` defines one; that of an assignment has none.
    #[inline]
    pub fn object(&self, id: NodeId) -> Option<ObjectId> {
        match self.node(id).link {
            Link::Def(object) | Link::Use(object) => Some(object),
            _ => None,
        }
    }

    /// The object that an identifier defines.
    pub fn def(&self, id: NodeId) -> Option<ObjectId> {
        match self.node(id).link {
            Link::Def(object) => Some(object),
            _ => None,
        }
    }

    /// The variable of a type switch's clause, by the clause's id.
    pub fn clause_var(&self, clause: NodeId) -> Option<ObjectId> {
        self.def(clause)
    }

    /// What a selector expression selects. A qualified identifier has no selection.
    pub fn selection(&self, id: NodeId) -> Option<&Selection> {
        match self.node(id).link {
            Link::Selection(index) => Some(&self.selections[index as usize]),
            _ => None,
        }
    }

    /// The index of the field that a key of a struct literal names.
    pub fn field_key(&self, key: NodeId) -> Option<usize> {
        match self.node(key).link {
            Link::FieldKey(index) => Some(index as usize),
            _ => None,
        }
    }

    /// The variables of a function literal, by the id of its expression.
    pub fn func_lit_vars(&self, id: NodeId) -> Option<&FuncVars> {
        match self.node(id).link {
            Link::FuncVars(index) => Some(&self.func_vars[index as usize]),
            _ => None,
        }
    }

    /// The type arguments of a generic function, by the id of `f` or `pkg.f`, or of any `f[T]` or `(f)`
    /// around it.
    pub fn instance(&self, id: NodeId) -> Option<&Instance> {
        let node = self.node(id);
        (node.mode == Mode::Value && node.detail > 0).then(|| &self.instances[node.detail as usize - 1])
    }

    /// The object that `x`, `pkg.x`, `(x)` or the instantiation `x[T]` names.
    pub fn named_object(&self, expr: &Expr) -> Option<ObjectId> {
        let expr = expr.unparen();
        match &expr.kind {
            ExprKind::Index { base, .. } if self.instance(expr.id).is_some() => self.named_object(base),
            _ => self.object(expr.id),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ast::Stmt;

    #[test]
    #[cfg(target_pointer_width = "64")]
    fn what_every_node_has_keeps_its_size() {
        assert_eq!([size_of::<Expr>(), size_of::<Stmt>(), size_of::<NodeInfo>()], [56, 80, 20]);
    }
}
