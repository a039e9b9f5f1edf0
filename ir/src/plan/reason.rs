//! Why a verdict holds: a place, a cause, and the verdict that it follows from.

use zhbox_frontend::{FuncId, ObjectId, Span};

use super::{Param, Unit};

/// Something that can be boxed or copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// A local, result, value parameter, value receiver or variadic pack.
    Variable(Unit, ObjectId),
    Global(ObjectId),
    /// A field, element, literal or `new` whose address is taken at this span, which makes a box there.
    Address(Span),
    /// A pointer parameter, which takes a box unless it is a `ref`.
    Param(Param),
    /// The pointer receiver of a method.
    Receiver(FuncId),
}

/// One link in the chain from a box to its root cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reason {
    pub span: Span,
    pub cause: Cause,
    /// The verdict that this one follows from. A root cause has none.
    pub follows: Option<Subject>,
}

impl Cause {
    /// This cause as a root cause.
    pub(super) fn at(self, span: Span) -> Reason {
        Reason { span, cause: self, follows: None }
    }
}

impl Reason {
    pub(super) fn following(self, subject: Subject) -> Reason {
        Reason { follows: Some(subject), ..self }
    }
}

macro_rules! causes {
    ($($cause:ident $tag:literal $predicate:literal $remedy:literal;)*) => {
        /// What a piece of syntax does to a [`Subject`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Cause {
            $(#[doc = concat!("It ", $predicate, ".")] $cause,)*
        }

        impl Cause {
            /// Every cause.
            pub const ALL: &[Cause] = &[$(Cause::$cause,)*];

            /// The short name. It is the one in go2cs's own census, where that has one.
            pub fn tag(self) -> &'static str {
                match self { $(Cause::$cause => $tag,)* }
            }

            /// The rest of a sentence that starts with the subject.
            pub fn predicate(self) -> &'static str {
                match self { $(Cause::$cause => $predicate,)* }
            }

            /// What would remove this cause.
            pub fn remedy(self) -> &'static str {
                match self { $(Cause::$cause => $remedy,)* }
            }
        }
    };
}

causes! {
    Forced "forced" "is forced into a box by the rules file" "remove its `[[force]]` table";

    // A function whose parameters cannot be `ref`.
    RuleOff "rule-off" "is a box because `ref-params` is off" "turn on the rule `ref-params`";
    Exported "exported" "belongs to an exported function"
        "call an unexported function that does the work, or lower exported functions too (A′)";
    OfMethod "method" "belongs to a method, whose parameters are never `ref`"
        "move the work into an unexported function, or lower the parameters of methods too (B′)";
    OfTest "test-file" "is declared in a test file, which go2cs does not lower"
        "move the function into the package itself";
    NotCandidate "not-candidate" "is not a named parameter of type `*T`" "name it, and give it the type `*T`";
    Bodiless "X5-bodiless" "belongs to a function without a Go body" "give the function a Go body";
    Linkname "X5-linkname" "belongs to a function that `//go:linkname` exposes"
        "expose a wrapper, and call the function itself directly";
    FuncValue "X5-func-value" "belongs to a function that is used as a value"
        "use a function literal that calls the function";
    HandOwned "X5-hand-owned" "belongs to code that go2cs writes by hand" "change the hand-written C#";
    HandOwnedCaller "X5-hand-own-caller" "belongs to a function that hand-written C# calls"
        "change the hand-written caller";
    NamedPointer "X5-named-pointer" "has a named pointer type" "declare it as `*T`";
    CallerShape "caller-shape" "is given an argument that has no `ref` form"
        "assign the argument to a variable, and pass that";

    ConvertedArgument "converted-argument" "is given a converted pointer" "turn off the rule `veto-conversions`";

    // A use of a pointer parameter or receiver.
    Compared "X1-identity" "is compared, or used as a key" "let the caller make the comparison";
    Stored "X2-escape" "is stored, or an address inside it is" "store a copy of the value, not the pointer";
    Returned "X2-return" "is returned" "do not return it: the caller has it already";
    Captured "X2-capture" "is captured by a function literal"
        "let the literal capture only the values that it needs, or make it a declared function that is called by name";
    CapturedByDeferred "X2-capture" "is captured by the literal of a `defer` or `go`"
        "keep it out of that literal, and use it once the work is done; an argument of the call would be boxed too";
    DeferredArgument "X2-defer-arg" "is passed in a `defer` or `go` call" "make the call directly";
    Converted "X3-representation" "is converted to another type or to an interface"
        "convert a copy of the value, or pass the pointer as it is";
    MethodCalled "X3-representation" "has a method called on it"
        "call an unexported function in place of the method, or give methods a `ref` form (B′)";
    Repointed "X4-repoint" "is assigned to" "use a second variable for the other pointer";
    Sliced "other-use-ptr-slice" "is sliced" "slice `(*p)` instead, or take a slice";
    OtherUse "other-use" "is used in a way that has no `ref` form" "only dereference it, or pass it on";
    Forwarded "forward-unlowered" "is passed on to something that takes a box"
        "pass it only to unexported functions, by name";

    // A use of a receiver only.
    FieldAddress "field-address" "has the address of a field taken"
        "take no address of a field here, or let a `ref` receiver alias its fields";
    Passed "passed" "is passed as an argument" "pass on only the values that are needed, not the pointer";
    Frame "defer-frame" "is used in a method that has `defer` or `recover`"
        "move the `defer` or `recover` out of the method";
    MethodValue "method-value" "is bound in a method value" "call the method instead of binding it";
    BoxMethod "box-method" "is used to call a method that takes a box" "make that method take a `ref`";

    // What stops a primary.
    FieldMethod "field-method" "has a field whose method takes a box" "turn on the rule `receiver-aliasing`, and make that method take a `ref`";
    PromotedMethod "promoted-method" "has an embedded field whose method takes a box" "turn on the rule `receiver-aliasing`, and make that method take a `ref`";
    ResultUsed "result-used" "is used again as the result of a method that returns it" "turn on the rule `receiver-aliasing`";
    HeldInLocal "held-in-local" "is held in a local" "turn on the rule `receiver-aliasing`";
    Pinned "pinned" "is pinned for a system call" "turn on the rule `syscall-out-params`";
    Unpublished "unpublished" "is handed to another package, which publishes no `ref` form" "turn on the rule `contract`";
    InlineArray "inline-array" "holds an inline array that is sliced or pointed into" "index the array, or turn off the rule `inline-arrays`";

    // A use of a variable.
    AddressTaken "address-taken" "has its address taken" "pass or store the value, not its address";
    PointerMethod "ptr-receiver" "has a pointer method called on it" "call a function in place of the method";
    ArraySliced "array-slice" "is sliced, so its address cannot be a `ref`" "index it instead of slicing it";
    AddressInLiteral "closure-capture" "has its address taken in a function literal"
        "move the literal's body into a declared function";
    AddressConvertedTwice "addr-conversion-chain" "has its address converted twice" "convert it once at most";
    AddressUnsafe "addr-unsafe-conversion" "has its address converted to something that is no `*T`"
        "avoid the conversion";
    AddressReinterpreted "addr-conversion-unsupported" "has its address converted to another pointer type"
        "declare it with the type that the callee takes";
    AddressParenthesized "addr-in-callee-expr" "has its address passed in parentheses" "remove the parentheses";
    AddressDeferred "defer-go-arg" "has its address passed in a `defer` or `go` call" "make the call directly";
    AddressToOther "non-candidate-callee" "has its address passed to a method, a func value or a builtin"
        "pass it only to unexported functions, by name";
    AddressInPack "variadic-position" "has its address passed as a variadic argument"
        "pass the address of a copy, on the path that needs it";
    AddressToBox "unlowered-position" "has its address passed to a parameter that takes a box"
        "make that parameter a `ref`";
    AddressEscapes "addr-escapes" "has its address stored or returned" "store the value, not its address";
    InAddressedLiteral "literal-element" "is an element of a literal whose address is taken"
        "assign the field after the literal is made";
    InDeferred "in-defer-go" "is mentioned in a `defer` or `go` call"
        "copy the fields that the call needs to variables beforehand, and mention only those";
    SharedWithLiteral "shared-capture" "is captured by a function literal, and written afterwards"
        "do not assign to it once the literal exists";
    New "new" "is a call of `new`, which always makes a box" "declare a variable, and pass its address";
    Fallback "fallback" "goes to a `ref` parameter from a place that has no `ref` form"
        "start the address from a pointer parameter, or from a variable that is no pointer, outside any function literal";
    PackEscapes "pack-escapes" "is used as a slice, so the arguments are copied"
        "use it only with `len`, `cap`, an index or `range`, outside function literals";
}
