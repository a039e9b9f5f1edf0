//! Downloads a file of known size over a line that may break or stall, going on from where it stopped.

use std::error::Error;
use std::io::Read;
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use ureq::Agent;
use ureq::http::StatusCode;
use ureq::tls::{RootCerts, TlsConfig};

/// How many attempts in a row may bring nothing new.
const ATTEMPTS: u32 = 3;
const CHUNK_BYTES: usize = 256 << 10;

/// A client, and how long it waits.
pub(super) struct Downloader {
    agent: Agent,
    /// An attempt that hears nothing for this long has failed.
    patience: Duration,
    /// The wait before the second attempt. It grows with each failure.
    pause: Duration,
}

/// Bytes, and the offset in the file at which they start.
type Piece = Result<(usize, Vec<u8>), ureq::Error>;

impl Downloader {
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum ciphers, which a public, checksummed file does not need"
    )]
    pub fn new() -> Self {
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .build();
        let agent = Agent::config_builder().tls_config(tls).build().new_agent();
        Downloader { agent, patience: Duration::from_secs(20), pause: Duration::from_secs(1) }
    }

    /// The `size` bytes at `address`. `report` is told how many have come.
    pub fn download(
        &self,
        address: &str,
        size: usize,
        report: impl Fn(usize),
    ) -> Result<Vec<u8>, Box<dyn Error>> {
        let (mut bytes, mut failures) = (Vec::with_capacity(size), 0);
        loop {
            let before = bytes.len();
            let Err(error) = self.attempt(address, size, &mut bytes, &report) else { return Ok(bytes) };
            failures = if bytes.len() > before { 0 } else { failures + 1 };
            if is_final(&*error) {
                return Err(error);
            } else if failures == ATTEMPTS {
                return Err(format!("{error}, in {ATTEMPTS} attempts").into());
            }
            thread::sleep(self.pause * failures);
        }
    }

    /// Another thread reads, since the client can time a whole body but not a silence inside one.
    fn attempt(
        &self,
        address: &str,
        size: usize,
        bytes: &mut Vec<u8>,
        report: impl Fn(usize),
    ) -> Result<(), Box<dyn Error>> {
        let (sender, pieces) = sync_channel(1);
        let (agent, address, start) = (self.agent.clone(), address.to_owned(), bytes.len());
        let read = move || request(&agent, &address, start, &sender).or_else(|error| sender.send(Err(error)));
        thread::Builder::new().spawn(read)?;
        while bytes.len() < size {
            let silence = |_| format!("the server was silent for {:?}", self.patience);
            let (offset, piece) = pieces.recv_timeout(self.patience).map_err(silence)??;
            if piece.is_empty() {
                return Err(format!("the file ends after {offset} of {size} bytes").into());
            }
            bytes.extend(piece.iter().skip(bytes.len() - offset).take(size - bytes.len()));
            report(bytes.len());
        }
        Ok(())
    }
}

/// Sends the file from `start`, or all of it if the server will not skip, until nobody listens.
fn request(
    agent: &Agent,
    address: &str,
    start: usize,
    pieces: &SyncSender<Piece>,
) -> Result<(), ureq::Error> {
    let response = agent.get(address).header("Range", format!("bytes={start}-")).call()?;
    let mut offset = if response.status() == StatusCode::PARTIAL_CONTENT { start } else { 0 };
    let (mut body, mut buffer) = (response.into_body().into_reader(), vec![0; CHUNK_BYTES]);
    loop {
        let length = body.read(&mut buffer)?;
        if pieces.send(Ok((offset, buffer[..length].to_vec()))).is_err() || length == 0 {
            return Ok(());
        }
        offset += length;
    }
}

/// Whether the server has refused in a way that asking again will not change.
fn is_final(error: &(dyn Error + 'static)) -> bool {
    let Some(&ureq::Error::StatusCode(code)) = error.downcast_ref() else { return false };
    let passing = [StatusCode::REQUEST_TIMEOUT, StatusCode::TOO_MANY_REQUESTS];
    StatusCode::from_u16(code).is_ok_and(|status| status.is_client_error() && !passing.contains(&status))
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    /// The answer of a server that says nothing more and keeps the line open.
    const STALL: &str = "HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\n";

    /// Downloads six bytes from a local server that gives these answers in turn. Also gives the ranges asked for.
    fn download(answers: &[&'static str]) -> (Result<String, String>, Vec<String>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}/go.conda", listener.local_addr().unwrap());
        let (patience, answers) = (if answers.contains(&STALL) { 1 } else { 60 }, answers.to_vec());
        let server = thread::spawn(move || {
            let (mut ranges, mut stalled) = (Vec::new(), Vec::new());
            for answer in answers {
                let mut line = listener.accept().unwrap().0;
                let headers =
                    BufReader::new(&line).lines().map(Result::unwrap).take_while(|it| !it.is_empty());
                ranges.extend(headers.filter_map(|header| Some(header.split_once("bytes=")?.1.to_owned())));
                line.write_all(answer.as_bytes()).unwrap();
                stalled.extend((answer == STALL).then_some(line));
            }
            (ranges, stalled)
        });
        let agent = Agent::config_builder().proxy(None).build().new_agent();
        let downloader = Downloader { agent, patience: Duration::from_secs(patience), pause: Duration::ZERO };
        let result = downloader.download(&address, 6, |_| {});
        let result = result.map(|bytes| String::from_utf8(bytes).unwrap()).map_err(|error| error.to_string());
        (result, server.join().unwrap().0)
    }

    #[test]
    fn a_broken_download_goes_on_where_it_stopped() {
        let (result, ranges) = download(&[
            "HTTP/1.1 503 Busy\r\nContent-Length: 0\r\nConnection: close\r\n\r\n",
            "HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\nab",
            "HTTP/1.1 206 Partial\r\nContent-Length: 4\r\n\r\ncd",
            "HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\nabcdef",
        ]);
        assert_eq!(result.unwrap(), "abcdef");
        assert_eq!(ranges, ["0-", "0-", "2-", "4-"]);
    }

    #[test]
    fn a_stall_is_given_up_on() {
        assert_eq!(download(&[STALL; 3]).0.unwrap_err(), "the server was silent for 1s, in 3 attempts");
    }

    #[test]
    fn a_missing_file_is_asked_for_once() {
        let error = download(&["HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"]).0.unwrap_err();
        assert!(error.ends_with("404"), "{error}");
    }
}
