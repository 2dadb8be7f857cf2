//! What this crate tells the user.

use std::path::Path;

use sereno_protocol::{FeatureId, Message, Role, messages};

messages! {
    #[catalogue = "project"]
    pub(crate) enum ProjectMessage<'a> {
        Stopped,
        OwnBug,
        SeeLog,
        OtherRepository { path: &'a Path },
        NoRepository { path: &'a Path },
        RestoreRepository,
        WebhookLacksAddress { name: &'a str },
        AddWebhookAgain,
        WebhookLacksName,
        WebhookWorks,
        NoWebhook { name: &'a str },
        UseAddressEnv,
        UnlockOr { otherwise: &'a Message },
        ConfigCutShort,
        ConfigLostAgent { before: &'a str, role: Role },
        NoPlan,
        StartPlan,
        NoFeature { id: &'a FeatureId },
        ListFeatures,
        NoRun,
        StartRun,
        RunGoing,
        PlannerWorking,
        WaitOrStop,
    }
}
