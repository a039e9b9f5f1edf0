//! `//go:linkname`: the declaration that a bodiless function, or a variable, stands for.

use hashbrown::{HashMap, HashSet};
use zhbox_frontend::{FuncId, ObjectId, PackageId, Program, Symbol};

/// Every directive whose two sides are both in the program.
pub(super) struct Links {
    /// From the local name to its target.
    pulls: HashMap<ObjectId, ObjectId>,
    /// From the target to the local function that gives it a body.
    pushes: HashMap<ObjectId, ObjectId>,
    /// The functions that give their bodies to declarations in real files.
    bodies: HashSet<ObjectId>,
}

/// Real chains have two links at most; a longer one is a cycle.
const MAX_CHAIN: usize = 8;

impl Links {
    pub fn new(program: &Program) -> Self {
        let mut links = Links { pulls: HashMap::new(), pushes: HashMap::new(), bodies: Default::default() };
        // A symbol that nothing declares may still be given a body by one directive, and used by another.
        let (mut givers, mut takers) = (HashMap::new(), Vec::new());
        for &package in program.packages() {
            let files = program.package_files(package).iter();
            for linkname in files.flat_map(|&file| &program.file_ast(file).linknames) {
                let local = program.lookup(package, linkname.local.as_str());
                let Some((local, symbol)) = local.zip(linkname.target.as_deref()) else { continue };
                let gives = program.object(local).func().is_some_and(|func| has_body(program, func));
                match find(program, symbol) {
                    Some(target) if gives => _ = links.pushes.insert(target, local),
                    Some(target) => _ = links.pulls.insert(local, target),
                    None if gives => _ = givers.insert(symbol, local),
                    None => takers.push((local, symbol)),
                }
            }
        }
        links
            .pulls
            .extend(takers.into_iter().filter_map(|(local, symbol)| Some((local, *givers.get(symbol)?))));
        let is_real = |link: &(&ObjectId, _)| {
            program.object(*link.0).func().is_some_and(|it| !program.is_replacement(it))
        };
        links.bodies =
            links.pulls.iter().chain(&links.pushes).filter(is_real).map(|(_, &body)| body).collect();
        links
    }

    /// The function whose body a call of `func` runs. It is `func` if nothing supplies one.
    pub fn function(&self, program: &Program, func: FuncId) -> FuncId {
        let next = |&func: &FuncId| {
            let object = program.func(func).object;
            program.object(*self.pushes.get(&object).or_else(|| self.pulls.get(&object))?).func()
        };
        let mut chain = std::iter::successors(Some(func), next).take(MAX_CHAIN);
        chain
            .find(|&link| has_body(program, link) || program.is_replacement(link) && next(&link).is_none())
            .unwrap_or(func)
    }

    /// Whether a function gives its body to a declaration elsewhere.
    pub fn joins(&self, func: ObjectId) -> bool {
        self.bodies.contains(&func)
    }

    /// The variable whose storage `var` shares.
    pub fn variable(&self, program: &Program, var: ObjectId) -> ObjectId {
        let target = self.pulls.get(&var).filter(|&&target| program.object(target).var_kind().is_some());
        target.copied().filter(|_| program.initializer_of(var).is_none()).unwrap_or(var)
    }
}

fn has_body(program: &Program, func: FuncId) -> bool {
    program.func_decl(func).body.is_some() || program.replacement_of(func).is_some()
}

/// The object of a symbol such as `sync.runtime_Semacquire` or `time.(*Location).get`.
fn find(program: &Program, symbol: &str) -> Option<ObjectId> {
    let name_start = symbol.rfind('/').unwrap_or(0);
    let (path, name) = symbol.split_at(name_start + symbol[name_start..].find('.')?);
    // A module may hold a copy of another's package under a path of its own, as in `m/lib/golang.org/x/sys/unix`.
    let stands_for_it = |&package: &PackageId| match path {
        "main" => program.package_name(package) == Symbol::MAIN,
        _ => {
            let copy = program.package(package);
            path.contains('.')
                && !copy.is_std
                && copy.path.strip_suffix(path).is_some_and(|it| it.ends_with('/'))
        }
    };
    let package =
        program.package_by_path(path).or_else(|| program.packages().iter().copied().find(stands_for_it))?;
    let Some((receiver, method)) = name[1..].split_once('.') else {
        return program.lookup(package, &name[1..]);
    };
    let receiver = program.lookup(package, receiver.trim_matches(['(', '*', ')']))?;
    let mut methods =
        program.declared_methods(program.object_type(receiver)).iter().map(|&id| program.func(id));
    methods.find(|func| func.name.as_str() == method).map(|func| func.object)
}
