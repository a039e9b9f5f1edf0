//! Cranelift's settings, and one compilation.

use std::sync::LazyLock;

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::{self, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};

use super::emit;
use super::queue::Job;

/// The most instructions that are compiled as one function. Allocating registers takes more than linear time.
const MAX_INSTRS: usize = 20_000;

/// Cranelift's names of the extensions that this processor has.
fn extensions() -> Vec<&'static str> {
    #[cfg(target_arch = "x86_64")]
    {
        macro_rules! detected {
            ($($feature:tt => $name:literal),*) => {
                [$(is_x86_feature_detected!($feature).then_some($name)),*].into_iter().flatten().collect()
            };
        }
        detected!("avx" => "has_avx", "bmi1" => "has_bmi1", "bmi2" => "has_bmi2", "lzcnt" => "has_lzcnt",
            "popcnt" => "has_popcnt", "sse4.1" => "has_sse41", "sse4.2" => "has_sse42")
    }
    #[cfg(not(target_arch = "x86_64"))]
    Vec::new()
}

fn target() -> Result<OwnedTargetIsa, Box<dyn std::error::Error>> {
    // The code has been through our own optimiser, and time spent here is time spent interpreting.
    let mut flags = settings::builder();
    flags.set("opt_level", "none")?;
    flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" })?;
    let mut target = isa::lookup_by_name("x86_64-unknown-linux-gnu")?;
    extensions().into_iter().try_for_each(|name| target.enable(name))?;
    Ok(target.finish(settings::Flags::new(flags))?)
}

/// Keeps its buffers from one function to the next.
pub struct Compiler(Context);

impl Compiler {
    pub fn new() -> Compiler {
        Compiler(Context::new())
    }

    /// The machine code of the visited blocks, which may lie at any address.
    pub fn compile(&mut self, job: &Job, visited: &[bool]) -> Option<Vec<u8>> {
        static TARGET: LazyLock<OwnedTargetIsa> = LazyLock::new(|| target().expect("the settings are valid"));
        let sizes = (0..visited.len())
            .filter(|&block| visited[block])
            .map(|block| job.subject.listing.range(block).len());
        if sizes.sum::<usize>() > MAX_INSTRS {
            return None;
        }
        self.0.clear();
        emit::function(&mut self.0.func, job, visited);
        let code =
            self.0.compile(&**TARGET, &mut ControlPlane::default()).expect("the emitted code is valid");
        assert!(code.buffer.relocs().is_empty(), "native code names every address itself");
        Some(code.code_buffer().to_vec())
    }
}
