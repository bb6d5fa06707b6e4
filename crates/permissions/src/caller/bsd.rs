//! Asks `ps`, on macOS and the BSDs.

pub use std::os::unix::process::parent_id;

/// `ps` joins the arguments with spaces, so only parentheses hold one together.
pub fn describe(process: u32) -> Option<(u32, Vec<String>)> {
    let arguments = ["-ww", "-o", "ppid=", "-o", "args=", "-p", &process.to_string()];
    let listing = std::process::Command::new("/bin/ps").args(arguments).output().ok()?.stdout;
    let listing = String::from_utf8_lossy(&listing);
    let (parent, line) = listing.trim().split_once(' ')?;
    let mut depth = 0;
    let words = line.trim().split(|character| {
        depth = (depth + i32::from(character == '(') - i32::from(character == ')')).max(0);
        character == ' ' && depth == 0
    });
    Some((parent.parse().ok()?, words.map(String::from).collect()))
}
