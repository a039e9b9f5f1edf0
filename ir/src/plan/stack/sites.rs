//! The places in a unit where go2cs allocates and Go may not, each with Go's verdict.

use zhbox_frontend::ast::visit::Node;
use zhbox_frontend::ast::{BinaryOp, Decl, Expr, ExprKind, NodeId, Stmt, StmtKind, ValueSpec};
use zhbox_frontend::{Builtin, Mode, Span, Symbol, Type, TypeId};

use super::remarks::{FileRemarks, Remark, anchor};
use super::sharing::{Sharing, has_backings, outlasts_iteration};
use crate::plan::captures::local_function;
use crate::plan::tree::{Origin, Tree, Variable, address_operand, call_parts, id_of};
use crate::plan::{BodyPlan, CaptureMode, Pack, Unit};

/// The most bytes that Go keeps in the frame for something whose size is not constant.
pub const SMALL_BUFFER: u64 = 32;

/// What a site makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shape {
    ConstantMake,
    VariableMake,
    New,
    AddressedLiteral,
    SliceLiteral,
    Map,
    /// A local that has a box, or arrays.
    Variable,
    Closure,
    /// The copy that a callee makes of its variadic arguments.
    Pack,
    /// Between a string and a slice.
    Conversion,
    /// A value that enters an interface.
    Boxing,
    Concatenation,
}

/// What becomes of a site in its function's own compiled copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Stays,
    Escapes,
    /// A variable of a literal or a loop's body that Go has inlined, and judged only as a part of the frame around it.
    InlinedAway,
    /// Go says nothing of it.
    Unnamed,
}

/// A place where go2cs allocates.
#[derive(Clone, Copy, Debug)]
pub struct StackSite {
    /// The expression, or the name that declares the variable.
    pub span: Span,
    /// Where Go speaks of it.
    pub anchor: Span,
    pub shape: Shape,
    pub fate: Fate,
    /// Whether go2cs shares its storage with something that may outlive it, where Go has a copy.
    pub is_shared: bool,
    /// A word that any remark on the site has.
    pub(super) word: Option<Symbol>,
    pub(super) is_in_literal: bool,
}

impl Shape {
    /// Whether only `slot-temporaries` gives it a slot.
    pub fn is_temporary(self) -> bool {
        self >= Shape::Closure
    }

    /// What a census calls it.
    pub fn name(self) -> &'static str {
        match self {
            Shape::ConstantMake => "make, constant capacity",
            Shape::VariableMake => "make, variable capacity",
            Shape::New => "new(T)",
            Shape::AddressedLiteral => "&T{…}",
            Shape::SliceLiteral => "slice literal",
            Shape::Map => "map",
            Shape::Variable => "local with a box or arrays",
            Shape::Closure => "closure or method value",
            Shape::Pack => "copied pack",
            Shape::Conversion => "conversion of a string",
            Shape::Boxing => "value in an interface",
            Shape::Concatenation => "concatenation",
        }
    }

    /// Whether a remark on this subject can be about a site of this shape.
    fn is_spelt(self, subject: &str) -> bool {
        let is_literal = subject.ends_with('}');
        match self {
            Shape::ConstantMake | Shape::VariableMake => subject.starts_with("make("),
            Shape::New => subject.starts_with("new("),
            Shape::AddressedLiteral => subject.starts_with('&') && is_literal,
            Shape::SliceLiteral => !subject.starts_with('&') && is_literal,
            Shape::Map => subject.starts_with("make(") || !subject.starts_with('&') && is_literal,
            _ => subject != "... argument" && subject != "append",
        }
    }
}

impl StackSite {
    /// A tag for what becomes of it, and the same in words.
    pub fn verdict(&self) -> (&'static str, &'static str) {
        match self.fate {
            Fate::Stays if self.is_shared => {
                ("shared", "stays in Go's frame, but go2cs shares what Go copies out of it")
            }
            Fate::Stays => ("own", "stays in Go's frame"),
            Fate::Escapes => ("escapes", "escapes, as Go sees it"),
            Fate::InlinedAway => {
                ("inlined-away", "is in code that Go inlines, so it may outlive that code's own frame")
            }
            Fate::Unnamed => ("unnamed", "has no verdict from Go, and so stays on the heap"),
        }
    }

    /// What some remarks say of it. If they may be about several sites, all must agree.
    pub(super) fn fate_among(&self, remarks: &[Remark]) -> Fate {
        let is_about = |subject: &str| {
            self.shape.is_spelt(subject) && self.word.is_none_or(|word| subject.contains(word.as_str()))
        };
        fate_of(remarks, is_about)
    }
}

pub(super) fn fate_of(remarks: &[Remark], is_about: impl Fn(&str) -> bool) -> Fate {
    let verdicts = remarks.iter().filter_map(|remark| match remark {
        Remark::Judged { subject, escapes } if is_about(subject) => Some(*escapes),
        _ => None,
    });
    verdicts.max().map_or(Fate::Unnamed, |escapes| if escapes { Fate::Escapes } else { Fate::Stays })
}

/// Finds the sites of a unit.
pub(super) struct Finder<'a, 'p> {
    pub tree: &'a Tree<'p>,
    pub plan: &'a BodyPlan,
    pub sharing: Sharing,
    /// There are none if Go has not compiled the unit.
    pub remarks: Option<FileRemarks<'a>>,
}

impl<'p> Finder<'_, 'p> {
    /// An initialiser has no frame to speak of, so only the literals in one have sites.
    pub fn sites(&self) -> Vec<StackSite> {
        let tree = self.tree;
        let of_exprs =
            tree.exprs().flat_map(|expr| self.allocation(expr).into_iter().chain(self.boxing(expr)));
        let of_variables =
            tree.variables.iter().flat_map(|var| self.variable(var).into_iter().chain(self.pack(var)));
        of_exprs
            .chain(of_variables)
            .filter(|site| site.is_in_literal || matches!(tree.unit, Unit::Func(_)))
            .collect()
    }

    fn at(&self, anchor: Span) -> &[Remark] {
        self.remarks.map_or(&[], |remarks| remarks.at(anchor))
    }

    fn site(&self, expr: &Expr, shape: Shape, anchor: Span, word: Option<Symbol>) -> StackSite {
        let is_in_literal = self.tree.context(expr.id).literal.is_some();
        let site = StackSite {
            span: expr.span,
            anchor,
            shape,
            fate: Fate::Unnamed,
            is_shared: false,
            word,
            is_in_literal,
        };
        StackSite { fate: site.fate_among(self.at(anchor)), ..site }
    }

    fn allocation(&self, expr: &'p Expr) -> Option<StackSite> {
        let (tree, program) = (self.tree, self.tree.program);
        let shape = self.shape_of(expr)?;
        // Go joins all the operands of a sum at once, and speaks of its last operator.
        let whole = tree.climb(expr, |_, parent| {
            shape == Shape::Concatenation
                && matches!(parent.kind, ExprKind::Paren(_) | ExprKind::Binary { op: BinaryOp::Add, .. })
        });
        // Of a conversion it speaks at the operand.
        let whole =
            call_parts(whole).filter(|_| shape == Shape::Conversion).map_or(whole, |(_, args)| &args[0]);
        let ty = tree.type_of(expr);
        let named = [Some(ty), program.elem(ty)].into_iter().flatten().find(|&it| tree.is_named(it));
        let word = named.filter(|&it| !shape.is_temporary() && !program.has_type_params(it));
        let keeps_arrays = !shape.is_temporary() && !matches!(shape, Shape::SliceLiteral | Shape::Map);
        let is_shared = keeps_arrays && program.elem(ty).is_some_and(|it| self.sharing.reaches(program, it));
        let site = self.site(expr, shape, anchor(program, whole), word.and_then(|it| program.type_name(it)));
        Some(StackSite { is_shared, ..site })
    }

    fn shape_of(&self, expr: &'p Expr) -> Option<Shape> {
        let (tree, program) = (self.tree, self.tree.program);
        let core = |expr| program.core_type(tree.type_of(expr)).map(|ty| program.under(ty));
        let is_string = |expr| program.basic(tree.type_of(expr)).is_some_and(|kind| kind.is_string());
        let is_constant = |expr: &Expr| tree.info.constant(expr.id).is_some();
        Some(match &expr.kind {
            ExprKind::Unary { .. } => match address_operand(expr)?.unparen().kind {
                ExprKind::Composite { .. } => Shape::AddressedLiteral,
                _ => return None,
            },
            ExprKind::Composite { .. } => match core(expr)? {
                Type::Pointer(_) => Shape::AddressedLiteral,
                Type::Slice(_) => Shape::SliceLiteral,
                Type::Map { .. } => Shape::Map,
                _ => return None,
            },
            ExprKind::FuncLit(_) => Shape::Closure,
            ExprKind::Selector { .. } => {
                tree.method(expr).filter(|_| tree.call_on(tree.parenthesized(expr)).is_none())?;
                Shape::Closure
            }
            ExprKind::Binary { op: BinaryOp::Add, .. } if is_string(expr) && !is_constant(expr) => {
                Shape::Concatenation
            }
            ExprKind::Call { func, args, .. } => match (tree.info.mode(func.id), core(expr)?) {
                (Mode::Builtin(Builtin::New), _) => Shape::New,
                (Mode::Builtin(Builtin::Make), Type::Map { .. }) => Shape::Map,
                (Mode::Builtin(Builtin::Make), Type::Slice(_)) if self.is_appended(expr) => return None,
                (Mode::Builtin(Builtin::Make), Type::Slice(_)) if is_constant(args.last()?) => {
                    Shape::ConstantMake
                }
                (Mode::Builtin(Builtin::Make), &Type::Slice(elem)) if self.has_small_buffer(elem) => {
                    Shape::VariableMake
                }
                (Mode::Type, _)
                    if is_string(expr) != is_string(&args[0])
                        && !is_constant(expr)
                        && !self.plan.is_string_view(expr.id) =>
                {
                    core(expr).filter(|to| !matches!(to, Type::Interface(_)))?;
                    Shape::Conversion
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    fn has_small_buffer(&self, elem: TypeId) -> bool {
        self.tree.program.has_type_params(elem) || self.tree.program.size_of(elem) <= SMALL_BUFFER
    }

    /// Go makes nothing for the `make` of `append(x, make([]T, n)...)`.
    fn is_appended(&self, make: &'p Expr) -> bool {
        self.tree.argument_of(make).is_some_and(|argument| {
            argument.index == 1
                && self.tree.info.mode(argument.func.id) == Mode::Builtin(Builtin::Append)
                && matches!(argument.call.kind, ExprKind::Call { spread: true, .. })
        })
    }

    /// Go speaks of a value that enters an interface unless it is a pointer in all but name. The tree does not
    /// know which values do, so this is a site only if Go speaks of it, and is not one of another shape.
    fn boxing(&self, expr: &'p Expr) -> Option<StackSite> {
        let (tree, program) = (self.tree, self.tree.program);
        let is_value = matches!(
            tree.under(expr),
            Type::Basic(_) | Type::Struct(_) | Type::Array { .. } | Type::Slice(_)
        );
        if !is_value || tree.parenthesized(expr).id != expr.id || tree.info.def(expr.id).is_some() {
            return None;
        }
        let site = self.site(expr, Shape::Boxing, anchor(program, expr), None);
        let remarks = self.at(site.anchor);
        let judged = remarks.iter().filter(|it| matches!(it, Remark::Judged { .. })).count();
        let is_of_other_shape = self.shape_of(expr.unparen()).is_some_and(|shape| shape != Shape::Conversion)
            || tree.conversion_of(expr).is_some_and(|it| !program.is_interface(tree.type_of(it)));
        let is_spoken_of = site.fate != Fate::Unnamed && (judged > 1 || !is_of_other_shape);
        let is_inlined = remarks.iter().any(|it| matches!(it, Remark::Inlined(_)));
        (is_spoken_of && (!is_inlined || self.enters_interface(expr))).then_some(site)
    }

    fn enters_interface(&self, expr: &'p Expr) -> bool {
        let tree = self.tree;
        let target = tree.argument_of(expr).and_then(|it| tree.parameter_type(it.func, it.index));
        target.is_some_and(|ty| tree.program.is_interface(ty))
    }

    fn declared(&self, var: &Variable, shape: Shape) -> StackSite {
        let (span, word) = (self.tree.span_of(var), Some(self.tree.program.object(var.object).name));
        let is_in_literal = var.owner.is_some();
        StackSite { span, anchor: span, shape, fate: Fate::Unnamed, is_shared: false, word, is_in_literal }
    }

    fn pack(&self, var: &Variable) -> Option<StackSite> {
        let site = (self.plan.pack(var.object) == Pack::Copy).then(|| self.declared(var, Shape::Pack))?;
        Some(StackSite { fate: site.fate_among(self.at(site.anchor)), ..site })
    }

    fn variable(&self, var: &Variable<'p>) -> Option<StackSite> {
        let tree = self.tree;
        let is_bare = |spec: &ValueSpec| {
            spec.values.is_empty() && spec.names.iter().any(|it| it.span == tree.span_of(var))
        };
        let is_zeroed = matches!(var.origin, Origin::Statement(Stmt { kind: StmtKind::Decl(Decl::Var(specs)), .. })
            if specs.iter().any(is_bare));
        let has_arrays = is_zeroed && has_backings(tree.program, var.ty);
        (self.plan.is_boxed(var.object) || has_arrays).then(|| {
            let keeper = self.keeper(var, has_arrays);
            let shares_arrays =
                self.sharing.variables.contains(&var.object) || self.sharing.reaches(tree.program, var.ty);
            let is_shared = keeper.is_some() || has_arrays && shares_arrays;
            let fate = match (self.fate_of_variable(var), keeper) {
                (Fate::Stays, Some(Node::Expr(lambda))) if self.fate_of_lambda(lambda) == Fate::Unnamed => {
                    Fate::Unnamed
                }
                (fate, _) => fate,
            };
            StackSite { fate, is_shared, ..self.declared(var, Shape::Variable) }
        })
    }

    /// Go names only the variables that it moves, and those of a type switch at a clause.
    fn fate_of_variable(&self, var: &Variable<'p>) -> Fate {
        let (tree, program) = (self.tree, self.tree.program);
        let Some(remarks) = self.remarks else { return Fate::Unnamed };
        let name = program.object(var.object).name;
        let is_moved = |remark: &Remark| matches!(remark, Remark::Moved(moved) if **moved == *name.as_str());
        let declaration = match var.origin {
            Origin::Statement(stmt) | Origin::Clause(stmt, _) => Some(Node::Stmt(stmt)),
            _ => None,
        };
        match var.origin {
            _ if remarks.at(tree.span_of(var)).iter().any(is_moved) => Fate::Escapes,
            Origin::Clause(stmt, _) if remarks.within(stmt.span).any(is_moved) => Fate::Escapes,
            _ if self.is_inlined_away(declaration, var.owner) => Fate::InlinedAway,
            _ => Fate::Stays,
        }
    }

    /// Whether Go may have judged a node of this literal only as a part of another frame. Its silence then says nothing.
    pub fn is_inlined_away(&self, node: Option<Node<'p>>, literal: Option<&Expr>) -> bool {
        let tree = self.tree;
        let is_range_func = |node: Node| {
            matches!(node, Node::Stmt(stmt) if matches!(&stmt.kind,
                StmtKind::Range(range) if tree.program.signature(tree.type_of(&range.subject)).is_some()))
        };
        let outwards =
            node.into_iter().flat_map(|node| std::iter::once(node).chain(tree.ancestors(id_of(node))));
        outwards.take_while(|&node| Some(id_of(node)) != literal.map(|it| it.id)).any(is_range_func)
            || literal.is_some_and(|literal| self.fate_of_lambda(literal) == Fate::Unnamed)
    }

    /// The first lambda that holds a variable's box or arrays, and may outlive them.
    fn keeper(&self, var: &Variable, has_arrays: bool) -> Option<Node<'p>> {
        let holds = |node: NodeId| {
            let captures = self.plan.lambda(node).into_iter().flat_map(|lambda| &lambda.captures);
            captures.into_iter().any(|it| it.var == var.object && (has_arrays || it.mode == CaptureMode::Box))
        };
        self.tree.nodes.iter().copied().find(|&node| holds(id_of(node)) && !self.lambda_stays(node))
    }

    fn fate_of_lambda(&self, lambda: &Expr) -> Fate {
        self.site(lambda, Shape::Closure, anchor(self.tree.program, lambda), None).fate
    }

    /// Whether the lambda at a node ends with the frame, and with the iteration of any loop that makes it.
    pub fn lambda_stays(&self, node: Node<'p>) -> bool {
        let tree = self.tree;
        let is_soon = |stmt: &Stmt| !outlasts_iteration(tree, stmt);
        let expr = match node {
            Node::Stmt(stmt) => return is_soon(stmt),
            Node::Expr(expr) => expr,
        };
        // Go has nothing to say of a literal if it has inlined every call of it.
        let is_called_here = |callee: &'p Expr| {
            let around =
                std::iter::successors(tree.context(callee.id).literal, |it| tree.context(it.id).literal);
            let mut between = around.take_while(|literal| !literal.span.contains(expr.span));
            let call = tree.call_on(tree.parenthesized(callee));
            call.is_some_and(|call| tree.parent_stmt(call.id).is_none_or(is_soon))
                && between.all(|literal| self.lambda_stays(Node::Expr(literal)))
        };
        let is_inlined_with_callee = || {
            let call = tree.argument_of(expr).map(|it| it.call).filter(|call| !tree.is_deferred(call));
            let remarks = call.map_or(&[][..], |call| self.at(anchor(tree.program, call)));
            remarks.iter().any(|it| matches!(it, Remark::Inlined(_)))
                && fate_of(remarks, |subject| subject == "func literal") != Fate::Escapes
        };
        match self.fate_of_lambda(expr) {
            Fate::Unnamed => match local_function(tree, expr) {
                Some(var) => tree.mentions(var).iter().all(|mention| is_called_here(mention)),
                None => is_called_here(expr) || is_inlined_with_callee(),
            },
            fate => fate == Fate::Stays,
        }
    }
}
