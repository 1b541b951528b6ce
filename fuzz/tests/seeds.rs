//! Every input that once broke a target is among its seeds.

use std::path::Path;

#[test]
fn every_target_has_seeds_and_takes_them() {
    for (name, target) in apex_fuzz::TARGETS {
        let seeds: Vec<_> =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("seeds").join(name).read_dir().unwrap().collect();
        assert!(!seeds.is_empty(), "{name}");
        seeds.into_iter().for_each(|seed| target(&std::fs::read(seed.unwrap().path()).unwrap()));
    }
}
