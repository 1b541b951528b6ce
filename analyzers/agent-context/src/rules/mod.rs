pub fn infos() -> Vec<&'static apex_core::rule::RuleInfo> {
    vec![]
}
pub fn check_all(_: &crate::Facts) -> Vec<apex_core::model::Insight> {
    vec![]
}
