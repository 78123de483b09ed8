//! Tells a usage limit from throttling and overload, for agents that pass on any provider's error.

use crate::facts::Turn;

const ABOUT_A_LIMIT: &str = "quota|rate limit|rate_limit|ratelimit|usage limit|usage_limit|usagelimit\
    |limit reached|hit your limit|exhausted|billing|credit|balance|budget|spending cap|spend cap|429|402";
/// These outrank all that follows, since a spent plan also says to try again.
const LASTS: &str = "usage limit|usage_limit|usagelimit|insufficient_quota\
    | hour| day|perday|per-day|daily|weekly|monthly";
const AHEAD_OF_A_WAIT: [&str; 4] = ["retry in ", "retry after ", "reset in ", "reset after "];
/// Gemini CLI draws the line here too.
const LONGEST_THROTTLE_SECONDS: f64 = 300.0;
const RESETS: &str = "will reset|resets |reset at";
const PASSES_SOON: &str = "per min|perminute|per-min|per second|(tpm)|(rpm)|try again in|too many requests\
    |overloaded|capacity|high demand|throttl|concurren|allocated quota";
/// Limits that are not the account's.
const OF_ANOTHER_KIND: &str =
    "not your usage limit|context limit|token limit reached|context_length";

/// A refusal for rate or quota that says no more counts as the usage limit.
pub fn turn_after(status: Option<i64>, text: &str) -> Turn {
    let text = text.to_lowercase();
    let says = |signs: &str| signs.split('|').any(|sign| has_sign(&text, sign));
    let is_limit = match status {
        Some(500..) => false,
        Some(402 | 429) => true,
        _ => says(ABOUT_A_LIMIT),
    };
    let passes_soon = names_short_wait(&text) || (says(PASSES_SOON) && !says(RESETS));
    match is_limit && !says(OF_ANOTHER_KIND) && (says(LASTS) || !passes_soon) {
        true => Turn::Limit { resets_at: None },
        false => Turn::Interrupted,
    }
}

/// Such as "retry in 23.4s", but not "reset after 2h5m10s".
fn names_short_wait(text: &str) -> bool {
    let seconds = |opening: &&str| {
        let (_, wait) = text.split_once(opening)?;
        let (number, unit) = wait.split_at(wait.find(char::is_alphabetic)?);
        let number: f64 = number.trim().parse().ok()?;
        match unit.as_bytes() {
            [b'm', b's', ..] => Some(number / 1000.0),
            [b's', ..] => Some(number),
            _ => None,
        }
    };
    let mut waits = AHEAD_OF_A_WAIT.iter().filter_map(seconds);
    waits.any(|wait| wait <= LONGEST_THROTTLE_SECONDS)
}

/// A status counts only on its own, not inside a request's ID or a count of tokens.
fn has_sign(text: &str, sign: &str) -> bool {
    match sign.parse::<u16>() {
        Ok(_) => text
            .split(|character: char| !character.is_alphanumeric())
            .any(|word| word == sign),
        Err(_) => text.contains(sign),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_a_spent_account_from_a_busy_service() {
        for (status, text, is_limit) in [
            (Some(429), "", true),
            (Some(402), "Payment Required", true),
            (None, "rate_limit", true),
            (
                None,
                "429: Quota exceeded. It will reset in one hour.",
                true,
            ),
            (
                None,
                "You have hit your usage limit. Try again in ~120 min.",
                true,
            ),
            (
                Some(429),
                "You've hit a rate limit. Please try again in 2 hours.",
                true,
            ),
            (
                Some(429),
                "Rate limit reached on tokens per day (TPD). Try again in 9m.",
                true,
            ),
            (Some(400), "Your credit balance is too low", true),
            (
                Some(429),
                "Rate limit reached on tokens per min (TPM). See /account/billing.",
                false,
            ),
            (
                Some(429),
                "Quota exceeded, check your billing: RequestsPerMinute",
                false,
            ),
            (Some(429), "Rate limited. Please try again in 20s.", false),
            (None, "Quota exceeded. Please retry in 23.4s.", false),
            (None, "Quota exceeded. Please retry in 850ms.", false),
            (None, "Quota exceeded. Suggested retry after 7200s.", true),
            (
                None,
                "Exhausted your capacity. Your quota will reset after 5s.",
                false,
            ),
            (
                None,
                "Exhausted your capacity. Your quota will reset after 2h5m10s.",
                true,
            ),
            (
                Some(400),
                "Your project has exceeded its spending cap.",
                true,
            ),
            (None, "429 Too Many Requests", false),
            (Some(503), "Resource exhausted", false),
            (None, "529 Overloaded", false),
            (None, "Context limit reached", false),
            (None, "Request req_4291 failed: 14290 tokens", false),
            (Some(401), "Invalid key", false),
        ] {
            assert_eq!(
                turn_after(status, text) != Turn::Interrupted,
                is_limit,
                "{text}"
            );
        }
    }
}
