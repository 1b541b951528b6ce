//! What the rules about instructions look at.

use std::ops::Deref;

use crate::claims::Claims;
use crate::model::Model;

pub struct Facts<'a> {
    pub model: &'a Model<'a>,
    pub claims: Claims<'a>,
}

impl<'a> Deref for Facts<'a> {
    type Target = Model<'a>;

    fn deref(&self) -> &Model<'a> {
        self.model
    }
}
