use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::logs::*;
use crate::support;

#[test]
fn damaged_and_unknown_records_are_counted_and_the_rest_is_read() {
    let (repo, logs) = (shop(), folder());
    let whole = Log::new("a").miss("docs/setup.md").text;
    let damaged = format!(
        "{{\"type\":\"user\",\"mess\n{{\"type\":\"us{{\"type\":\"user\"}}\n\0\0\0{whole}{{\"type\":\"hologram\"}}\n{{\"cut"
    );
    let findings = scan_folder(&repo, logs.write("a.jsonl", damaged).path(), &[]);
    let report = report(&repo, "local");
    assert_eq!(
        ["records_read", "records_malformed", "records_unknown"].map(|name| report["scope"]["metrics"][name].clone()),
        [4, 3, 1]
    );
    assert_eq!(report["observations"][0]["sightings"][0]["location"], "a.jsonl:4");
    assert!(gaps(&findings).contains("3 cut-off or malformed records in `a.jsonl`"));
}

#[test]
fn a_cut_off_document_keeps_its_whole_messages() {
    let (repo, whole) = (shop(), fixture("gemini-cli.json"));
    scan_folder(&repo, folder().write("a.json", &whole[..whole.find("No, use").unwrap()]).path(), &[]);
    let report = report(&repo, "local");
    assert_eq!(["tool_calls", "records_malformed"].map(|name| report["scope"]["metrics"][name].clone()), [3, 1]);
    assert_eq!(report["observations"][0]["sightings"][0]["location"], "a.json:12");
}

#[test]
fn an_unknown_format_is_named_and_stops_nothing() {
    let (repo, logs) = (shop(), folder_of(&[Log::new("a")]));
    logs.write("chat.md", "# Chat\n")
        .write("other.jsonl", "{\"who\": \"me\"}\n")
        .write("broken.db", "SQLite format 3\0 and no more");
    logs.write("empty.jsonl", "").write("a/tool-results/x.txt", "output");
    let findings = scan_folder(&repo, logs.path(), &[]);
    assert_eq!(sessions(&findings), 1);
    assert_eq!(column(&report(&repo, "local")["scope"]["skipped"], "path"), ["broken.db", "chat.md", "other.jsonl"]);
    assert!(gaps(&findings).contains("format that apex knows: `chat.md` and `other.jsonl`"));

    let findings = scan_folder(&shop(), &logs.path().join("chat.md"), &[]);
    assert!(gaps(&findings).contains("no_logs") && gaps(&findings).contains("format that apex knows: `chat.md`"));
}

#[test]
fn a_path_that_does_not_exist_is_bad_usage() {
    for flag in ["--logs", "--include"] {
        let run = support::apex(shop().path(), &["scan", flag, "nowhere"]);
        assert!(run.code == 2 && run.stderr.contains("nowhere"), "{}", run.stderr);
    }
}

#[test]
fn a_log_saved_on_windows_reads_the_same() {
    let windows = format!("\u{feff}{}", Log::new("a").miss("docs/setup.md").text.replace('\n', "\r\n"));
    for bytes in [windows.encode_utf16().flat_map(u16::to_le_bytes).collect(), windows.into_bytes()] {
        let repo = shop();
        assert_eq!(gaps(&scan_folder(&repo, folder().write("a.jsonl", bytes).path(), &[])), "");
        assert_eq!(column(&report(&repo, "local")["observations"], "key"), ["path:docs/setup.md"]);
    }
}

#[test]
fn a_very_long_session_is_one_session() {
    let (repo, log) = (shop(), (0..1200).fold(Log::new("a"), |log, _| log.say("Go on")).miss("docs/setup.md"));
    assert_eq!(sessions(&scan(&repo, &[log])), 1);
    assert_eq!(report(&repo, "local")["scope"]["metrics"]["prompts"], 1201);
    assert_eq!(column(&report(&repo, "local")["observations"], "key"), ["path:docs/setup.md"]);
}

proptest! {
    #![proptest_config(Config { cases: 3, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn no_damage_crashes_a_reader(splices in prop::collection::vec((any::<prop::sample::Index>(), 0..40_usize, r#"[\[\]{}",:\\é0-9-]{0,3}"#), 40)) {
        let logs = folder_of(&[Log::new("whole")]);
        for name in ["claude-code.jsonl", "codex.jsonl", "copilot-cli.jsonl", "cursor.jsonl", "gemini-cli.json", "gemini-cli.jsonl", "opencode.json"] {
            for (number, (at, length, inserted)) in splices.iter().enumerate() {
                let mut bytes = fixture(name).into_bytes();
                let at = at.index(bytes.len());
                bytes.splice(at..bytes.len().min(at + length), inserted.bytes());
                logs.write(&format!("{number}-{name}"), bytes);
            }
        }
        let findings = scan_folder(&shop(), logs.path(), &[]);
        prop_assert!(sessions(&findings) > 1 && !gaps(&findings).contains("crashed"), "{}", gaps(&findings));
    }
}
