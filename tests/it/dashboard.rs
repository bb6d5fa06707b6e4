//! `rtk dashboard` as a server. The page is in `dashboard_page.rs`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use crate::history;
use crate::sandbox::{RTK, Sandbox, assert_has, eventually, fake_token};

pub struct Dashboard {
    process: Child,
    pub url: String,
    pub address: String,
    token: String,
}

impl Dashboard {
    pub fn start(sandbox: &Sandbox) -> Self {
        Self::spawn(sandbox.command(RTK).args(["dashboard", "--no-open"]))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut url).unwrap();
        let (address, token) = url.trim().strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        Self { process, url: url.trim().into(), address: address.into(), token: token.into() }
    }

    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("kill")
                .args(["-s", name, &self.process.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
    }

    /// Gives the status and the whole response.
    fn send(&self, request: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    fn get_with(&self, target: &str, headers: &str) -> (u16, String) {
        self.send(&format!("GET {target} HTTP/1.1\r\nHost: {}\r\n{headers}\r\n", self.address))
    }

    fn get(&self, target: &str) -> (u16, String) {
        self.get_with(target, &format!("Authorization: Bearer {}\r\n", self.token))
    }
}

impl Drop for Dashboard {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn with_one_run() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.rtk_with_input(&["pipe", "--command", "frobnicate"], format!("hello {}\n", fake_token()));
    sandbox
}

#[test]
fn everything_needs_this_runs_token() {
    let sandbox = with_one_run();
    let (dashboard, other) = (Dashboard::start(&sandbox), Dashboard::start(&sandbox));
    assert!(dashboard.address.starts_with("127.0.0.1:"));
    let token = &dashboard.token;
    for path in ["/", "/metrics", "/api/bill", "/api/overview", "/api/history", "/api/alive", "/api/logs/1"] {
        for wrong in ["", &token[..31], &format!("{token}0"), &other.token] {
            assert_eq!(dashboard.get_with(&format!("{path}?token={wrong}&ticket={wrong}"), "").0, 401);
            assert_eq!(dashboard.get_with(path, &format!("Authorization: Bearer {wrong}\r\n")).0, 401);
        }
        assert_eq!(dashboard.get_with(path, "").0, 401);
        assert_eq!(dashboard.get_with(&format!("{path}?token={token}"), "").0, 200);
        let (status, response) = dashboard.get(path);
        assert_eq!(status, 200);
        assert!(response.contains("Content-Security-Policy: default-src 'none';"), "{response}");
        assert!(!response.contains(&fake_token()));
    }
}

#[test]
fn odd_requests_get_their_own_errors() {
    let sandbox = with_one_run();
    let dashboard = Dashboard::start(&sandbox);
    let status = |method: &str, headers: &str| {
        dashboard.send(&format!("{method} /?token={} HTTP/1.1\r\n{headers}\r\n", dashboard.token)).0
    };
    assert_eq!(status("GET", "Host: localhost:9000\r\n"), 200);
    for host in
        ["", "Host: a.test\r\n", "Host: localhost.a.test:80\r\n", "Host: localhost\r\nHost: a.test\r\n"]
    {
        assert_eq!(status("GET", host), 403, "{host}");
    }
    assert_eq!(status("POST", "Host: localhost\r\n"), 405);
    assert_eq!(status("GET", &format!("Host: localhost\r\nCookie: {}\r\n", "x".repeat(80_000))), 431);
    assert_eq!(dashboard.send("\x16\x03\x01 not HTTP\r\n\r\n").0, 400);
    for days in ["0", "-1", "soon", "99999999999"] {
        assert_eq!(dashboard.get(&format!("/api/overview?days={days}")).0, 400);
    }
    for parameter in ["page=-1", "failed=maybe", "last_id=x"] {
        assert_eq!(dashboard.get(&format!("/api/history?{parameter}")).0, 400);
    }
    assert_eq!(dashboard.get("/api/overview?days=65535").0, 200);
    for path in ["/nothing", "/api/logs/2", "/api/logs/../ledger-v1.jsonl"] {
        assert_eq!(dashboard.get(path).0, 404, "{path}");
    }
}

#[test]
fn idle_connections_keep_nobody_out() {
    let sandbox = Sandbox::new();
    let dashboard = Dashboard::start(&sandbox);
    let mut idle: Vec<_> = (0..100).map(|_| TcpStream::connect(&dashboard.address).unwrap()).collect();
    assert_eq!(dashboard.get("/").0, 200);
    // The last is still waited for, so the page did not have to outlast it.
    let last = idle.last_mut().unwrap();
    last.write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
    let mut response = String::new();
    last.read_to_string(&mut response).unwrap();
    assert!(response.starts_with("HTTP/1.1 403"), "{response}");
}

#[test]
fn a_port_in_use_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let ran = Sandbox::new().rtk(&["dashboard", "--no-open", "--port", &port]);
    assert_eq!((ran.code, ran.stdout.as_str()), (1, ""));
    assert!(ran.stderr.contains(&format!("port {port} is in use")), "{}", ran.stderr);
}

#[test]
fn the_browser_is_given_an_address_that_works_once() {
    let sandbox = Sandbox::new();
    for opener in ["xdg-open", "open"] {
        sandbox.tool(opener, r#"echo "$1" > opening && mv opening opened"#);
    }
    let dashboard = Dashboard::spawn(sandbox.command(RTK).arg("dashboard"));
    eventually("the browser starts", || sandbox.project.join("opened").exists());
    let opened = sandbox.read("opened");
    assert!(!opened.contains(&dashboard.token));
    let target = opened.trim().strip_prefix(&format!("http://{}", dashboard.address)).unwrap();
    let (status, response) = dashboard.get_with(target, "");
    assert_eq!(status, 303);
    assert!(response.contains(&format!("Location: /?token={}\r\n", dashboard.token)));
    assert_eq!(dashboard.get_with(target, "").0, 401);
}

#[test]
fn metrics_have_the_scripted_saving() {
    let sandbox = Sandbox::new();
    let saved = history::play(&sandbox).total.saved();
    let (_, response) = Dashboard::start(&sandbox).get("/metrics");
    assert!(response.contains("Content-Type: text/plain; version=0.0.4"));
    assert_has(&response, &[&format!("\nrtk_saved_tokens{{agent=\"{}\"}} {saved}\n", history::AGENT)]);
}
