//! One file for each rule.

mod bad_front_matter;
mod broken_hook;
mod broken_import;
mod broken_mcp;
mod broken_plugin;
mod dead_glob;
mod foreign_header;
mod ignored_setting;
mod never_loaded;
mod secret_in_config;
mod shadowed_entry;
mod truncated_chain;
mod unattached_rule;
mod unread_ignore_file;
mod unsafe_permissions;
mod unshared_skill;

apex_workspace::rules!(crate::facts::Facts:
    shadowed_entry,
    truncated_chain,
    broken_import,
    never_loaded,
    dead_glob,
    bad_front_matter,
    broken_hook,
    broken_mcp,
    secret_in_config,
    unsafe_permissions,
    ignored_setting,
    unread_ignore_file,
    foreign_header,
    unattached_rule,
    unshared_skill,
    broken_plugin,
);

/// The problems of the rules that prove a file broken, whatever the team intends.
pub fn broken(facts: &crate::facts::Facts) -> Vec<apex_model::Problem> {
    let checks = [
        broken_import::check,
        dead_glob::check,
        bad_front_matter::check,
        broken_hook::check,
        broken_mcp::check,
        broken_plugin::check,
        secret_in_config::check,
    ];
    checks.iter().flat_map(|check| check(facts)).collect()
}
