//! What the bytecode takes on trust about a [`Body`]. A body that breaks a rule is a bug of zhbox.
//!
//! - Each read and write stays within its variable's slot.
//! - Each jump leads to a block, and none to the entry.
//! - A return writes no more than the function's results.

use super::{Access, Body, End, Loc, Value, padded, placed};

impl Body {
    /// Panics if the body breaks a rule.
    pub fn verify(&mut self) {
        if let Err(broken) = self.check() {
            panic!("invalid code for {:?}: {broken}", self.scopes.first().and_then(|scope| scope.func));
        }
    }

    fn check(&mut self) -> Result<(), String> {
        let (count, mut verdict) = (self.blocks.len(), Ok(()));
        for (index, block) in self.blocks.iter_mut().enumerate() {
            block.visit(|access| {
                let (Loc { var, offset }, size) = match access {
                    Access::Read(Value::Imm(_), _) => return,
                    Access::Read(Value::At(loc), size) | Access::Write(loc, size) => (*loc, size),
                    Access::Pin(var) => (Loc::from(*var), 0),
                };
                if self.vars.get(var).is_none_or(|&whole| offset.saturating_add(size) > padded(whole)) {
                    verdict = Err(format!("block {index} uses {size} bytes at {offset} in {var}"));
                }
            });
            if let Some(to) = block.end.successors().into_iter().find(|to| !(1..count).contains(to)) {
                return Err(format!("block {index} jumps to block {to}"));
            } else if let End::Return(pieces) = &block.end
                && placed(pieces).any(|(offset, (_, size))| offset + size > padded(self.results_size))
            {
                return Err(format!("block {index} returns too much"));
            }
        }
        verdict
    }
}

#[cfg(test)]
mod tests {
    use smallvec::smallvec;

    use super::*;
    use crate::lir::{Block, Var};

    fn verdict(end: End) -> Result<(), String> {
        let mut body =
            Body { results_size: 16, blocks: vec![Block { insts: Vec::new(), end }], ..Body::default() };
        body.add_var(12);
        body.check()
    }

    #[test]
    fn each_rule_can_be_broken() {
        let part = |var, offset, size| {
            End::Return(smallvec![(Loc { var: Var::from_u32(var), offset }.into(), size)])
        };
        assert_eq!(verdict(part(0, 8, 8)), Ok(()));
        assert_eq!(verdict(part(0, 8, 16)), Err("block 0 uses 16 bytes at 8 in v0".into()));
        assert_eq!(verdict(part(1, 0, 8)), Err("block 0 uses 8 bytes at 0 in v1".into()));
        assert_eq!(verdict(End::Goto(0)), Err("block 0 jumps to block 0".into()));
        assert_eq!(verdict(End::Goto(1)), Err("block 0 jumps to block 1".into()));
        assert_eq!(
            verdict(End::Return(smallvec![(Value::Imm(0), 24)])),
            Err("block 0 returns too much".into())
        );
    }
}
