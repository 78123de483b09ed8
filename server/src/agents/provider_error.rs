//! Tells a usage limit from throttling and overload in any provider's error, and when it lifts.

mod reset;

use chrono::{DateTime, TimeDelta, Utc};

use crate::facts::Turn;

const ABOUT_A_RATE: &str = "rate limit|rate_limit|ratelimit|rate-limit|exhausted|429";
const ABOUT_AN_ALLOWANCE: &str =
    "quota|limit reached|hit your limit|key limit|billing|credit|balance|budget|402";
/// These outrank a short wait, since a spent plan also says to try again.
const IS_SPENT: &str = "usage limit|usage_limit|usagelimit|insufficient_quota|spend limit|spend_limit\
    |spending limit|spending cap|spend cap|out of extra usage|out of usage|session limit|weekly limit\
    |使用上限|余额不足";
const LASTS: &str =
    " hour|-hour| day|perday|per-day|daily|weekly|monthly|per week|per month|this month";
/// Gemini CLI draws the line here too.
const LONGEST_THROTTLE: TimeDelta = TimeDelta::minutes(5);
const RESETS: &str = "will reset|resets |reset at";
const BY_THE_MINUTE: &str = "per min|perminute|per-min|per second|(tpm)|(rpm)";
const PASSES_SOON: &str = "try again in\
    |overloaded|capacity|high demand|throttl|concurren|allocated quota";
/// These also stand in the error of an account that has run out.
const MAY_PASS_SOON: &str = "too many requests|temporarily|shortly|few seconds|a moment|slow down";
const HAS_RUN_OUT: &str =
    "current quota|quota exceeded|key limit|billing|credit|balance|budget|402";
/// Limits that are not the account's.
const OF_ANOTHER_KIND: &str = "not your usage limit|context limit|token limit reached|context_length\
    |budget_tokens|thinking budget|thinking_budget|load balancer";

/// A provider's error, as an agent passes it on.
pub struct ProviderError {
    status: Option<i64>,
    /// In lower case.
    text: String,
    resets_at: Option<DateTime<Utc>>,
    /// Whether that is within minutes.
    is_brief: bool,
}

/// [`ProviderError::turn`], for an error that has only just happened.
pub fn turn_after(status: Option<i64>, text: &str) -> Turn {
    ProviderError::new(status, text, Some(Utc::now())).turn()
}

impl ProviderError {
    /// Without `said_at`, only the length of a wait is of use.
    pub fn new(status: Option<i64>, text: &str, said_at: Option<DateTime<Utc>>) -> Self {
        let from = said_at.unwrap_or_else(Utc::now);
        let resets_at = reset::time_in(text, from);
        Self {
            status,
            text: text.to_lowercase(),
            resets_at: said_at.and(resets_at),
            is_brief: resets_at.is_some_and(|time| time - from <= LONGEST_THROTTLE),
        }
    }

    /// A refusal for rate or quota that says no more counts as the usage limit.
    pub fn turn(&self) -> Turn {
        match self.is_spent() || (self.is_refusal() && !self.passes_soon()) {
            true => self.limit(),
            false => Turn::Interrupted,
        }
    }

    /// Whether it says itself that more is spent than the minute's share.
    pub fn is_spent(&self) -> bool {
        let has_long_wait = self.resets_at.is_some() && !self.is_brief;
        let is_allowance = self.status == Some(402) || self.says(ABOUT_AN_ALLOWANCE);
        self.is_refusal()
            && (has_long_wait
                || self.says(IS_SPENT)
                || self.says(LASTS)
                || (is_allowance && !self.passes_soon()))
    }

    /// For an error that is known to be a limit. A day's quota may come with a wait of seconds.
    pub fn limit(&self) -> Turn {
        let is_reset = |_: &DateTime<Utc>| !self.is_brief || !self.says("retry");
        Turn::Limit {
            resets_at: self.resets_at.filter(is_reset).map(Into::into),
        }
    }

    /// Whether it names a short wait, or a rate by the minute or the second.
    pub fn is_throttling(&self) -> bool {
        self.is_brief || self.says(BY_THE_MINUTE)
    }

    fn is_refusal(&self) -> bool {
        let signs = [ABOUT_A_RATE, ABOUT_AN_ALLOWANCE, IS_SPENT];
        let is_about_a_limit = match self.status {
            Some(500..) => false,
            Some(402 | 429) => true,
            _ => signs.iter().any(|signs| self.says(signs)),
        };
        is_about_a_limit && !self.says(OF_ANOTHER_KIND)
    }

    fn passes_soon(&self) -> bool {
        let is_busy =
            self.says(PASSES_SOON) || (self.says(MAY_PASS_SOON) && !self.says(HAS_RUN_OUT));
        self.is_brief || ((self.is_throttling() || is_busy) && !self.says(RESETS))
    }

    fn says(&self, signs: &str) -> bool {
        signs.split('|').any(|sign| has_sign(&self.text, sign))
    }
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
            (None, "429 Too Many Requests: quota exceeded", true),
            (None, "429 Too Many Requests: low balance", true),
            (None, "429 Too Many Requests: Rate limit reached", false),
            (None, "402 Insufficient balance. Retry shortly.", true),
            (None, "403 Key limit exceeded", true),
            (None, "429: temporarily rate-limited upstream", false),
            (None, "429 Rate limit exceeded, slow down", false),
            (Some(503), "Resource exhausted", false),
            (None, "529 Overloaded", false),
            (None, "Context limit reached", false),
            (None, "Request req_4291 failed: 14290 tokens", false),
            (Some(401), "Invalid key", false),
            (
                Some(429),
                "Too many requests. Try again in 45 minutes.",
                true,
            ),
            (
                Some(429),
                "Too many requests. Try again in 2 minutes.",
                false,
            ),
            (Some(400), "Your team has reached its spend limit.", true),
            (Some(400), "thinking.budget_tokens is too low", false),
        ] {
            assert_eq!(
                turn_after(status, text) != Turn::Interrupted,
                is_limit,
                "{text}"
            );
        }
    }
}
