//! Whether a feature is proven, and why not.

use sereno_plan::Feature;
use sereno_protocol::{Evidence, EvidenceKind, Flag, FlagKind};

use crate::plan::covers;
use crate::{FeatureState, PlanState, SetupDifference};

impl PlanState {
    /// What the user should know before accepting `feature`, most serious first.
    pub fn flags(&self, feature: &Feature, feature_state: &FeatureState) -> Vec<Flag> {
        let mut flags = feature_state.passed.flags.clone();
        let mut flag = |kind, text: String| flags.push(Flag { kind, text: text.into() });
        for attached in &self.examples {
            let example = &attached.example;
            if covers(feature, &example.requirement) && !attached.due && attached.result.is_some_and(|ran| !ran.passed)
            {
                let text = format!("Your example {} for {} gives another result.", attached.id, example.requirement);
                flag(FlagKind::ExampleFailed, text);
            }
        }
        if feature_state.regressed {
            flag(FlagKind::Regressed, "Its check passed when it landed, and fails on the branch now.".to_owned());
        }
        if feature_state.outdated {
            flag(FlagKind::Outdated, "What is asked of it was edited after it was built.".to_owned());
        }
        feature_state.assumptions.iter().for_each(|text| flag(FlagKind::Assumption, text.to_string()));
        feature_state.admissions.standing.iter().for_each(|admission| flag(admission.kind, admission.text.clone()));
        for SetupDifference { command, files, .. } in &feature_state.passed.setup_differences {
            if !feature_state.allowed_setup.contains(command) {
                let files = files.join(", ");
                flag(FlagKind::NotShown, format!("`{command}` passes only with its changes to {files}."));
            }
        }
        match feature_state.work.as_ref().and_then(|work| work.red.as_ref()) {
            None if let Some(result) = &feature_state.recovered => {
                flag(FlagKind::NotShown, format!("Its evidence was lost with the store. Its commit says: {result}."));
            }
            None => {
                let kind = feature.kind.commit_type();
                flag(FlagKind::NotShown, format!("No test was seen to fail first, since its kind is {kind}."));
            }
            Some(red) => red.delivered_by.iter().for_each(|earlier| {
                flag(FlagKind::NotShown, format!("Its tests passed already: #{earlier} delivered it."));
            }),
        }
        if feature_state.amended {
            flag(FlagKind::TestAmended, "A tester amended a locked test after the build began.".to_owned());
        }
        flags.sort_by_key(|flag| flag.kind);
        flags
    }

    /// Whether no flag denies the proof of a feature that has passed its check and its reviews.
    pub fn proves(&self, feature: &Feature, feature_state: &FeatureState) -> bool {
        !self.flags(feature, feature_state).iter().any(|flag| flag.kind.denies_proof())
    }

    pub fn is_proven(&self, feature: &Feature) -> bool {
        self.feature_states
            .get(&feature.id)
            .is_some_and(|feature_state| feature_state.landing.is_some() && self.proves(feature, feature_state))
    }

    /// Whether its dependants wait for the user, because it simulates something that the spec did not allow.
    pub fn holds_dependants(&self, feature: &Feature) -> bool {
        self.feature_states.get(&feature.id).is_some_and(|feature_state| {
            feature_state.landing.as_ref().is_some_and(|landing| !landing.accepted)
                && feature_state.admissions.has(FlagKind::Simulated)
                && feature.may_simulate.is_none()
                && !feature_state.released
        })
    }
}

impl FeatureState {
    /// The evidence that applies to the current work: the latest of each kind and command.
    pub fn proof(&self) -> Vec<&Evidence> {
        use EvidenceKind::{Merge, Red, Review, Ruling, Screenshot, Security, Setup, Tests};
        let tree = self.work.as_ref().map(|work| &work.tree);
        let command = |evidence: &Evidence| evidence.command.as_ref().map(|ran| ran.command.clone());
        let mut proof: Vec<&Evidence> = Vec::new();
        for evidence in &self.evidence {
            let counts = match evidence.kind {
                Setup | EvidenceKind::Build => false,
                Ruling => true,
                EvidenceKind::OldSetup => evidence.tree.as_ref() == tree,
                Screenshot => evidence.attempt == self.attempt(),
                Tests | Red | Review | Security | Merge => evidence.held,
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
