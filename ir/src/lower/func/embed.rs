//! `//go:embed`: filling a string, a byte slice or an `embed.FS` with files.

use std::collections::BTreeMap;

use zhbox_frontend::{EmbedFile, ObjectId, Type};

use crate::lower::prelude::*;
use crate::mir::Place;

impl<'p> Lowerer<'_, 'p> {
    /// The text of each of a variable's directives.
    pub(super) fn embed_patterns(&self, var: ObjectId) -> impl Iterator<Item = &'p str> + use<'p> {
        let directives = self.program.var_spec(var).into_iter().flat_map(|spec| &spec.directives);
        directives.filter(|directive| directive.name == "go:embed").map(|directive| directive.args.as_str())
    }

    pub(super) fn embed(&mut self, var: ObjectId, place: Place) {
        let package = self.program.object(var).package.expect("a global has one");
        let is_listed = |pattern: &str, line: &str| {
            line.split_whitespace().any(|word| word == pattern)
                || ['"', '`'].iter().any(|quote| line.contains(&format!("{quote}{pattern}{quote}")))
        };
        let is_wanted =
            |file: &&EmbedFile| self.embed_patterns(var).any(|line| is_listed(&file.pattern, line));
        let files: Vec<_> = self.program.package(package).embeds.iter().filter(is_wanted).collect();
        let first = text(files.first().map_or(&[], |file| &file.data));
        let value = match self.program.under(place.ty) {
            Type::Struct(_) => return self.embed_file_system(place, &files),
            Type::Slice(_) => self.runtime_as(place.ty, "stringToBytes", [first]),
            _ => first,
        };
        self.store(place, value);
    }

    /// Builds the list that `embed.FS` searches: files and their directories, by directory and then by name.
    fn embed_file_system(&mut self, place: Place, files: &[&EmbedFile]) {
        let split = |name: &'_ str| {
            name.rsplit_once('/')
                .map_or((".".into(), name.into()), |(dir, base)| (dir.to_owned(), base.to_owned()))
        };
        let mut entries = BTreeMap::new();
        for file in files {
            entries.insert(split(&file.name), (file.name.as_str(), &file.data[..]));
            for (end, _) in file.name.match_indices('/') {
                entries.insert(split(&file.name[..end]), (&file.name[..=end], &[][..]));
            }
        }
        let list = self.field(place, 0);
        let list_ty = self.elem(list.ty);
        let (entry_ty, count) = (self.elem(list_ty), int(entries.len() as u64));
        let data = self.new_run(entry_ty, count.clone());
        for (index, (name, contents)) in entries.into_values().enumerate() {
            let first = self.spill(data.clone());
            let entry = self.unchecked(first, int(index as u64), entry_ty);
            self.store(self.field(entry.clone(), 0), text(name.as_bytes()));
            self.store(self.field(entry, 1), text(contents));
        }
        let (slice, cell) =
            (self.sequence(list_ty, data, count.clone(), Some(count)), self.new_cell(list_ty));
        let target = self.deref(cell.clone(), list_ty);
        self.store(target, slice);
        self.store(list, cell);
    }
}
