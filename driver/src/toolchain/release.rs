//! The Go releases that zhbox supports: all that the Rust code knows about a particular version.

use zhbox_ir::rules::Preset;

use super::{ToolchainError, Version};

/// A supported release of Go.
#[derive(Debug, PartialEq, Eq)]
pub struct Release {
    pub version: Version,
    /// The `GOEXPERIMENT`s that are on by default on amd64; they select files as build tags do.
    pub experiments: &'static [&'static str],
    /// The preset that is nearest to the last go2cs to convert it.
    pub preset: Preset,
    pub(super) archive: Archive,
}

/// A release's linux-64 package on conda-forge. Its source serves every host.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Archive {
    pub build: &'static str,
    pub sha256: &'static str,
    pub bytes: u64,
}

static RELEASES: [Release; 3] = [
    Release {
        version: Version::new(23, 12),
        experiments: &["regabiwrappers", "regabiargs", "coverageredesign"],
        preset: Preset::August2026,
        archive: Archive {
            build: "h1a1113d_0",
            sha256: "bdfc004e7eafcc53286638f683a1a1cb0321c45b5322783e995b65ddc795de69",
            bytes: 58_401_013,
        },
    },
    Release {
        version: Version::new(24, 13),
        experiments: &[
            "regabiwrappers",
            "regabiargs",
            "coverageredesign",
            "aliastypeparams",
            "swissmap",
            "spinbitmutex",
            "synchashtriemap",
        ],
        preset: Preset::October2026,
        archive: Archive {
            build: "h1a1113d_0",
            sha256: "96004ccf1a4c33ccaa30980fea7e8c0b484a721124b13fc7c5f97ec54b6341f3",
            bytes: 63_905_513,
        },
    },
    Release {
        version: Version::new(26, 3),
        experiments: &["regabiwrappers", "regabiargs", "dwarf5", "greenteagc", "randomizedheapbase64"],
        preset: Preset::November2026,
        archive: Archive {
            build: "h1a1113d_0",
            sha256: "79ca91d63d14f0eb151a6e3e199b880e277e8485083f7001321b6c3178f877da",
            bytes: 55_702_505,
        },
    },
];

impl Release {
    /// Every supported release, oldest first.
    pub fn all() -> &'static [Release] {
        &RELEASES
    }

    /// The release that `1.24`, `1.24.13` or `go1.24.13` names.
    pub fn named(name: &str) -> Result<&'static Release, ToolchainError> {
        let version = name.parse::<Version>().ok();
        let release = version.and_then(|v| Self::of(v).filter(|r| v.patch == 0 || v == r.version));
        release.ok_or_else(|| ToolchainError::UnsupportedVersion(name.to_owned()))
    }

    /// The release that go2cs converted at the time of `preset`.
    pub fn of_preset(preset: Preset) -> &'static Release {
        match preset {
            Preset::Go | Preset::August2026 | Preset::September2026 => &RELEASES[0],
            Preset::October2026 | Preset::November2026 => &RELEASES[2],
        }
    }

    /// The release of which `version` is a patch.
    pub fn of(version: Version) -> Option<&'static Release> {
        RELEASES.iter().find(|release| release.version.minor == version.minor)
    }

    /// The oldest release that can build a module whose `go` line says `needed`.
    pub fn at_least(needed: Version) -> Result<&'static Release, ToolchainError> {
        let release = RELEASES.iter().find(|release| release.version.minor >= needed.minor);
        release.ok_or_else(|| ToolchainError::UnsupportedVersion(needed.to_string()))
    }

    pub(super) fn names() -> String {
        RELEASES.each_ref().map(|release| release.version.to_string()).join(", ")
    }
}
