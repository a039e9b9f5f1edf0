//! The display classes and delegates that the C# compiler makes for a unit's lambdas, in a release build.
//!
//! Each scope with captured variables has an environment. It is a struct, and free, if only local functions
//! that never become delegates use it. A class links to the next class out if a lambda needs to go further,
//! and is merged into that one if the same lambdas use both and it is entered no more often.

use std::collections::BTreeSet;

use hashbrown::{HashMap, HashSet};
use zhbox_frontend::ObjectId;
use zhbox_frontend::ast::StmtKind;

use super::captures::{Form, Site};
use super::scopes::{ScopeId, ScopeKind, Scopes};
use super::tree::Tree;
use super::{BodyPlan, CaptureMode, Delegate, DisplayClass, Lambda, constants};
use crate::mir::Member;

/// The captured variables of one scope.
#[derive(Default)]
struct Environment {
    members: Vec<Member>,
    /// The sites that use it, directly or through the links of inner classes.
    users: BTreeSet<usize>,
    is_class: bool,
    links_to_parent: bool,
    caches: usize,
}

/// A C# variable: a Go variable, or the snapshot of it that a site takes.
type Holder = (ObjectId, Option<usize>);

struct Conversion<'a, 'p> {
    tree: &'a Tree<'p>,
    sites: &'a [Site<'p>],
    scopes: Scopes,
    /// By scope.
    environments: Vec<Environment>,
    /// The scopes that declare anything. The others do not exist for the compiler.
    occupied: HashSet<ScopeId>,
    /// By site, the scopes whose environments it uses.
    used: Vec<BTreeSet<ScopeId>>,
    /// The local functions that a snapshot turns into delegates.
    converted: HashSet<ObjectId>,
}

/// Records the lambdas and display classes in a plan that has its boxes and loop variables.
pub(super) fn plan<'p>(tree: &Tree<'p>, sites: &[Site<'p>], plan: &mut BodyPlan) {
    if sites.is_empty() {
        return;
    }
    let scopes = Scopes::new(tree);
    let mut conversion = Conversion {
        tree,
        sites,
        environments: scopes.all.iter().map(|_| Environment::default()).collect(),
        scopes,
        occupied: HashSet::new(),
        used: vec![BTreeSet::new(); sites.len()],
        converted: HashSet::new(),
    };
    conversion.fill_environments(plan);
    conversion.link_environments();
    conversion.merge_environments();
    for (index, site) in sites.iter().enumerate().filter(|(_, site)| site.form != Form::MethodGroup) {
        let lambda = Lambda { delegate: conversion.delegate(index), captures: site.captures.clone() };
        plan.lambdas.insert(site.node, lambda);
    }
    conversion.record_classes(plan);
}

impl Conversion<'_, '_> {
    fn fill_environments(&mut self, plan: &mut BodyPlan) {
        let (tree, sites) = (self.tree, self.sites);
        let homes = tree.variables.iter().map(|var| (var.object, self.scopes.of_variable(tree, plan, var)));
        let homes: HashMap<_, _> = homes.collect();
        let local = |site: &Site| if let Form::LocalFunction(var) = site.form { Some(var) } else { None };
        let local_functions: HashSet<_> = sites.iter().filter_map(local).collect();
        self.occupied
            .extend(homes.iter().filter(|(var, _)| !local_functions.contains(*var)).map(|(_, &home)| home));
        let mut snapshots = HashMap::<(ObjectId, usize), Option<usize>>::new();
        let mut held = HashSet::<Holder>::new();
        for (index, site) in sites.iter().enumerate() {
            for capture in &site.captures {
                let var = capture.var;
                let inherited =
                    site.parent.and_then(|parent| snapshots.get(&(var, parent)).copied().flatten());
                let snapshot = if capture.mode == CaptureMode::Snapshot { Some(index) } else { inherited };
                snapshots.insert((var, index), snapshot);
                let taker = snapshot.and_then(|taker| sites[taker].statement);
                let scope = taker.map_or(homes[&var], |stmt| self.scopes.of_snapshots_for(stmt));
                self.occupied.insert(scope);
                if let (Some(stmt), None, true) = (taker, inherited, local_functions.contains(&var)) {
                    self.converted.insert(var);
                    plan.delegates.entry(stmt.id).or_default().push(site.span);
                }
                if site.form == Form::MethodGroup {
                    continue;
                }
                self.used[index].insert(scope);
                self.environments[scope].users.insert(index);
                if held.insert((var, snapshot)) {
                    let is_box = snapshot.is_none() && plan.is_boxed(var);
                    let member =
                        if is_box { Member::Reference } else { Member::Value(tree.program.object_type(var)) };
                    self.environments[scope].members.push(member);
                }
            }
        }
        self.capture_constants();
        let is_delegate = |&site: &usize| {
            !sites[site].is_in_frame && local(&sites[site]).is_none_or(|var| self.converted.contains(&var))
        };
        self.environments.iter_mut().for_each(|it| it.is_class = it.users.iter().any(is_delegate));
    }

    fn capture_constants(&mut self) {
        for constant in constants::held_in_variables(self.tree) {
            let scope = self.scopes.of_expressions_in(Some(constant.declaration));
            let captures = |site: &Site| {
                site.form != Form::MethodGroup
                    && !site.span.contains(constant.declaration.span)
                    && constant.mentions.iter().any(|&mention| site.span.contains(mention))
            };
            let users: Vec<_> = (0..self.sites.len()).filter(|&site| captures(&self.sites[site])).collect();
            self.occupied.insert(scope);
            if !users.is_empty() {
                self.environments[scope].members.extend(constant.fields.into_iter().map(Member::Value));
            }
            users.iter().for_each(|&user| _ = self.used[user].insert(scope));
            self.environments[scope].users.extend(users);
        }
    }

    /// A scope and those around it.
    fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes.all[scope].parent)
    }

    fn class_around(&self, scope: ScopeId) -> Option<ScopeId> {
        self.outwards(scope).skip(1).find(|&outer| self.environments[outer].is_class)
    }

    /// The innermost class that a site uses: its code is a method of that class.
    fn home(&self, site: usize) -> Option<ScopeId> {
        self.used[site].iter().rev().copied().find(|&scope| self.environments[scope].is_class)
    }

    fn link_environments(&mut self) {
        for site in 0..self.sites.len() {
            let (Some(mut inner), Some(&outermost)) = (self.home(site), self.used[site].first()) else {
                continue;
            };
            while let Some(outer) = self.class_around(inner).filter(|&outer| outer >= outermost) {
                self.environments[inner].links_to_parent = true;
                inner = outer;
            }
        }
        for scope in (0..self.environments.len()).rev() {
            if let Some(outer) = self.class_around(scope).filter(|_| self.environments[scope].links_to_parent)
            {
                let users = self.environments[scope].users.clone();
                self.environments[outer].users.extend(users);
            }
        }
    }

    fn merge_environments(&mut self) {
        for scope in 0..self.environments.len() {
            let Some(outer) = self.environments[scope].is_class.then(|| self.class_around(scope)).flatten()
            else {
                continue;
            };
            let mut between = self.outwards(scope).take_while(|&it| it != outer);
            let is_entered_once = between.all(|it| self.scopes.all[it].kind == ScopeKind::Block);
            drop(between);
            if is_entered_once && self.environments[scope].users == self.environments[outer].users {
                let merged = std::mem::take(&mut self.environments[scope]);
                self.environments[outer].members.extend(merged.members);
                for user in merged.users {
                    if self.used[user].remove(&scope) {
                        self.used[user].insert(outer);
                    }
                }
            }
        }
    }

    /// A delegate is cached in its class if a loop or a lambda, and some scope, lies between the two.
    fn delegate(&mut self, index: usize) -> Delegate {
        let site = &self.sites[index];
        let home = match self.home(index) {
            _ if site.is_in_frame || matches!(site.form, Form::LocalFunction(_)) => {
                return Delegate::LocalFunction;
            }
            None => return Delegate::Static,
            Some(home) => home,
        };
        let start = self.scopes.of_expressions_in(site.statement);
        let between =
            || self.outwards(start).take_while(|&it| it != home).map(|it| (it, self.scopes.all[it].kind));
        let mut around = std::iter::successors(site.parent, |&outer| self.sites[outer].parent);
        let in_lambda = around.any(|outer| {
            let Site { form, node, .. } = self.sites[outer];
            form == Form::Literal && between().any(|(_, kind)| kind == ScopeKind::Function(Some(node)))
        });
        // The operand of a `foreach` is in the loop as C# sees it, and in the scope of its enumerator.
        let is_ranged = site.statement.is_some_and(|stmt| matches!(stmt.kind, StmtKind::Range(_)));
        let in_loop = is_ranged || between().any(|(_, kind)| kind == ScopeKind::Iteration);
        let has_scope = is_ranged
            || between()
                .any(|(it, kind)| self.occupied.contains(&it) || matches!(kind, ScopeKind::Function(_)));
        if !(has_scope && (in_loop || in_lambda)) {
            return Delegate::Fresh;
        }
        self.environments[home].caches += 1;
        Delegate::Cached { class: home, slot: self.environments[home].caches - 1 }
    }

    fn record_classes(self, plan: &mut BodyPlan) {
        for (id, (environment, scope)) in self.environments.into_iter().zip(&self.scopes.all).enumerate() {
            let Environment { mut members, users, is_class: true, links_to_parent, caches } = environment
            else {
                continue;
            };
            let (Some(first), Some(&user)) = (scope.first, users.first()) else { continue };
            members.extend(std::iter::repeat_n(Member::Reference, usize::from(links_to_parent) + caches));
            let lambdas = users.iter().map(|&user| self.sites[user].node).collect();
            let class = DisplayClass { span: self.sites[user].span, members, id, caches, lambdas };
            plan.display_classes.entry(first).or_default().push(class);
        }
    }
}
