//! Puts untrusted text into GitHub's Markdown so that it stays text: no markup, link, mention or reference.

use apex_model::regex;

use super::{inert, one_line};

/// One line. What is between backticks is set as code.
pub fn prose(text: &str) -> String {
    // GitHub finds these after rendering, so no escape stops it. Only code is left alone.
    let live = regex!(r"(?i)\S*(@\w|#[0-9]|://|www\.|\bgh-[0-9]|:[\w+-]+:)\S*");
    let text = one_line(text);
    let mut pieces: Vec<(bool, &str)> = Vec::new();
    for (index, piece) in text.trim().split('`').enumerate() {
        let mut start = 0;
        for word in live.find_iter(piece).filter(|_| index % 2 == 0) {
            pieces.extend([(false, &piece[start..word.start()]), (true, word.as_str())]);
            start = word.end();
        }
        pieces.push((index % 2 == 1, &piece[start..]));
    }
    // Spans that touch would share their backticks, and text that touches could spell a mention anew.
    pieces.retain(|(_, piece)| !piece.is_empty());
    let run = |run: &[(bool, &str)]| {
        let text: String = run.iter().map(|(_, piece)| *piece).collect();
        if run[0].0 || live.is_match(&text) { (true, text) } else { (false, text) }
    };
    let runs: Vec<(bool, String)> = pieces.chunk_by(|a, b| a.0 == b.0).map(run).collect();
    let write = |run: &[(bool, String)]| {
        let text: String = run.iter().map(|(_, piece)| piece.as_str()).collect();
        match run[0].0 {
            true => format!("`{text}`"),
            false => regex!(r"[\\*_\[\]<>|~#&$!]").replace_all(&text, r"\$0").into_owned(),
        }
    };
    let written: String = runs.chunk_by(|a, b| a.0 == b.0).map(write).collect();
    let opens_block = regex!(r"^(?:([0-9]+)([.)](?: |$))|([-+=]))");
    // Once more, since dropping empty spans may have joined the halves of a workflow command.
    inert(&opens_block.replace(written.trim(), r"$1\$2$3"))
}

pub fn code(text: &str) -> String {
    prose(&apex_model::words::code(text))
}

/// A block whose fence is longer than any run of backticks in it.
pub fn block(text: &str, indent: &str) -> String {
    let longest = regex!(r"`+").find_iter(text).map(|run| run.len()).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    textwrap::indent(&format!("{fence}text\n{}\n{fence}", inert(text)), indent)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    const PARTS: [&str; 32] = [
        "`",
        "``",
        "```",
        "@",
        "kim",
        "#",
        "1",
        "<b>",
        "<",
        "[a](b)",
        "![",
        "](",
        "*",
        "_",
        "~~",
        "\\",
        " ",
        "\n",
        "\r",
        "https:",
        "//x.example",
        "www",
        ".",
        "&#64;",
        "-",
        "|",
        "::",
        "##[",
        ">",
        "\t",
        "$",
        "1. ",
    ];

    fn hostile() -> impl Strategy<Value = String> {
        prop::collection::vec(prop::sample::select(&PARTS[..]), 0..12).prop_map(|parts| parts.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn prose_parses_as_nothing_but_words_and_code(text in hostile()) {
            let (written, mut outside_code) = (prose(&text), String::new());
            for event in Parser::new_ext(&written, Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES | Options::ENABLE_MATH) {
                match event {
                    Event::Text(words) => outside_code += &words,
                    Event::Code(_) => outside_code += " ",
                    Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                    other => prop_assert!(false, "{other:?} in {written:?}"),
                }
            }
            prop_assert!(!regex!(r"@\w|#[0-9]|://|www\.").is_match(&outside_code), "{written:?}");
            prop_assert!(!written.contains("##[") && !written.trim_start().starts_with("::"), "{written:?}");
        }

        #[test]
        fn nothing_leaves_a_block(text in hostile()) {
            let written = format!("- item\n\n{}\n", block(&text, "  "));
            let starts = Parser::new(&written).filter(|event| matches!(event, Event::Start(_))).count();
            prop_assert_eq!(starts, 4, "a list, its item, a paragraph and the block: {:?}", written);
        }
    }
}
