//! The ways in which code, settings and prose tie a value to a name.

use super::names::Name;
use super::values::Value;
use super::{BLANKS, head, is_in_word, lists, pieces, split_run, strip_any, tail};

/// From the surest to the loosest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    /// `NAME=value` and `--name=value`, where the value is never code.
    Setting,
    /// `name = value` and `name: value`.
    Assignment,
    /// `--name value`
    Flag,
    /// "the name is value"
    Statement,
    /// The value merely follows the name, as the next argument or the next word.
    Neighbour,
}

type Linked<'a> = Option<(Link, Value<'a>)>;

/// In the order to try them.
pub(super) const FORMS: [for<'a> fn(&Name<'a>) -> Linked<'a>; 11] = [
    signed,
    declared,
    fallback,
    argument,
    value_field,
    earlier_value_field,
    element,
    next_line,
    spaced,
    said,
    said_before,
];

const REACH: usize = 160;
const SIGNS: [&str; 8] = [":=", "?=", "||=", "=>", "=", "<-", ":", "："];
const SETTERS: &str =
    "define set put setenv putenv getenv env property variable setdefault fetch with";
/// What can stand between a name and its "is": "the password for the staging database is".
const ASIDES: &str = "for of on in at has had was should will must can i we you back here now \
    right stays remains value";
const KOREAN_ASIDES: &str = "그냥 일단 지금 현재 아직 다시 새로 전부 모두 똑같이 기본 임시로 아마 이거 이거야 다음과 같습니다 같아";
const PARTICLES: [&str; 12] = [
    "값은", "값이", "값", "으로", "는", "은", "가", "이", "를", "을", "도", "로",
];

/// The text after the quotes, brackets and emphasis that close a name.
fn closed<'a>(name: &Name<'a>) -> &'a str {
    skip(name.after, |c| "\\\"'`]* \t".contains(c))
}

fn skip(text: &str, skipped: impl Fn(char) -> bool) -> &str {
    &text[split_run(head(text, REACH), skipped).0.len()..]
}

fn skip_blanks(text: &str) -> &str {
    skip(text, |c| BLANKS.contains(&c))
}

fn after_sign(text: &str) -> Option<&str> {
    if text.starts_with("==") || text.starts_with("::") {
        return None;
    }
    let rest = strip_any(text, &SIGNS)?;
    Some(skip_blanks(rest.strip_prefix("** ").unwrap_or(rest)))
}

/// A value, or the string inside `Secret::new("…")`, `new String("…")` or `["…"]`.
fn assigned(text: &str) -> (Link, Value<'_>) {
    let called = skip(text.strip_prefix("new ").unwrap_or(text), |c| {
        is_in_word(c) || ":[]!&".contains(c)
    });
    let inner = called.strip_prefix('(').or(text.strip_prefix('['));
    match inner.map(Value::at).filter(Value::is_string) {
        Some(string) => (Link::Neighbour, string),
        None => (Link::Assignment, Value::at(text)),
    }
}

fn signed<'a>(name: &Name<'a>) -> Linked<'a> {
    let is_variable = name.word.starts_with('-')
        || !name.word.contains(char::is_lowercase)
        || name.before.is_empty()
        || name.before.ends_with('\n');
    if let Some(default) = name
        .after
        .strip_prefix(":-")
        .filter(|_| name.before.ends_with("${"))
    {
        return Some((Link::Setting, Value::at(default)));
    }
    let rest = after_sign(closed(name))?;
    match name.after.strip_prefix('=') {
        Some(glued) if name.before.ends_with(';') && name.word.starts_with(char::is_uppercase) => {
            Some((Link::Setting, Value::in_connection_string(glued)))
        }
        // With a space after the sign, the variable is empty and a command follows.
        Some(glued) if is_variable && !glued.starts_with('>') => {
            Some((Link::Setting, Value::at(glued)))
        }
        // One arm of a condition: `hidden ? "password" : "text"`.
        _ if tail(name.before, 4).contains("? ") => None,
        _ => Some(assigned(rest)),
    }
}

/// `name: Type = value`, `name string = value`, `name[32] = value`, `Name { get; set; } = value`
fn declared<'a>(name: &Name<'a>) -> Linked<'a> {
    let rest = name
        .after
        .trim_start_matches(['?', '!'])
        .strip_prefix([':', ' ', '['])?;
    let rest = rest.strip_prefix("{ get; set; }").unwrap_or(rest);
    let (kind, _) = split_run(head(rest, 48), |c| {
        is_in_word(c) || " :&'<>[]()|?*".contains(c)
    });
    let (link, value) = assigned(after_sign(&rest[kind.len()..])?);
    let is_type = match kind.split_whitespace().count() {
        0 => true,
        // After a space alone, the word is as a rule the next name.
        1 if !name.after.starts_with(' ') => true,
        1..=3 => pieces(kind).any(|word| lists("string str text varchar nvarchar byte u", word)),
        _ => false,
    };
    (is_type && value.is_string()).then_some((link, value))
}

/// `env.NAME || "value"`, and a comparison with a literal.
fn fallback<'a>(name: &Name<'a>) -> Linked<'a> {
    const OPERATORS: [&str; 9] = [
        "||",
        "??",
        "?:",
        "or ",
        "===",
        "!==",
        "==",
        "!=",
        ".unwrap_or(",
    ];
    let rest = strip_any(skip(closed(name), |c| ") ".contains(c)), &OPERATORS)?;
    Some((Link::Neighbour, Value::at(skip_blanks(rest)))).filter(|(_, value)| value.is_string())
}

/// `define("NAME", "value")`, `setName("value")`, `field("name").fill("value")`
fn argument<'a>(name: &Name<'a>) -> Linked<'a> {
    const METHODS: [&str; 6] = [
        ").fill(",
        ").type(",
        ").sendKeys(",
        ").send_keys(",
        ").equals(",
        ").toBe(",
    ];
    let (rest, callee) = if let Some(rest) = name.after.strip_prefix('(') {
        (rest, pieces(name.word.rsplit('.').next()?).next())
    } else if let Some(rest) = strip_any(closed(name), &METHODS) {
        (rest, None)
    } else {
        let before = name.before.strip_suffix(['"', '\'', '#', ':'])?;
        let callee = before
            .strip_suffix('(')
            .and_then(|call| pieces(tail(call, 24)).last());
        (closed(name).strip_prefix(',')?, callee)
    };
    let rest = skip(rest, char::is_whitespace);
    let value = Value::at(strip_any(rest, &["default="]).unwrap_or(rest));
    let sets = callee.is_some_and(|callee| lists(SETTERS, callee));
    let ends_a_list = value.after().starts_with(']');
    ((value.is_string() || !name.word.is_ascii()) && !ends_a_list).then_some((
        if sets {
            Link::Assignment
        } else {
            Link::Neighbour
        },
        value,
    ))
}

/// A name that is itself a value, beside a field for the secret: Kubernetes' `name` and `value`,
/// `key="…" value="…"`, `--name … --value …`, a property list, a Terraform variable.
fn value_field<'a>(name: &Name<'a>) -> Linked<'a> {
    const FIELDS: [&str; 6] = [
        "value",
        "ParameterValue",
        "secret-string",
        "body",
        "default",
        "string",
    ];
    let mut rest = name.after;
    if name.before.ends_with("variable \"") {
        rest = &rest[head(rest, REACH).split('}').next()?.find("default")?..];
    }
    let gap = |c: char| c.is_whitespace() || "\\\"',-<>".contains(c);
    rest = skip(rest.strip_prefix("\\n").unwrap_or(rest), gap);
    rest = strip_any(rest, &["/key>", "/name>"]).map_or(rest, |rest| skip(rest, gap));
    let gap = &name.after[..name.after.len() - rest.len()];
    let rest = strip_any(rest, &FIELDS).filter(|_| gap != " ")?;
    if let Some(text) = rest.strip_prefix('>') {
        return Some((Link::Assignment, Value::in_element(text)));
    }
    match after_sign(skip(rest, |c| "\\\"' ".contains(c))) {
        Some(value) => Some((Link::Assignment, Value::at(value))),
        None if gap.ends_with("--") => Some((Link::Flag, Value::at(rest.strip_prefix(' ')?))),
        None => None,
    }
}

/// The same with the fields in the other order.
fn earlier_value_field<'a>(name: &Name<'a>) -> Linked<'a> {
    let is_gap = |c: char| c.is_whitespace() || "\"':=,".contains(c);
    let item = tail(name.before, REACH)
        .trim_end_matches(is_gap)
        .strip_suffix("name")?;
    let (opening, rest) = item.rsplit_once("value")?;
    let value = Value::at(after_sign(rest.trim_start_matches('"'))?);
    let starts_item = opening.trim_end_matches(is_gap).ends_with(['-', '{']);
    (starts_item && value.after().chars().all(is_gap)).then_some((Link::Assignment, value))
}

/// `<name>value</name>`, `<entry key="name">value</entry>`
fn element<'a>(name: &Name<'a>) -> Linked<'a> {
    let is_tag = name.before.ends_with(['<', ':']);
    let rest = skip(name.after, |c| c == '"' || (is_tag && !"<>\n".contains(c)));
    let value = Value::in_element(rest.strip_prefix('>')?);
    let link = if is_tag {
        Link::Assignment
    } else {
        Link::Neighbour
    };
    let is_closed = value.after().starts_with(['/', '<']);
    (is_closed && !name.before.ends_with('/')).then_some((link, value))
}

/// A value on the line after its sign, as in a YAML block or a wrapped declaration.
fn next_line<'a>(name: &Name<'a>) -> Linked<'a> {
    let rest = skip(after_sign(closed(name))?, |c| "|>-+\\( ".contains(c));
    let rest = skip(strip_any(rest, &["\n", "\r\n"])?, char::is_whitespace);
    let value = Value::at(strip_any(rest, &["```\n", "- "]).unwrap_or(rest));
    (value.ends_its_line() || value.after().starts_with([';', ',']))
        .then_some((Link::Neighbour, value))
}

/// `--name value`, `ENV NAME value`, `PASSWORD 'value'`, a row of a table.
fn spaced<'a>(name: &Name<'a>) -> Linked<'a> {
    let after = name
        .after
        .strip_prefix(['"', '\'', '`'])
        .unwrap_or(name.after);
    let rest = skip_blanks(after.strip_prefix(BLANKS)?);
    if let Some(cell) = strip_any(rest, &["| ", "- ", "-> ", "→ "]) {
        return Some((Link::Neighbour, Value::at(skip_blanks(cell))));
    }
    let value = Value::at(rest);
    let command = tail(name.before, 12)
        .split_whitespace()
        .next_back()
        .unwrap_or_default();
    let link = if name.word.starts_with('-') || name.word == "AUTH" {
        Link::Flag
    } else if ["ENV", "#define", "setx", "setenv", "-x", "-gx"].contains(&command)
        || name.word == "requirepass"
    {
        Link::Setting
    } else if value.is_string() && name.word == "PASSWORD" {
        Link::Assignment
    } else if value.is_string() && after.len() == name.after.len() {
        Link::Statement
    } else {
        Link::Neighbour
    };
    Some((link, value))
}

/// A sentence in English or Korean.
fn said<'a>(name: &Name<'a>) -> Linked<'a> {
    let after = closed(name);
    if let Some(rest) = strip_any(after, &PARTICLES) {
        let rest = skip_blanks(after_sign(skip_blanks(rest)).unwrap_or(rest));
        let value = Value::at(rest);
        if !value.text.is_empty() {
            return Some((Link::Statement, value));
        }
    }
    if after.starts_with(|c: char| !c.is_ascii()) {
        let (words, _) = split_run(head(after, 30), |c| !c.is_ascii() || " :".contains(c));
        let words_after_particle = strip_any(words, &PARTICLES).unwrap_or(words);
        let is_filler = words_after_particle
            .split([' ', ':'])
            .all(|word| word.is_empty() || lists(KOREAN_ASIDES, word));
        return is_filler.then(|| (Link::Neighbour, Value::at(&after[words.len()..])));
    }
    let mut rest = after;
    for count in 0..8 {
        let (word, next) = split_run(head(rest, 40), |c| c.is_ascii_graphic());
        let is_link = lists("is s was to be now still as", word) || word.ends_with(':');
        if next.is_empty()
            || (count == 0 && !is_link && !lists(ASIDES, word) && !word.starts_with('('))
            || word.ends_with(['.', ','])
        {
            return None;
        }
        rest = skip_blanks(&rest[word.len()..]);
        let value = Value::at(rest);
        let is_plain =
            !value.is_quoted() && value.text.bytes().all(|byte| byte.is_ascii_alphabetic());
        if is_link && !is_plain {
            return Some((
                if word == "is" || (word == "to" && value.is_string()) {
                    Link::Statement
                } else {
                    Link::Neighbour
                },
                value,
            ));
        }
    }
    None
}

/// "value is the name", "use value as the admin name"
fn said_before<'a>(name: &Name<'a>) -> Linked<'a> {
    let mut words = tail(name.before.strip_suffix(' ')?, REACH / 2).rsplit(' ');
    words
        .by_ref()
        .take(3)
        .find(|word| lists("the my our your", word))?;
    words.next().filter(|word| lists("is as", word))?;
    let ends_clause = name.after.is_empty()
        || name.after.starts_with(['.', ',', '\n', '\r'])
        || strip_any(name.after, &[" for ", " and ", " to "]).is_some();
    let value = words.next()?.rsplit(char::is_whitespace).next()?;
    ends_clause.then(|| (Link::Neighbour, Value::at(value)))
}
