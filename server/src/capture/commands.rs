//! Tells the commands whose outcome matters to the next agent from those that only look around.

use app::clues::Failure;

use super::Fact;

/// These fail when they find nothing, which must not displace a failing test.
const LOOKUPS: &str = "grep egrep fgrep rg ag findstr select-string find fd ls dir get-childitem \
    cat type get-content head tail sed nl wc sort uniq select-object which where get-command \
    command pgrep lsof diff cmp stat";
const GIT_LOOKUPS: [&str; 6] = ["grep", "diff", "log", "show", "status", "check-ignore"];
const NEUTRAL: [&str; 6] = ["", "cd", "set-location", "pwd", "echo", "true"];
/// Ctrl+C on Unix and on Windows, SIGTERM, and Codex's code for a process that it ended.
const STOPPED: [i64; 4] = [130, -1_073_741_510, 143, -1];

/// None for a command whose outcome does not matter.
pub fn outcome(command: String, exit_code: i64, output: impl FnOnce() -> String) -> Option<Fact> {
    is_check(&command, exit_code).then(|| match exit_code {
        0 => Fact::CommandPassed(command),
        _ => Fact::CommandFailed(Failure {
            command,
            exit_code: Some(exit_code),
            output: output(),
        }),
    })
}

fn is_check(command: &str, exit_code: i64) -> bool {
    let (mut looks, mut acts) = (false, false);
    for step in steps(command) {
        let (program, arguments) = program(step);
        let is_git_lookup = program == "git"
            && GIT_LOOKUPS.contains(&arguments.split_whitespace().next().unwrap_or_default());
        if program == "relay" || is_git_lookup || LOOKUPS.split(' ').any(|name| name == program) {
            looks = true;
        } else {
            acts |= !NEUTRAL.contains(&program.as_str());
        }
    }
    (acts || !looks) && !command.trim().is_empty() && !STOPPED.contains(&exit_code)
}

/// Splits at the operators that stand outside quotes.
fn steps(command: &str) -> impl Iterator<Item = &str> {
    let (mut quote, mut previous) = (None, ' ');
    command.split(move |character: char| {
        let before = std::mem::replace(&mut previous, character);
        match (quote, character) {
            _ if before == '\\' => {}
            (None, '"' | '\'') => quote = Some(character),
            (None, '&') => return before != '>',
            (None, '|' | ';' | '\n') => return true,
            (Some(open), _) if open == character => quote = None,
            _ => {}
        }
        false
    })
}

/// The program's bare name in lower case, and what follows it.
fn program(step: &str) -> (String, &str) {
    let mut rest = step.trim_start_matches([' ', '\t', '\r', '(']);
    loop {
        let (word, after) = match rest.strip_prefix(['"', '\'']) {
            Some(quoted) => quoted.split_once(['"', '\'']).unwrap_or((quoted, "")),
            None => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
        };
        if !word.contains('=') {
            let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
            let name = name.to_ascii_lowercase();
            return (name.trim_end_matches(".exe").to_owned(), after);
        }
        rest = after.trim_start();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn looking_around_and_relay_are_no_checks() {
        for command in [
            "grep -r 'a|b' src",
            "cd web && rg -n \"x; y\" . 2>&1 | head -5",
            "cat a.txt; echo ---; ls b",
            "git diff --quiet",
            "relay update --summary \"npm test && more\"",
            "RELAY_DATA_DIR=/d /opt/bin/relay show a",
            "& 'C:\\Program Files\\Relay\\relay.exe' handoff",
            "",
        ] {
            assert!(!is_check(command, 1), "{command}");
        }
        for command in [
            "npm test",
            "cargo test 2>&1 | grep FAILED",
            "npm test && relay update",
            "git push",
            "./relay-tests.sh",
        ] {
            assert!(is_check(command, 1), "{command}");
            assert!(!is_check(command, 130), "{command} stopped by the user");
        }
    }
}
