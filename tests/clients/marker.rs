//! On every client, a marker overwrites its secret neither through the shell nor through the client's own tools.

use serde_json::Value;

use crate::client::Shown;
use crate::model::Step;
use crate::sandbox::Sandbox;
use crate::scenario;

const REAL: &str = "PORT=1\nDB_PASSWORD=Summer2024x\n";
const SECRET_LINE: &str = "DB_PASSWORD=[REDACTED_PASSWORD]";

/// `write` gives a tool and its input for a path and the whole text; `edit` for a path, the old text and the new.
/// `drive` is given the file's path too, for a client that must read a file before it edits.
pub fn assert_secret_survives(
    agent: &str,
    sandbox: Sandbox,
    shell: impl Fn(&'static str, &str) -> Step,
    write: impl Fn(&str, &str) -> (&'static str, Value),
    edit: impl Fn(&str, &str, &str) -> (&'static str, Value),
    drive: impl FnOnce(&Sandbox, &str, Vec<Step>) -> Shown,
) {
    scenario::install(&sandbox, agent);
    let path = sandbox.project.join("app.env");
    sandbox.write(&path, REAL);
    let (path, shown) = (path.to_str().unwrap(), format!("PORT=3\n{SECRET_LINE}\n"));
    let step = |name, (tool, input)| Step { name, tool, input };
    let steps = vec![
        step("write", write(path, &shown)),
        step("around", edit(path, "PORT=1", "PORT=2 # not [REDACTED_SECRET]")),
        step("edit", edit(path, SECRET_LINE, &shown)),
        shell("shell", &format!("cat > app.env <<'END'\n{shown}END")),
    ];
    let results = drive(&sandbox, path, steps);
    assert_eq!(
        sandbox.read(path),
        REAL.replace("PORT=1", "PORT=2 # not [REDACTED_SECRET]"),
        "{}",
        results["around"]
    );
    for step in ["write", "shell"] {
        assert!(results[step].contains("marker over a secret"), "{step}: {}", results[step]);
    }
}
