//! The live status line under the progress lines. It is drawn only on a terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{env, thread};

use sereno_protocol::{ProjectView, RunView, Status, Time};

use crate::messages::RunText;
use crate::print::{escape_controls, one_line, tag};
use crate::{clock, describe};

const ERASE: &str = "\r\x1b[K";
/// A line that wraps could not be erased, so the terminal is told to cut it at its edge.
const NO_WRAP: &str = "\x1b[?7l";
const WRAP: &str = "\x1b[?7h";

pub struct Ticker {
    /// What is drawn. None while nothing is.
    shown: Arc<Mutex<Option<Content>>>,
    /// Dropping this ends the thread that updates the countdown.
    ticking: Option<Sender<()>>,
}

struct Content {
    run: RunView,
    built: usize,
    all: usize,
    /// A few words on each feature that is being built.
    working: Vec<String>,
}

impl Ticker {
    pub fn start() -> Self {
        let is_live = io::stderr().is_terminal() && env::var_os("TERM").is_some_and(|term| term != "dumb");
        let shown = Arc::new(Mutex::new(None));
        let ticking = is_live.then(|| {
            let (shown, (ticking, ended)) = (Arc::clone(&shown), channel());
            thread::spawn(move || {
                while ended.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                    lock(&shown).iter().for_each(draw);
                }
            });
            ticking
        });
        Self { shown, ticking }
    }

    /// Erases the line, so that others can be printed.
    pub fn hide(&self) {
        if lock(&self.shown).take().is_some() {
            put(ERASE);
        }
    }

    pub fn show(&self, view: &ProjectView) {
        let Some(run) = view.summary.run.clone().filter(|_| self.ticking.is_some() && view.is_running()) else {
            return;
        };
        let with = |status| view.features.iter().filter(move |feature| feature.status == status);
        let working = with(Status::InProgress).map(|it| format!("{} {}", tag(&it.brief.id), describe::status(it)));
        let (built, all) = (with(Status::Completed).count(), view.features.len());
        draw(lock(&self.shown).insert(Content { run, built, all, working: working.collect() }));
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        self.hide();
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn draw(&Content { ref run, built, all, ref working }: &Content) {
    let left = |until: Time| clock::length(until.since(Time::now()));
    let tally =
        RunText::Tally { built, all, cost: run.cost, budget: run.limits.budget, left: &left(run.limits.deadline) };
    let mut parts = vec![tally.to_string()];
    if let Some(wait) = &run.wait {
        parts.push(RunText::WaitingFor { left: &left(wait.until), reason: &wait.reason }.to_string());
    }
    parts.extend_from_slice(working);
    put(&format!("{ERASE}{NO_WRAP}{}{WRAP}", escape_controls(&one_line(&parts.join(" | ")))));
}

fn put(text: &str) {
    // With stderr gone there is nowhere to report that.
    io::stderr().write_all(text.as_bytes()).ok();
}
