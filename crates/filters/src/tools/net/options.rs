//! Arguments as getopt reads them, where `-sXPOST` is `-s` and `-X POST`.

/// Each one-letter option of a cluster, with its value, and whether that value was the next argument.
pub fn cluster<'a>(
    letters: &'a str,
    next: Option<&'a str>,
    with_value: &str,
) -> (Vec<(char, &'a str)>, bool) {
    let mut options = Vec::new();
    for (at, letter) in letters.char_indices() {
        if with_value.contains(letter) {
            let attached = &letters[at + letter.len_utf8()..];
            options.push((letter, if attached.is_empty() { next.unwrap_or_default() } else { attached }));
            return (options, attached.is_empty());
        }
        options.push((letter, ""));
    }
    (options, false)
}

/// The one-letter options among the arguments.
pub struct Letters<'a>(Vec<(char, &'a str)>);

impl<'a> Letters<'a> {
    pub fn read(args: &'a [String], with_value: &str) -> Self {
        let mut all = Vec::new();
        let mut args = args.iter().map(String::as_str).peekable();
        while let Some(arg) = args.next() {
            if let Some(letters) = arg.strip_prefix('-').filter(|letters| !letters.starts_with('-')) {
                let (options, took_next) = cluster(letters, args.peek().copied(), with_value);
                all.extend(options);
                args.next_if(|_| took_next);
            }
        }
        Self(all)
    }

    pub fn has_any(&self, letters: &str) -> bool {
        self.values(letters).next().is_some()
    }

    pub fn values(&self, letters: &str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(letter, _)| letters.contains(*letter)).map(|&(_, value)| value)
    }
}

/// The value of each use of these long options.
pub fn long_values<'a>(args: &'a [String], names: &[&str]) -> impl Iterator<Item = &'a str> {
    args.iter().enumerate().filter_map(move |(index, arg)| match arg.split_once('=') {
        Some((name, value)) => names.contains(&name).then_some(value),
        None => args.get(index + 1).map(String::as_str).filter(|_| names.contains(&arg.as_str())),
    })
}

pub fn is_a_file(destination: &str) -> bool {
    !matches!(destination, "-" | "/dev/null" | "/dev/stdout" | "/dev/stderr")
}

/// Whether the HTTP method is one that changes nothing on the server.
pub fn only_reads(method: &str) -> bool {
    ["GET", "HEAD", "OPTIONS"].iter().any(|safe| method.eq_ignore_ascii_case(safe))
}
