//! One file for each rule.

mod ci_gate_unmentioned;
mod conflicting_instructions;
mod context_overload;
mod dead_code_reference;
mod drifted_copies;
mod forbidden_command;
mod generator_unmentioned;
mod heavy_context;
mod incomplete_setup;
mod machine_path;
mod misleading_command;
mod no_entry_point;
mod no_verify_command;
mod pr_policy_unmentioned;
mod stale_command;
mod stale_path;
mod stale_symbol;
mod tests_not_run;
mod uneven_guides;
mod unmapped_area;
mod version_mismatch;
mod wrong_address;
mod wrong_branch;
mod wrong_default;
mod wrong_style;
mod wrong_tool;

apex_workspace::rules!(crate::facts::Facts:
    stale_path, stale_command, misleading_command, stale_symbol, dead_code_reference, wrong_tool, version_mismatch,
    wrong_style, wrong_branch, wrong_address, wrong_default, conflicting_instructions, forbidden_command, uneven_guides,
    drifted_copies, no_entry_point, no_verify_command, ci_gate_unmentioned, pr_policy_unmentioned, incomplete_setup,
    tests_not_run, generator_unmentioned, unmapped_area, context_overload, heavy_context, machine_path,
);

/// The problems of the rules that prove a line false.
pub fn false_claims(facts: &crate::facts::Facts) -> Vec<apex_model::Problem> {
    let checks = [
        stale_path::check,
        stale_command::check,
        misleading_command::check,
        stale_symbol::check,
        wrong_tool::check,
        version_mismatch::check,
        wrong_style::check,
        wrong_branch::check,
        wrong_address::check,
        wrong_default::check,
    ];
    checks.iter().flat_map(|check| check(facts)).collect()
}
