//! The commands that every guide needs: to set up, to build, and to run all tests or one.

use apex_files::{File, Files, Role};
use apex_model::{Runner, path, regex};

use crate::commands::Commands;
use crate::managers::package_manager;
use crate::reach::Reach;
use crate::shell::{Call, in_folder};
use crate::tools::{Purpose, Tool};

/// What installs the dependencies that a file at the root lists. The first of each ecosystem counts.
const INSTALLS: [&[(&str, &str)]; 6] = [
    &[
        ("pnpm-lock.yaml", "pnpm install"),
        ("yarn.lock", "yarn install"),
        ("bun.lock", "bun install"),
        ("bun.lockb", "bun install"),
        ("package-lock.json", "npm ci"),
    ],
    &[
        ("uv.lock", "uv sync"),
        ("poetry.lock", "poetry install"),
        ("pdm.lock", "pdm install"),
        ("Pipfile.lock", "pipenv sync --dev"),
    ],
    &[("Gemfile", "bundle install")],
    &[("composer.json", "composer install")],
    &[("mix.exs", "mix deps.get")],
    &[("pubspec.yaml", "dart pub get")],
];

const BUILDS: [(&str, &str); 5] = [
    ("Cargo.toml", "cargo build"),
    ("go.mod", "go build ./..."),
    ("gradlew", "./gradlew assemble"),
    ("pom.xml", "mvn compile"),
    ("Package.swift", "swift build"),
];

impl Commands {
    /// One for each ecosystem at the root. Where CI asks for extras before its tests, its own command is given.
    pub fn set_up_commands(&self, files: &Files) -> Vec<String> {
        let before_tests = self.test_gate().into_iter().flat_map(|gate| &self.jobs[gate.job].steps[..=gate.step]);
        let in_ci: Vec<&Call> =
            before_tests.filter(|step| step.folder.is_empty()).flat_map(|step| &step.calls).collect();
        let with_extras = |usual: &str| {
            let is_fuller = |call: &&&Call| {
                call.text.starts_with(usual)
                    && regex!(r" --(all-|extra|group|with)").is_match(&call.text)
                    && !regex!(r"\$|--(no|only)-|--resolution").is_match(&call.text)
            };
            in_ci.iter().find(is_fuller).map_or(usual.to_owned(), |call| call.text.clone())
        };
        let usual = INSTALLS.iter().filter_map(|known| known.iter().find(|(file, _)| files.exists(file)));
        let mut found: Vec<String> = usual.map(|(_, command)| with_extras(command)).collect();
        if found.is_empty() {
            let plain = in_ci
                .iter()
                .filter(|call| installs(call) && !call.text.contains('$') && call.folder.as_deref() == Some(""));
            found.extend(plain.map(|call| call.text.clone()));
        }
        found
    }

    pub fn build_command(&self, files: &Files) -> Option<String> {
        let mut at_root =
            self.own().filter(|own| own.folder.is_empty() && !matches!(own.runner, Runner::Rake | Runner::Gradle));
        let by_task = at_root.find(|own| own.tasks.iter().any(|task| task.name == "build"));
        let by_convention = || BUILDS.iter().find(|(file, _)| files.exists(file)).map(|(_, own)| (*own).to_owned());
        by_task.map(|manifest| self.command_for(files, manifest, "build")).or_else(by_convention)
    }
}

/// Whether it installs the project's dependencies.
pub fn installs(call: &Call) -> bool {
    regex!(
        r"^((pnpm|yarn|bun|npm|bundle|composer|poetry|pdm) (install|ci|i)( +-|$)|(uv|pipenv) sync|(uv |python3? -m )?pip3? install (-e |--\S+ )*(['\x22]?\.|-r ))"
    )
    .is_match(&call.text)
}

/// A command that runs one real test, or one file of them, with a runner that `tests` starts.
pub fn one_test(files: &Files, commands: &Commands, tests: &Reach) -> Option<String> {
    let mut runs: Vec<(&Call, &Tool)> = tests.calls.iter().filter_map(|call| Some((call, Tool::of(call)?))).collect();
    runs.retain(|(_, tool)| tool.purpose == Purpose::Test);
    // The runner with the most tests below it is the one that matters.
    runs.sort_by_cached_key(|(call, _)| {
        let below = files.under(call.folder.as_deref().unwrap_or("")).iter();
        std::cmp::Reverse(below.filter(|file| file.role == Role::Test).count())
    });
    runs.into_iter().find_map(|(call, tool)| {
        let folder = call.folder.as_deref()?;
        let is_plain = |file: &&File| {
            matches!(file.role, Role::Test | Role::Source)
                && !regex!(r"(?i)e2e|integration|system|bench|eval|browser|smoke|[^\w./-]").is_match(&file.path)
        };
        let mut candidates: Vec<&str> = files.under(folder).iter().filter(is_plain).map(|file| &*file.path).collect();
        candidates.sort_by_key(|file| (file.matches('/').count(), file.len()));
        let command = candidates.into_iter().find_map(|file| with_runner(files, commands, tool, folder, file))?;
        Some(in_folder(folder, &command))
    })
}

/// `None` if `file` has no test that `tool` runs from `folder`.
fn with_runner(files: &Files, commands: &Commands, tool: &Tool, folder: &str, file: &str) -> Option<String> {
    let (relative, is_test) = (path::below(file, folder)?, files.role(file) == Some(Role::Test));
    let name_in = |pattern: &apex_model::Regex| Some(pattern.captures(&files.text(file)?)?[1].to_owned());
    let is_own = |manifest: &str| {
        path::ancestors(file).find(|above| files.exists(&path::child(above, manifest))) == Some(folder)
    };
    let is_script_test = is_test && regex!(r"\.(test|spec)\.[cm]?[jt]sx?$").is_match(file) && is_own("package.json");
    let node = || match package_manager(files, Runner::Node, folder) {
        Some("pnpm") => "pnpm exec",
        Some("yarn") => "yarn",
        Some("bun") => "bunx",
        _ => "npx",
    };
    let class = || regex!(r"^(?:(.*)/)?src/test/(?:java|kotlin)/.*/(\w+Test)\.(?:java|kt)$").captures(relative);
    match tool.command {
        "pytest" if is_test && path::name(file).starts_with("test_") && file.ends_with(".py") => {
            let manager =
                package_manager(files, Runner::Python, folder).map_or(String::new(), |own| format!("{own} run "));
            Some(format!("{manager}pytest {relative}::{}", name_in(regex!(r"(?m)^(?:async )?def (test_\w+)"))?))
        }
        "vitest" if is_script_test => Some(format!("{} vitest run {relative}", node())),
        "jest" | "mocha" if is_script_test => Some(format!("{} {} {relative}", node(), tool.command)),
        "bun test" | "node --test" | "deno test" if is_script_test => Some(format!("{} {relative}", tool.command)),
        "go test" | "gotestsum" if file.ends_with("_test.go") && is_own("go.mod") => {
            let name = name_in(regex!(r"\A(?://[^g].*\n|\s)*package (?s:.*?)\nfunc (Test\w+)\(\w+ \*testing\.T\)"))?;
            Some(format!("go test ./{} -run '^{name}$'", path::parent(relative)))
        }
        own if own.starts_with("cargo ") && file.ends_with(".rs") && relative.contains("src/") => {
            let name = name_in(regex!(r"\n\s*#\[test\]\s+fn (\w+)"))?;
            let manifest = commands.nearest(Runner::Cargo, path::parent(file))?;
            let package =
                if manifest.folder == folder { String::new() } else { format!("-p {} ", manifest.package.as_ref()?) };
            Some(format!("cargo test {package}{name}"))
        }
        "rspec" | "rake spec" if relative.starts_with("spec/") && file.ends_with("_spec.rb") => {
            Some(format!("bundle exec rspec {relative}"))
        }
        "rails test" if relative.starts_with("test/") && file.ends_with("_test.rb") => {
            Some(format!("bin/rails test {relative}"))
        }
        "pest" | "phpunit" if is_test && file.ends_with("Test.php") => {
            Some(format!("vendor/bin/{} {relative}", tool.command))
        }
        "php test" if is_test && file.ends_with("Test.php") => Some(format!("php artisan test {relative}")),
        "mix test" if file.ends_with("_test.exs") => Some(format!("mix test {relative}")),
        own if own.starts_with("gradle ") => {
            let found = class().filter(|_| files.exists(&path::child(folder, "gradlew")))?;
            let module = found.get(1).map_or("", |module| module.as_str());
            let mut builds = ["build.gradle.kts", "build.gradle"].into_iter();
            let build = builds.find_map(|name| files.text(&path::join(folder, &path::child(module, name))?))?;
            // Android and multiplatform builds name their test tasks otherwise.
            let task =
                if module.is_empty() { "test".to_owned() } else { format!(":{}:test", module.replace('/', ":")) };
            (!regex!(r"(?m)^android \{|multiplatform").is_match(&build))
                .then(|| format!("./gradlew {task} --tests '*.{}'", &found[2]))
        }
        own if own.starts_with("mvn ") => {
            let found = class()?;
            let module = found.get(1).map_or(String::new(), |own| {
                format!(" -pl {} -am -Dsurefire.failIfNoSpecifiedTests=false", own.as_str())
            });
            let maven = if files.exists(&path::child(folder, "mvnw")) { "./mvnw" } else { "mvn" };
            Some(format!("{maven} test{module} -Dtest={}", &found[2]))
        }
        "dotnet test" if is_test && file.ends_with("Tests.cs") => {
            let has_project = |above: &&str| {
                files.under(above).iter().any(|own| path::parent(&own.path) == *above && own.path.ends_with(".csproj"))
            };
            let project = path::below(path::ancestors(file).find(has_project)?, folder)?;
            Some(format!("dotnet test ./{project} --filter {}", path::stem(file)))
        }
        _ => None,
    }
}
