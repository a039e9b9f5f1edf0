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
//! | `cp FROM TO`, `cd DIR`, `export NAME=VALUE` | As in a shell. In a value, `$WORK` is the script's folder |
//! | `link TARGET NAME` | Makes a symbolic link. A script that has one runs only on Unix |
//! | `input NAME` | Gives later commands this file as their standard input |
//! | `space KIB` | On Unix, holds later commands to this much address space |
//! | `same` | The last two commands printed the same bytes |
//! | `cap MIB SECONDS` | On Unix, holds later commands to this much data and CPU time |
//! | `repeat NAME TEXT N`, `grow NAME BYTES` | Makes a large file: repeats a text in it, or pads it with zeros |

mod manual;
#[cfg(unix)]
mod outputs;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

const ZHBOX: &str = env!("CARGO_BIN_EXE_zhbox");

#[derive(Default)]
struct Shell {
    dir: PathBuf,
    /// Where the script started.
    work: PathBuf,
    input: Option<PathBuf>,
    /// Standard output and standard error of the last command, and how far each has been matched.
    streams: [(String, usize); 2],
    /// Standard output of the command before.
    previous: String,
    variables: Vec<(String, String)>,
    /// Shell commands that set the caps.
    caps: Option<String>,
}

impl Shell {
    fn obey(&mut self, line: &str) -> Result<(), String> {
        let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
        let words: Vec<&str> = rest.split(' ').collect();
        let file = self.dir.join(words[0]);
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
            "cat" => self.streams = [(fs::read_to_string(file).unwrap(), 0), Default::default()],
            "cp" => _ = fs::copy(file, self.dir.join(words[1])).unwrap(),
            "export" => {
                let rest = rest.replace("$WORK", &self.work.to_string_lossy());
                self.variables.extend(rest.split_once('=').map(|(name, value)| (name.into(), value.into())))
            }
            "same" if self.previous != self.streams[0].0 => {
                return Err(format!("before it was\n{}", self.previous));
            }
            "same" => {}
            "cap" => self.caps = Some(format!("ulimit -d $(({} * 1024)); ulimit -t {}", words[0], words[1])),
            "repeat" => {
                let repeated = words[1].repeat(words[2].parse().unwrap());
                fs::write(&file, fs::read_to_string(&file).unwrap().replace(words[1], &repeated)).unwrap()
            }
            "grow" => fs::File::options()
                .write(true)
                .open(file)
                .unwrap()
                .set_len(words[1].parse().unwrap())
                .unwrap(),
            "cd" => self.dir = zhbox_frontend::loader::cleaned(&self.dir.join(rest)),
            "input" => self.input = Some(file),
            "space" => self.caps = Some(format!("ulimit -v {rest}")),
            #[cfg(unix)]
            "link" => std::os::unix::fs::symlink(file, self.dir.join(words[1])).unwrap(),
            status => return self.run(status, rest),
        }
        Ok(())
    }

    fn run(&mut self, status: &str, command: &str) -> Result<(), String> {
        let mut words = command.split(' ').map(|word| word.trim_matches('\''));
        let program = if words.next() == Some("go") { go_command() } else { ZHBOX.into() };
        let mut command = Command::new(&program);
        if let Some(caps) = self.caps.as_ref().filter(|_| cfg!(unix)) {
            command = Command::new("sh");
            command.args(["-ec", &format!("{caps}; exec \"$@\""), "sh"]).arg(program);
        }
        command.args(words).envs(self.variables.clone()).current_dir(&self.dir).env("PWD", &self.dir);
        command.stdin(
            self.input.as_ref().map_or_else(Stdio::piped, |file| fs::File::open(file).unwrap().into()),
        );
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // Its input stays open and silent, as a terminal's does.
        let _input = child.stdin.take();
        let output = child.wait_with_output().unwrap();
        self.previous = std::mem::take(&mut self.streams[0].0);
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
    if !cfg!(unix) && script.lines().any(|line| line.starts_with("link ") || line.starts_with("space ")) {
        return Ok(());
    }
    let dir = tempfile::Builder::new().prefix("zhbox é ").tempdir().unwrap();
    for (name, contents) in sections.map(|section| section.split_once(" --\n").unwrap()) {
        let file = dir.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        let contents = format!("{contents}\n");
        // A name that says so is written as Windows' editors may write it.
        let as_windows = || format!("\u{feff}{}", contents.replace('\n', "\r\n"));
        fs::write(file, if name.contains("crlf") { as_windows() } else { contents.clone() }).unwrap();
    }
    let mut shell = Shell { dir: dir.path().to_owned(), work: dir.path().to_owned(), ..Shell::default() };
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
    // A list such as `diff,lab` runs only those scripts.
    let chosen = std::env::var("ZHBOX_SCRIPTS").ok();
    let is_chosen = |path: &PathBuf| {
        chosen.as_ref().is_none_or(|it| it.split(',').any(|name| path.file_stem().unwrap() == name))
    };
    let paths = cases.map(|case| case.unwrap().path()).filter(is_chosen);
    let faults: Vec<String> = paths.filter_map(|path| run_script(&path).err()).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

/// Starts a program whose `main` has this body, and which lives in the folder.
fn start(body: &str) -> (tempfile::TempDir, Child) {
    // Go is fetched now if need be, so that the program's own run has nothing to say about that.
    go_command();
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("main.go"), format!("package main\nimport \"os\"\nfunc main() {{ {body} }}\n"))
        .unwrap();
    let mut command = Command::new(ZHBOX);
    command.args(["run", "main.go", "--timeout", "60s"]).current_dir(&dir);
    (dir, command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let (_dir, mut child) = start(r#"for { os.Stdout.WriteString("y\n") }"#);
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(141), &b""[..]));
}

#[cfg(unix)]
#[test]
fn ctrl_c_shows_where_the_program_was() {
    let (_dir, mut child) = start(r#"os.Stdout.WriteString("y"); for {}"#);
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&output.stderr).contains("main.go:3"));
}

#[test]
fn a_program_cannot_reach_a_port_of_the_host() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let dir = tempfile::tempdir().unwrap();
    let dial =
        format!(r#"_, err := net.Dial("tcp", "{}"); println(err.Error())"#, listener.local_addr().unwrap());
    fs::write(
        dir.path().join("main.go"),
        format!("package main\nimport \"net\"\nfunc main() {{ {dial} }}\n"),
    )
    .unwrap();
    let output = Command::new(ZHBOX).args(["run", "main.go"]).current_dir(&dir).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).ends_with("connection refused\n"), "{output:?}");
    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}
