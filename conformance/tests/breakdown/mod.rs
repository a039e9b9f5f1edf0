//! The nistec bill by kind and by function, against the breakdown that go2cs's design document publishes.

use zhbox_costmodel::{Cost, Kind};
use zhbox_driver::{Measured, Options, Session, TestEvent, parse_rules};
use zhbox_vm::Config;

/// The published counts add up to 9 less than the measured total.
const FEW_OBJECTS: u64 = 10;

fn bill(rules: &str, curve: &str) -> Measured {
    let options = Options { rules: parse_rules(rules).unwrap(), ..Options::default() };
    let session = Session::open(options, &["crypto/internal/nistec".into()], &|_| {}).unwrap();
    let config = Config { args: vec![format!("-test.run=TestAllocations/{curve}")], ..Config::default() };
    let mut found = None;
    session.test_package(&session.targets()[0], &config, &mut |event| {
        if let TestEvent::Measured(measured) = event {
            found = Some(*measured);
        }
    });
    found.unwrap()
}

/// The inclusive cost of a call on an element that has its backing, as in the published figures. In the test
/// some receivers are fresh, and get theirs when `writer` first stores to them.
fn per_call(Measured { bill, .. }: &Measured, method: &str, writer: &str) -> Cost {
    let (name, costs) = (format!("fiat.(*P224Element).{method}"), bill.by_function());
    let cost = costs.iter().find(|cost| cost.function.name.ends_with(&name)).unwrap();
    let first_stores = bill.charges.iter().filter(|charge| {
        let caller = bill.stack(charge).nth(1).map(|frame| &bill.functions[frame.function]);
        charge.site.kind == Kind::Backing
            && charge.site.function.ends_with(writer)
            && caller == Some(cost.function)
    });
    (cost.inclusive - first_stores.map(|charge| charge.tally.cost).sum()).per(cost.function.calls).unwrap()
}

#[test]
fn the_kinds_of_p256_without_ref_params() {
    let measured = bill("2026-08,-ref-params", "P256");
    let kinds = measured.bill.by_kind();
    let count = |kind| kinds.iter().find(|(it, _)| *it == kind).unwrap().1.cost.counted / measured.runs;
    assert_eq!([count(Kind::Box), count(Kind::Slot)], [97_389, 76_513]);
    // Only the sum of these two is held. As published they would put the bytes 113 kB above the 21,793,043
    // in `std-tests.tsv`, since a field-ref box takes 128 bytes and a backing 56.
    assert!((count(Kind::FieldRef) + count(Kind::Backing)).abs_diff(63_786 + 3_386) <= FEW_OBJECTS);
    assert!((measured.bill.total().bytes / measured.runs).abs_diff(21_793_043) < 1_000);
}

#[test]
fn the_field_operations_of_p224() {
    let (before, after) = (bill("2026-08,-ref-params", "P224"), bill("2026-08", "P224"));
    for (method, bytes) in [("Mul", 960), ("Sub", 528), ("Square", 832)] {
        let [before, after] = [&before, &after].map(|it| per_call(it, method, &format!("p224{method}")));
        assert_eq!((before.bytes, after), (bytes, Cost::ZERO), "{method}");
    }
    assert_eq!(per_call(&after, "SetBytes", "p224ToMontgomery"), Cost { counted: 12, bytes: 1016 });
    assert_eq!(per_call(&after, "Bytes", "p224FromMontgomery"), Cost { counted: 3, bytes: 232 });
}
