//! A message for the chat while it is being put together.

use serde::{Deserialize, Serialize};
use sereno_plan::one_line;
use sereno_protocol::{Failure, FeatureId, FeatureView, Language, Message, ProjectView, Result};

use crate::action::{Action, Landed, Target};
use crate::messages::{Label, Text};
use crate::plain_text::{QUOTE, printable, shortened};
use crate::without_code;

const LONGEST_NAME: usize = 100;
const LONGEST_QUOTE: usize = 1500;
const LONGEST_IN_FULL: usize = 12_000;

/// What a button does.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    Act(Action),
    /// Asks for the action's answer or note.
    AskForText(Action),
    ConfirmStop {
        run: u32,
    },
    ConfirmAccept(Vec<Landed>),
    ConfirmSendBack(Landed),
    ShowInFull(String),
    ShowNeeds,
    ShowResults {
        from: usize,
    },
    ShowFeature(Landed),
    ShowDiff(Landed),
    ShowJourneys,
}

impl Step {
    /// Fails if what it is bound to is no longer so.
    pub fn check(&self, view: &ProjectView) -> Result<()> {
        match self {
            Self::Act(action) | Self::AskForText(action) => action.check(view),
            Self::ConfirmStop { run } => Action::Stop { run: *run }.check(view),
            Self::ConfirmAccept(features) => features.iter().try_for_each(|feature| feature.find(view).map(drop)),
            Self::ConfirmSendBack(it) | Self::ShowFeature(it) | Self::ShowDiff(it) => it.find(view).map(drop),
            Self::ShowInFull(_) | Self::ShowNeeds | Self::ShowResults { .. } | Self::ShowJourneys => Ok(()),
        }
    }
}

#[derive(Default)]
pub(crate) struct Draft {
    language: Language,
    pub text: String,
    /// The same, with the code that `text` leaves out.
    in_full: String,
    pub target: Option<Target>,
    rows: Vec<Vec<(String, Step)>>,
    /// What a reply to it does.
    pub on_reply: Option<Action>,
    /// The `Need` that it tells of. Once that is over, it is not sent and its buttons do nothing.
    pub need: Option<String>,
    pub silent: bool,
}

impl Draft {
    pub fn new(language: Language) -> Self {
        Self { language, ..Self::default() }
    }

    pub fn of(language: Language, text: impl Into<Message>) -> Self {
        let mut draft = Self::new(language);
        draft.line(text);
        draft
    }

    /// Begins with the project's name.
    pub fn about(language: Language, view: &ProjectView) -> Self {
        let plan = view.summary.plan.as_ref().map(|plan| name(&plan.title)).unwrap_or_default();
        let heading = Text::Heading { project: &name(&view.summary.name), plan: &plan };
        Self { target: Some(Target::of(view)), ..Self::of(language, heading) }
    }

    /// A line that holds no code.
    pub fn line(&mut self, text: impl Into<Message>) -> &mut Self {
        let text = text.into().in_language(self.language);
        self.add(&text, &text)
    }

    pub fn gap(&mut self) -> &mut Self {
        self.add("", "")
    }

    /// A sentence of the executor's, which may quote code or a program's output.
    pub fn sentence(&mut self, message: &Message) -> &mut Self {
        let [brief, whole] = [&without_code::sentence(message), message].map(|it| it.in_language(self.language));
        // A plain text has no words of Sereno's to begin with.
        let mark = if matches!(message, Message::Text(_)) { QUOTE } else { "" };
        let hanging = |text: &str| format!("{mark}{}", text.trim().replace('\n', &format!("\n{QUOTE}")));
        self.add(&hanging(&shortened(&brief, LONGEST_QUOTE)), &hanging(&whole))
    }

    pub fn failure(&mut self, failure: &Failure) -> &mut Self {
        self.sentence(&failure.message);
        failure.hint.iter().fold(self, |draft, hint| draft.sentence(hint))
    }

    /// An agent's own words.
    pub fn quote(&mut self, text: &str) -> &mut Self {
        let quoted =
            |text: &str| text.trim().lines().map(|line| format!("{QUOTE}{line}")).collect::<Vec<_>>().join("\n");
        self.add(&quoted(&shortened(&without_code::prose(text), LONGEST_QUOTE)), &quoted(text))
    }

    fn add(&mut self, brief: &str, whole: &str) -> &mut Self {
        self.text += &(printable(brief) + "\n");
        self.in_full += &(printable(whole) + "\n");
        self
    }

    pub fn buttons(&mut self, row: impl IntoIterator<Item = (Label, Step)>) -> &mut Self {
        let row: Vec<_> =
            row.into_iter().map(|(label, step)| (label.message().in_language(self.language), step)).collect();
        self.rows.extend((!row.is_empty()).then_some(row));
        self
    }

    /// With a button for what was left out, if anything was.
    pub fn take_buttons(&mut self) -> Vec<Vec<(String, Step)>> {
        if self.text != self.in_full {
            self.buttons([(Label::InFull, Step::ShowInFull(shortened(&self.in_full, LONGEST_IN_FULL)))]);
        }
        std::mem::take(&mut self.rows)
    }
}

pub(crate) fn name(text: &str) -> String {
    shortened(&one_line(text), LONGEST_NAME)
}

pub(crate) fn tag(id: &FeatureId) -> String {
    format!("#{}", name(&id.0))
}

pub(crate) fn tags<'a>(ids: impl IntoIterator<Item = &'a FeatureId>) -> String {
    ids.into_iter().map(tag).collect::<Vec<_>>().join(", ")
}

/// Such as `#3 Export to CSV`.
pub(crate) fn title(feature: &FeatureView) -> String {
    format!("{} {}", tag(&feature.brief.id), name(&feature.brief.name))
}
