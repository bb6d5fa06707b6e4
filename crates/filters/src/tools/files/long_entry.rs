//! One line of `ls -l`, from GNU, BSD or BusyBox, with the date in any of the usual styles and locales.

use crate::text::is_number;

#[derive(Debug, Clone, Copy)]
pub struct LongEntry<'a> {
    pub mode: &'a str,
    pub links: &'a str,
    /// Whichever of the user, the group and the security context are there, with their padding.
    pub owner: &'a str,
    pub size: &'a str,
    pub time: &'a str,
    pub name: &'a str,
    /// `-> target`, or empty.
    pub link: &'a str,
}

/// Mode, links, three words of owner, a device's two numbers, and four words of date.
const MAX_FIELDS: usize = 11;

impl<'a> LongEntry<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let words: Vec<_> = line.split(' ').filter(|word| !word.is_empty()).take(MAX_FIELDS + 1).collect();
        let &[mode, links, ..] = &words[..] else { return None };
        if !is_mode(mode) || !is_number(links) {
            return None;
        }
        let (size, time_words) = (2..words.len()).find_map(|at| {
            is_size(words[at]).then(|| time_words(&words[at + 1..])).flatten().map(|n| (at, n))
        })?;
        let is_device = words[size - 1].ends_with(',');
        let start = |word: usize| words[word].as_ptr() as usize - line.as_ptr() as usize;
        let end = |word: usize| start(word) + words[word].len();
        let first_of_size = size - usize::from(is_device);

        // The old ISO style pads a date that has no clock.
        let name = line[end(size + time_words)..].strip_prefix(' ')?;
        let name = if time_words == 1 { name.trim_start() } else { name };
        let arrow = name.find(" -> ").filter(|_| mode.starts_with('l')).unwrap_or(name.len());
        (arrow > 0).then(|| Self {
            mode,
            links,
            owner: line[end(1)..start(first_of_size)].trim(),
            size: &line[start(first_of_size)..end(size)],
            time: &line[start(size + 1)..end(size + time_words)],
            name: &name[..arrow],
            link: name[arrow..].trim_start(),
        })
    }

    pub fn is_folder(&self) -> bool {
        self.mode.starts_with('d')
    }
}

fn is_mode(word: &str) -> bool {
    let bytes = word.as_bytes();
    matches!(bytes.len(), 10 | 11)
        && b"-dlbcps".contains(&bytes[0])
        && bytes[1..10].iter().all(|byte| b"-rwxsStT".contains(byte))
}

/// `4096`, `4.0K`, `1,5M`, `12B`
pub(super) fn is_size(word: &str) -> bool {
    let number = word.trim_end_matches(['B', 'i', 'k', 'K', 'M', 'G', 'T', 'P']);
    number.split(['.', ',']).all(is_number)
}

/// How many of the words are a date.
fn time_words(words: &[&str]) -> Option<usize> {
    let joined = |word: &str, by: char| word.contains(by) && word.split([by, '.']).all(is_number);
    let is_clock = |word: &str| joined(word, ':');
    let is_year = |word: &str| word.len() == 4 && is_number(word);
    let is_day = |word: &str| word.len() <= 3 && is_number(word.trim_end_matches('.'));
    let is_month = |word: &str| word.contains(char::is_alphabetic);
    let is_zone = |word: &str| word.strip_prefix(['+', '-']).is_some_and(is_year);
    match *words {
        [date, clock, zone, _, ..] if joined(date, '-') && is_clock(clock) && is_zone(zone) => Some(3),
        [date, clock, _, ..] if joined(date, '-') && is_clock(clock) => Some(2),
        [date, _, ..] if joined(date, '-') => Some(1),
        [a, b, third, ref rest @ ..] if (is_month(a) && is_day(b)) || (is_day(a) && is_month(b)) => {
            // BSD's `-T` gives seconds, and then the year.
            let has_both = third.len() == 8 && is_clock(third) && rest.len() > 1 && is_year(rest[0]);
            (is_clock(third) || is_year(third)).then_some(3 + usize::from(has_both))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_are_found_in_every_style() {
        for (line, owner, size, time, name) in [
            (
                "-rw-r--r--@ 1 ana  staff  12B  3 Dec 09:15 a b.txt",
                "ana  staff",
                "12B",
                "3 Dec 09:15",
                "a b.txt",
            ),
            (
                "-rw-r--r--  1 ana staff 7 Dec  3 09:15:01 2024 x",
                "ana staff",
                "7",
                "Dec  3 09:15:01 2024",
                "x",
            ),
            ("-rw-r--r--. 1 ana ana 1,5K  3. Mär 2021  x", "ana ana", "1,5K", "3. Mär 2021", " x"),
            (
                "-rw-r--r-- 1 1000 1000 12 déc.  25  2020 2021 plan",
                "1000 1000",
                "12",
                "déc.  25  2020",
                "2021 plan",
            ),
            ("-rw-r--r-- 1 ana 5 12月 25 06:11 x", "ana", "5", "12月 25 06:11", "x"),
            ("-rw-r--r-- 1 5 2020-12-25  x", "", "5", "2020-12-25", "x"),
            (
                "-rw-r--r-- 1 a a 5 2020-12-25 06:11:00.5 +0100 x",
                "a a",
                "5",
                "2020-12-25 06:11:00.5 +0100",
                "x",
            ),
            (
                "crw-rw-rw- 1 root root 1,   3 Dec 25 06:11 null",
                "root root",
                "1,   3",
                "Dec 25 06:11",
                "null",
            ),
            ("lrwxrwxrwx 1 a a 3 Dec 25 06:11 now -> v 2", "a a", "3", "Dec 25 06:11", "now"),
        ] {
            let entry = LongEntry::parse(line).expect(line);
            assert_eq!((entry.owner, entry.size, entry.time, entry.name), (owner, size, time, name));
        }
    }
}
