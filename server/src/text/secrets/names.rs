//! Names that speak of a secret, in code, settings and prose.

use super::table::Table;
use super::{Span, lists, pieces, tail};

/// How little a value has to look like a secret to be taken for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// People choose these, so any word can be one.
    Password,
    /// Machines make these, and the same names are common in code.
    Token,
    /// As often the name of a label, a switch or a method: `wrongPassword`, `auth`.
    Doubtful,
    /// Mostly no secret: `key`, `signature`.
    Vague,
    Pin,
}

pub(super) struct Name<'a> {
    pub before: &'a str,
    pub word: &'a str,
    pub after: &'a str,
    pub kind: Kind,
    /// Whether a generated word nearby is likely to be the secret that this speaks of.
    pub is_mention: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stem {
    Password,
    Pass,
    Token,
    Key,
    Auth,
    Other(Kind),
}

/// Endings that leave a name's meaning as it is.
const NEUTRAL_ENDINGS: &str = "prod production dev development test staging stage live local old new \
    rw ro v b base value val plain plaintext raw str string hex data confirm confirmation default";
/// Endings that make it the name of something about a secret.
const ABOUT: &str = "id ids name names url uri endpoint file path dir arn ref type kind length len \
    size count limit ttl expiry expires expiration timeout header prefix field label hint \
    placeholder error message policy regex pattern version mode method provider env var usage \
    index code stdin command fingerprint algorithm at address hash sha digest \
    backend store source manager engine driver strategy scheme format encoding rounds region issuer";
const SECRET_KEYS: &str = "api access private priv account auth signing sign encryption encrypt enc \
    crypto aes hmac jwt license licence master service role subscription app application client \
    consumer admin shared preshared deploy webhook server write ingest integration unseal recovery \
    openai anthropic gemini google maps azure aws stripe sendgrid mailgun twilio supabase kakao rest";
const PLAIN_KEYS: &str = "public pub publishable site primary foreign sort partition hash range \
    unique composite cache idempotency dedupe dedup lookup map object row group routing storage \
    translation message query lock host gpg project issue redis react item node";
const PLAIN_TOKENS: &str = "next page continuation cancellation cancel pagination sync resume max \
    eos bos pad unk sep cls mask stop unexpected design color lexer";
const PLAIN_PASSES: &str = "first second third last next single multi render shadow compiler \
    forward backward final one two all must should tests";
/// Words that make a name the label of a form, a switch, a test or a reference.
const DOUBTS: &str = "wrong invalid incorrect bad weak forgot forgotten show hide toggle reset \
    change changed has is use uses require requires required enter missing existing confirm empty \
    check validate verify without no label error err msg ask prompt allow enable pull tls \
    rejects accepts get";
const KOREAN: [(&str, Kind); 10] = [
    ("비밀번호", Kind::Password),
    ("비밀 번호", Kind::Password),
    ("비번", Kind::Password),
    ("암호", Kind::Password),
    ("패스워드", Kind::Password),
    ("토큰", Kind::Token),
    ("시크릿", Kind::Token),
    ("인증키", Kind::Token),
    ("비밀키", Kind::Token),
    ("키", Kind::Vague),
];
const KOREAN_SECRET_KEYS: &str =
    "인증 비밀 시크릿 액세스 엑세스 접근 서비스 암호화 라이선스 마스터 개인 어드민 서명";

pub(super) static STEMS: Table<Stem> = Table::new(&[
    (
        "password passwd pwd pw secret psk passphrase passcode mnemonic masterauth",
        Stem::Password,
    ),
    ("dbpw rootpw bindpw adminpw", Stem::Password),
    (
        "dbpass rootpass userpass adminpass storepass srcstorepass deststorepass keypass sshpass \
      requirepass smtppass mailpass ftppass pgpass",
        Stem::Password,
    ),
    ("pass", Stem::Pass),
    ("token", Stem::Token),
    ("key", Stem::Key),
    ("auth authorization bearer pat", Stem::Auth),
    (
        "credential credentials creds salt pepper",
        Stem::Other(Kind::Doubtful),
    ),
    (
        "keys tokens secrets passwords appid sig signature sid jsessionid phpsessid jwt hmac totp fernet",
        Stem::Other(Kind::Vague),
    ),
    ("pin", Stem::Other(Kind::Pin)),
]);

fn stem(piece: &str) -> Option<Stem> {
    if !STEMS.has_ending_of(piece) {
        return None;
    }
    // `PGPASSWORD`, `authtoken`, `apikey`
    let glued = |stem: &str| {
        let (start, end) = piece.split_at(piece.len().checked_sub(stem.len())?);
        (!start.is_empty() && end.eq_ignore_ascii_case(stem)).then_some(start)
    };
    if ["password", "passwd", "pwd", "secret"]
        .into_iter()
        .any(|stem| glued(stem).is_some())
    {
        Some(Stem::Password)
    } else if glued("token").is_some() {
        Some(Stem::Token)
    } else if glued("key").is_some_and(|start| lists(SECRET_KEYS, start) || lists("secret", start))
    {
        Some(Stem::Other(Kind::Token))
    } else {
        STEMS.get(piece)
    }
}

pub(super) fn has_stem(word: &str) -> bool {
    pieces(word).any(|piece| stem(piece).is_some())
}

pub(super) fn english(text: &str, at: Span) -> Option<Name<'_>> {
    let word = text[at.clone()].trim_end_matches('.');
    if !has_stem(word) {
        return None;
    }
    let (before, after) = (&text[..at.start], &text[at.start + word.len()..]);
    // One field among many, as in an ARN.
    if before.ends_with(':') && after.starts_with(':') && !after.starts_with(": ") {
        return None;
    }
    let mut parts: Vec<&str> = pieces(tail(word, 100)).collect();
    let (index, stem) = parts
        .iter()
        .enumerate()
        .rev()
        .find_map(|(index, part)| Some((index, stem(part)?)))?;
    let mut ending = parts.split_off(index + 1);
    ending.retain(|part| !lists(NEUTRAL_ENDINGS, part));
    parts.pop();
    if ending.iter().any(|part| lists(ABOUT, part)) {
        return None;
    }
    let is_one_word = word.bytes().all(|byte| byte.is_ascii_alphabetic());
    if is_one_word && parts.is_empty() {
        parts.extend(previous_word(before));
    }
    let kind = kind_of(stem, &parts)?;
    let shouts = !word.contains(char::is_lowercase);
    Some(Name {
        before,
        word,
        after,
        kind: match kind {
            _ if ending.is_empty() => kind,
            Kind::Password | Kind::Token if shouts => Kind::Doubtful,
            _ => Kind::Vague,
        },
        is_mention: ending.is_empty()
            && (matches!(stem, Stem::Password | Stem::Token | Stem::Key)
                || kind == Kind::Token
                || word.starts_with("cred")),
    })
}

/// `qualifiers` are the words before the stem.
fn kind_of(stem: Stem, qualifiers: &[&str]) -> Option<Kind> {
    let follows = |list: &str| qualifiers.last().is_some_and(|last| lists(list, last));
    let kind = match stem {
        Stem::Key if follows(PLAIN_KEYS) => return None,
        Stem::Key if follows("secret") => Kind::Password,
        Stem::Key if follows(SECRET_KEYS) => Kind::Token,
        Stem::Key => Kind::Vague,
        Stem::Token if follows(PLAIN_TOKENS) => return None,
        Stem::Token => Kind::Token,
        Stem::Pass if follows(PLAIN_PASSES) => return None,
        Stem::Password | Stem::Pass => Kind::Password,
        Stem::Auth => Kind::Doubtful,
        Stem::Other(kind) => kind,
    };
    let is_in_doubt = matches!(kind, Kind::Password | Kind::Token)
        && qualifiers.iter().any(|word| lists(DOUBTS, word));
    Some(if is_in_doubt { Kind::Doubtful } else { kind })
}

fn previous_word(before: &str) -> Option<&str> {
    let before = tail(before.strip_suffix(' ')?, 24);
    before
        .rsplit(|c: char| !c.is_alphabetic())
        .next()
        .filter(|word| !word.is_empty())
}

pub(super) fn korean(text: &str, start: usize) -> Option<Name<'_>> {
    let (before, rest) = text.split_at(start);
    if !rest.starts_with(['비', '암', '패', '토', '시', '인', '키']) {
        return None;
    }
    let (name, mut kind) = KOREAN
        .into_iter()
        .find(|(name, _)| rest.starts_with(name))?;
    let (word, after) = rest.split_at(name.len());
    // 암호화 is encryption, and 키워드 and 키보드 are no keys.
    if after.starts_with(['화', '워', '보']) {
        return None;
    }
    if kind == Kind::Vague {
        let glued = tail(before, 24).rsplit(|c: char| !c.is_alphabetic()).next();
        let qualifier = previous_word(before).or(glued).unwrap_or_default();
        if lists(KOREAN_SECRET_KEYS, qualifier) || lists(SECRET_KEYS, qualifier) {
            kind = Kind::Token;
        } else if lists("공개 캐시 기본 외래 정렬", qualifier)
            || before.ends_with(char::is_alphabetic)
        {
            return None;
        }
    }
    Some(Name {
        before,
        word,
        after,
        kind,
        is_mention: true,
    })
}
