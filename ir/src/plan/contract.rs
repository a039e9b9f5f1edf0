//! What a package tells its importers: which receivers and parameters of its exported functions take `ref`.

use zhbox_frontend::{FuncId, PackageId};

use super::borrowing::func_of;
use super::{Param, Planner, Receiver, Subject};
use crate::Rule;

/// One pointer of an exported signature, and whether the package's records say that it takes a `ref`.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    pub func: FuncId,
    /// The parameter's index, or `None` for the receiver.
    pub index: Option<usize>,
    pub is_published: bool,
}

impl Planner<'_> {
    /// The pointers that the contract covers in a package. There are none without `contract`.
    pub fn records(&self, package: PackageId) -> Vec<Record> {
        // A bodiless declaration only forwards to a function that has records of its own.
        let is_emitted = |func| self.program.func_decl(func).body.is_some() || self.is_storage_leaf(func);
        let is_covered = |&&func: &&FuncId| {
            self.rules.has(Rule::Contract) && self.is_exported_code(func) && is_emitted(func)
        };
        let mut records = Vec::new();
        for &func in self.program.package_funcs(package).iter().filter(is_covered) {
            if self.receiver(func) != Receiver::Value {
                let is_published = self.is_promised(func)
                    || self.takes_ref_receiver(func) && !self.rules.has(Rule::MissingContract);
                records.push(Record { func, index: None, is_published });
            }
            let params =
                self.program.signature(self.program.func_header(func).ty).map_or(&[][..], |it| &it.params);
            let pointers = (0..params.len()).filter(|&index| self.program.pointee(params[index]).is_some());
            records.extend(pointers.map(|index| Record {
                func,
                index: Some(index),
                is_published: self.takes_ref(func, index),
            }));
        }
        records
    }

    /// Whether a record promises importers a primary that no analysis has chosen.
    pub(super) fn is_promised(&self, method: FuncId) -> bool {
        let is_listed = || self.rules.has(Rule::BindPublished) && self.is_listed_method("primary", method);
        !self.rules.has(Rule::MissingContract)
            && self.is_exported_code(method)
            && (self.rules.has(Rule::StaleContract) || is_listed())
    }

    /// Whether importers learn of the primary of a receiver or parameter, should it get one.
    pub(super) fn is_publishable(&self, slot: Subject) -> bool {
        let is_lost = self.rules.has(Rule::MissingContract) && !matches!(slot, Subject::Param(Param { .. }));
        self.rules.has(Rule::Contract) && !is_lost && self.is_exported_code(func_of(slot))
    }

    fn is_exported_code(&self, func: FuncId) -> bool {
        let declared = self.program.func(func);
        declared.name.is_exported() && self.is_production(declared.file)
    }
}
