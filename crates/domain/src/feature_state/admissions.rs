//! What implementers have called simulated or missing. An admission stands until a reviewer or the user withdraws it.

use serde::{Deserialize, Serialize};
use sereno_protocol::{FlagKind, ImplementerReport};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Admission {
    /// Never reused within a feature.
    pub id: u32,
    /// `Simulated` or `Missing`.
    pub kind: FlagKind,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Admissions {
    pub standing: Vec<Admission>,
    /// The ids of those that the latest implementer made or repeated, which no reviewer can overrule.
    pub latest: Vec<u32>,
    made: u32,
}

impl Admissions {
    pub fn has(&self, kind: FlagKind) -> bool {
        self.standing.iter().any(|admission| admission.kind == kind)
    }

    /// Admissions that the latest implementer did not repeat, which may no longer apply.
    pub fn earlier(&self) -> impl Iterator<Item = &Admission> {
        self.standing.iter().filter(|admission| !self.latest.contains(&admission.id))
    }

    pub(super) fn admit(&mut self, report: &ImplementerReport) {
        self.latest.clear();
        for (kind, text) in [(FlagKind::Simulated, &report.simulated), (FlagKind::Missing, &report.missing)] {
            let Some(text) = text.clone() else { continue };
            let known = self.standing.iter().find(|known| known.kind == kind && known.text == text);
            let id = known.map(|known| known.id).unwrap_or_else(|| {
                self.made += 1;
                self.standing.push(Admission { id: self.made, kind, text });
                self.made
            });
            self.latest.push(id);
        }
    }

    pub(super) fn resolve(&mut self, ids: &[u32]) {
        self.standing.retain(|admission| !ids.contains(&admission.id) || self.latest.contains(&admission.id));
    }
}
