//! What a generated file is made from, as far as its header and its command show.

use std::collections::BTreeSet;

use apex_files::{Files, is_code, is_lockfile};
use apex_model::{path, regex};

use crate::reach::{Reach, Reached};

/// Each generator by a word of its notice, with the endings of the files that it reads.
const TOOLS: [(&str, &[&str]); 9] = [
    ("sqlc", &[".sql", "sqlc.yaml", "sqlc.yml", "sqlc.json"]),
    ("protoc", &[".proto", "buf.gen.yaml", "buf.yaml"]),
    ("protocol buffer", &[".proto", "buf.gen.yaml", "buf.yaml"]),
    ("gqlgen", &[".graphql", ".graphqls", "gqlgen.yml"]),
    ("prisma", &[".prisma"]),
    ("templ ", &[".templ"]),
    ("flatbuffers", &[".fbs"]),
    ("thrift", &[".thrift"]),
    ("antlr", &[".g4"]),
];

#[derive(Default)]
pub struct Inputs {
    /// The files and folders of data that it is made from, the one that its header names first.
    pub data: Vec<String>,
    /// The generator's own programs, the files that declare its tasks, and code that it reads.
    pub code: BTreeSet<String>,
    endings: Vec<String>,
}

impl Inputs {
    pub(super) fn of(files: &Files, output: &str, source: Option<&str>, header: &str, reach: &Reach) -> Self {
        let header = header.to_lowercase();
        let of_tools = TOOLS.iter().filter(|(word, _)| header.contains(word)).flat_map(|(_, endings)| *endings);
        let mut inputs = Self { endings: of_tools.map(|ending| (*ending).to_owned()).collect(), ..Self::default() };
        let mut named: Vec<String> = source.map(str::to_owned).into_iter().collect();
        for call in &reach.calls {
            let words = call.arguments().iter().filter_map(|word| word.rsplit('=').next());
            named.extend(words.filter_map(|word| path::join(call.folder.as_deref()?, word)));
        }
        for program in &reach.through {
            let Reached::Script(program) = program else { continue };
            let content = files.text(program).unwrap_or_default();
            let quoted = regex!(r#"(?-u)['"]([\w./-]+\.\w+)['"]"#).captures_iter(&content);
            let folders = ["", path::parent(program)];
            named.extend(quoted.flat_map(|found| folders.map(|folder| path::join(folder, &found[1]))).flatten());
            inputs.code.insert(program.clone());
        }
        // A folder around the output is where it goes.
        for file in named.into_iter().filter(|file| files.exists(file) && !path::is_within(output, file)) {
            let is_data = !is_code(&file) && !path::extension(&file).is_empty() && !file.ends_with("package.json");
            if !is_data {
                inputs.code.insert(file);
            } else if !inputs.data.contains(&file) {
                inputs.data.push(file);
            }
        }
        inputs
    }

    /// Whether it reads only data. Otherwise any code that its program imports may count.
    pub fn are_known(&self) -> bool {
        !self.endings.is_empty() || !self.data.is_empty()
    }

    /// Whether `file` is one of its inputs, or of their kind and beside them.
    pub fn has(&self, file: &str) -> bool {
        let is_beside = |own: &String| {
            path::extension(own) == path::extension(file)
                && (own == file || !path::parent(own).is_empty() && path::is_within(file, path::parent(own)))
        };
        self.endings.iter().any(|ending| file.ends_with(ending))
            || self.data.iter().any(is_beside)
            || self.code.iter().any(|own| path::is_within(file, own))
    }

    /// Whether a change to `file` can bring another version of a generator.
    pub fn pins_tools(file: &str) -> bool {
        is_lockfile(file) || regex!(r"(^|/)(go\.mod|\.?mise\.toml|\.tool-versions)$").is_match(file)
    }
}
