//! Keeps the schemas and the generated pages equal to the code. `UPDATE=1 cargo test` rewrites them.

mod rule_pages;
mod sources;

use std::path::Path;

use apex::registry;
use schemars::schema_for;

fn assert_current(file: &str, expected: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, expected).unwrap();
    }
    let stored = std::fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
    assert!(stored == expected, "{file} is out of date; run `UPDATE=1 cargo test --test generated`");
}

#[test]
fn the_schemas_match_the_types() {
    for (name, schema) in [
        ("findings", schema_for!(apex_model::Findings)),
        ("report", schema_for!(apex_model::Report)),
        ("claims", schema_for!(apex_model::claim::ClaimList)),
        ("sessions", schema_for!(apex_model::sessions::SessionsOutput)),
        ("check", schema_for!(apex::check::CheckResult)),
        ("rollup", schema_for!(apex::rollup::Rollup)),
        ("scan", schema_for!(apex_model::ScanRecord)),
        ("context-inventory", schema_for!(apex_context_inventory::inventory::Inventory)),
        ("agent-runs", schema_for!(apex_agent_runs::section::Section)),
        ("skill-routing", schema_for!(apex_skill_routing::section::Section)),
        ("history", schema_for!(apex_model::trend::Record)),
        ("external-report", schema_for!(apex::external::reply::Reply)),
        ("review", schema_for!(apex::store::reviews::Review)),
        ("review-outcome", schema_for!(apex::review::Outcome)),
        ("settings", schema_for!(apex::settings::Layer)),
    ] {
        assert_current(&format!("schemas/{name}.schema.json"), &apex::store::to_json(&schema).unwrap());
    }
}

#[test]
fn the_manual_has_a_page_for_every_rule_and_no_other() {
    let (root, rules) = (Path::new(env!("CARGO_MANIFEST_DIR")), registry::rules());
    assert_current("docs/rules.md", &rule_pages::index(&rules));
    let sources = sources::texts(root);
    for (analyzer, rule) in &rules {
        assert_current(&format!("docs/rules/{}.md", rule.id), &rule_pages::page(root, &sources, analyzer, rule));
    }
    assert_eq!(std::fs::read_dir(root.join("docs/rules")).unwrap().count(), rules.len());
}

/// The page of `command`, then a section for each command below it.
fn manual(command: &clap::Command, page: &mut Vec<u8>) {
    for below in command.get_subcommands().filter(|below| below.get_name() != "help") {
        let (man, name) = (clap_mangen::Man::new(below.clone()), below.get_bin_name().unwrap().to_uppercase());
        let mut parts = format!(".SH {name}\n{}\n", below.get_about().unwrap()).into_bytes();
        man.render_synopsis_section(&mut parts).unwrap();
        man.render_options_section(&mut parts).unwrap();
        let section = String::from_utf8(parts).unwrap();
        let without_preamble = section.lines().filter(|line| !line.contains(".ds Aq"));
        let lines =
            without_preamble.map(|line| if [".SH SYNOPSIS", ".SH OPTIONS"].contains(&line) { ".PP" } else { line });
        page.extend(lines.flat_map(|line| [line, "\n"]).collect::<String>().bytes());
        manual(below, page);
    }
}

#[test]
fn the_man_page_has_every_command() {
    let (mut command, mut page) = (apex::cli::command(), Vec::new());
    command.build();
    let man = clap_mangen::Man::new(command.clone()).source("apex");
    man.render_title(&mut page).unwrap();
    man.render_name_section(&mut page).unwrap();
    man.render_synopsis_section(&mut page).unwrap();
    manual(&command, &mut page);
    assert_current("docs/apex.1", &String::from_utf8(page).unwrap());
}
