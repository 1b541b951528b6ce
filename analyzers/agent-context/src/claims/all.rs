//! All claims of all guides.

use apex_model::claim::{Claim, ClaimKind};
use apex_model::{redact, text};
use rayon::join;

use super::checked::{Checked, Contradiction};
use super::commands::{self, Command};
use super::paths::{self, DeadPath};
use super::symbols::{self, DeadSymbol};
use super::{
    branches, defaults, frameworks, libraries, modules, ports, routes, styles, subcommands, symbol_names, tools,
    versions,
};
use crate::model::Model;
use crate::search::Index;

pub struct Claims<'a> {
    pub commands: Vec<Command<'a>>,
    pub paths: Vec<Checked<'a, DeadPath<'a>>>,
    pub symbols: Vec<Checked<'a, DeadSymbol>>,
    pub tools: Vec<Checked<'a, Contradiction>>,
    pub versions: Vec<Checked<'a, Contradiction>>,
    pub branches: Vec<Checked<'a, Contradiction>>,
    pub ports: Vec<Checked<'a, Contradiction>>,
    pub routes: Vec<Checked<'a, Contradiction>>,
    pub defaults: Vec<Checked<'a, Contradiction>>,
    pub styles: Vec<Checked<'a, Contradiction>>,
}

impl<'a> Claims<'a> {
    pub fn check(model: &'a Model<'a>) -> Self {
        let ((paths, symbols), (former, (ports, routes, defaults, frameworks, subcommands))) = join(
            || join(|| paths::read(model), || symbol_names::read(model)),
            || {
                let values = || {
                    let subcommands = subcommands::read(model);
                    (
                        ports::read(model),
                        routes::read(model),
                        defaults::read(model),
                        frameworks::read(model),
                        subcommands,
                    )
                };
                join(|| libraries::read(model), values)
            },
        );
        // The code is searched once, for all kinds.
        let words = (paths.iter().flat_map(|said| &said.words))
            .chain(symbols.iter().flat_map(|said| &said.words))
            .chain(subcommands.iter().flat_map(|said| &said.words))
            .chain(former.iter().flat_map(|said| &said.words))
            .chain(ports.iter().flat_map(|said| &said.words))
            .chain(routes.iter().flat_map(|said| &said.words))
            .chain(defaults.iter().flat_map(|said| &said.words))
            .chain(frameworks.iter().flat_map(|said| &said.words));
        let words = words.map(String::as_str).collect();
        let ((index, symbols), (mut commands, (mut tools, versions, branches, styles))) = join(
            || {
                let index = Index::of("claims", &words, model.files);
                let symbols = symbols::check(model, &index, &symbols);
                (index, symbols)
            },
            || {
                let settings =
                    || (tools::check(model), versions::check(model), branches::check(model), styles::check(model));
                join(|| commands::check(model), settings)
            },
        );
        subcommands::refute(&index, &subcommands, &mut commands);
        for other in
            frameworks::check(model, &index, &frameworks).into_iter().chain(libraries::check(model, &index, &former))
        {
            let is_same =
                |known: &Checked<_>| known.place.offset == other.place.offset && std::ptr::eq(known.guide, other.guide);
            if !tools.iter().any(is_same) {
                tools.push(other);
            }
        }
        Self {
            commands,
            paths: paths::check(model, &index, paths).into_iter().chain(modules::check(model)).collect(),
            symbols,
            tools,
            versions,
            branches,
            ports: ports::check(model, &index, &ports),
            routes: routes::check(model, &index, &routes),
            defaults: defaults::check(model, &index, &defaults),
            styles,
        }
    }

    /// By file and line.
    pub fn list(&self) -> Vec<Claim> {
        let command = |Command { claim, mention }: &Command| {
            let purpose = text::squeeze(&mention.place.label().replace('§', " "));
            let purpose = purpose.trim_matches(|c: char| !c.is_alphanumeric());
            Claim {
                folder: mention.folder().map(|folder| if folder.is_empty() { ".".to_owned() } else { folder }),
                purpose: (!purpose.is_empty())
                    .then(|| apex_model::words::clip(&redact::snippet(purpose), apex_model::LONGEST_SNIPPET)),
                ..claim.listed(ClaimKind::Command)
            }
        };
        let values = [
            (&self.tools, ClaimKind::Tool),
            (&self.versions, ClaimKind::Version),
            (&self.branches, ClaimKind::Branch),
            (&self.ports, ClaimKind::Port),
            (&self.routes, ClaimKind::Route),
            (&self.defaults, ClaimKind::Default),
            (&self.styles, ClaimKind::Style),
        ];
        let mut all: Vec<Claim> = (self.commands.iter().map(command))
            .chain(self.paths.iter().map(|claim| claim.listed(ClaimKind::Path)))
            .chain(self.symbols.iter().map(|claim| claim.listed(ClaimKind::Symbol)))
            .chain(values.iter().flat_map(|(claims, kind)| claims.iter().map(|claim| claim.listed(*kind))))
            .collect();
        all.sort();
        all.dedup();
        all
    }
}
