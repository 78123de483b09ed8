//! Relay's entries in an agent's list of hooks.

use app::{Agent, text};
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp};
use server::agents::install::{HookEvent, HookList};

use super::command_line::{self, Program};
use super::{Edit, copies, json, toml, toml_hooks};

/// A hook that runs Relay.
pub struct Entry {
    pub event: &'static HookEvent,
    /// Its group's place in the event's list, and its own in the group. An approval goes by these.
    pub position: (usize, usize),
    pub command: String,
    pub program: String,
    /// None in TOML.
    node: Option<CstObject>,
    /// None in a flat list.
    group: Option<CstObject>,
}

impl Entry {
    fn command_node(&self) -> Option<CstObjectProp> {
        self.node.as_ref()?.get("command")
    }
}

#[derive(Clone, Copy)]
pub struct Hooks<'a> {
    pub(super) agent: &'static Agent,
    pub(super) list: &'static HookList,
    pub(super) program: &'a Program,
}

impl<'a> Hooks<'a> {
    pub fn of(agent: &'static Agent, program: &'a Program) -> Edit<Self> {
        let name = agent.name;
        let list = super::of(agent).connection.hook_list().ok_or_else(|| {
            text!(
                "{name} has no list of hooks",
                "{name}에는 훅 목록이 없습니다"
            )
        })?;
        Ok(Self {
            agent,
            list,
            program,
        })
    }

    /// None if the command does not run Relay.
    pub(super) fn entry(
        self,
        event: &'static HookEvent,
        position: (usize, usize),
        command: String,
    ) -> Option<Entry> {
        let own_name = self
            .program
            .executable
            .file_name()
            .and_then(|name| name.to_str());
        Some(Entry {
            event,
            position,
            program: command_line::program_of(&command, self.agent, own_name)?,
            command,
            node: None,
            group: None,
        })
    }

    fn entries_on(self, top: &CstObject, event: &'static HookEvent) -> Edit<Vec<Entry>> {
        let list = match json::object(top, "hooks")? {
            Some(events) => json::array(&events, event.name)?,
            None => None,
        };
        let mut entries = Vec::new();
        for (outer, member) in list.iter().flat_map(|list| list.elements()).enumerate() {
            let group = member.as_object().filter(|_| !self.list.is_flat);
            let nodes = match &group {
                Some(group) => group
                    .array_value("hooks")
                    .map(|hooks| hooks.elements())
                    .unwrap_or_default(),
                None => vec![member],
            };
            entries.extend(nodes.iter().enumerate().filter_map(|(inner, node)| {
                let node = node.as_object()?;
                let command = json::string_at(&node, "command")?;
                Some(Entry {
                    node: Some(node),
                    group: group.clone(),
                    ..self.entry(event, (outer, inner), command)?
                })
            }));
        }
        Ok(entries)
    }

    pub fn entries(self, text: &str) -> Edit<Vec<Entry>> {
        if toml::is_format_of(self.list.file) {
            return Ok(toml_hooks::entries(self, toml::parse(text)?.as_table()));
        }
        json::inspect(text, |top| {
            let per_event = self
                .list
                .events
                .iter()
                .map(|event| self.entries_on(top, event));
            Ok(per_event
                .collect::<Edit<Vec<_>>>()?
                .into_iter()
                .flatten()
                .collect())
        })
    }

    /// Appends the missing entries and brings older forms of them up to date. With `correct`, it also
    /// points the others at this binary.
    pub fn add(self, text: &str, correct: bool) -> Edit<String> {
        if toml::is_format_of(self.list.file) {
            return toml_hooks::add(self, text, correct);
        }
        json::edit(text, |top| {
            if self.list.is_flat && top.get("version").is_none() {
                top.insert(0, "version", 1.into());
            }
            for event in self.list.events {
                for entry in self.entries_on(top, event)? {
                    self.upgrade(entry);
                }
                let mut entries = self.entries_on(top, event)?;
                if entries.is_empty() {
                    let events = json::object_or_new(top, "hooks")?;
                    json::array_or_new(&events, event.name)?.append(self.new_member(event));
                } else if correct {
                    let best = entries.iter().position(|entry| self.is_right(entry));
                    let kept = entries.remove(best.unwrap_or(0));
                    if let Some(command) = kept.command_node().filter(|_| best.is_none()) {
                        command.set_value(self.program.hook_command(self.agent, event.ends).into());
                    }
                    entries
                        .into_iter()
                        .rev()
                        .for_each(|double| self.take_out(double));
                }
            }
            Ok(())
        })
    }

    pub fn mended_command(self, entry: &Entry) -> Option<String> {
        command_line::mended(&entry.command, &entry.program, self.agent, entry.event.ends)
    }

    /// A matcher that no Relay has written is the user's choice, and stays.
    pub fn has_old_matcher(self, entry: &Entry) -> bool {
        let group = entry.group.as_ref();
        let matcher = group.and_then(|group| json::string_at(group, "matcher"));
        matcher.is_some_and(|matcher| entry.event.former_matcher == Some(&matcher))
    }

    fn upgrade(self, entry: Entry) {
        if let Some((mended, command)) = self.mended_command(&entry).zip(entry.command_node()) {
            command.set_value(mended.into());
        }
        if !self.has_old_matcher(&entry) {
            return;
        }
        let is_alone = |group: &&CstObject| {
            let hooks = group.array_value("hooks");
            hooks.is_some_and(|hooks| hooks.elements().len() == 1)
        };
        let matcher = entry
            .group
            .as_ref()
            .filter(is_alone)
            .and_then(|group| group.get("matcher"));
        match matcher.zip(entry.event.matcher) {
            Some((old, new)) => old.set_value(new.into()),
            // The user's hooks in the group keep their matcher, and ours gets a group of its own.
            None => self.take_out(entry),
        }
    }

    /// Any change to a reviewed entry cancels the user's trust in it, so there it is enough that it
    /// works. One that runs the TypeScript Relay does not: its end hook deletes captured sessions.
    /// Nor does a copy of another version, which may not be able to write this one's store.
    fn is_right(self, entry: &Entry) -> bool {
        let works = |binary: std::path::PathBuf| {
            command_line::is_same_file(&binary, &self.program.executable)
                || command_line::is_own(&entry.command, &entry.program, self.agent)
                    && copies::version_of(&binary).as_deref() == Some(app::VERSION)
        };
        entry.command == self.program.hook_command(self.agent, entry.event.ends)
            || (self.list.review.is_some()
                && command_line::live_binary(&entry.program).is_some_and(works))
    }

    fn new_member(self, event: &HookEvent) -> CstInputValue {
        let mut fields: Vec<(&str, CstInputValue)> = vec![
            (
                "command",
                self.program.hook_command(self.agent, event.ends).into(),
            ),
            ("timeout", CstInputValue::Number(event.timeout.to_string())),
        ];
        if self.list.is_flat {
            return json::new_object(fields);
        }
        fields.insert(0, ("type", "command".into()));
        let more = (self.list.more_fields)(event).iter();
        fields.extend(more.map(|&(name, value)| (name, value.into())));
        let matcher = event.matcher.map(|matcher| ("matcher", matcher.into()));
        let hooks = (
            "hooks",
            CstInputValue::Array(vec![json::new_object(fields)]),
        );
        json::new_object(matcher.into_iter().chain([hooks]))
    }

    /// Removes the entries that this Relay wrote, and the lists that held only those.
    pub fn remove(self, text: &str) -> Edit<String> {
        if toml::is_format_of(self.list.file) {
            return toml_hooks::remove(self, text);
        }
        json::edit(text, |top| {
            for event in self.list.events {
                let mut entries = self.entries_on(top, event)?;
                entries.retain(|entry| {
                    command_line::is_own(&entry.command, &entry.program, self.agent)
                });
                if let Some(events) = top.object_value("hooks").filter(|_| !entries.is_empty()) {
                    entries
                        .into_iter()
                        .rev()
                        .for_each(|entry| self.take_out(entry));
                    json::prune(&events, event.name);
                    json::prune(top, "hooks");
                }
            }
            Ok(())
        })
    }

    fn take_out(self, Entry { node, group, .. }: Entry) {
        node.into_iter().for_each(CstObject::remove);
        let Some(group) = group else { return };
        let is_empty = group
            .array_value("hooks")
            .is_some_and(|hooks| hooks.elements().is_empty());
        // An empty group holds the place, since moving the later ones would cancel their trust.
        let holds_a_place = self.list.review.is_some()
            && group
                .next_siblings()
                .any(|later| later.as_object().is_some());
        if is_empty && !holds_a_place {
            group.remove();
        }
    }
}
