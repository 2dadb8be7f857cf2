//! Windows has no sandbox, and nothing is measured there.

use std::sync::Arc;

use crate::{Exceeded, Sandbox};

pub(crate) struct Monitor;

impl Monitor {
    pub fn start(_: &Sandbox) -> Arc<Self> {
        Arc::new(Self)
    }

    pub async fn until_exceeded(self: &Arc<Self>, _: u32) -> Exceeded {
        std::future::pending().await
    }

    pub fn finish(&self, exceeded: Option<Exceeded>) -> Option<Exceeded> {
        exceeded
    }
}
