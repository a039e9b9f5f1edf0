//! Reads the roots and all that they import.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rayon::prelude::*;

use super::order::initialisation_order;
use super::package::GoFile;
use super::{LoadError, Loader, Target};
use crate::{EmbedFile, PackageGraph, PackageId, PackageSource};

pub(super) const RUNTIME: &str = "runtime";
const GENERATED_FILE: &str = "generated.go";

/// What to load.
#[derive(Debug, Clone, Copy, Default)]
pub struct Request<'a> {
    pub roots: &'a [Target],
    /// Whether the roots take in their `_test.go` files. External tests become a root `PATH_test`.
    pub with_tests: bool,
    /// The text of a file to add to the first root. It counts as a replacement.
    pub addition: Option<&'a str>,
    /// The import path and text of a main package that may import the roots. It counts as a
    /// replacement, and comes last in the graph.
    pub main: Option<(&'a str, &'a str)>,
}

/// A package whose files have been read.
pub(super) struct Node {
    target: Target,
    is_root: bool,
    files: Vec<GoFile>,
    embeds: Vec<EmbedFile>,
    /// From each path as written to the package that it means.
    imports: BTreeMap<String, Target>,
}

/// Packages by import path.
pub(super) type Nodes = BTreeMap<String, Node>;

impl Loader {
    /// Reads the packages of `request` and their dependencies.
    ///
    /// If `runtime` is replaced, it and its imports are always loaded, and come first.
    pub fn load(&self, request: &Request) -> Result<PackageGraph, LoadError> {
        let mut fresh = self.read_roots(request)?;
        let roots: HashMap<String, Target> =
            fresh.iter().map(|node| (node.target.import_path.clone(), node.target.clone())).collect();
        let mut wanted = BTreeMap::new();
        if self.config.replacements.contains_key(RUNTIME) {
            wanted.extend(self.resolve(RUNTIME, None)?.map(|target| (RUNTIME.to_owned(), target)));
        }
        let mut nodes = Nodes::new();
        while !fresh.is_empty() {
            self.resolve_imports(&mut fresh, &roots)?;
            for node in fresh {
                wanted
                    .extend(node.imports.values().map(|target| (target.import_path.clone(), target.clone())));
                nodes.insert(node.target.import_path.clone(), node);
            }
            wanted.retain(|path, _| !nodes.contains_key(path));
            fresh = in_order(std::mem::take(&mut wanted).into_par_iter().map(|(_, target)| {
                let folder =
                    self.read_folder(&target, false).map_err(|e| blame_importer(&nodes, &target, e))?;
                Node::new(target, false, folder.own)
            }))?;
        }
        nodes.values().try_for_each(|node| node.check_imports(&nodes))?;
        let order = initialisation_order(&nodes, self.config.replacements.contains_key(RUNTIME))?;
        Ok(assemble(nodes, &order))
    }

    fn read_roots(&self, request: &Request) -> Result<Vec<Node>, LoadError> {
        let mut folders =
            in_order(request.roots.par_iter().map(|root| self.read_folder(root, request.with_tests)))?;
        let generated = |path, text: &str| GoFile::built_in(path, GENERATED_FILE, text.to_owned().into());
        if let (Some(text), Some(folder)) = (request.addition, folders.first_mut()) {
            folder.own.push(generated(&request.roots[0].import_path, text));
        }
        let mut nodes = Vec::new();
        for (root, folder) in request.roots.iter().zip(folders) {
            nodes.push(Node::new(root.clone(), true, folder.own)?);
            if !folder.external_tests.is_empty() {
                let target = Target { import_path: format!("{}_test", root.import_path), ..root.clone() };
                nodes.push(Node::new(target, true, folder.external_tests)?);
            }
        }
        if let (Some((path, text)), Some(root)) = (request.main, request.roots.first()) {
            let language = self.config.version;
            let target = Target { import_path: path.to_owned(), is_std: false, language, ..root.clone() };
            nodes.push(Node::new(target, false, vec![generated(path, text)])?);
        }
        Ok(nodes)
    }

    /// Resolves the imports of `nodes`, with one run of `go list` for all that need it.
    fn resolve_imports(&self, nodes: &mut [Node], roots: &HashMap<String, Target>) -> Result<(), LoadError> {
        loop {
            let unresolved = in_order(nodes.par_iter_mut().map(|node| self.resolve_known(node, roots)))?;
            let paths: BTreeSet<&str> = unresolved.iter().flatten().map(String::as_str).collect();
            if paths.is_empty() {
                return Ok(());
            }
            self.go_list(&Vec::from_iter(paths))?;
        }
    }

    /// Resolves what it can without `go list`, and returns the other paths.
    fn resolve_known(
        &self,
        node: &mut Node,
        roots: &HashMap<String, Target>,
    ) -> Result<Vec<String>, LoadError> {
        let mut unresolved = Vec::new();
        for file in &node.files {
            for (offset, path) in &file.imports {
                if node.imports.contains_key(path) {
                    continue;
                }
                let target = match roots.get(path).filter(|root| root.is_std || !node.target.is_std) {
                    Some(root) => Some(root.clone()),
                    None => {
                        self.resolve(path, Some(&node.target)).map_err(|error| file.blame(*offset, error))?
                    }
                };
                match target {
                    Some(target) => _ = node.imports.insert(path.clone(), target),
                    None => unresolved.push(path.clone()),
                }
            }
        }
        Ok(unresolved)
    }
}

impl Node {
    fn new(target: Target, is_root: bool, files: Vec<GoFile>) -> Result<Node, LoadError> {
        let mut embeds = Vec::new();
        for file in &files {
            embeds.extend(file.embeds(&target.dir)?);
        }
        embeds.sort_by(|a, b| (&a.pattern, &a.name).cmp(&(&b.pattern, &b.name)));
        embeds.dedup_by(|a, b| (&a.pattern, &a.name) == (&b.pattern, &b.name));
        Ok(Node { target, is_root, files, embeds, imports: BTreeMap::new() })
    }

    /// Each import declaration: its file, its offset and the package that it means.
    fn import_sites(&self) -> impl Iterator<Item = (&GoFile, usize, &Target)> {
        self.files
            .iter()
            .flat_map(move |file| file.imports.iter().map(move |(at, path)| (file, *at, &self.imports[path])))
    }

    pub(super) fn dependencies(&self) -> BTreeSet<&str> {
        self.imports.values().map(|target| target.import_path.as_str()).collect()
    }

    fn check_imports(&self, nodes: &Nodes) -> Result<(), LoadError> {
        for (file, offset, target) in self.import_sites().filter(|(file, ..)| !file.source.is_replacement) {
            let path = &target.import_path;
            let message = match nodes[path].files.first() {
                _ if !target.is_visible_to(&self.target) => {
                    format!("use of internal package {path} not allowed")
                }
                Some(first) if first.package == "main" && target.dir != self.target.dir => {
                    format!("import {path:?} is a program, not an importable package")
                }
                None => format!("package {path} has only test files"),
                Some(_) => continue,
            };
            return Err(file.blame(offset, LoadError::new(message)));
        }
        Ok(())
    }

    /// Puts `error` at this package's import of `import_path`, if it has one.
    pub(super) fn blame_import(&self, import_path: &str, error: &LoadError) -> Option<LoadError> {
        let (file, offset, _) = self.import_sites().find(|(.., target)| target.import_path == import_path)?;
        Some(file.blame(offset, error.clone()))
    }
}

/// Collects so that the error reported is the first, whichever thread met one first.
fn in_order<T: Send>(
    results: impl ParallelIterator<Item = Result<T, LoadError>>,
) -> Result<Vec<T>, LoadError> {
    results.collect::<Vec<_>>().into_iter().collect()
}

fn blame_importer(nodes: &Nodes, target: &Target, error: LoadError) -> LoadError {
    let mut importers = nodes.values().filter(|_| error.blame.is_none());
    importers.find_map(|node| node.blame_import(&target.import_path, &error)).unwrap_or(error)
}

fn assemble(mut nodes: Nodes, order: &[String]) -> PackageGraph {
    let ids: HashMap<&String, PackageId> = order.iter().zip((0..).map(PackageId)).collect();
    let packages = order.iter().filter_map(|path| nodes.remove(path)).map(|node| PackageSource {
        path: node.target.import_path,
        dir: node.target.dir,
        is_std: node.target.is_std,
        is_root: node.is_root,
        version: node.target.language.into(),
        files: node.files.into_iter().map(|file| file.source).collect(),
        imports: node
            .imports
            .into_iter()
            .map(|(written, target)| (written, ids[&target.import_path]))
            .collect(),
        embeds: node.embeds,
    });
    PackageGraph { packages: packages.collect() }
}
