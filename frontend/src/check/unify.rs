//! Type unification, as the Go specification defines it for inference.

use hashbrown::HashSet;

use super::*;

/// Unification gives up below this depth, as gc's does.
const MAX_DEPTH: u32 = 50;

/// How closely two types must agree.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Matching {
    Exact,
    /// Loosely at the top, and exactly below.
    Assignment,
    /// Loosely at every level: a defined type matches a literal, and channels' directions do not count.
    Loose,
}

/// Type parameters, and what is known of their arguments.
pub(super) struct Unifier<'a> {
    program: &'a Program,
    version: GoVersion,
    pub params: Vec<TypeId>,
    /// Each parameter's place in `known`. Parameters that have been unified share one.
    places: Vec<usize>,
    known: Vec<Option<TypeId>>,
    depth: u32,
    /// The large types that have been unified already.
    agreed: HashSet<(TypeId, TypeId, Matching)>,
}

impl<'a> Unifier<'a> {
    pub fn new(program: &'a Program, version: GoVersion) -> Self {
        Unifier {
            program,
            version,
            params: Vec::new(),
            places: Vec::new(),
            known: Vec::new(),
            depth: 0,
            agreed: HashSet::new(),
        }
    }

    pub fn add(&mut self, param: TypeId, arg: Option<TypeId>) {
        self.places.push(self.params.len());
        self.params.push(param);
        self.known.push(arg);
    }

    pub fn get(&self, index: usize) -> Option<TypeId> {
        self.known[self.places[index]]
    }

    pub fn set(&mut self, index: usize, ty: TypeId) {
        self.known[self.places[index]] = Some(ty);
    }

    pub fn unknown_count(&self) -> usize {
        (0..self.params.len()).filter(|&index| self.get(index).is_none()).count()
    }

    fn index_of(&self, ty: TypeId) -> Option<usize> {
        self.params.iter().position(|&param| param == ty)
    }

    /// Whether any of the parameters occurs in `ty`.
    pub fn occurs_in(&self, ty: TypeId) -> bool {
        let mut occurs = false;
        self.program.for_each_type_param(ty, |param| occurs |= self.params.contains(&param));
        occurs
    }

    /// `ty` with what is known substituted once.
    pub fn apply(&self, ty: TypeId) -> TypeId {
        let args: Vec<_> =
            self.params.iter().enumerate().map(|(at, &param)| self.get(at).unwrap_or(param)).collect();
        self.program.subst_params(ty, &self.params, &args)
    }

    /// The arguments with no parameter left in them, or a parameter that is unknown or depends on itself.
    pub fn solution(&self) -> Result<Vec<TypeId>, TypeId> {
        let mut solved = self.params.clone();
        loop {
            let open: Vec<usize> =
                (0..solved.len()).filter(|&index| solved[index] == self.params[index]).collect();
            let Some(&first) = open.first() else { return Ok(solved) };
            let mut has_progressed = false;
            for &index in &open {
                let arg = self.program.subst_params(
                    self.get(index).ok_or(self.params[index])?,
                    &self.params,
                    &solved,
                );
                if !self.occurs_in(arg) {
                    (solved[index], has_progressed) = (arg, true);
                }
            }
            if !has_progressed {
                return Err(self.params[first]);
            }
        }
    }

    pub fn unify(&mut self, x: TypeId, y: TypeId, matching: Matching) -> bool {
        if x == y || self.agreed.contains(&(x, y, matching)) {
            return true;
        }
        self.depth += 1;
        let agree = self.depth <= MAX_DEPTH && self.unify_different(x, y, matching);
        self.depth -= 1;
        if agree && [x, y].iter().all(|&ty| self.program.types.entry(ty).is_large()) {
            self.agreed.insert((x, y, matching));
        }
        agree
    }

    fn is_defined(&self, ty: TypeId) -> bool {
        matches!(self.program.ty(ty), Type::Named(_))
    }

    fn unify_different(&mut self, x: TypeId, y: TypeId, matching: Matching) -> bool {
        let program = self.program;
        match (self.index_of(x), self.index_of(y)) {
            (Some(x), Some(y)) => return self.join(x, y, matching),
            (Some(index), None) => return self.bind(index, y, matching),
            (None, Some(index)) => return self.bind(index, x, matching),
            (None, None) => {}
        }
        let (x, mut y) = if self.is_defined(x) { (y, x) } else { (x, y) };
        if matching != Matching::Exact {
            let by_methods = self.version >= since::INFERENCE_BY_METHODS;
            if !(matches!(program.ty(x), Type::Named(_) | Type::Param(_))
                || by_methods && program.is_interface(x))
            {
                y = program.underlying(y);
            }
            match (program.interface(x), program.interface(y)) {
                _ if !by_methods => {}
                (Some(x), Some(y)) => return self.interfaces(x, y, false),
                (Some(interface), None) => return self.has_methods(y, interface),
                (None, Some(interface)) => return self.has_methods(x, interface),
                (None, None) => {}
            }
        }
        x == y || self.structures(x, y, matching)
    }

    fn join(&mut self, x: usize, y: usize, matching: Matching) -> bool {
        let (kept, dropped) = match (self.get(x), self.get(y)) {
            (Some(x), Some(y)) => return self.unify(x, y, matching),
            (Some(_), None) => (self.places[x], self.places[y]),
            (None, _) => (self.places[y], self.places[x]),
        };
        self.places.iter_mut().filter(|place| **place == dropped).for_each(|place| *place = kept);
        true
    }

    /// Unifies a parameter with `new`. Of two types that agree loosely, it keeps the one that says more.
    fn bind(&mut self, index: usize, new: TypeId, matching: Matching) -> bool {
        let program = self.program;
        let Some(old) = self.get(index) else {
            self.set(index, new);
            return true;
        };
        let agree = self.unify(old, new, matching)
            && match (program.interface(old), program.interface(new)) {
                (Some(_), Some(_)) if self.is_defined(old) && self.is_defined(new) => old == new,
                (Some(old), Some(new)) => old.methods.len() == new.methods.len(),
                (old, new) => old.is_none() && new.is_none(),
            };
        let is_directed = matches!(program.ty(new), Type::Chan { dir: ChanDir::Send | ChanDir::Recv, .. });
        if agree
            && matching != Matching::Exact
            && !self.is_defined(old)
            && (self.is_defined(new) || is_directed)
        {
            self.set(index, new);
        }
        agree
    }

    /// Whether `ty` has methods that unify with all those of `interface`.
    pub fn has_methods(&mut self, ty: TypeId, interface: &Interface) -> bool {
        let program = self.program;
        program.missing_method(ty, interface, |have, want| self.unify(have, want, Matching::Exact)).is_none()
    }

    /// Whether the methods of one interface are among those of the other, or the same if `exactly`.
    fn interfaces(&mut self, x: &Interface, y: &Interface, exactly: bool) -> bool {
        let (few, many) = if x.methods.len() <= y.methods.len() { (x, y) } else { (y, x) };
        (x.comparable, &x.terms) == (y.comparable, &y.terms)
            && (!exactly || x.methods.len() == y.methods.len())
            && few.methods.iter().all(|method| {
                let other = many
                    .methods
                    .iter()
                    .find(|other| (other.name, other.package) == (method.name, method.package));
                other.is_some_and(|other| self.unify(method.ty, other.ty, Matching::Exact))
            })
    }

    fn lists(&mut self, xs: &[TypeId], ys: &[TypeId], matching: Matching) -> bool {
        xs.len() == ys.len() && xs.iter().zip(ys).all(|(&x, &y)| self.unify(x, y, matching))
    }

    fn structures(&mut self, x: TypeId, y: TypeId, matching: Matching) -> bool {
        use Type::*;
        let program = self.program;
        let inner = if matching == Matching::Loose { Matching::Loose } else { Matching::Exact };
        match (program.ty(x), program.ty(y)) {
            (_, Param(_)) => {
                program.core_type(y).is_some_and(|core| self.unify(core, x, Matching::Assignment))
            }
            (Param(_), _) => self.structures(y, x, matching),
            (Pointer(x), Pointer(y)) | (Slice(x), Slice(y)) => self.unify(*x, *y, inner),
            (Array { len, elem: x }, Array { len: other, elem: y }) => {
                len == other && self.unify(*x, *y, inner)
            }
            (Map { key: a, value: b }, Map { key: c, value: d }) => self.lists(&[*a, *b], &[*c, *d], inner),
            (Chan { dir, elem: x }, Chan { dir: other, elem: y }) => {
                (dir == other || matching != Matching::Exact) && self.unify(*x, *y, inner)
            }
            (Func(x), Func(y)) => {
                x.variadic == y.variadic
                    && self.lists(&x.params, &y.params, inner)
                    && self.lists(&x.results, &y.results, inner)
            }
            (Struct(xs), Struct(ys)) => {
                let mut agree = |(x, y): (&Field, &Field)| {
                    (x.name, x.package, x.embedded, &x.tag) == (y.name, y.package, y.embedded, &y.tag)
                        && self.unify(x.ty, y.ty, inner)
                };
                xs.len() == ys.len() && xs.iter().zip(ys).all(&mut agree)
            }
            (Interface(x), Interface(y)) => self.interfaces(x, y, true),
            (Named(x), Named(y)) => x.object == y.object && self.lists(&x.args, &y.args, matching),
            _ => false,
        }
    }
}
