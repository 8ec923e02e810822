//! A web server on the loopback interface, with archives of releases.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use flate2::Compression;
use flate2::write::GzEncoder;

pub struct Server {
    pub url: String,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Default)]
struct Shared {
    /// Whole responses, by path. Any other path is not found.
    responses: HashMap<String, Vec<u8>>,
    requests: usize,
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            shared: Arc::default(),
        };
        let shared = Arc::clone(&server.shared);
        thread::spawn(move || {
            listener.incoming().flatten().for_each(|stream| answer(stream, &shared))
        });
        server
    }

    pub fn publish(&self, tag: &str, archive: &[u8]) {
        self.publish_raw(tag, &format!("Content-Length: {}\r\n", archive.len()), archive);
    }

    /// `headers` need not tell the truth about `body`.
    pub fn publish_raw(&self, tag: &str, headers: &str, body: &[u8]) {
        let response =
            [format!("HTTP/1.1 200 OK\r\nConnection: close\r\n{headers}\r\n").as_bytes(), body]
                .concat();
        self.shared
            .lock()
            .unwrap()
            .responses
            .insert(format!("/archive/refs/tags/{tag}.tar.gz"), response);
    }

    pub fn requests(&self) -> usize {
        self.shared.lock().unwrap().requests
    }
}

fn answer(mut stream: TcpStream, shared: &Mutex<Shared>) {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let path = request.first().and_then(|line| line.split(' ').nth(1)).unwrap_or("");
    let mut shared = shared.lock().unwrap();
    shared.requests += 1;
    let not_found = b"HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
    // A client that gives up early is what some tests are about.
    let _ =
        stream.write_all(shared.responses.get(path).map_or(&not_found[..], |response| response));
}

/// A `.tar.gz` with the files in one top folder, as GitHub packs a tag.
pub fn archive(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Vec<u8> {
    let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (path, contents) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(contents.as_ref().len() as u64);
        builder
            .append_data(&mut header, format!("Docs-1.0/{}", path.as_ref()), contents.as_ref())
            .unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}
