//! Regular expressions and lists of file names. Each is compiled when it is first needed.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

/// A regular expression made of these parts.
#[macro_export]
macro_rules! re {
    ($($part:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new(concat!($($part),+)).expect("the pattern is valid"));
        &*PATTERN
    }};
}

/// Globs with spaces between them. One matches at any depth unless it starts with `/`. One that ends with `/` stands
/// for all that is in a folder. One that starts with `!` excludes.
pub(crate) type GlobList = &'static str;

pub(crate) struct Globs {
    included: GlobSet,
    excluded: GlobSet,
}

impl Globs {
    pub fn new(lists: impl IntoIterator<Item = GlobList>) -> Self {
        let mut included = GlobSetBuilder::new();
        let mut excluded = GlobSetBuilder::new();
        for word in lists.into_iter().flat_map(str::split_whitespace) {
            let set = if word.starts_with('!') { &mut excluded } else { &mut included };
            let word = word.trim_start_matches('!');
            let rooted = word.strip_prefix('/').map_or_else(|| format!("**/{word}"), str::to_owned);
            let whole = if word.ends_with('/') { rooted + "**" } else { rooted };
            let glob = GlobBuilder::new(&whole).literal_separator(true).empty_alternates(true).build();
            set.add(glob.expect("the glob is valid"));
        }
        let build = |set: GlobSetBuilder| set.build().expect("the globs are valid");
        Self { included: build(included), excluded: build(excluded) }
    }

    pub fn has(&self, path: &str) -> bool {
        self.included.is_match(path) && !self.excluded.is_match(path)
    }
}
