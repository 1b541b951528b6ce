use apex_commands::Call;
use apex_guides::Category;

use super::prelude::*;

pub const INFO: RuleInfo = RuleInfo {
    id: "improvised-helper",
    subcategory: Subcategory::RepeatedToolFailure,
    summary: "Agents' calls to one API or table keep failing on their address, query or filter.",
    why: "No guide or skill in the repository gives the call, so each session works it out or brings its own.",
    example: "Agents' `gh api` calls for `pulls/comments` failed in 11 sessions",
};

/// The parts of an address that say what it is about.
const NAMING_PARTS: usize = 2;

pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    let mut seen = Vec::new();
    for (run, _) in stretch.runs.iter().filter(|(run, error)| error.is_none() && went_wrong(run)) {
        let Some(helper) = run.script.calls().iter().find_map(helper_name) else { continue };
        let is_retry = |next: &Run| {
            next.worked()
                && !went_wrong(next)
                && next.script.calls().iter().any(|call| helper_name(call).as_ref() == Some(&helper))
        };
        let retry = stretch.after(run.event).filter_map(Event::run).find(is_retry);
        // What follows a field's flag is a message that somebody wrote.
        let call = |retry: Run| {
            regex!(r" (?:-[fFd]|--(?:raw-)?field|--data\S*) ").split(&retry.script.text).next().map(str::to_owned)
        };
        // A look at the first lines or at one record is no call to build on.
        let is_general = |call: &String| !regex!(r"\| *(?:head|tail)|\.\[[0-9]+\]|== *[0-9]{4}").is_match(call);
        let noted = Seen::new(format!("helper:{helper}"), run.event).quoting(complaint(run).unwrap_or(""));
        seen.push(noted.mended_by(retry.and_then(call).filter(is_general)).until(retry.map(|retry| retry.event)));
    }
    seen
}

/// The line in which the service or the filter says that the call was wrong.
fn complaint<'a>(run: &Run<'a>) -> Option<&'a str> {
    let wrong = regex!(
        r#"(?m)(?:(?:gh|glab): [^\n]*\(HTTP 4(?:00|04|22)\)|^(?:gh: (?:Field|Argument|Parse error)|jq: (?:error|parse error)|failed to parse jq|curl: \(22\)|ERROR: +(?:column|relation|syntax)|(?:Parse error|Error)[^\n]*no such (?:column|table)|ERROR 1(?:054|064|146) ))[^\n]*"#
    );
    wrong.find(&run.tool.output).map(|line| line.as_str())
}

fn went_wrong(run: &Run) -> bool {
    regex!(r"(?:gh|glab) api |curl |psql |sqlite3 |mysql ").is_match(&run.script.text) && complaint(run).is_some()
}

/// The program and what it asks about, as `gh api pulls/comments` or `psql orders`.
fn helper_name(call: &Call) -> Option<String> {
    let mut arguments = call.arguments().iter().map(String::as_str);
    let (program, address) = match call.program() {
        program @ ("gh" | "glab") if arguments.next() == Some("api") => {
            (format!("{program} api"), arguments.find(|word| word.contains('/') || *word == "graphql")?)
        }
        // The host may be private, and stays out of the key.
        "curl" => ("curl".to_owned(), arguments.find_map(|word| word.split_once("://"))?.1.split_once('/')?.1),
        program @ ("psql" | "sqlite3" | "mysql") => {
            let table = regex!(r"(?i-u)\bfrom +([a-z_]+)").captures(&call.text)?;
            return Some(format!("{program} {}", table[1].to_lowercase()));
        }
        _ => return None,
    };
    let address =
        regex!(r"^/?(?:repos/(?:\$[^/]*repo[^/]*|[^/]+/[^/]+)|projects/[^/]+)/|\?.*").replace_all(address, "");
    let parts = address.split('/').filter(|part| regex!(r"^[a-z_-]{2,30}$").is_match(part) && *part != "api");
    let parts: Vec<&str> = parts.take(NAMING_PARTS).collect();
    (!parts.is_empty()).then(|| format!("{program} {}", parts.join("/")))
}

pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    let (program, about) = key_name(observation).rsplit_once(' ')?;
    let gives_it = |text: &str| text.contains(program) && about.split('/').all(|part| text.contains(part));
    let is_skill = |file: &str| {
        facts.context.get(file).is_some_and(|file| matches!(file.category, Category::Skill | Category::Command))
    };
    let in_skill =
        facts.guides.iter().filter(|guide| is_skill(&guide.file)).filter_map(|guide| guide.since(gives_it)).max();
    Some(addressed(in_skill.max(facts.last_told(gives_it))))
}

pub fn judge(case: &Case, _: &[Case]) -> Option<Problem> {
    let (program, about) =
        case.recurring()?.name().rsplit_once(' ').map(|(program, about)| (code(program), code(about)))?;
    let problem = INFO
        .problem("helper", case.name(), format!("Agents' {program} calls for {about} failed in {}", case.sessions()))
        .having_searched(&[Input::Guides])
        .describe(format!("The address, query or filter was wrong in {}.", case.spread()))
        .cite_all(case.evidence(|_| format!("A call with {program} failed")))
        .impact(by_spread(case, 4), format!("A call failed in {}.", case.sessions()))
        .effort(3, "A short script, and a skill that names it.")
        .action(
            ActionType::AddSkill,
            format!("Commit a skill with a tested {program} script for {about}"),
            "Start from the calls that worked in the cited sessions, and make arguments of their numbers and names.",
        )
        .example_fix(case.best_remedy().filter(|worked| !worked.ends_with('…')).map(str::to_owned));
    Some(problem)
}
