//! BERT models that run in this process, on the CPU.

mod bert;
mod cross_encoder;
mod hub;
mod sentence_encoder;

pub use cross_encoder::CrossEncoder;
pub use sentence_encoder::SentenceEncoder;
