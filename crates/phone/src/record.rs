//! What outlives a restart: who is paired, what is still to be sent, and what each button does.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sereno_protocol::{Language, ProjectId, ProjectView};
use uuid::Uuid;

use crate::action::{Landed, Target};
use crate::api::User;
use crate::draft::{Draft, Step};
use crate::messages::Refusal;
use crate::needs::Need;
use crate::plain_text;

/// Older buttons and questions say that they are too old.
const MOST_OFFERS: usize = 1000;
/// The server repeats at most one batch, of 100.
const MOST_SEEN: usize = 200;

#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    pub server: String,
    pub bot: User,
    /// None until somebody has sent the pairing code.
    pub user: Option<User>,
    pub token_in_memory: bool,
    /// The ids of the user's latest updates. They cannot be compared by size: after a quiet week they start anywhere.
    seen: VecDeque<i64>,
    /// The keys of the needs that the user has been told of, or that are in the outbox.
    told: BTreeMap<ProjectId, BTreeSet<String>>,
    outbox: Vec<Outgoing>,
    offers: VecDeque<Offer>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Outgoing {
    pub id: String,
    pub content: Content,
    need: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Content {
    Text { text: String, markup: Option<Value>, silent: bool },
    Screenshot { project: ProjectId, image: String, caption: String },
    Diff { project: ProjectId, feature: Landed },
}

/// A button, or a message that takes a reply.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Offer {
    /// A button's callback data, or the id that its message had in the outbox.
    id: String,
    /// The message that takes the reply, once it is sent.
    message: Option<i64>,
    pub target: Option<Target>,
    pub need: Option<String>,
    state: OfferState,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum OfferState {
    Open(Step),
    Used,
    /// Its need is over.
    Closed,
}

pub(crate) enum Choice<'a> {
    Button(&'a str),
    ReplyTo(i64),
}

/// 122 random bits, in characters that both callback data and a deep link allow.
pub(crate) fn random_id() -> String {
    Uuid::new_v4().simple().to_string()
}

impl Record {
    pub fn new(server: String, bot: User, token_in_memory: bool) -> Self {
        let (seen, told, outbox, offers) = Default::default();
        Self { server, bot, user: None, token_in_memory, seen, told, outbox, offers }
    }

    /// The bot's id is in it, so that executors with different bots can share a keychain.
    pub fn key_name(&self) -> String {
        format!("telegram-bot-{}", self.bot.id)
    }

    /// That of the user's Telegram app.
    pub fn language(&self) -> Language {
        let code = self.user.as_ref().and_then(|user| user.language_code.as_deref());
        if code.is_some_and(|code| code.split('-').next() == Some("es")) {
            Language::Spanish
        } else {
            Language::English
        }
    }

    /// False if the update has been seen before.
    pub fn note_update(&mut self, id: i64) -> bool {
        let is_new = !self.seen.contains(&id);
        if is_new {
            self.seen.push_front(id);
            self.seen.truncate(MOST_SEEN);
        }
        is_new
    }

    pub fn post(&mut self, mut draft: Draft) {
        let rows = draft.take_buttons();
        let mut offer = |id: &str, step| {
            let (target, need) = (draft.target, draft.need.clone());
            self.offers.push_front(Offer {
                id: id.to_owned(),
                message: None,
                target,
                need,
                state: OfferState::Open(step),
            });
        };
        let mut button = |(label, step): (String, Step)| {
            let id = random_id();
            offer(&id, step);
            json!({"text": label, "callback_data": id})
        };
        let rows: Vec<Value> = rows.into_iter().map(|row| row.into_iter().map(&mut button).collect()).collect();
        let last_id = random_id();
        let mut markup = None;
        if let Some(action) = draft.on_reply.clone().map(Step::Act) {
            offer(&last_id, action);
            markup = Some(json!({"force_reply": true}));
        }
        if !rows.is_empty() {
            markup = Some(json!({"inline_keyboard": rows}));
        }
        self.offers.truncate(MOST_OFFERS);

        let mut parts = plain_text::split(&draft.text).into_iter().peekable();
        while let Some(text) = parts.next() {
            let (id, markup) =
                if parts.peek().is_none() { (last_id.clone(), markup.take()) } else { (random_id(), None) };
            let content = Content::Text { text, markup, silent: draft.silent };
            self.outbox.push(Outgoing { id, content, need: draft.need.clone() });
        }
    }

    pub fn post_file(&mut self, content: Content) {
        self.outbox.push(Outgoing { id: random_id(), content, need: None });
    }

    /// Texts go first, so that no question waits for a slow upload.
    pub fn next_to_send(&self) -> Option<&Outgoing> {
        self.outbox.iter().find(|next| matches!(next.content, Content::Text { .. })).or(self.outbox.first())
    }

    /// `message` is None if it will never be sent.
    pub fn note_sent(&mut self, id: &str, message: Option<i64>) {
        self.outbox.retain(|waiting| waiting.id != id);
        self.offers.iter_mut().filter(|offer| offer.id == id).for_each(|offer| offer.message = message);
    }

    /// Uses up a button or a question.
    pub fn take(&mut self, choice: &Choice) -> Result<(Offer, Step), Refusal<'static>> {
        let offer = match choice {
            Choice::Button(id) => self.offers.iter_mut().find(|offer| offer.id == *id).ok_or(Refusal::UnknownButton),
            Choice::ReplyTo(id) => {
                self.offers.iter_mut().find(|offer| offer.message == Some(*id)).ok_or(Refusal::TakesNoReply)
            }
        }?;
        match offer.state.clone() {
            OfferState::Used => Err(Refusal::Used),
            OfferState::Closed => Err(Refusal::Outdated),
            OfferState::Open(step) => {
                offer.state = OfferState::Used;
                Ok((offer.clone(), step))
            }
        }
    }

    /// Posts the project's new needs, and closes those that are over. `view` is None if the project is gone. True if
    /// anything changed.
    pub fn follow(&mut self, project: ProjectId, view: Option<&ProjectView>) -> bool {
        let before = self.told.remove(&project).unwrap_or_default();
        let mut now = BTreeSet::new();
        for (view, need) in view.into_iter().flat_map(|view| Need::all(view).map(move |need| (view, need))) {
            let key = need.key(view);
            if !before.contains(&key) {
                self.post(need.draft(self.language(), view));
            }
            now.insert(key);
        }
        let is_over =
            |need: &Option<String>| need.as_ref().is_some_and(|key| before.contains(key) && !now.contains(key));
        self.outbox.retain(|waiting| !is_over(&waiting.need));
        for offer in self.offers.iter_mut().filter(|offer| is_over(&offer.need)) {
            if matches!(offer.state, OfferState::Open(_)) {
                offer.state = OfferState::Closed;
            }
        }
        let changed = before != now;
        self.told.extend((!now.is_empty()).then_some((project, now)));
        changed
    }

    /// A new phone is not told of what happened before it was paired. `/status` shows what is still open.
    pub fn count_as_told(&mut self, view: &ProjectView) {
        self.told.insert(view.summary.id, Need::all(view).map(|need| need.key(view)).collect());
    }

    pub fn followed_projects(&self) -> Vec<ProjectId> {
        self.told.keys().copied().collect()
    }
}
