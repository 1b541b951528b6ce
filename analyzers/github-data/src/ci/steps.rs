//! Tells the steps that check a change from those around them, and words a step as a local command.

use apex_commands::{Call, Gate};
use apex_model::regex;
use serde_json::Value;

/// Programs that report or prepare, and check nothing.
const PLUMBING: &str = "echo printf exit set cd export true false test [ jq cat mkdir touch cp sleep curl wget gh \
    apt apt-get brew choco rustup";
/// Nobody would type more than this, or copy it into a guide.
const LONGEST_COMMAND: usize = 160;

/// The steps that the runner adds to every job.
pub fn is_implicit(step: &str) -> bool {
    regex!(r"^(Set up (job|runner)|Complete (job|runner)|(Initialize|Stop) containers|(Post|Pre|Pull) .+|Build .+@.+)$")
        .is_match(step)
}

pub fn names_bookkeeping(name: &str) -> bool {
    let about_metadata = regex!(
        r"(?i)\b(pr|pull.request)[ _-](title|labels?|description|body|size)|\b(semantic.(pr|pull)|labell?er|cla|dco)\b|(check|require|enforce)\w*[ _-](labels?|title)\b"
    );
    let about_other_jobs =
        regex!(r"(?i)\b(alls?|required)[ _-](green|good|checks|jobs)|^(ci[ _-])?(success|status|result|conclusion)$");
    about_metadata.is_match(name) || about_other_jobs.is_match(name)
}

/// Whether the step only passes on the results of the jobs that its own job needs.
pub fn sums_up(job: &Value, step: &Value, calls: &[Call]) -> bool {
    let reads_results = regex!(r"(?i)tojson\(needs\)|needs\.\S+\.result").is_match(&step.to_string());
    let only_fails = step["run"].as_str().is_some_and(|script| script.trim() == "exit 1");
    let is_idle =
        step["run"].is_null() || calls.iter().all(|call| is_plumbing(call) || call.program().starts_with("python"));
    !job["needs"].is_null() && (only_fails || (reads_results && is_idle))
}

pub fn names_chore(step: &str) -> bool {
    let chore = regex!(
        r"(?i)^(run )?(set ?up|install|check ?out|cache|restore|download|upload|log ?in|configure|comment|deploy|publish|filter)\b"
    );
    is_implicit(step) || chore.is_match(step)
}

/// Without a command to go by, only a name that says so makes a step a check.
pub fn is_chore(name: &str, action: &str, calls: &[Call], has_command: bool) -> bool {
    let installs = |call: &Call| {
        call.arguments().iter().take(2).any(|word| matches!(word.as_str(), "install" | "download"))
            || regex!(r"^(npm ci|uv sync|yarn$)").is_match(&call.text)
    };
    let checks = regex!(r"(?i)lint|test|check|spell|typo|format|fmt|build|verif|validat|audit|clippy|deny|link");
    let serves = regex!(r"(?i)checkout|setup|cache|artifact|codecov|coveralls|toolchain|install|login|report");
    let is_idle = action.is_empty() && calls.iter().all(|call| is_plumbing(call) || installs(call));
    is_idle || serves.is_match(action) || !(has_command || checks.is_match(name) || checks.is_match(action))
}

fn is_plumbing(call: &Call) -> bool {
    PLUMBING.split_whitespace().any(|program| program == call.program())
}

pub fn gate_commands(gates: &[&Gate]) -> Option<String> {
    let mut commands: Vec<String> = gates.iter().map(|gate| gate.local_command()).collect();
    commands.dedup();
    if commands.len() > 1 {
        commands
            .iter_mut()
            .filter(|command| command.starts_with("cd "))
            .for_each(|moved| *moved = format!("({moved})"));
    }
    gates.iter().all(|gate| gate.is_portable()).then(|| commands.join(" && "))
}

/// A short script without variables, control flow or the runner's files, such as a build, is its own local command.
pub fn plain_command(script: &str, folder: &str) -> Option<String> {
    let script = regex!(r"\s*\\\n\s*").replace_all(script, " ");
    let lines: Vec<&str> =
        script.lines().map(str::trim).filter(|line| !regex!(r"^($|#|set -|echo )").is_match(line)).collect();
    let moved = (!folder.is_empty()).then(|| format!("cd {folder}"));
    let command = moved.as_deref().into_iter().chain(lines.iter().copied()).collect::<Vec<_>>().join(" && ");
    let needs_a_runner = regex!(r"[$|<>;`#{]|(^|[^&])&($|[^&])|/tmp\b|(^|&& )(if|for|while|case|sudo) ");
    let is_plain = !lines.is_empty() && command.len() <= LONGEST_COMMAND && !needs_a_runner.is_match(&command);
    is_plain.then_some(command)
}
