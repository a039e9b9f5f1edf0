//! Checks the Go names in a rules file, so that a misspelt one cannot pass for a change that saves nothing.

use zhbox_frontend::{FuncId, PackageId, Program};
use zhbox_ir::plan::{Ownership, Planner, Subject, Unit};
use zhbox_ir::rules::{Forced, ForcedVerdict, FuncName, Refinement, RuleSet, covers};

use crate::{Error, Session, Source, did_you_mean};

impl Session {
    /// Checks each package, function and variable that `rules` name. A package that exists but is no part of
    /// `program` is fine, since one file may serve many programs. Each assumption gets a note.
    pub(crate) fn check_names(&self, program: &Program, rules: &RuleSet) -> Result<(), Error> {
        let check = |refinement: &Refinement| match refinement {
            Refinement::Limit(limit) => self.check_places(program, &limit.packages, &limit.functions),
            Refinement::Assume(assumption) => {
                assumption.ty.iter().try_for_each(|ty| check_type(program, ty))?;
                self.check_places(program, &assumption.packages, &assumption.functions)?;
                (self.options().notes)(&format!("{assumption}; nothing verifies that"));
                Ok(())
            }
            Refinement::Force(forced) => match self.function(program, &forced.function)? {
                Some(func) => check_forced(&self.planner_under(program, rules), func, forced),
                None => Ok(()),
            },
            Refinement::Edit(_) => Ok(()),
        };
        rules
            .refinements()
            .iter()
            .try_for_each(check)
            .map_err(|why| Error::Usage(format!("rules file: {why}")))
    }

    fn check_places(
        &self,
        program: &Program,
        packages: &[String],
        functions: &[FuncName],
    ) -> Result<(), String> {
        packages.iter().try_for_each(|pattern| self.check_package(program, pattern))?;
        functions.iter().try_for_each(|name| self.function(program, name).map(drop))
    }

    fn check_package(&self, program: &Program, pattern: &str) -> Result<(), String> {
        let paths = || program.packages().iter().map(|&package| &program.package(package).path);
        match paths().any(|path| covers(pattern, path)) || self.has_package(pattern) {
            true => Ok(()),
            false => {
                Err(format!("no package has the import path `{pattern}`{}", did_you_mean(pattern, paths())))
            }
        }
    }

    fn has_package(&self, pattern: &str) -> bool {
        let found = self.loader(Source::Real).targets(&[pattern.to_owned()]).unwrap_or_default();
        found.iter().any(|target| covers(pattern, &target.import_path))
    }

    /// The function that `name` means, unless its package is outside `program`.
    fn function(&self, program: &Program, name: &FuncName) -> Result<Option<FuncId>, String> {
        let is_named = |&&package: &&_| {
            let is_main =
                program.package_name(package).as_str() == "main" && program.package(package).is_root;
            name.packages().any(|path| path == program.package(package).path || path == "main" && is_main)
        };
        let packages: Vec<_> = program.packages().iter().filter(is_named).collect();
        let funcs = || packages.iter().flat_map(|&&package| program.package_funcs(package)).copied();
        let found = funcs().find(|&func| name.means(program, func));
        if found.is_some() || packages.is_empty() && name.packages().any(|path| self.has_package(path)) {
            return Ok(found);
        }
        let hint = match packages.is_empty() {
            true => "; write it as IMPORT/PATH.Func or IMPORT/PATH.Type.Method".to_owned(),
            false => did_you_mean(
                name.as_str(),
                funcs().map(|func| FuncName::of(program, func).as_str().to_owned()),
            ),
        };
        Err(format!("there is no function `{}`{hint}", name.as_str()))
    }
}

/// Checks that each `pkg.Name` in a type stands somewhere in the packages of that name, if there are any, and that
/// no type of a root lacks its package.
fn check_type(program: &Program, ty: &str) -> Result<(), String> {
    let is_apart = |c: char| !c.is_alphanumeric() && c != '_';
    let types_of = |package: PackageId| {
        let objects = program.package_objects(package).iter().filter(|&&it| program.type_spec(it).is_some());
        objects.map(|&it| program.object(it).name.as_str())
    };
    let packages = || program.packages().iter().copied();
    let is_literal = ty.contains(['{', '(']);
    for word in ty.split(|c| is_apart(c) && c != '.') {
        let Some((package, name)) = word.split_once('.') else {
            let declares =
                |&it: &PackageId| program.package(it).is_root && types_of(it).any(|name| name == word);
            match packages().find(declares).filter(|_| !is_literal) {
                Some(root) => {
                    return Err(format!(
                        "write `{word}` as `{}.{word}`",
                        program.package_name(root).as_str()
                    ));
                }
                None => continue,
            }
        };
        let named = || packages().filter(|&it| program.package_name(it).as_str() == package);
        // A type may be declared inside a function.
        let texts = named().flat_map(|it| program.package_files(it)).map(|&file| &program.file(file).text);
        if named().next().is_some() && !texts.flat_map(|text| text.split(is_apart)).any(|it| it == name) {
            let hint = did_you_mean(name, named().flat_map(types_of));
            return Err(format!("package {package} has no type `{name}`{hint}"));
        }
    }
    Ok(())
}

fn check_forced(planner: &Planner, func: FuncId, forced: &Forced) -> Result<(), String> {
    let (program, function, variable) = (planner.program(), forced.function.as_str(), &forced.variable);
    let is_replaced = program.is_replacement(func) || program.replacement_of(func).is_some();
    if is_replaced || planner.ownership(func) != Ownership::Converted {
        return Err(format!("`{function}` is written by hand in C#, so it has no verdicts to force"));
    }
    let variables = planner.variables_of(Unit::Func(func));
    let name = |topic: &zhbox_ir::plan::Topic| program.text(topic.span);
    let Some(topic) = variables.iter().find(|topic| name(topic) == variable) else {
        let hint = did_you_mean(variable, variables.iter().map(name));
        return Err(format!("`{function}` has no variable `{variable}`{hint}"));
    };
    let is_variadic = program.signature(program.func_header(func).ty).is_some_and(|it| it.variadic);
    let pack = program.body(func).vars.params.last().filter(|_| is_variadic);
    let fault = match (topic.subject, forced.verdict) {
        (Subject::Variable(_, var), _) if Some(&var) == pack => "is a variadic pack, which has no box",
        (Subject::Variable(..), ForcedVerdict::Ref) => {
            "is no pointer parameter or receiver: force `box` or `stack`"
        }
        (Subject::Param(_) | Subject::Receiver(_), ForcedVerdict::Stack) => {
            "is a pointer: force `box` or `ref`"
        }
        _ => return Ok(()),
    };
    Err(format!("`{variable}` of `{function}` {fault}"))
}
