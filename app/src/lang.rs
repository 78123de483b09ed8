//! English and Korean. Every message is written as a pair where it is used, so a missing
//! translation does not compile.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lang {
    #[default]
    En,
    Ko,
}

impl Lang {
    /// Reads a tag or locale such as `ko`, `ko-KR` or `en_US.UTF-8`.
    pub fn from_tag(tag: &str) -> Option<Self> {
        let primary = tag.trim().split(['-', '_', '.', ',', ';']).next()?;
        [Self::En, Self::Ko]
            .into_iter()
            .find(|lang| primary.eq_ignore_ascii_case(lang.tag()))
    }

    pub fn tag(self) -> &'static str {
        self.pick("en", "ko")
    }

    pub fn pick<T>(self, en: T, ko: T) -> T {
        match self {
            Self::En => en,
            Self::Ko => ko,
        }
    }
}

/// A message made by code that does not know the reader's language.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    pub en: String,
    pub ko: String,
}

impl Text {
    pub fn get(&self, lang: Lang) -> &str {
        lang.pick(&self.en, &self.ko)
    }
}

/// Builds a [`Text`] from two format strings with inline arguments.
#[macro_export]
macro_rules! text {
    ($en:literal, $ko:literal $(,)?) => {
        $crate::Text {
            en: format!($en),
            ko: format!($ko),
        }
    };
}

/// Formats whichever of two strings is in the given language.
#[macro_export]
macro_rules! t {
    ($lang:expr, $en:literal, $ko:literal $(,)?) => {
        match $lang {
            $crate::Lang::En => format!($en),
            $crate::Lang::Ko => format!($ko),
        }
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_locales() {
        assert_eq!(Lang::from_tag("ko_KR.UTF-8"), Some(Lang::Ko));
        assert_eq!(Lang::from_tag("KO-kr"), Some(Lang::Ko));
        assert_eq!(Lang::from_tag("en"), Some(Lang::En));
        assert_eq!(Lang::from_tag("kok_IN"), None);
        assert_eq!(Lang::from_tag(""), None);
    }
}
