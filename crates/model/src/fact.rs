//! One thing seen about a subject. It is kept whether or not it is a problem.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::evidence::Evidence;
use crate::subject::Subject;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Fact {
    pub subject: Subject,
    #[serde(flatten)]
    pub kind: FactKind,
    /// Where it was seen. The first is its place.
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum FactKind {
    /// A CI job provides it before it runs the tests.
    SetUpByCi(CiSetUp),
    /// The tests start it or read it, or the code that they run does.
    UsedByTests,
    /// The code fails without it.
    RequiredByCode,
    /// A guide or a doc names it, or a version manager provides it.
    Documented,
    /// A settings file or a workflow names it.
    NamedInSettings,
    /// A guide gives a command that does what this one of CI does.
    RunByGuide,
    /// This is the guide in which a new instruction belongs.
    MainGuide,
    /// This is the file that lists the variables to set, such as `.env.example`.
    SampleVariables,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CiSetUp {
    /// The subject as CI names it: an image, a package, a variable or a command.
    pub written: String,
    pub job: String,
    /// The command that runs the tests.
    pub tests: Subject,
}

impl FactKind {
    /// Whether it says that something is needed. A problem starts from such a fact, and has its place.
    pub fn is_need(&self) -> bool {
        matches!(self, Self::SetUpByCi(_) | Self::RequiredByCode)
    }
}

impl Fact {
    pub fn new(subject: Subject, kind: FactKind, place: Evidence) -> Self {
        Self { subject: subject.redacted(), kind, evidence: vec![place] }
    }
}
