//! `apex setup`, and the plugin.

use serde_json::{Value, json};

use crate::depot::depot;
use crate::support::{apex, contents, scan, stored};

const AGENTS: [&str; 3] = ["claude", "codex", "cursor"];

#[test]
fn it_prints_first_then_writes_once_and_a_scan_finds_no_fault_in_that() {
    let repo = depot();
    let own = || Vec::from_iter(contents(repo.path()).into_iter().filter(|(file, _)| !file.starts_with(".git/")));
    for agent in AGENTS {
        let before = own();
        assert!(apex(repo.path(), &["setup", agent]).stdout.contains(&format!("apex hook {agent}")) && own() == before);
        assert_eq!(apex(repo.path(), &["setup", agent, "--apply"]).code, 0);
        let (after, again) = (own(), apex(repo.path(), &["setup", agent, "--apply"]));
        assert!(after != before && own() == after && again.code == 0 && again.stdout.is_empty(), "{agent}");
    }
    let plugin: Value = serde_json::from_str(include_str!("../../plugin/hooks/hooks.json")).unwrap();
    assert_eq!(stored(&repo, ".claude/settings.json"), plugin);
    for folder in [".claude", ".agents"] {
        assert!(repo.read(&format!("{folder}/skills/apex-review/SKILL.md")).contains("apex review brief"));
    }
    assert_eq!(stored(&repo, ".cursor/hooks.json")["version"], 1);
    assert_eq!(repo.read(".codex/config.toml"), "[mcp_servers.apex]\ncommand = \"apex\"\nargs = [\"mcp\"]\n");
    repo.write("CLAUDE.md", "@AGENTS.md\n").commit("Set up apex");
    assert_eq!(scan(repo.path(), &["--only", "context-inventory,skill-routing"])["findings"], json!([]));
}

#[test]
fn all_other_settings_stay_with_their_comments_and_layout() {
    let repo = depot();
    let settings = "\u{feff}{\r\n\t\"model\": \"opus\",\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [{ \"hooks\": [{ \"type\": \"command\", \"command\": \"true\" }] }]\r\n\t}\r\n}\r\n";
    let servers = "{\n  // Ours\n  \"mcpServers\": { \"db\": { \"command\": \"db\", \"env\": { \"API_KEY\": \"sk-ant-api03-Zx8kQ2mN4pR7tV1wY5bC9dF3gH6jL0aS\" } } }\n}\n";
    let config = "# Ours\r\nmodel = 'fast'\r\n\r\n[mcp_servers.db]\r\ncommand = 'db' # local\r\n";
    repo.write(".claude/settings.json", settings)
        .write(".cursor/mcp.json", servers)
        .write(".codex/config.toml", config);
    for agent in AGENTS {
        assert!(!apex(repo.path(), &["setup", agent]).stdout.contains("Zx8kQ2"));
        assert_eq!(apex(repo.path(), &["setup", agent, "--apply"]).code, 0);
    }
    let after = repo.read(".claude/settings.json");
    assert!(
        after.starts_with("\u{feff}{\r\n\t\"model\": \"opus\",") && !after.replace("\r\n", "").contains('\n'),
        "{after}"
    );
    let stop = &serde_json::from_str::<Value>(&after[3..]).unwrap()["hooks"]["Stop"];
    assert_eq!([&stop[0]["hooks"][0]["command"], &stop[1]["hooks"][0]["command"]], ["true", "apex hook claude"]);
    assert!(["// Ours", "Zx8kQ2", "\"apex\""].iter().all(|kept| repo.read(".cursor/mcp.json").contains(kept)));
    assert!(repo.read(".codex/config.toml").starts_with(config));
}

#[cfg(unix)]
#[test]
fn a_file_that_is_broken_or_leads_outside_is_left_alone_and_stops_no_other() {
    let (repo, outside) = (depot(), depot());
    for (content, cause) in
        [("{\"hooks\": ", "line 1"), ("{\"hooks\": []}", "`hooks` is not an object"), ("[]", "no JSON object")]
    {
        let run = apex(repo.write(".claude/settings.json", content).path(), &["setup", "claude", "--apply"]);
        assert!(
            run.code == 1 && run.stderr.contains(".claude/settings.json") && run.stderr.contains(cause),
            "{}",
            run.stderr
        );
        assert!(repo.read(".claude/settings.json") == content && repo.path().join(".mcp.json").exists());
    }
    let run = apex(repo.link(".cursor", outside.path().to_str().unwrap()).path(), &["setup", "cursor", "--apply"]);
    assert!(
        run.code == 1
            && run.stderr.contains("leads out of the repository")
            && !outside.path().join("hooks.json").exists()
    );
}

#[test]
fn the_plugin_has_the_version_of_apex() {
    let manifest: Value = serde_json::from_str(include_str!("../../plugin/.claude-plugin/plugin.json")).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}
