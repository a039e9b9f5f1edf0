//! Rounding of constants, against Rust's correctly rounded parsing.

use crate::{PACKAGE, checked, properties};

fn rounds_to_nearest(literal: &str) -> bool {
    let program = checked(&format!("package p\nconst c = {literal}\n"));
    let value = program.const_value(program.package_objects(PACKAGE)[0]).unwrap();
    (value.as_f64(), value.as_f32()) == (literal.parse().ok(), literal.parse().ok())
}

#[test]
fn literals_at_the_edges_round_to_the_nearest_float() {
    for text in ["4.9406564584124654e-324", "2.4703282292062327e-324", "1.7976931348623157e308", "16777217.0"]
    {
        assert!(rounds_to_nearest(text), "{text}");
    }
}

#[test]
fn decimal_literals_round_to_the_nearest_float() {
    /// Each exponent stays below one of these, which lie just past the range of each float.
    const EXPONENTS: [i16; 2] = [50, 330];
    fn holds(whole: u8, fraction: u32, exponent: i16) -> bool {
        EXPONENTS
            .iter()
            .all(|limit| rounds_to_nearest(&format!("{}.{fraction}e{}", whole % 10, exponent % limit)))
    }
    properties(500).quickcheck(holds as fn(_, _, _) -> _);
}
