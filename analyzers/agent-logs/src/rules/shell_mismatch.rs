use super::prelude::*;

pub const INFO: RuleInfo = RuleInfo {
    id: "shell-mismatch",
    subcategory: Subcategory::RepeatedToolFailure,
    summary: "Agents write commands for bash, and the team's shell rejects them.",
    why: "The shell drops the rest of the command, so the agent has to work out why and run it again.",
    example: "zsh rejected an unquoted word that starts with `=` in 6 sessions",
};

pub struct Fault {
    name: &'static str,
    shell: &'static str,
    /// What the shell says.
    words: &'static [&'static str],
    what: &'static str,
    advice: &'static str,
}

const FAULTS: [Fault; 5] = [
    Fault {
        name: "equals",
        shell: "zsh",
        words: &["= not found"],
        what: "an unquoted word that starts with `=`",
        advice: "quote words that start with `=`, as in `echo '==='`",
    },
    Fault {
        name: "glob",
        shell: "zsh",
        words: &["no matches found: "],
        what: "an unquoted `?`, `*` or `[`",
        advice: "quote URLs and patterns that are meant for a program, as in `--include='*.py'`",
    },
    Fault {
        name: "variable",
        shell: "zsh",
        words: &["read-only variable: status"],
        what: "a variable named `status`",
        advice: "do not name a variable `status`",
    },
    Fault {
        name: "builtin",
        shell: "zsh",
        words: &["bad substitution", "command not found: mapfile", "command not found: shopt"],
        what: "syntax that only bash has",
        advice: "run bash syntax through `bash -c`",
    },
    Fault {
        name: "chain",
        shell: "PowerShell",
        words: &["'&&' is not a valid statement separator"],
        what: "`&&` between commands",
        advice: "separate commands with `;`, not `&&`",
    },
];

/// Of all sessions. A line in the guide is paid for in every one of them.
const SMALLEST_SHARE: f64 = 0.05;

pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    let seen = |run: &Run| {
        let (fault, line) = fault(run)?;
        Some(Seen::new(format!("shell:{}", fault.name), run.event).quoting(line))
    };
    stretch.runs.iter().filter_map(|(run, _)| seen(run)).collect()
}

/// Only the shell's own words count, and not those of a file that the command printed.
pub fn fault<'a>(run: &Run<'a>) -> Option<(&'static Fault, &'a str)> {
    let output = &run.tool.output;
    if !regex!(r"\(eval\):|zsh:|The token '&&'").is_match(output) {
        return None;
    }
    let by_the_shell = regex!(r"(?m)^(?:(?:\(eval\)|zsh):(?:[0-9]+:)? |The token '&&').*");
    by_the_shell.find_iter(output).map(|line| line.as_str()).find_map(|line| {
        // A pattern of file names that matches none would have failed in bash too.
        let is_plain_miss =
            line.split_once("no matches found: ").is_some_and(|(_, word)| !word.contains(['?', '=', '[']));
        let fault = FAULTS.iter().find(|fault| fault.words.iter().any(|words| line.contains(words)))?;
        (!is_plain_miss).then_some((fault, line))
    })
}

fn named(name: &str) -> Option<&'static Fault> {
    FAULTS.iter().find(|fault| fault.name == name)
}

pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    let shell = named(key_name(observation))?.shell;
    Some(addressed(facts.last_told(|line| line.contains(shell))))
}

pub fn judge(case: &Case, _: &[Case]) -> Option<Problem> {
    let Fault { name, shell, what, advice, .. } =
        named(case.recurring()?.name()).filter(|_| case.share() >= SMALLEST_SHARE)?;
    let action = format!("Say in {} that commands may run in {shell}", case.guide());
    let problem = INFO
        .problem("shell", name, format!("{shell} rejected {what} in {}", case.sessions()))
        .gather(
            shell,
            format!("{shell} keeps rejecting {{count}} forms that work in bash"),
            "Each came up in several sessions.",
            &action,
        )
        .describe(format!("The shell's error came up in {}.", case.spread()))
        .cite_all(case.evidence(|_| format!("{shell} rejected {what}")))
        .impact(by_spread(case, 3), format!("A command was cut short in {}.", case.sessions()))
        .effort(1, "One line in the guide.")
        .action(ActionType::AddRule, action, "If only one person uses this shell, the line belongs in their own guide.")
        .example_fix(format!("- Commands may run in {shell}: {advice}."));
    Some(problem)
}
