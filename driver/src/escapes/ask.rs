//! Runs Go's compiler for its remarks, and sorts them by package.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::process::Stdio;
use std::sync::Arc;

use zhbox_frontend::{FileId, Program};
use zhbox_ir::plan::Remarks;

use super::parts::Part;
use crate::toolchain::{Go, Overlay, Version};

/// go2cs's flags. Every package gets them, so that Go's own cache holds one build of each.
const VERDICTS: &str = "-gcflags=all=-m -d=variablemakehash=vy";
/// The same for a Go that has no buffers to log.
const VERDICTS_WITHOUT_BUFFERS: &str = "-gcflags=all=-m";
/// The named packages then also get this, which has the compiler give its reasons.
const REASONS: &str = "-gcflags=-m=2";

/// A line for each package: its name, its files if it has compiled, and any error.
const LISTING: &str = "{{.ImportPath}}\t{{if .Export}}{{join .GoFiles \"/\"}}{{end}}\t\
    {{with .Error}}{{printf \"%q\" .Err}}{{end}}";

/// What Go calls a package that is given as files.
const FILES_PACKAGE: &str = "command-line-arguments";

/// The most that a note quotes of Go's complaint.
const QUOTED_BYTES: usize = 300;

/// How to build.
pub(crate) struct Asker {
    pub go: Arc<Go>,
    pub version: Version,
    pub goos: String,
    pub tags: Vec<String>,
    pub notes: fn(&str),
    pub compiled: fn(usize, usize),
}

/// What one run of `go list` has printed.
struct Output {
    listing: String,
    /// By the package that was being compiled. Its tests' names have `[p.test]` after them.
    remarks: HashMap<String, Vec<String>>,
}

impl Asker {
    /// Whether this Go keeps a buffer for `append` in the frame.
    pub fn has_buffers(&self) -> bool {
        const FIRST_WITH_BUFFERS: u32 = 25;
        self.version.minor >= FIRST_WITH_BUFFERS
    }

    /// The remarks on each part, for [`Remarks::parse`]. The user is told why if one has none.
    pub(super) fn verdicts(&self, parts: &[Part]) -> Vec<Option<String>> {
        let mut builds = BTreeMap::<_, Vec<&Part>>::new();
        for part in parts {
            builds.entry((part.is_tests, is_loose(part).then_some(part.path))).or_default().push(part);
        }
        let mut answers = HashMap::new();
        for parts in builds.into_values() {
            let output = self.run(&parts, None);
            for part in parts {
                match output.as_ref().map_err(String::clone).and_then(|output| output.on(part)) {
                    Ok(lines) => _ = answers.insert(part.fingerprint, lines.join("\n")),
                    Err(why) => (self.notes)(&format!(
                        "Go's escape verdicts are missing, so bills that need them are in doubt: {}",
                        &why[..why.floor_char_boundary(QUOTED_BYTES)]
                    )),
                }
            }
        }
        parts.iter().map(|part| answers.remove(&part.fingerprint)).collect()
    }

    /// The lines in which Go gives its reasons for the verdicts on the part that has this file.
    pub fn reasons(&self, program: &Program, file: FileId) -> Result<Vec<String>, String> {
        let part = Part::of(program, file);
        self.run(&[&part], Some(REASONS))?.on(&part)
    }

    /// Compiles parts that are all tests or all not, and of which only a lone one can be loose.
    fn run(&self, parts: &[&Part], flag: Option<&str>) -> Result<Output, String> {
        let (first, mut overlay) = (parts[0], Overlay::default());
        let dir = if is_loose(first) { first.dir } else { self.go.home() };
        let mut command = self.go.build(&["list"], dir, &mut overlay)?;
        command.envs([("GOOS", &*self.goos), ("GOARCH", "amd64")]);
        command.args(["-e", "-export", "-trimpath", "-pgo=off", "-buildvcs=false", "-f", LISTING]);
        command.arg(if self.has_buffers() { VERDICTS } else { VERDICTS_WITHOUT_BUFFERS }).args(flag);
        command.args(["-tags", &self.tags.join(",")]).args(first.is_tests.then_some("-test")).arg("--");
        match is_loose(first) {
            true => command.args(&first.file_names),
            false => command.args(parts.iter().map(|part| part.path)),
        };
        let mut attempt = || -> io::Result<_> {
            let (mut file, mut listing) = (tempfile::tempfile()?, String::new());
            let mut child =
                command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(Stdio::piped()).spawn()?;
            let remarks = self.read_remarks(child.stderr.take().expect("it is piped"), parts.len());
            let status = child.wait()?;
            file.rewind()?;
            file.read_to_string(&mut listing)?;
            Ok((status, Output { listing, remarks: remarks? }))
        };
        match attempt().map_err(|error| format!("cannot run go: {error}"))? {
            (status, output) if status.success() => Ok(output),
            (status, output) => {
                Err(output.remarks.get("").map_or(format!("go ended with {status}"), |it| it.join(" ")))
            }
        }
    }

    /// What comes before any package's heading is filed under the empty name.
    fn read_remarks(&self, stream: impl Read, packages: usize) -> io::Result<HashMap<String, Vec<String>>> {
        let (mut remarks, mut package) = (HashMap::<_, Vec<_>>::new(), String::new());
        (self.compiled)(0, packages);
        let read = BufReader::new(stream).split(b'\n').try_for_each(|line| {
            let line = String::from_utf8_lossy(line?.trim_ascii_end()).into_owned();
            match line.strip_prefix("# ") {
                Some(next) => {
                    (self.compiled)(remarks.len().min(packages - 1), packages);
                    package = next.to_owned();
                }
                None => remarks.entry(package.clone()).or_default().push(line),
            }
            Ok(())
        });
        (self.compiled)(packages, packages);
        read.map(|()| remarks)
    }
}

/// Whether Go knows a package only by its files.
fn is_loose(part: &Part) -> bool {
    part.path == FILES_PACKAGE || part.path.starts_with("_/")
}

impl Output {
    /// The remarks on a part's own files, each of which is named without its folder.
    fn on(&self, part: &Part) -> Result<Vec<String>, String> {
        let path = if is_loose(part) { FILES_PACKAGE } else { part.path };
        let names = match part.is_tests {
            true => vec![format!("{path} [{path}.test]"), format!("{path}_test [{path}.test]")],
            false => vec![path.to_owned()],
        };
        let is_own = |file: &str| file.ends_with("_test.go") == part.is_tests;
        let mut lines = Vec::new();
        for listed in self.listing.lines().map(|line| Vec::from_iter(line.splitn(3, '\t'))) {
            let [name, files, error] = listed[..] else { continue };
            if !names.iter().any(|it| it == name) {
                continue;
            } else if files.is_empty() {
                // A failed compilation's output has its remarks too, and ends with the error or with a crash's trace.
                let all = error.trim_matches('"').split("\\n").filter(|line| !line.is_empty());
                let complaint = all.clone().find(|line| line.contains("compiler error")).or(all.last());
                return Err(format!("go cannot compile {name}: {}", complaint.unwrap_or("an import fails")));
            }
            let files = files.split('/').filter(|file| is_own(file));
            lines.extend(files.map(|file| format!("{file}:0:0: {}", Remarks::COMPILED)));
            let remarks =
                self.remarks.get(name).into_iter().flatten().filter_map(|line| in_folder(line, path));
            lines.extend(remarks.filter(|line| Remarks::split(line).is_some_and(|(file, ..)| is_own(file))));
        }
        if lines.is_empty() { Err(format!("go does not build {path}")) } else { Ok(lines) }
    }
}

/// A remark without its folder, if that is the package's. Instances of another's generic code have remarks too.
fn in_folder(line: &str, package: &str) -> Option<String> {
    // An inlined copy's line has a chain of positions.
    let line = match line.strip_prefix("variablemake triggered ") {
        Some(rest) => {
            format!("{}: {}", rest.rsplit_once(' ').filter(|it| !it.0.contains(';'))?.0, Remarks::CONSIDERED)
        }
        None => line.to_owned(),
    };
    let file = Remarks::split(&line)?.0;
    let start = file.rfind(['/', '\\']).map_or(0, |slash| slash + 1);
    // Under `-trimpath`, a module's version follows its path.
    let elements = file[..start].split_terminator(['/', '\\']).map(|it| it.split('@').next().unwrap_or(it));
    let is_own = elements.clone().eq(package.split('/')) || elements.clone().all(|it| it == ".");
    is_own.then(|| line[start..].to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_remarks_on_the_package_s_own_files_are_kept() {
        let kept = |line| in_folder(line, "example.com/m/sort");
        assert_eq!(
            kept("example.com/m@v1.2.0/sort/a.go:1:2: x / y escapes to heap").unwrap(),
            "a.go:1:2: x / y escapes to heap"
        );
        assert_eq!(kept("variablemake triggered ./a.go:3:4 0101").unwrap(), "a.go:3:4: considered");
        assert_eq!(kept("variablemake triggered ./a.go:3:4; ./a.go:5:6 0101"), None);
        assert_eq!(kept("slices/a.go:1:2: moved to heap: x"), None);
    }
}
