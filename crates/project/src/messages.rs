//! What this crate tells the user.

use std::path::Path;

use sereno_protocol::{FeatureId, Message, Role, errors, messages};

messages! {
    #[catalogue = "project"]
    pub(crate) enum ProjectMessage<'a> {
        OtherRepository { path: &'a Path },
        NoRepository { path: &'a Path },
        RestoreRepository,
        WebhookWorks,
        UseAddressEnv,
        UnlockOr { otherwise: &'a Message },
        ConfigCutShort,
        ConfigLostAgent { before: &'a str, role: Role },
        NoPlan,
        StartPlan,
        RunGoing,
        PlannerWorking,
        WaitOrStop,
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
    }
}
