//! What this crate tells users. `origin` is the server, and `said` its own words.

use sereno_protocol::{Message, errors, messages};

messages! {
    #[catalogue = "model"]
    pub enum SetupError {
        SetUpHttps,
        AddressMissing,
        AddressInvalid { cause: String },
        AddressScheme,
        AddressHasLogin,
        NoModel,
        InvalidPrice,
        NoKey,
        InvalidKey,
    }

    #[catalogue = "model"]
    pub enum RequestError<'a> {
        CannotStart { cause: String },
        ConnectionBroke { origin: &'a str, cause: &'a str },
        Silent { origin: &'a str },
        CutOff { origin: &'a str },
        NoStream { origin: &'a str },
        Malformed { origin: &'a str, cause: &'a str },
        Declined { model: &'a str, cause: Message },
        ContentFilter,
        Busy { origin: &'a str, said: &'a str },
        OutOfCredit { origin: &'a str, said: &'a str },
        WantsKey { origin: &'a str, said: &'a str },
        WrongKey { origin: &'a str, said: &'a str },
        UnknownModel { origin: &'a str, model: &'a str, said: &'a str },
        Forbidden { origin: &'a str, said: &'a str },
        Redirects { origin: &'a str, said: &'a str },
        Rejected { origin: &'a str, said: &'a str },
    }

    #[catalogue = "model"]
    pub enum Hint {
        GiveAddress,
        RemoveLogin,
        SetModel,
        GivePrice,
        StoreKey,
        CopyKey,
        StoreValidKey,
        CheckNetwork,
        CheckStreaming,
        CheckProtocol,
        CheckModel,
        CheckAccess,
        CheckTools,
        Reword,
        AddCredit,
        SetFinalAddress,
    }
}

errors! {
    #[catalogue = "model"]
    pub enum RequestFailure<'a> {
        RecordingEnded = Agent,
        CannotConnect { origin: &'a str, cause: &'a str } = Agent,
    }
}
