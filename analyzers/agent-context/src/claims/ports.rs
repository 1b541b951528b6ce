//! Claims that something listens on a port.

use apex_model::words::code;
use apex_model::{Evidence, path, regex, text};

use super::checked::{Checked, Contradiction, Outcome, Said, matches};
use super::tools::is_advice;
use crate::model::{Model, are_nested};
use crate::search::Index;

/// Where development servers listen when nothing says otherwise.
const OF_DEVELOPMENT_SERVERS: [(&str, &str); 5] = [
    ("3000", "next|rails|nuxt|react-scripts"),
    ("5173", "vite"),
    ("8000", "uvicorn|runserver"),
    ("4200", "ng "),
    ("6006", "storybook"),
];
/// The same for servers and tools that a repository need not name.
const OF_OTHERS: [&str; 16] = [
    "8080", "5000", "4000", "4173", "4321", "8787", "1313", "5432", "3306", "6379", "27017", "9229", "9222", "11434",
    "5555", "6274",
];

pub fn read<'a>(model: &'a Model<'a>) -> Vec<Said<'a>> {
    let port = regex!(r"(?i)(?:localhost:|127\.0\.0\.1:|\bport:? [*`]*)([1-9][0-9]{3,4})\b");
    let guides = model.own_guides().filter(|guide| !guide.is_linked_doc());
    guides
        .flat_map(|guide| {
            matches(guide, port, |_| true).into_iter().map(move |(place, found)| Said::new(guide, place, &found[1]))
        })
        .collect()
}

pub fn check<'a>(model: &Model, index: &Index, read: &[Said<'a>]) -> Vec<Checked<'a, Contradiction>> {
    let ports = if read.is_empty() { Vec::new() } else { configured(model) };
    let outcome = |said: &Said| {
        let port = said.written.as_str();
        let is_set_by_guide =
            ["=", "-port ", "-p ", "-P "].iter().any(|sign| said.guide.file.text().contains(&format!("{sign}{port}")));
        let usual = OF_DEVELOPMENT_SERVERS.iter().find(|(own, _)| *own == port).map(|(_, servers)| servers);
        let near = ports.iter().filter(|set| are_nested(path::parent(set.file), said.guide.file.folder()));
        // A server's own default is wrong only if that very server is told another port.
        let mut fitting = near
            .filter(|set| usual.is_none_or(|servers| servers.split('|').any(|server| set.setting.contains(server))));
        match (index.file(port), fitting.next()) {
            (Some(file), _) => Outcome::True(format!("{} has it", code(file))),
            _ if !is_advice(&said.place) || is_set_by_guide || !is_of_own_server(said) => Outcome::NO_STATEMENT,
            (_, Some(set)) if !OF_OTHERS.contains(&port) => {
                let detail = format!("This sets port {}, and no code or setting has {port}", set.port);
                Outcome::contradicted("port", (port, &set.port), Evidence::setting(set.file, set.line, detail))
            }
            _ => Outcome::Unknown("it may be a program's own default"),
        }
    };
    read.iter().map(|said| said.is(outcome(said))).collect()
}

struct Configured<'a> {
    port: String,
    file: &'a str,
    line: usize,
    /// The file's name and the line.
    setting: String,
}

/// The ports that tasks and settings give to the project's own servers.
fn configured<'a>(model: &Model<'a>) -> Vec<Configured<'a>> {
    let is_settings = regex!(
        r"(^|/)(package\.json|vite\.config\.\w+|Procfile[^/]*|Makefile|justfile|\.env\.(example|sample)|(main|server|index|app|config)\.(ts|js|py|go|rs))$"
    );
    let sets_port = regex!(r#"(?:--port[ =]| -p |\bport: |\bPORT\W{1,8})([1-9][0-9]{3,4})\b[^:]"#);
    let mut found = Vec::new();
    for file in model.files.all().iter().filter(|file| file.role.is_own() && is_settings.is_match(&file.path)) {
        let content = model.files.text(&file.path).unwrap_or_default();
        found.extend(sets_port.captures_iter(&content).map(|set| {
            let line = text::line_at(&content, set.get_match().start());
            Configured {
                port: set[1].to_owned(),
                file: &file.path,
                line,
                setting: format!("{} {}", path::name(&file.path), text::line(&content, line)),
            }
        }));
    }
    found.sort_by_key(|set| set.file.matches('/').count());
    found
}

/// A bare port may be that of any other service.
fn is_of_own_server(said: &Said) -> bool {
    said.guide.file.text()[..said.place.offset].ends_with([':'])
        || regex!(r"(?i)\b(dev server|app|api|backend|frontend|it) (runs|listens|starts|serves)")
            .is_match(said.place.sentence())
}
