//! Who may read: other users of the machine can reach the port, and so can any web page in the browser.

use std::io;
use std::sync::Mutex;

use crate::http::{Request, Response, Status};

pub struct Access {
    pub token: String,
    /// Can be exchanged for the token once, since a browser's arguments can be read by every user for as long as it runs.
    ticket: Mutex<Option<String>>,
}

impl Access {
    pub fn new() -> io::Result<Self> {
        Ok(Self { token: random_word()?, ticket: Mutex::default() })
    }

    pub fn issue_ticket(&self) -> io::Result<String> {
        Ok(crate::lock(&self.ticket).insert(random_word()?).clone())
    }

    /// Gives the response to a request that may not go on.
    pub fn check(&self, request: &Request) -> Result<(), Response> {
        if !request.header("host").is_some_and(names_loopback) {
            return Err(Response::text(Status::Forbidden, "the host must be 127.0.0.1 or localhost"));
        }
        if request.method != "GET" {
            let refusal = Response::text(Status::MethodNotAllowed, "the dashboard changes nothing: use GET");
            return Err(refusal.with_header("Allow", "GET"));
        }
        let bearer = (request.header("authorization").and_then(|value| value.split_once(' ')))
            .and_then(|(scheme, token)| scheme.eq_ignore_ascii_case("bearer").then_some(token.trim()));
        if [bearer, request.parameter("token").as_deref()]
            .into_iter()
            .flatten()
            .any(|sent| same(sent, &self.token))
        {
            return Ok(());
        }
        if let Some(sent) = request.parameter("ticket")
            && crate::lock(&self.ticket).take_if(|ticket| same(&sent, ticket)).is_some()
        {
            let page = format!("/?token={}", self.token);
            return Err(Response::text(Status::SeeOther, "").with_header("Location", page));
        }
        let refusal = "the token is missing or wrong: open the whole address that `rtk dashboard` printed";
        Err(Response::text(Status::Unauthorized, refusal).with_header("WWW-Authenticate", "Bearer"))
    }
}

/// Guards against DNS rebinding: such a page still sends its own host name. Any port will do, for `ssh -L`.
fn names_loopback(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|ours| name.eq_ignore_ascii_case(ours))
}

/// Compares in constant time, so that timing reveals nothing of the secret.
fn same(sent: &str, secret: &str) -> bool {
    let difference = sent.bytes().zip(secret.bytes()).fold(0, |so_far, (a, b)| so_far | (a ^ b));
    std::hint::black_box(difference) == 0 && sent.len() == secret.len()
}

/// 128 bits from the system, in hexadecimal.
pub fn random_word() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(format!("no random numbers: {error}")))?;
    Ok(format!("{:032x}", u128::from_ne_bytes(bytes)))
}
