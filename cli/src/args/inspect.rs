//! The flags of the commands that run no Go.

use clap::{Args, ValueEnum};

use super::shared::BuildFlags;

#[derive(Debug, Args)]
pub struct CheckArgs {
    /// Files, folders, import paths, ./... or std [default: .]
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Check _test.go files too
    #[arg(long)]
    pub tests: bool,
    #[command(flatten)]
    pub build: BuildFlags,
}

#[derive(Debug, Args)]
pub struct CensusArgs {
    /// Files, folders, import paths, ./... or std [default: .]
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Print a row for each verdict, in place of the totals
    #[arg(long)]
    pub table: Option<CensusTable>,
    /// Print the table with tabs between its columns
    #[arg(long, requires = "table", conflicts_with = "json")]
    pub tsv: bool,
    #[command(flatten)]
    pub build: BuildFlags,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum CensusTable {
    /// Whether each pointer parameter is lowered to `ref`
    Params,
    /// Whether each variable whose address is used reverts to the stack
    Locals,
    /// Whether each pointer method takes `ref` or needs its box
    Receivers,
    /// Whether Go keeps each allocation in the frame; needs the rule stack-slots
    Sites,
}

#[derive(Debug, Args)]
pub struct ExplainArgs {
    /// FILE:LINE, or PKG.Func, PKG.Type.Method or PKG.global; add .name for one variable of a function
    #[arg(value_name = "WHAT")]
    pub query: String,
    /// Take in _test.go files too
    #[arg(long)]
    pub tests: bool,
    #[command(flatten)]
    pub build: BuildFlags,
}

#[derive(Debug, Args)]
pub struct IrArgs {
    /// Files, folders or import paths [default: .]
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Print only the functions that match
    #[arg(long, value_name = "RE")]
    pub func: Option<String>,
    /// Take in _test.go files too
    #[arg(long)]
    pub tests: bool,
    #[command(flatten)]
    pub build: BuildFlags,
}

#[derive(Debug, Args)]
pub struct RulesArgs {
    /// Rules, or presets whose rules to describe
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// Print JSON, one rule a line
    #[arg(long)]
    pub json: bool,
    /// Print the whole manual as Markdown
    #[arg(long, conflicts_with_all = ["names", "json"])]
    pub markdown: bool,
    /// Print the operations that bills and assumptions name, as Markdown
    #[arg(long, conflicts_with_all = ["names", "json", "markdown"])]
    pub operations: bool,
}

#[derive(Debug, Args)]
pub struct EnvArgs {
    /// Print only these values
    #[arg(value_name = "NAME", value_parser = crate::commands::env::NAMES)]
    pub names: Vec<String>,
    #[command(flatten)]
    pub build: BuildFlags,
}
