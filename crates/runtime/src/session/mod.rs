//! One agent session, from its prompt to its ending.

mod budget;
mod record;
mod stall;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::channel;
use std::thread;

use parking_lot::Mutex;
use serde_json::Value;
use sereno_agent::{Assignment, Ending, Permit, SessionHost};
use sereno_domain::{Fact, Shortage};
use sereno_protocol::{Action, Activity, Cost, Result, Role};

pub use record::Record;

use crate::answers::map_text;
use crate::bench::Bench;
use crate::team::Member;
use crate::vault::Vault;
use crate::{inbox, tools};

const LAST_CHARS: usize = 2_000;

/// Who is called, and for what.
pub struct Summons<'a> {
    pub role: Role,
    pub member: Member,
    /// The name of its prompt's template, and what fills it.
    pub template: &'a str,
    pub facts: Value,
    /// It is there to change files, so the stall limit applies.
    pub must_change: bool,
    /// The user has let it read any public host.
    pub open_web: bool,
}

impl Summons<'static> {
    pub fn new(role: Role, member: Member, facts: Value) -> Self {
        Self { role, member, template: role.as_str(), facts, must_change: false, open_web: false }
    }
}

/// A session that has ended. Its texts are free of secrets.
pub struct Heard<'a> {
    pub record: Record<'a>,
    pub agent: String,
    pub ending: Ending,
    pub last_words: Option<String>,
    /// The limit behind `Ending::OutOfBudget`.
    pub shortage: Option<Shortage>,
    /// Each with its own name, and its name in the vault.
    pub screenshots: Vec<(String, String)>,
}

pub fn consult<'a>(bench: &Bench<'a>, summons: Summons) -> Result<Heard<'a>> {
    let Summons { role, member, template, mut facts, must_change, open_web } = summons;
    let (shop, scratch, mut sandbox) = (bench.shop, bench.scratch()?, bench.sandbox());
    sandbox.network.open_web = open_web;
    let tools = tools::equip(bench, role, scratch.path(), &mut sandbox)?;
    facts["delivery"] = member.agent.result_instructions().into();
    facts["tools"] = tools.iter().map(|server| server.name.clone()).collect();
    let prompt = shop.redact(&shop.prompts.render(template, &facts)?);
    let record = Record::begin(shop, &bench.owner, Some((role, bench.slot)), &member.name, &prompt)?;
    let assignment = Assignment {
        role,
        feature: bench.owner.feature().cloned(),
        prompt,
        sandbox,
        scratch: scratch.path().to_owned(),
        timeout: shop.config.limits.session,
        turns: shop.config.limits.turns,
        budget: shop.allowance(&bench.owner),
        tools,
        cancel: bench.cancel.child_token(),
    };
    let observer = Observer { bench, role, record, notes: Mutex::default(), waited: AtomicBool::default() };
    let ending = observer.attend(&member, &assignment, must_change);
    shop.site.common.ledger.release(observer.record.id());

    let Observer { mut record, notes, .. } = observer;
    let (mut ending, Notes { last_words, shortage, .. }) = (ending?, notes.into_inner());
    match &mut ending {
        Ending::Finished { result: Some(result) } => map_text(result, &|text| shop.redact(text)),
        Ending::Failed(failure) | Ending::Refused(failure) => failure.message = shop.redact(&failure.message),
        Ending::Wait { reason, .. } => *reason = shop.redact(reason),
        _ => {}
    }
    record.agent_failed = matches!(ending, Ending::Failed(_));
    let vault = Vault::of(&shop.site);
    let keep = |(name, bytes): (String, Vec<u8>)| Ok((shop.redact(&name), vault.keep_image(&bytes)?));
    let screenshots = tools::screenshots(scratch.path()).into_iter().map(keep).collect::<Result<_>>()?;
    Ok(Heard { record, agent: member.name, ending, last_words, shortage, screenshots })
}

struct Observer<'a, 'b> {
    bench: &'b Bench<'a>,
    role: Role,
    record: Record<'a>,
    notes: Mutex<Notes>,
    waited: AtomicBool,
}

#[derive(Default)]
struct Notes {
    last_words: Option<String>,
    shortage: Option<Shortage>,
    spent: Cost,
}

impl Observer<'_, '_> {
    fn attend(&self, member: &Member, assignment: &Assignment, must_change: bool) -> Result<Ending> {
        let (stalled, (going, ended)) = (&AtomicBool::default(), channel());
        let ending = thread::scope(|scope| {
            scope.spawn(move || {
                if must_change && stall::stalls(self.bench, &self.waited, &ended) {
                    stalled.store(true, Ordering::Relaxed);
                    assignment.cancel.cancel();
                }
            });
            let _going = going;
            member.agent.run(assignment, self)
        })?;
        if ending == Ending::OutOfBudget && self.bench.cancel.is_cancelled() {
            return Ok(Ending::Cancelled);
        }
        if ending != Ending::Cancelled || self.bench.cancel.is_cancelled() || !stalled.load(Ordering::Relaxed) {
            return Ok(ending);
        }
        let limit = jiff::SignedDuration::try_from(self.bench.shop.config.limits.stall).unwrap_or_default();
        let what = format!("the agent changed no file for {limit:#}");
        self.activity(Activity::Note { text: what.clone() });
        Ok(Ending::Limit { what })
    }
}

impl SessionHost for Observer<'_, '_> {
    fn activity(&self, activity: Activity) {
        if let Activity::Said { text } = &activity {
            let text = self.bench.shop.redact(text);
            let start = text.char_indices().rev().nth(LAST_CHARS).map_or(0, |(at, _)| at);
            self.notes.lock().last_words = Some(text[start..].to_owned());
        }
        self.record.activity(activity);
    }

    fn output(&self, bytes: &[u8]) {
        self.record.output(bytes);
    }

    fn record_cost(&self, cost: Cost) {
        let site = &self.bench.shop.site;
        self.notes.lock().spent += cost;
        site.record_regardless(Fact::Spent { session: self.record.id(), cost });
        site.common.ledger.release(self.record.id());
    }

    fn reserve_budget(&self, at_most: Cost) -> bool {
        let (Bench { shop, owner, cancel, .. }, spent) = (self.bench, self.notes.lock().spent);
        let shortage = shop.reserve(owner, Some(self.record.id()), at_most, spent, || {
            self.on_provider_wait();
            !cancel.is_cancelled()
        });
        self.notes.lock().shortage = shortage;
        shortage.is_none()
    }

    fn on_provider_wait(&self) {
        self.waited.store(true, Ordering::Relaxed);
    }

    fn permit(&self, action: Action) -> Permit {
        inbox::permit(self.bench, self.role, action).unwrap_or_else(|failure| Permit::Deny { reason: failure.message })
    }

    fn on_blocked_hosts(&self, hosts: &[String]) {
        let why = format!("The {} agent tried to connect, and went on without.", self.role);
        self.record.stored(inbox::ask_for_hosts(self.bench.shop, &self.bench.owner, hosts, &why, false).map(drop));
    }

    fn redact(&self, text: &str) -> String {
        self.bench.shop.redact(text)
    }

    fn granted_hosts(&self) -> Vec<String> {
        self.bench.shop.site.read(|state| state.permissions.hosts())
    }
}
