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
    /// Removes one way in which converted code differs from Go.
    Fix,
    /// Is wrong on purpose, to prove that a check can fail.
    KnownBad,
}

rules! {
    Emission {
        RefParams "ref-params"
            "Pointer parameters of unexported functions become `ref`, and locals that feed only those lose their box.";
        FlatBoxes "flat-boxes" excludes [SplitBoxes] "A box holds plain fields in place of two nullable tuples.";
        SplitBoxes "split-boxes" excludes [FlatBoxes] "Each kind of box is a class of its own, over a 40-byte base.";
        TypedElemRefs "typed-elem-refs" "`&s[i]` does not box the header of `s`.";
        InlineArrays "inline-arrays" "An array is stored inside its owner, with no backing.";
        NativeSlices "native-slices" "A slice header has a fifth field, for native memory.";
        PinRegistry "pin-registry" "A pin is also recorded in a table of weak references.";
        AppendMake "append-make" "`append(s, make([]T, n)...)` passes only the length.";
        CopyString "copy-string" "`copy` reads a string in place.";
        ArrayEnumerator "array-enumerator" "`range` over an array uses a struct enumerator.";
        SpanEquality "span-equality" "`==` on arrays does not box the elements.";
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
        FixIteratorPanic "fix-iterator-panic" "A panic in an iterator function reaches the loop.";
        FixUncomparable "fix-uncomparable" "`==` on interfaces that hold slices, maps or funcs panics.";
        FixMakeCheck "fix-make-check" "`make` panics if the length exceeds the capacity.";
        FixNanMin "fix-nan-min" "`min` and `max` propagate NaN.";
        FixUnsafeString "fix-unsafe-string" "`unsafe.String` shares the bytes that it is given.";
    }
    KnownBad {
        CopyBoxDefer "copy-box-defer" needs [RefParams]
            "`defer f(&x)` boxes a copy of `x`, so the deferred write is lost.";
        NaiveByref "naive-byref" needs [RefParams]
            "A field's `ref` is formed with no null check, so the callee starts before the panic.";
        RefInDefer "ref-in-defer" needs [RefParams] "`defer f(&x)` stores the `ref` itself, which C# refuses.";
    }
}

impl Rule {
    /// The rule with this name.
    pub fn named(name: &str) -> Option<Rule> {
        Rule::ALL.iter().copied().find(|rule| rule.name() == name)
    }
}
