//! curl's progress meter, which lands in the middle of the body when both streams are read together.

const HEADINGS: [&str; 2] =
    ["  % Total    % Received % Xferd ", "                                 Dload  Upload "];
const WIDTH: usize = 78;
const MIN_WIDTH: usize = 60;
const MIN_FIELDS: usize = 8;

/// Removes the meter. Resolving its carriage returns instead would overwrite the body's last line.
pub fn remove(text: &str) -> String {
    let is_heading = |line: &&str| HEADINGS.iter().any(|heading| line.starts_with(heading));
    let mut joined = String::with_capacity(text.len());
    for line in text.split_inclusive('\n').filter(|line| !is_heading(line)) {
        // The next call's heading follows a body that has no line end.
        match line.split_once(HEADINGS[0]).filter(|(_, rest)| rest.trim_end().ends_with("Current")) {
            Some((before, _)) => joined.extend([before, "\n"]),
            None => joined.push_str(line),
        }
    }

    let mut kept = String::with_capacity(joined.len());
    let mut pieces = joined.split('\r');
    kept.extend(pieces.next());
    let pieces: Vec<_> = pieces.map(|piece| (piece, after_update(piece))).collect();
    let last_update = pieces.iter().rposition(|(_, rest)| rest.is_some());
    let totals = last_update.and_then(|index| totals(pieces[index].0));
    for (index, (piece, rest)) in pieces.into_iter().enumerate() {
        match rest {
            // A transfer's last update ends its line.
            Some(rest) if Some(index) == last_update || kept.is_empty() || kept.ends_with('\n') => {
                let own_line_end = rest.strip_prefix('\n').filter(|next| !next.starts_with("curl: "));
                let starts_a_line = kept.is_empty() || kept.ends_with('\n');
                kept.push_str(
                    own_line_end.or(rest.strip_prefix('\n').filter(|_| starts_a_line)).unwrap_or(rest),
                );
            }
            Some(rest) => kept.push_str(rest),
            None => kept.extend(["\r", piece]),
        }
    }
    // If the body went to a file, only the meter tells how much was received.
    let has_body = kept.lines().any(|line| !line.is_empty() && !line.starts_with("curl: "));
    totals.filter(|_| !has_body).unwrap_or_default() + &kept
}

fn totals(update: &str) -> Option<String> {
    match update.split_whitespace().take(6).collect::<Vec<_>>()[..] {
        [_, _, _, "0", _, "0"] => None,
        [_, "0", _, received, _, "0"] => Some(format!("received {received}\n")),
        [percent, total, _, received, _, "0"] => {
            Some(format!("received {received} of {total} ({percent}%)\n"))
        }
        [_, _, _, received, _, sent] => Some(format!("sent {sent}, received {received}\n")),
        _ => None,
    }
}

/// What follows the update that the piece starts with.
fn after_update(piece: &str) -> Option<&str> {
    let width = piece.bytes().take(WIDTH).take_while(|byte| b"0123456789 .:-kMGTPdh".contains(byte)).count();
    let (update, rest) = piece.split_at(width);
    let is_whole = width == WIDTH || width >= MIN_WIDTH && (rest.is_empty() || rest.starts_with('\n'));
    (is_whole && update.split_whitespace().count() >= MIN_FIELDS).then_some(rest)
}

/// What `--progress-bar` leaves on the screen.
pub fn is_bar(line: &str) -> bool {
    let percent = line.strip_prefix("####").map(|rest| rest.trim_start_matches(['#', ' ']).trim_end());
    percent.and_then(|percent| percent.strip_suffix('%')).is_some_and(|number| number.parse::<f32>().is_ok())
}
