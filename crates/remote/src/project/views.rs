//! The remote's view of the project, and what this machine's clients are shown of it.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use sereno_link::Channel;
use sereno_project::plan_files::LIST_FILE;
use sereno_project::save;
use sereno_protocol::{Event, Failure, MachineView, Message, ProjectView, Result, Time};

use super::RemoteProject;
use super::approvals::plan_hash_here;
use super::record::AcceptStage;
use crate::calls::{MirrorCall, NumberedView, Update};
use crate::exchange::{Exchange, MOST_BYTES, MOST_VALUES, count_values};
use crate::machine::Connection;
use crate::messages::{RemoteError, RemoteMessage};
use crate::view_changes::{change, is_empty};

pub(super) const FILE: &str = "view.json";
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const MOST_NOTICES_A_MINUTE: usize = 12;
const LONGEST_NOTICE: usize = 16 << 10;
const BYTES_A_SECOND: f64 = 256_000.0;
/// This much of the lasting rate may come at once.
const BURST: Duration = Duration::from_mins(2);

#[derive(Default)]
pub(super) struct Views {
    /// The newest that was received, with the numbers of its link and of its event. Both are 0 if it is from the disk.
    latest: Option<((u64, u32), ProjectView)>,
    received: Option<Time>,
    is_saved: bool,
    /// The link over which it is being followed.
    followed: Option<(u64, Arc<Channel>)>,
    /// Why it cannot be followed, though the link is open.
    failure: Option<Failure>,
    /// Between `start` and `stop`.
    is_shown: bool,
}

impl Views {
    pub(super) fn load(dir: &Path) -> Self {
        let saved = fs::read(dir.join(FILE)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let (received, view): (Option<Time>, _) = saved.unzip();
        Self { latest: view.map(|view| ((0, 0), view)), received, is_saved: true, ..Self::default() }
    }
}

impl RemoteProject {
    /// Shows the project in the feed, and follows it whenever the remote can be reached.
    pub(crate) fn start(self: &Arc<Self>) {
        self.views.lock().is_shown = true;
        self.publish();
        let [following, working] = [(); 2].map(|()| Arc::clone(self));
        thread::spawn(move || following.keep_following());
        thread::spawn(move || working.do_chores());
    }

    pub(crate) fn stop(&self) {
        let mut views = self.views.lock();
        views.is_shown = false;
        views.followed.take().inspect(|(_, channel)| channel.close());
        drop(views);
        self.chores.wake();
        if let Err(failure) = self.save_view() {
            tracing::warn!(%failure, "a remote's last view was not saved");
        }
    }

    pub(super) fn is_shown(&self) -> bool {
        self.views.lock().is_shown
    }

    /// Whether any change on the remote would have been heard of by now.
    pub(super) fn is_current(&self, connection: &Connection) -> bool {
        let is_followed = self.views.lock().followed.as_ref().is_some_and(|(link, _)| *link == connection.number);
        is_followed && connection.link.is_responsive()
    }

    /// Looks at the view as the remote sent it.
    pub(super) fn with_received<T>(&self, look: impl FnOnce(&ProjectView) -> Option<T>) -> Option<T> {
        look(&self.views.lock().latest.as_ref()?.1)
    }

    pub fn view(&self) -> Result<ProjectView> {
        Ok(self.shown(&self.views.lock()).ok_or(RemoteError::Lost { name: self.machine_name() })?)
    }

    pub(super) fn take_answered(&self, connection: &Connection, NumberedView { seq, view }: NumberedView) {
        let mut views = self.views.lock();
        let number = (connection.number, seq);
        if views.latest.as_ref().is_none_or(|(known, _)| *known < number) {
            (views.latest, views.received, views.is_saved) = (Some((number, view)), Some(Time::now()), false);
            drop(views);
            self.publish();
            self.chores.wake();
        }
    }

    pub(super) fn publish(&self) {
        let views = self.views.lock();
        if let Some(view) = views.is_shown.then(|| self.shown(&views)).flatten() {
            self.app.feed.update(self.id, |before| Some(change(before, &view)).filter(|event| !is_empty(event)));
        }
    }

    pub(super) fn save_view(&self) -> Result<()> {
        let mut views = self.views.lock();
        let Some((_, view)) = views.latest.as_ref().filter(|_| !views.is_saved) else { return Ok(()) };
        let text = serde_json::json!((views.received, view)).to_string();
        views.is_saved = true;
        drop(views);
        save(&self.dir.join(FILE), text.as_bytes())
    }

    /// Clients write to, open or start a shell in the paths of a view, so each is replaced by one of this machine's.
    fn shown(&self, views: &Views) -> Option<ProjectView> {
        let ((link, _), received) = views.latest.as_ref()?;
        let mut view = self.machine.slot.translate(received, &|place| self.draft_place(received, place))?;
        let summary = &mut view.summary;
        summary.id = self.id;
        summary.name = self.root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        summary.root = self.root.display().to_string();
        summary.demo = false;

        let machine = self.machine.view();
        let is_of_this_link = self.machine.connected().is_some_and(|connection| connection.number == *link);
        let online = is_of_this_link && views.failure.is_none();
        summary.machine = Some(MachineView {
            online,
            failure: machine.failure.or(views.failure.clone()).filter(|_| !online),
            last_seen: machine.last_seen.or(views.received).filter(|_| !online),
            ..machine
        });

        let number = summary.plan.as_ref().map_or(0, |plan| plan.number);
        if let Some(plan) = &mut summary.plan {
            let file = |name| self.drafts_dir(number).join(name).display().to_string();
            (plan.spec_file, plan.plan_file) = (file("spec.md"), file(LIST_FILE));
            plan.plan_hash = plan_hash_here(plan);
        }
        let unreported = self.record.lock().accept.clone().filter(|accept| accept.stage == AcceptStage::Moved);
        for feature in &mut view.features {
            if let Some(folder) = &mut feature.manual_checkout {
                *folder = self.taken_over_folder(number, &feature.brief.id).display().to_string();
            }
            if unreported.iter().flat_map(|accept| &accept.features).any(|it| it.id == feature.brief.id) {
                (feature.accepted, feature.awaits_review) = (true, false);
            }
        }
        Some(view)
    }

    /// A failure's place as the user knows it.
    pub(super) fn place_here(&self, place: &str) -> String {
        self.with_received(|view| Some(self.draft_place(view, place))).unwrap_or_else(|| place.to_owned())
    }

    fn draft_place(&self, received: &ProjectView, place: &str) -> String {
        let here = received.summary.plan.as_ref().and_then(|plan| {
            let rest = place.strip_prefix(plan.spec_file.strip_suffix("spec.md")?)?;
            Some(format!("{}{}{rest}", self.drafts_dir(plan.number).display(), std::path::MAIN_SEPARATOR))
        });
        here.unwrap_or_else(|| place.to_owned())
    }

    fn keep_following(&self) {
        let mut pause = SHORTEST_PAUSE;
        while self.is_shown() {
            let connection = self.machine.connect_in_background().ok();
            if let Some(connection) = &connection {
                self.chores.ask_for_sync();
                let failure = self.follow(connection).err().filter(|_| connection.link.is_open());
                let mut views = self.views.lock();
                if views.followed.take().is_some() && failure.is_none() {
                    pause = SHORTEST_PAUSE;
                }
                views.failure = failure;
            }
            self.publish();
            self.pause(connection.map(|connection| connection.number), pause);
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }

    /// Ends early once a command has made a new link. Meanwhile it shows why other attempts have failed.
    fn pause(&self, last_link: Option<u64>, pause: Duration) {
        let end = Instant::now() + pause;
        while let Some(left) = end.checked_duration_since(Instant::now())
            && self.machine.connected().is_none_or(|connection| Some(connection.number) == last_link)
        {
            self.machine.wait_for_news(last_link, left);
            self.publish();
        }
    }

    fn follow(&self, connection: &Connection) -> Result<()> {
        self.views.lock().failure = None;
        let mut exchange = self.begin(connection, MirrorCall::Follow)?;
        self.answer::<()>(connection, &mut exchange)?;
        let (mut view, mut unmeasured, mut notices) = (None::<ProjectView>, 0, VecDeque::new());
        let (mut pace, mut is_changed) = (Pace::default(), false);
        while self.is_shown() {
            let Update { seq, event } = exchange.read()?;
            pace.wait_after(exchange.last_length);
            is_changed |= !matches!(event, Event::Notice { .. });
            match (event, &mut view) {
                (Event::Project { project }, view) => *view = Some(*project),
                (Event::Changed { summary, features, .. }, Some(view)) => {
                    summary.into_iter().for_each(|summary| view.summary = *summary);
                    let mut changed: BTreeMap<_, _> =
                        features.into_iter().map(|it| (it.brief.id.clone(), it)).collect();
                    for known in &mut view.features {
                        changed.remove(&known.brief.id).into_iter().for_each(|feature| *known = feature);
                    }
                }
                (Event::Notice { title, body, .. }, _) if exchange.last_length < LONGEST_NOTICE => {
                    self.announce(title, body, &mut notices);
                }
                _ => {}
            }
            let Some(view) = &view else { continue };
            unmeasured += exchange.last_length;
            if unmeasured > MOST_VALUES {
                require_small(view, &exchange)?;
                unmeasured = 0;
            }
            // Showing a view takes time that grows with the plan, so updates that have piled up are shown as one.
            if !exchange.has_unread() && std::mem::take(&mut is_changed) {
                self.take_answered(connection, NumberedView { seq, view: view.clone() });
                self.views.lock().followed = Some((connection.number, Arc::clone(&exchange.channel)));
            }
        }
        Ok(())
    }

    fn announce(&self, title: Message, body: Message, earlier: &mut VecDeque<Instant>) {
        earlier.retain(|at| at.elapsed() < Duration::from_mins(1));
        if earlier.len() < MOST_NOTICES_A_MINUTE {
            earlier.push_back(Instant::now());
            self.app.feed.publish(Event::Notice { project: self.id, title, body });
        }
    }
}

/// Changes that are each small could otherwise add up to a view of any size.
fn require_small(view: &ProjectView, exchange: &Exchange) -> Result<()> {
    let json = serde_json::to_vec(view).unwrap_or_default();
    if json.len() > MOST_BYTES || count_values(&json) > MOST_VALUES {
        return Err(exchange.unreadable(RemoteMessage::TooLarge.into()));
    }
    Ok(())
}

/// Limits how fast updates are read, since each is queued here for any client that is slow to take it.
#[derive(Default)]
struct Pace {
    /// When all that has been read would have arrived at the lasting rate.
    due: Option<Instant>,
}

impl Pace {
    fn wait_after(&mut self, bytes: usize) {
        let now = Instant::now();
        let due = self.due.map_or(now, |due| due.max(now)) + Duration::from_secs_f64(bytes as f64 / BYTES_A_SECOND);
        self.due = Some(due);
        thread::sleep((due - now).saturating_sub(BURST));
    }
}
