//! Reads linters' complaints from their output.

use std::sync::{LazyLock, OnceLock};

use apex_model::{Regex, RegexSet, regex};

/// A sign of each linter's output, and its pattern, which is large and so compiled only once the sign shows.
/// Each pattern has the groups `rule` and, as a rule, `file` and `message`. One without `file` stands below its file's name.
const FORMS: [(&str, &str); 14] = [
    // Pylint
    (r": [CRWEF][0-9]{4}: ", r"(?<file>FILE):\d+:\d+: [CRWEF]\d{4}: (?<message>.+) \((?<rule>[a-z-]+)\)$"),
    // Ruff's concise form, and Flake8
    (r"[0-9]: [A-Z]+[0-9]{3}", r"(?<file>FILE):\d+:\d+: (?<rule>[A-Z]{1,5}\d{3,4}) (?:\[\*\] )?(?<message>.+)$"),
    // Ruff
    (r"--> [!-~]+\.py", r"^(?<rule>[A-Z]{1,5}\d{3,4}) (?:\[\*\] )?(?<message>.+)\n *--> (?<file>FILE):\d+"),
    // RuboCop
    (
        r": [CWE]: ",
        r"(?<file>FILE):\d+:\d+: [CWE]: (?:\[Correctable\] )?(?<rule>[A-Z][A-Za-z]+/[A-Za-z/]+): (?<message>.+)$",
    ),
    // golangci-lint, staticcheck and ktlint
    (
        r"[a-z0-9]\)$",
        r"(?<file>FILE):\d+(?::\d+)?:? (?<message>.+) \((?<rule>[a-z][a-z0-9_]+|S[AT]?\d{4}|[a-z]+:[a-z-]+)\)$",
    ),
    // Checkstyle, detekt and mypy
    (
        r"[A-Za-z]\]$",
        r"(?<file>FILE):\d+(?::\d+)?:? (?:error: )?(?<message>.+?) +\[(?<rule>[A-Z][A-Za-z]+|[a-z]+(?:-[a-z]+)+)\]$",
    ),
    // Checkstyle under Maven
    (r"\] \([a-z]+\) ", r"(?<file>FILE):\[\d+(?:,\d+)?\] \([a-z]+\) (?<rule>[A-Z][A-Za-z]+): (?<message>.+)$"),
    // Error Prone
    (r"\.java:", r"(?<file>FILE):(?:\d+: (?:error|warning):|\[\d+,\d+\]) \[(?<rule>[A-Z][A-Za-z]+)\] (?<message>.+)$"),
    // PMD
    (r":\t", r"(?<file>FILE):\d+:\t(?<rule>[A-Z][A-Za-z]+):\t(?<message>.+)$"),
    // Biome
    (r" lint/", r"(?<file>FILE):\d+:\d+ lint/(?<rule>[a-z0-9]+/[A-Za-z]+).*\n\s*(?:[×✖!⚠i] )?(?<message>.*)$"),
    // Oxlint
    (r"╭─\[|,-\[", r"^ *[×x!⚠] (?<rule>[a-z-]+\([a-z/-]+\)): (?<message>.+)\n *(?:╭─|,-)\[(?<file>FILE):\d+"),
    // Pyright
    (r"\(report", r"(?<file>FILE):\d+:\d+ - error: (?<message>.+) \((?<rule>report[A-Za-z]+)\)$"),
    // Clippy
    (
        r"rust-clippy",
        r"^(?:error|warning): (?<message>.+)\n *--> (?<file>FILE):\d+.*\n(?:.+\n){1,30}?.*rust-clippy/[^#\s]+#(?<rule>[a-z_]+)",
    ),
    // ESLint and Stylelint
    (
        r"[0-9]:[0-9]+  +(?:error|Error:|✖)",
        r"^ *\d+:\d+ +(?:error|Error:|✖) +(?<message>.+?)  +(?<rule>@?[a-z][a-z0-9/-]+)$",
    ),
];

/// These say that code is broken or half written, and no line in a guide prevents that.
const UNFINISHED: &str = "typecheck unused E999 F821 F401 F841 no-undef no-unused-vars unused-import undefined-variable \
    import-error noUnusedImports noUnusedVariables arg-type attr-defined name-defined return-value call-arg union-attr \
    import-not-found call-overload reportUndefinedVariable reportMissingImports reportAttributeAccessIssue \
    reportArgumentType reportCallIssue UnusedImports no-unused-imports";

/// The way to pass the rules that new code breaks most, where the linter's own message does not say it.
const ADVICE: &[(&str, &str)] = &[
    ("errcheck", "handle every returned error, also that of `Close` and of calls in tests"),
    ("wrapcheck", "wrap errors from other packages: `fmt.Errorf(\"doing x: %w\", err)`"),
    ("errorlint", "compare errors with `errors.Is` or `errors.As`, and wrap them with `%w`"),
    ("nilerr", "do not return nil after a failed call; if that is meant, add `//nolint:nilerr // reason`"),
    ("ireturn", "return concrete types, not interfaces"),
    ("goconst", "give a string that is used three times a constant"),
    ("noctx", "use the variants that take a context, such as `exec.CommandContext`"),
    ("perfsprint", "use `errors.New`, `strconv` or `+` where `fmt` has nothing to format"),
    ("usetesting", "in tests use `t.TempDir`, `t.Setenv`, `t.Chdir` and `t.Context`"),
    ("unparam", "remove parameters and results that never vary or are never used"),
    ("forcetypeassert", "check type assertions: `v, ok := x.(T)`"),
    ("E501 line-too-long max-len LineLength MaxLineLength max-line-length", "keep lines within the configured length"),
    ("B904 raise-missing-from", "inside `except`, raise with `from err` or `from None`"),
    ("E402 PLC0415 import-outside-toplevel", "put imports at the top of the file"),
    ("E722 BLE001 broad-exception-caught TooGenericExceptionCaught", "catch specific exceptions"),
    ("G004 logging-fstring-interpolation", "pass values to a logger as arguments, not in an f-string"),
    ("no-untyped-def ANN001 ANN201", "annotate every function's parameters and result, also in tests"),
    ("no-explicit-any noExplicitAny", "do not use `any`; use `unknown` or a real type, also in tests"),
    ("no-floating-promises", "await every promise, or mark it with `void`"),
    ("no-non-null-assertion noNonNullAssertion", "check for null, and do not assert with `!`"),
    ("consistent-type-imports useImportType", "import types with `import type`"),
    ("exhaustive-deps useExhaustiveDependencies", "list everything that a hook uses in its dependencies"),
    ("uninlined_format_args", "name variables inside format strings: `format!(\"{x}\")`"),
    ("collapsible_if", "join nested `if`s with `&&`"),
    ("unwrap_used expect_used", "return errors with `?`, and do not unwrap"),
    ("MagicNumber mnd", "give numbers named constants"),
    ("WildcardImport AvoidStarImport no-wildcard-imports", "import each name, and never `*`"),
];

pub struct Complaint<'a> {
    /// With the inner rule of a linter that bundles many, as in `gosec/G304`.
    pub rule: String,
    pub file: &'a str,
    pub message: &'a str,
}

pub fn complaints(output: &str) -> Vec<Complaint<'_>> {
    static SIGNS: LazyLock<RegexSet> = LazyLock::new(|| {
        RegexSet::new(FORMS.iter().map(|(sign, _)| format!("(?mR){sign}"))).expect("valid built-in patterns")
    });
    static PATTERNS: [OnceLock<Regex>; FORMS.len()] = [const { OnceLock::new() }; FORMS.len()];
    let compiled = |at: usize| {
        PATTERNS[at].get_or_init(|| {
            let form = FORMS[at].1.replace("FILE", r"[A-Za-z0-9_./\\@+-]+\.[a-z]{1,6}").replace(r"\d", "[0-9]");
            Regex::new(&format!("(?mR){form}")).expect("a valid built-in pattern")
        })
    };
    let mut found: Vec<Complaint> = Vec::new();
    if !regex!(r":\[?[0-9]").is_match(output) {
        return found;
    }
    // One output comes from one linter as a rule, and the forms overlap: the first that fits is taken.
    let Some(pattern) = SIGNS.matches(output).into_iter().map(compiled).find(|pattern| pattern.is_match(output)) else {
        return found;
    };
    for complaint in pattern.captures_iter(output) {
        let above = || output[..complaint.get_match().start()].lines().rfind(|line| is_file_name(line));
        let Some(file) = complaint.name("file").map(|file| file.as_str()).or_else(above) else { continue };
        let message = complaint.name("message").map_or("", |message| message.as_str());
        let inner = regex!(r"^([A-Z]{1,2}[0-9]{3,4}|[a-z]+(?:-[a-z]+)+|[a-z]+[A-Z][A-Za-z]+): ").captures(message);
        let rule = inner.map_or(complaint["rule"].to_owned(), |inner| format!("{}/{}", &complaint["rule"], &inner[1]));
        found.push(Complaint { rule, file: file.trim(), message });
    }
    found
}

fn is_file_name(line: &str) -> bool {
    regex!(r"^[^ \t:]*(?::\\[^ ]*)?\.[a-z]{1,6}$").is_match(line.trim_end())
}

/// A rule's own name, without its plugin or group.
pub fn short_name(rule: &str) -> &str {
    rule.trim_end_matches(')').rsplit(['/', ':', '(']).next().unwrap_or(rule)
}

pub fn is_about_unfinished_code(rule: &str) -> bool {
    UNFINISHED.split_whitespace().any(|known| known == short_name(rule))
}

pub fn advice(rule: &str) -> Option<&'static str> {
    ADVICE.iter().find(|(rules, _)| rules.split(' ').any(|known| known == short_name(rule))).map(|(_, advice)| *advice)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_linters_form_gives_its_file_and_rule() {
        for (output, expected) in [
            ("[lint] a/b.go:6:1: Error return value is not checked (errcheck)", "a/b.go errcheck"),
            ("a.go:6:1: G304: Potential file inclusion (gosec)", "a.go gosec/G304"),
            ("a.py:1:0: C0114: Missing module docstring (missing-module-docstring)", "a.py missing-module-docstring"),
            ("a.py:3:89: E501 Line too long (99 > 88)", "a.py E501"),
            ("B904 Within an `except` clause, raise with from\n  --> src/a.py:9:5\n   |", "src/a.py B904"),
            ("a.py:4: error: Function is missing a type annotation  [no-untyped-def]", "a.py no-untyped-def"),
            ("  /r/a.py:4:2 - error: \"x\" is private (reportPrivateUsage)", "/r/a.py reportPrivateUsage"),
            (
                "\n/r/a.ts\n  3:9  error  Unexpected any  @typescript-eslint/no-explicit-any\n",
                "/r/a.ts @typescript-eslint/no-explicit-any",
            ),
            (
                "./app/a.tsx\n3:9  Error: Do not use img.  @next/next/no-img-element",
                "./app/a.tsx @next/next/no-img-element",
            ),
            ("a.ts:3:9 lint/suspicious/noExplicitAny ━━━━\n\n  × Unexpected any.", "a.ts suspicious/noExplicitAny"),
            ("  × eslint(no-debugger): Not allowed\n   ╭─[src/a.js:5:1]", "src/a.js eslint(no-debugger)"),
            (
                "error: this `if` can be collapsed\n --> src/a.rs:2:5\n  |\n  = help: visit https://rust-lang.github.io/rust-clippy/master/index.html#collapsible_if",
                "src/a.rs collapsible_if",
            ),
            (
                "[ant:checkstyle] [ERROR] /r/A.java:3:1: Missing a Javadoc comment. [JavadocMethod]",
                "/r/A.java JavadocMethod",
            ),
            ("[WARNING] src/A.java:[3,1] (sizes) LineLength: Line is too long.", "src/A.java LineLength"),
            ("/r/A.java:9: error: [NullAway] dereferenced expression is @Nullable", "/r/A.java NullAway"),
            ("/r/A.java:9:\tSystemPrintln:\tUsage of System.out", "/r/A.java SystemPrintln"),
            ("/r/A.kt:7:20: This expression contains a magic number. [MagicNumber]", "/r/A.kt MagicNumber"),
            ("/r/A.kt:1:1: Wildcard import (standard:no-wildcard-imports)", "/r/A.kt standard:no-wildcard-imports"),
            ("a.rb:1:1: C: [Correctable] Style/StringLiterals: Prefer single quotes.", "a.rb Style/StringLiterals"),
            ("error[E0425]: cannot find value `x`\n --> src/a.rs:2:5\n  |\n", ""),
            ("src/a.ts(3,9): error TS2322: Type 'string' is not assignable", ""),
            ("a.go:6:1: undefined: total", ""),
        ] {
            let found = super::complaints(output).into_iter().map(|found| format!("{} {}", found.file, found.rule));
            assert_eq!(Vec::from_iter(found).join("; "), expected, "{output}");
        }
    }
}
