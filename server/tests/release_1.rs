//! All that `app` and `server` exported in release 1, at its path and with its signature. If this
//! stops compiling, leave a hidden alias where the item was. Never edit it to follow a change.

// The types are written out as release 1 had them.
#![allow(clippy::type_complexity)]

use std::borrow::Cow;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Instant;

use app::api::{Chain, Detail, Facets, Handoff, History, List, Paging};
use app::clues::{Failure, Todo};
use app::session::{Brief, Git, Update};
use app::{
    Agent, AgentKind, Clues, Error, Lang, Result, Session, Shell, State, Status, Text, Timestamp,
};
use axum::Router;
use chrono::{DateTime, Utc};
use jsonc_parser::ParseOptions;
use serde_json::Value;
use server::capture::{Fact, Notebook};
use server::store::{Filter, View};
use server::web::assets::Assets;
use server::{Config, DataDir, Store};
use tokio::net::TcpListener;

type Served = std::pin::Pin<Box<dyn Future<Output = std::io::Result<()>>>>;

macro_rules! fields {
    ($owner:ty { $($field:ident: $type:ty),* }) => {
        const _: fn($owner) = |_it| { $(let _: &$type = &_it.$field;)* };
    };
}

macro_rules! variants {
    ($owner:ident: $($variant:ident $(($value:ty))? $({ $($field:ident: $type:ty),* })?),*) => {
        $(const _: fn($($value)? $($($type),*)?) -> $owner = variants!(@make $owner::$variant $(($value))? $({ $($field),* })?);)*
    };
    (@make $owner:ident::$variant:ident) => { || $owner::$variant };
    (@make $owner:ident::$variant:ident ($value:ty)) => { $owner::$variant };
    (@make $owner:ident::$variant:ident { $($field:ident),* }) => { |$($field),*| $owner::$variant { $($field),* } };
}

const _: () = {
    use app::agents::{AGENTS, Agent, AgentKind, FolderOverride, HookEvent};
    variants!(AgentKind: Claude, Codex, Grok, Gemini, Cursor);
    fields!(Agent { kind: AgentKind, alias: &'static str, name: &'static str, provider: &'static str, agent: &'static str, id_variable: &'static str, program: &'static str, resume_args: &'static [&'static str], prompt_args: &'static [&'static str], folder: &'static str, folder_override: FolderOverride, hook_file: &'static str, hook_events: &'static [HookEvent] });
    variants!(FolderOverride: None, Folder(&'static str), Home(&'static str));
    fields!(HookEvent { name: &'static str, matcher: Option<&'static str>, timeout: u32, ends: bool });
    const _: fn(AgentKind) -> &'static Agent = AgentKind::agent;
    const _: fn(&str) -> Option<&'static Agent> = Agent::by_alias;
    const _: fn(&str, &str) -> Option<&'static Agent> = Agent::of;
    const _: for<'a> fn(&str, &'a str) -> &'a str = Agent::label;
    const _: fn() -> &'static [Agent] = || &AGENTS;
};

const _: () = {
    use app::api::{
        Chain, ChainItem, Detail, Facet, Facets, Handoff, History, List, Page, Paging,
        SCHEMA_VERSION, to_ascii_json, to_json, versioned_json,
    };
    const _: u32 = SCHEMA_VERSION;
    fields!(Paging {
        limit: u32,
        offset: u64
    });
    const _: u32 = Paging::MAX_LIMIT;
    const _: fn(u32) -> Paging = Paging::first;
    const _: fn(Paging, u64) -> Page = Paging::of;
    fields!(Page {
        limit: u32,
        offset: u64,
        total: u64
    });
    fields!(List<Session> { items: Vec<Session>, page: Page });
    fields!(Detail { session: Session, parent_session: Option<Brief>, children: Vec<Brief>, children_page: Page, clues: Clues });
    fields!(ChainItem { brief: Brief, pinned: bool, created_at: Timestamp, updated_at: Timestamp, ended_at: Option<Timestamp>, parent_session_id: Option<String>, depth: u32, current: bool });
    fields!(Chain { items: Vec<ChainItem>, truncated: bool });
    fields!(Handoff {
        session_id: String,
        markdown: String
    });
    fields!(Facets { providers: Vec<Facet>, agents: Vec<Facet>, projects: Vec<Facet> });
    fields!(Facet {
        value: String,
        count: u64
    });
    const _: fn(&Page) -> String = to_json;
    const _: fn(&Page) -> String = to_ascii_json;
    const _: fn(&Page) -> String = versioned_json;
    const _: fn(History) -> List<Update> = |history| history;
};

const _: () = {
    use app::clues::{CUT_MARK, Clues, Failure, Todo};
    const _: &str = CUT_MARK;
    fields!(Clues { first_request: Option<String>, recent_requests: Vec<String>, last_answer: Option<String>, files: Vec<String>, todos: Vec<Todo>, last_failure: Option<Failure>, transcript_path: Option<String>, truncated: bool });
    const _: fn(&Clues) -> bool = Clues::is_empty;
    const _: fn(&Clues) -> Option<&str> = Clues::last_request;
    fields!(Todo { text: String, in_progress: bool, id: Option<String> });
    fields!(Failure { command: String, exit_code: Option<i64>, output: String });
};

const _: () = {
    use app::error::{Error, ErrorCode, ErrorFields, Result};
    variants!(ErrorCode: InvalidArgument, InvalidConfig, Forbidden, MethodNotAllowed, NotFound, InternalError, SessionNotFound, AmbiguousSessionId, SessionExists, ParentConflict, SessionLinked, DbBusy, SchemaMismatch, StorageError, PortInUse, ServerStartFailed, ServerForeign, ServerLegacy, ServerStopFailed, AgentStartFailed);
    const _: fn(ErrorCode) -> u8 = ErrorCode::exit_status;
    const _: fn(ErrorCode) -> u16 = ErrorCode::http_status;
    fields!(ErrorFields { code: ErrorCode, message: Text, hint: Option<Text>, details: Option<Value> });
    const _: fn(ErrorCode, Text) -> Error = Error::new;
    const _: fn(Text) -> Error = Error::invalid;
    const _: fn(Error, Text) -> Error = Error::with_hint;
    const _: fn(Error, Value) -> Error = Error::with_details;
    const _: fn(&Error, Lang) -> String = Error::to_json;
    const _: fn(&Path, u8) -> Error = Error::file;
    const _: fn(Error, u8) -> Error = Error::try_command;
    const _: fn(&Error) -> &ErrorFields = |error| error;
    const _: fn(Result<u8>) -> std::result::Result<u8, Error> = |result| result;
};

const _: () = {
    use app::lang::{Lang, Text};
    variants!(Lang: En, Ko);
    const _: fn(&str) -> Option<Lang> = Lang::from_tag;
    const _: fn(Lang) -> &'static str = Lang::tag;
    const _: fn(Lang, u8, u8) -> u8 = Lang::pick;
    fields!(Text {
        en: String,
        ko: String
    });
    const _: fn(&Text, Lang) -> &str = Text::get;
    const _: fn() -> Text = || app::text!("en", "ko");
    const _: fn(Lang) -> String = |lang| app::t!(lang, "en", "ko");
};

const _: () = {
    use app::{AGENTS, ErrorCode, VERSION};
    const _: &str = VERSION;
    const _: fn() -> &'static [Agent] = || &AGENTS;
    const _: ErrorCode = ErrorCode::NotFound;
};

const _: () = {
    use app::lines::{
        CONTEXT_OPENINGS, command_on, context_line, pass_command, resume_command, show_command,
    };
    const _: fn(&str, &Session, &str, Shell) -> String = command_on;
    const _: fn(&Session, &str, Shell) -> String = show_command;
    const _: [&str; 2] = CONTEXT_OPENINGS;
    const _: fn(&Session, &str, Shell, Lang) -> String = context_line;
    const _: fn(&Session, Shell) -> Option<String> = resume_command;
    const _: fn(&Agent, &Session, Shell) -> String = pass_command;
};

const _: () = {
    use app::session::{
        AUTOMATIC_SUMMARY, Brief, Compaction, Git, Session, State, Status, Update, folder_name,
        summary_label,
    };
    const _: &str = AUTOMATIC_SUMMARY;
    const _: fn(&str, Lang) -> &str = summary_label;
    const _: fn(&str) -> &str = folder_name;
    fields!(Session { id: String, provider: String, agent: String, provider_session_id: String, session_name: Option<String>, model: Option<String>, working_directory: String, summary: String, parent_session_id: Option<String>, created_at: Timestamp, updated_at: Timestamp, ended_at: Option<Timestamp>, end_reason: Option<String>, status: Option<Status>, pinned: bool, git: Option<Git>, compaction: Option<Compaction>, title: Option<String>, project: String, state: State, limit_resets_at: Option<Timestamp>, taken_up: bool, last_clue: Option<String>, matched_line: Option<String> });
    const _: fn(&Session) -> Option<&'static Agent> = Session::known_agent;
    const _: fn(&Session) -> &str = Session::agent_label;
    const _: fn(&Session) -> &str = Session::project_name;
    const _: fn(&Session) -> Option<&str> = Session::note;
    const _: fn(&Session) -> &str = Session::display_name;
    const _: fn(&Session, Lang) -> &str = Session::headline;
    const _: fn(&Session) -> bool = Session::is_waiting;
    variants!(State: Active, Limit, Interrupted, Ended, Silent);
    const _: [State; 5] = State::ALL;
    const _: fn(State) -> &'static str = State::as_str;
    const _: fn(&str) -> Option<State> = State::parse;
    const _: fn(State, Lang) -> &'static str = State::label;
    const _: fn(State) -> bool = State::is_cut_short;
    variants!(Status: Working, Blocked, Handoff, Done);
    const _: [Status; 4] = Status::ALL;
    const _: fn(Status) -> &'static str = Status::as_str;
    const _: fn(&str) -> Option<Status> = Status::parse;
    const _: fn(Status, Lang) -> &'static str = Status::label;
    fields!(Git { branch: Option<String>, commit: Option<String>, dirty: Option<u32>, at: Timestamp });
    fields!(Compaction { count: u32, last_at: Timestamp, trigger: Option<String> });
    fields!(Brief { id: String, provider: String, provider_session_id: String, session_name: Option<String>, summary: String, agent: String, status: Option<Status>, state: State, display_name: String });
    fields!(Update { id: String, session_id: String, sequence: u32, summary: String, created_at: Timestamp, status: Option<Status> });
};

const _: () = {
    use app::shell::Shell;
    variants!(Shell: PowerShell, Bash);
    const _: Shell = Shell::NATIVE;
    const _: fn(Shell) -> &'static str = Shell::as_str;
    const _: fn(&str) -> Option<Shell> = Shell::parse;
    const _: fn(Shell, &str) -> String = Shell::quote;
    const _: fn(Shell, &str) -> String = Shell::word;
};

const _: () = {
    use app::time::{Timestamp, ago};
    const _: fn(&Timestamp) -> &str = Timestamp::as_str;
    const _: fn(&Timestamp) -> Option<DateTime<Utc>> = Timestamp::datetime;
    const _: fn(i64, Lang) -> String = ago;
    const _: fn(String) -> Timestamp = Timestamp;
};

const _: () = {
    use app::ui::{Boot, Content, Dossier, document};
    fields!(Boot { lang: Lang, shell: Shell, data_directory: String, database_path: String, assets: String, has_wasm: bool, now_millis: i64, utc_offset_minutes: i32, opened: Option<String>, content: std::result::Result<Content, String> });
    fields!(Content { list: List<Session>, facets: Facets, selected: Option<Dossier> });
    fields!(Dossier {
        detail: Detail,
        history: History,
        chain: Chain
    });
    const _: fn(Boot) = |boot| drop(document(boot));
};

const _: () = {
    use server::config::Config;
    fields!(Config { web_port: u16, retention_days: u32, language: Option<Lang>, capture: bool, context: bool, ignore: Vec<String> });
    const _: fn(&DataDir, Option<&Path>) -> Result<Config> = Config::load;
    const _: fn(&Config, &str) -> bool = Config::ignores;
};

const _: () = {
    use server::data_dir::{DataDir, create_private_folder, private_file};
    fields!(DataDir {});
    const _: fn(&str, &str) -> Result<DataDir> = DataDir::new;
    const _: fn(&DataDir) -> &str = DataDir::normalized;
    const _: fn(&DataDir) -> &Path = DataDir::path;
    const _: fn(&DataDir) -> PathBuf = DataDir::database;
    const _: fn(&DataDir) -> PathBuf = DataDir::wal;
    const _: fn(&DataDir) -> PathBuf = DataDir::config;
    const _: fn(&DataDir) -> PathBuf = DataDir::spool;
    const _: fn(&DataDir) -> PathBuf = DataDir::hook_log;
    const _: fn(&DataDir) -> std::io::Result<()> = DataDir::create;
    const _: fn(&Path) -> std::io::Result<()> = create_private_folder;
    const _: fn() -> std::fs::OpenOptions = private_file;
};

const _: () = {
    use server::git::Place;
    fields!(Place {
        project: String,
        worktree: String
    });
    const _: fn(&str) -> Place = Place::of;
    const _: fn(&Place, Timestamp) -> Option<Git> = Place::head;
    const _: fn(&Place, Timestamp) -> Option<Git> = Place::status;
};

const _: () = {
    use server::input::{
        MAX_NAME, MAX_PATH, MAX_SESSION_ID, MAX_SLUG, MAX_SUMMARY, alias, line, not_one_of, number,
        optional, paging, query, session_id, short_text, slug, state, status, summary,
    };
    const _: usize = MAX_SLUG;
    const _: usize = MAX_SESSION_ID;
    const _: usize = MAX_NAME;
    const _: usize = MAX_SUMMARY;
    const _: usize = MAX_PATH;
    const _: fn(&str, &str, usize) -> Result<String> = line;
    const _: fn(&str, &str) -> Result<String> = summary;
    const _: fn(&str, &str) -> Result<String> = session_id;
    const _: fn(&str, &str) -> Result<String> = short_text;
    const _: fn(&str, &str) -> Result<String> = query;
    const _: fn(&str, &str) -> Result<String> = slug;
    const _: fn(&str, &str, u64, u64) -> Result<u64> = number;
    const _: fn(&str, Option<&str>, Option<&str>) -> Result<Paging> = paging;
    const _: fn(&str, &str) -> Result<Status> = status;
    const _: fn(&str, &str) -> Result<State> = state;
    const _: fn(&str, &str) -> Result<&'static Agent> = alias;
    const _: fn(&str, &str, &[&str]) -> Error = not_one_of;
    const _: fn() -> Result<Option<String>> = || optional("", None, slug);
};

const _: () = {
    use server::jsonc::options;
    const _: fn() -> ParseOptions = options;
};

const _: () = {
    use server::paths::{
        below, existing_folder, filter, from_native, normalize, normalize_any, not_absolute, real,
        resolve,
    };
    const _: fn(&str) -> Option<String> = normalize;
    const _: fn(&str) -> Option<String> = normalize_any;
    const _: fn(&Path) -> Option<String> = from_native;
    const _: fn(&str) -> String = real;
    const _: fn(&str, &str) -> String = resolve;
    const _: for<'a> fn(&str, &'a str) -> Option<&'a str> = below;
    const _: fn(&str, &str) -> Result<String> = filter;
    const _: fn(&str, &str) -> Result<String> = existing_folder;
    const _: fn(&str, &str) -> Error = not_absolute;
};

const _: () = {
    use server::scan::{Tally, Transcript, find, run};
    fields!(Transcript {});
    fields!(Tally {
        transcripts: usize,
        added: usize,
        updated: usize,
        skipped: usize
    });
    const _: fn(fn(&Agent) -> PathBuf, DateTime<Utc>) -> Vec<Transcript> = find;
    const _: fn(&Store, &[Transcript], DateTime<Utc>, fn()) -> Result<Tally> = run;
};

const _: () = {
    use server::capture::clip::{head, head_bytes, one_line, tail};
    const _: fn(&str, usize) -> String = head;
    const _: fn(&str, usize) -> String = tail;
    const _: fn(&str, usize) -> String = head_bytes;
    const _: fn(&str, usize) -> String = one_line;
};

const _: () = {
    use server::capture::{Fact, MAX_CLUE_BYTES, Notebook, TodoState, Turn};
    const _: usize = MAX_CLUE_BYTES;
    fields!(Notebook { clues: Clues, given_title: Option<String>, inherited_title: Option<String>, turn: Option<Turn>, awaits_answer: bool, kept_todos: bool, passed_commands: Vec<String>, models: Vec<String> });
    const _: fn(&mut Notebook, Fact, &str, &str) = Notebook::apply;
    const _: fn(&mut Notebook) = Notebook::fit;
    const _: fn(&Notebook) -> bool = Notebook::shows_work;
    const _: fn(&Notebook) -> Option<String> = Notebook::title;
    const _: fn(&Notebook) -> Option<String> = Notebook::last_clue;
    const _: fn(&Notebook, Option<&str>) -> Option<String> = Notebook::model_list;
    const _: fn(&Notebook, &str) -> bool = Notebook::has_passed;
    variants!(Fact: Request(String), Answer(String), Edited(String), Todos(Vec<Todo>), TodoChanged { id: String, text: Option<String>, state: Option<TodoState> }, CommandFailed(Failure), CommandPassed(String), Title(String), Model(String), Turn(Turn));
    variants!(TodoState: Pending, InProgress, Closed);
    const _: fn(&str) -> TodoState = TodoState::parse;
    variants!(Turn: Open, Finished, Interrupted, Limit { resets_at: Option<Timestamp> });
    const _: fn(Fact) -> Fact = Fact::sanitized;
};

const _: () = {
    use server::capture::commands::outcome;
    const _: fn(String, i64, fn() -> String) -> Option<Fact> = outcome;
};

const _: () = {
    use server::capture::prompt::{
        HOST_TAGS, named_agent, only_says_go_on, own_words, pass_prompt, passed_session,
    };
    const _: [&str; 17] = HOST_TAGS;
    const _: fn(&str) -> String = pass_prompt;
    const _: fn(&str) -> Option<&str> = passed_session;
    const _: fn(&str) -> Option<String> = own_words;
    const _: fn(&str) -> bool = only_says_go_on;
    const _: fn(&str) -> Option<&'static Agent> = named_agent;
};

const _: () = {
    use server::capture::tools::{exit_report, grok_output, patched_files, task_change, todo_list};
    const _: fn(&Value) -> Vec<Fact> = todo_list;
    const _: fn(&Value, &Value) -> Option<Fact> = task_change;
    const _: fn(&str) -> Option<(i64, &str)> = exit_report;
    const _: fn(&str, i64) -> &str = grok_output;
    const _: fn(&str) -> Vec<&str> = |patch| patched_files(patch).collect();
};

const _: () = {
    use server::demo::fill;
    const _: fn(&Store, Lang) -> Result<()> = fill;
};

const _: () = {
    use server::handoff::{Options, handoff};
    fields!(Options { lang: Lang, shell: Shell, notes: u32, git_now: Option<Git> });
    const _: fn(Lang) -> Options = Options::new;
    const _: fn(&View<'_>, &Session, &Options) -> Result<Handoff> = handoff;
};

const _: () = {
    use server::handoff::quoting::{block, inert, inline};
    const _: fn(&str) -> String = inert;
    const _: fn(&str, usize) -> String = inline;
    const _: fn(&str) -> String = block;
};

const _: () = {
    use server::hook::log::{Entry, append, entries};
    fields!(Entry {
        at: Timestamp,
        source: String,
        message: String
    });
    const _: fn(&DataDir, &str, &str) = append;
    const _: fn(&DataDir) -> Vec<Entry> = entries;
};

const _: () = {
    use server::hook::{Call, run};
    fields!(Call { agent: AgentKind, event: Option<&'static str>, cwd: Option<String>, launch_folder: Option<String>, id_variables: Vec<(AgentKind, String)>, run_by_grok: bool, names_store: bool, lang: Lang });
    const _: fn(AgentKind, Lang) -> Call = Call::new;
    const _: fn(&Store, &Call, &Value) -> Result<Value> = run;
};

const _: () = {
    use server::hook::payload::{MAX_BYTES, read};
    const _: u64 = MAX_BYTES;
    const _: fn(File) -> Result<Value> = read;
};

const _: () = {
    use server::secrets::mask;
    const _: fn(&str) -> Cow<'_, str> = mask;
};

const _: () = {
    use server::store::{
        Change, Deletion, Filter, Layout, Merged, NewSession, Owed, Progress, Record, SessionRef,
        Store, View, Watcher, Writer, fold,
    };
    const _: fn(&View<'static>, &Session, usize) -> Result<Vec<Session>> = View::ancestors;
    const _: fn(&View<'static>, &str, &str) -> Result<bool> = View::descends_from;
    const _: fn(&View<'static>, &str, &str) -> Result<Option<Session>> = View::latest_successor;
    const _: fn(&View<'static>, &Session) -> Result<Chain> = View::chain;
    fields!(Filter { provider: Option<String>, agent: Option<String>, cwd: Option<String>, query: Option<String>, words: Option<String>, project: Option<String>, worktree_first: Option<String>, state: Option<State>, status: Option<Status>, pinned: Option<bool> });
    const _: fn(&View<'static>, &Filter, Paging) -> Result<List<Session>> = View::list;
    const _: fn(&View<'static>, &Filter) -> Result<Vec<String>> = View::ids;
    const _: fn(&View<'static>, &Agent, Option<&str>) -> Result<Session> = View::latest;
    const _: fn(&View<'static>) -> Result<Facets> = View::facets;
    variants!(Merged: Added, Updated, Unchanged);
    fields!(Store {});
    const _: fn(DataDir, Config) -> Store = Store::new;
    const _: fn(Store, DateTime<Utc>) -> Store = Store::at;
    const _: fn(Store, Instant) -> Store = Store::for_hook;
    const _: fn(Store) -> Store = Store::pooled;
    const _: fn(&Store) -> &DataDir = Store::dir;
    const _: fn(&Store) -> &Config = Store::config;
    const _: fn(&Store) -> DateTime<Utc> = Store::now;
    fields!(NewSession { provider: String, agent: String, session_id: String, summary: String, name: Option<String>, model: Option<String>, status: Option<Status>, git: Option<Git> });
    fields!(Change { summary: Option<String>, name: Option<String>, model: Option<String>, status: Option<Status>, git: Option<Git> });
    const _: fn(&Writer<'static>, NewSession, &str) -> Result<Session> = Writer::record_session;
    const _: fn(&Writer<'static>, &SessionRef, Change) -> Result<Session> = Writer::update;
    const _: fn(
        &Writer<'static>,
        &SessionRef,
        NewSession,
        Option<&str>,
    ) -> Result<(Session, Session)> = Writer::continue_session;
    const _: fn(&Writer<'static>, &SessionRef, bool) -> Result<Session> = Writer::set_pinned;
    const _: fn(&View<'static>, &str, &str, &[&str], usize) -> Result<Vec<Session>> =
        View::recent_work;
    const _: fn(&View<'static>, &str, &[&str]) -> Result<Session> = View::latest_work;
    const _: fn(
        &View<'static>,
        &str,
        &str,
        &Timestamp,
        Option<&str>,
        &str,
    ) -> Result<Vec<Session>> = View::candidates;
    const _: fn(&Writer<'static>, &str) -> Result<()> = Writer::adopt_older_rows;
    fields!(Record {
        session: Session,
        worktree: String,
        notebook: Notebook,
        progress: Progress
    });
    fields!(Progress { transcript_offset: u64, last_event_at: Timestamp, prompted: bool, linked_automatically: bool, told_until: Timestamp, owed: Vec<Owed>, awaited_parent: Option<server::transfer::Identity> });
    variants!(Owed: Briefing, Recap, Handoff(String), Choice(Vec<String>), Successor(String));
    const _: fn(&mut Record, Fact) = Record::apply;
    const _: fn(&mut Record, &Session) = Record::link_to;
    const _: fn(&mut Record) = Record::read_transcript;
    const _: fn(&View<'static>, Session) -> Result<Record> = View::record;
    const _: fn(&View<'static>, &str, &str) -> Result<Option<Record>> = View::stored_record;
    const _: fn(&View<'static>, Session) -> Result<Record> = View::current_record;
    fields!(Deletion {
        session: Session,
        detached: u64,
        wiped: bool
    });
    const _: fn(&View<'static>, &str, &str) -> Result<bool> = View::was_deleted;
    const _: fn(&View<'static>) -> Option<Timestamp> = View::retention_cutoff;
    const _: fn(&Writer<'static>, &Record) -> Result<bool> = Writer::remove_if_empty;
    const _: fn(&Store, &SessionRef, bool) -> Result<Deletion> = Store::delete;
    fields!(Layout {
        base: i64,
        ours: usize
    });
    const _: fn(&str) -> String = fold;
    const _: fn(&Writer<'static>) -> Result<()> = Writer::index_all;
    fields!(SessionRef { id: String, provider: Option<String> });
    fields!(View<'_> {});
    const _: for<'a> fn(&'a View<'static>) -> &'a Store = View::store;
    const _: fn(&View<'static>) -> Layout = View::layout;
    const _: fn(&View<'static>) -> DateTime<Utc> = View::now;
    const _: fn(&View<'static>, &str) -> Result<Option<Session>> = View::try_get;
    const _: fn(&View<'static>, &str) -> Result<Session> = View::get;
    const _: fn(&View<'static>, &str, &str) -> Result<Option<Session>> = View::try_find;
    const _: fn(&View<'static>, &SessionRef) -> Result<Session> = View::find;
    const _: fn(&View<'static>, &SessionRef) -> Result<Session> = View::find_by_either_id;
    const _: fn(&View<'static>, &Session) -> Result<Option<Session>> = View::parent;
    const _: fn(&View<'static>, Session) -> Result<Detail> = View::detail;
    const _: fn(&View<'static>, &str, Paging) -> Result<List<Brief>> = View::children;
    const _: fn(&View<'static>, &str, Paging) -> Result<History> = View::history;
    const _: fn(&View<'static>, &str, u32) -> Result<Vec<String>> = View::notes;
    const _: fn(&View<'static>, &str) -> Result<Option<String>> = View::meta;
    const _: fn(&View<'static>) -> Result<Vec<String>> = View::damage;
    fields!(Watcher {});
    const _: fn(&Store) -> Watcher = Watcher::new;
    const _: fn(&mut Watcher) -> bool = Watcher::changed;
    fields!(Writer<'_> {});
    const _: fn(&str, &str, &str, &str, Timestamp) -> Record = Record::automatic;
    const _: fn(&Writer<'static>, &mut Record) -> Result<()> = Writer::insert;
    const _: fn(&Writer<'static>, &mut Record) -> Result<()> = Writer::save;
    const _: fn(&Writer<'static>, &str, &str) -> Result<()> = Writer::set_meta;
    const _: fn(&Store) -> Result<u8> = |store| store.read(|_: &View<'_>| Ok(0));
    const _: fn(&Store) -> Result<u8> = |store| store.write(|_: &Writer<'_>| Ok(0));
    const _: fn(&Writer<'_>) -> Result<Result<u8>> = |writer| writer.attempt(|| Ok(0));
};

const _: () = {
    use server::transcript::{
        Digest, Survey, files, first_request, read_since, survey, title_beside,
    };
    fields!(Digest { facts: Vec<Fact>, next_offset: u64 });
    const _: fn(AgentKind, &Path, u64) -> Digest = read_since;
    const _: fn(AgentKind, &Path) -> Option<String> = first_request;
    const _: fn(AgentKind, &Path, &str) -> Option<String> = title_beside;
    fields!(Survey { session_id: String, folder: String, span: Option<(DateTime<Utc>, DateTime<Utc>)>, facts: Vec<Fact>, next_offset: u64 });
    const _: fn(AgentKind, &Path) -> Option<Survey> = survey;
    const _: fn(AgentKind, &Path) -> Vec<PathBuf> = |agent, folder| files(agent, folder).collect();
};

const _: () = {
    use server::transfer::{
        Identity, Line, MAX_BYTES, PathMap, Tally, VERSION, export, import, parse, too_large,
        unreadable,
    };
    const _: u32 = VERSION;
    const _: u64 = MAX_BYTES;
    fields!(Identity {
        provider: String,
        provider_session_id: String
    });
    fields!(Line {});
    fields!(Tally {
        added: usize,
        updated: usize,
        unchanged: usize,
        ignored: usize,
        expiring: usize
    });
    const _: fn(&str, &std::io::Error) -> Error = unreadable;
    const _: fn(&str) -> Error = too_large;
    const _: fn(&Store, Vec<Line>, &PathMap) -> Result<Tally> = import;
    const _: fn(&str, &[String]) -> Result<PathMap> = PathMap::parse;
    const _: fn(&View<'_>, &Filter) -> Result<usize> =
        |view, filter| export(view, filter, |_: &str| Ok(()));
    const _: fn(&str, File) -> Result<Vec<Line>> = parse;
};

const _: () = {
    use server::web::assets::{Asset, Assets};
    fields!(Asset { path: &'static str, bytes: &'static [u8], gzip: Option<&'static [u8]> });
    fields!(Assets { hash: &'static str, files: &'static [Asset] });
    const _: fn(&Assets) -> bool = Assets::has_wasm;
};

const _: () = {
    use server::web::{HEALTH_PATH, PID_HEADER, serve};
    const _: &str = PID_HEADER;
    const _: &str = HEALTH_PATH;
    const _: fn(TcpListener, Store, Assets, Lang) -> Served =
        |listener, store, assets, lang| Box::pin(serve(listener, store, assets, lang));
};

const _: () = {
    use server::web::page::routes;
    const _: fn(Store, Assets, Lang) -> Router = routes;
};
