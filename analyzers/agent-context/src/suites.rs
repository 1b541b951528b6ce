//! Which test files a test runner picks up, by its arguments and its settings.

use apex_commands::{Call, Tool};
use apex_files::formats::strings;
use apex_files::{Files, Role};
use apex_model::pattern::built_in;
use apex_model::words::code;
use apex_model::{Evidence, Regex, path, regex, text};

use crate::model::Model;

/// A mark becomes part of a pattern, which must stay small enough to compile.
const LONGEST_MARK: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    JavaScript,
    Python,
    Go,
}

impl Family {
    /// For a file that is named as its runners expect.
    pub fn of_file(file: &str) -> Option<Self> {
        let names = [
            (Self::JavaScript, regex!(r"\.(test|spec)\.[cm]?[jt]sx?$")),
            (Self::Python, regex!(r"(^|/)test_[^/]+\.py$")),
            (Self::Go, regex!(r"_test\.go$")),
        ];
        names.into_iter().find(|(_, name)| name.is_match(file)).map(|(family, _)| family)
    }

    pub fn of_call(call: &Call) -> Option<Self> {
        match Tool::of(call)?.command {
            "jest" | "vitest" | "mocha" | "ava" | "jasmine" | "bun test" | "deno test" | "node --test" | "karma"
            | "ng test" | "react-scripts test" => Some(Self::JavaScript),
            "pytest" | "unittest" | "tox" | "nox" | "hatch test" | "python test" | "python3 test"
            | "manage.py test" => Some(Self::Python),
            "go test" | "gotestsum" => Some(Self::Go),
            _ => None,
        }
    }
}

/// What one run of a test runner picks up, at most.
pub struct Selection {
    pub runner: &'static str,
    /// Files, and folders with all below them.
    roots: Vec<String>,
    /// Any of these must match, if there are some.
    patterns: Vec<regex::Regex>,
    /// The file that narrows it, with the line.
    pub settings: Option<(String, usize)>,
}

impl Selection {
    pub fn of(files: &Files, call: &Call) -> Option<Self> {
        let (runner, folder) = (Tool::of(call)?.command, call.folder.as_deref()?);
        let everything = Self { runner, roots: vec![folder.to_owned()], patterns: Vec::new(), settings: None };
        let named: Vec<String> = named_paths(files, call).collect();
        if call.text.contains('$')
            || call.has_flag(&["--root", "--rootDir", "--dir", "-c", "--config", "--project", "--projects"])
        {
            // It may pick up anything.
            return Some(Self { roots: vec![String::new()], ..everything });
        }
        Some(match runner {
            "jest" | "vitest" => javascript(files, everything, folder),
            "pytest" if named.is_empty() => pytest(files, everything, folder),
            "pytest" | "go test" if !named.is_empty() => Self { roots: named, ..everything },
            _ => everything,
        })
    }

    pub fn has(&self, files: &Files, file: &str) -> bool {
        let is_in = |root: &String| {
            // Go stops at another module.
            let mut between = path::ancestors(file).take_while(|folder| folder.len() > root.len());
            path::is_within(file, root)
                && !(self.runner == "go test"
                    && !files.exists("go.work")
                    && between.any(|folder| files.exists(&path::child(folder, "go.mod"))))
        };
        self.roots.iter().any(is_in)
            && (self.patterns.is_empty() || self.patterns.iter().any(|pattern| pattern.is_match(file)))
    }
}

/// The files and folders among the arguments.
fn named_paths<'a>(files: &'a Files, call: &'a Call) -> impl Iterator<Item = String> + 'a {
    let plain = call
        .words
        .windows(2)
        .filter(|pair| !pair[1].starts_with('-') && !regex!(r"^--?(ignore|cov|deselect|[km])$").is_match(&pair[0]));
    let paths = plain.filter(|pair| pair[1] != "test" || call.program() != "go").filter_map(|pair| {
        let fixed = regex!(r"::.*|/?\.\.\.$|[^/]*\*.*").replace(&pair[1], "");
        path::join(call.folder.as_deref()?, &fixed)
    });
    paths.filter(|found| files.exists(found))
}

fn pytest(files: &Files, everything: Selection, folder: &str) -> Selection {
    let settings = path::child(folder, "pyproject.toml");
    let data = files.data(&settings);
    let roots: Vec<String> = strings(&data["tool"]["pytest"]["ini_options"]["testpaths"])
        .filter_map(|root| path::join(folder, root.split('*').next()?))
        .collect();
    let line = files.text(&settings).and_then(|content| Some(text::line_at(&content, content.find("testpaths")?)));
    if roots.is_empty() || files.exists(&path::child(folder, "pytest.ini")) {
        everything
    } else {
        Selection { roots, settings: line.map(|line| (settings, line)), ..everything }
    }
}

/// The settings are a program, so only plain lists in them are read.
fn javascript(files: &Files, everything: Selection, folder: &str) -> Selection {
    let mut candidates = ["js", "ts", "mjs", "cjs", "mts", "json"]
        .iter()
        .map(|ending| path::child(folder, &format!("{}.config.{ending}", everything.runner)));
    let Some((file, content)) = candidates.find_map(|file| Some((file.clone(), files.text(&file)?))) else {
        return everything;
    };
    // Comments and the coverage settings are blanked, so that the lines stay.
    let blank = |found: &regex::Captures| found[0].replace(|c: char| c != '\n', " ");
    let content = regex!(r"(?m)^\s*//.*|(?s)\b(coverage|typecheck|benchmark|optimizeDeps|deps): *\{.*?\}")
        .replace_all(&content, blank);
    if regex!(r"\b(projects|workspace|mergeConfig|rootDir|root|testRegex|dir)\b\W? *[:(]").is_match(&content) {
        return Selection { roots: vec![String::new()], ..everything };
    }
    let list = |pattern: &Regex| {
        let found = pattern.captures(&content)?;
        let items =
            regex!(r#"['"]([^'"]+)['"]"#).captures_iter(&found[1]).map(|item| item[1].replace("<rootDir>", "."));
        Some((
            items.filter_map(|item| path::join(folder, &item)).collect::<Vec<_>>(),
            text::line_at(&content, found.get_match().start()),
        ))
    };
    let roots = list(regex!(r#"\broots"?: *\[((?:\s*['"][^'"]+['"],?)+)\s*\]"#));
    let globs = list(regex!(r#"\b(?:testMatch|include)"?: *\[((?:\s*['"][^'"]+['"],?)+)\s*\]"#));
    Selection {
        settings: roots.as_ref().or(globs.as_ref()).map(|(_, line)| (file, *line)),
        patterns: globs
            .and_then(|(globs, _)| globs.iter().map(|glob| extended_glob(glob)).collect())
            .unwrap_or_default(),
        roots: roots.map_or(everything.roots, |(roots, _)| roots),
        runner: everything.runner,
    }
}

/// A glob with groups such as `?(x)` and `+(a|b)`, which globset does not know.
fn extended_glob(glob: &str) -> Option<regex::Regex> {
    let translate = |found: &regex::Captures| match &found[0] {
        "**/" => "(.*/)?".to_owned(),
        "**" => ".*".to_owned(),
        "*" => "[^/]*".to_owned(),
        "." => r"\.".to_owned(),
        "{" => "(".to_owned(),
        "," => "|".to_owned(),
        "}" => ")".to_owned(),
        _ => format!("({}){}", found[2].replace('.', r"\.").replace('*', "[^/]*"), found[1].replace('@', "")),
    };
    regex::Regex::new(&format!("^{}$", regex!(r"([?+@])\(([^)]*)\)|\*\*/?|[*.{},]").replace_all(glob, translate))).ok()
}

/// The flag without which `call` skips every test that it names, and what makes it so.
pub fn needed_flag(model: &Model, call: &Call) -> Option<(String, Evidence)> {
    let (files, folder) = (model.files, call.folder.as_deref()?);
    let found = |file: &str, pattern: &Regex| {
        let find = |content: &str| {
            let found = pattern.captures(content)?;
            Some((found[1].to_owned(), text::line_at(content, found.get_match().start())))
        };
        files.ask(file, ("first group", pattern.as_str()), find)?
    };
    if matches!(call.program(), "mvn" | "mvnw") && !call.text.contains(" -") {
        let pom = path::child(folder, "pom.xml");
        let (name, line) = found(&pom, regex!(r"<(skipTests|maven\.test\.skip)>true<"))
            .filter(|(_, line)| found(&pom, regex!("(<profiles>)")).is_none_or(|(_, profiles)| *line < profiles))?;
        return Some((format!("-D{name}=false"), model.quote(&pom, line, "This turns the tests off")));
    }
    let family = Family::of_call(call)?;
    let mut roots: Vec<String> = named_paths(files, call).collect();
    roots.extend(roots.is_empty().then(|| folder.to_owned()));
    let inside = roots.iter().flat_map(|root| files.under(root).iter().chain(files.get(root)));
    let tests: Vec<&str> = inside
        .filter(|file| file.role == Role::Test && Family::of_file(&file.path) == Some(family))
        .map(|file| file.path.as_str())
        .collect();
    let shared = |pattern: &Regex| {
        let (mark, line) = found(tests.first()?, pattern)?;
        tests.iter().all(|file| found(file, pattern).is_some_and(|(own, _)| own == mark)).then_some((mark, line))
    };
    if family == Family::Go {
        let (tag, line) = shared(regex!(r"(?m)^//go:build (\w+)$")).filter(|(tag, _)| {
            !call.text.contains("-tags") && !regex!(r"^(linux|unix|darwin|windows|cgo)$").is_match(tag)
        })?;
        return Some((
            format!("-tags={tag}"),
            model.quote(tests[0], line, format!("Every test file there needs the build tag {}", code(&tag))),
        ));
    }
    // pytest takes the name of each folder above a test as one of its keywords.
    let by_folder = || Some(path::name(roots.first()?).to_owned()).filter(|name| regex!(r"^\w+$").is_match(name));
    let marked = shared(regex!(r"(?m)^pytestmark *=[\s\[]*pytest\.mark\.(\w+)")).map(|(mark, _)| mark);
    let is_pytest = call.program() == "pytest" && !call.has_flag(&["-m", "-o"]) && !tests.is_empty();
    let mark = marked.clone().or_else(by_folder).filter(|mark| is_pytest && mark.len() <= LONGEST_MARK)?;
    let deselects = built_in(&format!(r#"(?s)(addopts\s*=[^=]{{0,300}}?-m\W+[a-z_ ]*not {mark}\b)"#));
    let by_settings =
        ["pyproject.toml", "pytest.ini", "setup.cfg"].iter().map(|name| path::child(folder, name)).find_map(|file| {
            let (_, line) = found(&file, &deselects)?;
            Some((
                format!("-m {mark}"),
                model.quote(
                    &file,
                    line,
                    format!("This leaves out the tests marked {}, and all of these are", code(&mark)),
                ),
            ))
        });
    by_settings.filter(|_| marked.is_some()).or_else(|| {
        let skips = built_in(&format!(
            r#"(?s)def pytest_collection_modifyitems.{{0,400}}?getoption\(["'](--[\w-]+).{{0,600}}?["']{mark}["'] in \w+\.keywords"#
        ));
        path::ancestors(tests[0]).map(|above| path::child(above, "conftest.py")).find_map(|file| {
            let (flag, line) = found(&file, &skips)
                .filter(|(flag, _)| !call.text.contains(flag) && !regex!("skip|no-").is_match(flag))?;
            Some((
                flag.clone(),
                model.quote(
                    &file,
                    line,
                    format!(
                        "Without {}, this skips the tests marked {}, and all of these are",
                        code(&flag),
                        code(&mark)
                    ),
                ),
            ))
        })
    })
}

/// What shows that there is no test where `call` looks: in the one Go package, or in the one Python file.
pub fn lacks_tests(model: &Model, call: &Call) -> Option<Evidence> {
    let (files, folder) = (model.files, call.folder.as_deref()?);
    match Tool::of(call)?.command {
        "go test"
            if call.arguments().len() > 1
                && call.arguments()[1..]
                    .iter()
                    .all(|word| regex!(r"^-(v|race|short|cover|count=1)$").is_match(word)) =>
        {
            let tests: Vec<_> = files.under(folder).iter().filter(|file| file.path.ends_with("_test.go")).collect();
            let module = path::child(folder, "go.mod");
            let is_empty = files.exists(&module)
                && !tests.is_empty()
                && tests.iter().all(|file| path::parent(&file.path) != folder);
            is_empty.then(|| {
                Evidence::file(&module, "Without `./...` it tests only the package in this folder, which has no test")
            })
        }
        "pytest" => {
            let [file] = &named_paths(files, call).collect::<Vec<_>>()[..] else { return None };
            let content =
                files.text(file).filter(|_| Family::of_file(file).is_some() && !call.text.contains("doctest"))?;
            let is_script = content.contains("__main__")
                && !regex!(r"\bdef test|\bclass |import \*|import .*\btest").is_match(&content);
            is_script.then(|| Evidence::file(file, format!("{} is a script, with no test function", code(file))))
        }
        _ => None,
    }
}
