use std::cell::Cell;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::thread;

use rtk_embed::{PinnedFile, Release, Result, pull, pulled};

const RELEASE: Release = Release {
    repository: "owner/model",
    revision: "1a2b",
    files: &[PinnedFile {
        path: "onnx/model.onnx",
        bytes: 3,
        // Of "abc".
        sha256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
    }],
};
const NOT_FOUND: &str = "404 Not Found\r\nContent-Length: 0\r\n\r\n";
const WHOLE: &str = "200 OK\r\nContent-Length: 3\r\n\r\nabc";

/// Pulls from a server that gives these responses in turn. Also returns the request lines that it got.
fn pull_from(responses: &'static [&str], folder: &Path) -> (Result<usize>, Vec<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}/", listener.local_addr().unwrap());
    let (asked, requests) = std::sync::mpsc::channel();
    thread::spawn(move || {
        for response in responses {
            let (mut stream, _) = listener.accept().unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            asked.send(head[0].clone()).unwrap();
            stream.write_all(format!("HTTP/1.0 {response}").as_bytes()).unwrap();
        }
    });
    let last = Cell::new((0, 0));
    let pulled = pull(
        &ureq::Agent::config_builder().proxy(None).build().into(),
        &RELEASE,
        &endpoint,
        folder,
        &|done, total| last.set((done, total)),
    );
    if let Ok(bytes) = pulled {
        assert_eq!(last.get(), (bytes, bytes));
    }
    (pulled, requests.try_iter().collect())
}

#[test]
fn follows_a_redirect_and_downloads_only_what_is_missing_or_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let stored = folder.path().join("onnx/model.onnx");
    let (pulled, requests) =
        pull_from(&["302 Found\r\nLocation: /blob\r\nContent-Length: 0\r\n\r\n", WHOLE], folder.path());
    assert_eq!(pulled.unwrap(), 3);
    assert_eq!(requests, ["GET /owner/model/resolve/1a2b/onnx/model.onnx HTTP/1.1", "GET /blob HTTP/1.1"]);
    assert_eq!(fs::read(&stored).unwrap(), b"abc");

    let (pulled, requests) = pull_from(&[WHOLE], folder.path());
    assert_eq!((pulled.unwrap(), requests.len()), (0, 0));

    fs::write(&stored, "abd").unwrap();
    assert_eq!(pull_from(&[WHOLE], folder.path()).0.unwrap(), 3);
    assert_eq!(fs::read(&stored).unwrap(), b"abc");
}

#[test]
fn a_bad_download_names_its_cause_and_changes_nothing() {
    let cases: [(&[&str], &str); 5] = [
        (&["200 OK\r\nContent-Length: 3\r\n\r\nabd"], "its SHA-256 is a52d159f"),
        (&["200 OK\r\nContent-Length: 3\r\n\r\nab"], "ended after 2 of 3 bytes"),
        (&["200 OK\r\n\r\nab"], "ended after 2 of 3 bytes"),
        (&["200 OK\r\n\r\nabcd"], "longer than 3 bytes"),
        (&[NOT_FOUND, NOT_FOUND], "404"),
    ];
    for (responses, cause) in cases {
        let folder = tempfile::tempdir().unwrap();
        let inner = folder.path().join("onnx");
        fs::create_dir(&inner).unwrap();
        fs::write(inner.join("model.onnx"), "earlier").unwrap();
        let error = pull_from(responses, folder.path()).0.unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("onnx/model.onnx"), "{error}");
        assert_eq!(fs::read(inner.join("model.onnx")).unwrap(), b"earlier");
        assert_eq!(fs::read_dir(&inner).unwrap().count(), 1, "a partial file is left");
    }
}

#[test]
fn only_what_a_killed_pull_left_is_cleared_away() {
    let folder = tempfile::tempdir().unwrap();
    let [abandoned, running, theirs] =
        [".partial-old", ".partial-new", "notes"].map(|name| folder.path().join("onnx").join(name));
    fs::create_dir(folder.path().join("onnx")).unwrap();
    fs::write(&running, "a").unwrap();
    for old in [&abandoned, &theirs] {
        fs::File::create(old).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    pull_from(&[WHOLE], folder.path()).0.unwrap();
    assert_eq!([abandoned, running, theirs].map(|path| path.exists()), [false, true, true]);
}

#[test]
fn a_mirror_without_the_revision_is_asked_for_main_and_the_hash_decides() {
    let folder = tempfile::tempdir().unwrap();
    let changed = pull_from(&[NOT_FOUND, "200 OK\r\n\r\nabd"], folder.path()).0;
    assert!(changed.unwrap_err().to_string().contains("SHA-256"));
    let (bytes, requests) = pull_from(&[NOT_FOUND, WHOLE], folder.path());
    assert_eq!(
        (bytes.unwrap(), &*requests[1]),
        (3, "GET /owner/model/resolve/main/onnx/model.onnx HTTP/1.1")
    );
}

#[test]
fn a_pulled_model_that_changes_is_found_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let files = [PinnedFile { path: "model.safetensors", ..RELEASE.files[0] }];
    let look =
        || pulled(&[Release { files: &files, ..RELEASE }], folder.path()).map_err(|error| error.to_string());
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("config.json", "");
    write("tokenizer.json", "");
    assert!(look().unwrap().is_none(), "a download that never finished turns nothing on");
    write("model.safetensors", "abc");
    assert!(look().unwrap().is_some());
    write("model.safetensors", "abcd");
    assert!(look().unwrap_err().ends_with("model.safetensors: it is damaged"));
    fs::remove_file(folder.path().join("model.safetensors")).unwrap();
    assert!(look().unwrap_err().ends_with("has no model.safetensors"));
}
