//! Relay writes no comment into a shared file, so any that an edit takes with it is the user's.

/// `after`, with the comments of `before` that it lacks put back where the edit begins.
/// `comments_in` lists those of a text in its format, and none if it is not valid.
pub fn restore(before: &str, after: String, comments_in: fn(&str) -> Vec<String>) -> String {
    let mut lost = comments_in(before);
    let count = lost.len();
    if count == 0 {
        return after;
    }
    for kept in comments_in(&after) {
        if let Some(index) = lost.iter().position(|comment| *comment == kept) {
            lost.remove(index);
        }
    }
    if lost.is_empty() {
        return after;
    }
    let line_end = if before.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let lost = lost.join(line_end) + line_end;
    let same_lines: usize = after
        .split_inclusive('\n')
        .zip(before.split_inclusive('\n'))
        .take_while(|(new, old)| new == old && new.ends_with('\n'))
        .map(|(line, _)| line.len())
        .sum();
    let (start, end) = after.split_at(same_lines);
    let in_place = format!("{start}{lost}{end}");
    // That line may begin inside a long string or comment.
    match comments_in(&in_place).len() == count {
        true => in_place,
        false => format!("{after}{line_end}{lost}"),
    }
}
