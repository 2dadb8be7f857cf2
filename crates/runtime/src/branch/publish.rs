//! Pushing the work branch for a pull request. Only the user's command leads here.

use sereno_protocol::{ErrorCode, Failure, Published, Result};

use crate::site::Site;

pub fn publish(_site: &Site) -> Result<Published> {
    Err(Failure::new(ErrorCode::Settings, "pushing is not supported yet"))
}
