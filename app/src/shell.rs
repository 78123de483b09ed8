//! Quoting for the two shells that Relay writes command lines for.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shell {
    PowerShell,
    Bash,
}

impl Shell {
    pub const NATIVE: Self = if cfg!(windows) {
        Self::PowerShell
    } else {
        Self::Bash
    };

    pub fn as_str(self) -> &'static str {
        match self {
            Self::PowerShell => "powershell",
            Self::Bash => "bash",
        }
    }

    pub fn parse(name: &str) -> Option<Self> {
        [Self::PowerShell, Self::Bash]
            .into_iter()
            .find(|shell| shell.as_str() == name)
    }

    /// One argument, always in single quotes.
    pub fn quote(self, value: &str) -> String {
        let mut quoted = String::from("'");
        for character in value.chars() {
            match (self, character) {
                (Self::Bash, '\'') => quoted.push_str(r#"'"'"'"#),
                // PowerShell takes the typographic quotes for plain ones.
                (Self::PowerShell, '\'' | '\u{2018}'..='\u{201B}') => quoted.extend([character; 2]),
                _ => quoted.push(character),
            }
        }
        quoted + "'"
    }

    /// Sets a variable for the command that follows on the same line.
    pub fn setting(self, name: &str, value: &str) -> String {
        let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        match self {
            Self::Bash => format!("{name}={} ", self.quote(value)),
            Self::PowerShell => format!("$env:{name} = {}; ", self.quote(value)),
        }
    }

    /// One argument, left bare when it is a plain word such as a UUID.
    pub fn word(self, value: &str) -> String {
        // PowerShell would hand on a bare `1e3` or `0x10` as the number it stands for.
        let is_plain = value.starts_with(|first: char| first.is_ascii_alphanumeric())
            && value
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
            && (value.starts_with(char::is_alphabetic) || value.matches('-').count() > 1);
        if is_plain {
            value.to_owned()
        } else {
            self.quote(value)
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn quotes_as_each_shell_expects() {
        assert_eq!(Shell::Bash.quote("it's $x"), r#"'it'"'"'s $x'"#);
        assert_eq!(Shell::PowerShell.quote("it's ‘a’"), "'it''s ‘‘a’’'");
        assert_eq!(Shell::PowerShell.word("1e3"), "'1e3'");
        assert_eq!(Shell::Bash.word("01c0ffee-0001-4a5b"), "01c0ffee-0001-4a5b");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn bash_reads_back_one_argument(value in "[a-c'\"$`\\\\ \n;#한‘-]{0,12}") {
            prop_assert_eq!(shlex::split(&Shell::Bash.quote(&value)), Some(vec![value.clone()]));
            prop_assert_eq!(shlex::split(&Shell::Bash.word(&value)), Some(vec![value]));
        }
    }
}
