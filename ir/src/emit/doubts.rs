//! What zhbox cannot know of converted code, said where it happens.

use zhbox_frontend::TypeId;

use super::Lowering;
use super::context::Emit;
use crate::build::{int, text};
use crate::instruments::encode;
use crate::mir::{Doubted, Object};

/// The kind of event that code sends, once for each place, when it can no longer be trusted to do as the C#
/// does. Its name is the [encoded](encode) span, and its text the reason.
pub const DISTRUST: &str = "distrust";

/// Whether the code in hand is converted, and not one of the packages that go2cs has checked and mended by hand.
pub(super) fn is_unchecked<'p>(cx: &impl Lowering<'p>) -> bool {
    let (program, span) = (cx.program(), cx.code().span);
    cx.is_converted() && !program.package(program.file_package(span.file)).is_std
}

/// Puts all that follows in doubt, in this bill and in every later one.
pub(super) fn result<'p>(cx: &mut impl Lowering<'p>, reason: &str) {
    let (place, is_first) = (encode(cx.code().span), cx.is_first_time());
    let event = [text(DISTRUST.as_bytes()), text(place.as_bytes()), text(reason.as_bytes()), int(0)];
    cx.when(is_first, |cx| drop(cx.intrinsic("Event", event)));
}

/// Puts the count of the open bills in doubt.
pub(super) fn count<'p>(cx: &mut impl Lowering<'p>, reason: &str) {
    cx.charge(Object::Doubt(Doubted::Count, reason.into()));
}

/// A type in a reason.
pub(super) fn quoted<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> String {
    format!("`{}`", cx.program().runtime_type_string(ty))
}
