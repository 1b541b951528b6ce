//! Reads a long list from its newest end.
//!
//! One new record shifts every page, and so changes every ETag. The records are therefore remembered too, and a
//! later scan reads only until it meets them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use apex_model::time::{self, DAY};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::api::{Api, Fault, PAGE, Page, Part, Shape};
use crate::records::Listed;

/// Deletions show only in a full reading, so there is one at least this often.
const FULL_READING_DAYS: i64 = 28;
/// GitHub gives no more than this for one filtered query of runs.
const QUERY_CAP: usize = 1000;

pub struct List {
    pub part: Part,
    pub shape: Shape,
    /// The path and query for the records between two times.
    pub query: fn(Timestamp, Timestamp) -> String,
    /// Whether the query stops at [`QUERY_CAP`], and must be put again for what is older.
    pub is_capped: bool,
    pub most: usize,
    /// This many of the newest known records are read again, where a change does not move one to the front.
    pub overlap: usize,
}

pub struct Listing<T> {
    /// Newest first.
    pub records: Vec<T>,
    /// Nothing is missing from here on. `None` when nothing could be read.
    pub since: Option<Timestamp>,
    pub is_cut: bool,
    pub fault: Option<Fault>,
}

#[derive(Serialize, Deserialize)]
struct Ledger<T> {
    records: Vec<T>,
    asked_from: Timestamp,
    asked_to: Timestamp,
    read_in_full_at: Timestamp,
    is_cut: bool,
}

impl List {
    pub fn read<T: Listed>(&self, api: &mut Api, start: Timestamp, now: Timestamp) -> Listing<T> {
        let ledger = api.cache.get::<Ledger<T>>(self.part.name).filter(|ledger| {
            let age = now.as_second() - ledger.read_in_full_at.as_second();
            ledger.asked_from <= start && ledger.asked_to <= now && age < FULL_READING_DAYS * DAY
        });
        let known_until = ledger.as_ref().and_then(|ledger| {
            let past = ledger.records.iter().filter(|record| record.listed_at() <= ledger.asked_to);
            past.take(self.overlap + 1).last().map(Listed::listed_at)
        });
        let mut walk = Walk { records: BTreeMap::new(), reached: None, malformed: 0 };
        let ending = walk.run(self, api, (start, now), known_until.unwrap_or(start).max(start));

        let (mut is_cut, mut read_in_full_at) = (ending == Ok(Ending::Full), now);
        if let Some(ledger) = ledger.filter(|_| ending == Ok(Ending::Floor) && known_until.is_some()) {
            is_cut = ledger.is_cut && ledger.records.last().is_some_and(|oldest| oldest.listed_at() > start);
            read_in_full_at = ledger.read_in_full_at;
            for record in ledger.records.into_iter().filter(|record| Some(record.listed_at()) <= walk.reached) {
                walk.records.entry(record.id()).or_insert(record);
            }
        }
        let mut records: Vec<T> = walk.records.into_values().filter(|record| record.listed_at() >= start).collect();
        records.sort_by_key(|record| Reverse((record.listed_at(), record.id())));
        is_cut |= records.len() >= self.most;
        records.truncate(self.most);

        let fault = ending.err().or((walk.malformed > 0).then_some(Fault::Malformed));
        let since = if is_cut || ending.is_err() { records.last().map(Listed::listed_at) } else { Some(start) };
        let ledger = Ledger { records, asked_from: start, asked_to: now, read_in_full_at, is_cut };
        if fault.is_none() {
            api.cache.put(self.part.name, &ledger);
        }
        Listing { records: ledger.records, since, is_cut, fault }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    /// The list has no more.
    End,
    /// What follows is known already, or older than the window.
    Floor,
    /// The list has had its share of the budget.
    Full,
}

struct Walk<T> {
    /// By id, since a record can show on two pages when the list moves between requests.
    records: BTreeMap<u64, T>,
    reached: Option<Timestamp>,
    malformed: usize,
}

impl<T: Listed> Walk<T> {
    fn run(
        &mut self,
        list: &List,
        api: &mut Api,
        (start, now): (Timestamp, Timestamp),
        floor: Timestamp,
    ) -> Result<Ending, Fault> {
        // Whole days, so that a scan later today asks for the same addresses.
        let midnight = |at: Timestamp| at.as_second().max(0) / DAY * DAY;
        let from = time::instant(midnight(start));
        let mut url = api.client.endpoint.url(&(list.query)(from, time::instant(midnight(now) + DAY - 1)));
        let (mut asked, mut in_query) = (BTreeSet::new(), 0);
        while asked.insert(url.clone()) {
            let page: Page<T> = match (api.page(&url, list.shape), smaller_page(&url)) {
                (Err(Fault::Server(502 | 504)), Some(smaller)) => api.page(&smaller, list.shape)?,
                (outcome, _) => outcome?,
            };
            in_query += page.records.len() + page.malformed;
            self.malformed += page.malformed;
            let is_empty = page.records.is_empty() && page.malformed == 0;
            // The last record tells how far the page goes; a stray old one before it does not.
            self.reached = page.records.last().map(Listed::listed_at).or(self.reached);
            self.records.extend(page.records.into_iter().map(|record| (record.id(), record)));
            let is_at_cap = list.is_capped && in_query >= QUERY_CAP;
            url = match (page.next.filter(|_| !is_empty), self.reached) {
                (None, _) if !is_at_cap => return Ok(Ending::End),
                (_, Some(reached)) if reached < floor => return Ok(Ending::Floor),
                _ if self.records.len() + self.malformed >= list.most => return Ok(Ending::Full),
                (_, Some(reached)) if is_at_cap => {
                    in_query = 0;
                    api.client.endpoint.url(&(list.query)(from, reached))
                }
                (next, _) => next.and_then(|next| next.parse().ok()).ok_or(Fault::Malformed)?,
            };
        }
        Err(Fault::BadRedirect)
    }
}

/// The first half of a full page. GitHub drops requests that take it too long, and its links keep the smaller size.
fn smaller_page(url: &Url) -> Option<Url> {
    let mut query: BTreeMap<String, String> = url.query_pairs().into_owned().collect();
    let page: usize = query.get("page").map_or(Some(1), |page| page.parse().ok())?;
    query.insert("per_page".into(), (PAGE / 2).to_string()).filter(|size| *size == PAGE.to_string())?;
    query.insert("page".into(), page.checked_mul(2)?.checked_sub(1)?.to_string());
    let mut smaller = url.clone();
    smaller.query_pairs_mut().clear().extend_pairs(query);
    Some(smaller)
}
