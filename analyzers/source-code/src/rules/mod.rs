//! One file for each rule.

mod competing_tools;
mod complex_function;
mod deprecated_in_use;
mod generated_unguarded;
mod look_alike_files;
mod no_static_check;
mod no_test_loop;
mod oversized_file;
mod search_noise;
mod stale_contributor_docs;
mod type_gaps;
mod undocumented_core;
mod unpinned_environment;
mod untested_area;

apex_workspace::rules!(crate::facts::Facts:
    no_test_loop,
    no_static_check,
    untested_area,
    unpinned_environment,
    competing_tools,
    deprecated_in_use,
    look_alike_files,
    stale_contributor_docs,
    generated_unguarded,
    search_noise,
    oversized_file,
    complex_function,
    undocumented_core,
    type_gaps,
);
