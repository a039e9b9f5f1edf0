//! Functions that become an instruction or two. None of them allocates in converted code.

use super::*;

impl Builder<'_, '_> {
    /// Expands a call in place, if the function is one of these.
    pub(super) fn builtin(&mut self, func: Func, args: &[Piece], results: &[Var]) -> bool {
        let info = self.machine.module.info(func);
        let Some(builtin) = recognize(&info.name) else { return false };
        // Converted, package math reads a float's bits through a box.
        if info.name.starts_with("math.") && !info.hand_owned && self.machine.module.semantics.is_converted {
            return false;
        }
        let dst = Loc::from(results.first().copied().unwrap_or(Var::new(0)));
        let (a, size) = args.first().copied().unwrap_or((Value::Imm(0), 0));
        match builtin {
            Builtin::Depth => {
                self.body.traits.needs_frame = true;
                self.emit(Op::Depth { dst });
            }
            Builtin::Memmove => self.emit(Op::CopyBytes(Box::new([a, args[1].0, args[2].0]))),
            Builtin::Wide(op) => {
                let args = Box::new([a, args[1].0, args.get(2).map_or(Value::Imm(0), |carry| carry.0)]);
                self.emit(Op::Wide { op, dsts: [dst, results[1].into()], args });
            }
            Builtin::Rotate => self.emit(Op::Binary {
                op: Arith::RotateLeft,
                num: Num::unsigned(size),
                dst,
                a,
                b: args[1].0,
            }),
            Builtin::Exact(op) => self.emit(Op::Unary { op, dst, a }),
            Builtin::Count(op) => {
                let mut a = self.extend(a, Num::unsigned(size));
                if op == Unary::TrailingZeros && size < 8 {
                    a = self
                        .temporary(|this, dst| this.binary(Arith::Or, dst, a, Value::Imm(1 << (8 * size))));
                }
                self.emit(Op::Unary { op, dst, a });
            }
            Builtin::LeadingZeros => {
                let wide = self.extend(a, Num::unsigned(size));
                let len = self.unary(Unary::BitLen, wide);
                self.binary(Arith::Sub, dst, Value::Imm(8 * u64::from(size)), len);
            }
            Builtin::Abs => self.binary(Arith::And, dst, a, Value::Imm(u64::MAX >> 1)),
            Builtin::Reinterpret => self.copy(dst, a, size),
        }
        true
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Builtin {
    Depth,
    Memmove,
    Wide(Wide),
    Rotate,
    /// An operator on the argument as it is.
    Exact(Unary),
    /// An operator on the argument extended to a word.
    Count(Unary),
    LeadingZeros,
    Abs,
    Reinterpret,
}

fn recognize(name: &str) -> Option<Builtin> {
    if let Some(name) = name.strip_prefix("math/bits.") {
        let stem = name.trim_end_matches(|each: char| each.is_ascii_digit());
        return Some(match (stem, &name[stem.len()..]) {
            ("Mul", "" | "64") => Builtin::Wide(Wide::Mul),
            ("Add", "" | "64") => Builtin::Wide(Wide::Add),
            ("Sub", "" | "64") => Builtin::Wide(Wide::Sub),
            ("RotateLeft", "" | "32" | "64") => Builtin::Rotate,
            ("ReverseBytes", "" | "64") => Builtin::Exact(Unary::ReverseBytes64),
            ("ReverseBytes", "32") => Builtin::Exact(Unary::ReverseBytes32),
            ("Len", _) => Builtin::Count(Unary::BitLen),
            ("TrailingZeros", _) => Builtin::Count(Unary::TrailingZeros),
            ("OnesCount", _) => Builtin::Count(Unary::OnesCount),
            ("LeadingZeros", _) => Builtin::LeadingZeros,
            _ => return None,
        });
    }
    Some(match name {
        "internal/zhbox.FrameDepth" => Builtin::Depth,
        "internal/zhbox.Memmove" => Builtin::Memmove,
        "math.Sqrt" | "math.machineSqrt" => Builtin::Exact(Unary::Sqrt),
        "math.Floor" => Builtin::Exact(Unary::Floor),
        "math.Ceil" => Builtin::Exact(Unary::Ceil),
        "math.Trunc" => Builtin::Exact(Unary::Trunc),
        "math.Abs" => Builtin::Abs,
        "math.Float64bits" | "math.Float64frombits" | "math.Float32bits" | "math.Float32frombits" => {
            Builtin::Reinterpret
        }
        _ => return None,
    })
}
