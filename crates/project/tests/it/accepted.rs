//! A run's report says where the work is.

use sereno_domain::LogEvent;
use sereno_plan::Feature;
use sereno_protocol::{Time, Wording};

use crate::simulation::Simulation;

#[test]
fn the_report_says_that_the_work_is_on_the_users_branch_only_once_all_of_it_is_accepted() {
    let mut live = Simulation::default();
    live.approve(["1", "2"].map(|id| Feature { id: id.into(), ..Feature::default() }).into());
    live.run(1, None);
    let said = ["1", "2"].map(|id| {
        let commit = live.plan().landing(&id.into()).unwrap().commit.clone();
        live.record(LogEvent::Accepted { commits: [(id.into(), commit)].into() });
        let run = live.state.run.as_ref().unwrap();
        sereno_report::overnight(&live.state, live.plan(), run, Time(0), Wording::default())
            .contains("You have accepted all")
    });
    assert_eq!(said, [false, true]);
}
