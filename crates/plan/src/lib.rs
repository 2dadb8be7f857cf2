//! PRDs, specs and plans: reads them as people save them, finds their faults and writes `feature_list.json`.
//!
//! Starts no process and writes no file.

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("the pattern is valid"));
        &*PATTERN
    }};
}

mod cancelled;
mod checklist;
mod commands;
mod document;
mod docx;
mod feature_json;
mod feature_list;
mod folder;
mod json_layout;
mod json_lines;
mod limits;
mod links;
mod markdown;
mod marks;
mod messages;
mod name;
mod numbering;
mod pdf;
mod plan;
mod problems;
mod requirements;
mod roadmap;
mod shared_plan;
mod sizing;
mod split;
mod task;
mod tracker;
mod verification;

pub use commands::{ListedPackages, amend_commands, read_commands, read_settings, write_commands};
pub use document::{Document, decode_plain, read_pasted, read_plain, read_text, title_of};
pub use feature_json::id_json;
pub use folder::{SpecBeside, change_documents, plan_in, read_file, spec_of};
pub use links::{Link, html_links, links};
pub use marks::{prd_marks, spec_marks};
pub use name::{cut, fenced, headline, one_line, slug};
pub use numbering::is_numbered_up_to;
pub use plan::{Feature, Places, Plan};
pub use requirements::{changed_requirements, criteria, replaced_requirements, requirements};
pub use shared_plan::{FeatureProgress, SharedPlan};
pub use sizing::Difficulty;
