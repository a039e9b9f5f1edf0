//! Runs the `zhbox` binary on the scripts in `cases/`.
//!
//! A script is commands and checks, then files, each after a line `-- NAME --`:
//!
//! | Line | Meaning |
//! | --- | --- |
//! | `STATUS zhbox ARGS` | Runs zhbox, which must exit so. `go ARGS` runs the toolchain's `go` |
//! | `> TEXT`, `2> TEXT` | The text comes next, sooner or later, on standard output or error |
//! | `! TEXT` | The text is on neither |
//! | `cat NAME` | Takes a file's text as the output |
//! | `cp FROM TO`, `cd DIR` | As in a shell |

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const ZHBOX: &str = env!("CARGO_BIN_EXE_zhbox");

struct Shell {
    dir: PathBuf,
    /// Standard output and standard error of the last command, and how far each has been matched.
    streams: [(String, usize); 2],
}

impl Shell {
    fn obey(&mut self, line: &str) -> Result<(), String> {
        let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
        match verb {
            "" | "#" => {}
            ">" | "2>" => {
                let (text, matched) = &mut self.streams[usize::from(verb == "2>")];
                *matched += text[*matched..].find(rest).ok_or("the text is missing")? + rest.len();
            }
            "!" if self.streams.iter().any(|(text, _)| text.contains(rest)) => {
                return Err("the text is there".into());
            }
            "!" => {}
            "cat" => {
                self.streams = [(fs::read_to_string(self.dir.join(rest)).unwrap(), 0), Default::default()]
            }
            "cp" => {
                _ = rest
                    .split_once(' ')
                    .map(|(from, to)| fs::copy(self.dir.join(from), self.dir.join(to)).unwrap())
            }
            "cd" => self.dir.push(rest),
            status => return self.run(status, rest),
        }
        Ok(())
    }

    fn run(&mut self, status: &str, command: &str) -> Result<(), String> {
        let mut words = command.split(' ');
        let program = if words.next() == Some("go") { go_command() } else { ZHBOX.into() };
        let output =
            Command::new(program).args(words).current_dir(&self.dir).stdin(Stdio::null()).output().unwrap();
        self.streams =
            [output.stdout, output.stderr].map(|bytes| (String::from_utf8_lossy(&bytes).into(), 0));
        if output.status.code() == status.parse().ok() { Ok(()) } else { Err(output.status.to_string()) }
    }
}

fn go_command() -> PathBuf {
    let goroot = Command::new(ZHBOX).args(["env", "GOROOT"]).output().unwrap().stdout;
    Path::new(String::from_utf8(goroot).unwrap().trim()).join("bin/go")
}

fn run_script(path: &Path) -> Result<(), String> {
    let text = fs::read_to_string(path).unwrap();
    let mut sections = text.split("\n-- ");
    let script = sections.next().unwrap();
    let dir = tempfile::Builder::new().prefix("zhbox é ").tempdir().unwrap();
    for (name, contents) in sections.map(|section| section.split_once(" --\n").unwrap()) {
        let file = dir.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        let contents = format!("{contents}\n");
        // A name that says so is written as Windows' editors may write it.
        let as_windows = || format!("\u{feff}{}", contents.replace('\n', "\r\n"));
        fs::write(file, if name.contains("crlf") { as_windows() } else { contents.clone() }).unwrap();
    }
    let mut shell = Shell { dir: dir.path().to_owned(), streams: Default::default() };
    (1..).zip(script.lines()).try_for_each(|(number, line)| {
        shell.obey(line).map_err(|fault| {
            let [(stdout, _), (stderr, _)] = &shell.streams;
            format!("{}:{number}: {line}: {fault}\n{stdout}{stderr}", path.display())
        })
    })
}

#[test]
fn scripts() {
    let cases = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap();
    let faults: Vec<String> = cases.filter_map(|case| run_script(&case.unwrap().path()).err()).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let dir = tempfile::tempdir().unwrap();
    let program = "package main\nimport \"os\"\nfunc main() { for { os.Stdout.WriteString(\"y\\n\") } }\n";
    fs::write(dir.path().join("yes.go"), program).unwrap();
    let mut command = Command::new(ZHBOX);
    command.args(["run", "yes.go", "--timeout", "60s"]).current_dir(&dir);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(141), &b""[..]));
}
