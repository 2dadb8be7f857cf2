//! What a document links to.

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use crate::plan::distinct;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Link {
    /// A path or an address, as it is written.
    pub target: String,
    pub is_image: bool,
    /// It is written `[[name]]`, and gives a file's name without its folder or `.md`.
    pub is_wiki: bool,
}

/// The links and images of Markdown or HTML, and the bare web addresses in it. Those in code are examples, and are skipped.
pub fn links(text: &str) -> Vec<Link> {
    let link = |target: &str, is_image, is_wiki| Link { target: target.to_owned(), is_image, is_wiki };
    let is_wiki = |kind| matches!(kind, LinkType::WikiLink { .. });
    let mut links = Vec::new();
    let mut in_code = false;
    for (event, range) in Parser::new_ext(text, Options::ENABLE_WIKILINKS).into_offset_iter() {
        match event {
            Event::Start(Tag::Link { link_type: LinkType::Email, .. }) => {}
            Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                links.push(link(&dest_url, false, is_wiki(link_type)))
            }
            Event::Start(Tag::Image { link_type, dest_url, .. }) => {
                links.push(link(&dest_url, true, is_wiki(link_type)))
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => links.extend(html_links(&text[range])),
            Event::Start(Tag::Paragraph | Tag::Item) => {
                // CommonMark has no link with a space in its path, but people write them.
                let line = text[range].lines().next().unwrap_or_default();
                let spaced =
                    pattern!(r#"(!?)\[[^\]`]*\]\(([^()<>"`\s]+( [^()<>"`\s]+)+\.[A-Za-z]{2,4})\)"#).captures_iter(line);
                links.extend(spaced.map(|found| link(&found[2], !found[1].is_empty(), false)));
            }
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(_) => in_code = false,
            Event::Text(words) if !in_code => {
                let addresses = pattern!(r"https?://[^\s<>)]*[\w/]").find_iter(&words);
                links.extend(addresses.map(|address| link(address.as_str(), false, false)));
            }
            _ => {}
        }
    }
    distinct(links)
}

pub fn html_links(html: &str) -> Vec<Link> {
    let attributes =
        pattern!(r#"(?is)<!--.*?-->|<(\w+)\s[^<>]*?\b(?:src|href)\s*=\s*["']([^"'<>]+)"#).captures_iter(html);
    let link = |found: regex::Captures<'_>| {
        let target = found.get(2)?.as_str().to_owned();
        Some(Link { target, is_image: found[1].eq_ignore_ascii_case("img"), is_wiki: false })
    };
    attributes.filter_map(link).collect()
}
