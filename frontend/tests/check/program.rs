//! What later stages ask of a checked program. The expected answers are gc's.

use zhbox_frontend::{Program, SourceFile, TypeId};

use crate::{PACKAGE, checked, errors, file, package};

fn type_of(program: &Program, name: &str) -> TypeId {
    program.object_type(program.lookup(PACKAGE, name).unwrap())
}

#[test]
fn variables_are_initialised_after_what_they_mention() {
    let program = checked(
        "package p
        var ( a = c + b; b = f(); c = f(); d = 3; e = T.m; z = 1 )
        func f() int { d++; return g() }
        func g() int { return f() }
        type T int
        func (T) m() { _ = z }",
    );
    let name = |&init| program.object(program.initializer(init).vars[0]).name.as_str();
    assert_eq!(program.init_order(PACKAGE).iter().map(name).collect::<String>(), "dbcaze");
}

#[test]
fn types_are_spelled_as_reflect_does() {
    for (source, spelled) in [
        ("map[string][]*T", "map[string][]*p.T"),
        ("func(byte, ...any) (rune, error)", "func(uint8, ...interface {}) (int32, error)"),
        ("chan (<-chan int)", "chan (<-chan int)"),
        ("struct{ a int `k:\"v\"`; *T }", r#"struct { a int "k:\"v\""; *p.T }"#),
        ("interface{ m(); error }", "interface { Error() string; p.m() }"),
        ("G[T, []int]", "p.G[x/p.T,[]int]"),
    ] {
        let program = checked(&format!("package p; type T int; type G[A, B any] int; var x {source}"));
        assert_eq!(program.runtime_type_string(type_of(&program, "x")), spelled);
    }
}

#[test]
fn method_sets_follow_embedding_and_pointers() {
    let program = checked(
        "package p
        type A struct{}; func (A) V() {}; func (*A) P() {}; func (A) Both() {}
        type B[T any] struct{}; func (*B[T]) Get() (t T) { return }; func (B[_]) Both() {}
        type S struct { A; *B[string] }
        var value S; var pointer *S",
    );
    let methods = |name| {
        let set = program.method_set(type_of(&program, name)).iter();
        set.map(|method| format!("{} {}", method.name, program.runtime_type_string(method.ty)))
            .collect::<Vec<_>>()
    };
    assert_eq!(methods("value"), ["Get func() string", "V func()"]);
    assert_eq!(methods("pointer"), ["Get func() string", "P func()", "V func()"]);
}

#[test]
fn a_local_type_is_distinct_in_each_instance() {
    let program = checked("package p; func f[T any]() any { type L struct{ x T }; return L{} }");
    let body = program.body(program.package_funcs(PACKAGE)[0]);
    let zhbox_frontend::ast::StmtKind::Return(values) = &body.block.stmts[1].kind else {
        panic!("no return")
    };
    let [int, string] =
        [TypeId::INT, TypeId::STRING].map(|arg| program.subst(body.info.type_of(values[0].id), &[arg]));
    assert_ne!(int, string);
    assert_eq!(program.fields(string)[0].ty, TypeId::STRING);
    assert_eq!(program.runtime_type_string(int), "p.L[int]");
}

#[test]
fn line_directives_rename_positions() {
    let program =
        checked("package p\n//line b.y:10\nvar a int\nvar /*line :20:5*/b int\n //line c.y:1\nvar c int");
    let place =
        |name| program.position(program.object(program.lookup(PACKAGE, name).unwrap()).span).to_string();
    assert_eq!(
        ["a", "b", "c"].map(|name| place(name).replace('\\', "/")),
        ["dir/b.y:10", "dir/b.y:20:5", "dir/b.y:22:5"]
    );
}

#[test]
fn a_replacement_takes_over_a_function_of_the_same_type() {
    let with = |text| {
        let replacement = SourceFile { is_replacement: true, ..file(text) };
        package(vec![file("package p; type T int; func f(int); func (*T) m() {}"), replacement])
    };
    let program = with("package p; func f(n int) {}; func (t *T) m() {}");
    let &[f, m, new_f, new_m] = program.package_funcs(PACKAGE) else { panic!("not four functions") };
    assert_eq!(errors(&program), []);
    assert_eq!([f, m, new_f].map(|func| program.replacement_of(func)), [Some(new_f), Some(new_m), None]);
    assert!(errors(&with("package p; func f(string) {}"))[0].1.contains("the replacement of f must have"));
}
