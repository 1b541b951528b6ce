//! One file for each rule.

pub mod companion_left_out;
mod fix_hotspot;
mod fixup_chain;
mod forgotten_companion;
mod hidden_coupling;
mod knowledge_silo;
mod revert_cluster;
mod stalled_migration;
mod unwritten_convention;

apex_workspace::rules!(crate::facts::Facts:
    hidden_coupling,
    forgotten_companion,
    fix_hotspot,
    revert_cluster,
    fixup_chain,
    knowledge_silo,
    stalled_migration,
    unwritten_convention,
);
