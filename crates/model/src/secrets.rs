//! Finds credentials in text: by their issuer's prefix, by their place in an address or a command, or by their name.

use std::ops::Range;

use crate::lazy_regex::Regex;
use crate::regex;

/// Shorter words with digits in them are names and versions.
pub const SHORTEST_RANDOM_WORD: usize = 24;
/// That of an AWS key's id.
const SHORTEST_ISSUED_TOKEN: usize = 20;
/// Below this, a value in code or prose is a word or a number.
const SHORTEST_VALUE: usize = 6;
/// A variable that is named as a secret is believed sooner.
const SHORTEST_VARIABLE_VALUE: usize = 4;
/// Bounds the work on a line that is all names and no white space.
const LONGEST_VALUE: usize = 4096;

/// The words that make a name a secret's, wherever they stand in it.
const SECRET_WORDS: &str = "secret|token|passw(?:or)?d|passphrase|credentials?|(?:api|access|private)key";
/// Those that do so only as a word of their own: not in `bypass`, `author` or `path`.
const SHORT_SECRET_WORDS: [&str; 8] = ["pass", "pw", "pwd", "pat", "auth", "authorization", "salt", "cookie"];

/// Credentials that their issuers' prefixes make unmistakable.
pub fn issued_token() -> &'static Regex {
    regex!(
        r"(?x-u) \b(?:
            gh[pousr]_[A-Za-z0-9]{30,} | github_pat_\w{30,} | gl(?:pat|rt|dt|ptt)-[\w-]{20,}
          | sk-(?:ant-|proj-|or-|svcacct-|admin-)[\w-]{20,} | sk-[A-Za-z0-9]{32,}
          | [sr]k_(?:live|test)_[A-Za-z0-9]{16,} | whsec_[A-Za-z0-9+/]{24,}
          | xox[abeprs]-[A-Za-z0-9-]{20,} | xapp-[0-9]-[A-Za-z0-9-]{20,}
          | (?:AKIA|ASIA)[A-Z0-9]{16} | AIza[\w-]{35} | ya29\.[\w-]{30,} | GOCSPX-[\w-]{24,}
          | npm_[A-Za-z0-9]{36} | pypi-[\w-]{50,} | rubygems_[a-f0-9]{48} | dckr_pat_[\w-]{24,}
          | hf_[A-Za-z0-9]{30,} | sntry[su]_[\w=+/]{30,} | SG\.[\w-]{20,}\.[\w-]{30,}
          | lin_api_[A-Za-z0-9]{30,} | figd_[\w-]{30,} | ntn_[A-Za-z0-9]{30,} | sbp_[a-f0-9]{36,} | sb_secret_[\w-]{20,}
          | ctx7sk-[a-f0-9-]{30,} | tvly-[\w-]{24,} | pplx-[A-Za-z0-9]{40,} | gsk_[A-Za-z0-9]{40,} | xai-[A-Za-z0-9]{40,}
          | do[opr]_v1_[a-f0-9]{60,} | shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32} | hv[sb]\.[\w-]{60,} | PMAK-[a-f0-9-]{50,}
          | ATATT3[\w=-]{40,} | glsa_\w{40,} | dapi[a-f0-9]{32} | AGE-SECRET-KEY-1[A-Z0-9]{50,}
          | eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}
        )"
    )
}

/// Whether a setting of this name is sure to hold a credential.
pub fn is_secret_name(name: &str) -> bool {
    regex!(r"(?i-u)(secret|token|passw(or)?d|pwd|api[_-]?key|access[_-]?key|private[_-]?key|[_-]key|credentials?|authorization|[_-]pat|[_-]pass|secret_key_base)$")
        .is_match(name)
}

/// Names switch between letters and digits once or twice; keys and hashes do so all the time.
pub fn looks_random(word: &str) -> bool {
    word.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count() >= 5
}

/// Where the credentials are, in no order. They may overlap.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let private_key = regex!(r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(-----END [A-Z ]*-----|$)");
    // Most texts plainly have no room for most kinds, and are spared their patterns.
    let mut found = placed(text);
    if text.contains("-----BEGIN") {
        found.extend(private_key.find_iter(text).map(|key| key.range()));
    }
    if text.split_ascii_whitespace().any(|word| word.len() >= SHORTEST_ISSUED_TOKEN) {
        found.extend(issued_token().find_iter(text).map(|token| token.range()));
    }
    if text.contains("://") {
        found.extend(in_addresses(text));
    }
    if text.contains([':', '=']) {
        found.extend(named(text));
    }
    found
}

fn in_addresses(text: &str) -> impl Iterator<Item = Range<usize>> {
    // A password runs to the last `@`, or to where the text was cut.
    let password = regex!(r#"://[^/\s:@"'`\[]*:([^\s"'`]+)@|://[^/\s:@"'`\[]*:([^\s"'`@]+)…$"#);
    let found = password.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2)));
    let is_port = |value: &str| regex!(r"^[0-9]{1,5}[/?]").is_match(value);
    found.filter(move |value| !is_port(value.as_str()) && !is_reference(value.as_str())).map(|value| value.range())
}

/// The values that what stands before them marks. In each pattern, the first group is the value.
fn placed(text: &str) -> Vec<Range<usize>> {
    // Most text has none of these words, and is spared the patterns.
    let cue = regex!(
        r"(?i-u)://|sig|bearer|basic|authoriz|pass|token|secret|key|-u|mysql|mariadb|docker login|redis-cli|hook|telegram"
    );
    if !cue.is_match(text) {
        return Vec::new();
    }
    let patterns = [
        // Whoever has a webhook's address can post to it.
        regex!(
            r"(?:hooks\.slack\.com/[a-z]+/|discord(?:app)?\.com/api/webhooks/|webhook\.office\.com/[a-z0-9]+/|hooks\.zapier\.com/hooks/|api\.telegram\.org/bot)([A-Za-z0-9_/@:-]{12,})"
        ),
        regex!(r"://([A-Za-z0-9_-]{20,})@"),
        regex!(r"[?&](?:key|sig|signature|X-Amz-Signature)=([A-Za-z0-9_%+/=.-]{8,})"),
        regex!(r"(?i-u)\b(?:bearer|basic) +([\w.~+/=-]*[0-9=][\w.~+/=-]*)"),
        regex!(r#"(?i-u:authorization["']?[:=] *["']?(?:bearer|basic|token|bot|api-?key|key) +)([^\s"'`]{8,})"#),
        regex!(
            r#"(?i-u:--[\w-]*(?:token|secret|password|passphrase|key|-pass))(?:=|"?,? +)["']?([^\s"'`-][^\s"'`]{7,})"#
        ),
        regex!(r#"(?m)(?:(?-u:\b)curl [^|\n]*?|^\s*)(?:-u *|--user[ =]+)["']?[^\s:"'`]+:([^\s"'`]+)"#),
        regex!(r#"(?-u:\b)(?:mysql|mysqldump|mysqladmin|mariadb) (?:[^|;&`\n]* )?-p["']?([^\s"'`]{4,})"#),
        regex!(
            r#"(?-u:\b)(?:sshpass -p *|docker login (?:[^|;&`\n]* )?-p +|redis-cli (?:[^|;&`\n]* )?-a +)["']?([^\s"'`]+)"#
        ),
        regex!(
            r#"(?i-u:(?:password|passphrase|secret|token|api key)(?: is| was|:) +)[`"']?([^\s"'`]*[A-Za-z][^\s"'`]*[0-9][^\s"'`]*)"#
        ),
    ];
    let found = patterns.into_iter().flat_map(|pattern| pattern.captures_iter(text)).filter_map(|found| found.get(1));
    found.filter(|value| !is_reference(value.as_str())).map(|value| value.range()).collect()
}

/// The values that are given to a name such as `DB_PASS`, `apiKey` or `GH_TOKEN_PROD`.
fn named(text: &str) -> impl Iterator<Item = Range<usize>> {
    let assignment = regex!(
        r#"(?i-u)([\w-]*(?:secret|token|pass|pw|key|credential|auth|pat|salt|cookie)[\w-]*)(\\?["']?[ \t]*(?::=|=>|[:=])[ \t]*(?:\\?["'])?)"#
    );
    assignment.captures_iter(text).filter_map(|found| {
        let (name, sign, start) = (&found[1], &found[2], found.get_match().end());
        let value = value_at(&text[start..], sign);
        let (before, has_digit) = (&text[..found.get_match().start()], value.contains(|c: char| c.is_ascii_digit()));
        let is_variable = sign.starts_with('=') && !sign.contains(' ') && name == name.to_uppercase();
        let is_literal = match is_variable {
            true => value.len() >= SHORTEST_VARIABLE_VALUE && !matches!(value, "true" | "false" | "none" | "null"),
            false => value.len() >= SHORTEST_VALUE && (has_digit || sign.contains(['"', '\''])),
        };
        // A number, or what follows a bare colon, needs the surest of names: `token_refresh=3600`, `test:auth:e2e-v2`.
        let is_doubtful = sign == ":" || value.bytes().all(|byte| byte.is_ascii_digit());
        let is_named = if is_doubtful { is_secret_name(name) } else { may_be_secret_name(name) };
        let is_task = || sign == ":" && is_after_runner(before);
        (is_literal && is_named && !is_reference(value) && !is_task()).then(|| start..start + value.len())
    })
}

/// The value at the start of `rest`: up to its closing quote, or else one word.
fn value_at<'a>(rest: &'a str, sign: &str) -> &'a str {
    let line = rest[..rest.floor_char_boundary(LONGEST_VALUE)].lines().next().unwrap_or("");
    let quote = sign.chars().last().filter(|last| matches!(last, '"' | '\''));
    let quoted = quote.and_then(|quote| Some(line.split_once(quote)?.0.trim_end_matches('\\')));
    match quoted {
        // The scheme is no part of the secret, and what follows it is found by its place.
        Some(value) if regex!(r"(?i)^(bearer|basic|token) ").is_match(value) => "",
        Some(value) => value,
        None => {
            let end = regex!(r#"[\s"'`]|&&|[&;,][\w-]+[=:]"#).find(line).map_or(line.len(), |end| end.start());
            line[..end].trim_end_matches([',', ';'])
        }
    }
}

fn is_after_runner(before: &str) -> bool {
    regex!(r"(?-u:\b(?:run|task|make|just|rake|pnpm|yarn|bun|mise|artisan|rails) +(?:[\w.-]+:)*)$").is_match(before)
}

fn may_be_secret_name(name: &str) -> bool {
    let spaced = regex!(r"([a-z0-9])([A-Z])").replace_all(name, "${1}_${2}").to_lowercase();
    let words: Vec<&str> = spaced.split(['_', '-']).filter(|word| !word.is_empty()).collect();
    let is_secret_word = |word: &&str| {
        SHORT_SECRET_WORDS.contains(word)
            || *word == "key" && words.len() > 1
            || regex!(&format!("(?:{SECRET_WORDS})[0-9]*$")).is_match(word)
    };
    // These say where a secret is or how it is used.
    let is_about_one = regex!(
        r"^(file|path|dir|url|uri|host|port|name|user|type|mode|method|provider|enabled|ttl|expiry|timeout|length|limit|count|size|header|prefix|endpoint|env|var|version|algorithm)$"
    );
    is_secret_name(name)
        || words.iter().any(is_secret_word) && words.last().is_some_and(|last| !is_about_one.is_match(last))
}

/// A variable, a placeholder or code, which only says where the secret comes from.
fn is_reference(value: &str) -> bool {
    regex!(r"^(\$[{(]|\$[A-Z_][A-Z0-9_]*(\W|$)|\$[a-z_]+(\W|$)|%\w+%|[<\[{=:…]|[A-Za-z_.:]+[(\[<])|\$[{(]")
        .is_match(value)
}
