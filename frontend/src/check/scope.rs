//! Scopes inside functions, the resolution of names, and unused variables.

use std::sync::atomic::Ordering;

use hashbrown::{HashMap, HashSet};

use super::*;
use crate::ast::visit::{self, Node};

/// The local names in scope.
#[derive(Default)]
pub(super) struct Scopes {
    bindings: Vec<Binding>,
    /// The index of each name's innermost binding.
    innermost: HashMap<Symbol, usize>,
    /// The index of the first binding of the innermost block.
    block_start: usize,
    unused: Vec<ObjectId>,
}

struct Binding {
    name: Symbol,
    object: ObjectId,
    shadows: Option<usize>,
    /// Whether this is a local variable that nothing has read.
    awaits_use: bool,
}

impl Scopes {
    /// The object of this name in the innermost block itself.
    pub fn in_block(&self, name: Symbol) -> Option<ObjectId> {
        self.innermost.get(&name).filter(|&&at| at >= self.block_start).map(|&at| self.bindings[at].object)
    }

    pub fn local(&self, name: Symbol) -> Option<ObjectId> {
        self.innermost.get(&name).map(|&at| self.bindings[at].object)
    }

    /// Sets whether a local variable still awaits a use, and returns whether it did.
    pub fn set_awaits_use(&mut self, name: Symbol, awaits_use: bool) -> bool {
        self.innermost
            .get(&name)
            .is_some_and(|&at| std::mem::replace(&mut self.bindings[at].awaits_use, awaits_use))
    }

    fn close(&mut self, outer_start: usize) {
        for binding in self.bindings.drain(self.block_start..) {
            match binding.shadows {
                Some(outer) => self.innermost.insert(binding.name, outer),
                None => self.innermost.remove(&binding.name),
            };
            self.unused.extend(binding.awaits_use.then_some(binding.object));
        }
        self.block_start = outer_start;
    }
}

impl Checker<'_> {
    /// Runs `check` in a new block.
    pub(super) fn in_block<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer_start = std::mem::replace(&mut self.scopes.block_start, self.scopes.bindings.len());
        let result = check(self);
        self.scopes.close(outer_start);
        result
    }

    /// Puts an object into the innermost block.
    pub(super) fn bind(&mut self, object: ObjectId) {
        let Object { name, kind, span, .. } = *self.program.object(object);
        if name.is_blank() || name == Symbol::EMPTY {
            return;
        }
        if let Some(other) = self.scopes.in_block(name) {
            let other = self.program.object(other).span;
            return self.report_duplicate(span, format!("{name} redeclared in this block"), other);
        }
        let shadows = self.scopes.innermost.insert(name, self.scopes.bindings.len());
        let awaits_use = kind == ObjectKind::Var(VarKind::Local);
        self.scopes.bindings.push(Binding { name, object, shadows, awaits_use });
    }

    pub(super) fn record_definition(&mut self, id: NodeId, object: ObjectId, ty: TypeId) {
        *self.node_mut(id) = NodeInfo { ty, link: Link::Def(object), ..NodeInfo::default() };
    }

    /// Makes a variable, without putting it into scope.
    pub(super) fn new_var(&mut self, name: Ident, kind: VarKind, ty: TypeId) -> ObjectId {
        let object = self.program.new_object(name, ObjectKind::Var(kind), Some(self.package), None);
        self.program.set_type(object, ty);
        if name.name != Symbol::EMPTY {
            self.record_definition(name.id, object, ty);
        }
        object
    }

    /// Makes a local variable and puts it into scope.
    pub(super) fn declare_var(&mut self, name: Ident, ty: TypeId) {
        let object = self.new_var(name, VarKind::Local, ty);
        self.bind(object);
    }

    /// What a name denotes here. This counts as a use.
    pub(super) fn use_name(&mut self, name: Symbol) -> Option<ObjectId> {
        if let Some(&at) = self.scopes.innermost.get(&name) {
            self.scopes.bindings[at].awaits_use = false;
            return Some(self.scopes.bindings[at].object);
        }
        if let Some(&object) = self.program.members(self.package)?.scope.get(&name) {
            self.note_reference(object);
            return Some(object);
        }
        self.use_import(name).or_else(|| self.program.universe.predeclared.get(&name).copied())
    }

    /// What the file imports under this name. This counts as a use.
    pub(super) fn use_import(&self, name: Symbol) -> Option<ObjectId> {
        let file = &self.program.files[self.file.index()];
        let &(object, import) = file.imported.get()?.get(&name)?;
        // Reading first keeps the cache line shared between threads.
        if !file.used_imports[import].load(Ordering::Relaxed) {
            file.used_imports[import].store(true, Ordering::Relaxed);
        }
        Some(object)
    }

    /// Notes the mention of a package-level object, for the order of initialisation.
    pub(super) fn note_reference(&mut self, id: ObjectId) {
        let object = self.program.object(id);
        if matches!(object.kind, ObjectKind::Var(_) | ObjectKind::Func(_))
            && object.package == Some(self.package)
        {
            self.info.references.push(id);
        }
    }

    /// Reports the variables that were never read, unless an error kept the checker from a mention of one.
    pub(super) fn report_unused<'n>(&mut self, roots: impl IntoIterator<Item = Node<'n>>) {
        if self.scopes.unused.is_empty() {
            return;
        }
        let mut unreached = HashSet::new();
        let mut collect = |node: Node| {
            if let Node::Expr(Expr { kind: ExprKind::Ident(ident), .. }) = node
                && matches!(self.info.node(ident.id).link, Link::None)
            {
                unreached.insert(ident.name);
            }
            true
        };
        if !self.diagnostics.is_empty() {
            roots.into_iter().for_each(|root| visit::walk(root, &mut collect));
        }
        for var in std::mem::take(&mut self.scopes.unused) {
            let Object { name, span, .. } = *self.program.object(var);
            if !unreached.contains(&name) && self.program.object_type(var) != TypeId::INVALID {
                error!(self, span, "declared and not used: {name}")
            }
        }
    }

    /// Reports the names of a list that repeat an earlier one. `_` may repeat.
    pub(super) fn report_repeats(&mut self, names: impl Iterator<Item = Ident>, complaint: &str) {
        let mut names: SmallVec<[Ident; 16]> = names.filter(|ident| !ident.name.is_blank()).collect();
        names.sort_by_key(|ident| ident.name.bits());
        for same in names.chunk_by(|x, y| x.name == y.name) {
            for repeat in &same[1..] {
                self.report_duplicate(repeat.span, format!("{} {complaint}", repeat.name), same[0].span);
            }
        }
    }
}
