//! One file for each rule.

mod bad_front_matter;
mod broken_hook;
mod broken_import;
mod broken_mcp;
mod dead_glob;
mod never_loaded;
mod secret_in_config;
mod shadowed_entry;
mod truncated_chain;
mod unsafe_permissions;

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
);
