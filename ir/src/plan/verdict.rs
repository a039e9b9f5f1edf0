//! The answers that the plan gives to the lowering.

use hashbrown::{HashMap, HashSet};
use zhbox_frontend::ast::NodeId;
use zhbox_frontend::{FuncId, InitId, ObjectId, Span};

use super::Reason;
use crate::mir::Member;

/// Code that is planned as one piece, with the function literals inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    Func(FuncId),
    /// The initialiser of a package-level variable.
    Init(InitId),
}

/// A parameter of a function. The index does not count a receiver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Param {
    pub func: FuncId,
    pub index: usize,
}

/// How a function takes its receiver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receiver {
    /// By value, or it has none.
    Value,
    /// `this ref T`, with a free twin that takes the box.
    Ref,
    /// `this ж<T>` only.
    Box,
}

/// Who writes a function's C#.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ownership {
    Converted,
    /// Its whole file is written by hand.
    HandOwnedFile,
    /// go2cs leaves it out by name, and a hand-written body takes its place.
    Displaced,
}

/// How many copies there are of a variable that a `for` or `range` clause declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopVariable {
    /// One for the whole loop. If it is boxed, the box is made ahead of the loop.
    Once,
    /// One, with its box if it is boxed, is made at the top of each pass through the body. The three parts
    /// of a `for` clause use an unboxed carrier: the copy is read from it, and is written back to it at the
    /// end of the body and at `continue`.
    PerIteration,
}

/// The shape of an argument for a pointer parameter. The first seven are the rows of go2cs's design.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Row {
    /// 1: `&e.x`
    FieldAddress,
    /// 2: `&x`
    VariableAddress,
    /// 3: a pointer read from a variable, field, element or assertion.
    Pointer,
    /// 4: `&s[i]`
    ElementAddress,
    /// 5: `(*U)(&v.x)`
    Conversion,
    /// 6: `&T{…}`, or the result of a call or a receive.
    Temporary,
    /// 7: `nil`
    Nil,
    /// Any argument of the call in a `defer` or `go` statement.
    Deferred,
    /// No row fits. In production code this keeps the parameter boxed.
    Unfit,
}

/// What is emitted for an argument whose parameter is a `ref`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// Rows 1, 2 and 4: a `ref` to the operand of `&`. With `nonnil`, the pointer at the root of the operand
    /// is checked first.
    Direct { nonnil: bool },
    /// Row 3: a `ref` parameter, passed straight on.
    Forward,
    /// Row 5: a `ref` to a shallow copy of the operand of `&`, declared before the statement.
    HeaderCopy,
    /// Row 5 under `ref-accessor`: a `ref` to the operand of `&` itself.
    Accessor,
    /// Row 6: a `ref` to the composite literal, declared before the statement.
    Temporary,
    /// Rows 3, 6 and 7: the argument is evaluated as a box, and then unwrapped.
    Unwrap,
    /// As `Unwrap`, where the row has a cheaper form that this site cannot use.
    Fallback,
    /// The argument is evaluated as a box at the statement, and unwrapped when the call is made.
    Deferred,
}

/// An argument whose parameter is a `ref`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument {
    pub row: Row,
    pub passing: Passing,
}

/// What stands for an expression that would make a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A `ref`: for an address, a conversion of one, a `new`, or the receiver that a method's selector takes.
    Ref,
    /// An address that `fixed` pins, or a conversion of one.
    Fixed,
    /// A cast of the bits of `x`, for the whole of `*(*U)(unsafe.Pointer(&x))`.
    BitCast,
}

/// What a function's prologue does with its variadic arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pack {
    /// Uses the caller's span in place, or does not name it at all.
    View,
    /// Copies them into a new slice.
    Copy,
}

/// What evaluating a constant string costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Text {
    /// Nothing: it is a hoisted field, a declared constant or a span.
    Free,
    /// Nothing, and it is already boxed as `any`.
    PreBoxed,
    /// One counted copy of its bytes, each time.
    Paid,
    /// As `Paid`, but the copy is a C# array literal, which is not counted.
    Uncounted,
    /// C# does not fold this `+`, conversion or parenthesis. Lower it as if it were not constant, and ask
    /// again about its operands.
    Computed,
}

/// How a lambda reaches a variable that is declared outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CaptureMode {
    /// The variable itself, which lives in a display class.
    Shared,
    /// The variable is boxed, and the lambda holds the box.
    Box,
    /// A shallow copy of the variable as the enclosing code sees it, made before the lambda's statement.
    Snapshot,
}

/// A variable that a lambda, or one inside it, mentions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capture {
    pub var: ObjectId,
    pub mode: CaptureMode,
}

/// When a lambda's delegate is allocated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delegate {
    /// Never: it is a C# local function.
    LocalFunction,
    /// Once in the program's life, since it captures nothing.
    Static,
    /// At each evaluation.
    Fresh,
    /// At the first evaluation after the display class of this [id](DisplayClass::id) was made, which keeps it
    /// in the `slot`th of its [caches](DisplayClass::caches).
    Cached { class: usize, slot: usize },
}

/// A function literal, or a lambda that go2cs writes around a method value or a `defer` or `go` call.
#[derive(Clone, Debug)]
pub struct Lambda {
    pub delegate: Delegate,
    /// In order of declaration. A lambda that go2cs writes evaluates its callee or receiver expression
    /// each time that it is called, so it captures what that expression mentions.
    pub captures: Vec<Capture>,
}

/// An object that holds the captured variables of one C# scope.
#[derive(Clone, Debug)]
pub struct DisplayClass {
    /// The first lambda that needs it.
    pub span: Span,
    /// All its fields, the link to its parent and cached delegates included.
    pub members: Vec<Member>,
    /// What tells it from the unit's other classes.
    pub id: usize,
    /// How many [`Delegate::Cached`] lambdas it caches.
    pub caches: usize,
    /// The [lambdas](BodyPlan::lambda) that use it.
    pub lambdas: Vec<NodeId>,
}

/// The verdicts on one [`Unit`].
#[derive(Debug, Default)]
pub struct BodyPlan {
    pub(super) boxed: HashMap<ObjectId, Reason>,
    pub(super) denied_boxes: HashSet<ObjectId>,
    pub(super) loop_variables: HashMap<ObjectId, LoopVariable>,
    pub(super) preambles: HashSet<ObjectId>,
    pub(super) pack_parameters: HashSet<ObjectId>,
    pub(super) copied_packs: HashMap<ObjectId, Reason>,
    pub(super) arguments: HashMap<NodeId, Argument>,
    pub(super) lambdas: HashMap<NodeId, Lambda>,
    pub(super) display_classes: HashMap<NodeId, Vec<DisplayClass>>,
    pub(super) delegates: HashMap<NodeId, Vec<Span>>,
    pub(super) texts: HashMap<NodeId, Text>,
    pub(super) string_views: HashSet<NodeId>,
    pub(super) forms: HashMap<NodeId, Form>,
    pub(super) defers_in_frame: HashSet<NodeId>,
    pub(super) holders: HashSet<ObjectId>,
    pub(super) element_holders: HashSet<ObjectId>,
    pub(super) asserted_calls: HashSet<NodeId>,
    /// What the JIT can keep on the stack.
    pub escapes: super::Escapes,
}

impl BodyPlan {
    /// Whether a local, parameter, result or value receiver lives in a box, made where it is declared.
    /// `&x` of a variable that does not makes a box over a copy.
    pub fn is_boxed(&self, var: ObjectId) -> bool {
        self.boxed.contains_key(&var)
    }

    /// Whether a selector picks a method of what an assertion has given.
    pub fn is_asserted(&self, selector: NodeId) -> bool {
        self.asserted_calls.contains(&selector)
    }

    /// Whether a rules file took the variable's box away, so that `&x` still asks for it.
    pub fn is_denied_box(&self, var: ObjectId) -> bool {
        self.denied_boxes.contains(&var)
    }

    /// How many copies there are of a variable of a `for` or `range` clause.
    pub fn loop_variable(&self, var: ObjectId) -> LoopVariable {
        self.loop_variables.get(&var).copied().unwrap_or(LoopVariable::Once)
    }

    /// Whether the function unwraps this pointer parameter or receiver on entry.
    pub fn has_preamble(&self, var: ObjectId) -> bool {
        self.preambles.contains(&var)
    }

    /// What stands for an expression, if the rules spare it its box.
    pub fn form(&self, expr: NodeId) -> Option<Form> {
        self.forms.get(&expr).copied()
    }

    /// Whether a `defer` statement keeps its operands in the frame, and so makes no delegate.
    pub fn is_in_frame(&self, defer: NodeId) -> bool {
        self.defers_in_frame.contains(&defer)
    }

    /// Whether a variable without a box lives in a one-element array, so that its inline arrays can be sliced.
    pub fn has_holder(&self, var: ObjectId) -> bool {
        self.holders.contains(&var)
    }

    /// Whether a pointer variable only ever holds an element box that the function has just made.
    pub fn holds_element_box(&self, var: ObjectId) -> bool {
        self.element_holders.contains(&var)
    }

    /// What becomes of a variadic parameter.
    pub fn pack(&self, var: ObjectId) -> Pack {
        if self.copied_packs.contains_key(&var) { Pack::Copy } else { Pack::View }
    }

    /// Whether a variable is a variadic parameter that stays a view.
    pub fn is_pack_view(&self, var: ObjectId) -> bool {
        self.pack_parameters.contains(&var) && self.pack(var) == Pack::View
    }

    /// How an argument reaches a `ref` parameter, by the id of the whole argument, parentheses included.
    /// A value spread from a tuple has no verdict, and is unwrapped.
    pub fn argument(&self, argument: NodeId) -> Option<Argument> {
        self.arguments.get(&argument).copied()
    }

    /// The lambda for a function literal, a method value's selector, or a `defer` or `go` statement.
    ///
    /// A method value or statement without one uses a method group: its receiver is evaluated at once, and
    /// costs a delegate unless the callee is a declared function or a func value. A statement that calls a
    /// literal has none of its own.
    pub fn lambda(&self, node: NodeId) -> Option<&Lambda> {
        self.lambdas.get(&node)
    }

    /// The display classes that are allocated just before a statement, and before its label. Those of a
    /// function or block come before its first statement.
    pub fn display_classes_before(&self, statement: NodeId) -> &[DisplayClass] {
        self.display_classes.get(&statement).map_or(&[], Vec::as_slice)
    }

    /// The delegates that are allocated just before a statement: a lambda or `defer` that calls a local
    /// function takes a snapshot of it, which makes one.
    pub fn delegates_before(&self, statement: NodeId) -> &[Span] {
        self.delegates.get(&statement).map_or(&[], Vec::as_slice)
    }

    /// What a constant string expression costs. The name in a local `const` declaration has a verdict too:
    /// if it is [`Text::Paid`], the declaration makes the string.
    pub fn text(&self, expr: NodeId) -> Text {
        self.texts.get(&expr).copied().unwrap_or(Text::Free)
    }

    /// Whether the conversion `string(b)` is a free view of `b`. A variable that is initialised with a view
    /// is one too, so this holds for each use of it. A `+` with such an operand is not counted.
    pub fn is_string_view(&self, expr: NodeId) -> bool {
        self.string_views.contains(&expr)
    }
}
