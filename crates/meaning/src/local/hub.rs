//! Finds a model's folder, and downloads one from Hugging Face.
//!
//! The crate `hf-hub` would add aws-lc and a client of Xet storage to the build, for a few plain requests.

use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use apex_model::regex;
use indicatif::{ProgressBar, ProgressStyle};
use reqwest::blocking::Response;
use reqwest::{StatusCode, Url};

use crate::failure::{Failure, Fault, Outcome};
use crate::http;
use crate::service::{Reach, Service};

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";
const PEER: &str = "the model hub";

/// `optional` names the files that only some models have.
pub fn folder(service: &Service, default: &str, optional: &[&str], reach: &Reach) -> Outcome<PathBuf> {
    let name = service.name(default);
    let unavailable = |why: &str| Fault::Unavailable.because(format!("`{name}` {why}"));
    if let Some(folder) = &service.folder {
        return Ok(folder.clone());
    } else if !regex!(r"^[A-Za-z0-9][\w.-]*/[A-Za-z0-9][\w.-]*$").is_match(name) {
        return Err(unavailable("is neither a folder nor a name of the form owner/model"));
    }
    let cache = reach.cache.as_ref().ok_or_else(|| unavailable("needs a cache folder, and there is none"))?;
    let folder = cache.join("models").join(name);
    match folder.is_dir() {
        true => Ok(folder),
        false if reach.offline => Err(unavailable("is not downloaded yet, and apex is offline")),
        false => download(name, optional, &folder, service).map(|()| folder),
    }
}

/// The folder appears whole or not at all.
fn download(name: &str, optional: &[&str], folder: &Path, service: &Service) -> Outcome<()> {
    let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".to_owned());
    let base = format!("{}/{name}/resolve/main/", hub.trim_end_matches('/'));
    let url = Url::parse(&base).map_err(|_| Fault::Unavailable.because("`HF_ENDPOINT` is no address"))?;
    let of_request = |error: reqwest::Error| http::failure(&error, &format!("{PEER}, asked for `{name}`,"));
    let client = http::builder(&url, service.timeout()).build().map_err(of_request)?;
    let parent = folder.parent().unwrap_or(folder);
    let staged = fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent)).map_err(unwritable)?;
    for file in [&[CONFIG, TOKENIZER], optional, &[WEIGHTS]].concat() {
        let reply = client.get(format!("{base}{file}")).send().map_err(of_request)?;
        if reply.status() != StatusCode::NOT_FOUND || !optional.contains(&file) {
            save(reply.error_for_status().map_err(of_request)?, &staged.path().join(file), name)?;
        }
    }
    // Another apex may have been quicker.
    fs::rename(staged.path(), folder).or_else(|error| if folder.is_dir() { Ok(()) } else { Err(unwritable(error)) })
}

fn save(reply: Response, file: &Path, name: &str) -> Outcome<()> {
    let size = reply.content_length().unwrap_or(0);
    let style = ProgressStyle::with_template("Downloading {msg} {wide_bar} {bytes}/{total_bytes}");
    let bar =
        ProgressBar::new(size).with_style(style.expect("a valid built-in template")).with_message(name.to_owned());
    if file.ends_with(WEIGHTS) && !io::stderr().is_terminal() {
        eprintln!("Downloading {name}, {} MB", size / 1_000_000);
    }
    let mut out =
        fs::create_dir_all(file.parent().unwrap_or(file)).and_then(|()| File::create(file)).map_err(unwritable)?;
    let copied = io::copy(&mut bar.wrap_read(reply), &mut out);
    bar.finish_and_clear();
    copied.map_err(|error| http::failure_of_body(&error, PEER))?;
    out.sync_all().map_err(unwritable)
}

fn unwritable(error: io::Error) -> Failure {
    Fault::Unavailable.because(format!("the cache cannot take the model: {error}"))
}
