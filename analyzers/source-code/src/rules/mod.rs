//! One file for each rule.

mod complex_function;
mod oversized_file;

apex_core::rules!(crate::Facts: oversized_file, complex_function);
