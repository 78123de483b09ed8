//! Keys that their issuer marks with a prefix, and JSON Web Tokens.

use super::{JUDGED_BYTES, Span, has_digit, head, shapes, span_of, split_run};

/// Each prefix with the fewest characters that follow it. They are well under a whole key's length,
/// so that a key which lost its end is still masked.
pub(super) const PREFIXES: [(&str, usize); 78] = [
    ("sk-", 20), // OpenAI, Anthropic, OpenRouter, DeepSeek
    ("xai-", 20),
    ("gsk_", 20), // Groq
    ("pplx-", 20),
    ("hf_", 30),
    ("r8_", 30), // Replicate
    ("AIza", 20),
    ("ya29.", 20),
    ("GOCSPX-", 20),
    ("AKIA", 16),
    ("ASIA", 16),
    ("ghp_", 20),
    ("gho_", 20),
    ("ghu_", 20),
    ("ghs_", 20),
    ("ghr_", 20),
    ("github_pat_", 20),
    ("glpat-", 20),
    ("xoxb-", 20),
    ("xoxp-", 20),
    ("xoxa-", 20),
    ("xoxr-", 20),
    ("xoxs-", 20),
    ("xapp-", 20),
    ("sk_live_", 16),
    ("sk_test_", 16),
    ("rk_live_", 16),
    ("rk_test_", 16),
    ("whsec_", 20),
    ("live_sk_", 20), // Toss Payments
    ("test_sk_", 20),
    ("npm_", 30),
    ("pypi-", 40),
    ("dckr_pat_", 20),
    ("dop_v1_", 30), // DigitalOcean
    ("shpat_", 30),  // Shopify
    ("sbp_", 30),    // Supabase
    ("sb_secret_", 20),
    ("lin_api_", 30),
    ("ntn_", 30), // Notion
    ("SG.", 40),  // SendGrid
    ("AGE-SECRET-KEY-", 30),
    ("glrt-", 20), // GitLab
    ("gldt-", 20),
    ("glptt-", 20),
    ("glsa_", 30), // Grafana
    ("glc_", 30),
    ("xoxc-", 20),
    ("xoxe-", 20),
    ("shpss_", 30),
    ("shpca_", 30),
    ("doo_v1_", 30),
    ("sq0atp-", 20), // Square
    ("sq0csp-", 20),
    ("hvs.", 20), // Vault
    ("hvb.", 20),
    ("dp.pt.", 30), // Doppler
    ("dp.st.", 30),
    ("dapi", 32),    // Databricks
    ("pul-", 36),    // Pulumi
    ("PMAK-", 40),   // Postman
    ("NRAK-", 24),   // New Relic
    ("ATATT3", 30),  // Atlassian
    ("sntrys_", 30), // Sentry
    ("sntryu_", 30),
    ("pscale_tkn_", 30), // PlanetScale
    ("pscale_pw_", 30),
    ("rubygems_", 40),
    ("xkeysib-", 40), // Brevo
    ("tskey-", 20),   // Tailscale
    ("nfp_", 30),     // Netlify
    ("figd_", 30),    // Figma
    ("lsv2_", 30),    // LangSmith
    ("tvly-", 20),    // Tavily
    ("nvapi-", 30),
    ("pcsk_", 30),   // Pinecone
    ("secret_", 40), // Notion
    ("key-", 32),    // Mailgun
];
/// Prefixes that ordinary names have too, so that only a key of one piece counts.
const COMMON: [&str; 3] = ["secret_", "key-", "dapi"];

/// The first key in a word. It may follow another part of the word, as in `x-key.sk-…`.
pub(super) fn within(text: &str, word: Span) -> Option<Span> {
    let mut starts = word
        .clone()
        .filter(|start| *start == word.start || starts_part(&text[..*start]));
    let key = starts.find_map(|start| {
        let rest = &text[start..word.end];
        prefixed(rest, start == word.start).or_else(|| web_token(rest))
    });
    Some(span_of(text, key?))
}

/// In a URL, an escaped space or sign ends in a letter or a digit.
fn starts_part(before: &str) -> bool {
    before.ends_with(['_', '-', '.']) || before.ends_with("%20") || before.ends_with("%3D")
}

fn prefixed(word: &str, is_whole_word: bool) -> Option<&str> {
    let first = word.as_bytes()[0];
    let (prefix, shortest) = PREFIXES
        .iter()
        .find(|(prefix, _)| prefix.as_bytes()[0] == first && word.starts_with(prefix))?;
    let body = |rest| -> &str {
        let (body, _) = split_run(rest, |c| c != '.' || prefix.ends_with('.'));
        body.trim_end_matches('.')
    };
    let rest = &word[prefix.len()..];
    let start = body(head(rest, JUDGED_BYTES));
    let is_key = match COMMON.contains(prefix) {
        true => {
            is_whole_word
                && shapes::has_long_random_run(start)
                && start.chars().all(char::is_alphanumeric)
        }
        false => looks_generated(start),
    };
    (is_key && start.len() >= *shortest).then(|| &word[..prefix.len() + body(rest).len()])
}

/// Its signature may be cut off.
fn web_token(word: &str) -> Option<&str> {
    let (header, claims) = head(word.strip_prefix("eyJ")?, 2 * JUDGED_BYTES).split_once('.')?;
    (header.len() >= 8 && claims.starts_with("eyJ")).then(|| word.trim_end_matches('.'))
}

/// As opposed to a name made of words, such as `sk-learn-pipeline-example-2`.
fn looks_generated(body: &str) -> bool {
    let has_capital = |part: &str| part.bytes().any(|byte| byte.is_ascii_uppercase());
    body.split(['-', '_', '.'])
        .any(|part| part.len() >= 16 || (part.len() >= 8 && has_digit(part) && has_capital(part)))
}
