//! A PRD with the other files of its folder and those that it links. Text joins the PRD's own, mock-ups are kept as
//! files, and whatever is not taken is named.

mod bounds;
mod files;

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use sereno_plan::{Link, fenced, html_links, links, one_line};
use sereno_protocol::{ErrorCode, FileAction, Message, OrFail, Result};

use crate::messages::{LeftOut, PlanningError, PlanningMessage};
use bounds::Bounds;
use files::{FileKind, Target};

const MOST_FILES: usize = 100;
/// The planner's prompt holds all of it.
const MOST_TEXT_BYTES: usize = 400_000;
/// They are committed.
const MOST_MOCK_UP_BYTES: usize = 25 << 20;
const MOST_NAMED: usize = 200;
const LONGEST_NAME: usize = 300;

#[derive(Default)]
pub struct Prd {
    pub title: String,
    /// The main document, and then each other text under a heading with its name.
    pub text: String,
    /// The names of the other texts and of the mock-ups.
    pub included: Vec<String>,
    /// Each with its name and the reason.
    pub left_out: Vec<Message>,
    /// Each with a path that stays inside any folder that it is put in.
    pub(crate) mock_ups: Vec<(String, Vec<u8>)>,
}

impl Prd {
    /// Pasted text is in no folder, so no link can be followed.
    pub(crate) fn pasted(title: String, text: String) -> Self {
        let mut prd = Self { title, ..Self::default() };
        for link in links(&text) {
            match Target::of(&link) {
                Target::Path(path) => prd.leave_out(&path, LeftOut::Pasted),
                Target::Web => prd.leave_out(&link.target, LeftOut::OnWeb),
                Target::Nothing => {}
            }
        }
        Self { text, ..prd }
    }

    pub(crate) fn of_file(path: &Path, title: String, text: String) -> Result<Self> {
        let file = canonical(path)?;
        let folder = file.parent().unwrap_or(&file);
        let is_proposal = file_name(&file) == "proposal.md";
        let others = if is_proposal { sereno_plan::change_documents(folder) } else { Vec::new() };
        Ok(Collector::new(folder, &file, title, text).collect(others))
    }

    pub(crate) fn of_folder(path: &Path) -> Result<Self> {
        let folder = canonical(path)?;
        let all = files::list(&folder, MOST_FILES).ok_or(PlanningError::CrowdedFolder { path, most: MOST_FILES })?;
        // The user chose the folder and not this file, so it gets the checks that the others get.
        let read = |file: PathBuf| {
            let bounds = Bounds::new(&folder, &file);
            let file = bounds.admit(&file).ok()?;
            let text = files::text_of(&file).ok()?;
            bounds.refuse_secrets(&file, &text).ok().map(|()| (file, text))
        };
        let main = files::documents_by_rank(&all).into_iter().find_map(read);
        let (main, text) = main.ok_or(PlanningError::NoDocumentInFolder { path })?;
        let title = match sereno_plan::title_of(&text) {
            Some(title) if sereno_plan::change_documents(&folder).is_empty() => title,
            _ => file_name(&folder),
        };
        Ok(Collector::new(&folder, &main, title, text).collect(all))
    }

    /// The text for the planner, who must know what it has not seen.
    pub(crate) fn text_with_omissions(&self) -> String {
        if self.left_out.is_empty() {
            return self.text.clone();
        }
        let names: String = self.left_out.iter().map(|one| format!("- {}\n", one.english())).collect();
        format!("{}\n\n# Left out of this copy\n\n{names}", self.text.trim_end())
    }

    fn leave_out(&mut self, name: &str, reason: LeftOut) {
        let name = &one_line(&name[..name.floor_char_boundary(LONGEST_NAME)]);
        let named = PlanningMessage::NamedFile { name, reason }.into();
        match self.left_out.len() {
            MOST_NAMED => self.left_out.push(PlanningMessage::MoreFiles.into()),
            count if count < MOST_NAMED && !self.left_out.contains(&named) => self.left_out.push(named),
            _ => {}
        }
    }
}

/// Whether a file of this name may be kept among a plan's mock-ups.
pub fn is_mock_up(file: &Path) -> bool {
    FileKind::of(file) == FileKind::MockUp || files::extension(file) == "pdf"
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn canonical(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).or_fail(ErrorCode::Io, FileAction::Read { path })
}

/// A file to take, and the name under which the user knows it.
struct Wanted {
    name: String,
    path: PathBuf,
}

struct Collector {
    prd: Prd,
    bounds: Bounds,
    wanted: VecDeque<Wanted>,
    seen: HashSet<PathBuf>,
    text_bytes: usize,
    mock_up_bytes: usize,
}

impl Collector {
    fn new(folder: &Path, main: &Path, title: String, text: String) -> Self {
        let mut collector = Self {
            prd: Prd { title, ..Prd::default() },
            bounds: Bounds::new(folder, main),
            wanted: VecDeque::new(),
            seen: HashSet::from([main.to_owned()]),
            text_bytes: 0,
            mock_up_bytes: 0,
        };
        collector.follow_document(main, &text);
        collector.prd.text = text;
        collector
    }

    /// Takes what the main document links, in its order, then `others`, then what those link.
    fn collect(mut self, others: Vec<PathBuf>) -> Prd {
        self.want_all(others);
        while let Some(Wanted { name, path }) = self.wanted.pop_front() {
            if let Err(reason) = self.take(&path) {
                self.prd.leave_out(&name, reason);
            }
        }
        self.prd
    }

    fn want_all(&mut self, paths: Vec<PathBuf>) {
        self.wanted.extend(paths.into_iter().map(|path| Wanted { name: self.bounds.name_of(&path), path }));
    }

    fn follow_document(&mut self, file: &Path, text: &str) {
        if files::has_embedded_images(file) {
            self.prd.leave_out(&self.bounds.name_of(file), LeftOut::EmbeddedImages);
        }
        self.follow(file, links(text));
    }

    fn follow(&mut self, file: &Path, links: Vec<Link>) {
        for link in links {
            match Target::of(&link) {
                Target::Path(name) => {
                    let path = self.bounds.resolve(file, &name, link.is_wiki);
                    self.wanted.push_back(Wanted { name, path });
                }
                Target::Web => self.prd.leave_out(&link.target, LeftOut::OnWeb),
                Target::Nothing => {}
            }
        }
    }

    fn take(&mut self, path: &Path) -> std::result::Result<(), LeftOut> {
        let file = self.bounds.admit(path)?;
        if !self.seen.insert(file.clone()) {
            return Ok(());
        }
        if self.prd.included.len() == MOST_FILES {
            return Err(LeftOut::TooMany { most: MOST_FILES });
        }
        if file.is_dir() {
            let all = self.bounds.is_subfolder(&file).then(|| files::list(&file, MOST_FILES)).flatten();
            let mut all = all.ok_or(LeftOut::Folder)?;
            all.retain(|file| FileKind::of(file) != FileKind::Data);
            if all.is_empty() {
                return Err(LeftOut::Folder);
            }
            self.want_all(all);
            return Ok(());
        }
        match FileKind::of(&file) {
            FileKind::MockUp => self.take_mock_up(&file),
            kind => match files::text_of(&file) {
                Ok(text) => self.take_text(&file, kind, &text),
                // Designs are often exported as a PDF with no text.
                Err(_) if files::extension(&file) == "pdf" => self.take_mock_up(&file),
                Err(failure) => Err(LeftOut::Unreadable { cause: failure.message }),
            },
        }
    }

    fn take_text(&mut self, file: &Path, kind: FileKind, text: &str) -> std::result::Result<(), LeftOut> {
        if self.text_bytes + text.len() > MOST_TEXT_BYTES {
            return Err(LeftOut::TooMuchText { kilobytes: MOST_TEXT_BYTES / 1000 });
        }
        self.bounds.refuse_secrets(file, text)?;
        self.text_bytes += text.len();
        let name = self.bounds.name_of(file);
        let mut body = text.trim_end().to_owned();
        if kind == FileKind::Data {
            body = fenced(text);
        } else if self.bounds.is_in_folder(file) {
            // The links of the repository's other documents would lead through all of it.
            self.follow_document(file, text);
        }
        self.prd.text = format!("{}\n\n# File: {name}\n\n{body}\n", self.prd.text.trim_end());
        self.prd.included.push(name);
        Ok(())
    }

    fn take_mock_up(&mut self, file: &Path) -> std::result::Result<(), LeftOut> {
        let unreadable = |error: std::io::Error| LeftOut::Unreadable { cause: Message::text(error.to_string()) };
        if file.metadata().map_err(unreadable)?.len() > MOST_MOCK_UP_BYTES.saturating_sub(self.mock_up_bytes) as u64 {
            return Err(LeftOut::TooLarge { megabytes: MOST_MOCK_UP_BYTES >> 20 });
        }
        let bytes = fs::read(file).map_err(unreadable)?;
        let text = String::from_utf8_lossy(&bytes);
        self.bounds.refuse_secrets(file, &text)?;
        if files::extension(file).starts_with("htm") {
            let is_shown = |link: &Link| match Target::of(link) {
                Target::Path(path) => FileKind::of(path.as_ref()) == FileKind::MockUp,
                _ => false,
            };
            self.follow(file, html_links(&text).into_iter().filter(is_shown).collect());
        }
        self.mock_up_bytes += bytes.len();
        self.prd.included.push(self.bounds.name_of(file));
        self.prd.mock_ups.push((self.bounds.path_from_root(file), bytes));
        Ok(())
    }
}
