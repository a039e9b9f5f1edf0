//! The type checker. One [`Checker`] checks one unit: a package-level declaration, an initialiser or a body.
//!
//! Declarations are resolved on demand: a checker that needs another's result asks the [`Program`], which
//! starts a new checker through [`resolve()`]. An erroneous expression yields an invalid operand, about which
//! nothing more is said.

/// Reports an error with a formatted message, and evaluates to the default of whatever type is wanted:
/// `()`, `None`, `false` or the invalid type.
macro_rules! error {
    ($checker:expr, $span:expr, $($message:tt)*) => {{
        let (span, message) = ($span, format!($($message)*));
        $checker.report(span, message)
    }};
}

mod assign;
mod builtins;
mod call;
mod collect;
mod composite;
mod conversion;
mod decl;
mod deferred;
mod expr;
mod func;
mod index;
mod infer;
mod interface;
mod jumps;
mod mono;
mod operand;
mod operators;
mod range;
mod resolve;
mod scope;
mod selector;
mod stmt;
mod switch;
mod typexpr;
mod unify;
mod unsafe_ops;
mod untyped;

pub(crate) use collect::import_target;
pub(crate) use deferred::Deferred;
pub(crate) use func::body;
pub(crate) use mono::{Flow, instantiation_cycle};
pub(crate) use resolve::{Task, declarations, initializer, resolve};

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::ast::{self, BinaryOp, Expr, ExprKind, Ident, NodeId, Stmt, StmtKind, UnaryOp};
use crate::info::{Link, NodeInfo};
use crate::limits::with_stack;
use crate::object::Declaration;
use crate::table::lock;
use crate::types::*;
use crate::*;
use operand::{Generic, Operand, Operands};

/// The versions in which the language gained something.
mod since {
    use crate::GoVersion;

    pub const ALIASES: GoVersion = GoVersion(9);
    pub const NUMBER_LITERALS: GoVersion = GoVersion(13);
    pub const SIGNED_SHIFTS: GoVersion = GoVersion(13);
    pub const OVERLAPPING_INTERFACES: GoVersion = GoVersion(14);
    pub const UNSAFE_SLICE: GoVersion = GoVersion(17);
    pub const SLICE_TO_ARRAY_POINTER: GoVersion = GoVersion(17);
    pub const GENERICS: GoVersion = GoVersion(18);
    pub const SLICE_TO_ARRAY: GoVersion = GoVersion(20);
    pub const UNSAFE_STRING: GoVersion = GoVersion(20);
    pub const COMPARABLE_INTERFACES: GoVersion = GoVersion(20);
    pub const MIN_MAX_CLEAR: GoVersion = GoVersion(21);
    pub const INFERRED_FUNCTION_VALUES: GoVersion = GoVersion(21);
    pub const INFERENCE_BY_METHODS: GoVersion = GoVersion(21);
    pub const RANGE_OVER_INT: GoVersion = GoVersion(22);
    pub const RANGE_OVER_FUNC: GoVersion = GoVersion(23);
    pub const GENERIC_ALIASES: GoVersion = GoVersion(23);
    /// From here on, a `yield` function cannot return a defined boolean type.
    pub const PLAIN_BOOL_YIELD: GoVersion = GoVersion(24);
    pub const NEW_WITH_VALUE: GoVersion = GoVersion(26);
    pub const RECURSIVE_CONSTRAINTS: GoVersion = GoVersion(26);
}

struct Checker<'a> {
    program: &'a Program,
    package: PackageId,
    file: FileId,
    version: GoVersion,
    info: Info,
    diagnostics: Vec<Diagnostic>,
    deferred: Vec<Deferred>,
    scopes: scope::Scopes,
    /// The innermost function.
    func: func::Context<'a>,
    /// Those of the enclosing declared function.
    type_params: &'a [TypeId],
    iota: Option<u32>,
    /// Where to report errors while checking an expression that a constant inherits from an earlier one.
    inheritor: Option<Span>,
    /// The type whose constraints are being checked.
    constraining: Option<ObjectId>,
    /// Whether a call or a receive has been met, which keeps `len` of an array from being constant.
    has_call_or_receive: bool,
    func_lits: FuncLits,
}

/// What to do about the bodies of function literals. A variable's type never depends on them.
#[derive(Clone, Copy, PartialEq)]
enum FuncLits {
    Check,
    Skip,
    Skipped,
}

impl<'a> Checker<'a> {
    fn new(program: &'a Program, file: FileId) -> Self {
        Checker {
            program,
            package: program.file_package(file),
            file,
            version: program.file_version(file),
            info: Info::default(),
            diagnostics: Vec::new(),
            deferred: Vec::new(),
            scopes: scope::Scopes::default(),
            func: func::Context::default(),
            type_params: &[],
            iota: None,
            inheritor: None,
            constraining: None,
            has_call_or_receive: false,
            func_lits: FuncLits::Check,
        }
    }

    #[cold]
    fn report<T: Default>(&mut self, span: Span, message: String) -> T {
        self.diagnostics.push(Diagnostic::new(self.inheritor.unwrap_or(span), message));
        T::default()
    }

    /// Reports that something occurs at `span` as well as at `other`.
    #[cold]
    fn report_duplicate(&mut self, span: Span, message: String, other: Span) {
        self.diagnostics.push(Diagnostic::new(span, message).with_note(other, "the other is here"));
    }

    /// Reports `what` if the file's language is older than `version`.
    fn require(&mut self, version: GoVersion, span: Span, what: &str) {
        if self.version < version {
            error!(
                self,
                span, "{what} requires {version} or later (this file's language version is {})", self.version
            )
        }
    }

    /// An expression as it is written, for a message.
    fn source(&self, expr: &Expr) -> Cow<'a, str> {
        source::abbreviate(self.program.text(expr.span))
    }

    /// A type, for a message.
    fn show(&self, ty: TypeId) -> String {
        self.program.brief_type_string(ty, self.package)
    }

    fn node_mut(&mut self, id: NodeId) -> &mut NodeInfo {
        if id.index() >= self.info.nodes.len() {
            self.info.nodes.resize(id.index() + 1, NodeInfo::default());
        }
        &mut self.info.nodes[id.index()]
    }

    /// The package that tells `name` from others of its spelling, if it is declared here.
    fn package_of(&self, name: Symbol) -> Option<PackageId> {
        (!name.is_exported()).then_some(self.package)
    }
}

fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
