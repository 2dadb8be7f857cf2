//! A phone, with one project whose view the test sets and which records what it is asked to do.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use sereno_host::Keys;
use sereno_phone::{Action, Outcome, Phone, Projects, Target, Timing};
use sereno_protocol::*;
use tempfile::TempDir;

use crate::bot_api::{BotApi, Sent, TOKEN};

pub const QUICK: Timing = Timing {
    first_pause: Duration::from_millis(5),
    longest_pause: Duration::from_millis(20),
    code_lifetime: Duration::from_secs(600),
};

#[derive(Default)]
pub struct Shop {
    feed: Mutex<(Snapshot, Vec<Sender<Numbered>>)>,
    actions: Mutex<Vec<Action>>,
    pub journeys: Mutex<Journeys>,
}

impl Projects for Shop {
    fn snapshot(&self) -> Snapshot {
        self.feed.lock().unwrap().0.clone()
    }

    fn follow(&self) -> (Snapshot, Receiver<Numbered>) {
        let (sender, events) = channel();
        let mut feed = self.feed.lock().unwrap();
        feed.1.push(sender);
        (feed.0.clone(), events)
    }

    fn dependants(&self, _: ProjectId, id: &FeatureId) -> Result<Vec<FeatureId>> {
        let features = self.snapshot().projects.remove(0).features.into_iter();
        Ok(features.filter(|other| other.prerequisites.contains(id)).map(|other| other.brief.id).collect())
    }

    fn journeys(&self, _: ProjectId) -> Result<Journeys> {
        Ok(self.journeys.lock().unwrap().clone())
    }

    /// The start of a PNG that is 800 wide, and as high as `image` says.
    fn screenshot(&self, _: ProjectId, image: &str) -> Result<FileContent> {
        let Ok(height) = image.parse::<u32>() else { return Ok(FileContent::Absent) };
        let png = [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".as_slice(), &800_u32.to_be_bytes(), &height.to_be_bytes()].concat();
        Ok(FileContent::Image { mime: "image/png".into(), base64: BASE64_STANDARD.encode(png) })
    }

    fn diff(&self, _: ProjectId, id: &FeatureId) -> Result<Diff> {
        let file = json!({"path": "fee.py", "change": "added", "size": Size::default(), "binary": false, "patch": "+SECRET_RATE = 7\n"});
        Ok(Diff { commit: Some(commit(&id.0)), files: vec![parse(file)], has_last_look: false })
    }

    fn act(&self, _: Target, action: Action) -> Result<Outcome> {
        self.actions.lock().unwrap().push(action);
        Ok(Outcome::Done)
    }
}

pub struct Rig {
    pub api: BotApi,
    pub phone: Phone,
    pub shop: Arc<Shop>,
    pub keys: Arc<Keys>,
    pub folder: TempDir,
}

impl Rig {
    pub fn unpaired(timing: Timing) -> Self {
        let (api, folder, keys) = (BotApi::start(), tempfile::tempdir().unwrap(), Arc::<Keys>::default());
        let phone = Phone::new(folder.path(), keys.clone(), Some(api.address.clone()), timing);
        let rig = Self { api, phone, shop: Arc::default(), keys, folder };
        rig.show(project());
        rig
    }

    pub fn paired() -> Self {
        let rig = Self::unpaired(QUICK);
        rig.api.say(&format!("/start {}", rig.new_code()));
        rig.api.next("This chat is paired");
        rig
    }

    pub fn pair(&self, token: &str) -> Result<()> {
        self.phone.pair(self.shop.clone(), Some(&NewKey { text: KeyText(token.into()), in_memory: true }))
    }

    pub fn new_code(&self) -> String {
        self.pair(TOKEN).unwrap();
        let PhoneState::Pairing { link, .. } = self.phone.view().state else { panic!("no code is shown") };
        link.strip_prefix("https://t.me/night_bot?start=").unwrap().to_owned()
    }

    /// As a new executor would, with a keychain that still has the token.
    pub fn restart(&mut self) {
        self.phone.stop();
        self.phone = Phone::new(self.folder.path(), self.keys.clone(), Some(self.api.address.clone()), QUICK);
        self.phone.start(self.shop.clone());
    }

    pub fn change(&self, change: impl FnOnce(&mut ProjectView)) {
        let mut view = self.shop.snapshot().projects.remove(0);
        change(&mut view);
        self.show(view);
    }

    fn show(&self, view: ProjectView) {
        let mut feed = self.shop.feed.lock().unwrap();
        let event = Numbered { seq: feed.0.seq + 1, event: Event::Project { project: Box::new(view) } };
        feed.0.apply(&event);
        feed.1.retain(|follower| follower.send(event.clone()).is_ok());
    }

    /// Has the feature at `at` ask, or with None stop asking.
    pub fn set_question(&self, at: usize, question: Option<&str>) {
        self.change(|view| {
            let feature = &mut view.features[at];
            feature.question =
                question.map(|it| AgentQuestion { question: it.into(), suggested: Some("Euros".into()) });
            feature.reason = question.map(Message::text);
            feature.needs_user = question.map(|_| UserAction::Decide);
        });
    }

    pub fn ask(&self, question: &str) -> Sent {
        self.set_question(0, Some(question));
        self.api.next("has a question")
    }

    /// Has all three features await review. The third builds on the second, and that on the first.
    pub fn land_all(&self) {
        self.change(|view| {
            for (at, feature) in view.features.iter_mut().enumerate() {
                (feature.status, feature.awaits_review, feature.proven) = (Status::Completed, true, at != 0);
                feature.commit = Some(commit(&feature.brief.id.0));
                feature.prerequisites.extend((at > 0).then(|| FeatureId(at.to_string())));
            }
            view.features[0].flags =
                vec![Flag { kind: FlagKind::Simulated, text: Message::text("The bank is a stub") }];
        });
    }

    /// Returns once all that the user has sent so far has been dealt with.
    pub fn settle(&self) {
        self.api.say("/review");
        self.api.next("No feature waits for your review");
    }

    pub fn actions(&self) -> Vec<Action> {
        self.shop.actions.lock().unwrap().clone()
    }

    pub fn await_problem(&self, text: &str) -> Failure {
        eventually(|| self.phone.view().problem.filter(|problem| problem.message.english().contains(text)))
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        self.phone.stop();
    }
}

#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(began.elapsed() < Duration::from_secs(120), "gave up waiting");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn commit(id: &str) -> CommitId {
    CommitId(id.repeat(40))
}

pub fn parse<T: serde::de::DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

pub fn question(id: u32, permissions: Vec<Permission>) -> Question {
    let why = Message::text("needed");
    Question { id: QuestionId(id), feature: None, permissions, why, parks: true, asked: Time(0), expires: Time(1) }
}

pub fn host(name: &str) -> Permission {
    Permission::Host { host: name.into() }
}

fn project() -> ProjectView {
    let cost = Cost::default();
    let feature = |id: &str| {
        let brief = json!({"id": id, "name": format!("Fee {id}"), "description": "", "kind": "feature",
            "verification": "", "dependencies": [], "requirements": []});
        json!({"brief": brief, "status": if id == "1" { "in_progress" } else { "pending" }, "attempt": 1,
            "waits_for": [], "errand": false, "foundation": false, "proven": false, "flags": [], "accepted": false,
            "holds_dependants": false, "security_reviewed": false, "cost": cost, "revision": 0})
    };
    let plan = json!({"number": 1, "title": "Fees", "branch": "sereno/fees", "base": "main", "only_errands": false,
        "has_prd": false, "spec_file": "", "plan_file": "", "commands": Commands::default(), "uncovered": [],
        "problems": [], "warnings": [], "oversized": [], "affected": [], "clarifications": [], "examples": [], "cost": cost});
    let run = json!({"number": 1, "state": "running", "started": 0, "limits": RunLimits::default(), "cost": cost,
        "landed": [], "notes": [], "headline": "going"});
    let summary = json!({"id": 1, "name": "shop", "root": "/shop", "demo": false, "plan": plan, "run": run,
        "first_run": false, "questions": [], "grants": [], "can_undo": false});
    parse(json!({"summary": summary, "features": (["1", "2", "3"].map(feature))}))
}
