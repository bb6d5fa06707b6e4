//! As much of HTTP/1.1 as a read-only page needs: one bounded request and one response a connection.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

/// Browsers send every cookie that any program on localhost has set, so this is not tight.
const MAX_HEAD_BYTES: usize = 64 << 10;
const MAX_HEADERS: usize = 100;
const TIMEOUT: Duration = Duration::from_secs(10);
/// For a client to read the response and hang up.
const LINGER: Duration = Duration::from_secs(1);

pub struct Request {
    pub method: String,
    target: String,
    headers: Vec<(String, String)>,
}

impl Request {
    /// Gives nothing if the client hangs up or runs out of time, and the response to a malformed request.
    pub fn read(stream: &TcpStream) -> Option<Result<Self, Response>> {
        let deadline = Instant::now() + TIMEOUT;
        let (mut head, mut chunk) = (Vec::new(), [0; 4096]);
        while head.len() <= MAX_HEAD_BYTES {
            let length = read_before(deadline, stream, &mut chunk)?;
            head.extend_from_slice(&chunk[..length]);
            match Self::parse(&head) {
                Ok(None) => {}
                Ok(Some(request)) => return Some(Ok(request)),
                Err(httparse::Error::TooManyHeaders) => break,
                Err(error) => return Some(Err(Response::text(Status::BadRequest, error.to_string()))),
            }
        }
        Some(Err(Response::text(Status::TooLarge, "the request's headers are too large")))
    }

    fn parse(head: &[u8]) -> Result<Option<Self>, httparse::Error> {
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut parsed = httparse::Request::new(&mut headers);
        Ok(parsed.parse(head)?.is_complete().then(|| Self {
            method: parsed.method.unwrap_or_default().to_owned(),
            target: parsed.path.unwrap_or_default().to_owned(),
            headers: (parsed.headers.iter())
                .map(|header| (header.name.to_owned(), String::from_utf8_lossy(header.value).into_owned()))
                .collect(),
        }))
    }

    pub fn path(&self) -> &str {
        self.target.split_once('?').map_or(&self.target, |(path, _)| path)
    }

    pub fn parameter(&self, name: &str) -> Option<String> {
        let (_, query) = self.target.split_once('?')?;
        form_urlencoded::parse(query.as_bytes()).find(|(sent, _)| sent == name).map(|(_, value)| value.into())
    }

    /// A header that is there exactly once.
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut found = self.headers.iter().filter(|(sent, _)| sent.eq_ignore_ascii_case(name));
        found.next().filter(|_| found.next().is_none()).map(|(_, value)| value.trim())
    }
}

fn read_before(deadline: Instant, mut stream: &TcpStream, buffer: &mut [u8]) -> Option<usize> {
    stream.set_read_timeout(Some(deadline.checked_duration_since(Instant::now())?)).ok()?;
    stream.read(buffer).ok().filter(|&length| length > 0)
}

#[derive(Clone, Copy)]
pub enum Status {
    Ok,
    SeeOther,
    BadRequest,
    Unauthorized,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    Gone,
    TooLarge,
    Failed,
}

impl Status {
    fn line(self) -> &'static str {
        match self {
            Self::Ok => "200 OK",
            Self::SeeOther => "303 See Other",
            Self::BadRequest => "400 Bad Request",
            Self::Unauthorized => "401 Unauthorized",
            Self::Forbidden => "403 Forbidden",
            Self::NotFound => "404 Not Found",
            Self::MethodNotAllowed => "405 Method Not Allowed",
            Self::Gone => "410 Gone",
            Self::TooLarge => "431 Request Header Fields Too Large",
            Self::Failed => "500 Internal Server Error",
        }
    }
}

pub struct Response {
    status: Status,
    headers: Vec<(&'static str, String)>,
    /// What the content security policy allows. All else is forbidden.
    allowed: String,
    body: String,
}

impl Response {
    pub fn new(status: Status, content_type: &str, body: String) -> Self {
        let headers = vec![("Content-Type", format!("{content_type}; charset=utf-8"))];
        Self { status, headers, allowed: String::new(), body }
    }

    pub fn text(status: Status, message: impl Into<String>) -> Self {
        Self::new(status, "text/plain", message.into() + "\n")
    }

    pub fn with_header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub fn allowing(self, directives: String) -> Self {
        Self { allowed: directives, ..self }
    }

    pub fn send(&self, mut stream: &TcpStream) -> io::Result<()> {
        let headers: String =
            self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let message = format!(
            "HTTP/1.1 {}\r\n{headers}\
             Content-Length: {}\r\n\
             Content-Security-Policy: default-src 'none'; base-uri 'none'; form-action 'none'; \
             frame-ancestors 'none'; require-trusted-types-for 'script'; {}\r\n\
             Cache-Control: no-store\r\n\
             Cross-Origin-Opener-Policy: same-origin\r\n\
             Cross-Origin-Resource-Policy: same-origin\r\n\
             Referrer-Policy: no-referrer\r\n\
             X-Content-Type-Options: nosniff\r\n\
             Connection: close\r\n\r\n{}",
            self.status.line(),
            self.body.len(),
            self.allowed,
            self.body
        );
        stream.set_write_timeout(Some(TIMEOUT))?;
        stream.write_all(message.as_bytes())?;
        stream.shutdown(Shutdown::Write)?;
        // Closing with input unread would reset the connection, and the client could lose the response.
        let deadline = Instant::now() + LINGER;
        while read_before(deadline, stream, &mut [0; 4096]).is_some() {}
        Ok(())
    }
}
