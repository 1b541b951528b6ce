//! One file for each rule.

mod invalid_run_evidence;
mod repeated_escalation;
mod repeated_repair;

apex_workspace::rules!(crate::facts::Facts: repeated_repair, repeated_escalation, invalid_run_evidence);
