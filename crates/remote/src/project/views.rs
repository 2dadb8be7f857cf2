//! The remote's view of the project, and what this machine's clients are shown of it.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use sereno_link::Channel;
use sereno_project::plan_files::LIST_FILE;
use sereno_project::save;
use sereno_protocol::{Event, Failure, MachineView, Message, Numbered, ProjectView, Result, SessionId, Time};

use super::RemoteProject;
use super::approvals::plan_hash_here;
use super::record::AcceptStage;
use crate::calls::MirrorCall;
use crate::exchange::{Exchange, MOST_BYTES, MOST_VALUES, count_values};
use crate::machine::Connection;
use crate::messages::{RemoteError, RemoteMessage};
use crate::view_changes::{change, change_of_part, is_empty, merged};

pub(super) const FILE: &str = "view.json";
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// A run changes the view many times a second, and each save writes all of it.
const SAVE_INTERVAL_IN_A_RUN: Duration = Duration::from_secs(10);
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
    /// How many bytes of changes it has had since its size was last checked.
    unmeasured: usize,
    is_saved: bool,
    saved_at: Option<Instant>,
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
        Ok(self.shown_whole(&self.views.lock()).ok_or(RemoteError::Lost { name: self.machine_name() })?)
    }

    pub(super) fn last_seen_over(&self, connection: &Connection) -> Option<u32> {
        let (link, seq) = self.views.lock().latest.as_ref()?.0;
        (link == connection.number).then_some(seq)
    }

    /// Each update has all that changed since one that was taken before, so it can follow any with a lower number.
    /// `length` is how many bytes it took on the link.
    pub(super) fn take_update(
        &self,
        connection: &Connection,
        exchange: &Exchange,
        Numbered { seq, event }: Numbered,
        length: usize,
    ) -> Result<()> {
        let views = &mut *self.views.lock();
        let number = (connection.number, seq);
        match (event, &mut views.latest) {
            (_, Some((known, _))) if *known >= number => return Ok(()),
            (Event::Project { project }, latest) => {
                if length > MOST_VALUES {
                    require_small(&project, exchange)?;
                }
                (*latest, views.unmeasured) = (Some((number, *project)), 0);
                self.publish_whole(views);
            }
            (Event::Changed { summary, features, .. }, Some((known, view))) if known.0 == connection.number => {
                views.unmeasured += length;
                if views.unmeasured > MOST_VALUES {
                    let mut next = view.clone();
                    next.apply(summary.as_deref(), &features);
                    require_small(&next, exchange)?;
                    views.unmeasured = 0;
                }
                view.apply(summary.as_deref(), &features);
                *known = number;
                let part = ProjectView { summary: view.summary.clone(), features };
                if let Some(part) = views.is_shown.then(|| self.shown(views, part)).flatten() {
                    self.app
                        .feed
                        .update(self.id, |before| Some(change_of_part(before?, part)).filter(|it| !is_empty(it)));
                }
            }
            _ => return Ok(()),
        }
        (views.received, views.is_saved) = (Some(Time::now()), false);
        self.chores.wake();
        Ok(())
    }

    pub(super) fn publish(&self) {
        self.publish_whole(&self.views.lock());
    }

    fn publish_whole(&self, views: &Views) {
        if let Some(view) = views.is_shown.then(|| self.shown_whole(views)).flatten() {
            self.app.feed.update(self.id, |before| Some(change(before, view)).filter(|event| !is_empty(event)));
        }
    }

    pub(super) fn save_view(&self) -> Result<()> {
        let mut views = self.views.lock();
        let Some((_, view)) = views.latest.as_ref().filter(|_| !views.is_saved) else { return Ok(()) };
        let is_recent = views.saved_at.is_some_and(|at| at.elapsed() < SAVE_INTERVAL_IN_A_RUN);
        if is_recent && view.is_running() && views.is_shown {
            return Ok(());
        }
        let json = serde_json::to_vec(&(views.received, view)).unwrap_or_default();
        (views.is_saved, views.saved_at) = (true, view.is_running().then(Instant::now));
        drop(views);
        save(&self.dir.join(FILE), &json)
    }

    fn shown_whole(&self, views: &Views) -> Option<ProjectView> {
        self.shown(views, views.latest.as_ref()?.1.clone())
    }

    /// `view` is the latest, with some or all of its cards. Clients write to, open or start a shell in the paths of a
    /// view, so each is replaced by one of this machine's.
    fn shown(&self, views: &Views, mut view: ProjectView) -> Option<ProjectView> {
        let ((link, _), received) = views.latest.as_ref()?;
        view.summary = self.machine.slot.translate(&view.summary, &|place| self.draft_place(received, place))?;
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
            feature.session = feature.session.map(|SessionId(id)| SessionId(self.machine.slot.id_here(id)));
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
        let (mut pace, mut notices) = (Pace::default(), VecDeque::new());
        let (mut pending, mut length) = (None, 0);
        while self.is_shown() {
            let update: Numbered = exchange.read()?;
            pace.wait_after(exchange.last_length);
            match update.event {
                Event::Project { .. } | Event::Changed { .. } => {
                    (pending, length) = (Some(merged(pending, update)), length + exchange.last_length);
                }
                Event::Notice { title, body, .. } if exchange.last_length < LONGEST_NOTICE => {
                    self.announce(title, body, &mut notices);
                }
                _ => {}
            }
            // Updates that have piled up are shown as one.
            if let Some(update) = pending.take_if(|_| !exchange.has_unread() || length > MOST_VALUES) {
                self.take_update(connection, &exchange, update, std::mem::take(&mut length))?;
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
