//! The files that users keep or ask for. Every one is written through [`write`] or [`update`], after
//! [`check_outputs`] has passed its name.

mod clash;
mod comments;
mod store;

use serde::Deserialize;
use serde::de::DeserializeOwned;

pub use self::clash::check_outputs;
pub(crate) use self::comments::with_comments_of;
pub use self::store::{update, write};

/// Reads a file that starts with `format = N`, for an N up to `latest`. That is checked first, since a later
/// format may have keys that this one would refuse.
pub(crate) fn parse_versioned<T: DeserializeOwned>(text: &str, latest: u32) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        format: Option<u32>,
    }
    let Versioned { format } = toml::from_str(text).map_err(|error| error.to_string())?;
    match format {
        Some(format) if (1..=latest).contains(&format) => {
            toml::from_str(text).map_err(|error| error.to_string())
        }
        Some(format) => Err(format!("it has format {format}, and this zhbox reads format {latest}")),
        None => Err(format!("it must start with `format = {latest}`")),
    }
}
