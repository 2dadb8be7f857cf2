//! Keeping Prettier away from Markdown that Sereno commits. It holds text from users and models, in any style.

/// A `.prettierrc` for a folder whose files must stay as they were written.
pub const PRETTIER_FORMATS_NOTHING: &str =
    "# Sereno writes this folder. With an empty range, Prettier leaves its files as they are.\nrangeEnd: 0\n";

/// `markdown` between the comments that make Prettier skip it.
pub fn ignored_by_prettier(markdown: &str) -> String {
    // Prettier replaces line ends before it looks for the comments.
    let text = markdown.replace("\r\n", "\n").replace('\r', "\n");
    format!("<!-- prettier-ignore-start -->\n\n{}\n\n<!-- prettier-ignore-end -->\n", text.trim_matches('\n'))
}
