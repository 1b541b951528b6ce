//! Each rule fires on its case, and stays quiet on the nearest ones.

mod configuration;
mod hooks;
mod inventory;
mod permissions;
mod reach;
mod upkeep;

use apex_context_inventory::ContextInventory;
use apex_workspace::testing::TestRepo;

const NONE: [&str; 0] = [];

fn found(files: &[(&str, &str)], rule: &str) -> Vec<String> {
    TestRepo::with(files).subjects(&ContextInventory, rule)
}
