//! Recognises one frame of each runtime, and says whose code it is. In doubt it is the user's.

use crate::shapes::stack::{Frame, Owner};
use crate::text::is_number;

const JVM_LIBRARIES: &[&str] = &[
    "java.",
    "javax.",
    "jakarta.",
    "jdk.",
    "sun.",
    "com.sun.",
    "kotlin.",
    "kotlinx.",
    "scala.",
    "groovy.",
    "clojure.",
    "android.",
    "androidx.",
    "com.android.",
    "junit.",
    "org.junit.",
    "org.opentest4j.",
    "org.testng.",
    "org.mockito.",
    "org.assertj.",
    "org.gradle.",
    "worker.org.gradle.",
    "org.apache.",
    "org.codehaus.",
    "org.eclipse.",
    "org.springframework.",
    "org.hibernate.",
    "org.postgresql.",
    "com.mysql.",
    "com.zaxxer.",
    "com.fasterxml.",
    "com.google.common.",
    "io.netty.",
    "io.grpc.",
    "io.ktor.",
    "io.micrometer.",
    "reactor.",
    "akka.",
    "okhttp3.",
    "$Proxy",
];
const DOTNET_LIBRARIES: &[&str] =
    &["System.", "Microsoft.", "Xunit.", "NUnit.", "Newtonsoft.", "Npgsql.", "Castle.", "Moq.", "Polly."];
const GO_LIBRARIES: &[&str] = &[
    "runtime", "testing", "reflect", "sync", "net", "internal", "os", "io", "bufio", "encoding", "database",
    "sort", "time", "syscall", "context",
];

pub fn frame<'a>(lines: &[&'a str]) -> Option<Frame<'a>> {
    let line = lines.first()?;
    let text = line.trim();
    let (length, is_library) = if let Some(call) = text.strip_prefix("at ") {
        (1, line.starts_with([' ', '\t']).then(|| after_at(call))??)
    } else if let Some(is_library) = ruby(text).or_else(|| php(text)) {
        (1, is_library)
    } else {
        (2, go(line, lines.get(1)?.strip_prefix('\t')?)?)
    };
    let owner = if is_library { Owner::Library } else { Owner::User };
    Some(Frame { lines: lines[..length].iter().map(|&line| line.into()).collect(), owner })
}

/// Parses a Node, JVM or .NET frame. Like the parsers below, returns whether the frame is a library's.
fn after_at(call: &str) -> Option<bool> {
    let (name, rest) = call.split_once('(').unwrap_or((call, ""));
    // Maven puts a space before the place, and .NET may spell out a generic type's assembly.
    let is_java = rest.contains(".java:") || matches!(rest, "Native Method)" | "Unknown Source)");
    let name = if is_java { name.trim_end() } else { name.split("[[").next()? };
    if !name.contains(' ') && name.contains('.') && rest.contains(')') {
        // A loader or a module may stand before the class: `app//`, `java.base/`.
        let class = name.split("$$Lambda").next()?.rsplit('/').next()?;
        return Some(JVM_LIBRARIES.iter().chain(DOTNET_LIBRARIES).any(|library| class.starts_with(library)));
    }
    // An error's last frame may end in the `{` of its properties; that line is not treated as a frame.
    let place = if rest.is_empty() { name } else { rest.strip_suffix(')')? };
    let has_position = place.rsplit(':').take(2).all(is_number) && place.contains(':');
    let is_builtin = matches!(place, "<anonymous>" | "native") || place.starts_with("index ");
    let is_library = place.contains("node_modules")
        || ["node:", "internal/", "ext:"].iter().any(|start| place.starts_with(start));
    (has_position || is_builtin).then_some(is_builtin || is_library)
}

/// `from app.rb:3:in 'run'`. The first line of a trace has no `from`, and holds the message.
fn ruby(text: &str) -> Option<bool> {
    let (place, method) = text.strip_prefix("from ")?.split_once(":in ")?;
    let is_library =
        place.contains("/gems/") || place.contains("/lib/ruby/") || place.starts_with("<internal:");
    (method.ends_with('\'') && is_number(place.rsplit(':').next()?)).then_some(is_library)
}

/// `#3 /app/a.php(12): run()`. The path is the caller's.
fn php(text: &str) -> Option<bool> {
    let (number, rest) = text.strip_prefix('#')?.split_once(' ')?;
    let (place, _) = rest.split_once(": ")?;
    let is_library = place == "[internal function]"
        || place.contains("/vendor/")
        || place.starts_with("phar://")
        || place.starts_with("/usr/share/php/");
    (is_number(number) && (is_library || place.contains(".php("))).then_some(is_library)
}

/// `main.run(0x1)`, and under it `\t/app/main.go:12 +0x1d`.
pub fn go(call: &str, place: &str) -> Option<bool> {
    let (path, position) = place.rsplit_once(':')?;
    let function = call.strip_prefix("created by ").or_else(|| call.ends_with(')').then_some(call))?;
    let package =
        function.split(['/', '.', '(']).next().map(|name| if name == "panic" { "runtime" } else { name })?;
    let is_standard = GO_LIBRARIES.contains(&package) && path.contains(&format!("/src/{package}/"));
    let is_frame = (path.ends_with(".go") || path.ends_with(".s")) && is_number(position.split(' ').next()?);
    is_frame.then(|| is_standard || path.contains("/pkg/mod/") || path.contains("/vendor/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_whose_frame_it_is() {
        let (user, library) = (Some(Owner::User), Some(Owner::Library));
        for (text, owner) in [
            ("\tat app//com.shop.CartKt.total(Cart.kt:9)", user),
            ("\tat org.springframework.web.Filter.run(Filter.java:1) ~[spring-web.jar:6]", library),
            ("   at Shop.Cart.Total(Int32 id) in /app/Cart.cs:line 9", user),
            ("   at System.Linq.Enumerable.First[TSource](IEnumerable`1 source)", library),
            ("    at org.apache.maven.cli.MavenCli.main (MavenCli.java:196)", library),
            ("   at System.Lazy`1[[System.__Canon, System.Private.CoreLib]].CreateValue()", library),
            ("    at async total (file:///app/cart.mjs:9:3)", user),
            ("    at /app/node_modules/a/index.js:1:2", library),
            ("    at Array.map (<anonymous>)", library),
            ("\tfrom cart.rb:9:in `total'", user),
            ("#1 /app/vendor/a/B.php(12): run()", library),
            ("main.total(...)\n\t/home/dev/go/src/net/cart.go:9", user),
            ("net/http.(*conn).serve(0xc0)\n\t/usr/local/go/src/net/http/server.go:20 +0x1d", library),
            ("  at least 3 rows (of 9)", None),
            ("#1 [build 2/4]: done", None),
            ("from cart import total", None),
        ] {
            assert_eq!(frame(&text.lines().collect::<Vec<_>>()).map(|frame| frame.owner), owner, "{text}");
        }
    }
}
