//! The rules that read the facts of several reports. Each is one file, and one line here.

use apex_model::rule::RuleAcrossSources;

macro_rules! rules {
    ($($rule:ident,)+) => {
        $(mod $rule;)+
        pub const RULES: &[RuleAcrossSources] = &[$(RuleAcrossSources { info: &$rule::INFO, check: $rule::check }),+];
    };
}

rules! {
    hidden_prerequisite,
    undocumented_env_var,
}
