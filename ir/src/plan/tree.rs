//! One unit's syntax, indexed so that an analysis can start at a mention of a variable and look outwards.
//!
//! go2cs matches on exact shapes, so a parenthesis often changes a verdict. The accessors here look through
//! parentheses only where their names say so.

use hashbrown::HashMap;
use zhbox_frontend::ast::visit::{Node, Visitor, walk, walk_block};
use zhbox_frontend::ast::{CaseClause, Decl, Expr, ExprKind, NodeId, Stmt, StmtKind, UnaryOp};
use zhbox_frontend::{Builtin, FuncVars, Info, Mode, ObjectId, Program, Span, TypeId};

use super::{Cause, Unit};

/// A unit, with the way up from each node.
pub(super) struct Tree<'p> {
    pub program: &'p Program,
    pub info: &'p Info,
    pub unit: Unit,
    /// The function's own statements. An initialiser has none.
    pub top_level: &'p [Stmt],
    /// In source order, each before its children. The insides of types are left out.
    pub nodes: Vec<Node<'p>>,
    /// Every named variable that the unit declares, outermost first.
    pub variables: Vec<Variable<'p>>,
    contexts: Vec<Context<'p>>,
    mentions: HashMap<ObjectId, Vec<&'p Expr>>,
    positions: HashMap<ObjectId, usize>,
}

/// What surrounds a node.
#[derive(Clone, Copy, Default)]
pub(super) struct Context<'p> {
    pub parent: Option<Node<'p>>,
    /// The innermost function literal.
    pub literal: Option<&'p Expr>,
    /// The innermost statement.
    pub statement: Option<&'p Stmt>,
    /// The innermost `defer` or `go` statement, even beyond a literal.
    pub deferred: Option<&'p Stmt>,
}

/// A local, parameter, result or receiver.
#[derive(Clone, Copy)]
pub(super) struct Variable<'p> {
    pub object: ObjectId,
    pub ty: TypeId,
    pub origin: Origin<'p>,
    /// The innermost function literal that declares it.
    pub owner: Option<&'p Expr>,
}

/// What declares a variable.
#[derive(Clone, Copy)]
pub(super) enum Origin<'p> {
    Receiver,
    Param(usize),
    Variadic,
    Result,
    /// `:=`, `var` or `range`.
    Statement(&'p Stmt),
    /// A clause of this type switch.
    Clause(&'p Stmt, &'p CaseClause),
}

/// An expression's place among the arguments of a call or conversion.
#[derive(Clone, Copy)]
pub(super) struct ArgumentOf<'p> {
    pub call: &'p Expr,
    pub func: &'p Expr,
    pub index: usize,
}

impl<'p> Tree<'p> {
    pub fn new(program: &'p Program, unit: Unit) -> Self {
        let info = match unit {
            Unit::Func(func) => &program.body(func).info,
            Unit::Init(init) => program.init_info(init),
        };
        let tree = Tree {
            program,
            info,
            unit,
            top_level: &[],
            nodes: Vec::with_capacity(info.node_count()),
            variables: Vec::new(),
            contexts: vec![Context::default(); info.node_count()],
            mentions: HashMap::new(),
            positions: HashMap::new(),
        };
        let mut builder = Builder { tree, inside: Context::default() };
        match unit {
            Unit::Func(func) => {
                let body = program.body(func);
                builder.tree.top_level = &body.block.stmts;
                builder.declare_signature(&body.vars, program.func_header(func).ty);
                walk_block(&body.block, &mut builder);
            }
            Unit::Init(init) => walk(Node::Expr(program.init_expr(init)), &mut builder),
        }
        builder.tree
    }

    pub fn exprs(&self) -> impl Iterator<Item = &'p Expr> {
        self.nodes.iter().filter_map(|&node| if let Node::Expr(expr) = node { Some(expr) } else { None })
    }

    pub fn stmts(&self) -> impl Iterator<Item = &'p Stmt> {
        self.nodes.iter().filter_map(|&node| if let Node::Stmt(stmt) = node { Some(stmt) } else { None })
    }

    /// The receiver, if the unit is a method that names it.
    pub fn receiver(&self) -> Option<&Variable<'p>> {
        self.variables.first().filter(|var| matches!(var.origin, Origin::Receiver))
    }

    /// A variable, if the unit declares it.
    pub fn variable(&self, object: ObjectId) -> Option<&Variable<'p>> {
        self.positions.get(&object).map(|&position| &self.variables[position])
    }

    /// Whether the function itself names a result.
    pub fn has_named_results(&self) -> bool {
        self.variables.iter().any(|var| matches!(var.origin, Origin::Result) && var.owner.is_none())
    }

    /// The identifiers that name a variable, in source order, without the one that declares it.
    pub fn mentions(&self, var: ObjectId) -> &[&'p Expr] {
        self.mentions.get(&var).map_or(&[], Vec::as_slice)
    }

    pub fn context(&self, node: NodeId) -> Context<'p> {
        self.contexts[node.index()]
    }

    pub fn type_of(&self, expr: &Expr) -> TypeId {
        self.info.type_of(expr.id)
    }

    pub fn span_of(&self, var: &Variable) -> Span {
        self.program.object(var.object).span
    }

    /// The nodes around a node, innermost first.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = Node<'p>> {
        std::iter::successors(self.context(node).parent, |&node| self.context(id_of(node)).parent)
    }

    pub fn parent_expr(&self, expr: &Expr) -> Option<&'p Expr> {
        if let Node::Expr(parent) = self.context(expr.id).parent? { Some(parent) } else { None }
    }

    /// The statement that holds a node directly.
    pub fn parent_stmt(&self, node: NodeId) -> Option<&'p Stmt> {
        if let Node::Stmt(parent) = self.context(node).parent? { Some(parent) } else { None }
    }

    /// An expression with all the parentheses around it.
    pub fn parenthesized(&self, expr: &'p Expr) -> &'p Expr {
        self.climb(expr, |_, parent| matches!(parent.kind, ExprKind::Paren(_)))
    }

    /// Goes outwards for as long as `step` accepts a child and its parent.
    pub fn climb(&self, mut expr: &'p Expr, step: impl Fn(&'p Expr, &'p Expr) -> bool) -> &'p Expr {
        while let Some(parent) = self.parent_expr(expr).filter(|parent| step(expr, parent)) {
            expr = parent;
        }
        expr
    }

    /// `&expr`, if that is its parent.
    pub fn address_of(&self, expr: &Expr) -> Option<&'p Expr> {
        self.parent_expr(expr).filter(|parent| address_operand(parent).is_some())
    }

    /// `expr.name`, if that is its parent.
    pub fn selector_on(&self, expr: &Expr) -> Option<&'p Expr> {
        self.parent_expr(expr).filter(|parent| matches!(parent.kind, ExprKind::Selector { .. }))
    }

    /// `expr[i]`, if that is its parent.
    pub fn index_on(&self, expr: &Expr) -> Option<&'p Expr> {
        self.parent_expr(expr).filter(|parent| is_index_on(expr, parent))
    }

    /// `expr(…)`, if that is its parent.
    pub fn call_on(&self, expr: &Expr) -> Option<&'p Expr> {
        self.parent_expr(expr).filter(|parent| call_parts(parent).is_some_and(|(func, _)| func.id == expr.id))
    }

    pub fn argument_of(&self, expr: &Expr) -> Option<ArgumentOf<'p>> {
        let call = self.parent_expr(expr)?;
        let (func, args) = call_parts(call)?;
        Some(ArgumentOf { call, func, index: position_in(args, expr)? })
    }

    /// Whether an expression is directly the argument of `len` or `cap`.
    pub fn is_measured(&self, expr: &Expr) -> bool {
        let callee = self.argument_of(expr).map(|argument| self.info.mode(argument.func.id));
        matches!(callee, Some(Mode::Builtin(Builtin::Len | Builtin::Cap)))
    }

    /// The statement that assigns to exactly this expression, by any operator or by `range`.
    pub fn assignment_to(&self, expr: &Expr) -> Option<&'p Stmt> {
        self.parent_stmt(expr.id).filter(|stmt| match &stmt.kind {
            StmtKind::Assign { targets, .. } | StmtKind::Define { targets, .. } => {
                position_in(targets, expr).is_some()
            }
            StmtKind::OpAssign { target, .. } => target.id == expr.id,
            StmtKind::IncDec { .. } => true,
            StmtKind::Range(range) => range.subject.id != expr.id,
            _ => false,
        })
    }

    /// Whether an expression is directly what a `range` goes over.
    pub fn is_ranged_over(&self, expr: &Expr) -> bool {
        let parent = self.parent_stmt(expr.id).map(|stmt| &stmt.kind);
        matches!(parent, Some(StmtKind::Range(range)) if range.subject.id == expr.id)
    }

    /// Whether a call is that of a `defer` or `go` statement.
    pub fn is_deferred(&self, call: &Expr) -> bool {
        self.parent_stmt(call.id).is_some_and(|stmt| deferred_call(stmt).is_some())
    }

    /// Whether a statement is a part of a `for` clause.
    pub fn is_in_for_clause(&self, stmt: &Stmt) -> bool {
        let parent = self.parent_stmt(stmt.id).map(|parent| &parent.kind);
        matches!(parent, Some(StmtKind::For(clause)) if !clause.body.span.contains(stmt.span))
    }

    /// Whether a mention lies in a function literal that the variable is declared outside of.
    pub fn is_captured(&self, var: &Variable, mention: &Expr) -> bool {
        self.context(mention.id).literal.map(|literal| literal.id) != var.owner.map(|owner| owner.id)
    }

    /// The cause that a mention in a function literal is.
    pub fn capture_of(&self, mention: &Expr) -> Cause {
        let context = self.context(mention.id);
        let is_put_off =
            |stmt: &Stmt| context.literal.is_some_and(|literal| stmt.span.contains(literal.span));
        if context.deferred.is_some_and(is_put_off) { Cause::CapturedByDeferred } else { Cause::Captured }
    }

    /// Whether a node is a `defer` statement or a call of `recover`, either of which calls for a frame.
    pub fn needs_frame(&self, node: Node) -> bool {
        match node {
            Node::Stmt(stmt) => matches!(stmt.kind, StmtKind::Defer(_)),
            Node::Expr(expr) => self.info.mode(expr.id) == Mode::Builtin(Builtin::Recover),
        }
    }
}

pub(super) fn id_of(node: Node) -> NodeId {
    match node {
        Node::Expr(expr) => expr.id,
        Node::Stmt(stmt) => stmt.id,
    }
}

/// Where an expression is in a list of siblings.
pub(super) fn position_in(list: &[Expr], expr: &Expr) -> Option<usize> {
    list.binary_search_by_key(&expr.span.start, |item| item.span.start).ok()
}

/// The `x` of `&x`.
pub(super) fn address_operand(expr: &Expr) -> Option<&Expr> {
    if let ExprKind::Unary { op: UnaryOp::Addr, operand } = &expr.kind { Some(operand) } else { None }
}

/// The callee and the arguments of a call or conversion.
pub(super) fn call_parts(expr: &Expr) -> Option<(&Expr, &[Expr])> {
    if let ExprKind::Call { func, args, .. } = &expr.kind { Some((func, args)) } else { None }
}

/// The `x` of `x.f`, `x[i]` or `*x`.
pub(super) fn base_of(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Selector { base, .. } | ExprKind::Index { base, .. } | ExprKind::Star(base) => Some(base),
        _ => None,
    }
}

pub(super) fn is_index_on(child: &Expr, parent: &Expr) -> bool {
    matches!(&parent.kind, ExprKind::Index { base, .. } if base.id == child.id)
}

/// The call of a `defer` or `go` statement.
pub(super) fn deferred_call(stmt: &Stmt) -> Option<&Expr> {
    if let StmtKind::Defer(call) | StmtKind::Go(call) = &stmt.kind { Some(call) } else { None }
}

struct Builder<'p> {
    tree: Tree<'p>,
    inside: Context<'p>,
}

impl<'p> Builder<'p> {
    fn declare(&mut self, object: Option<ObjectId>, origin: Origin<'p>) {
        let program = self.tree.program;
        let is_named = |&object: &ObjectId| !matches!(program.object(object).name.as_str(), "" | "_");
        if let Some(object) = object.filter(is_named) {
            let (ty, owner) = (program.object_type(object), self.inside.literal);
            self.tree.positions.insert(object, self.tree.variables.len());
            self.tree.variables.push(Variable { object, ty, origin, owner });
        }
    }

    fn declare_signature(&mut self, vars: &FuncVars, ty: TypeId) {
        let variadic = self.tree.program.signature(ty).is_some_and(|signature| signature.variadic);
        self.declare(vars.receiver, Origin::Receiver);
        for (index, &param) in vars.params.iter().enumerate() {
            let is_pack = variadic && index + 1 == vars.params.len();
            self.declare(Some(param), if is_pack { Origin::Variadic } else { Origin::Param(index) });
        }
        vars.results.iter().for_each(|&result| self.declare(Some(result), Origin::Result));
    }

    fn enter_expr(&mut self, expr: &'p Expr) {
        let info = self.tree.info;
        if let Some(vars) = info.func_lit_vars(expr.id) {
            self.inside.literal = Some(expr);
            self.declare_signature(vars, info.type_of(expr.id));
        } else if let (Some(_), Some(object)) = (expr.as_ident(), info.object(expr.id)) {
            match self.inside.statement {
                Some(stmt) if info.def(expr.id).is_some() => {
                    self.declare(Some(object), Origin::Statement(stmt))
                }
                _ if self.tree.program.object(object).var_kind().is_some() => {
                    self.tree.mentions.entry(object).or_default().push(expr);
                }
                _ => {}
            }
        }
    }

    fn enter_stmt(&mut self, stmt: &'p Stmt) {
        let info = self.tree.info;
        self.inside.statement = Some(stmt);
        match &stmt.kind {
            StmtKind::Defer(_) | StmtKind::Go(_) => self.inside.deferred = Some(stmt),
            StmtKind::Decl(Decl::Var(specs)) => {
                for name in specs.iter().flat_map(|spec| &spec.names) {
                    self.declare(info.def(name.id), Origin::Statement(stmt));
                }
            }
            StmtKind::TypeSwitch(switch) => {
                for clause in &switch.clauses {
                    self.declare(info.clause_var(clause.id), Origin::Clause(stmt, clause));
                }
            }
            _ => {}
        }
    }
}

impl<'p> Visitor<'p> for Builder<'p> {
    fn enter(&mut self, node: Node<'p>) -> bool {
        let id = id_of(node);
        if id.index() >= self.tree.contexts.len() {
            self.tree.contexts.resize(id.index() + 1, Context::default());
        }
        self.tree.contexts[id.index()] = self.inside;
        self.tree.nodes.push(node);
        match node {
            Node::Expr(_) if self.tree.info.mode(id) == Mode::Type => return false,
            Node::Expr(expr) => self.enter_expr(expr),
            Node::Stmt(stmt) => self.enter_stmt(stmt),
        }
        self.inside.parent = Some(node);
        true
    }

    fn leave(&mut self, node: Node<'p>) {
        self.inside = self.tree.context(id_of(node));
    }
}
