//! Labels, and the statements that jump: `goto`, `break` and `continue`.

use hashbrown::HashMap;

use super::*;

/// The labels and jumps of one function.
#[derive(Default)]
pub(super) struct Jumps {
    labels: HashMap<Symbol, Label>,
    /// Each use of a label, and whether it is a `goto`.
    uses: Vec<(Ident, bool)>,
    /// The enclosing loops, switches and selects, outermost first.
    enclosing: Vec<Breakable>,
    pub block: BlockPlace,
}

/// Where in its block the current statement is.
#[derive(Clone, Copy, Default)]
pub(super) struct BlockPlace {
    /// The block's statements.
    pub extent: Option<Span>,
    /// The last statement before this one that declares variables.
    pub last_declaration: Option<Span>,
}

struct Label {
    object: ObjectId,
    place: BlockPlace,
    is_used: bool,
}

struct Breakable {
    label: Option<Symbol>,
    is_loop: bool,
    is_left: bool,
}

impl Checker<'_> {
    /// Runs `check` on the inside of a statement that `break` can leave. Also returns whether one does.
    pub(super) fn breakable<T>(
        &mut self,
        label: Option<Symbol>,
        is_loop: bool,
        check: impl FnOnce(&mut Self) -> T,
    ) -> (T, bool) {
        self.func.jumps.enclosing.push(Breakable { label, is_loop, is_left: false });
        let result = self.in_block(check);
        (result, self.func.jumps.enclosing.pop().is_some_and(|statement| statement.is_left))
    }

    pub(super) fn declare_label(&mut self, name: Ident) {
        let object = self.program.new_object(name, ObjectKind::Label, Some(self.package), None);
        self.program.set_type(object, TypeId::INVALID);
        self.record_definition(name.id, object, TypeId::INVALID);
        if name.name.is_blank() {
            return;
        }
        let label = Label { object, place: self.func.jumps.block, is_used: false };
        let first = self.func.jumps.labels.entry(name.name).or_insert(label).object;
        if first != object {
            let message = format!("label {} already defined", name.name);
            self.report_duplicate(name.span, message, self.program.object(first).span);
        }
    }

    pub(super) fn goto(&mut self, label: Ident) {
        self.func.jumps.uses.push((label, true));
    }

    pub(super) fn break_or_continue(&mut self, span: Span, label: Option<Ident>, is_break: bool) {
        let jumps = &mut self.func.jumps;
        let is_target = |statement: &&mut Breakable| {
            (is_break || statement.is_loop) && label.is_none_or(|label| statement.label == Some(label.name))
        };
        jumps.uses.extend(label.map(|label| (label, false)));
        match (jumps.enclosing.iter_mut().rev().find(is_target), label) {
            (Some(statement), _) => statement.is_left |= is_break,
            (None, Some(label)) => {
                error!(
                    self,
                    label.span,
                    "invalid {} label {}",
                    if is_break { "break" } else { "continue" },
                    label.name
                )
            }
            (None, None) if is_break => error!(self, span, "break is not in a loop, switch, or select"),
            (None, None) => error!(self, span, "continue is not in a loop"),
        }
    }

    /// Joins the uses of labels to their definitions, at the end of a function.
    pub(super) fn resolve_labels(&mut self) {
        let Jumps { mut labels, uses, .. } = std::mem::take(&mut self.func.jumps);
        for (Ident { id, span, name }, is_goto) in uses {
            match labels.get_mut(&name) {
                Some(label) => {
                    label.is_used = true;
                    self.node_mut(id).link = Link::Use(label.object);
                    is_goto.then(|| self.check_goto(span, name, label.place));
                }
                None if is_goto => error!(self, span, "label {name} not defined"),
                None => {}
            }
        }
        for (name, label) in labels.into_iter().filter(|(_, label)| !label.is_used) {
            error!(self, self.program.object(label.object).span, "label {name} defined and not used")
        }
    }

    fn check_goto(&mut self, span: Span, name: Symbol, target: BlockPlace) {
        if !target.extent.is_some_and(|block| block.contains(span)) {
            error!(self, span, "goto {name} jumps into block")
        } else if let Some(skipped) =
            target.last_declaration.filter(|declaration| declaration.start > span.start)
        {
            error!(
                self,
                span,
                "goto {name} jumps over variable declaration at line {}",
                self.program.position(skipped).line
            )
        }
    }
}
