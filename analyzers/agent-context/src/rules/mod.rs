//! One file for each rule.

mod ci_gate_unmentioned;
mod conflicting_instructions;
mod context_overload;
mod drifted_copies;
mod machine_path;
mod no_entry_point;
mod no_verify_command;
mod stale_command;
mod stale_path;
mod stale_symbol;
mod unmapped_area;
mod version_mismatch;
mod wrong_tool;

apex_workspace::rules!(crate::facts::Facts:
    stale_path,
    stale_command,
    stale_symbol,
    wrong_tool,
    version_mismatch,
    conflicting_instructions,
    drifted_copies,
    no_entry_point,
    no_verify_command,
    ci_gate_unmentioned,
    unmapped_area,
    context_overload,
    machine_path,
);
