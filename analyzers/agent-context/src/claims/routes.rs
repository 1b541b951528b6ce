//! Claims that the server answers at a route.

use std::collections::BTreeSet;

use apex_files::Role;
use apex_guides::references::mentions::is_placeholder;
use apex_model::words::code;
use apex_model::{Evidence, path, regex};

use super::checked::{Checked, Contradiction, Outcome, Said, matches};
use super::removals::{self, Kind};
use super::tools::is_advice;
use crate::model::Model;
use crate::search::Index;

/// A list with this many true routes is a list of the server's own.
const FEWEST_TRUE_NEIGHBOURS: usize = 2;

/// The detail says whether a method or a host shows that it is a route.
pub fn read<'a>(model: &'a Model<'a>) -> Vec<Said<'a, bool>> {
    let route =
        regex!(r"(?:\b(?:GET|POST|PUT|PATCH|DELETE)[ `|*]+|localhost:[0-9]+)(/[a-z][\w/-]*)|`(/[a-z][\w/-]*)[`:{<]");
    let mut found = Vec::new();
    for guide in &model.guides {
        for (place, claim) in matches(guide, route, |_| true) {
            let Some(written) = claim.get(1).or(claim.get(2)).map(|route| route.as_str().trim_end_matches('/')) else {
                continue;
            };
            let is_of_machine = regex!(r"^/(etc|usr|var|tmp|opt|home|dev|proc|mnt|bin)\b").is_match(written);
            if !is_of_machine && !is_placeholder(written) && !model.files.exists(&written[1..]) {
                let cuts = written.match_indices('/').skip(1).flat_map(|(at, _)| [&written[..at], &written[at..]]);
                let words = cuts.chain([written, path::name(written)]).map(str::to_owned).collect();
                found.push(Said { words, ..Said::new(guide, place, written) }.with(claim.get(1).is_some()));
            }
        }
    }
    found
}

pub fn check<'a>(model: &'a Model<'a>, index: &Index, read: &[Said<'a, bool>]) -> Vec<Checked<'a, Contradiction>> {
    let is_served = |route: &str| {
        index
            .files(route)
            .iter()
            .find(|file| matches!(file.role, Role::Source | Role::Generated))
            .map(|file| file.path.as_str())
    };
    let by_folder = |route: &str| model.files.ending_with(&route[1..]).any(|found| model.files.is_folder(found));
    // A router may add the start of it.
    let is_prefixed = |route: &str| {
        route.match_indices('/').skip(1).any(|(at, _)| is_quoted(index, &route[..at]) && is_quoted(index, &route[at..]))
    };
    let is_absent = |said: &&Said<bool>| {
        !index.has(&said.written)
            && !by_folder(&said.written)
            && said.place.is_statement()
            && !is_prefixed(&said.written)
    };
    let absent: Vec<&Said<bool>> = read.iter().filter(is_absent).collect();
    let certain = absent.iter().filter(|said| said.detail || said.written.matches('/').count() > 1);
    let removed = removals::find(model, Kind::Route, certain.map(|said| (said.guide, said.written.as_str())));
    let judge = |said: &Said<'a, bool>| {
        let route = said.written.as_str();
        let by_removal = || {
            let removal = removed.get(route)?;
            let detail = format!("{} left {}", code(route), code(&removal.file));
            let commit = model.history.zip(removal.position).map(|(history, position)| &history.all()[position]);
            // A router may now build it from parts.
            let is_rebuilt = index.hits(path::name(route)).is_some_and(|hits| {
                hits.iter().any(|hit| regex!(r"(resources?|get|post|namespace) [:'\x22]$").is_match(&hit.before))
            });
            (!is_rebuilt).then(|| {
                (
                    String::new(),
                    commit.map_or_else(|| Evidence::statistic(&removal.file, &detail), |commit| commit.cite(&detail)),
                )
            })
        };
        let by_neighbours = || {
            let list = read.iter().filter(|other| {
                std::ptr::eq(other.guide, said.guide) && other.place.block.parent == said.place.block.parent
            });
            let served: BTreeSet<&str> =
                list.filter_map(|other| is_served(&other.written).map(|_| other.written.as_str())).collect();
            let is_unheard_of = said.guide.is_eager()
                && said.detail
                && !said.place.is_in_code()
                && is_advice(&said.place)
                && !index.has(path::name(route));
            let file =
                is_served(served.first()?).filter(|_| is_unheard_of && served.len() >= FEWEST_TRUE_NEIGHBOURS)?;
            Some((
                String::new(),
                Evidence::file(
                    file,
                    format!(
                        "The other routes of the list are in the code, and no code has {}",
                        code(path::name(route))
                    ),
                ),
            ))
        };
        let is_absent = absent.iter().any(|other| std::ptr::eq(*other, said));
        let proof = is_absent.then(|| by_removal().or_else(by_neighbours)).flatten();
        let proof =
            proof.or_else(|| mounted(model, route).filter(|_| said.guide.is_about_here && said.place.is_statement()));
        let outcome = match (proof, is_served(route)) {
            (Some((actual, evidence)), _) => Outcome::contradicted("route", (route, &actual), evidence),
            // Such a word is as likely to be an agent's slash command.
            _ if !said.detail && route.matches('/').count() == 1 => return None,
            (_, Some(file)) => Outcome::True(format!("{} has it", code(file))),
            _ => Outcome::Unknown("a router may build it from parts"),
        };
        Some(said.is(outcome))
    };
    read.iter().filter_map(judge).collect()
}

fn is_quoted(index: &Index, part: &str) -> bool {
    index.hits(part).is_none_or(|hits| {
        hits.iter().any(|hit| hit.before.ends_with(['"', '\'', '`']) && hit.after.starts_with(['"', '\'', '`', '/']))
    })
}

/// Where an app that has the route's name is mounted instead.
fn mounted(model: &Model, route: &str) -> Option<(String, Evidence)> {
    let name = route.strip_prefix('/').filter(|name| !name.contains('/'))?.replace(['_', '-'], "");
    let routers = ["routes.rb", "urls.py", "router.ex"].into_iter().flat_map(|name| model.files.own_named(name));
    routers.filter_map(|file| Some((file, model.files.text(file)?))).find_map(|(file, content)| {
        let mut mounts = regex!(r#"(?m)^\s*(?:mount|forward) (\w+)[^"'\n]*["'](/[\w/-]+)["']"#).captures_iter(&content);
        let mount = mounts.find(|mount| mount[1].to_lowercase() == name && !content.contains(route))?.get(2)?;
        let line = apex_model::text::line_at(&content, mount.start());
        Some((
            mount.as_str().to_owned(),
            Evidence::line(file, &content, line, format!("It is mounted at {}", code(mount.as_str()))),
        ))
    })
}
