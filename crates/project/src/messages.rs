//! What this crate tells the user.

use std::path::Path;

use sereno_protocol::{FeatureId, Message, Role, errors, messages};

messages! {
    #[catalogue = "project"]
    pub(crate) enum ProjectMessage<'a> {
        WebhookWorks,
        UseAddressEnv,
        UnlockOr { otherwise: &'a Message },
    }
}

errors! {
    #[catalogue = "project"]
    pub(crate) enum ProjectError<'a> {
        Stopped = Cancelled,
        OwnBug = WrongState,
        WebhookLacksName = BadInput,
        NoWebhook { name: &'a str } = NotFound,
        WebhookLacksAddress { name: &'a str } = Key,
        NoFeature { id: &'a FeatureId } = NotFound,
        NoRun = WrongState,
        OtherRepository { path: &'a Path } = NotARepository,
        NoRepository { path: &'a Path } = NotARepository,
        ConfigCutShort = Settings,
        ConfigLostAgent { before: &'a str, role: Role } = Settings,
        NoPlan = WrongState,
        RunGoing = WrongState,
        PlannerWorking = WrongState,
        WorkBranchGone { branch: &'a str } = WrongState,
    }
}
