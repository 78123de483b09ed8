//! Programs that take a password in a short flag, by position or from a pipe.

use super::assignments::looks_secret;
use super::shapes::{self, Shape};
use super::table::Table;
use super::values::Value;
use super::{Span, around, cookies, head, lists, span_of, split_run, tail};

const MAX_COMMAND_BYTES: usize = 600;
const MAX_WORDS: usize = 24;

#[derive(Clone, Copy)]
pub(super) enum Rule {
    /// `-p secret`, or with nothing between them.
    Flag(&'static str),
    /// `-psecret`. After a space, the program asks for the password.
    Glued(&'static str),
    /// `-u user:secret`, with this mark between the two.
    User(&'static [&'static str], char),
    /// Any argument after this one that looks like a secret.
    After(&'static str),
    /// `user/secret@database`
    Oracle,
    /// `pass:secret`
    Prefixed(&'static str),
    /// `echo secret | program flag`
    Piped(&'static str),
    Cookies,
}

/// Programs, the subcommand that they need if any, and their rules.
pub(super) static PROGRAMS: Table<(&str, &[Rule])> = {
    use Rule::*;
    Table::new(&[
        (
            "curl curl.exe",
            (
                "",
                &[User(&["-u", "--user", "-U", "--proxy-user"], ':'), Cookies],
            ),
        ),
        ("http https xh", ("", &[User(&["-a", "--auth"], ':')])),
        ("lftp", ("", &[User(&["-u"], ',')])),
        ("smbclient rpcclient", ("", &[User(&["-U"], '%')])),
        (
            "mysql mysqldump mysqladmin mysqlsh mariadb mariadb-dump 7z 7za rar unrar",
            ("", &[Glued("-p")]),
        ),
        (
            "sshpass twine useradd usermod cqlsh cypher-shell",
            ("", &[Flag("-p")]),
        ),
        (
            "mongo mongosh mongodump mongorestore mongoexport mongoimport",
            ("", &[Flag("-p")]),
        ),
        (
            "docker podman helm az oc cf skopeo oras",
            (" login ", &[Flag("-p"), Piped("--password-stdin")]),
        ),
        ("xfreerdp xfreerdp3", ("", &[Prefixed("/p:")])),
        ("redis-cli valkey-cli", ("", &[Flag("-a")])),
        (
            "sqlcmd bcp zip unzip mosquitto_pub mosquitto_sub ipmitool",
            ("", &[Flag("-P")]),
        ),
        (
            "ldapsearch ldapadd ldapmodify ldapwhoami",
            ("", &[Flag("-w")]),
        ),
        ("security", ("-", &[Flag("-p"), Flag("-w")])),
        ("ssh-keygen", ("", &[Flag("-N"), Flag("-P")])),
        ("openssl", ("", &[Prefixed("pass:"), Flag("-k")])),
        ("sqlplus expdp impdp", ("", &[Oracle])),
        (
            "htpasswd ConvertTo-SecureString wpa_passphrase",
            ("", &[After("")]),
        ),
        (
            "rabbitmqctl",
            ("", &[After("add_user"), After("change_password")]),
        ),
        ("vault", ("", &[After("login"), After("unseal")])),
        ("net", (" use", &[After("user"), After("use")])),
        ("sudo", ("-S", &[Piped("-S")])),
        ("chpasswd", ("", &[Piped("")])),
        ("passwd", ("--stdin", &[Piped("--stdin")])),
        ("gh", (" login ", &[Piped("--with-token")])),
    ])
};

pub(super) fn find(text: &str, word: &str, spans: &mut Vec<Span>) {
    let Some((subcommand, rules)) = PROGRAMS.get(word) else {
        return;
    };
    let (before, after) = around(text, word);
    if after.starts_with([':', '/']) || !head(after, 24).contains(subcommand) {
        return;
    }
    let words = words(head(after, MAX_COMMAND_BYTES));
    for rule in rules {
        if let Rule::Cookies = rule {
            for jar in words.windows(2).filter(|pair| pair[0].text == "-b") {
                cookies::find_in_pairs(text, jar[1].text, spans);
            }
        }
        let secret = rule.secret(before, &words);
        let is_real = |secret: &&str| {
            !shapes::is_placeholder(secret)
                && secret.starts_with(|c: char| c.is_ascii() && c != '-')
        };
        spans.extend(secret.filter(is_real).map(|secret| span_of(text, secret)));
    }
}

/// A command's arguments, up to the end of its line or the next command.
fn words(mut rest: &str) -> Vec<Value<'_>> {
    let mut words = Vec::new();
    while words.len() < MAX_WORDS {
        rest = rest.trim_start_matches([' ', '\t', '=']);
        if let Some(continued) = ["\\\n", "\\\r\n"]
            .iter()
            .find_map(|end| rest.strip_prefix(end))
        {
            rest = continued;
            continue;
        }
        if rest.is_empty() || rest.starts_with(['\n', '\r', '|', ';', '&', '`', '#']) {
            return words;
        }
        let mut word = Value::at(rest);
        if word.is_quoted() {
            rest = word.after();
        } else {
            let plain;
            (plain, rest) = split_run(rest, |c| !c.is_whitespace() && !"\"'`;".contains(c));
            if plain.is_empty() {
                return words;
            }
            word.text = plain;
        }
        words.push(word);
    }
    words
}

impl Rule {
    fn secret<'a>(self, before: &'a str, words: &[Value<'a>]) -> Option<&'a str> {
        let texts = || words.iter().map(|word| word.text);
        // What is glued to a flag, or else the next word.
        let given = |flag: &str| {
            let position = |is: &dyn Fn(&str) -> bool| {
                words
                    .iter()
                    .position(|word| !word.is_quoted() && is(word.text))
            };
            let index = position(&|word| word.starts_with(flag))
                .or_else(|| position(&|word| ends_cluster(word, flag)))?;
            match words[index]
                .text
                .strip_prefix(flag)
                .unwrap_or_default()
                .trim_start_matches('=')
            {
                "" => words
                    .get(index + 1)
                    .map(|next| (next.text, next.is_quoted())),
                glued => Some((glued, true)),
            }
        };
        let is_no_prose = |secret: &&str| {
            !lists("flag option for to and is with", secret)
                && shapes::of(secret) != Shape::Harmless
        };
        match self {
            Self::Flag(flag) => given(flag).map(|(secret, _)| secret).filter(is_no_prose),
            Self::Glued(flag) => given(flag)
                .filter(|(_, is_glued)| *is_glued)
                .map(|(secret, _)| secret),
            Self::User(flags, mark) => {
                let password = flags
                    .iter()
                    .find_map(|flag| given(flag)?.0.split_once(mark));
                // A key goes in the user's place, with no password.
                let secret = password.map(|(user, secret)| {
                    if secret.is_empty() && shapes::of(user) == Shape::Generated {
                        user
                    } else {
                        secret
                    }
                });
                secret.filter(|secret| !shapes::stands_for_password(secret))
            }
            Self::After(marker) => {
                let start = texts().position(|word| marker.is_empty() || word == marker)?;
                let secret = words[start..]
                    .iter()
                    .rfind(|word| looks_secret(word, 6) && !word.text.contains(['/', '\\', '=']));
                secret.map(|word| word.text)
            }
            Self::Oracle => {
                let login = texts()
                    .find(|word| !word.starts_with('-'))?
                    .split_once('/')?
                    .1;
                Some(login.rsplit_once('@').map_or(login, |(secret, _)| secret))
            }
            Self::Prefixed(prefix) => texts().find_map(|word| word.strip_prefix(prefix)),
            Self::Piped(flag) if flag.is_empty() || texts().any(|word| word == flag) => {
                let echoed = tail(before, 200)
                    .trim_end()
                    .trim_end_matches("sudo")
                    .trim_end()
                    .strip_suffix('|')?;
                let (_, arguments) = echoed
                    .rsplit_once("echo ")
                    .or(echoed.rsplit_once("printf "))?;
                let secret = self::words(arguments).pop()?.text.trim_end_matches("\\n");
                Some(
                    secret
                        .split_once(':')
                        .filter(|_| flag.is_empty())
                        .map_or(secret, |(_, secret)| secret),
                )
            }
            Self::Piped(_) | Self::Cookies => None,
        }
    }
}

/// `-u` ends `-sSu`.
fn ends_cluster(word: &str, flag: &str) -> bool {
    let cluster = word
        .strip_prefix('-')
        .filter(|letters| letters.len() <= 4 && letters.chars().all(char::is_alphabetic));
    flag.len() == 2 && cluster.is_some_and(|letters| letters.ends_with(&flag[1..]))
}
