//! Runs the target that `FUZZ_TARGET` names. As a binary, it would make `cargo install --git` ask which one is meant.

#![no_main]

use std::sync::LazyLock;

use apex_fuzz::{TARGETS, Target};

static CHOSEN: LazyLock<Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|(own, _)| *own == name).expect("FUZZ_TARGET names a folder in seeds/").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| CHOSEN(bytes));
