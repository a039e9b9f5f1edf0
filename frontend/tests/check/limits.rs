//! Input just inside a limit is checked, and input past it is refused by name, on an ordinary stack.

use zhbox_frontend::limits::{MAX_DECLARATION_DEPTH, MAX_NESTING};

use crate::{PACKAGE, checked, errors, file, package};

fn assert_refused(text: &str, cause: &str) {
    let found = errors(&package(vec![file(text)]));
    assert!(found.iter().any(|(_, message)| message.contains(cause)), "{:?}", found.first());
}

#[test]
fn nesting() {
    let shapes = [
        ["var x = ", "(", "1", ")"],
        ["var y int; var x = ", "- ", "y", ""],
        ["var y int; var x = ", "", "y", " + y"],
        ["var x ", "[]", "int", ""],
        ["var x ", "struct{ f ", "int", "}"],
        ["type T []T; var x = T", "{", "", "}"],
        ["type T func() T; var f T; var x = ", "", "f", "()"],
        ["func f() ", "{", "", "}"],
        ["func f() ", "{ if true ", "{}", "}"],
    ];
    for [start, open, middle, close] in shapes {
        let text = |depth| format!("package p; {start}{}{middle}{}", open.repeat(depth), close.repeat(depth));
        checked(&text(MAX_NESTING as usize - 10));
        assert_refused(&text(MAX_NESTING as usize * 3), "limit of 10000 levels");
    }
}

#[test]
fn chains_of_declarations() {
    let text = |count| {
        let links: String = (0..count).map(|at| format!("const c{at} = c{}\n", at + 1)).collect();
        format!("package p\n{links}const c{count} = 1")
    };
    checked(&text(MAX_DECLARATION_DEPTH - 10));
    assert_refused(&text(MAX_DECLARATION_DEPTH * 2), "limit of 10000");
}

#[test]
fn constants() {
    assert_refused("package p; const c = 1 << 511 * 2", "excessively large");
    assert_refused("package p; const c = 1e99999999999999999999", "excessively large");
    assert_refused(&format!("package p; const c = 0.{}", "1".repeat(20_000)), "excessively long");
}

#[test]
fn a_long_sum_of_strings_keeps_its_value() {
    let parts: Vec<_> = (0..5000).map(|at| at.to_string()).collect();
    let program = checked(&format!(
        "package p; type S string; const c = \"{}\" + S(\"!\") + \"\"",
        parts.join("\" + \"")
    ));
    let value = program.const_value(program.lookup(PACKAGE, "c").unwrap()).unwrap();
    assert_eq!(value.as_bytes(), Some((parts.concat() + "!").as_bytes()));
}

#[test]
fn type_literals_that_share_their_parts() {
    let aliases = |name: &str, first: &str| {
        let steps = (0..45).map(|at| format!("type {name}{} = struct{{ a, b *{name}{at} }}\n", at + 1));
        format!("type {name}0 = {first}\n{}", steps.collect::<String>())
    };
    let (tagged, plain) = (aliases("T", "struct{ x P `tag` }"), aliases("U", "struct{ x P }"));
    checked(&format!(
        "package p; func g[Q any](Q) {{}}; func f[P any]() {{\n{tagged}{plain}g(U45(T45{{}})) }}"
    ));
    let pair = "func pair[P any](P) (_ struct{ a, b *P }) { return }";
    checked(&format!(
        "package p; {pair}; func f[P any](p P) {{ {}p{} }}",
        "pair(".repeat(60),
        ")".repeat(60)
    ));
}

#[test]
fn types_that_double_at_each_step() {
    let steps: String = (0..200).map(|at| format!("type T{} struct{{ a, b T{at} }}\n", at + 1)).collect();
    checked(&format!(
        "package p\ntype T0 struct{{}}\n{steps}var m map[T200]int\nfunc f[P comparable]() {{ f[T200]() }}"
    ));
    assert_refused("package p; type T[P any] struct{ a, b T[[]P] }", "invalid recursive type");
    let text = "package p; type T[P any] struct{ *T[[]P]; *U[*P] }; type U[P any] struct{ *T[P]; *U[[]P] }";
    assert_refused(&format!("{text}; var x = T[int]{{}}.missing"), "instantiation cycle");
}
