//! What a run is given: its settings, and the host that receives its output.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// The settings of one run.
#[derive(Clone, Debug)]
pub struct Config {
    /// Decides scheduling, map order and randomness.
    pub seed: u64,
    pub world: World,
    /// `os.Args`, the program's name included.
    pub args: Vec<String>,
    /// The environment, as `NAME=value`.
    pub env: Vec<String>,
    /// The working directory. The process's own is never changed.
    pub directory: PathBuf,
    /// The most bytes that the heap and the stacks may hold together.
    pub max_memory: u64,
    /// The most wall-clock time that the run may take.
    pub timeout: Option<Duration>,
    /// Ends the run soon after it is set, from any thread.
    pub interrupt: Arc<AtomicBool>,
    /// Whether to optimise. It changes neither output, nor bills, nor the clock.
    pub optimize: bool,
    /// What runs optimised code. It changes nothing but speed.
    pub engine: Engine,
    /// Whether to bill all that happens from the start of `main.main` to the program's exit.
    pub bill_main: bool,
    /// Whether bills say how often each operation ran, which slows a run.
    pub count_operations: bool,
    /// Whether bills keep their items, by which they can be repriced.
    pub keeps_items: bool,
    /// What `runtime.GOROOT` returns.
    pub goroot: PathBuf,
    /// What `runtime.Version` returns, such as `go1.23.12`.
    pub go_version: String,
}

impl Default for Config {
    fn default() -> Self {
        Config {
            seed: 0,
            world: World::Virtual { identity: 0 },
            args: vec!["main".into()],
            env: Vec::new(),
            directory: ".".into(),
            max_memory: 4 << 30,
            timeout: None,
            interrupt: Arc::default(),
            optimize: true,
            engine: Engine::from_environment(),
            bill_main: false,
            count_operations: false,
            keeps_items: false,
            goroot: PathBuf::new(),
            go_version: String::new(),
        }
    }
}

impl Config {
    /// These settings with the host's clock and randomness, and so with a seed that nobody chose.
    pub fn in_host_world(self) -> Config {
        Config { seed: RandomState::new().hash_one(()), world: World::Host, ..self }
    }
}

/// Where a program's time, random bytes and process number come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum World {
    Host,
    /// They are the same in every run. Programs that run beside each other differ in `identity`, which varies the
    /// last two, so that they choose different names for their files.
    Virtual {
        identity: u64,
    },
}

impl World {
    /// The virtual world of the program with this name.
    pub fn of(name: &str) -> World {
        let identity = name.bytes().fold(0, |hash, byte| crate::types::hash_word(hash, byte.into()));
        World::Virtual { identity }
    }
}

/// The ways to run bytecode. Tests hold each to the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// The interpreter, with a handler for each instruction.
    Unfused,
    /// The interpreter, with one handler for each common pair.
    Fused,
    /// The same, until another thread has compiled the hot functions to native code.
    Tiered,
    /// Native code from each function's first call.
    Native,
}

impl Engine {
    /// The one that `ZHBOX_ENGINE` names, or else the fastest.
    fn from_environment() -> Engine {
        match std::env::var("ZHBOX_ENGINE").as_deref() {
            Ok("unfused") => Engine::Unfused,
            Ok("fused") => Engine::Fused,
            Ok("native") => Engine::Native,
            _ => Engine::Tiered,
        }
    }
}

/// One of the program's two output streams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

/// A message from a replacement package, such as `testing`, which the VM passes on as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub kind: String,
    pub name: String,
    pub text: String,
    pub number: i64,
}

/// What was charged while a bill was open.
#[derive(Debug)]
pub struct Measurement {
    /// What was measured: a function or a test.
    pub label: String,
    /// What sort of thing that is, in the words of the package that closed the bill.
    pub kind: String,
    /// How many runs the bill covers. It is 0 if they did not finish.
    pub runs: u64,
    pub bill: zhbox_costmodel::Bill,
}

/// Receives all that a program reports, in order.
pub trait Host {
    /// The program wrote to standard output or standard error.
    fn write(&mut self, stream: Stream, bytes: &[u8]);

    /// A replacement package sent an event.
    fn event(&mut self, event: Event);

    /// A bill was closed.
    fn measured(&mut self, measurement: Measurement);
}
