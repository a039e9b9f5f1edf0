//! Every rule, declared once: what it needs and aims at, where it holds, and its page in the manual.

use super::Preset::{August2026, November2026, October2026, September2026};
use super::Rule::*;
use super::declaration::Scope::{Local, Shared};
use super::declaration::{Declaration, Edit, Grant, Outlook, catalogue};
use crate::Kind;

catalogue! {
    RefParams "ref-params" emission(Local, Kind::BOXES) {
        summary: "Pointer parameters of unexported functions become `ref`, and locals that feed only those \
            lose their box.",
        since: Some(August2026),
        go: "var x uint64; set(&x)",
        before: "ref var x = ref heap(new uint64(), out var Ꮡx); set(Ꮡx);",
        after: "uint64 x = default; set(ref x);",
        applies: "To named `*T` parameters of unexported functions that are only dereferenced, or passed on \
            to another such parameter. Any other use vetoes, as does use of the function as a value.",
        cost: "Saves the box and slot of each local that reverts, and the box of each `&p.f`, `&s[i]` and \
            `&T{…}` argument. `&p.f` of a nil `p` panics before the later arguments run, which Go allows.",
    }
    VetoConversions "veto-conversions" emission(Local, &[]) {
        summary: "A parameter that is given `(*U)(&x)` keeps its box.",
        needs: &[RefParams],
        excludes: &[RefAccessor],
        go: "mul((*[4]uint64)(&v.x))",
        before: "var ᴛ1 = v.x.Value; mul(ref ᴛ1);",
        after: "mul(Ꮡ(Ꮡv.of(T.Ꮡx).Value.Value));",
        applies: "One converted argument outside `defer` and `go` vetoes the parameter for every caller, and \
            so each parameter that is passed on to it.",
        cost: "Adds a field box and a box over the header for each converted argument, and whatever the \
            other callers had saved.",
    }
    RefAccessor "ref-accessor" emission(Shared, Kind::BOXES) {
        summary: "`(*U)(&x)` reaches a `ref` parameter through an accessor, and not through a copy of the \
            header.",
        needs: &[RefParams],
        excludes: &[VetoConversions],
        go: "fill((*[4]uint64)(&v.x))",
        before: "var ᴛ1 = v.x.Value; fill(ref ᴛ1);",
        after: "fill(ref v.x.ValueRef);",
        applies: "Where the temporary would, and also where there is no room to declare one, such as a `for` \
            clause. Other pairs of types still fall back on boxes.",
        cost: "Saves two boxes where there was no room. An assignment to all of `*p` now reaches the array, \
            as in Go.",
    }
    MethodValueBoxes "method-value-boxes" emission(Shared, Kind::BOXES) {
        summary: "A receiver or parameter that a method value's lambda mentions takes a box, since C# cannot \
            capture a `ref`.",
        since: Some(October2026),
        go: "func (h *state) run() { use(h.suite.hash.New) }",
        before: "void run(this ref state h) => use(() => (~h.suite).hash.New());  // does not compile",
        after: "void run(this ж<state> Ꮡh) => use(() => (~Ꮡh.Value.suite).hash.New());",
        applies: "However long the chain from the pointer to the method. Without it the verifier refuses \
            such code with CS8175, as C# does; `crypto/tls` has some from Go 1.24 on.",
        cost: "Adds the boxes that the callers then need.",
    }
    Contract "contract" emission(Shared, &[]) {
        summary: "Packages publish their `ref` receivers and parameters.",
        since: Some(October2026),
        go: "func (b *Buffer) Len() int",
        before: "// nothing",
        after: "[assembly: GoRefPrimary(\"Buffer\", \"Len\")]",
        applies: "To the pointers in the signatures of exported functions and methods. An importer binds a \
            primary only if it has a record. `zhbox check` compares each package's records with its emitted \
            signatures, both ways (ZH0002).",
        cost: "Nothing.",
    }
    RefExported "ref-exported" emission(Local, Kind::BOXES) {
        summary: "Pointer parameters of exported functions become `ref` too.",
        needs: &[RefParams, Contract],
        go: "func Set(p *uint64)",
        before: "public static void Set(ж<uint64> Ꮡp)",
        after: "public static void Set(ref uint64 p)",
        applies: "With the vetoes of `ref-params`. Only the declaring package decides: an importer whose \
            argument has no `ref` form makes a box and unwraps it. Hand-owned functions keep their \
            signatures.",
        cost: "As `ref-params`, across packages.",
    }
    LeafParams "leaf-params" emission(Local, Kind::BOXES) {
        summary: "The atomic functions take `ref`. A semaphore, which is keyed on its box, never does.",
        needs: &[RefParams, Contract],
        go: "atomic.LoadUint64(&mu.state)",
        before: "atomic.LoadUint64(Ꮡmu.of(fdMutex.Ꮡstate))",
        after: "atomic.LoadUint64(ref mu.state)",
        applies: "To the bodiless functions of `sync/atomic` and `internal/runtime/atomic`, which use only \
            the storage. Arguments follow the rows of `ref-params`. The semaphores are keyed on the box, and \
            the verifier refuses them a `ref` (CS1503).",
        cost: "Saves a field box for each call, or a local's box and slot.",
    }
    DualReceivers "dual-receivers" emission(Local, Kind::BOXES) {
        summary: "A method that needs its box only to return it gets a `ref` primary, and a twin that takes \
            the box.",
        grants: &[Grant::RefForms, Grant::Primaries],
        go: "func (v *T) Set(n int) *T { v.n = n; return v }",
        before: "ж<T> Set(this ж<T> Ꮡv, nint n)",
        after: "ref T Set(this ref T v, nint n)  // and a twin that returns its own box",
        applies: "To converted methods of structs whose every return is the receiver, and that otherwise \
            only read or write through it, or call such methods on it. An address inside the receiver, \
            explicit or implied, a `defer`, or a call that needs the box demotes the method. A site takes \
            the primary for a field or element whose result is not used. A local on which a pointer method \
            is called keeps its box.",
        cost: "Saves a field or element box at each such site.",
    }
    DualReceiverParams "dual-receiver-params" emission(Local, Kind::BOXES) {
        summary: "Pointer parameters of primaries become `ref`, and a primary may return another's result.",
        needs: &[DualReceivers, RefParams],
        go: "func (v *T) Add(a *T) *T { v.n += a.n; return v.carry() }",
        before: "ж<T> Add(this ж<T> Ꮡv, ж<T> Ꮡa)",
        after: "ref T Add(this ref T v, ref T a)",
        applies: "A primary may return another primary's result, and its pointer parameters are classified \
            as by `ref-params`. With `receiver-aliasing` so are those of every method, and a parameter may \
            have methods called on it.",
        cost: "Saves the boxes of the arguments.",
    }
    ReceiverAliasing "receiver-aliasing" emission(Shared, Kind::BOXES) {
        summary: "A `ref` receiver hands out its fields as `ref`, so that whole chains of methods lose their \
            boxes.",
        needs: &[DualReceivers],
        edits: &[Edit::of("box-base").adding(&["m_interior: ref"])],
        go: "func (v *Point) Double() *Point { v.x.Add(&v.x, &v.x); return v }",
        before: "Ꮡv.of(Point.Ꮡx).Add(Ꮡv.of(Point.Ꮡx), Ꮡv.of(Point.Ꮡx)); return Ꮡv;",
        after: "v.x.Add(ref v.x, ref v.x); return ref v;",
        applies: "C# cannot make a heap pointer from a `ref`, so the alias of a field is a `ref` itself. Any \
            converted method of a struct gets a primary if its receiver, and every address inside it, goes \
            only to `ref` receivers, `ref` parameters and locals that are never reassigned. Receivers and \
            parameters are solved together. A pointer that is stored, compared, captured, converted or \
            deferred keeps its box. A local loses its box if all its addresses are such.",
        cost: "Saves field boxes, and the boxes of locals, along whole chains of methods. Adds 8 bytes to \
            every box, which its design reserves for the alias.",
    }
    GateFields "gate-fields" emission(Shared, &[Kind::FieldRef]) {
        summary: "Three methods of `fdMutex` are written by hand, with `ref` receivers.",
        since: Some(October2026),
        edits: &[Edit::of("internal/poll.fdMutex").adding(&["rgate: ref", "wgate: ref"])],
        go: "func (mu *fdMutex) rwlock(read bool) bool",
        before: "runtime_Semacquire(Ꮡmu.of(fdMutex.Ꮡwsema));",
        after: "gateOf(ref mu.wgate).Wait();",
        applies: "To `rwlock`, `rwunlock` and `increfAndClose` in `internal/poll`. Their callers still make \
            a box until `bind-local`.",
        cost: "Saves three field boxes for each lock and unlock. Adds two references to every `fdMutex`. The \
            semaphore that contention makes is not billed.",
    }
    BindPublished "bind-published" emission(Shared, &[Kind::FieldRef]) {
        summary: "`x.mu.Lock()` takes no box, since `sync` publishes a hand-written primary.",
        needs: &[Contract],
        since: Some(October2026),
        grants: &[Grant::RefForms],
        go: "x.mu.Lock()",
        before: "Ꮡx.of(T.Ꮡmu).Lock();",
        after: "x.mu.Lock();",
        applies: "To `Lock`, `TryLock` and `Unlock` of `sync.Mutex`, where `x` is the receiver or a pointer \
            parameter. Pointer locals, embedded mutexes, function literals and `defer` keep the box.",
        cost: "Saves a field box for each call.",
    }
    BindLocal "bind-local" emission(Shared, &[Kind::FieldRef]) {
        summary: "`x.f.M()` takes no box if `M` is a hand-written primary of the same package.",
        needs: &[GateFields],
        since: Some(October2026),
        grants: &[Grant::RefForms],
        go: "fd.fdmu.rwlock(true)",
        before: "Ꮡfd.of(FD.Ꮡfdmu).rwlock(true)",
        after: "fd.fdmu.rwlock(true)",
        applies: "As `bind-published`, to the methods of `gate-fields` within their package.",
        cost: "Saves a field box for each call.",
    }
    DeferFrame "defer-frame" emission(Local, &[Kind::Delegate, Kind::Closure, Kind::FieldRef]) {
        summary: "A deferred call outside any loop keeps its operands in the frame, with no delegate.",
        excludes: &[DeferFinally],
        go: "defer x.mu.release(n)",
        before: "defer(Ꮡx.of(T.Ꮡmu).release, n, ref ᒐ);",
        after: "ᴛ1 = ref x.mu; ᴛ2 = n; ᴛ3 = true; … finally { if (ᴛ3) ᴛ1.release(ᴛ2); }",
        applies: "To every `defer` of a function, if none is in a loop and it has no `goto`. Operands are \
            evaluated at the statement. A deferred literal becomes a local function.",
        cost: "Saves the delegates, the display classes, the overflow list, and any box that a plain call \
            would not need.",
    }
    DeferFinally "defer-finally" emission(Local, &[Kind::Delegate, Kind::Closure, Kind::FieldRef]) {
        summary: "`defer r.M()` and `defer r.f.M()` become flagged calls in a `finally` block.",
        excludes: &[DeferFrame],
        since: Some(October2026),
        go: "r.mu.acquire(); defer r.mu.release()",
        before: "defer(Ꮡr.of(T.Ꮡmu).release, ref ᒐ);",
        after: "ᴛ1 = true; … finally { if (ᴛ1) r.mu.release(); }",
        applies: "To all the defers of a method or none. Each is `r.M()` or `r.f.M()` without arguments, \
            outside loops and literals, after a selection from the same prefix that cannot be skipped. The \
            receiver is never assigned or addressed, and the method has no `recover`, named result, label, \
            `goto`, `runtime.Goexit` or `os.Exit`.",
        cost: "Saves a delegate for each, and any field box that a plain call would not need.",
    }
    FlatBoxes "flat-boxes" emission(Shared, Kind::BOXES) {
        summary: "A box holds plain fields in place of two nullable tuples.",
        excludes: &[SplitBoxes],
        edits: &[
            Edit::of("box-base")
                .removing(&["m_structFieldRef", "m_arrayIndexRef"])
                .adding(&["m_source: ref", "m_accessor: ref", "m_token: ref", "m_array: ref", "m_index: i32"]),
        ],
        go: "&p.f",
        before: "(object, FieldRefFunc<T>, Delegate)? m_structFieldRef; (IArray, int)? m_arrayIndexRef;",
        after: "object m_source; FieldRefFunc<T> m_accessor; Delegate m_token; IArray m_array; int m_index;",
        applies: "To every box.",
        cost: "Saves 16 to 24 bytes a box, and no objects.",
    }
    SplitBoxes "split-boxes" emission(Shared, Kind::BOXES) {
        summary: "Each kind of box is a class of its own, over a 40-byte base.",
        excludes: &[FlatBoxes],
        since: Some(September2026),
        edits: &[
            Edit::of("box-base")
                .removing(&["m_structFieldRef", "m_arrayIndexRef", "m_val", "m_slot", "m_nativeAddr"])
                .adding(&["m_publishedArrayBacking: ref"]),
            Edit::of("box").adding(&["m_val: T", "m_slot: ref"]),
            Edit::of("field-box").adding(&["m_source: ref", "m_accessor: ref", "m_token: ref"]),
            Edit::of("element-box").adding(&["m_backing: ref", "m_foreign: ref", "m_index: i64"]),
            Edit::of("native-box").adding(&["m_nativeAddr: i64", "m_retainedSource: ref"]),
        ],
        go: "&p.f",
        before: "new ж<T>(source, accessor)",
        after: "new FieldRefBox<T>(source, accessor)",
        applies: "To every box.",
        cost: "A field or element box is 64 bytes whatever it points at, and a standard box 48 and its \
            value. Saves no objects.",
    }
    BoxTokens "box-tokens" emission(Shared, &[]) {
        summary: "Field and native boxes gain a word each, for the order of pointers.",
        needs: &[SplitBoxes],
        since: Some(October2026),
        edits: &[
            Edit::of("field-box").adding(&["m_pointerOrderToken: i64"]),
            Edit::of("native-box").adding(&["m_aliasesAnOrderToken: bool"]),
        ],
        go: "&p.f",
        before: "object m_source; FieldRefFunc<T> m_accessor; Delegate m_token;",
        after: "… nuint m_pointerOrderToken;",
        applies: "To field boxes and native boxes.",
        cost: "Adds 8 bytes to each.",
    }
    TypedElemRefs "typed-elem-refs" emission(Local, &[Kind::Boxing]) {
        summary: "`&s[i]` does not box the header of `s`.",
        since: Some(October2026),
        go: "&s[i]",
        before: "Ꮡ((IArray<T>)s, i)",
        after: "Ꮡ(s, i)",
        applies: "To slices, and to the arrays of a receiver. A named slice or array is still boxed.",
        cost: "Saves one counted object, the boxed header.",
    }
    InternFields "intern-fields" emission(Shared, &[Kind::FieldRef]) {
        summary: "A box keeps the field boxes that are made from it, and hands them out again.",
        since: Some(October2026),
        edits: &[Edit::of("field-box").adding(&["m_views: ref"])],
        go: "&p.f",
        before: "new FieldRefBox<T>(p, accessor)",
        after: "p.m_views.Find(accessor) ?? p.m_views.Add(new FieldRefBox<T>(p, accessor))",
        applies: "To each pair of a box and a field. The box of an element is new each time, so its fields \
            miss. zhbox takes the latest box of an element for the only one.",
        cost: "Saves every field box but the first. A miss adds a 40-byte entry. Field boxes grow by 8 \
            bytes, as do the standard boxes of a type once it has had a field box.",
    }
    InternElements "intern-elements" emission(Shared, &[Kind::ElementRef]) {
        summary: "An array keeps its element boxes, if their type has had a field box.",
        needs: &[InternFields],
        since: Some(October2026),
        edits: &[Edit::of("element-box").adding(&["m_views: ref"])],
        go: "&a[i]",
        before: "new ElemRefBox<T>(a.Source, i)",
        after: "ElementViews<T>.Of(a.Source, i)",
        applies: "To arrays, not slices, whose element type has had a field box.",
        cost: "Saves every box of an element but the first. Element boxes grow by 8 bytes.",
    }
    InlineArrays "inline-arrays" emission(Shared, &[Kind::Backing]) {
        summary: "An array is stored inside its owner, with no backing.",
        go: "type digest struct{ h [8]uint32 }",
        before: "array<uint32> h = new(8);",
        after: "[InlineArray(8)] struct Array8<T> { T first; }  Array8<uint32> h;",
        applies: "To every array. A slice of one, or a pointer to an element, holds the owning object and an \
            offset, so the owner must be on the heap: a variable moves to a one-element array, and a `ref` \
            receiver or parameter becomes a box. A slice that only feeds `copy`, `clear`, `len`, `range` or \
            a spread into `append` is a span, and needs neither.",
        cost: "Saves backings and clones. Adds an object for each such variable, and the boxes that the \
            vetoes bring back. Arrays are then copied as in Go.",
    }
    SharedEmptyArrays "shared-empty-arrays" emission(Shared, &[Kind::Backing]) {
        summary: "Arrays of length 0 share one backing.",
        since: Some(October2026),
        go: "type Value struct{ _ [0]func() }",
        before: "array<Action> _ = new(0);",
        after: "array<Action> _ = new(Array.Empty<Action>());",
        applies: "To the zero value of an array of length 0. Derived from go2cs's published counts for \
            `log/slog`.",
        cost: "Saves one counted object each.",
    }
    StackNew "stack-new" emission(Local, &[Kind::Box, Kind::Slot]) {
        summary: "A `new(T)` or `&T{…}` that does not escape stays in the frame.",
        grants: &[Grant::RefForms],
        go: "p := new(T); p.fill(); return sum(p)",
        before: "var p = @new<T>();",
        after: "T ᴛ1 = new(); ref T p = ref ᴛ1;",
        applies: "If the pointer, and every address inside it, goes only to `ref` receivers, `ref` \
            parameters and locals that are never reassigned. One that is returned escapes, since nothing is \
            inlined.",
        cost: "Saves the box and its slot.",
    }
    BitCasts "bit-casts" emission(Local, Kind::BOXES) {
        summary: "`*(*U)(unsafe.Pointer(&x))` reads the bits of a number with no box.",
        since: Some(October2026),
        go: "return *(*uint64)(unsafe.Pointer(&f))",
        before: "ref var f = ref heap(fʗp, out var Ꮡf); return ~Ꮡf.Reinterpret<float64, uint64>();",
        after: "return bitcast<float64, uint64>(f);",
        applies: "To a read of a variable, between predeclared numbers of one size. It refuses a write, an \
            address of the result, a named type, and `int`, `uint` and `uintptr`.",
        cost: "Saves the box of the view, and the variable's own box and slot if nothing else takes its \
            address.",
    }
    TypedLengths "typed-lengths" emission(Local, &[Kind::Boxing]) {
        summary: "`len` and `cap` of a named slice do not box its header.",
        since: Some(October2026),
        go: "type nat []Word; n := len(z)",
        before: "nint n = len((ISlice)z);",
        after: "nint n = z.Length;",
        applies: "To a named slice type, and not to a type parameter or a named map. Derived from go2cs's \
            published bytes for `math/big` and `log/slog/internal/buffer`.",
        cost: "Saves an uncounted boxed header each.",
    }
    HandOverlaps "hand-overlaps" emission(Shared, &[Kind::ElementRef]) {
        summary: "The tests for overlapping slices are written by hand, and take no addresses.",
        since: Some(October2026),
        go: "uintptr(unsafe.Pointer(&a[0])) <= uintptr(unsafe.Pointer(&b[len(b)-1]))",
        before: "(uintptr)Ꮡ(a, 0) <= (uintptr)Ꮡ(b, len(b) - 1)",
        after: "a.Overlaps(b)",
        applies: "To `slices.overlaps`, and to `AnyOverlap` of `crypto`'s own package `alias`.",
        cost: "Saves up to four element boxes and their pins for each test.",
    }
    CountNoZero "count-no-zero" emission(Shared, &[]) {
        summary: "The counter sees the buffers that `strings.Builder` and `bytes` make unzeroed.",
        since: Some(October2026),
        go: "var b strings.Builder; b.Grow(n)",
        before: "new slice<byte>(new byte[n])",
        after: "AllocationCounter.Count(); new slice<byte>(new byte[n])",
        applies: "To `bytealg.MakeNoZero`. Derived from go2cs's published counts for `strings`.",
        cost: "Adds one counted object each, and no bytes.",
    }
    NamedArrayHolders "named-array-holders" emission(Shared, &[]) {
        summary: "A named array keeps its header in a holder of its own.",
        since: Some(October2026),
        edits: &[Edit::of("named-array").removing(&["m_value"]).adding(&["m_holder: ref"])],
        go: "type element [4]uint64",
        before: "array<uint64>? m_value;",
        after: "StrongBox<array<uint64>>? m_value;",
        applies: "Wherever a named array gets a backing: on first use, as a clone, from a literal, and by a \
            conversion.",
        cost: "Adds an uncounted object of 32 bytes each. The array itself shrinks to a reference.",
    }
    PublishedBackings "published-backings" emission(Shared, &[Kind::Boxing]) {
        summary: "`at` makes an array's backing in the box itself, and boxes its header once.",
        since: Some(October2026),
        go: "p := &table[i]; table[i].Set(q)",
        before: "Ꮡ(table, i); Ꮡ(table, i).Set(q);",
        after: "Ꮡ(table.Value, i); Ꮡtable.at<Point>(i).Set(q);",
        applies: "To an element of an array behind a box, and to a method call on an element of a receiver that \
            is a named array. Such an element box is always new, even under `intern-elements`. A written \
            `&r[i]` of that receiver boxes no header.",
        cost: "Saves a boxed header each.",
    }
    ZeroedBoxes "zeroed-boxes" emission(Local, &[]) {
        summary: "A boxed local is given a whole zero value before the value that it is declared with.",
        since: Some(October2026),
        until: Some(November2026),
        go: "d0 := *d; d0.checkSum()",
        before: "ref var d0 = ref heap<digest>(out var Ꮡd0); d0 = d.Clone();  // over default(digest)",
        after: "ref var d0 = ref heap<digest>(out var Ꮡd0); d0 = d.Clone();  // over new digest()",
        applies: "To a struct. By November the value goes to `heap` itself.",
        cost: "Adds a counted backing for each array in the struct.",
    }
    HoistedConstants "hoisted-constants" emission(Local, &[Kind::String]) {
        summary: "A function's own string constant is a static field.",
        since: Some(October2026),
        go: "const fnAtoi = \"Atoi\"",
        before: "@string fnAtoi = \"Atoi\"u8;",
        after: "@string fnAtoi = fnAtoiᶜ;",
        applies: "To every such constant.",
        cost: "Saves a counted copy each time that the declaration is reached.",
    }
    StringTwins "string-twins" emission(Shared, &[Kind::String, Kind::Enumerator]) {
        summary: "Some functions of `fmt` and `unicode/utf8` take a view of a string.",
        since: Some(October2026),
        go: "fmt.Sprintf(\"%d\", n)",
        before: "@string Sprintf(@string format, params Span<any> a)",
        after: "@string Sprintf(sstring format, params Span<any> a)  // beside it",
        applies: "To the parameters that go2cs lists, but not in `defer` or `go`. `string(b)` is a view only for \
            `utf8`. zhbox does not bill the copy that a callee makes to keep a view.",
        cost: "Saves the copy of a literal or of `b`, and the enumerator of a `range` over the parameter.",
    }
    CountViewSums "count-view-sums" emission(Shared, &[]) {
        summary: "The counter sees a sum of strings of which one is a view.",
        since: Some(October2026),
        go: "string(b) + s",
        before: "new byte[n]",
        after: "AllocationCounter.NewArray<byte>(n)",
        applies: "To every such sum.",
        cost: "Adds one counted object each, and no bytes.",
    }
    LiteralCache "literal-cache" emission(Shared, &[Kind::String, Kind::Boxing]) {
        summary: "A string literal is converted once, and kept in a cache.",
        since: Some(November2026),
        go: "names := []string{\"a\"}; log(\"b\")",
        before: "new @string[]{\"a\"u8}.slice(); log((@string)\"b\"u8);",
        after: "the same, with conversions that look in a cache, and an interceptor that boxes once",
        applies: "To every literal but one with bytes that are not UTF-8. An argument for `any` is also boxed \
            once, unless `defer` or `go` takes it. As for a hoisted literal, the first use is not billed.",
        cost: "Saves a counted copy each time, and the argument's box.",
    }
    OneByteStrings "one-byte-strings" emission(Shared, &[Kind::String]) {
        summary: "`string(b)` of one byte comes from a table.",
        since: Some(November2026),
        go: "string(b[:1])",
        before: "m_value = AllocationCounter.CopyOf(b);",
        after: "m_value = s_oneByteStrings[b[0]];",
        applies: "To a slice of bytes, and not to a rune or a slice of runes.",
        cost: "Saves a counted copy.",
    }
    IntegerEnumerator "integer-enumerator" emission(Local, &[Kind::Enumerator]) {
        summary: "`range` over an integer uses a struct enumerator.",
        since: Some(October2026),
        go: "for i := range n",
        before: "IEnumerable<T> range<T>(T n)",
        after: "IntRange<T> range<T>(T n)  // a struct",
        applies: "To every integer type. Derived from go2cs's published bytes for `strings`.",
        cost: "Saves one uncounted object a loop.",
    }
    DirectEquality "direct-equality" emission(Shared, &[Kind::Boxing]) {
        summary: "`==` on interfaces reaches the operator of their type without reflection.",
        since: Some(October2026),
        go: "err == io.EOF",
        before: "GetEqualityOperator(type).Invoke(null, [a, b])",
        after: "s_comparers[type](a, b)",
        applies: "To interfaces, and to pointers in generic code. Derived from go2cs's published bytes for \
            `net/http/internal`.",
        cost: "Saves up to four uncounted objects a comparison.",
    }
    SynctestFields "synctest-fields" emission(Shared, &[]) {
        summary: "A channel knows its `synctest` bubble, and a waiter its goroutine.",
        since: Some(October2026),
        edits: &[Edit::of("channel").adding(&["Bubble: ref"]), Edit::of("waiter").adding(&["Parker: ref"])],
        go: "make(chan T)",
        before: "class ChanCore<T> { … }",
        after: "class ChanCore<T> { … SyncTestBubble? Bubble; }",
        applies: "To every channel and waiter.",
        cost: "Adds 8 bytes to each.",
    }
    ReflectTables "reflect-tables" emission(Shared, &[Kind::FieldRef, Kind::Closure, Kind::Delegate]) {
        summary: "`reflect` finds descriptors and field boxes in tables, with no lambda.",
        needs: &[InternFields, SplitBoxes],
        since: Some(October2026),
        go: "reflect.ValueOf(p).Elem().Field(i)",
        before: "new FieldRefBox<T>(p, s_accessors.GetOrAdd(path, _ => …))",
        after: "s_fields[i](p)  // which is p.of(T.Ꮡf)",
        applies: "To a field of an addressable struct, which is the box that `&p.f` makes. That a descriptor \
            takes no lambda is derived from go2cs's published bytes for `database/sql`.",
        cost: "Saves every field box but the first, and a closure and a delegate for each look-up.",
    }
    CoroutineIterators "coroutine-iterators" emission(Shared, &[]) {
        summary: "`range` over a function runs it as a coroutine, and throws its panic again in the loop.",
        since: Some(November2026),
        go: "for v := range seq",
        before: "seq(v => { … });  // as `fix-iterator-panic` alone has it",
        after: "foreach (var v in range(seq))  // on a Coro",
        applies: "Under `fix-iterator-panic`. What the function allocates is on another goroutine, and in no \
            bill of this one.",
        cost: "Adds an enumerator and a goroutine, whose bytes are not known.",
    }
    PooledThreads "pooled-threads" emission(Shared, &[]) {
        summary: "A goroutine takes its thread from a pool.",
        since: Some(November2026),
        go: "go f()",
        before: "new Thread(() => f()).Start();",
        after: "// an idle thread runs f, or else a new one",
        applies: "To every `go` statement.",
        cost: "Saves a thread if one is idle. That depends on timing, so the bill's bytes become a lower bound.",
    }
    RecoveringCalls "recovering-calls" emission(Shared, &[]) {
        summary: "A deferred call that may recover is wrapped in an object.",
        since: Some(November2026),
        go: "defer func() { recover() }()",
        before: "defer(() => recover(), ref ᒐ);",
        after: "// the same, inside a RecoveringCall",
        applies: "Wherever `recover` is called.",
        cost: "Adds an object whose fields are not known, so the bill's bytes become a lower bound.",
    }
    NativeSlices "native-slices" emission(Shared, &[]) {
        summary: "A slice header has a fifth field, for native memory.",
        since: Some(September2026),
        edits: &[Edit::of("slice").adding(&["m_nativeBase: i64"])],
        go: "[]T",
        before: "T[] m_array; nint m_low, m_length, m_capacity;",
        after: "… nuint m_nativeBase;",
        applies: "To every slice. `unsafe.StringData` becomes the address of an element of one.",
        cost: "Adds 8 bytes wherever a header is stored or boxed.",
    }
    PinRegistry "pin-registry" emission(Shared, &[]) {
        summary: "A pin is also recorded in a table of weak references.",
        since: Some(September2026),
        edits: &[Edit::of("pin").with(&["weak-reference"])],
        go: "uintptr(unsafe.Pointer(p))",
        before: "m_pin = new PinnedBuffer(storage);",
        after: "m_pin = new PinnedBuffer(storage); RegisterPinned(address, this);",
        applies: "To the first pin of each box.",
        cost: "A pin grows from 32 bytes to 56, or to 104 if its address is new to the table.",
    }
    BoxlessPins "boxless-pins" emission(Local, &[Kind::ElementRef]) {
        summary: "An element that goes only to a system call is pinned in place, with no box.",
        go: "Syscall(trap, uintptr(unsafe.Pointer(&b[0])), n, 0)",
        before: "Syscall(trap, (uintptr)Ꮡ(b, 0), n, 0);",
        after: "fixed (byte* ᴛ1 = &b[0]) Syscall(trap, (uintptr)ᴛ1, n, 0);",
        applies: "To an element of a slice of numbers whose address goes only to a system call, directly or \
            through a local. `unsafe.Slice(unsafe.StringData(s), n)` becomes a window on `s`. The pin ends \
            with the call, so overlapped I/O must pin its buffer by other means.",
        cost: "Saves the element box, its header and its pin.",
    }
    SyscallOutParams "syscall-out-params" emission(Shared, &[Kind::Box, Kind::Slot]) {
        summary: "A number that a system call fills in is passed as `ref`, with no box.",
        grants: &[Grant::RefForms, Grant::Primaries],
        go: "var done uint32; WriteFile(h, b, &done, nil)",
        before: "ref var done = ref heap(new uint32(), out var Ꮡdone); WriteFile(h, b, Ꮡdone, nil);",
        after: "uint32 done = default; WriteFile(h, b, ref done, nil);",
        applies: "To a pointer to a number that is only dereferenced and passed on until a system call pins \
            it. Other packages use the `ref` form only with `contract`. A pointer to a struct, which the \
            system may keep, stays a box.",
        cost: "Saves the box, its slot and its pin.",
    }
    PackViews "pack-views" emission(Local, &[Kind::Backing]) {
        summary: "A variadic pack that is only forwarded or copied from stays a view.",
        since: Some(October2026),
        go: "func f(v ...T) { g(v...) }",
        before: "var v = vʗp.slice();",
        after: "var v = vʗp.sslice();",
        applies: "Besides `len`, `cap`, an index and `range`, a view may be the source of `copy` or be \
            spread into a call or `append`. A pack that is resliced, stored, returned, captured, appended \
            to, passed as a slice, or spread in `defer` or `go` is still copied.",
        cost: "Saves one counted object for each call with arguments.",
    }
    PackOverloads "pack-overloads" emission(Local, &[Kind::Backing]) {
        summary: "A pack stays a view when it goes to a function that only reads or reslices it.",
        needs: &[PackViews],
        go: "func f(v ...T) { count(v[1:]) }",
        before: "nint count(slice<T> s)",
        after: "nint count(ReadOnlySpan<T> s)  // beside it",
        applies: "To a declared function that only reads its slice, passes it to another such, or returns \
            parts of it that go back into the same variable. One that stores, captures or writes through it \
            has no overload. `slices.overlaps` gets one by hand.",
        cost: "Saves the pack's copy. A spread now aliases its source, as in Go.",
    }
    AppendMake "append-make" emission(Local, &[Kind::Backing]) {
        summary: "`append(s, make([]T, n)...)` passes only the length.",
        since: Some(October2026),
        go: "append(s, make([]T, n)...)",
        before: "append(s, new slice<T>(n).ꓸꓸꓸ)",
        after: "append(s, makeꓸꓸꓸ<T>(n))",
        applies: "To a direct `make` without a capacity, whose elements need no construction.",
        cost: "Saves the backing of the `make`. The capacity is the same.",
    }
    CopyString "copy-string" emission(Local, &[Kind::String]) {
        summary: "`copy` reads a string in place.",
        since: Some(September2026),
        go: "copy(b, s)",
        before: "slice<byte> bytes = s; copy(b, bytes);",
        after: "s.Bytes[..n].CopyTo(b.ToSpan());",
        applies: "To every `copy` from a string.",
        cost: "Saves a counted copy of the whole string.",
    }
    SpanCopy "span-copy" emission(Shared, &[]) {
        summary: "`copy` moves native memory as one span, and not element by element.",
        since: Some(September2026),
        go: "copy(mapped, b)",
        before: "for (i = 0; i < n; i++) dst[i] = src[i];",
        after: "src.ToSpan()[..n].CopyTo(dst.ToSpan());",
        applies: "Where either slice is over mapped memory, which needs `native-slices`. Other copies were \
            one move already.",
        cost: "Saves no objects. `count-work` shows the elements and the two bounds checks for each.",
    }
    SeqCopy "seq-copy" emission(Shared, &[]) {
        summary: "A byte sequence that is held as an interface is copied as one span.",
        since: Some(September2026),
        go: "[]byte(s) // s is a string | []byte",
        before: "new slice<byte>((IByteSeq<byte>)s)  // one element at a time",
        after: "new slice<byte>((IByteSeq<byte>)s)  // one span",
        applies: "To hand-written C# only. go2cs converts this Go to `s.ToSlice()`, which already copies one \
            span.",
        cost: "Nothing that converted code can reach: no objects and no work.",
    }
    SpanAppend "span-append" emission(Local, &[Kind::Backing]) {
        summary: "`append` to a named or generic slice does not put its arguments in an array.",
        since: Some(September2026),
        go: "append(s, x) // s is a named slice, or an S ~[]E",
        before: "Append(new slice<T>(s), items.ToArray())",
        after: "Append(new slice<T>(s), items)",
        applies: "To arguments that are not a spread.",
        cost: "Saves one uncounted array.",
    }
    DirectRunes "direct-runes" emission(Shared, &[Kind::Backing]) {
        summary: "The cast from a string to `[]rune` decodes it once.",
        since: Some(September2026),
        go: "[]rune(s)",
        before: "(slice<rune>)s  // three objects",
        after: "(slice<rune>)s  // one",
        applies: "To hand-written C# only. go2cs converts this Go to `slice<rune>(s)`, which is measured at \
            one object already.",
        cost: "Nothing that converted code can reach.",
    }
    ArrayEnumerator "array-enumerator" emission(Local, &[Kind::Enumerator]) {
        summary: "`range` over an array uses a struct enumerator.",
        since: Some(November2026),
        go: "for i, v := range a",
        before: "IEnumerator<(nint, T)> GetEnumerator()",
        after: "Enumerator GetEnumerator()  // a struct",
        applies: "To arrays and pointers to arrays.",
        cost: "Saves one uncounted object a loop.",
    }
    SpanEquality "span-equality" emission(Local, &[Kind::Boxing]) {
        summary: "`==` on arrays does not box the elements.",
        go: "a == b",
        before: "((IStructuralEquatable)a.Source).Equals(b.Source, comparer)",
        after: "a.ToSpan().SequenceEqual(b.ToSpan(), EqualityComparer<T>.Default)",
        applies: "To the elements. A named array is still boxed once.",
        cost: "Saves two or three uncounted boxes for each pair of elements.",
    }
    SingleBoundsCheck "single-bounds-check" emission(Shared, &[]) {
        summary: "An index into a slice or string is checked once, and not twice.",
        go: "s[i]",
        before: "check(i); return ref m_array[m_low + i];",
        after: "check(i); return ref Unsafe.Add(ref GetArrayDataReference(m_array), m_low + i);",
        applies: "To slices and strings. Arrays keep both checks.",
        cost: "Saves no objects. `count-work` shows one bounds check for each index, where there were two.",
    }
    JitEscape "jit-escape" emission(Shared, &[]) {
        summary: "The JIT of .NET 10 keeps an object on the stack if it sees all its uses. It does so by default.",
        since: Some(August2026),
        go: "len(s), of a named slice",
        before: "len((ISlice)s)  // with DOTNET_JitObjectStackAllocation=0",
        after: "s.Length  // once len is inlined",
        applies: "Outside loops, also those around a function that is inlined: to the header that `len`, `cap` \
            or `clear` boxes, those of `append` if the elements are classes, \
            a delegate that is only invoked, an interface that only has methods called on it, \
            a local array of up to 512 bytes that is only indexed, and \
            the header that `&a[i]` checks.",
        cost: "Saves their bytes. The count does not change.",
    }
    StackAppend "stack-append" emission(Local, &[Kind::Backing]) {
        summary: "An `append` that Go keeps in the frame first grows into a buffer that is not counted.",
        since: Some(November2026),
        asks_go: true,
        go: "var s []int; s = append(s, 1)",
        before: "s = append(s, 1);",
        after: "var sᴷ = new stackAppend<nint>(); … s = append(sᴷ, s, 1);",
        applies: "From Go 1.25 on, to a local slice whose elements have 1 to 32 bytes, where Go's compiler \
            gives it a buffer and every copy that it inlines in the package agrees. A slice that escapes \
            through one statement is moved to the heap there. It refuses a spread, and generic elements. \
            go2cs asks about three systems, and zhbox about the one that it builds for.",
        cost: "Saves the counted backings of up to 32 bytes, and adds one of 32 bytes that is not counted. \
            A move adds a counted one. Capacities become Go's.",
    }
    ElementCompare "element-compare" emission(Local, &[Kind::ElementRef, Kind::Boxing]) {
        summary: "`&a[i] == &b[j]` takes no box.",
        since: Some(November2026),
        go: "if &z[0] != &x[0] { … }",
        before: "if (Ꮡ(z, 0) != Ꮡ(x, 0)) { … }",
        after: "if (Ꮡelem(z, 0) != Ꮡelem(x, 0)) { … }",
        applies: "Where both sides are elements of slices, of a receiver's arrays, or of unnamed arrays that \
            a variable or a pointer names. It refuses any other array, and a comparison with another pointer.",
        cost: "Saves two element boxes, and any boxed headers.",
    }
    RefMethods "ref-methods" emission(Local, Kind::BOXES) {
        summary: "Within its package, a method takes its receiver and pointer parameters as `ref`, so that \
            `&T{…}` becomes a local.",
        grants: &[Grant::RefForms, Grant::Primaries],
        go: "t := &Int{abs: x}; t.Sub(t, y)",
        before: "var t = Ꮡ(new Int(abs: x)); t.Sub(t, y);",
        after: "Int ᴛ1 = new(abs: x); ref Int t = ref ᴛ1; t.Sub(ref t, ref y.Value);",
        applies: "To the converted methods of structs, exported or not, which keep a form that takes boxes. A \
            pointer that is stored, captured, converted or deferred keeps its box. Two things go beyond the \
            rules of `ref-params`, since `math/big` gains nothing without them: a method compares `ref`s, and a use \
            under `if false` is no veto.",
        cost: "Saves the boxes of such temporaries, of locals and of fields.",
    }
    StackSlots "stack-slots" emission(Local, &[Kind::Box, Kind::Slot, Kind::Backing, Kind::Map]) {
        summary: "What Go keeps in a function's frame comes from its goroutine's store of reusable objects.",
        asks_go: true,
        go: "var b Builder; b.Grow(n)",
        before: "ref var b = ref heap(new Builder(), out var Ꮡb);",
        after: "using var Ꮡs = stackSlots.Enter(1); ref var b = ref stack(new Builder(), out var Ꮡb, Ꮡs, 0);",
        applies: "To `new`, `make`, `&T{…}`, slice and map literals, and locals with a box or with arrays, \
            where Go says that they do not escape. It refuses a site that Go does not name, a `make` of \
            variable capacity beyond 32 bytes, a local of a literal that Go inlines, and storage that the \
            function shares where Go copies it. Any use of a slot after \
            its release [ends the run](stack.md#the-checker).",
        cost: "Saves the object, with its arrays, field views and pins, but for the first use on each \
            goroutine at each depth of recursion. `count-work` counts the slots reserved and the bytes zeroed.",
    }
    FrameTwins "frame-twins" emission(Local, &[Kind::Box, Kind::Slot, Kind::Backing, Kind::Map]) {
        summary: "Where Go inlines a call and keeps its objects in the caller's frame, a twin of the callee \
            draws on the caller's slots.",
        needs: &[StackSlots],
        asks_go: true,
        go: "x.Add(x, NewInt(7))",
        before: "x.Add(x, NewInt(7));",
        after: "x.Add(x, NewInt(7, Ꮡs, 0));",
        applies: "To converted callees, and through chains of them. Go speaks of all that it inlines at the \
            outermost call, so every remark there that could be about a site must agree. It refuses a call \
            in `defer` or `go` or in a literal that Go inlines, and a call of an interface's method.",
        cost: "Saves as `stack-slots` does. Adds a function for each callee and choice of its sites, which \
            `zhbox census` counts.",
    }
    Devirtualize "devirtualize" emission(Local, &[Kind::Box, Kind::Slot, Kind::Backing, Kind::Map]) {
        summary: "A call of an interface's method reaches a twin, where Go knows the dynamic type.",
        needs: &[StackSlots],
        asks_go: true,
        go: "h := New(); b, _ := h.(encoding.BinaryMarshaler).MarshalBinary()",
        before: "h._<BinaryMarshaler>().MarshalBinary();",
        after: "((ж<Digest>)h._<BinaryMarshaler>()).MarshalBinary(Ꮡs, 0);",
        applies: "Where Go devirtualises the call and inlines the method, which gets a twin as under \
            `frame-twins`. It refuses a generic type and a promoted method.",
        cost: "Saves the twin's objects. The interface's adapter, and those of assertions, stay.",
    }
    SlotTemporaries "slot-temporaries" emission(
        Local,
        &[Kind::Closure, Kind::Delegate, Kind::Backing, Kind::String, Kind::Boxing]
    ) {
        summary: "Closures, packs, conversions, boxing and concatenation that Go keeps in the frame get slots too.",
        needs: &[StackSlots],
        asks_go: true,
        go: "log.Debug(\"n\", n)",
        before: "log.Debug(\"n\", (any)n);",
        after: "log.Debug(\"n\", Ꮡs.Box(0, n));",
        applies: "To the function's own sites, and not to a twin's. A display class needs all its lambdas to \
            stay, and a delegate its display class. Text needs at most 32 bytes or runes, as in Go. A pack's \
            slot is the callee's, and needs Go to say that the parameter does not leak.",
        cost: "Saves each object but for its first use.",
    }
    CountWork "count-work" meter() {
        summary: "Bills also count bounds checks, elements that are copied one at a time, and what slots add.",
        applies: "To index expressions, to `copy` over mapped memory, and to slots and twins. The counts are sites of the kind \
            `work`, which cost no objects or bytes.",
        cost: "Nothing in the model. The run is slower.",
    }
    FixArrayAssign "fix-array-assign" fix() {
        summary: "Assigning an array writes into the backing that it has.",
        since: Some(November2026),
        defect: "this gives the array a new backing, and its slices and pointers keep the old one",
        is_broad: true,
    }
    FixRangeCopy "fix-range-copy" fix() {
        summary: "`range` over an array reads a copy.",
        since: Some(November2026),
        defect: "this ranges over the array itself, so it sees the loop's writes",
    }
    FixDeferArrays "fix-defer-arrays" fix() {
        summary: "`defer` and `go` copy array arguments at the statement.",
        defect: "the array is not copied here, so the call sees later writes",
    }
    FixInterfaceArrays "fix-interface-arrays" fix() {
        summary: "An array is copied as it enters an interface.",
        defect: "the interface shares this array's backing",
    }
    FixEmbeddedArrays "fix-embedded-arrays" fix() {
        summary: "Copying a struct copies the arrays in its embedded fields.",
        since: Some(November2026),
        defect: "this copy shares the arrays of its embedded fields",
    }
    FixElementCopy "fix-element-copy" fix() {
        summary: "`copy` and `append` copy the arrays in the elements that they move.",
        since: Some(November2026),
        defect: "the copy made here shares its arrays with the original",
    }
    FixGenericCopy "fix-generic-copy" fix() {
        summary: "Copying a value of a type parameter copies its arrays.",
        defect: "the copy made here shares its arrays with the original",
        outlook: Outlook::Open,
    }
    FixDefaultArrays "fix-default-arrays" fix() {
        summary: "Every zero array has its length, wherever it comes from.",
        defect: "this zero array has no backing, so its length is 0",
        outlook: Outlook::PartlyFixed,
    }
    FixLazyBacking "fix-lazy-backing" fix() {
        summary: "A named array's backing is made in the array itself, never in a copy.",
        defect: "the array's backing is made in a copy here, so writes to the slice are lost",
        outlook: Outlook::PartlyFixed,
    }
    FixConversionWrite "fix-conversion-write" fix() {
        summary: "A converted array pointer names the array, and not a copy of its header.",
        defect: "writes to the whole array go to a copy of its header, made here",
        // `fix-array-assign` writes through the copy, which go2cs still makes.
        outlook: Outlook::Fixed(November2026),
    }
    FixSpreadAlias "fix-spread-alias" fix() {
        summary: "`f(s...)` hands over the caller's own slice.",
        since: Some(November2026),
        defect: "writes go to a copy made here",
    }
    FixAppendGrowth "fix-append-growth" fix() {
        summary: "`append` chooses the capacities that gc does.",
        since: Some(October2026),
        defect: "`append` chooses another capacity",
        is_unspecified: true,
    }
    FixNilAddress "fix-nil-address" fix() {
        summary: "`&p.x` panics at once for either spelling of nil.",
        defect: "nil has a second spelling, whose fields have addresses",
    }
    FixNilTiming "fix-nil-timing" fix() {
        summary: "A lowered `&p.x` panics after the later arguments have run.",
        defect: "a nil pointer panics here before the later arguments have run",
        is_unspecified: true,
    }
    FixElementAddress "fix-element-address" fix() {
        summary: "`&s[i]` checks its index at once.",
        since: Some(November2026),
        defect: "the index is not checked here",
    }
    FixRangeNilArray "fix-range-nil-array" fix() {
        summary: "`range` by index over a nil array pointer does not dereference it.",
        defect: "this dereferences the pointer, although only the length is needed",
    }
    FixRuntimeErrors "fix-runtime-errors" fix() {
        summary: "A run-time panic carries a `runtime.Error`, and can always be recovered.",
        since: Some(November2026),
        defect: "the panic is a string, or an exception that `recover` does not see",
    }
    FixRecoverDepth "fix-recover-depth" fix() {
        summary: "`recover` works only in the deferred function itself.",
        defect: "`recover` works here, although this is not the deferred function",
        outlook: Outlook::PartlyFixed,
    }
    FixNilDefer "fix-nil-defer" fix() {
        summary: "A deferred nil function panics.",
        since: Some(November2026),
        defect: "the nil function is skipped",
    }
    FixMapRangeInsert "fix-map-range-insert" fix() {
        summary: "A map may gain keys during `range`.",
        since: Some(November2026),
        edits: &[Edit::of("map").adding(&["KeyEpoch: i32"])],
        defect: ".NET throws when the map gains a key",
    }
    FixLateReceiver "fix-late-receiver" fix() {
        summary: "A method value, `defer` or `go` evaluates its receiver or callee at once.",
        since: Some(November2026),
        defect: "the receiver is read when the call is made, and not here",
    }
    FixIteratorPanic "fix-iterator-panic" fix() {
        summary: "An iterator function runs on the loop's own thread, so its panics reach the loop.",
        since: Some(November2026),
        defect: "a panic in the iterator only ends this loop",
    }
    FixUncomparable "fix-uncomparable" fix() {
        summary: "`==` on interfaces that hold slices, maps or funcs panics.",
        since: Some(November2026),
        defect: "the headers are compared, and nothing panics",
    }
    FixMakeCheck "fix-make-check" fix() {
        summary: "`make` panics if the length exceeds the capacity.",
        defect: "the length is not checked against the capacity",
        outlook: Outlook::PartlyFixed,
    }
    FixNanMin "fix-nan-min" fix() {
        summary: "`min` and `max` propagate NaN.",
        defect: "a NaN is passed over",
    }
    FixUnsafeString "fix-unsafe-string" fix() {
        summary: "`unsafe.String` shares the bytes that it is given.",
        since: Some(October2026),
        defect: "the bytes are copied here",
    }
    FixCopyBox "fix-copy-box" fix() {
        summary: "`&r.f.g`, `&*p`, `&(x)`, `&(*p).f` and a generic `&s[i]` name the storage itself, and not a copy.",
        defect: "writes go to a copy made here",
    }
    FixCaptureCopy "fix-capture-copy" fix() {
        summary: "A function literal shares each variable that it captures.",
        defect: "the function captures a copy made here",
    }
    FixArrayConversion "fix-array-conversion" fix() {
        summary: "Converting an array or a struct to another type copies its arrays.",
        since: Some(November2026),
        defect: "the copy made here shares its arrays with the original",
    }
    FixIntConstants "fix-int-constants" fix() {
        summary: "An untyped constant is an `int` as a type argument and as a `case` of an interface.",
        defect: "C# takes the constant for an int32",
    }
    FixMutexCopy "fix-mutex-copy" fix() {
        summary: "A copy of a `sync.Mutex`, `RWMutex` or `WaitGroup` has a state of its own.",
        since: Some(November2026),
        edits: &[
            Edit::of("sync.Mutex").removing(&["gate"]).adding(&["state: i32", "sema: i32"]),
            Edit::of("sync.RWMutex").removing(&["st"]).adding(&[
                "w: sync.Mutex",
                "writerSem: i32",
                "readerSem: i32",
                "readerCount: i32",
                "readerWait: i32",
            ]),
        ],
        defect: "the copy shares the original's lock",
    }
    FixDeadlock "fix-deadlock" fix() {
        summary: "A program whose goroutines are all blocked says so, and exits.",
        defect: "the program hangs",
        outlook: Outlook::PartlyFixed,
    }
    FixNegativeShift "fix-negative-shift" fix() {
        summary: "A shift by a negative count panics.",
        since: Some(November2026),
        defect: "a negative count is taken for a huge one",
    }
    FixDivisionOverflow "fix-division-overflow" fix() {
        summary: "The least integer can be divided by -1.",
        defect: ".NET throws here, and `recover` does not see it",
    }
    FixNilFunc "fix-nil-func" fix() {
        summary: "A nil func can be given another func type.",
        defect: "a new delegate is made around the func here, and .NET throws if it is nil",
    }
    FixNilInterface "fix-nil-interface" fix() {
        summary: "An interface that holds a nil func, or generic code's nil pointer, is not nil.",
        since: Some(October2026),
        defect: "a nil value becomes the nil interface here",
    }
    FixInitOrder "fix-init-order" fix() {
        summary: "A package's variables are initialised in Go's order.",
        defect: "this initialiser runs out of turn",
    }
    FixDormantInit "fix-dormant-init" fix() {
        summary: "A package's variables are initialised although nothing reads them.",
        defect: "this initialiser never runs",
    }
    FixOverloads "fix-overloads" fix() {
        summary: "A call of a function never binds to a method of the same name.",
        defect: "C# calls the argument's method of this name, and not the function",
    }
    FixTupleTargets "fix-tuple-targets" fix() {
        summary: "An assignment of several values reads each map first, and checks each target in its turn.",
        defect: "C# finds all targets first, and reads a target's map only when it stores",
    }
    FixParallelAssign "fix-parallel-assign" fix() {
        summary: "An assignment of several values evaluates them all before it stores one.",
        defect: "these are assigned one after another",
    }
    FixSpreadOrder "fix-spread-order" fix() {
        summary: "In `f(g())`, a `g` with several results is called where it stands.",
        defect: "this call is made once, ahead of its statement",
    }
    FixNestedPanic "fix-nested-panic" fix() {
        summary: "Recovering one panic leaves an earlier one under way.",
        defect: "`recover` ends the earlier panic too",
    }
    FixTypeIdentity "fix-type-identity" fix() {
        summary: "An interface tells apart func types, directions of channels and the local types of generic functions.",
        defect: "C# has one type here where Go has several",
    }
    FixIntCase "fix-int-case" fix() {
        summary: "`case int` of a type switch does not take an `int32`, nor `case uint` a `uint32`.",
        defect: "this case also takes the 32-bit type",
        outlook: Outlook::Open,
    }
    FixSliceBounds "fix-slice-bounds" fix() {
        summary: "An index or a bound keeps all its bits, and a negative one panics.",
        defect: "this is cut to 32 bits, or taken for absent if it is negative",
    }
    FixNarrowArithmetic "fix-narrow-arithmetic" fix() {
        summary: "Arithmetic on integers of 8 and 16 bits always wraps.",
        defect: "C# computes this in 32 bits, and nothing casts it back",
    }
    FixShiftCount "fix-shift-count" fix() {
        summary: "`<<=` and `>>=` can shift all bits out.",
        defect: "the count is taken modulo 32 or 64",
    }
    FixFloatConstants "fix-float-constants" fix() {
        summary: "A floating-point constant is computed exactly, and rounded once.",
        defect: "C# rounds this constant at each step",
    }
    FixComplexDivision "fix-complex-division" fix() {
        summary: "A complex number divided by zero is infinite.",
        defect: ".NET's division gives NaN where Go's gives an infinity",
    }
    FixLazyInit "fix-lazy-init" fix() {
        summary: "A package's `init` functions run at the start, and not when code that uses the package is first called.",
        defect: "this waits until a function that uses the package is called",
    }
    FixFuncForPc "fix-func-for-pc" fix() {
        summary: "`runtime.FuncForPC` and `Frame.Func` give a function.",
        defect: "go2cs's runtime has no table of functions",
        outlook: Outlook::Unmodelled,
    }
    FixReflectTypes "fix-reflect-types" fix() {
        summary: "A type that `reflect` describes keeps its name, and the lengths of its arrays.",
        defect: "`reflect` has lost a name or an array's length here",
        outlook: Outlook::Unmodelled,
    }
    FixReflectGaps "fix-reflect-gaps" fix() {
        summary: "All functions of `reflect` work, such as `Append`, `MakeFunc` and `SliceOf`.",
        defect: "go2cs lacks this part of `reflect`",
        outlook: Outlook::Unmodelled,
    }
    FixReflectChecks "fix-reflect-checks" fix() {
        summary: "`reflect` refuses what Go's refuses, such as reading an unexported field.",
        defect: "`reflect` does not check its operand here as Go's does",
        outlook: Outlook::Unmodelled,
    }
    FixNanElements "fix-nan-elements" fix() {
        summary: "Arrays that hold a NaN are unequal.",
        defect: "two NaN elements are taken for equal",
    }
    FixVariadicPack "fix-variadic-pack" fix() {
        summary: "No variadic arguments are a nil slice, and a `[]any` is one argument.",
        defect: "C# packs the variadic arguments in its own way here",
    }
    FixFloatConversion "fix-float-conversion" fix() {
        summary: "A float that no integer can hold is converted as gc does, and does not saturate.",
        defect: "this conversion saturates",
        is_unspecified: true,
    }
    FixEvaluationOrder "fix-evaluation-order" fix() {
        summary: "A statement makes its calls before it reads its variables, as gc does.",
        defect: "this is evaluated from left to right, where gc makes the calls first",
        is_unspecified: true,
        outlook: Outlook::PartlyFixed,
    }
    CopyBoxDefer "copy-box-defer" known_bad(Local) {
        summary: "`defer f(&x)` boxes a copy of `x`, so the deferred write is lost.",
        needs: &[RefParams],
        defect: "writes go to a copy made here",
        go: "defer set(&x)",
        before: "defer(ᴛ1 => set(ref ᴛ1.DerefOrNull()), Ꮡx, ref ᒐ);",
        after: "defer(ᴛ1 => set(ref ᴛ1.DerefOrNull()), Ꮡ(x), ref ᒐ);",
        cost: "It compiles. `zhbox diff` finds the lost write.",
    }
    NaiveByref "naive-byref" known_bad(Local) {
        summary: "A field's `ref` is formed with no null check, so the callee starts before the panic.",
        needs: &[RefParams],
        defect: "the pointer is not checked here, so the callee starts",
        go: "store(&e.x, next())",
        before: "store(ref nonnil(ref e).x, next());",
        after: "store(ref Unsafe.AddByteOffset(ref e, offset), next());",
        cost: "It compiles. `zhbox diff` finds the callee running before the panic. The CLR itself never \
            forms such a `ref`.",
    }
    RefInDefer "ref-in-defer" known_bad(Local) {
        summary: "`defer f(&x)` stores the `ref` itself, which C# refuses.",
        needs: &[RefParams],
        go: "defer set(&x)",
        before: "defer(ᴛ1 => set(ref ᴛ1.DerefOrNull()), Ꮡx, ref ᒐ);",
        after: "ref var ᴛ1 = ref x; defer(() => set(ref ᴛ1), ref ᒐ);",
        cost: "`zhbox check` refuses it with CS8175.",
    }
    MixedShape "mixed-shape" known_bad(Local) {
        summary: "A method becomes a primary although it hands its receiver to code that takes a box.",
        needs: &[DualReceiverParams],
        go: "func (v *T) Add(p *T) *T { return v.from(p) }",
        before: "ж<T> Add(this ж<T> Ꮡv, ж<T> Ꮡp) => Ꮡv.from(Ꮡp);",
        after: "ref T Add(this ref T v, ж<T> Ꮡp) => ref v.from(Ꮡp);",
        applies: "A primary may pass its receiver to a `ref` parameter, and is not demoted for calling a \
            method that takes a box.",
        cost: "`zhbox check` refuses it with CS1929.",
    }
    NoEligibilityFix "no-eligibility-fix" known_bad(Local) {
        summary: "A method becomes a primary although it needs a box for one of its receiver's fields.",
        needs: &[DualReceivers],
        go: "func (v *T) Zero() *T { v.x.Zero(); return v }",
        before: "ж<T> Zero(this ж<T> Ꮡv) { Ꮡv.of(T.Ꮡx).Zero(); … }",
        after: "ref T Zero(this ref T v) { Ꮡv.of(T.Ꮡx).Zero(); … }",
        cost: "`zhbox check` refuses it with CS0103.",
    }
    StaleContract "stale-contract" known_bad(Shared) {
        summary: "Every exported pointer method is published as `ref`, whether or not it is.",
        needs: &[Contract],
        grants: &[Grant::RefForms],
        go: "x.buf.Grow(n)",
        before: "Ꮡx.of(T.Ꮡbuf).Grow(n);",
        after: "x.buf.Grow(n);  // but Grow takes a box",
        cost: "`zhbox check` refuses the importer with CS1929, and the declaring package with ZH0002.",
    }
    MissingContract "missing-contract" known_bad(Shared) {
        summary: "No `ref` receiver is published, so importers box in silence.",
        needs: &[Contract],
        go: "x.mu.Lock()",
        before: "x.mu.Lock();",
        after: "Ꮡx.of(T.Ꮡmu).Lock();",
        cost: "The importer compiles, and pays for its boxes. `zhbox check` refuses the declaring package \
            with ZH0002.",
    }
    SlotsEverywhere "slots-everywhere" known_bad(Local) {
        summary: "`stack-slots` with Go's verdicts ignored, so that slots outlive their frames.",
        defect: "a slot is used here after its release",
        go: "func New() *T { return new(T) }",
        before: "return @new<T>();",
        after: "using var Ꮡs = stackSlots.Enter(1); return Ꮡs.@new<T>(0);",
        applies: "To the packages that are named, and to all outside the standard library, which would \
            otherwise fail as it starts.",
        cost: "It compiles. The run ends at the first use of a released slot.",
    }
}
