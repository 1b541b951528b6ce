//! One file for each rule.

mod fix_hotspot;

apex_core::rules!(crate::Facts: fix_hotspot);
