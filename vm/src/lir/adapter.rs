//! The body of a function that `reflect` makes at run time.

use smallvec::smallvec;

use super::*;

/// A function whose arguments and results take so many bytes. It calls the func value that it captures with
/// the addresses of the two blocks.
pub fn adapter(args_size: u32, results_size: u32) -> Body {
    let mut body = Body { results_size, ..Body::default() };
    let [args, closure, results, handler, args_at, results_at] =
        [args_size, 8, results_size, 8, 8, 8].map(|size| body.add_var(size));
    let lea = |dst, of: Loc| Op::Lea { dst, of: Box::new(Address::new(Base::Frame(of.var), 0)) };
    let pointers = smallvec![(args_at.into(), 8), (results_at.into(), 8)];
    let ops = [
        Op::Load { dst: handler, from: Box::new(Address::new(Base::Pointer(closure.into()), 8)), size: 8 },
        Op::Move { dst: results, src: Value::Imm(0), size: results_size },
        lea(args_at, args),
        lea(results_at, results),
        Op::Call(Box::new(Call { target: Target::Value(handler.into()), args: pointers, results: None })),
    ];
    let insts = ops.map(|op| Inst { op, origin: Origin { span: Span::NONE, scope: 0 } }).into();
    Body {
        params: vec![args.var],
        closure: Some(closure.var),
        blocks: vec![Block { insts, end: End::Return(smallvec![(results.into(), results_size)]) }],
        scopes: vec![Scope { func: None, caller: None }],
        traits: Traits { is_wrapper: true, ..Traits::default() },
        ..body
    }
}
