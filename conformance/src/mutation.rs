//! Feeds the lexer, the parser and the checker damaged copies of Go's own test files.
//!
//! Any verdict will do. The front end fails if it panics, or reports an error that lies outside its file.

use std::fs;
use std::ops::Range;

use clap::ValueEnum;
use fastrand::Rng;
use regex_lite::Regex;
use zhbox_driver::{Error, Options};
use zhbox_frontend::{Diagnostic, GoVersion, PackageGraph, PackageSource, Program, SourceFile};

use crate::suites::guarded;

/// The folders of GOROOT that the samples come from.
const FOLDERS: [&str; 8] = [
    "test",
    "test/fixedbugs",
    "test/ken",
    "test/typeparam",
    "src/internal/types/testdata/check",
    "src/internal/types/testdata/examples",
    "src/internal/types/testdata/fixedbugs",
    "src/internal/types/testdata/spec",
];
const LONGEST_SAMPLE: usize = 16 << 10;
const MOST_EDITS: usize = 4;
/// Roughly a Go token, or a comment.
const TOKEN: &str = r#"//.*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|\d[\w.]*|\w+|[-+*/%&|^<>=!:.]+|\S"#;
const KEYWORDS: &str = "break case chan const continue default defer else fallthrough for func go goto if import \
    interface map package range return select struct switch type var";
/// What is hard for a lexer.
const FRAGMENTS: [&str; 24] = [
    "\"",
    "'",
    "`",
    "\\",
    "\\u",
    "\\x",
    "\\7",
    "/*",
    "*/",
    "//",
    "\n",
    "\r",
    "\0",
    "\u{feff}",
    "é",
    "世",
    "0x",
    "0b",
    "_",
    "e+",
    "p-",
    ".",
    "9999999999999999999999",
    "\n//line a.go:",
];

/// A stage of the front end. Each gets the damage that is likeliest to get past those before it.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Stage {
    /// Characters are inserted and removed
    Lexer,
    /// Runs of tokens are removed, or replaced by others from any sample
    Parser,
    /// Names, literals and lines are replaced by others from the same sample
    Checker,
}

/// The files that are damaged.
pub struct Samples(Vec<Sample>);

struct Sample {
    text: String,
    tokens: Vec<Range<usize>>,
}

impl Samples {
    /// The small files of the default Go release that import nothing, or only `unsafe`.
    pub fn read() -> Result<Samples, Error> {
        let goroot = Options::default().toolchain(None, &|_| {})?.goroot;
        let entries = FOLDERS.iter().flat_map(|folder| fs::read_dir(goroot.join(folder))).flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "go"));
        paths.sort();
        let stands_alone = |text: &String| {
            text.len() <= LONGEST_SAMPLE && !text.replace("import \"unsafe\"", "").contains("\nimport")
        };
        let texts = paths.iter().flat_map(fs::read_to_string).filter(stands_alone);
        let token = Regex::new(TOKEN).expect("the pattern is valid");
        let tokens = |text: &str| {
            let found = token.find_iter(text).filter(|it| !matches!(it.as_str().get(..2), Some("//" | "/*")));
            found.map(|it| it.range()).collect()
        };
        let samples = texts.map(|text| Sample { tokens: tokens(&text), text });
        let samples: Vec<Sample> = samples.filter(|sample| !sample.tokens.is_empty()).collect();
        if samples.is_empty() {
            return Err(Error::Usage(format!("{} has no test files", goroot.display())));
        }
        Ok(Samples(samples))
    }

    /// The damaged file that `seed` stands for.
    pub fn mutant(&self, stage: Stage, seed: u64) -> String {
        let rng = &mut Rng::with_seed(seed);
        let sample = pick(&self.0, rng);
        let mut edits: Vec<_> =
            (0..rng.usize(1..=MOST_EDITS)).map(|_| self.edit(sample, stage, rng)).collect();
        edits.sort_by_key(|(range, _)| range.start);
        let (mut mutant, mut copied) = (String::new(), 0);
        for (range, replacement) in edits {
            if range.start >= copied {
                mutant.extend([&sample.text[copied..range.start], replacement]);
                copied = range.end;
            }
        }
        mutant + &sample.text[copied..]
    }

    /// A part of `sample`, and what takes its place.
    fn edit<'s>(&'s self, sample: &'s Sample, stage: Stage, rng: &mut Rng) -> (Range<usize>, &'s str) {
        let text = &sample.text;
        match (stage, rng.u8(..4)) {
            (Stage::Lexer, _) => {
                let start = text.floor_char_boundary(rng.usize(..=text.len()));
                (start..text.floor_char_boundary(start + rng.usize(..3)), pick::<&str>(&FRAGMENTS, rng))
            }
            (Stage::Parser, 0) => (sample.run(rng), ""),
            (Stage::Parser, _) => {
                let donor = pick(&self.0, rng);
                (sample.run(rng), &donor.text[donor.run(rng)])
            }
            (Stage::Checker, 0) => (sample.line(rng), &text[sample.line(rng)]),
            (Stage::Checker, _) => (sample.operand(rng), &text[sample.operand(rng)]),
        }
    }
}

impl Sample {
    /// A few tokens in a row.
    fn run(&self, rng: &mut Rng) -> Range<usize> {
        let rest = &self.tokens[rng.usize(..self.tokens.len())..];
        rest[0].start..pick(&rest[..rest.len().min(MOST_EDITS)], rng).end
    }

    fn line(&self, rng: &mut Rng) -> Range<usize> {
        let at = pick(&self.tokens, rng).start;
        let start = self.text[..at].rfind('\n').map_or(0, |end| end + 1);
        start..self.text[at..].find('\n').map_or(self.text.len(), |length| at + length)
    }

    /// A name or a literal, if one follows a token chosen at random.
    fn operand(&self, rng: &mut Rng) -> Range<usize> {
        let rest = &self.tokens[rng.usize(..self.tokens.len())..];
        let is_operand = |token: &&Range<usize>| {
            let text = &self.text[(*token).clone()];
            text.starts_with(|c: char| matches!(c, '"' | '_') || c.is_alphanumeric())
                && KEYWORDS.split(' ').all(|keyword| keyword != text)
        };
        rest.iter().find(is_operand).unwrap_or(&rest[0]).clone()
    }
}

/// Lexes, parses and checks `text`, and says what went wrong with zhbox if anything did.
pub fn front_end_survives(text: &str) -> Result<(), String> {
    let errors = guarded(|| Ok(check(text)))?;
    match errors.iter().find(|error| text.get(error.span.start as usize..error.span.end as usize).is_none()) {
        Some(error) => Err(format!("`{}` is reported outside the file, at {:?}", error.message, error.span)),
        None => Ok(()),
    }
}

fn pick<'a, T>(items: &'a [T], rng: &mut Rng) -> &'a T {
    &items[rng.usize(..items.len())]
}

fn check(text: &str) -> Vec<Diagnostic> {
    let file = SourceFile { path: "a.go".into(), text: text.to_owned().into(), ..SourceFile::default() };
    let package = PackageSource {
        path: "p".into(),
        version: GoVersion::LATEST,
        files: vec![file],
        ..Default::default()
    };
    let program = Program::new(PackageGraph { packages: vec![package] }, Default::default());
    let errors = program.check_all();
    errors.iter().for_each(|error| _ = program.position(error.span));
    errors
}
