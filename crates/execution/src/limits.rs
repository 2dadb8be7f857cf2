//! How much of the machine one sandbox may use.
//!
//! Kernel limits are unsuitable: cgroups need rights that a user may lack, and Node, the JVM and Chromium reserve
//! far more address space than they use. So the executor measures a running sandbox, and kills it past a limit.

use std::fmt;

use sereno_protocol::{displayed_arguments, messages};

/// With less than this free, a disk counts as full. It is enough to save a feature's work in git and in the log.
pub const LEAST_FREE_BYTES: u64 = 64 << 20;

/// A field that is None uses the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// In bytes, temporary files included. The default is half of the machine's.
    pub memory: Option<u64>,
    /// The bytes that the sandbox may add to a disk.
    pub disk: Option<u64>,
    /// Each thread counts.
    pub processes: Option<u64>,
}

impl Limits {
    pub(crate) fn most_processes(&self) -> u64 {
        // Test runners start a worker, or a browser, for each core.
        static DEFAULT: std::sync::LazyLock<u64> = std::sync::LazyLock::new(|| {
            std::thread::available_parallelism().map_or(0, |cores| cores.get() as u64 * 256).max(4096)
        });
        self.processes.unwrap_or(*DEFAULT)
    }
}

messages! {
    #[catalogue = "execution-over"]
    /// The limit for which a command was killed. Its message completes "the command ..." or "the session ...".
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Exceeded {
        /// The limit is lower when the machine is short of memory.
        Memory { size: Bytes },
        /// As `Memory`, when most of it was used by files in `/tmp`, `/dev/shm` or the home folder.
        TemporaryFiles { size: Bytes },
        Disk { size: Bytes },
        /// The disk ran short before the limit was reached. Holds the drop in free space.
        FreeSpace { size: Bytes },
        Processes { count: u64 },
    }
}

impl Exceeded {
    /// As a shell reports a process that was killed.
    pub(crate) const EXIT_CODE: u8 = 137;

    /// The explanation that is appended to the command's output.
    pub(crate) fn last_line(self) -> Vec<u8> {
        let set_by = |key| format!("The limit is `{key}` under [sandbox] in config.toml.");
        let advice = match self {
            Self::Memory { .. } | Self::TemporaryFiles { .. } => set_by("memory"),
            Self::Disk { .. } => format!("The large files that it wrote were removed. {}", set_by("disk")),
            Self::FreeSpace { .. } => "The large files that it wrote were removed.".to_owned(),
            Self::Processes { .. } => set_by("processes"),
        };
        format!("\nThe command was ended: it {}. {advice}\n", self.message()).into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bytes(pub u64);

displayed_arguments!(Bytes);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.saturating_mul(10) >> 30 {
            0..10 => write!(f, "{} MB", self.0 >> 20),
            tenths => write!(f, "{} GB", tenths as f64 / 10.0),
        }
    }
}
