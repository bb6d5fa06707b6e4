//! `rtk trace`, as its user reads it.

use crate::sandbox::Sandbox;

const CART: &str = r#"from .store import Store
LIMIT = 3

def checkout(store: Store, post):
    """Pays for the cart."""
    store.save(LIMIT)
    post.deliver()
"#;
const STORE: &str = "class Store:\n    def save(self, n):\n        raise NotImplementedError\n\n\
                     class DiskStore(Store):\n    def save(self, n):\n        flush(n)\n\ndef flush(n):\n    print(n)\n";

fn project(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(path, text)| sandbox.write(path, text));
    sandbox.bash("git init -q");
    sandbox
}

fn shop() -> Sandbox {
    project(&[
        ("shop/__init__.py", ""),
        ("shop/cart.py", CART),
        ("shop/store.py", STORE),
        ("shop/mail.py", "class Mailer:\n    def deliver(self):\n        print('sent')\n"),
        (
            "tests/test_cart.py",
            "from shop.store import Store, flush\nclass Fake(Store):\n    def save(self, n): flush(n)\n",
        ),
    ])
}

/// The lines of the answer above its source.
fn tree(sandbox: &Sandbox, arguments: &str) -> String {
    let ran = sandbox.bash(&format!("rtk trace {arguments}"));
    assert_eq!(ran.code, 0, "{ran:?}");
    ran.stdout.split("==> ").next().unwrap().to_owned()
}

#[test]
fn a_trace_is_a_tree_and_then_the_code_with_true_numbers() {
    let sandbox = shop();
    assert_eq!(
        tree(&sandbox, "checkout"),
        "Calls, each under its caller and listed once:\ncheckout shop/cart.py:4\n Store.save shop/store.py:2\n  \
         DiskStore.save store.py:6 (override)\n   flush store.py:9\n Mailer.deliver shop/mail.py:2 (guess by name)\n"
    );
    let text = sandbox.bash("cd shop && rtk trace checkout").stdout;
    let cart = "==> cart.py <==\n2\tLIMIT = 3\n";
    assert!(text.contains(cart) && text.contains("post):\n6\t    store.save(LIMIT)\n"), "{text}");
    assert!(tree(&sandbox, "checkout --depth 1").contains(" Store.save shop/store.py:2 (+1 more)\n Mailer"));
}

#[test]
fn paths_and_callers_pass_through_a_base() {
    let sandbox = shop();
    let path = "*checkout shop/cart.py:4\n *Store.save shop/store.py:2\n  *DiskStore.save store.py:6 (override)\n   *flush";
    assert!(tree(&sandbox, "checkout --to flush").contains(path));
    assert!(tree(&sandbox, "flush --callers --to checkout").contains(path));
    assert_eq!(
        tree(&sandbox, "flush --callers"),
        "Callers, each under what it calls:\nflush shop/store.py:9\n DiskStore.save store.py:6 (at 7)\n  \
         checkout shop/cart.py:4 (at 6; through its base; no caller found)\n"
    );
    let apart = tree(&sandbox, "deliver --to flush");
    assert!(apart.starts_with("[found no call path to flush;"), "{apart}");
    assert!(apart.contains("Mailer.deliver shop/mail.py:2") && apart.contains("DiskStore.save"), "{apart}");
}

#[test]
fn a_wrong_name_does_not_cost_the_others_their_answer() {
    let sandbox = shop();
    let text = tree(&sandbox, "qqqq,flush");
    assert!(text.starts_with("[no definition of qqqq") && text.contains("flush shop/store.py:9"), "{text}");
    assert_eq!(sandbox.rtk(&["trace", "qqqq"]).code, 1);
}

#[test]
fn a_denied_file_is_neither_shown_nor_named() {
    let sandbox = shop();
    sandbox.write(".claude/settings.json", r#"{"permissions": {"deny": ["Read(./shop/store.py)"]}}"#);
    for arguments in ["checkout", "checkout --to flush", "deliver --callers"] {
        let text = sandbox.bash(&format!("rtk trace {arguments}")).stdout;
        assert!(text.contains("checkout") && !text.contains("store.py") && !text.contains("Disk"), "{text}");
    }
}

#[test]
fn it_follows_each_language_s_indirect_calls() {
    let cases = [
        (
            "src/lib.rs",
            "struct Table { go: fn() }\nfn table() -> Table {\n    Table { go: work }\n}\n\
             fn start(table: &Table) { (table.go)() }\nfn work() {}\n",
            "work lib.rs:6 (through a stored function)",
        ),
        (
            "a.go",
            "package a\ntype Sink interface {\n\tEmit()\n}\ntype File struct{}\nfunc (f File) Emit() {}\n\
             func start(s Sink) { s.Emit() }\n",
            "File.Emit a.go:6 (override)",
        ),
        (
            "a.ts",
            "class Box {\n  get size() { return measure(); }\n}\nfunction measure() { return 1; }\n\
             function start(box: Box) { return box.size; }\n",
            "  measure a.ts:4",
        ),
        (
            "a.py",
            "def work(): print()\ndef start(pool):\n    pool.submit(work)\n",
            "work a.py:1 (passed as a value)",
        ),
        (
            "a.rb",
            "class Job\n  def initialize\n    prepare\n  end\n  def prepare\n  end\nend\ndef start\n  Job.new\nend\n",
            "  Job.prepare a.rb:5",
        ),
    ];
    for (path, code, step) in cases {
        let text = tree(&project(&[(path, code)]), "start");
        assert!(text.contains(step), "{text}");
    }
}

#[test]
fn a_long_trace_fits_and_ends_with_the_command_for_the_rest() {
    let filler = "    total = total + len(str(total)) * 1000000\n".repeat(40);
    let code: String =
        (0..30).map(|n| format!("def step{n}(total):\n{filler}    step{}(total)\n", n + 1)).collect();
    let sandbox = project(&[("chain.py", &code)]);
    let text = sandbox.rtk(&["trace", "step0"]).stdout;
    assert!(
        text.len() <= 17_000 && text.contains("step28 chain.py:") && !text.contains("def step28"),
        "{text}"
    );
    let rest = text.lines().last().unwrap().strip_prefix("[did not fit: ").unwrap().trim_end_matches(']');
    let first_left_out = (0..30).find(|n| !text.contains(&format!("def step{n}("))).unwrap();
    assert!(sandbox.bash(rest).stdout.contains(&format!("def step{first_left_out}(")), "{rest}");
}
