//! Relay's entries in a TOML list of hooks, each of which names its own event.

use app::text;
use server::agents::install::HookEvent;
use toml_edit::{ArrayOfTables, Item, Table, value};

use super::hooks::{Entry, Hooks};
use super::{Edit, command_line, toml};

const KEY: &str = "hooks";

pub fn entries(hooks: Hooks<'_>, top: &Table) -> Vec<Entry> {
    let ours = |(index, hook): (usize, &Item)| {
        let event = hook.get("event")?.as_str()?;
        let event = hooks.list.events.iter().find(|known| known.name == event)?;
        hooks.entry(event, (index, 0), hook.get("command")?.as_str()?.to_owned())
    };
    let all = (0..).map_while(|index| Some((index, top.get(KEY)?.get(index)?)));
    all.filter_map(ours).collect()
}

pub fn add(hooks: Hooks<'_>, text: &str, correct: bool) -> Edit<String> {
    toml::edit(text, |top| {
        let found = entries(hooks, top);
        for event in hooks.list.events {
            let command = hooks.program.hook_command(hooks.agent, event.ends);
            match found.iter().find(|entry| entry.event == event) {
                None => append(top, event, command)?,
                Some(entry) if correct && entry.command != command => {
                    top[KEY][entry.position.0]["command"] = value(command)
                }
                Some(_) => {}
            }
        }
        Ok(())
    })
}

pub fn remove(hooks: Hooks<'_>, text: &str) -> Edit<String> {
    toml::edit(text, |top| {
        for entry in entries(hooks, top).into_iter().rev() {
            let (index, _) = entry.position;
            if command_line::is_own(&entry.command, &entry.program, hooks.agent) {
                match &mut top[KEY] {
                    Item::ArrayOfTables(all) => drop(all.remove(index)),
                    inline => drop(inline.as_array_mut().map(|all| all.remove(index))),
                }
            }
        }
        Ok(())
    })
}

fn append(top: &mut Table, event: &HookEvent, command: String) -> Edit<()> {
    let mut hook = Table::new();
    hook["event"] = value(event.name);
    if let Some(matcher) = event.matcher {
        hook["matcher"] = value(matcher);
    }
    hook["command"] = value(command);
    hook["timeout"] = value(i64::from(event.timeout));
    match top.entry(KEY).or_insert(ArrayOfTables::new().into()) {
        Item::ArrayOfTables(all) => all.push(hook),
        inline => (inline.as_array_mut())
            .ok_or_else(|| text!("\"hooks\" is not a list", "\"hooks\" 값이 배열이 아닙니다"))?
            .push(hook.into_inline_table()),
    }
    Ok(())
}
