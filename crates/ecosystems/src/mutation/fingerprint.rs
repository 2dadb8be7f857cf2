//! A text for a piece of code that stays the same when a formatter rewrites it, and changes with its meaning.

use sereno_ecosystem_types::syntax::{Source, is_comment};
use tree_sitter::Node;

/// The kind and depth of each node below `root`, and the text of each token. Commas and semicolons are left out, since
/// the nodes show what they separate.
pub(super) fn fingerprint(source: &Source, root: Node) -> String {
    let mut lines = Vec::new();
    let mut pending = vec![(root, 0)];
    while let Some((node, depth)) = pending.pop() {
        // Part of a string's text may be in no child.
        let is_string = re!("string|heredoc|regex|sigil|char").is_match(node.kind());
        let text = source.text_of(node);
        if is_comment(node) || !node.is_named() && matches!(text.trim(), "" | "," | ";") {
            continue;
        }
        if is_string || node.child_count() == 0 {
            lines.push(format!("{depth} {}", re!("^'|'$").replace_all(text, "\"")));
        } else {
            lines.push(format!("{depth} {}", node.kind()));
            let children: Vec<_> = node.children(&mut node.walk()).collect();
            pending.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
        }
    }
    lines.join("\n")
}
