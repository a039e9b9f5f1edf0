//! Every rule, declared once with what it needs and what it excludes.

macro_rules! rules {
    ($($family:ident {
        $($rule:ident $name:literal $(needs [$($need:ident),*])? $(excludes [$($foe:ident),*])? $summary:literal;)*
    })*) => {
        /// One choice that go2cs makes, or could make, about what to emit.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Rule {
            $($(#[doc = $summary] $rule,)*)*
        }

        impl Rule {
            /// The catalogue, in the order in which it is shown.
            pub const ALL: &[Rule] = &[$($(Rule::$rule,)*)*];

            /// The name that `--rules` takes.
            pub fn name(self) -> &'static str {
                match self { $($(Rule::$rule => $name,)*)* }
            }

            /// What the rule does, in a sentence.
            pub fn summary(self) -> &'static str {
                match self { $($(Rule::$rule => $summary,)*)* }
            }

            /// What the rule is for.
            pub fn family(self) -> Family {
                match self { $($(Rule::$rule => Family::$family,)*)* }
            }

            /// The rules without which this one means nothing.
            pub fn needs(self) -> &'static [Rule] {
                match self { $($(Rule::$rule => &[$($(Rule::$need),*)?],)*)* }
            }

            /// The rules that answer the same question in another way.
            pub fn excludes(self) -> &'static [Rule] {
                match self { $($(Rule::$rule => &[$($(Rule::$foe),*)?],)*)* }
            }
        }
    };
}

/// What a rule is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Changes what is allocated, and keeps behaviour.
    Emission,
    /// Counts something more, and changes nothing.
    Meter,
    /// Removes one way in which converted code differs from Go.
    Fix,
    /// Is wrong on purpose, to prove that a check can fail.
    KnownBad,
}

impl Family {
    /// The name that JSON uses.
    pub fn name(self) -> &'static str {
        match self {
            Family::Emission => "emission",
            Family::Meter => "meter",
            Family::Fix => "fix",
            Family::KnownBad => "known-bad",
        }
    }
}

rules! {
    Emission {
        RefParams "ref-params"
            "Pointer parameters of unexported functions become `ref`, and locals that feed only those lose their box.";
        VetoConversions "veto-conversions" needs [RefParams] excludes [RefAccessor]
            "A parameter that is given `(*U)(&x)` keeps its box.";
        RefAccessor "ref-accessor" needs [RefParams] excludes [VetoConversions]
            "`(*U)(&x)` reaches a `ref` parameter through an accessor, and not through a copy of the header.";
        MethodValueBoxes "method-value-boxes"
            "A receiver or parameter that a method value's lambda mentions takes a box, since C# cannot capture a `ref`.";
        Contract "contract" "Packages publish their `ref` receivers and parameters.";
        RefExported "ref-exported" needs [RefParams, Contract]
            "Pointer parameters of exported functions become `ref` too.";
        LeafParams "leaf-params" needs [RefParams, Contract]
            "The atomic functions take `ref`. A semaphore, which is keyed on its box, never does.";
        DualReceivers "dual-receivers"
            "A method that needs its box only to return it gets a `ref` primary, and a twin that takes the box.";
        DualReceiverParams "dual-receiver-params" needs [DualReceivers, RefParams]
            "Pointer parameters of primaries become `ref`, and a primary may return another's result.";
        ReceiverAliasing "receiver-aliasing" needs [DualReceivers]
            "A `ref` receiver hands out its fields as `ref`, so that whole chains of methods lose their boxes.";
        GateFields "gate-fields" "Three methods of `fdMutex` are written by hand, with `ref` receivers.";
        BindPublished "bind-published" needs [Contract]
            "`x.mu.Lock()` takes no box, since `sync` publishes a hand-written primary.";
        BindLocal "bind-local" needs [GateFields]
            "`x.f.M()` takes no box if `M` is a hand-written primary of the same package.";
        DeferFrame "defer-frame" excludes [DeferFinally]
            "A deferred call outside any loop keeps its operands in the frame, with no delegate.";
        DeferFinally "defer-finally" excludes [DeferFrame]
            "`defer r.M()` and `defer r.f.M()` become flagged calls in a `finally` block.";
        FlatBoxes "flat-boxes" excludes [SplitBoxes] "A box holds plain fields in place of two nullable tuples.";
        SplitBoxes "split-boxes" excludes [FlatBoxes] "Each kind of box is a class of its own, over a 40-byte base.";
        BoxTokens "box-tokens" needs [SplitBoxes] "Field and native boxes gain a word each, for the order of pointers.";
        TypedElemRefs "typed-elem-refs" "`&s[i]` does not box the header of `s`.";
        InternFields "intern-fields" "A box keeps the field boxes that are made from it, and hands them out again.";
        InternElements "intern-elements" needs [InternFields]
            "An array keeps its element boxes, if their type has had a field box.";
        InlineArrays "inline-arrays" "An array is stored inside its owner, with no backing.";
        SharedEmptyArrays "shared-empty-arrays" "Arrays of length 0 share one backing.";
        StackNew "stack-new" "A `new(T)` or `&T{…}` that does not escape stays in the frame.";
        BitCasts "bit-casts" "`*(*U)(unsafe.Pointer(&x))` reads the bits of a number with no box.";
        TypedLengths "typed-lengths" "`len` and `cap` of a named slice do not box its header.";
        HandOverlaps "hand-overlaps" "The tests for overlapping slices are written by hand, and take no addresses.";
        CountNoZero "count-no-zero" "The counter sees the buffers that `strings.Builder` and `bytes` make unzeroed.";
        NativeSlices "native-slices" "A slice header has a fifth field, for native memory.";
        PinRegistry "pin-registry" "A pin is also recorded in a table of weak references.";
        BoxlessPins "boxless-pins" "An element that goes only to a system call is pinned in place, with no box.";
        SyscallOutParams "syscall-out-params" "A number that a system call fills in is passed as `ref`, with no box.";
        PackViews "pack-views" "A variadic pack that is only forwarded or copied from stays a view.";
        PackOverloads "pack-overloads" needs [PackViews]
            "A pack stays a view when it goes to a function that only reads or reslices it.";
        AppendMake "append-make" "`append(s, make([]T, n)...)` passes only the length.";
        CopyString "copy-string" "`copy` reads a string in place.";
        SpanCopy "span-copy" "`copy` moves native memory as one span, and not element by element.";
        SeqCopy "seq-copy" "A byte sequence that is held as an interface is copied as one span.";
        SpanAppend "span-append" "`append` to a named or generic slice does not put its arguments in an array.";
        DirectRunes "direct-runes" "The cast from a string to `[]rune` decodes it once.";
        ArrayEnumerator "array-enumerator" "`range` over an array uses a struct enumerator.";
        SpanEquality "span-equality" "`==` on arrays does not box the elements.";
        SingleBoundsCheck "single-bounds-check" "An index into a slice or string is checked once, and not twice.";
    }
    Meter {
        CountWork "count-work" "Bills also count bounds checks, and elements that are copied one at a time.";
    }
    Fix {
        FixArrayAssign "fix-array-assign" "Assigning an array writes into the backing that it has.";
        FixRangeCopy "fix-range-copy" "`range` over an array reads a copy.";
        FixDeferArrays "fix-defer-arrays" "`defer` and `go` copy array arguments at the statement.";
        FixInterfaceArrays "fix-interface-arrays" "An array is copied as it enters an interface.";
        FixEmbeddedArrays "fix-embedded-arrays" "Copying a struct copies the arrays in its embedded fields.";
        FixElementCopy "fix-element-copy" "`copy` and `append` copy the arrays in the elements that they move.";
        FixGenericCopy "fix-generic-copy" "Copying a value of a type parameter copies its arrays.";
        FixDefaultArrays "fix-default-arrays" "Every zero array has its length, wherever it comes from.";
        FixLazyBacking "fix-lazy-backing" "A named array's backing is made in the array itself, never in a copy.";
        FixConversionWrite "fix-conversion-write" "A converted array pointer names the array, and not a copy of its header.";
        FixSpreadAlias "fix-spread-alias" "`f(s...)` hands over the caller's own slice.";
        FixAppendGrowth "fix-append-growth" "`append` chooses the capacities that gc does.";
        FixNilAddress "fix-nil-address" "`&p.x` panics at once for either spelling of nil.";
        FixNilTiming "fix-nil-timing" "A lowered `&p.x` panics after the later arguments have run.";
        FixElementAddress "fix-element-address" "`&s[i]` checks its index at once.";
        FixRangeNilArray "fix-range-nil-array" "`range` by index over a nil array pointer does not dereference it.";
        FixRuntimeErrors "fix-runtime-errors" "A run-time panic carries a `runtime.Error`, and can always be recovered.";
        FixRecoverDepth "fix-recover-depth" "`recover` works only in the deferred function itself.";
        FixNilDefer "fix-nil-defer" "A deferred nil function panics.";
        FixMapRangeInsert "fix-map-range-insert" "A map may gain keys during `range`.";
        FixLateReceiver "fix-late-receiver" "A method value, `defer` or `go` evaluates its receiver at once.";
        FixIteratorPanic "fix-iterator-panic" "An iterator function runs on the loop's own thread, so its panics reach the loop.";
        FixUncomparable "fix-uncomparable" "`==` on interfaces that hold slices, maps or funcs panics.";
        FixMakeCheck "fix-make-check" "`make` panics if the length exceeds the capacity.";
        FixNanMin "fix-nan-min" "`min` and `max` propagate NaN.";
        FixUnsafeString "fix-unsafe-string" "`unsafe.String` shares the bytes that it is given.";
        FixCopyBox "fix-copy-box" "`&r.f.g`, `&*p` and a generic `&s[i]` name the storage itself, and not a copy.";
        FixCaptureCopy "fix-capture-copy" "A function literal shares each variable that it captures.";
        FixArrayConversion "fix-array-conversion" "Converting an array or a struct to another type copies its arrays.";
        FixIntConstants "fix-int-constants" "An untyped constant is an `int` as a type argument and as a `case` of an interface.";
        FixMutexCopy "fix-mutex-copy" "A copy of a `sync.Mutex` is a lock of its own.";
        FixDeadlock "fix-deadlock" "A program whose goroutines are all blocked says so, and exits.";
        FixNegativeShift "fix-negative-shift" "A shift by a negative count panics.";
        FixDivisionOverflow "fix-division-overflow" "The least integer can be divided by -1.";
        FixFloatConversion "fix-float-conversion" "A float that no integer can hold is converted as gc does, and does not saturate.";
        FixEvaluationOrder "fix-evaluation-order" "A statement makes its calls before it reads its variables, as gc does.";
    }
    KnownBad {
        CopyBoxDefer "copy-box-defer" needs [RefParams]
            "`defer f(&x)` boxes a copy of `x`, so the deferred write is lost.";
        NaiveByref "naive-byref" needs [RefParams]
            "A field's `ref` is formed with no null check, so the callee starts before the panic.";
        RefInDefer "ref-in-defer" needs [RefParams] "`defer f(&x)` stores the `ref` itself, which C# refuses.";
        MixedShape "mixed-shape" needs [DualReceiverParams]
            "A method becomes a primary although it hands its receiver to code that takes a box.";
        NoEligibilityFix "no-eligibility-fix" needs [DualReceivers]
            "A method becomes a primary although it needs a box for one of its receiver's fields.";
        StaleContract "stale-contract" needs [Contract]
            "Every exported pointer method is published as `ref`, whether or not it is.";
        MissingContract "missing-contract" needs [Contract] "No `ref` receiver is published, so importers box in silence.";
    }
}

impl Rule {
    /// The rule with this name.
    pub fn named(name: &str) -> Option<Rule> {
        Rule::ALL.iter().copied().find(|rule| rule.name() == name)
    }
}
