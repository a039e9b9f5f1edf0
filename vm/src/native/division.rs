//! Division by a constant, as a multiplication by its reciprocal (Granlund and Montgomery, 1994).

use crate::lir::arith::Alu;
use crate::lir::{Arith, Num, Unary, Wide};

/// The quotient or the remainder of a number by `divisor`, which is at least 2 and not negative.
pub fn by_constant<A: Alu>(alu: &mut A, op: Arith, num: Num, dividend: A::Word, divisor: u64) -> A::Word {
    let dividend = Unary::extension(num).map_or(dividend, |extend| alu.unary(extend, dividend));
    let quotient =
        if num.is_signed() { signed(alu, dividend, divisor) } else { unsigned(alu, dividend, divisor) };
    if op == Arith::Div {
        return quotient;
    }
    let whole = with(alu, Arith::Mul, Num::U64, quotient, divisor);
    alu.arith(Arith::Sub, Num::U64, dividend, whole)
}

fn with<A: Alu>(alu: &mut A, op: Arith, num: Num, word: A::Word, constant: u64) -> A::Word {
    let constant = alu.constant(constant);
    alu.arith(op, num, word, constant)
}

/// One less than the bits that it takes to count up to the divisor.
fn shift(divisor: u64) -> u64 {
    (divisor - 1).ilog2().into()
}

fn unsigned<A: Alu>(alu: &mut A, dividend: A::Word, divisor: u64) -> A::Word {
    if divisor.is_power_of_two() {
        return with(alu, Arith::Shr, Num::U64, dividend, divisor.ilog2().into());
    }
    // The reciprocal has 65 bits. Its top one is added apart, in a way that cannot overflow.
    let excess = (2 << shift(divisor)) - u128::from(divisor);
    let reciprocal = alu.constant(((excess << u64::BITS) / u128::from(divisor) + 1) as u64);
    let high = alu.wide(Wide::Mul, &[dividend, reciprocal])[1];
    let rest = alu.arith(Arith::Sub, Num::U64, dividend, high);
    let half = with(alu, Arith::Shr, Num::U64, rest, 1);
    let mean = alu.arith(Arith::Add, Num::U64, high, half);
    with(alu, Arith::Shr, Num::U64, mean, shift(divisor))
}

fn signed<A: Alu>(alu: &mut A, dividend: A::Word, divisor: u64) -> A::Word {
    let reciprocal = ((1 << (u64::from(u64::BITS) + shift(divisor))) / u128::from(divisor) + 1) as u64;
    let (sign, factor) =
        (with(alu, Arith::Shr, Num::I64, dividend, (u64::BITS - 1).into()), alu.constant(reciprocal));
    // The product takes a negative dividend for one that is 2^64 greater.
    let (high, surplus) =
        (alu.wide(Wide::Mul, &[dividend, factor])[1], with(alu, Arith::And, Num::U64, sign, reciprocal));
    let high = alu.arith(Arith::Sub, Num::U64, high, surplus);
    let floor = with(alu, Arith::Shr, Num::I64, high, shift(divisor));
    alu.arith(Arith::Sub, Num::U64, floor, sign)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lir::arith::{Evaluator, truncate};

    #[test]
    fn it_agrees_with_the_processor_at_the_edges() {
        let near_powers = (1..u64::BITS).flat_map(|bit| [(1 << bit) - 1, 1 << bit, (1 << bit) + 1]);
        let edges: Vec<u64> = near_powers.chain([0, 7, 10, 641, 1_000_003, u64::MAX / 3, u64::MAX]).collect();
        for &num in Num::ALL.iter().filter(|num| !num.is_float()) {
            let most = truncate(u64::MAX, num.size()) >> u32::from(num.is_signed());
            for &divisor in edges.iter().filter(|&divisor| (2..=most).contains(divisor)) {
                let last = most - most % divisor;
                let dividends =
                    edges.iter().copied().chain([last - 1, last]).flat_map(|it| [it, it.wrapping_neg()]);
                for dividend in dividends.map(|it| truncate(it, num.size())) {
                    for op in [Arith::Div, Arith::Rem] {
                        let got = by_constant(&mut Evaluator, op, num, dividend, divisor);
                        let [got, wanted] = [got, Evaluator.arith(op, num, dividend, divisor)]
                            .map(|it| truncate(it, num.size()));
                        assert_eq!(got, wanted, "{dividend} {op:?} {divisor} as {num:?}");
                    }
                }
            }
        }
    }
}
