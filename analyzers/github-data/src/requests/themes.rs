//! Requests that reviewers make in any project, in many wordings, and that one line in a guide would prevent.

use apex_model::{Regex, regex};

use super::topic::{Request, Topic, one_per_pull};

struct Theme {
    subject: &'static str,
    ask: &'static str,
    instruction: &'static str,
    /// Both patterns are matched against lower case.
    in_request: fn() -> &'static Regex,
    in_guide: fn() -> &'static Regex,
}

/// The first that fits wins.
const THEMES: &[Theme] = &[
    Theme {
        subject: "changelog",
        ask: "for a changelog entry",
        instruction: "Add a changelog entry for every change that users can notice.",
        in_request: || {
            regex!(
                r"\b(add|needs?|missing|update|include|write|forgot|deserves?|mention|worth)\b.{0,24}\b(change ?log|changeset|release.notes?|news (entry|fragment))|(change ?log|changeset|release.note)( entry)?,? (is missing|please)"
            )
        },
        in_guide: || regex!(r"change ?log|changeset|release.note|news (entry|fragment)|towncrier"),
    },
    Theme {
        subject: "sign-off",
        ask: "for commits to be signed off",
        instruction: "Sign off every commit with `git commit -s`.",
        in_request: || regex!(r"\bdco\b|signed-off-by|sign[ -]?off (on )?(your|the|all) commit"),
        in_guide: || regex!(r"\bdco\b|sign(ed)?[ -]?off|commit -s\b"),
    },
    Theme {
        subject: "squash",
        ask: "for commits to be squashed",
        instruction: "Squash fix-up commits into the commits that they correct before you ask for review.",
        in_request: || regex!(r"\bsquash(ed|ing)?\b"),
        in_guide: || regex!(r"squash"),
    },
    Theme {
        subject: "commit-message",
        ask: "for a better commit message",
        instruction: "Write each commit message in the style of `git log`, and keep it true to what the commit does.",
        in_request: || {
            regex!(
                r"\b(fix|update|change|reword|amend|adjust|improve|expand|rewrite|write)\b( \S+){0,3} commit (message|title|subject|description)|commit (message|title|subject)s? (should|needs|must)|conventional commit"
            )
        },
        in_guide: || regex!(r"commit (message|title|subject)|conventional commit"),
    },
    Theme {
        subject: "description",
        ask: "for a better pull request title or description",
        instruction: "Keep the pull request's title and description true to the change, and say why it is needed.",
        in_request: || {
            regex!(
                r"\b(fix|update|change|adjust|improve|fill (in|out)|add)\b( \S+){0,3} (pr|pull request)('s)? (title|description|template)"
            )
        },
        in_guide: || regex!(r"\b(pr|pull.request)s?\b.{0,40}\b(title|description|template)"),
    },
    Theme {
        subject: "unrelated-changes",
        ask: "for unrelated changes to be left out",
        instruction: "Keep a pull request to one purpose, and leave unrelated changes for another.",
        in_request: || {
            regex!(
                r"^\W*unrelated change|\b(revert|remove|drop|avoid|undo|split)\b.{0,30}\bunrelated\b|\bunrelated\b.{0,50}\b(revert|separate (pr|pull))|\b(move|split)\b.{0,40}\b(separate|own|another) (pr|pull request)"
            )
        },
        in_guide: || {
            regex!(
                r"unrelated|\b(focused|small|atomic)\b.{0,20}\b(prs?|pull requests?|changes|commits|diffs?)\b|\b(prs?|pull requests?|changes|commits)\b.{0,20}\b(focused|small|atomic)\b"
            )
        },
    },
    Theme {
        subject: "tests",
        ask: "for tests",
        instruction: "Add a test for every fix and every new behaviour.",
        in_request: || {
            regex!(
                r"\b(add(ing)?|write|writing|include|needs?|missing)( (a|an|some|more|another|also|new|simple|small|quick))*( (unit|regression|integration|e2e))? (tests?( cases?)?|test coverage)($|[.,?!:]| (for|that|to|which|where|here|cover|in|with|of|show|check|ensur|verif|please|too|as|so|before))|covered by (a )?test"
            )
        },
        in_guide: || {
            regex!(
                r"\b(add|writ|includ|need|requir|updat|must have|should have|come with|accompan)\w*\b.{0,40}\btests?\b|\btests?\b.{0,30}\b(required|should cover|must|for (every|each|all|new))|\btdd\b|test-driven"
            )
        },
    },
    Theme {
        subject: "docs",
        ask: "for the documentation to be updated",
        instruction: "Update the documentation in the change that alters what it describes.",
        in_request: || {
            regex!(
                r"\b(update|add|adding|updating)( (the|a|some|this to the|it to the))? (api )?(docs|documentation|readme|docstrings?|doc comments?|jsdoc|javadoc)\b|\b(docs|documentation|readme|docstring) (should|needs? to|must)( also)? be updated|\b(should|needs? to|must)( also| probably)? be documented|\b(please|should|could you|can you|can we)( also)? document\b|(missing|needs) (a )?(docs|documentation|docstring)\b"
            )
        },
        in_guide: || {
            regex!(
                r"\b(updat|add|writ|keep)\w*\b.{0,40}\b(docs|documentation|readme)\b|docstring|doc comment|jsdoc|javadoc|\bdocument (all|every|new|public)"
            )
        },
    },
    Theme {
        subject: "explaining-comment",
        ask: "for a comment that explains the code",
        instruction: "Where the reason for a line is not obvious, give it in a comment.",
        in_request: || regex!(r"\b(add|adding|deserves?|needs?|worth) an? (short |brief |small |code )?comment\b"),
        in_guide: || regex!(r"\bcomments?\b.{0,60}\b(why|explain|obvious)|\b(explain|obvious)\b.{0,60}\bcomments?\b"),
    },
    Theme {
        subject: "needless-comment",
        ask: "for needless comments to be removed",
        instruction: "Write no comment that repeats the code or tells the story of the change.",
        in_request: || {
            regex!(
                r"\b(remove|drop|delete) (this|these|the|that|those|all)( \w+)? comments?\b|\b(redundant|unnecessary|useless|obvious) comments?\b"
            )
        },
        in_guide: || {
            regex!(
                r"\b(no|not|don't|never|avoid|only)\b.{0,40}\bcomments?\b|\bcomments?\b.{0,40}\b(why|obvious|sparing)"
            )
        },
    },
    Theme {
        subject: "debug-output",
        ask: "for debugging output to be removed",
        instruction: "Remove debugging output before you commit.",
        in_request: || {
            regex!(
                r"\b(remove|drop|delete|leftover)\b.{0,25}(\bdebug(ging)? (print|log|output|statement|code)|console\.log|\bdbg!|\bprint statement)"
            )
        },
        in_guide: || regex!(r"debug(ging)? (print|log|output|statement|code)|console\.log|dbg!|print statement"),
    },
    Theme {
        subject: "unused-code",
        ask: "for unused code to be removed",
        instruction: "Remove the code, variables and imports that a change leaves unused.",
        in_request: || {
            regex!(
                r"^\W*(nit\W+)?unused\b|\b(remove|drop|delete)\b.{0,20}\b(unused|dead code|commented.out)|\b(unused|never used|no longer used|dead code)\b.{0,40}\b(remove|drop|delete)"
            )
        },
        in_guide: || regex!(r"unused|dead code|commented.out"),
    },
    Theme {
        subject: "formatter",
        ask: "for the formatter or linter to be run",
        instruction: "Run the formatter and the linter before you push.",
        in_request: || {
            regex!(
                r"\brun\b.{0,25}\b(fmt|rustfmt|gofmt|prettier|black|ruff|clang-format|clippy|eslint|rubocop|pre-commit|spotless\w*|formatter|format|linter|lint)\b|\bfix (the )?(formatting|lint)"
            )
        },
        in_guide: || {
            regex!(
                r"fmt\b|prettier|\bblack\b|\bruff\b|clang-format|clippy|rubocop|pre-commit|spotless|formatter|(run|make|just) format|lint"
            )
        },
    },
    Theme {
        subject: "whitespace",
        ask: "for whitespace and indentation to be fixed",
        instruction: "Match the indentation and spacing of the code around a change, and leave no trailing whitespace.",
        in_request: || {
            regex!(
                r"trailing (white ?)?space|white ?space nit|\b(nit|fix|missing|remove|extra)\b.{0,20}\b(indentation|white ?space($|[^ ]| [^c])|newline at)"
            )
        },
        in_guide: || regex!(r"white ?space|indent|fmt\b|prettier|\bblack\b|ruff format|clang-format|formatter"),
    },
    Theme {
        subject: "regenerate",
        ask: "for generated files to be regenerated",
        instruction: "Regenerate the generated files, and commit them with the change to their source.",
        in_request: || {
            regex!(r"\b(please|to|you|should|also) re-?generate\b|\bbe re-?generated|\bupdate the snapshots?\b")
        },
        in_guide: || regex!(r"re-?generat|codegen|generated (file|code)|snapshot"),
    },
    Theme {
        subject: "magic-number",
        ask: "for named constants",
        instruction: "Give a number or string with a meaning a named constant.",
        in_request: || {
            regex!(
                r"magic (number|string|value|constant)|\b(use|extract|define|into|make (this|it)) an? (named )?constant([.,?!]|$| for| here| instead)"
            )
        },
        in_guide: || regex!(r"magic (number|string|value|constant)|named constant"),
    },
    Theme {
        subject: "type-annotations",
        ask: "for type annotations",
        instruction: "Annotate the parameters and the result of every function.",
        in_request: || regex!(r"\b(add|missing|needs?)\b.{0,20}\b(type (hint|annotation)|return type)"),
        in_guide: || regex!(r"type (hint|annotation)|return type|fully typed"),
    },
    Theme {
        subject: "imports-at-top",
        ask: "for imports to be at the top of the file",
        instruction: "Put imports at the top of the file, not inside functions.",
        in_request: || regex!(r"\bimports?\b.{0,30}\b(top|module.level)\b|\b(inline|local) imports?\b"),
        in_guide: || regex!(r"\bimports?\b.{0,40}\b(top|module.level|inside)\b|\b(inline|local|top.level) imports?\b"),
    },
    Theme {
        subject: "screenshot",
        ask: "for a screenshot",
        instruction: "Show a change to the interface with a screenshot in the pull request.",
        in_request: || regex!(r"\b(add|attach|include|share|provide|post)\b.{0,30}\b(screenshot|screen recording)"),
        in_guide: || regex!(r"screenshot|screen recording"),
    },
];

/// Takes the requests that fit a theme out of `requests`.
pub fn take<'a>(requests: &mut Vec<Request<'a>>) -> Vec<Topic<'a>> {
    let mut fitting = vec![Vec::new(); THEMES.len()];
    requests.retain(|request| {
        // What is in quotation marks is a label, a title or a wording, not the request.
        let sentence = regex!(r#""[^"]*"|\bneeds-\S+"#).replace_all(request.sentence, "…").to_lowercase();
        let theme = THEMES.iter().position(|theme| (theme.in_request)().is_match(&sentence));
        theme.map(|at| fitting[at].push(*request)).is_none()
    });
    let topic = |(theme, requests): (&'static Theme, Vec<Request<'a>>)| Topic {
        subject: theme.subject.to_owned(),
        ask: theme.ask.to_owned(),
        instruction: Some(theme.instruction.to_owned()),
        is_said_in: Box::new(|paragraph| (theme.in_guide)().is_match(&paragraph.to_lowercase())),
        requests: one_per_pull(requests),
    };
    THEMES.iter().zip(fitting).map(topic).collect()
}
