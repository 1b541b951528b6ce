//! Claims that a function, a type or a setting exists.

use std::collections::{BTreeMap, BTreeSet};

use apex_files::is_code;
use apex_guides::references::mentions::{PathMention, Place};
use apex_model::words::code;
use apex_model::{Captures, Evidence, path, regex, time};
use rayon::prelude::*;

use super::checked::{Checked, Outcome, Said, places_of};
use super::removals::{self, Kind, Removal};
use super::symbol_names::{Name, is_defined_by_sample, other_spellings, parts};
use crate::model::Model;
use crate::search::Index;
use crate::searcher::Searcher;

/// A list with this many true names is a list of the repository's own.
const FEWEST_TRUE_NEIGHBOURS: usize = 2;
/// The same for a whole guide.
const MANY_TRUE_NAMES: usize = 8;

#[derive(Clone)]
pub struct DeadSymbol {
    pub name: String,
    /// The commit that removed it, as its place in the history.
    pub position: Option<usize>,
    /// Whether it was ever defined.
    pub was_real: bool,
    /// The file that has it, where the guide names another.
    pub home: Option<String>,
    pub evidence: Option<Evidence>,
}

type Named<'a> = Said<'a, Name<'a>>;

pub fn check<'a>(model: &'a Model<'a>, index: &Index, named: &[Named<'a>]) -> Vec<Checked<'a, DeadSymbol>> {
    let names: BTreeSet<&str> = named.iter().map(|said| said.written.as_str()).collect();
    let home = |name: &str| {
        index.file(name).filter(|_| !index.is_only_spoken_of(name)).or_else(|| file_of_constant(model, name))
    };
    let homes: BTreeMap<&str, &str> = names.into_par_iter().filter_map(|name| Some((name, home(name)?))).collect();
    let home = |said: &Named| homes.get(&*said.written).copied();
    let is_illustration =
        |said: &Named| said.place.shows_case() || said.guide.is_linked_doc() && said.place.is_example();
    let is_anothers = |said: &Named| is_variable_of_sample(said) || is_of_library(model, said) || is_illustration(said);
    let absent: Vec<&Named> =
        named.iter().filter(|said| home(said).is_none() && is_current(&said.place) && !is_anothers(said)).collect();
    let removed = removals::find(model, Kind::Symbol, absent.iter().map(|said| (said.guide, said.written.as_str())));
    let mut dead: BTreeMap<&str, (String, DeadSymbol)> = BTreeMap::new();
    for said in absent {
        let by_removal = removed.get(&*said.written).cloned().or_else(|| removed_file(model, said));
        let proof = by_removal
            .map(|removal| of_removal(model, &said.written, &removal))
            .or_else(|| never_defined(model, index, said, named));
        if let Some(proof) = proof {
            dead.entry(&said.written).or_insert(proof);
        }
    }
    let others = named.iter().filter(|said| !dead.contains_key(&*said.written) || !is_current(&said.place));
    let mut claims: Vec<_> = others
        .map(|said| match home(said) {
            Some(_) if let Some((reason, moved)) = moved(model, index, said) => said.is(Outcome::False(reason, moved)),
            Some(file) => said.is(Outcome::True(format!("{} has it", code(file)))),
            None if is_current(&said.place) => {
                said.is(Outcome::Unknown("no code has it, but it may be another project's"))
            }
            None => said.is(Outcome::NO_STATEMENT),
        })
        .collect();
    // A name that is proven dead is dead wherever a guide has it, in whatever form.
    let names: Vec<&str> = dead.keys().copied().collect();
    let Some(searcher) = Searcher::new(&names) else { return claims };
    let said: BTreeSet<(&str, &str)> = named.iter().map(|said| (&*said.guide.file.path, &*said.written)).collect();
    for guide in &model.guides {
        for name in searcher.find(guide.file.text()).into_iter().map(|number| names[number]) {
            let (reason, proof) = &dead[name];
            let since = proof.position.map_or(String::new(), |position| guide.versions.edits_since(position));
            let mut lines = BTreeSet::new();
            let places =
                places_of(guide, name).into_iter().filter(|place| is_current(place) && lines.insert(place.line()));
            let is_its_own = !said.contains(&(&guide.file.path, name)) && is_defined_by_sample(guide, "", name);
            if (proof.was_real || guide.is_about_here) && !is_its_own {
                claims.extend(places.map(|place| {
                    Said::new(guide, place, name).is(Outcome::False(format!("{reason}{since}"), proof.clone()))
                }));
            }
        }
    }
    claims
}

fn is_current(place: &Place) -> bool {
    place.is_statement() && !place.is_in_account_of_past()
}

/// Whether a sample of the guide imports it from a package that is not the repository's.
fn is_of_library(model: &Model, said: &Named) -> bool {
    let imports =
        regex!(r#"import (?:type )?\{([^}]*)\} from ['"]([a-z]|@[a-z])([^'"]*)|(?m)^from (\w+)[\w.]* import (.*)"#);
    let package = |found: Captures| {
        let (names, package) = match found.get(4) {
            Some(package) => (&found[5], package.as_str().to_owned()),
            None => (&found[1], format!("{}{}", &found[2], &found[3])),
        };
        apex_model::text::has_word(names, &said.written).then_some(package)
    };
    let is_own = |package: &String| {
        let mut own = model.commands.own().filter_map(|manifest| manifest.package.as_deref());
        own.any(|own| path::is_within(package, own))
            || model.files.named(package).iter().any(|folder| model.files.is_folder(folder))
    };
    imports.captures_iter(said.guide.file.text()).filter_map(package).any(|package| !is_own(&package))
}

/// Prose that explains a sample names the sample's own variables.
fn is_variable_of_sample(said: &Named) -> bool {
    let text = said.guide.file.text();
    let is_assigned =
        |at: usize| text[at + said.written.len()..].starts_with(" = ") && text[..at].ends_with([' ', '\n']);
    said.written.starts_with(char::is_lowercase) && apex_model::text::find_word(text, &said.written).any(is_assigned)
}

/// `Balance::Syncer` may be spelled nowhere, and be in `balance/syncer.rb` or in a module of that name.
fn file_of_constant<'a>(model: &Model<'a>, name: &str) -> Option<&'a str> {
    let (owner, _) = name.rsplit_once("::")?;
    let tail = file_names(name).into_iter().next()?;
    let by_path = model.files.namesakes(&tail).iter().map(String::as_str).find(|file| path::ends_with(file, &tail));
    by_path.or_else(|| {
        let member = name.rsplit("::").next()?;
        let of_owner = file_names(owner).into_iter().flat_map(|tail| model.files.namesakes(&tail));
        of_owner.map(String::as_str).find(|file| {
            model.files.text(file).is_some_and(|code| {
                code.contains(&format!("class {member}")) || code.contains(&format!("module {member}"))
            })
        })
    })
}

/// The files that would hold a type of this name, by each language's convention.
fn file_names(name: &str) -> Vec<String> {
    let snake = name.split("::").map(|segment| parts(segment).join("_")).collect::<Vec<_>>().join("/");
    let by_name =
        ["java", "kt", "cs", "php", "swift", "tsx", "ts", "jsx", "vue"].map(|ending| format!("{name}.{ending}"));
    std::iter::once(format!("{snake}.rb")).chain(by_name).collect()
}

/// For a type that was gone before the guide named it.
fn removed_file(model: &Model, said: &Named) -> Option<Removal> {
    let history = model.history.filter(|_| said.guide.is_about_here && !said.place.is_example())?;
    let tails = file_names(&said.written).into_iter().filter(|_| said.written.starts_with(char::is_uppercase));
    let gone = tails
        .filter(|tail| model.files.ending_with(tail).next().is_none())
        .flat_map(|tail| history.removed_ending_with(&tail));
    let own = gone.filter(|file| apex_files::role_by_path(file) == apex_files::Role::Source);
    let removal = own.filter_map(|file| history.removal(file)).min_by_key(|removal| removal.position)?;
    Some(Removal { file: removal.path, position: Some(removal.position) })
}

fn of_removal(model: &Model, name: &str, removal: &Removal) -> (String, DeadSymbol) {
    let commit = model.history.zip(removal.position).map(|(history, position)| &history.all()[position]);
    let left = format!("{} left {}", code(name), code(&removal.file));
    let when = commit.map_or(model.files.since_commit().when().to_owned(), |commit| {
        format!("in {} on {}", commit.short_id(), time::date(commit.time))
    });
    let proof = DeadSymbol {
        name: name.to_owned(),
        position: removal.position,
        was_real: true,
        home: None,
        evidence: commit.map(|commit| commit.cite(&left)),
    };
    (format!("{left} {when}, and no code defines or uses it now"), proof)
}

/// For a name that the guide places in a file which lacks it, and that one other file defines.
fn moved(model: &Model, index: &Index, said: &Named) -> Option<(String, DeadSymbol)> {
    let (place, name) = (&said.place, said.written.as_str());
    let after = &place.document.text[place.offset..place.block.range.end];
    let located = regex!(r"^`[^`]+`\**(?: (?:function|class|struct|method|interface|type|constant|helper|enum|trait))?(?:(?: is)?(?: (?:defined|declared|implemented|lives))? in | \((?:in )?)\[?`").find(after)?;
    let is_next = |(mention, _): &&(PathMention, Option<String>)| {
        std::ptr::eq(mention.place.block, place.block) && mention.place.offset >= place.offset + located.end() - 2
    };
    let file = said
        .guide
        .paths
        .iter()
        .find(is_next)
        .filter(|(mention, _)| after[located.end()..].starts_with(&mention.path))?
        .1
        .as_deref()?;
    if !is_code(file)
        || !is_current(place)
        || place.is_to_be_made()
        || index.files(name).iter().any(|holder| holder.path == file)
    {
        return None;
    }
    let hits = index.hits(name)?;
    let mut definitions = hits.iter().filter(|hit| {
        regex!(r"\b(fn|func|def|function|class|struct|enum|interface|trait|type|const)( \(.*\))? $")
            .is_match(&hit.before)
    });
    let only = definitions.next().filter(|_| definitions.next().is_none())?;
    // A file that passes on all of another's names may well offer it.
    let passes_on = regex!(r"export \*|import \*|::\*;").is_match(&model.files.text(file)?);
    let evidence = Some(model.quote(only.file, only.line, format!("{} is defined here", code(name))));
    let proof = DeadSymbol {
        name: name.to_owned(),
        position: None,
        was_real: true,
        home: Some(only.file.to_owned()),
        evidence,
    };
    (!passes_on)
        .then(|| (format!("{} does not have {}; {} defines it", code(file), code(name), code(only.file)), proof))
}

/// Without a removal, the guide itself must tie the name to this repository's code.
fn never_defined(model: &Model, index: &Index, said: &Named, all: &[Named]) -> Option<(String, DeadSymbol)> {
    let name = code(&said.written);
    let is_stand_in = regex!(r"(?i)example|sample|^new|name$|^some|thing|custom|feature").is_match(&said.written);
    let is_doubtful = index.has(&said.written)
        || said.place.is_to_be_made()
        || said.place.is_plan()
        || said.written.contains("::")
        || other_spellings(&said.written).iter().any(|other| index.has(other));
    // A rule for new code names what is not there yet, and a sample of style names anything.
    let is_prescribed =
        regex!(r"\b(must|should|order|style|naming|conventions?|examples?)\b").is_match(&said.place.context());
    if !said.guide.is_about_here || is_stand_in || is_prescribed || is_doubtful {
        return None;
    }
    let dead =
        |evidence| DeadSymbol { name: said.written.clone(), position: None, was_real: false, home: None, evidence };
    if let Some(file) = said.detail.module.and_then(|module| own_module(model, module)) {
        let reason = format!("{} has no {name}, and neither has any other code", code(file));
        return Some((reason, dead(Some(Evidence::file(file, "The sample imports it from here")))));
    }
    if said.place.is_example() || said.place.is_in_code() || said.place.sentence().contains("hypothetical") {
        return None;
    }
    if let Some((owner, evidence)) =
        said.detail.owner.and_then(|owner| Some((owner, closed_owner(model, index, owner, &said.written)?)))
    {
        return Some((format!("{} is defined here, and has no {name}", code(owner)), dead(Some(evidence))));
    }
    if is_class_among_real_names(index, said, all) {
        return Some((format!("No code has {name}, though it has nearly every other name in the guide"), dead(None)));
    }
    let neighbours = true_neighbours(index, said, all).filter(|_| !said.guide.is_linked_doc())?;
    Some((format!("No code has {name}, though the guide lists it with {neighbours} names that are there"), dead(None)))
}

/// The file of a module that a sample imports, if it is the repository's and passes on nothing from others.
fn own_module<'a>(model: &Model<'a>, module: &str) -> Option<&'a str> {
    let tail = match module.strip_prefix("@/").or(module.strip_prefix("~/")) {
        Some(aliased) => aliased.to_owned(),
        None if module.contains('.') && !module.contains('/') && !module.starts_with('.') => module.replace('.', "/"),
        None => return None,
    };
    let mut files = [".ts", ".tsx", ".js", ".py", "/index.ts", "/__init__.py"].into_iter().flat_map(|ending| {
        let tail = format!("{tail}{ending}");
        model.files.namesakes(&tail).iter().filter(move |file| path::ends_with(file, &tail))
    });
    let is_closed = |file: &&String| {
        model.files.text(file).is_some_and(|code| !regex!(r"export \*|import \*|__getattr__").is_match(&code))
    };
    files.find(is_closed).map(String::as_str)
}

/// Where `owner` is defined, if it inherits nothing that could have the member.
fn closed_owner(model: &Model, index: &Index, owner: &str, member: &str) -> Option<Evidence> {
    if owner.starts_with(char::is_lowercase) {
        let is_standard = regex!(
            r"^(errors|http|log|slog|json|context|strings|time|testing|os|io|sync|fmt|url|sql|assert|require|filepath|bytes|exec|template)$"
        );
        let is_package = |folder: &&String| {
            model
                .files
                .under(folder)
                .iter()
                .any(|file| path::parent(&file.path) == *folder && file.path.ends_with(".go"))
        };
        let package = model
            .files
            .named(owner)
            .iter()
            .find(is_package)
            .filter(|_| !is_standard.is_match(owner) && member.starts_with(char::is_uppercase))?;
        return Some(Evidence::file(package, "This is the package"));
    }
    let hits = index.hits(owner)?;
    let mut definitions = hits
        .iter()
        .filter(|hit| is_code(hit.file) && regex!(r"\b(class|struct|enum|module|object) $").is_match(&hit.before));
    let only = definitions.next().filter(|_| definitions.next().is_none())?;
    let takes_in = regex!(
        r"(?m)^\s*(include|extend|use [A-Z]|impl.* Deref)|method_missing|__getattr__|derive\(.*(Builder|Parser)"
    );
    let is_closed =
        regex!(r"^\s*(\{|:\s*$|$)").is_match(only.rest_of_line()) && !takes_in.is_match(&model.files.text(only.file)?);
    is_closed.then(|| model.quote(only.file, only.line, format!("{} is defined here", code(owner))))
}

/// How many true names of its kind stand in the same list, if they are most of it.
fn true_neighbours(index: &Index, said: &Named, all: &[Named]) -> Option<usize> {
    let opens_item =
        |other: &Named| other.place.block.spans.first().is_some_and(|span| span.range.start == other.place.offset);
    let is_beside = |other: &&Named| {
        let is_same_list = other.place.block.parent == said.place.block.parent && opens_item(other) && opens_item(said);
        std::ptr::eq(other.guide, said.guide)
            && other.detail.stands_alone
            && (is_same_list || std::ptr::eq(other.place.block, said.place.block))
    };
    let list: BTreeSet<&str> = all.iter().filter(is_beside).map(|other| other.written.as_str()).collect();
    let own = parts(&said.written);
    let is_alike = |other: &&&str| {
        let (theirs, is_variable) = (parts(other), !said.written.contains(char::is_lowercase));
        theirs.first() == own.first() || !is_variable && theirs.last() == own.last()
    };
    let is_source = |name: &&&str| index.files(name).iter().any(|file| file.role == apex_files::Role::Source);
    // A list of a library's names has some that the code happens not to use.
    let is_own = |name: &str| {
        let defines =
            regex!(r#"\b(fn|func|fun|def|function|class|struct|enum|interface|type|const|val)( \(.*\))? $|['"]$"#);
        index.hits(name).is_some_and(|hits| hits.iter().any(|hit| defines.is_match(&hit.before)))
    };
    let real: Vec<&&str> = list.iter().filter(is_source).collect();
    let is_own_list = real.len() >= FEWEST_TRUE_NEIGHBOURS
        && real.len() * 2 >= list.len()
        && real.iter().any(|other| is_alike(other) && is_own(other));
    (said.detail.stands_alone && is_own_list).then_some(real.len())
}

/// A long name with the ending of an application's own class, in a guide that sticks to what is there.
fn is_class_among_real_names(index: &Index, said: &Named, all: &[Named]) -> bool {
    let is_class = regex!(
        r"^([A-Z][a-z]+){2,}(Service|Controller|Manager|Repository|Handler|Job|Store|Worker|Mailer|Policy|Serializer)$"
    )
    .is_match(&said.written);
    let stands_alone = |other: &&Named| {
        std::ptr::eq(other.guide, said.guide) && other.detail.stands_alone && !other.place.is_example()
    };
    let names: BTreeSet<&str> = all.iter().filter(stands_alone).map(|other| other.written.as_str()).collect();
    let real = names.iter().filter(|name| index.has(name)).count();
    is_class
        && said.detail.stands_alone
        && said.guide.is_eager()
        && real >= MANY_TRUE_NAMES
        && real * 5 >= names.len() * 4
}
