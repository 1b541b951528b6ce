//! Vectors of length one, so that a dot product is their similarity.

use crate::backend::{Embed, Role};
use crate::failure::{Fault, Outcome};
use crate::service::Reach;
use crate::vectors::Vectors;

pub struct Embedder {
    model: Box<dyn Embed>,
    cache: Option<Vectors>,
}

impl Embedder {
    pub(crate) fn new(model: Box<dyn Embed>, reach: &Reach) -> Self {
        Self { cache: reach.cache.as_ref().map(|cache| Vectors::open(cache, &model.identity())), model }
    }

    /// It is never cached: it is what somebody typed.
    pub fn query(&self, text: &str) -> Outcome<Vec<f32>> {
        unit(self.model.embed(&[text], Role::Query)?.concat())
    }

    /// `width` is that of a query's vector. A cached one of another width is from a model that had the same name.
    pub fn documents(&self, texts: &[&str], width: usize) -> Outcome<Vec<Vec<f32>>> {
        let cached = |text: &&str| self.cache.as_ref()?.get(text).filter(|vector| vector.len() == width);
        let mut vectors: Vec<Vec<f32>> = texts.iter().map(|text| cached(text).unwrap_or_default()).collect();
        let missing: Vec<usize> = (0..texts.len()).filter(|at| vectors[*at].is_empty()).collect();
        let made = self.model.embed(&Vec::from_iter(missing.iter().map(|at| texts[*at])), Role::Document)?;
        if made.iter().any(|vector| vector.len() != width) {
            return Err(Fault::ProtocolError.because("the vectors differ in length"));
        }
        for (at, vector) in missing.into_iter().zip(made) {
            vectors[at] = unit(vector)?;
            // A cache that cannot be written costs only time.
            _ = self.cache.as_ref().map(|cache| cache.put(texts[at], &vectors[at]));
        }
        Ok(vectors)
    }
}

fn unit(vector: Vec<f32>) -> Outcome<Vec<f32>> {
    let length = vector.iter().map(|number| number * number).sum::<f32>().sqrt();
    match length {
        // A text may have nothing in common with any other.
        0.0 if !vector.is_empty() => Ok(vector),
        _ if length.is_normal() => Ok(vector.into_iter().map(|number| number / length).collect()),
        _ => Err(Fault::ProtocolError.because("a vector is empty, or holds something that is no number")),
    }
}
