//! Finding a session by an ID, or by the start of one.

use app::{Error, ErrorCode, Result, Session, Shell, lines, text};
use serde_json::json;

use super::View;

const SHORTEST_PREFIX: usize = 8;
const UUID: &str = "________-____-____-____-____________";
const MAX_NAMED: usize = 8;

/// How the CLI names a session: by the agent's own ID.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SessionRef {
    pub id: String,
    pub provider: Option<String>,
}

impl From<&Session> for SessionRef {
    fn from(session: &Session) -> Self {
        Self {
            id: session.provider_session_id.clone(),
            provider: Some(session.provider.clone()),
        }
    }
}

impl SessionRef {
    fn fits(&self, session: &Session) -> bool {
        let provider = self.provider.as_ref();
        provider.is_none_or(|provider| *provider == session.provider)
    }
}

impl View<'_> {
    /// [`Session::short_id`] for the row `s`. A store that we have not written to lacks the index.
    pub(super) fn short_id_sql(&self) -> String {
        if self.layout.ours == 0 {
            return "NULL".to_owned();
        }
        let start = format!("substr(s.provider_session_id, 1, {SHORTEST_PREFIX})");
        let other =
            "SELECT 1 FROM sessions other WHERE other.id <> s.id AND other.provider_session_id";
        format!(
            "CASE WHEN s.provider_session_id LIKE '{UUID}' AND {start} NOT GLOB '*[^0-9a-f]*'
                 AND NOT EXISTS ({other} BETWEEN {start} AND {start} || '~') THEN {start}
               WHEN NOT EXISTS ({other} = s.provider_session_id) THEN s.provider_session_id END"
        )
    }

    pub fn get(&self, relay_id: &str) -> Result<Session> {
        self.try_get(relay_id)?.ok_or_else(|| not_found(relay_id))
    }

    pub fn try_find(&self, provider: &str, session_id: &str) -> Result<Option<Session>> {
        Ok(self
            .sessions(
                "WHERE provider = ? AND provider_session_id = ?",
                [provider, session_id],
            )?
            .pop())
    }

    /// By Agent Session ID, or else by the start of one that is a UUID.
    pub fn find(&self, target: &SessionRef) -> Result<Session> {
        let id = &target.id;
        let mut found = self.sessions("WHERE provider_session_id = ?", [id])?;
        let is_exact = !found.is_empty();
        found.retain(|session| target.fits(session));
        if found.len() > 1 {
            return Err(ambiguous(&mut found));
        }
        if let Some(session) = found.pop() {
            return Ok(session);
        }
        if !is_exact && let Some(session) = self.by_prefix("provider_session_id", "", target)? {
            return Ok(session);
        }
        let Some(session) = self.try_get(id)?.filter(|session| target.fits(session)) else {
            return Err(not_found(id));
        };
        let command = lines::show_command(&session, self.store.dir().normalized(), Shell::NATIVE);
        let message = text!(
            "{id} is a Relay ID; this command takes the Agent Session ID",
            "{id}은(는) Relay ID입니다. 이 명령에는 Agent Session ID가 필요합니다"
        );
        Err(Error::new(ErrorCode::SessionNotFound, message)
            .try_command(&command)
            .with_details(json!({
                "relayId": id,
                "providerSessionId": session.provider_session_id,
                "provider": session.provider,
                "command": command,
                "shell": Shell::NATIVE,
            })))
    }

    /// Like [`Self::find`], but a Relay ID will do too.
    pub fn find_by_either_id(&self, target: &SessionRef) -> Result<Session> {
        if let Some(session) = self.try_get(&target.id)?.filter(|it| target.fits(it)) {
            return Ok(session);
        }
        match self.find(target) {
            Err(error) if error.code == ErrorCode::SessionNotFound => {
                self.by_prefix("id", "ses_", target)?.ok_or(error)
            }
            found => found,
        }
    }

    /// The one session whose `column` is `lead` and a UUID, and starts with the given ID.
    fn by_prefix(&self, column: &str, lead: &str, target: &SessionRef) -> Result<Option<Session>> {
        let prefix = target.id.to_ascii_lowercase();
        let is_uuid_text = |text: &str| {
            let is_part = |byte: u8| byte.is_ascii_hexdigit() || byte == b'-';
            text.len() >= SHORTEST_PREFIX && text.bytes().all(is_part)
        };
        if !prefix.strip_prefix(lead).is_some_and(is_uuid_text) {
            return Ok(None);
        }
        // Two ranges, since an agent may write its UUIDs in capitals.
        let starts = |with: &str| format!("({column} > {with} AND {column} < {with} || '~')");
        let rest = format!(
            "WHERE ({} OR {}) AND {column} LIKE '{lead}{UUID}'
               AND +provider = coalesce(?2, provider) ORDER BY +updated_at DESC LIMIT {MAX_NAMED}",
            starts("?1"),
            starts("upper(?1)")
        );
        let mut found = self.sessions(&rest, (&prefix, &target.provider))?;
        match found.len() {
            0 | 1 => Ok(found.pop()),
            _ => Err(too_short(&target.id, &found)),
        }
    }
}

fn not_found(id: &str) -> Error {
    Error::new(
        ErrorCode::SessionNotFound,
        text!("No session has the ID {id}", "ID가 {id}인 세션이 없습니다"),
    )
    .try_command("relay list")
}

fn ambiguous(found: &mut [Session]) -> Error {
    found.sort_by(|a, b| a.provider.cmp(&b.provider));
    let providers: Vec<&str> = found
        .iter()
        .map(|session| session.provider.as_str())
        .collect();
    let (id, names) = (&found[0].provider_session_id, providers.join(", "));
    let message = text!(
        "The ID {id} exists under several providers ({names}); name one",
        "ID {id}이(가) 여러 제공자({names})에 있습니다. 하나를 지정하세요"
    );
    Error::new(ErrorCode::AmbiguousSessionId, message)
        .try_command(lines::command_on("show", &found[0], "", Shell::NATIVE))
        .with_details(json!({ "providers": providers }))
}

fn too_short(prefix: &str, found: &[Session]) -> Error {
    let ids: Vec<&str> = found
        .iter()
        .map(|it| it.provider_session_id.as_str())
        .collect();
    let list = ids.join(", ");
    let message = text!(
        "Several IDs start with {prefix}; give more of one: {list}",
        "{prefix}(으)로 시작하는 ID가 여러 개입니다. 더 길게 입력하세요: {list}"
    );
    Error::new(ErrorCode::AmbiguousSessionId, message)
        .try_command(lines::command_on("show", &found[0], "", Shell::NATIVE))
        .with_details(json!({ "providerSessionIds": ids }))
}
