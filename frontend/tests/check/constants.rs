//! Rounding of constants, against Rust's correctly rounded parsing.

use crate::{PACKAGE, checked};

#[test]
fn decimal_literals_round_to_the_nearest_float() {
    let mut random = fastrand::Rng::with_seed(2);
    let edges =
        ["4.9406564584124654e-324", "2.4703282292062327e-324", "1.7976931348623157e308", "16777217.0"];
    let mut literals = Vec::from(edges.map(String::from));
    for range in [50, 330].into_iter().cycle().take(1000) {
        let exponent = random.usize(..2 * range) as i64 - range as i64;
        literals.push(format!("{}.{}e{exponent}", random.usize(..10), random.usize(..1 << 31)));
    }
    let specs: String =
        literals.iter().enumerate().map(|(at, text)| format!("const c{at} = {text}\n")).collect();
    let program = checked(&format!("package p\n{specs}"));
    for (text, &object) in literals.iter().zip(program.package_objects(PACKAGE)) {
        let value = program.const_value(object).unwrap();
        assert_eq!((value.as_f64(), value.as_f32()), (text.parse().ok(), text.parse().ok()), "{text}");
    }
}
