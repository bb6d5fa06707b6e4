//! Headless Chromium, driven by the DevTools protocol over a pipe.

use std::cell::{Cell, RefCell};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, eventually, say_skipped};

/// Only keeps a broken browser from hanging the tests.
const REPLY_TIMEOUT: Duration = Duration::from_secs(120);
const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync --disable-dev-shm-usage";

pub struct Browser {
    process: RefCell<Child>,
    messages: Receiver<Value>,
    last_id: Cell<u64>,
    session: Option<Value>,
    events: RefCell<Vec<Value>>,
    _home: Sandbox,
}

fn chromium() -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    let on_path =
        |name| std::env::split_paths(&path).map(|folder| folder.join(name)).find(|file| file.is_file());
    (std::env::var_os("RTK_TEST_CHROMIUM").map(PathBuf::from))
        .or_else(|| ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(on_path))
}

impl Browser {
    /// Says so if there is none, and the test is to be skipped.
    pub fn start() -> Option<Self> {
        let Some(program) = chromium() else {
            let why = "no Chromium on PATH or in RTK_TEST_CHROMIUM";
            assert!(std::env::var_os("RTK_TEST_REQUIRE_CHROMIUM").is_none(), "{why}");
            say_skipped(&format!("a test in a browser: {why}"));
            return None;
        };
        let home = Sandbox::new();
        // Chromium reads descriptor 3 and writes 4. As root it starts only without its sandbox.
        let line = r#"[ "$(id -u)" != 0 ] || set -- "$@" --no-sandbox; exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;
        let mut command = home.command("sh");
        command.args(["-c", line]).arg(program).args(FLAGS.split_whitespace());
        command.arg(format!("--user-data-dir={}", home.project.display()));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();

        let (output, (sender, messages)) = (BufReader::new(process.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            let mut received =
                output.split(0).map_while(|message| serde_json::from_slice(&message.ok()?).ok());
            received.try_for_each(|message| sender.send(message))
        });
        let (last_id, session, events) = Default::default();
        let mut browser = Self { process: process.into(), messages, last_id, session, events, _home: home };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        for method in ["Runtime.enable", "Log.enable", "Network.enable", "Page.bringToFront"] {
            browser.call(method, json!({}));
        }
        Some(browser)
    }

    pub fn call(&self, method: &str, params: Value) -> Value {
        let mut reply = self.reply(method, params);
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].take()
    }

    fn reply(&self, method: &str, params: Value) -> Value {
        self.last_id.set(self.last_id.get() + 1);
        let mut request = json!({ "id": self.last_id.get(), "method": method, "params": params });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        write!(self.process.borrow_mut().stdin.as_mut().unwrap(), "{request}\0").unwrap();
        loop {
            let message =
                self.messages.recv_timeout(REPLY_TIMEOUT).expect("Chromium should start and answer");
            if message["id"] == request["id"] {
                return message;
            }
            self.events.borrow_mut().push(message);
        }
    }

    pub fn open(&self, url: &str) {
        self.call("Page.navigate", json!({ "url": url }));
    }

    pub fn resize(&self, width: u32) {
        let screen = json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    pub fn value(&self, expression: &str) -> Value {
        let mut result =
            self.call("Runtime.evaluate", json!({ "expression": expression, "returnByValue": true }));
        assert!(result["exceptionDetails"].is_null(), "{expression}: {result}");
        result["result"]["value"].take()
    }

    /// The text of each visible element that matches.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        serde_json::from_value(self.value(&texts_of(selector))).unwrap()
    }

    pub fn wait_for(&self, selector: &str, text: &str) {
        self.wait_until(&format!("{}.some(text => text.includes({}))", texts_of(selector), json!(text)));
    }

    pub fn wait_until(&self, expression: &str) {
        // An error is a page that is still loading.
        let holds = || self.reply("Runtime.evaluate", json!({ "expression": expression }));
        eventually(expression, || holds()["result"]["result"]["value"] == true);
    }

    /// Fills in a field or picks an option, by the element's id.
    pub fn enter(&self, id: &str, value: &str) {
        self.value(&format!(
            "{{ const field = document.getElementById('{id}'); field.value = {};
               for (const kind of ['input', 'change']) field.dispatchEvent(new Event(kind)) }}",
            json!(value)
        ));
    }

    pub fn press(&self, key: &str) {
        let codes = [("Tab", 9), ("Enter", 13), ("Escape", 27), ("End", 35), ("Home", 36), ("ArrowLeft", 37)];
        let (_, code) = codes.into_iter().find(|(name, _)| *name == key).unwrap();
        for kind in ["keyDown", "keyUp"] {
            let text = if key == "Enter" { "\r" } else { "" };
            let event =
                json!({ "type": kind, "key": key, "code": key, "windowsVirtualKeyCode": code, "text": text });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// The parameters of each such event so far.
    pub fn events(&self, method: &str) -> Vec<Value> {
        let events = self.events.borrow();
        events.iter().filter(|event| event["method"] == method).map(|event| event["params"].clone()).collect()
    }
}

fn texts_of(selector: &str) -> String {
    let all = format!("[...document.querySelectorAll({})]", json!(selector));
    format!("{all}.filter(one => one.checkVisibility()).map(one => one.textContent)")
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium leaves when its pipe closes, which `wait` does, and takes its own children with it.
        let process = self.process.get_mut();
        if std::thread::panicking() {
            let _ = process.kill();
        }
        let _ = process.wait();
    }
}
