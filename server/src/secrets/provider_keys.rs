//! Keys that their issuer marks with a prefix.

use std::ops::Range;

use super::{has_digit, run_length};

/// Each prefix with the fewest characters that follow it. They are well under a whole key's length,
/// so that a key which lost its end is still masked.
pub(super) const PREFIXES: [(&str, usize); 42] = [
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
];

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for (prefix, shortest) in PREFIXES {
        let in_key = |c: char| {
            c.is_ascii_alphanumeric() || "_-".contains(c) || (c == '.' && prefix.ends_with('.'))
        };
        let mut looked_until = 0;
        for start in memchr::memmem::find_iter(text.as_bytes(), prefix) {
            if start < looked_until || !starts_word(&text[..start]) {
                continue;
            }
            let rest = &text[start + prefix.len()..];
            let body = rest[..run_length(rest, in_key)].trim_end_matches('.');
            looked_until = start + prefix.len() + body.len();
            if body.len() >= shortest && looks_generated(body) {
                spans.push(start..looked_until);
            }
        }
    }
    spans
}

/// In JSON and in URLs, an escaped line break or space ends in a letter or a digit.
fn starts_word(before: &str) -> bool {
    !before.ends_with(|c: char| c.is_ascii_alphanumeric())
        || ["\\n", "\\t", "%20", "%3D"]
            .iter()
            .any(|escape| before.ends_with(escape))
}

/// As opposed to a name made of words, such as `sk-learn-pipeline-example-2`.
fn looks_generated(body: &str) -> bool {
    let has_capital = |part: &str| part.bytes().any(|byte| byte.is_ascii_uppercase());
    body.split(['-', '_', '.'])
        .any(|part| part.len() >= 16 || (part.len() >= 8 && has_digit(part) && has_capital(part)))
}
