//! What this crate says to the user.

use sereno_protocol::{ErrorCode, Failure, FeatureId, Message, messages};

pub(crate) fn bad_input(message: ReadError<'_>, hint: Hint<'_>) -> Failure {
    Failure::new(ErrorCode::BadInput, message).hint(hint)
}

messages! {
    #[catalogue = "plan"]
    /// What is being read, when it is no file.
    pub(crate) enum Source {
        Pasted,
        Planned,
        WordText,
    }

    #[catalogue = "plan"]
    #[derive(Clone, Copy)]
    pub(crate) enum Doing<'a> {
        Read { name: &'a Message },
    }

    #[catalogue = "plan"]
    pub(crate) enum ReadError<'a> {
        Missing { name: &'a Message },
        IsFolder { name: &'a Message },
        NotRegular { name: &'a Message },
        Binary { name: &'a Message },
        NotUtf8 { name: &'a Message },
        Empty { name: &'a Message },
        TooLarge { name: &'a Message },
        TooManyLines { name: &'a Message },
        TooMuchPunctuation { name: &'a Message },
        TooManyValues { name: &'a Message },
        TooManyCitations { name: &'a Message },
        TooDeep { name: &'a Message },
        TooManyFeatures { name: &'a Message, count: usize },
        NotWord,
        WordTooLarge,
        WordTooDeep,
        WordDamaged { cause: String },
        PdfUnreadable { cause: String },
        PdfDamaged,
        PdfScanned,
        BadJson { name: &'a Message, line: usize, cause: &'a str },
        NotAFeature { number: usize, name: &'a Message },
        SeveralLists { name: &'a Message, lists: Vec<String> },
        NoList { name: &'a Message },
    }

    #[catalogue = "plan"]
    pub(crate) enum CommandsError<'a> {
        BadToml { cause: &'a str },
        NotAString { key: &'a str },
        NotStrings { key: &'a str },
        NotTargets { key: &'a str },
        Forbidden { key: &'a str },
        UnknownSetting { key: &'a str },
    }

    #[catalogue = "plan"]
    /// What is wrong with a plan that could be read.
    pub(crate) enum Problem<'a> {
        NoFeatures,
        BadId { id: String },
        DuplicateId { id: &'a FeatureId },
        NoName { id: &'a FeatureId },
        BadName { id: &'a FeatureId },
        UnknownDependency { id: &'a FeatureId, missing: &'a FeatureId },
        Cycle { path: String },
        UnknownStatus { word: &'a str, id: &'a FeatureId },
        UnknownStatuses { word: &'a str, id: &'a FeatureId, more: usize },
        CheckCannotFail { id: &'a FeatureId },
        CheckSelectsByTitle { id: &'a FeatureId },
        NoSuchFeature { id: &'a FeatureId },
        IdTaken { id: &'a FeatureId },
        TooFewParts { id: &'a FeatureId },
    }

    #[catalogue = "plan"]
    /// A note beside a line of a spec or a PRD.
    pub(crate) enum Remark<'a> {
        NoCriteria { id: &'a str },
        Vague { word: &'a str },
        NotCovered,
    }

    #[catalogue = "plan"]
    pub(crate) enum Hint<'a> {
        CheckPath,
        ChooseFile,
        SaveToFile,
        UseKnownFormat,
        SaveAsUtf8,
        WriteSomething,
        SplitOrDropImages,
        DropData,
        SplitPlan,
        SaveAsDocx,
        SplitOrSaveAsText,
        SaveWordAgain,
        ExportPdfAgain,
        RunOcr,
        CheckSavedWhole,
        CorrectLine,
        WriteObjects,
        ChooseList,
        NameTheList,
        QuoteValues,
        MoveToConfig,
        KnownSettings,
        AddFeature,
        ShortenId { most: usize },
        GiveOwnIds,
        GiveName,
        ShortenName { most: usize },
        FixDependency { missing: &'a FeatureId },
        BreakCycle,
        SetStatus,
        RunOwnTests,
    }
}
