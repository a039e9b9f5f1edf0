//! What ids stand for. The modules of sibling planners share one set of tables, and so can share code.
//!
//! Ids then depend on thread timing, so nothing that a run shows may be ordered by them.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use cranelift_entity::EntityRef;
use hashbrown::HashMap;
use zhbox_frontend::{ObjectId, PackageId, Span, Symbol, TypeId};

use super::{Flag, Origin};
use crate::mir::{Func, FuncInfo, Function, Global, GlobalData, Selector, Site, SiteData};
use crate::rules::Memo;

#[derive(Default)]
pub(crate) struct Tables {
    pub(super) funcs: Table<Func, FuncData>,
    pub(super) globals: Table<Global, GlobalData>,
    pub(super) sites: Table<Site, SiteData>,
    pub(super) selectors: Table<Selector, (Symbol, Option<PackageId>)>,
    /// How many sites have been given a slot, which numbers them.
    pub(super) slot_sites: AtomicU64,
    index: Mutex<Index>,
}

/// The ids that have been given out, by what they stand for.
#[derive(Default)]
pub(super) struct Index {
    /// First the converted functions, and then the hand-owned. A rule may make a function the one or the other.
    pub funcs: [HashMap<Origin, Func>; 2],
    pub globals: HashMap<ObjectId, Global>,
    pub flags: HashMap<Flag, Global>,
    pub selectors: HashMap<(Symbol, Option<PackageId>), Selector>,
}

pub(super) struct FuncData {
    pub info: FuncInfo,
    pub code: Code,
}

pub(super) enum Code {
    /// It is lowered on first need, and again for rules that would make it another.
    Lazy(Origin, Arc<Memo<Lowered>>),
    /// It belongs to one version of its parent.
    Nested(OnceLock<Arc<Function>>),
}

/// All that comes of lowering a function.
pub(crate) struct Lowered {
    pub function: Arc<Function>,
    /// Where its source assigns a type to an interface.
    pub pairs: Vec<(Span, TypeId, TypeId)>,
}

/// A `PrimaryMap` that grows through `&self`.
pub(super) struct Table<K, V>(boxcar::Vec<V>, std::marker::PhantomData<K>);

impl Tables {
    pub(super) fn index(&self) -> MutexGuard<'_, Index> {
        self.index.lock().expect("no holder panics")
    }
}

impl Drop for Tables {
    /// Nobody need wait while a program's code is freed.
    fn drop(&mut self) {
        let code = (std::mem::take(&mut self.funcs), std::mem::take(&mut self.sites));
        rayon::spawn(move || drop(code));
    }
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Table(boxcar::Vec::new(), Default::default())
    }
}

impl<K: EntityRef, V> Table<K, V> {
    pub fn push(&self, value: V) -> K {
        K::new(self.0.push(value))
    }
}

impl<K: EntityRef, V> std::ops::Index<K> for Table<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        &self.0[key.index()]
    }
}
