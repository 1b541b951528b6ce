//! The real default models, downloaded once, against what `reference.py` recorded.

use std::path::Path;

use apex_meaning::{Fault, Reach, Service, embedder, reranker};
use serde::Deserialize;

#[derive(Deserialize)]
struct Reference {
    query: String,
    texts: Vec<String>,
    vectors: Vec<Vec<f32>>,
    scores: Vec<f32>,
}

fn reference() -> Reference {
    serde_json::from_str(include_str!("reference.json")).unwrap()
}

fn reach() -> Reach {
    Reach { offline: false, cache: Some(Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache/apex")) }
}

fn assert_close(own: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(own.len(), expected.len());
    let furthest = own.iter().zip(expected).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    assert!(own.iter().all(|number| number.is_finite()) && furthest < tolerance, "{furthest}");
}

#[test]
fn vectors_agree_with_the_reference_also_offline_and_from_a_folder() {
    let Reference { texts, vectors, .. } = reference();
    let downloaded = embedder(&Service::default(), &reach()).unwrap();
    for (text, expected) in texts.iter().zip(&vectors) {
        assert_close(&downloaded.query(text).unwrap(), expected, 1e-4);
    }
    assert!(embedder(&Service::default(), &Reach { offline: true, ..reach() }).is_ok());
    let folder = reach().cache.map(|cache| cache.join("models").join(apex_meaning::DEFAULT_EMBEDDING));
    let named = embedder(&Service { folder, ..Service::default() }, &Reach { offline: true, cache: None }).unwrap();
    assert_close(&named.documents(&[&texts[0]], vectors[0].len()).unwrap()[0], &vectors[0], 1e-4);
}

#[test]
fn scores_agree_with_the_reference() {
    let Reference { query, texts, scores, .. } = reference();
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    assert_close(&reranker(&Service::default(), &reach()).unwrap().scores(&query, &texts).unwrap(), &scores, 1e-3);
}

#[test]
fn a_model_that_cannot_be_had_is_unavailable_with_the_cause() {
    let scratch = tempfile::tempdir().unwrap();
    let reach = Reach { offline: true, cache: Some(scratch.path().join("cache")) };
    let in_folder = Service { folder: Some(scratch.path().to_owned()), ..Service::default() };
    let fails = |service: &Service, cause: &str| {
        let failure = embedder(service, &reach).err().unwrap();
        assert!(failure.fault == Fault::Unavailable && failure.detail.contains(cause), "{failure:?}");
    };
    fails(&Service::default(), "offline");
    fails(&Service { model: Some("a/../../b".to_owned()), ..Service::default() }, "owner/model");
    fails(&in_folder, "cannot read config.json");
    std::fs::write(scratch.path().join("config.json"), r#"{"model_type": "mpnet"}"#).unwrap();
    fails(&in_folder, "only BERT");
    assert!(!scratch.path().join("cache").exists());
}
