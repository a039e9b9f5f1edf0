//! The code that go2cs generates between an interface and a promoted method.

use zhbox_frontend::TypeId;
use zhbox_frontend::types::{Field, Member, MemberKind};

use super::Lowering;
use super::adapters::{LowerWhole, home};
use super::context::Emit;
use crate::build::field_path;
use crate::plan::Receiver;

/// Whether a call of `member` on an interface that holds a `ty` takes a box for each embedded value on its way.
///
/// A method that needs a box gets one in any case. For another, only an adapter in the type's own package does
/// that. All else calls a forwarding method, which passes a `ref`.
pub fn takes_boxes<'p>(
    cx: &mut impl Lowering<'p>,
    ty: TypeId,
    member: &Member,
    lower_whole: LowerWhole<'p>,
) -> bool {
    let MemberKind::Method { func, .. } = member.kind else { return true };
    if !cx.is_converted() || member.path.is_empty() || cx.planner().receiver(func) == Receiver::Box {
        return true;
    }
    let program = cx.program();
    let has_method =
        |&interface: &TypeId| program.method_set(interface).iter().any(|it| it.name == member.name);
    is_followed_by_adapter(cx, ty, member)
        && cx.emission_mut().written_at_home(program, ty, lower_whole).iter().any(has_method)
}

/// The generator follows embedded values for as long as each struct has exactly one, and it can read their source.
fn is_followed_by_adapter<'p>(cx: &impl Lowering<'p>, ty: TypeId, member: &Member) -> bool {
    let program = cx.program();
    let Some(mut owner) = program.pointee(ty) else { return false };
    let is_hop = |field: &&Field| {
        let is_value = !cx.is_pointer(field.ty) && !program.is_interface(field.ty);
        field.embedded && is_value && cx.is_named(field.ty) && program.type_args(field.ty).is_empty()
    };
    let package = home(program, owner);
    for index in field_path(member) {
        let fields = program.fields(owner);
        if !is_hop(&&fields[index]) || fields.iter().filter(is_hop).count() > 1 {
            return false;
        }
        owner = fields[index].ty;
        if home(program, owner) != package {
            return matches!(member.kind, MemberKind::Method { pointer_receiver: true, .. });
        }
    }
    true
}
