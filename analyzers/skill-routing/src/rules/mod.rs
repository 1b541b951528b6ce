//! One file for each rule.

mod degraded_routing;
mod skill_collision;
pub mod skill_gap;
mod skill_unroutable;
mod unused_shortlist;

apex_workspace::rules!(crate::facts::Facts: skill_collision, skill_unroutable, skill_gap, unused_shortlist, degraded_routing);
