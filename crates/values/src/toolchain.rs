//! What `ecosystems` tells the sandbox. It is neither stored nor sent.

/// What an ecosystem's programs need in the sandbox.
#[derive(Debug)]
pub struct Toolchain {
    /// Variables that place a cache, each with its folder among the caches that outlast a command.
    pub cache_variables: &'static [(&'static str, &'static str)],
    /// Those of these folders that hold compiled forms of the project's files.
    pub build_caches: &'static [&'static str],
    /// Below the home folder. If a tool keeps credentials beside its programs, only the programs are listed.
    pub folders: &'static str,
    /// Variables that name an installation, each with its usual place below the home folder.
    pub roots: &'static [(&'static str, Option<&'static str>)],
    /// Variables of the user's that choose a version or the like, and hold no secret.
    pub variables: &'static str,
}

impl Toolchain {
    pub const NONE: Self = Self { cache_variables: &[], build_caches: &[], folders: "", roots: &[], variables: "" };
}
