//! One file for each rule.

mod agent_pr_gap;
mod failing_check;
mod flaky_check;
mod red_default_branch;
mod repeated_review_request;
mod review_hotspot;
mod slow_ci;

apex_workspace::rules!(crate::facts::Facts: failing_check, repeated_review_request, flaky_check, slow_ci, red_default_branch, agent_pr_gap, review_hotspot);
