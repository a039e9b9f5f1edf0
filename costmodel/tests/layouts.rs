//! Prices against sizes measured on .NET 10, for the types of `data/shapes.go` as go2cs converts them.

use zhbox_costmodel::{Cost, Pricer};
use zhbox_frontend::{
    GoVersion, Options, PackageGraph, PackageId, PackageSource, Program, SourceFile, TypeId,
};
use zhbox_ir::RuleSet;
use zhbox_ir::emit::Library;
use zhbox_ir::mir::{Member, Object};

fn shapes() -> Program {
    let text = include_str!("data/shapes.go").into();
    let files = vec![SourceFile { path: "shapes.go".into(), text, ..SourceFile::default() }];
    let package =
        PackageSource { path: "shapes".into(), version: GoVersion(23), files, ..PackageSource::default() };
    let program = Program::new(PackageGraph { packages: vec![package] }, Options::default());
    assert_eq!(program.diagnostics(), []);
    program
}

fn class(name: &str, arguments: &[TypeId]) -> Object {
    Object::Class { name: name.into(), arguments: arguments.to_vec() }
}

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|row| row.split('\t').collect())
}

/// The columns of `shapes.tsv`. Its maps have byte keys and room for seven entries.
fn columns(pricer: &mut Pricer, ty: TypeId) -> [u64; 7] {
    let size = pricer.size_of(ty);
    let mut bytes = |object: Object| pricer.price(&object, None).unwrap().cost(7).bytes;
    let captured =
        [Member::Value(TypeId::BOOL), Member::Value(ty), Member::Reference, Member::Value(TypeId::INT16)];
    [
        size,
        bytes(Object::Box(ty)),
        bytes(Object::DisplayClass(captured.to_vec())),
        bytes(class("map", &[TypeId::UINT8, ty])) + bytes(Object::MapTable { key: TypeId::UINT8, value: ty }),
        bytes(class("map-enumerator", &[TypeId::UINT8, ty])),
        bytes(class("array-enumerator", &[ty])),
        bytes(class("channel-enumerator", &[ty])),
    ]
}

#[test]
fn go_types_have_their_measured_sizes() {
    let program = shapes();
    let mut pricer = Pricer::new(&program, &Library::from(&RuleSet::default()));
    let mut wrong = Vec::new();
    for row in rows(include_str!("data/shapes.tsv")) {
        let ty = program.object_type(program.lookup(PackageId(0), row[0]).unwrap());
        let priced = columns(&mut pricer, ty).map(|bytes| bytes.to_string());
        if priced != row[1..] {
            wrong.push(format!("{}: priced {priced:?}, measured {:?}", row[0], &row[1..]));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn classes_have_their_known_prices() {
    let program = shapes();
    for row in rows(include_str!("data/classes.tsv")) {
        let &[rules, name, argument, counted, bytes, _source] = &row[..] else { panic!("bad row {row:?}") };
        let basic = zhbox_frontend::types::BasicKind::ALL.iter().find(|kind| kind.name() == argument);
        let mut pricer = Pricer::new(&program, &Library::from(&rules.parse::<RuleSet>().unwrap()));
        let price = pricer.price(&class(name, &[]), basic.map(|kind| kind.id())).unwrap();
        assert_eq!(
            price.cost(1),
            Cost { counted: counted.parse().unwrap(), bytes: bytes.parse().unwrap() },
            "{row:?}"
        );
    }
}
