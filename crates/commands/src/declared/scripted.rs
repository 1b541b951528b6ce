//! Noxfiles and Rakefiles. They are programs, so only their plain declarations can be read.

use apex_files::formats::SyntaxError;
use apex_model::{regex, text};

use super::manifest::{Include, Manifest, owned};

pub fn nox(manifest: &mut Manifest, content: &str) -> Result<(), SyntaxError> {
    let sessions = regex!(r"(?m)^@(?:nox\.)?session((?s:.*?))^def (\w+).*((?:\n(?:[ \t)].*)?$)*)");
    for session in sessions.captures_iter(content) {
        let given = regex!(r#"name *= *["']([^"']+)"#).captures(&session[1]).map(|name| name[1].to_owned());
        let runs = regex!(r"\.run\(([^)]*)").captures_iter(&session[3]);
        let scripts =
            runs.map(|run| owned(regex!(r#"["']([^"']*)["']"#).find_iter(&run[1]).map(|word| word.as_str())).join(" "));
        let line = text::line_at(content, session.get_match().start());
        manifest.declare(line, given.as_deref().unwrap_or(&session[2]), scripts.collect(), Vec::new());
    }
    manifest.is_open =
        content.matches("session(").count() + content.matches("session\n").count() > manifest.tasks.len();
    Ok(())
}

pub fn rake(manifest: &mut Manifest, content: &str) -> Result<(), SyntaxError> {
    // Any gem that a Rakefile requires may add tasks.
    manifest.is_open = regex!(r"(?m)^\s*(require|load|import)|\.new(?-u:\b)|#\{|\.each").is_match(content);
    if manifest.file.ends_with("Rakefile") {
        let patterns = owned(["rakelib/*.rake", "lib/tasks/**/*.rake"]);
        manifest.includes.push(Include { patterns, prefix: String::new(), is_optional: true });
    }
    let mut namespaces: Vec<(usize, &str)> = Vec::new();
    for (index, line) in content.lines().enumerate() {
        if let Some(found) =
            regex!(r#"^(\s*)(namespace|task)[ (]+[:"']?([A-Za-z0-9_:]*[A-Za-z0-9_])(.*)"#).captures(line)
        {
            let (_, [indent, keyword, name, rest]) = found.extract();
            namespaces.retain(|(outer, _)| *outer < indent.len());
            if keyword == "namespace" {
                namespaces.push((indent.len(), name));
            } else {
                let name = owned(namespaces.iter().map(|(_, namespace)| *namespace).chain([name])).join(":");
                let needs = regex!(r"[a-z_][a-z0-9_:]*").find_iter(rest).map(|need| need.as_str());
                manifest.declare(index + 1, &name, Vec::new(), owned(needs));
            }
        } else if let Some((task, run)) =
            manifest.tasks.last_mut().zip(regex!(r#"^\s*(?:sh|system!?)[ (]+["'](.+)["']"#).captures(line))
        {
            task.scripts.push(run[1].to_owned());
        }
    }
    Ok(())
}
