use sereno_plan::{FeatureProgress, Plan, SharedPlan};
use sereno_protocol::Status;

use crate::plan;

#[test]
fn a_list_with_progress_is_what_the_changed_plan_would_give_whatever_was_asked_before() {
    let source = plan(r#"[{"name": "Cart", "passes": false}, {"name": "Fee", "passes": false}, {"name": "Tax"}]"#);
    let shared = SharedPlan::from(source.clone());
    for (built, run) in [(&["1"][..], 1), (&["1", "3"], 1), (&["1"], 2), (&[], 2)] {
        let (status, completed_at, session) = (Status::Completed, Some("today".to_owned()), Some(run));
        let mut changed = Plan { project: Some("Shop".to_owned()), ..source.clone() };
        for feature in changed.features.iter_mut().filter(|feature| built.contains(&&feature.id.0[..])) {
            (feature.status, feature.completed_at, feature.session) = (status, completed_at.clone(), session);
        }
        let progress = FeatureProgress { status, completed_at, session };
        let text = shared.feature_list_with(Some("Shop"), |it| built.contains(&&it.id.0[..]).then(|| progress.clone()));
        assert_eq!(text, changed.to_feature_list());
        assert_eq!(shared.to_feature_list(), source.to_feature_list());
    }
}
