//! Whether a feature is proven, and why not. Each condition of a proof needs a result for the change that lands, so
//! evidence that is missing, or that is of another version, proves nothing.

use sereno_plan::Feature;
use sereno_protocol::{Evidence, EvidenceKind, FeatureId, Flag, FlagKind, Message, Role, messages};
use strum::VariantArray;

use crate::plan::covers;
use crate::{Admission, AttachedExample, CheckKind, CheckResult, FeatureState, PlanState, SetupDifference};

messages! {
    #[catalogue = "domain-verdict"]
    enum Reason<'a> {
        ExampleFails { id: u32, requirement: &'a str },
        Regressed,
        Outdated,
        NeedsSetupChange { command: &'a str, files: &'a [String] },
        KindHasNoRed { kind: &'a str },
        DeliveredEarlier { feature: &'a FeatureId },
        AmendedByHand,
        EvidenceLost { result: &'a str },
        NoResult,
        TestAmended,
    }
}

impl AttachedExample {
    /// None unless it failed when it last ran.
    pub(crate) fn failure(&self) -> Option<Message> {
        let why = || Reason::ExampleFails { id: self.id, requirement: &self.example.requirement }.into();
        self.result.is_some_and(|result| !result.passed).then(why)
    }
}

/// Something that a proof needs.
#[derive(Clone, Copy)]
enum Condition<'a> {
    Check(CheckKind),
    Red,
    Review(Role),
    Example(&'a AttachedExample),
    PassesOnBranch,
    DefinitionUnchanged,
    MustBeWithdrawn(&'a Admission),
}

impl Condition<'_> {
    /// Empty if nothing shows how the condition stands for the work as it is.
    fn results(self, feature: &Feature, state: &FeatureState) -> Vec<CheckResult> {
        let failed_if =
            |fails, why: Reason| vec![if fails { CheckResult::Failed(why.into()) } else { CheckResult::Passed }];
        let not_shown = |why: Reason| vec![CheckResult::NotShown(why.into())];
        let report = &state.check_report;
        match (self, &state.work) {
            (Self::Example(attached), _) => vec![attached.failure().map_or(CheckResult::Passed, CheckResult::Failed)],
            (Self::PassesOnBranch, _) => failed_if(state.regressed, Reason::Regressed),
            (Self::DefinitionUnchanged, _) => failed_if(state.outdated, Reason::Outdated),
            (Self::MustBeWithdrawn(admission), _) => vec![CheckResult::Failed(Message::text(&admission.text))],
            (_, None) => Vec::new(),
            (Self::Check(_), Some(work)) if work.checked.as_ref() != Some(&work.tree) => Vec::new(),
            // A reviewer's ruling stands in for each run that failed with the earlier set-up.
            (Self::Check(CheckKind::OldSetup), _) if !report.setup_differences.is_empty() => {
                let ruled = report.setup_differences.iter().flat_map(|SetupDifference { command, files, .. }| {
                    failed_if(!state.allowed_setup.contains(command), Reason::NeedsSetupChange { command, files })
                });
                ruled.collect()
            }
            (Self::Check(kind), _) => report.results_of(kind).cloned().collect(),
            (Self::Review(role), Some(work)) => {
                Vec::from_iter(work.is_approved_by(role).then_some(CheckResult::Passed))
            }
            (Self::Red, Some(work)) => match &work.red {
                None if feature.kind.starts_red() => Vec::new(),
                None => not_shown(Reason::KindHasNoRed { kind: feature.kind.commit_type() }),
                Some(red) if red.deferred => Self::Check(CheckKind::Red).results(feature, state),
                Some(red) if let Some(feature) = &red.delivered_by => not_shown(Reason::DeliveredEarlier { feature }),
                Some(_) => vec![CheckResult::Passed],
            },
        }
    }

    /// The flag that the user sees when it is not met.
    fn flag_kind(self) -> FlagKind {
        match self {
            Self::Check(CheckKind::Strength) => FlagKind::WeakTests,
            Self::Check(_) | Self::Red | Self::Review(_) => FlagKind::NotShown,
            Self::Example(_) => FlagKind::ExampleFailed,
            Self::PassesOnBranch => FlagKind::Regressed,
            Self::DefinitionUnchanged => FlagKind::Outdated,
            Self::MustBeWithdrawn(admission) => admission.kind,
        }
    }
}

impl PlanState {
    /// An example applies once it has run on the feature. Until then only the feature's commit withholds "proven".
    fn conditions<'a>(&'a self, feature: &'a Feature, state: &'a FeatureState) -> impl Iterator<Item = Condition<'a>> {
        let examples = self.examples.iter().filter(|it| !it.due && covers(feature, &it.example.requirement));
        (CheckKind::VARIANTS.iter().copied().map(Condition::Check))
            .chain([Condition::Red, Condition::PassesOnBranch, Condition::DefinitionUnchanged])
            .chain(state.required_reviews().map(Condition::Review))
            .chain(examples.map(Condition::Example))
            .chain(state.admissions.standing.iter().map(Condition::MustBeWithdrawn))
    }

    /// Whether each condition has passed, or does not apply.
    pub fn proves(&self, feature: &Feature, state: &FeatureState) -> bool {
        let mut all = self.conditions(feature, state).map(|condition| condition.results(feature, state));
        all.all(|results| !results.is_empty() && results.iter().all(CheckResult::is_met))
    }

    /// What the user should know before accepting `feature`, most serious first.
    pub fn flags(&self, feature: &Feature, state: &FeatureState) -> Vec<Flag> {
        let mut flags = state.check_report.flags.clone();
        let mut add = |kind, text| {
            let flag = Flag { kind, text };
            if !flags.contains(&flag) {
                flags.push(flag);
            }
        };
        let mut lacks_result = false;
        for condition in self.conditions(feature, state) {
            let results = condition.results(feature, state);
            lacks_result |= results.is_empty();
            for result in results {
                if let CheckResult::Failed(why) | CheckResult::NotShown(why) = result {
                    add(condition.flag_kind(), why);
                }
            }
        }
        if lacks_result {
            let why = match &state.recovered {
                _ if self.delivery.amended_by_hand.contains(&feature.id) => Reason::AmendedByHand,
                Some(result) => Reason::EvidenceLost { result },
                None => Reason::NoResult,
            };
            add(FlagKind::NotShown, why.into());
        }
        state.submodule_edits.iter().for_each(|text| add(FlagKind::SubmoduleEdit, text.clone()));
        state.assumptions.iter().for_each(|text| add(FlagKind::Assumption, text.clone()));
        if state.amended {
            add(FlagKind::TestAmended, Reason::TestAmended.into());
        }
        flags.sort_by_key(|flag| flag.kind);
        flags
    }

    pub fn is_proven(&self, feature: &Feature) -> bool {
        self.feature_states.get(&feature.id).is_some_and(|state| state.landing.is_some() && self.proves(feature, state))
    }

    /// Whether its dependants wait for the user, because it simulates something that the spec did not allow.
    pub fn holds_dependants(&self, feature: &Feature) -> bool {
        self.feature_states.get(&feature.id).is_some_and(|state| {
            state.landing.as_ref().is_some_and(|landing| !landing.accepted)
                && state.admissions.has(FlagKind::Simulated)
                && feature.may_simulate.is_none()
                && !state.released
        })
    }
}

impl FeatureState {
    /// The evidence that applies to the current work: the latest of each kind and command.
    pub fn proof(&self) -> Vec<&Evidence> {
        use EvidenceKind::{Complaint, Merge, Red, Review, Ruling, Screenshot, Security, Setup, Tests};
        let tree = self.work.as_ref().map(|work| &work.tree);
        let command = |evidence: &Evidence| evidence.command.as_ref().map(|ran| ran.command.clone());
        let mut proof: Vec<&Evidence> = Vec::new();
        for evidence in &self.evidence {
            let counts = match evidence.kind {
                Setup | EvidenceKind::Build => false,
                Ruling => true,
                EvidenceKind::OldSetup | EvidenceKind::Strength => evidence.tree.as_ref() == tree,
                Screenshot => evidence.attempt == self.attempt(),
                Tests | Red | Complaint | Review | Security | Merge => evidence.held,
                _ => evidence.held && evidence.tree.as_ref() == tree,
            };
            if counts {
                let replaced = |old: &Evidence| old.kind == evidence.kind && command(old) == command(evidence);
                proof.retain(|old| matches!(old.kind, Ruling | Screenshot) || !replaced(old));
                proof.push(evidence);
            }
        }
        proof
    }
}
