//! Breaks each of the verifier's rules in a function of one instruction.

use zhbox_frontend::{Options, PackageGraph, PackageId, PackageSource, Program, SourceFile, Symbol};

use super::*;
use crate::RuleSet;
use crate::plan::Planner;

/// `set` takes a `ref`, and the others a box.
const CALLEES: &str = "package p
    var kept *T
    type T int
    func set(p *T) { *p = 1 }
    func keep(p *T) { kept = p }
    func (p *T) Keep() { kept = p }";

/// The callees, and the locals of the function under test.
struct Scene {
    set: Func,
    keep: Func,
    method: Func,
    reference: Local,
    number: Place,
    pointer: Place,
    interface: Place,
}

fn program() -> Program {
    let files = vec![SourceFile { text: CALLEES.into(), ..SourceFile::default() }];
    let package = PackageSource { path: "p".into(), files, ..PackageSource::default() };
    Program::new(PackageGraph { packages: vec![package] }, Options::default())
}

/// The codes with which a function is refused. `build` is given it with one empty block.
fn codes(build: impl FnOnce(&Scene, &mut Function)) -> Vec<&'static str> {
    let program = program();
    let planner = Planner::new(&program, &RuleSet::default());
    let mut module = Module::new(&planner);
    let mut function = Function::default();
    function.blocks.push(BlockData { insts: Vec::new(), end: Terminator::Return(Vec::new()) });
    let mut local = |ty| function.locals.push(LocalData { ty, name: None });
    let reference = local(Ty::Ref(TypeId::INT));
    let [number, pointer, interface] = [TypeId::INT, program.pointer_to(TypeId::INT), TypeId::ANY]
        .map(|ty| Place::new(Root::Local(local(Ty::Value(ty))), ty));
    let [set, keep, method] =
        [0, 1, 2].map(|at| module.declared(program.package_funcs(PackageId(0))[at], &[]));
    build(&Scene { set, keep, method, reference, number, pointer, interface }, &mut function);
    let info = module.info(set).clone();
    let func = module.reserve(info);
    module.define(func, function.into());
    verify(&mut module, func).iter().map(|refusal| refusal.code).collect()
}

fn call(callee: Callee, args: &[Local]) -> Op {
    Op::Call { callee, args: args.iter().map(|&arg| arg.into()).collect(), results: Default::default() }
}

fn local(place: &Place) -> Local {
    place.as_local().unwrap()
}

#[test]
fn each_rule_on_instructions_can_be_broken() {
    type Case = (&'static [&'static str], fn(&Scene) -> Op);
    let cases: &[Case] = &[
        (&[], |it| call(Callee::Static(it.set), &[it.reference])),
        (&[], |it| call(Callee::Static(it.keep), &[local(&it.pointer)])),
        (&["CS8175"], |it| Op::Assign(it.pointer.clone(), Rvalue::Use(it.reference.into()))),
        (&["CS8175"], |it| {
            Op::Assign(
                it.interface.clone(),
                Rvalue::Interface { ty: it.pointer.ty, value: it.reference.into() },
            )
        }),
        (&["CS8175"], |it| {
            Op::Assign(
                it.number.clone(),
                Rvalue::Closure { func: it.set, captures: vec![it.reference.into()] },
            )
        }),
        (&["CS1503"], |it| call(Callee::Static(it.set), &[local(&it.pointer)])),
        (&["CS1503"], |it| call(Callee::Static(it.keep), &[it.reference])),
        (&["CS1503"], |it| call(Callee::Value(local(&it.number).into()), &[it.reference])),
        (&["CS1929"], |it| call(Callee::Static(it.method), &[it.reference])),
        (&["CS0103"], |it| Op::Assign(it.pointer.clone(), Rvalue::Address(it.number.clone()))),
        (&["CS0103"], |it| {
            Op::Assign(
                it.pointer.clone(),
                Rvalue::FieldBox { base: it.reference.into(), name: Symbol::BLANK, offset: 0 },
            )
        }),
        (&[MALFORMED], |it| Op::Assign(it.interface.clone(), Rvalue::Use(local(&it.number).into()))),
        (&[MALFORMED], |it| Op::Assign(it.interface.clone(), Rvalue::Load(it.number.clone()))),
        (&[MALFORMED], |it| call(Callee::Static(it.set), &[])),
    ];
    for (index, (wanted, op)) in cases.iter().enumerate() {
        let found = codes(|scene, function| {
            function.blocks[Block::from_u32(0)].insts.push(Inst { op: op(scene), span: Span::NONE })
        });
        assert_eq!(found, *wanted, "case {index}");
    }
}

#[test]
fn only_the_receiver_can_be_returned_as_a_ref() {
    let returning = |has_receiver, results: &[Ty]| {
        codes(|scene, function| {
            (function.params, function.has_receiver) = (vec![scene.reference], has_receiver);
            function.results = results.to_vec();
            function.blocks[Block::from_u32(0)].end = Terminator::Return(vec![scene.reference.into()]);
        })
    };
    assert!(returning(true, &[Ty::Ref(TypeId::INT)]).is_empty());
    assert_eq!(returning(false, &[Ty::Ref(TypeId::INT)]), ["CS8168"]);
    assert_eq!(returning(true, &[]), [MALFORMED]);
}

#[test]
fn a_record_must_agree_with_its_signature() {
    let program = program();
    let planner = Planner::new(&program, &RuleSet::default());
    for (at, takes_ref) in [(0, true), (1, false)] {
        for is_published in [false, true] {
            let record =
                Record { func: program.package_funcs(PackageId(0))[at], index: Some(0), is_published };
            let refusals = verify_contract(&mut Module::new(&planner), &[record]);
            assert_eq!(
                refusals.first().map(|it| it.code),
                (is_published != takes_ref).then_some(BROKEN_CONTRACT)
            );
        }
    }
}
