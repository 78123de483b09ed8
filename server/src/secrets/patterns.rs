//! Secrets known by their shape or their place. A hook has no time to compile every pattern, so
//! each waits for a text that holds one of its triggers.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use super::{has_digit, is_placeholder};

struct Pattern {
    triggers: &'static [&'static str],
    /// Matched against the text in lower case. Its one group is the secret.
    source: &'static str,
    is_secret: fn(&str) -> bool,
}

/// What can stand between the lines of a key: line breaks, escaped ones, quotes and indentation.
const KEY_GAP: &str = r#"(?:[\s"',>]|\\[nr])"#;
const BASE64: &str = "[a-z0-9+/=]";

const PATTERNS: [Pattern; 15] = [
    // A private key: whole, without its end, and without its start.
    Pattern {
        triggers: &["private key"],
        source: r"begin [a-z0-9 ]*private key[a-z ]*-----\s*((?:[^-]|-[^-])+?)\s*-+----end",
        is_secret: has_key_line,
    },
    Pattern {
        triggers: &["private key"],
        source: r"begin [a-z0-9 ]*private key[a-z ]*-----(?:GAP|[a-z-]+: [^\n\\]*)*((?:GAP*BASE64{16,})+(?:GAP+BASE64+(?:$|…))?)",
        is_secret: has_key_line,
    },
    Pattern {
        triggers: &["private key"],
        source: r"(?:^|[^a-z0-9+/=])((?:BASE64+GAP*)(?:GAPBASE64{16,}GAP*)*(?:GAPBASE64+GAP*)?)-----end [a-z0-9 ]*private key",
        is_secret: has_key_line,
    },
    // A JSON Web Token, whose signature may be cut off.
    Pattern {
        triggers: &[".eyj"],
        source: r"(eyj[\w-]{8,}\.eyj[\w-]+(?:\.[\w-]+)?)",
        is_secret: |_| true,
    },
    Pattern {
        triggers: &["bearer "],
        source: r"bearer +([\w.~+/=-]{11,}[\w=])",
        is_secret: has_digit,
    },
    Pattern {
        triggers: &["authorization"],
        source: r#"authorization[\\"']*\s*[:=][\s\\"']*(?:bearer|basic|token|bot|kakaoak) +([\w.~+/=-]{7,}[\w=])"#,
        is_secret: |value| has_digit(value) || value[1..].contains(char::is_uppercase),
    },
    Pattern {
        triggers: &["cookie: "],
        source: r#"cookie: ([\w.-]+=[^\s"'\\]{8,}(?: [\w.-]+=[^\s"'\\]+)*)"#,
        is_secret: has_digit,
    },
    Pattern {
        triggers: &["://"],
        source: r#"://[^\s:/"'\[]*:([^\s/"']+)@"#,
        is_secret: |_| true,
    },
    Pattern {
        triggers: &["?key=", "&key=", "sig=", "signature="],
        source: r"[?&](?:key|sig|[a-z-]*signature)=([\w%+/=-]{20,})",
        is_secret: has_digit,
    },
    Pattern {
        triggers: &["hooks.slack.com/", "/api/webhooks/"],
        source: r"(?:hooks\.slack\.com/[a-z]+|discord(?:app)?\.com/api/webhooks)/([\w/-]{24,})",
        is_secret: has_digit,
    },
    // A Telegram bot.
    Pattern {
        triggers: &[":aa"],
        source: r"\d{8}:(aa[\w-]{30,})",
        is_secret: |value| value.starts_with("AA"),
    },
    Pattern {
        triggers: &["curl"],
        source: r#"curl[^\n]*? (?:-u|--user)[ =]?["']?[^\s:]*:([^\s"']+)"#,
        is_secret: |_| true,
    },
    // Case is lost in matching, so a short number is taken for the port of `-P`.
    Pattern {
        triggers: &["mysql", "mariadb"],
        source: r#"(?:mysql|mariadb)[a-z]*(?: +[^\s|;&]+)*? -p["']?([^\s"']*[^\s"'\d][^\s"']*|\d{6,})"#,
        is_secret: |_| true,
    },
    Pattern {
        triggers: &["sshpass", " login ", "redis-cli"],
        source: r#"(?:sshpass +-p|(?:docker|podman|az) login[^\n|;&]*? -p|redis-cli[^\n|;&]*? -a) +["']?([^\s"']+)"#,
        is_secret: |_| true,
    },
    Pattern {
        triggers: &["</password>"],
        source: r"<password>([^<\n]+)</password>",
        is_secret: |_| true,
    },
];

static COMPILED: [OnceLock<Regex>; PATTERNS.len()] = [const { OnceLock::new() }; PATTERNS.len()];

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let lower = text.to_ascii_lowercase();
    let mut spans = Vec::new();
    for (pattern, compiled) in PATTERNS.iter().zip(&COMPILED) {
        let is_triggered = |trigger: &&str| {
            // Links are everywhere, and few come with an `@`.
            lower.contains(trigger) && (*trigger != "://" || lower.contains('@'))
        };
        if !pattern.triggers.iter().any(is_triggered) {
            continue;
        }
        let found = compiled
            .get_or_init(|| compile(pattern.source))
            .captures_iter(lower.as_bytes())
            .filter_map(|groups| Some(groups.get(1)?.range()));
        spans.extend(found.filter(|span| {
            text.get(span.clone())
                .is_some_and(|value| !is_placeholder(value) && (pattern.is_secret)(value))
        }));
    }
    spans
}

fn compile(source: &str) -> Regex {
    RegexBuilder::new(&source.replace("GAP", KEY_GAP).replace("BASE64", BASE64))
        .unicode(false)
        .build()
        .expect("the patterns are valid")
}

fn has_key_line(body: &str) -> bool {
    body.split(|c: char| !c.is_ascii_alphanumeric() && !"+/=".contains(c))
        .any(|line| line.len() >= 16)
}
