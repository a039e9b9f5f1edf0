//! `zhbox env`: the toolchain and settings that the other commands would use here.

use std::io::Write;

use serde_json::{Map, Value};
use zhbox_driver::toolchain::cache_dir;

use crate::args::EnvArgs;
use crate::report::{print_json, progress};
use crate::status::{Outcome, Status};

/// The names of the values, in the order in which they are printed.
pub const NAMES: [&str; 7] = ["GOROOT", "GOVERSION", "GOOS", "GOARCH", "GOMOD", "ZHBOX_RULES", "ZHBOX_CACHE"];

pub fn run(args: &EnvArgs) -> Outcome {
    let options = super::options(&args.build, &[])?;
    let project = options.project(&[])?;
    let toolchain = options.toolchain(Some(&project), &progress::fetch_bar())?;
    let values = [
        toolchain.goroot.display().to_string(),
        format!("go{}", toolchain.version),
        options.goos,
        "amd64".to_owned(),
        project.module.map_or(String::new(), |module| module.manifest.file.display().to_string()),
        options.rules.to_string(),
        cache_dir().unwrap_or_default().display().to_string(),
    ];
    let all: Vec<(&str, &str)> = NAMES.into_iter().zip(values.iter().map(String::as_str)).collect();
    let named = args.names.iter().filter_map(|name| all.iter().copied().find(|(known, _)| known == name));
    let chosen = if args.names.is_empty() { all.clone() } else { named.collect() };
    if args.build.json {
        print_json(
            &chosen.into_iter().map(|(name, value)| (name.into(), value.into())).collect::<Map<_, Value>>(),
        )?;
        return Ok(Status::Fine);
    }
    for (name, value) in chosen {
        let label = if args.names.is_empty() { format!("{name}=") } else { String::new() };
        writeln!(std::io::stdout(), "{label}{value}")?;
    }
    Ok(Status::Fine)
}
