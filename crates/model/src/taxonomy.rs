//! The sources that apex reads, and the kinds of problem that it reports.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    #[default]
    SourceCode,
    GitHistory,
    GithubData,
    AgentLogs,
    AgentContext,
    ContextInventory,
}

impl Source {
    pub const ALL: [Self; 6] = [
        Self::SourceCode,
        Self::GitHistory,
        Self::GithubData,
        Self::AgentLogs,
        Self::AgentContext,
        Self::ContextInventory,
    ];

    /// The built-in analyzer that reads it. Others may add to it.
    pub fn analyzer(self) -> &'static str {
        match self {
            Self::SourceCode => "source-code",
            Self::GitHistory => "git-history",
            Self::GithubData => "github-data",
            Self::AgentLogs => "agent-logs",
            Self::AgentContext => "agent-context",
            Self::ContextInventory => "context-inventory",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::SourceCode => "source code",
            Self::GitHistory => "git history",
            Self::GithubData => "GitHub data",
            Self::AgentLogs => "agent logs",
            Self::AgentContext => "guides",
            Self::ContextInventory => "agent settings",
        }
    }

    /// What cannot be found without it.
    pub fn reveals(self) -> &'static str {
        match self {
            Self::SourceCode => "missing tests, checks and set-up steps",
            Self::GitHistory => "files that must change together, or fixes that keep coming back",
            Self::GithubData => "checks that keep failing, or what reviewers keep asking for",
            Self::AgentLogs => "the errors that agents run into, or what those cost",
            Self::AgentContext => "instructions that are false or missing",
            Self::ContextInventory => "hooks, rules and skills that do not work",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub enum Category {
    #[serde(rename = "KCG")]
    Knowledge,
    #[serde(rename = "CAS")]
    Conflict,
    #[serde(rename = "SCX")]
    Structure,
    #[serde(rename = "RAF")]
    Failure,
    #[serde(rename = "TCG")]
    Tooling,
}

impl Category {
    pub fn label(self) -> &'static str {
        match self {
            Self::Knowledge => "Knowledge and context gaps",
            Self::Conflict => "Conflicting and ambiguous signals",
            Self::Structure => "Structural complexity",
            Self::Failure => "Recurring agent failures",
            Self::Tooling => "Tooling and configuration gaps",
        }
    }
}

macro_rules! subcategories {
    ($($name:ident $code:literal $category:ident $label:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
        pub enum Subcategory {
            $(#[serde(rename = $code)] $name,)+
        }

        impl Subcategory {
            pub const ALL: &[Self] = &[$(Self::$name),+];

            pub fn category(self) -> Category {
                match self { $(Self::$name => Category::$category,)+ }
            }

            pub fn label(self) -> &'static str {
                match self { $(Self::$name => $label,)+ }
            }
        }
    };
}

subcategories! {
    UndocumentedApis "KCG-1" Knowledge "undocumented internal APIs",
    UndocumentedPatterns "KCG-2" Knowledge "undocumented patterns",
    TribalKnowledge "KCG-3" Knowledge "tribal knowledge",
    MissingTypes "KCG-4" Knowledge "missing types",
    MissingCommands "KCG-5" Knowledge "missing commands or set-up",
    UnreachableContext "KCG-6" Knowledge "unreachable context",
    StaleDocs "CAS-1" Conflict "stale docs",
    Contradictions "CAS-2" Conflict "contradictory instructions",
    CompetingTools "CAS-3" Conflict "competing tools or patterns",
    LookAlikes "CAS-4" Conflict "duplicates and look-alikes",
    ComplexCode "SCX-1" Structure "oversized or complex code",
    HiddenCoupling "SCX-2" Structure "hidden coupling",
    GeneratedNoise "SCX-3" Structure "generated or vendored noise",
    ContextOverload "SCX-4" Structure "context overload",
    Rework "RAF-1" Failure "rework",
    RepeatedCiFailure "RAF-2" Failure "repeated CI failure",
    RepeatedCorrection "RAF-3" Failure "repeated human correction",
    RepeatedToolFailure "RAF-4" Failure "repeated tool failure",
    MissingVerification "TCG-1" Tooling "missing verification",
    Unreproducible "TCG-2" Tooling "unreproducible environment",
    BrokenConfiguration "TCG-3" Tooling "broken agent configuration",
    SlowFeedback "TCG-4" Tooling "slow or flaky feedback",
    UnsafeConfiguration "TCG-5" Tooling "unsafe configuration",
}
