//! Arguments that name something of the repository's: a compose file or service, a module, a test, an extra, a flag.

use apex_commands::{Call, own_program};
use apex_files::formats::entries;
use apex_guides::references::mentions::is_placeholder;
use apex_model::words::{code, code_list};
use apex_model::{Evidence, Runner, path, regex, text};

use crate::model::Model;

const LISTED: usize = 6;

/// The argument, and the file that lacks what it names.
type Missing = (String, Evidence);

pub fn missing(model: &Model, call: &Call, folder: &str) -> Option<Missing> {
    let found = compose(model, call, folder)
        .or_else(|| python_module(model, call))
        .or_else(|| extra(model, call, folder))
        .or_else(|| test_id(model, call, folder))
        .or_else(|| own_flag(model, call, folder))?;
    let is_stand_in = is_placeholder(&found.0) || regex!(r"^[A-Z_]+$|(?i)name|example|specific").is_match(&found.0);
    (!is_stand_in).then_some(found)
}

fn lacks(file: &str, what: &str, name: &str, there: Vec<&str>) -> Missing {
    let others = if there.is_empty() { String::new() } else { format!("; it has {}", code_list(there, LISTED)) };
    (name.to_owned(), Evidence::file(file, format!("{} has no {what} {}{others}", code(file), code(name))))
}

fn compose(model: &Model, call: &Call, folder: &str) -> Option<Missing> {
    let is_compose = call.program() == "docker-compose" || call.text.starts_with("docker compose ");
    let is_compose_file = |file: &&str| regex!(r"compose[^/]*\.ya?ml$").is_match(file);
    let all: Vec<&str> = model
        .files
        .all()
        .iter()
        .filter(|_| is_compose)
        .map(|file| file.path.as_str())
        .filter(is_compose_file)
        .collect();
    let verb = call
        .arguments()
        .iter()
        .position(|word| regex!(r"^(up|exec|run|logs|restart|build|stop|start|down|ps)$").is_match(word))?;
    let given: Vec<&String> = call.arguments()[..verb]
        .windows(2)
        .filter(|pair| matches!(&*pair[0], "-f" | "--file"))
        .map(|pair| &pair[1])
        .collect();
    let is_here = |name: &str| {
        name.starts_with(['/', '~'])
            || path::join(folder, name).is_none_or(|file| model.files.exists(&file) || model.files.is_ignored(&file))
    };
    if let Some(name) = given.iter().find(|name| !is_here(name) && !all.iter().any(|file| path::ends_with(file, name)))
    {
        let detail = format!("There is no {}; the compose files are {}", code(name), code_list(&all, LISTED));
        return Some(((*name).clone(), Evidence::file(all.first()?, detail)));
    }
    // A flag may take the next word, so only a service that comes first is sure to be one.
    let service = call.arguments()[verb + 1..]
        .iter()
        .find(|word| !regex!(r"^(-[dfT]|-it|--(rm|build|detach|follow|wait))$").is_match(word))?;
    let declared: Vec<_> = all.iter().map(|file| model.files.data(file)).collect();
    let is_known = declared.iter().any(|data| {
        data.is_null() || !data["include"].is_null() || entries(&data["services"]).any(|(name, _)| name == service)
    });
    let nearest = all
        .iter()
        .position(|file| given.first().map_or(path::parent(file) == folder, |name| path::ends_with(file, name)))?;
    let names = entries(&declared[nearest]["services"]).map(|(name, _)| name).collect();
    (!is_known && regex!(r"^[a-z][\w-]+$").is_match(service) && service != "service")
        .then(|| lacks(all[nearest], "service", service, names))
}

fn python_module(model: &Model, call: &Call) -> Option<Missing> {
    let module = call
        .words
        .first()
        .filter(|word| word.contains('.') && call.wrappers.last().is_some_and(|flag| flag == "-m"))?;
    let (package, tail) = (module.split('.').next()?, module.replace('.', "/"));
    let own =
        model.files.named(package).iter().find(|folder| model.files.exists(&path::child(folder, "__init__.py")))?;
    let is_there = model.files.ending_with(&tail).next().is_some()
        || model.files.ending_with(&format!("{tail}.py")).next().is_some();
    (!is_there).then(|| lacks(own, "module", module, Vec::new()))
}

fn extra(model: &Model, call: &Call, folder: &str) -> Option<Missing> {
    let manifest = model
        .commands
        .nearest(Runner::Python, folder)
        .filter(|_| matches!(call.launcher(), "uv" | "pip" | "pip3" | "poetry"))?;
    let in_brackets = call
        .words
        .iter()
        .filter_map(|word| word.strip_prefix(".[")?.strip_suffix(']'))
        .flat_map(|names| names.split(','));
    let extras = call.values(&["--extra"]).chain(in_brackets).map(|name| ("extra", name.trim()));
    let groups = call.values(&["--group", "--only-group"]).map(|name| ("dependency group", name));
    // In a workspace, any member may declare it. `uv add` makes it.
    let all: Vec<_> = model.commands.of(Runner::Python).map(|manifest| model.files.data(&manifest.file)).collect();
    extras.chain(groups).filter(|_| !call.text.contains(" add ")).find_map(|(what, name)| {
        let tables = |data: &'_ serde_json::Value| match what {
            "extra" => [data["project"]["optional-dependencies"].clone(), data["tool"]["poetry"]["extras"].clone()],
            _ => [data["dependency-groups"].clone(), data["tool"]["poetry"]["group"].clone()],
        };
        let is_open = all
            .iter()
            .any(|data| !data["project"].is_object() || data["project"]["dynamic"].to_string().contains("optional"));
        let is_known = all
            .iter()
            .flat_map(|settings| tables(settings))
            .any(|table| entries(&table).any(|(own, _)| own.replace('_', "-") == name.replace('_', "-")));
        let [own, _] = tables(&model.files.data(&manifest.file));
        // uv has a `dev` group in older settings too.
        (!is_open && !is_known && (what == "extra" || name != "dev"))
            .then(|| lacks(&manifest.file, what, name, entries(&own).map(|(name, _)| name).collect()))
    })
}

fn test_id(model: &Model, call: &Call, folder: &str) -> Option<Missing> {
    call.arguments().iter().find_map(|word| {
        let (file, id) = word.split_once(".py::")?;
        let file = path::join(folder, &format!("{file}.py"))?;
        let (content, name) = (model.files.text(&file)?, id.split('[').next()?.rsplit("::").next()?);
        let is_made_up = regex!(r"(?i)^test_?(function|method|case|something|class)").is_match(name);
        (!text::has_word(&content, name) && !is_made_up).then(|| lacks(&file, "test", name, Vec::new()))
    })
}

/// Only for a shell script that reads its own flags, and hands none on.
fn own_flag(model: &Model, call: &Call, folder: &str) -> Option<Missing> {
    let flags = call
        .arguments()
        .iter()
        .take_while(|word| *word != "--")
        .filter(|word| word.starts_with("--") && *word != "--help");
    let flags: Vec<&str> = flags.map(|word| word.split('=').next().unwrap_or(word)).collect();
    let script = own_program(model.files, call, folder).filter(|_| !flags.is_empty())?;
    let content = model.files.text(&script)?;
    let read: Vec<&str> = regex!(r"(?m)^\s*(?:-\w\s*\|\s*)?(--[a-z][\w-]*)[|=*\w -]*\)")
        .captures_iter(&content)
        .map(|found| found.extract::<1>().1[0])
        .collect();
    let is_closed = !read.is_empty() && !regex!(r#"(?m)\+=\(|^\s*(source|\.) |\S+ .*"?\$\{?@"#).is_match(&content);
    let unknown = flags.iter().find(|flag| is_closed && !content.contains(**flag))?;
    Some(lacks(&script, "flag", unknown, read))
}
