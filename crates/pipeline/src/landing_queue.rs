//! The features of a run whose jobs wait to land them. Whichever job gets the branch first may land the others too.

use std::collections::BTreeSet;

use parking_lot::Mutex;
use sereno_protocol::FeatureId;

#[derive(Default)]
pub struct LandingQueue {
    waiting: Mutex<BTreeSet<FeatureId>>,
}

impl LandingQueue {
    /// `wait` must not change the feature.
    pub(crate) fn waiting<T>(&self, id: &FeatureId, wait: impl FnOnce() -> T) -> T {
        self.waiting.lock().insert(id.clone());
        let result = wait();
        self.waiting.lock().remove(id);
        result
    }

    pub(crate) fn features(&self) -> BTreeSet<FeatureId> {
        self.waiting.lock().clone()
    }

    /// No job leaves the queue until `act` returns.
    pub(crate) fn hold<T>(&self, act: impl FnOnce(&BTreeSet<FeatureId>) -> T) -> T {
        act(&self.waiting.lock())
    }
}
