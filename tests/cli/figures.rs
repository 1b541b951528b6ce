//! Each figure of the summary and the page means what its label says.

use serde_json::json;

use crate::support::*;

#[test]
fn the_author_of_a_commit_that_any_analyzer_cites_is_counted() {
    let repo = TestRepo::with(&[("AGENTS.md", "Routes are in `src/routes.py`.\n"), ("src/routes.py", "ROUTES = []\n")]);
    repo.rename("src/routes.py", "src/urls.py").commit_as("Kim", "Rename the routes");
    repo.touch(&["src/cart.py"]).commit_as("Lee", "Add a cart");
    assert_eq!(scan(repo.path(), &[])["summary"]["commit_authors_impacted"], json!({"value": 1, "total": 3}));
    assert!(repo.read(".apex/report.html").contains("a commit that a finding cites: 1 of the 3 who"));
    repo.write("apex.toml", "[[accept]]\nkey = 'path:src/routes.py'\nreason = 'soon'\n");
    assert_eq!(scan(repo.path(), &[])["summary"]["commit_authors_impacted"]["value"], 0);
}

#[test]
fn the_inventory_says_how_much_of_each_file_an_agent_reads() {
    let long = "Keep it simple.\n\n".repeat(3000);
    let commented = format!("<!-- {} -->\nBe brief.\n", "note ".repeat(200));
    let findings = scan(TestRepo::with(&[("AGENTS.md", &long), ("CLAUDE.md", &commented)]).path(), &[]);
    let agents = findings["context_inventory"]["agents"].as_array().unwrap();
    for (name, file, most) in [("codex", "AGENTS.md", 8192), ("claude_code", "CLAUDE.md", 5)] {
        let agent = agents.iter().find(|agent| agent["agent"] == name).unwrap();
        assert_eq!(agent["always_loaded_tokens"], json!({file: agent["always_on_tokens"]}));
        assert!(agent["always_on_tokens"].as_u64().unwrap() <= most, "{agent}");
    }
}

#[test]
fn a_title_counts_each_path_once_however_often_it_is_named() {
    let guide = "See `src/a.py`.\n\nEdit `src/a.py` first.\n\nThen edit `src/b.py`.\n";
    let repo = TestRepo::with(&[("AGENTS.md", guide), ("src/a.py", "a"), ("src/b.py", "b"), ("src/c.py", "c")]);
    repo.remove("src/a.py").remove("src/b.py").commit("Remove two files");
    let findings = scan(repo.path(), &[]);
    assert_eq!(of_rule(&findings, "stale-path")[0]["title"], "`AGENTS.md` names 2 paths that do not exist");
}

#[test]
fn a_guides_stored_claims_keep_the_false_ones_and_its_counts_stay_whole() {
    let guide = "Edit `src/urls.py`.\n\n".repeat(310) + "Routes are in `src/routes.py`.\n";
    let repo = repo_with_renamed_file();
    let stored = scan(repo.write("AGENTS.md", guide).path(), &[])["guides"][0].take();
    assert_eq!(stored["counts"], json!({"true": 310, "false": 1, "not_checkable": 0}));
    assert_eq!((stored["claims"].as_array().unwrap().len(), &stored["claims"][299]["verdict"]), (300, &json!("false")));
    assert!(repo.read(".apex/report.html").contains("lists the other 11."));
}
