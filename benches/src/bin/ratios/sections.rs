//! What is timed, and the table that each comparison makes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use zhbox_benches::programs_dir;

use crate::bench::{Bench, Fallible, Usage};

/// The statuses of `timeout` when time runs out, and when there is no such command.
const TIMED_OUT: i32 = 124;
const NOT_FOUND: i32 = 127;

/// Tests of allocations fail when converted, and some without assembly. zhbox skips those that need processes.
const TEST_STATUSES: [i32; 3] = [0, 1, 125];

/// The size of the objects of `inputs/heap`.
const NODE_BYTES: usize = 16;

/// Writes a program of a given size.
type Generator<'a> = &'a dyn Fn(usize) -> String;

fn input(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs").join(name)
}

fn heading(title: &str, columns: &[&str]) {
    println!("\n{title}\n\n| {} |\n| --- |{}", columns.join(" | "), " --: |".repeat(columns.len() - 1));
}

pub fn programs(bench: &Bench, yaegi_seconds: u32) -> Fallible<()> {
    heading("CPU time as a multiple of compiled Go's", &["Program", "Go", "`run`", "`cost`", "Yaegi"]);
    let mut folders = fs::read_dir(programs_dir())?.map(|it| Ok(it?.path())).collect::<Fallible<Vec<_>>>()?;
    folders.sort();
    let mut products = [1.0, 1.0];
    for folder in &folders {
        let (source, expected) = (folder.join("main.go"), fs::read_to_string(folder.join("expected.txt"))?);
        let seconds = |command: &mut Command| -> Fallible<f64> {
            let usage = bench.best(command, &[0])?;
            let is_right = usage.stdout.starts_with(&expected);
            is_right
                .then_some(usage.cpu)
                .ok_or_else(|| format!("{command:?} printed {}", usage.stdout).into())
        };
        let go = seconds(&mut bench.compiled("build", &source)?)?;
        let run = seconds(bench.zhbox("run").arg(&source))? / go;
        let cost = seconds(bench.zhbox("cost").arg(&source))? / go;
        let yaegi = if yaegi_seconds == 0 {
            "-".into()
        } else {
            yaegi(bench, yaegi_seconds, &source, &expected, go)?
        };
        let name = folder.file_name().unwrap_or_default().display();
        println!("| {name} | {go:.3} s | {run:.1} | {cost:.1} | {yaegi} |");
        products = [products[0] * run, products[1] * cost];
    }
    let [run, cost] = products.map(|product: f64| product.powf(1.0 / folders.len() as f64));
    println!("| geometric mean | | {run:.1} | {cost:.1} | |");
    Ok(())
}

/// Yaegi's time as a multiple of `go`. It is slow enough for one run to do.
fn yaegi(bench: &Bench, seconds: u32, source: &Path, expected: &str, go: f64) -> Fallible<String> {
    let usage =
        bench.once(Command::new("timeout").args([&seconds.to_string(), "yaegi", "run"]).arg(source))?;
    Ok(match usage.status {
        Some(0) if usage.stdout == expected => format!("{:.0}", usage.cpu / go),
        Some(TIMED_OUT) => format!("over {:.0}", usage.cpu / go),
        Some(NOT_FOUND) => "not installed".into(),
        _ => "fails".into(),
    })
}

pub fn latency(bench: &Bench) -> Fallible<()> {
    heading("Wall time beside Go's own tools", &["Job", "zhbox", "Memory", "Peer", "Peer's time", "Ratio"]);
    let row =
        |job: &str, own: &mut Command, status: i32, peer_name: &str, peer: &mut Command| -> Fallible<()> {
            let (Usage { wall, megabytes, .. }, peer) =
                (bench.best(own, &[status])?, bench.best(peer, &[0])?.wall);
            println!(
                "| {job} | {wall:.3} s | {megabytes:.0} MB | {peer_name} | {peer:.3} s | {:.2} |",
                wall / peer
            );
            Ok(())
        };
    row(
        "The nistec bill",
        &mut bench.zhbox("test crypto/internal/nistec -run TestAllocations"),
        1,
        "the compiled test",
        bench.compiled("test -c", "crypto/internal/nistec".as_ref())?.arg("-test.run=TestAllocations"),
    )?;
    let mut go_types = bench.compiled("build", &input("gotypes/main.go"))?;
    go_types.arg(&bench.goroot).args(bench.once(&mut bench.go("list std"))?.stdout.lines());
    row("`check std`", &mut bench.zhbox("check std"), 0, "go/types", &mut go_types)?;
    let hello = input("hello/main.go");
    row("Hello world", bench.zhbox("run").arg(&hello), 0, "warm `go run`", bench.go("run").arg(&hello))
}

pub fn libraries(bench: &Bench) -> Fallible<()> {
    heading(
        "CPU time of `test -short` as a multiple of the compiled tests'",
        &["Package", "Go", "`go`", "`2026-08`"],
    );
    for package in ["compress/flate", "encoding/json", "math/big", "regexp"] {
        let mut compiled = bench.compiled("test -c", package.as_ref())?;
        let go = bench
            .best(
                compiled.arg("-test.short").current_dir(bench.goroot.join("src").join(package)),
                &TEST_STATUSES,
            )?
            .cpu;
        let ratio = |rules: &str| -> Fallible<f64> {
            Ok(bench
                .best(&mut bench.zhbox(&format!("test {package} -short --rules {rules}")), &TEST_STATUSES)?
                .cpu
                / go)
        };
        println!("| {package} | {go:.2} s | {:.1} | {:.1} |", ratio("go")?, ratio("2026-08")?);
    }
    Ok(())
}

pub fn commands(bench: &Bench) -> Fallible<()> {
    heading("Each command on a small and a large input", &["Command", "Wall", "CPU", "Memory"]);
    fs::copy(input("hello/main.go"), bench.file("hello.go"))?;
    fs::copy(programs_dir().join("cache/main.go"), bench.file("cache.go"))?;
    for line in fs::read_to_string(input("commands.txt"))?.lines() {
        let statuses: &[i32] = if line.starts_with("test") { &TEST_STATUSES } else { &[0, 1] };
        let Usage { wall, cpu, megabytes, .. } = bench.best(&mut bench.zhbox(line), statuses)?;
        println!("| `{line}` | {wall:.2} s | {cpu:.2} s | {megabytes:.0} MB |");
    }
    Ok(())
}

pub fn scaling(bench: &Bench) -> Fallible<()> {
    heading("`cost` at ten times the size", &["What grows", "From", "CPU", "Growth", "Memory", "Growth"]);
    let sized = |name: &str| {
        let text = fs::read_to_string(input(name).join("main.go"));
        text.map(|text| move |size: usize| format!("{text}\nconst size = {size}\n"))
    };
    let shapes: [(&str, usize, Generator); 5] = [
        ("Functions", 2_000, &many_functions),
        ("Statements in a function", 2_000, &long_function),
        ("Live objects", 500_000, &sized("heap")?),
        ("Goroutines", 10_000, &sized("goroutines")?),
        ("Steps", 10_000_000, &sized("steps")?),
    ];
    let at = |program: Generator, size| {
        fs::write(bench.file("sized.go"), program(size))?;
        bench.best(&mut bench.zhbox("cost sized.go"), &[0])
    };
    for (name, size, program) in shapes {
        let (small, large) = (at(program, size)?, at(program, 10 * size)?);
        let time = format!("{:.2} to {:.2} s | {:.1}", small.cpu, large.cpu, large.cpu / small.cpu);
        let (less, more) = (small.megabytes, large.megabytes);
        println!("| {name} | {size} | {time} | {less:.0} to {more:.0} MB | {:.1} |", more / less);
    }
    // The peak depends on when the last collection falls, so several sizes are tried.
    let (heap, mut worst) = (sized("heap")?, 0.0);
    let empty = at(&heap, 1)?.megabytes;
    for objects in (4..=8).map(|millions| millions * 1_000_000) {
        worst =
            f64::max(worst, (at(&heap, objects)?.megabytes - empty) * 1e6 / (objects * NODE_BYTES) as f64);
    }
    println!("\nWith 4 to 8 million live objects, the heap is at most {worst:.1} times their size.");
    Ok(())
}

fn many_functions(count: usize) -> String {
    let function = |n| {
        format!("func f{n}(p *int) int {{\n\tx := *p + {n}\n\tkept = &x\n\treturn f{}(&x) % 7\n}}\n", n + 1)
    };
    let functions: String = (0..count).map(function).collect();
    format!(
        "package main\nvar kept *int\n{functions}func f{count}(p *int) int {{ return *p }}\nfunc main() {{ println(f0(new(int))) }}\n"
    )
}

fn long_function(count: usize) -> String {
    let body: String =
        (0..count).map(|n| format!("\tif x%3 == 1 {{ x += {n} }} else {{ s = append(s, x) }}\n")).collect();
    format!(
        "package main\nvar start = 1\nfunc main() {{\n\tx, s := start, []int{{}}\n{body}\tprintln(x, len(s))\n}}\n"
    )
}
