//! The regular expression with which a user chooses functions.

use zhbox_vm::Regexp;

use crate::Error;

/// Compiles the value of `--func`.
pub(crate) fn compile(pattern: &str) -> Result<Regexp, Error> {
    Regexp::new(pattern)
        .map_err(|error| Error::Usage(format!("`{pattern}` is not a regular expression: {error}")))
}
