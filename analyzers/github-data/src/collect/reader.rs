//! The state of one reading of GitHub.

use std::collections::BTreeSet;

use apex_model::Gap;

use crate::api::Api;

pub struct Reader {
    pub api: Api,
    pub gaps: BTreeSet<Gap>,
}
