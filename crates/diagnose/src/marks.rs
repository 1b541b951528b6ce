//! Takes the quiet problems out, as marks on the code map.

use std::collections::BTreeSet;

use apex_model::{Evidence, Mark, Problem};
use tracing::debug;

use crate::member::Member;

/// Gives the members that make findings, and the marks.
pub fn split(members: Vec<Member>) -> (Vec<Member>, Vec<Mark>) {
    let (quiet, others): (Vec<_>, Vec<_>) = members.into_iter().partition(|member| member.problem.quiet.is_some());
    let mut marks: Vec<Mark> = quiet.into_iter().map(|member| mark(member.problem)).collect();
    marks.sort();
    (others, marks)
}

fn mark(Problem { rule, key, title, evidence, .. }: Problem) -> Mark {
    debug!("{rule}: `{key}` is only a mark on the code map");
    // A problem that opens with a figure is about the whole repository, and the files after it are only examples.
    let paths: BTreeSet<&str> = evidence.iter().map_while(Evidence::place).map(|(path, _)| path).collect();
    Mark { rule, key, title, paths: paths.into_iter().map(str::to_owned).collect() }
}
