//! The same cases on every run. `PROPTEST_CASES=200` tries more.

use proptest::test_runner::{Config, RngSeed};

/// Each case runs the binary, so a failure is shrunk only a little.
pub fn cases(usual: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(usual);
    Config { cases, rng_seed: RngSeed::Fixed(17), failure_persistence: None, max_shrink_iters: 8, ..Config::default() }
}
