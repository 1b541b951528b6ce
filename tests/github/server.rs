//! An HTTP server on loopback that can also misbehave, and that remembers what it was asked.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use percent_encoding::percent_decode_str;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub query: BTreeMap<String, String>,
    /// By name in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: String,
    /// That of the response.
    pub status: u16,
}

#[derive(Clone, Default)]
pub struct Response {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    pub manner: Manner,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Manner {
    #[default]
    Whole,
    /// Half of the body, and then the connection closes.
    CutOff,
    /// Half of the body, and then nothing.
    Stalled,
    Silent,
}

impl Response {
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self { status, body: body.to_string().into_bytes(), ..Self::default() }
    }

    pub fn redirect(status: u16, location: &str) -> Self {
        Self::new(status, "").header("location", location)
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn manner(self, manner: Manner) -> Self {
        Self { manner, ..self }
    }
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn start(answer: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let (answer, requests) = (Arc::new(answer), server.requests.clone());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (answer, requests) = (answer.clone(), requests.clone());
                std::thread::spawn(move || {
                    let request = read(&stream)?;
                    let response = answer(&request);
                    requests.lock().unwrap().push(Request { status: response.status, ..request });
                    write(stream, &response).ok()
                });
            }
        });
        server
    }

    /// The requests since the last call.
    pub fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

fn read(stream: &TcpStream) -> Option<Request> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let mut first = head.first()?.split(' ');
    let (method, target) = (first.next()?.to_owned(), first.next()?);
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let query = (query.split('&').filter_map(|pair| pair.split_once('=')))
        .map(|(name, value)| (name.to_owned(), percent_decode_str(value).decode_utf8_lossy().into_owned()));
    let headers: BTreeMap<String, String> = (head[1..].iter().filter_map(|line| line.split_once(": ")))
        .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
        .collect();
    let mut body = String::new();
    let length = headers.get("content-length").and_then(|length| length.parse().ok()).unwrap_or(0);
    reader.take(length).read_to_string(&mut body).ok()?;
    Some(Request { method, path: path.to_owned(), query: query.collect(), headers, body, status: 0 })
}

fn write(mut stream: TcpStream, Response { status, headers, body, manner }: &Response) -> std::io::Result<()> {
    let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let head = format!("HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}\r\n{headers}\r\n", body.len());
    if *manner != Manner::Silent {
        let sent = if *manner == Manner::Whole { body.len() } else { body.len() / 2 };
        stream.write_all(&[head.as_bytes(), &body[..sent]].concat())?;
    }
    if matches!(manner, Manner::Silent | Manner::Stalled) {
        stream.read_to_end(&mut Vec::new())?;
    }
    Ok(())
}
