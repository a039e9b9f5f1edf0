//! Runs the examples of the manual: each `console` block of the README and of `docs/`.
//!
//! A page's blocks run in order, in one copy of `docs/example`. A line that starts with `$` is a command, which
//! must not be refused. The lines after it must appear in its output, in order, apart from spacing. A line
//! that ends with `…` need only start a line.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Shell;

fn files_in(dir: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file())
}

fn respaced(line: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn run_example(shell: &mut Shell, example: &str) -> Result<(), String> {
    let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
    let ending = shell.run("0", command);
    let [(stdout, _), (stderr, _)] = &shell.streams;
    let printed = format!("{stderr}{stdout}");
    if ending.is_err_and(|status| !status.ends_with(": 1")) {
        return Err(format!("$ {command} is refused\n{printed}"));
    }
    let mut lines = printed.lines().map(respaced);
    let mut is_printed = |wanted: &String| match wanted.strip_suffix('…') {
        Some(start) => start.is_empty() || lines.any(|line| line.starts_with(start.trim_end())),
        None => lines.any(|line| line == *wanted),
    };
    match shown.lines().map(respaced).find(|wanted| !wanted.is_empty() && !is_printed(wanted)) {
        Some(missing) => Err(format!("$ {command} does not print\n{missing}\nbut\n{printed}")),
        None => Ok(()),
    }
}

#[test]
fn the_examples_print_what_the_manual_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let (mut count, mut faults) = (0, Vec::new());
    for page in files_in(&root.join("docs")).chain([root.join("README.md")]) {
        if page.extension().is_none_or(|extension| extension != "md") {
            continue;
        }
        let dir = tempfile::tempdir().unwrap();
        for file in files_in(&root.join("docs/example")) {
            fs::copy(&file, dir.path().join(file.file_name().unwrap())).unwrap();
        }
        let mut shell = Shell { dir: dir.path().to_owned(), ..Shell::default() };
        let text = fs::read_to_string(&page).unwrap().replace('\r', "");
        let blocks = text.split("```console").skip(1).filter_map(|rest| rest.split("\n```").next());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            count += 1;
            faults
                .extend(run_example(&mut shell, example).err().map(|it| format!("{}: {it}", page.display())));
        }
    }
    assert!(count > 0 && faults.is_empty(), "{}", faults.join("\n\n"));
}
