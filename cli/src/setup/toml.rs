//! Edits to TOML settings that keep their comments and layout.

use app::text;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::{Edit, file};

pub fn is_format_of(file: &str) -> bool {
    file.ends_with(".toml")
}

pub fn parse(text: &str) -> Edit<DocumentMut> {
    let body = text.trim_start_matches('\u{feff}');
    body.parse().map_err(|error: toml_edit::TomlError| {
        let before = error.span().and_then(|span| body.get(..span.start));
        let line = 1 + before.unwrap_or("").matches('\n').count();
        let cause = error.message().trim();
        text!(
            "line {line} is not valid TOML: {cause}",
            "{line}번째 줄이 올바른 TOML이 아닙니다: {cause}"
        )
    })
}

pub fn edit(text: &str, change: impl FnOnce(&mut Table) -> Edit<()>) -> Edit<String> {
    file::behind_bom(text, |body| {
        let mut document = parse(body)?;
        let untouched = document.to_string();
        change(document.as_table_mut())?;
        let changed = document.to_string();
        Ok(if changed == untouched {
            body.to_owned()
        } else if body.contains("\r\n") {
            // toml_edit writes line feeds, whatever it read.
            changed.replace("\r\n", "\n").replace('\n', "\r\n")
        } else {
            changed
        })
    })
}

pub fn table_or_new<'a>(parent: &'a mut Table, name: &str) -> Edit<&'a mut dyn TableLike> {
    let mut table = Table::new();
    table.set_implicit(true);
    let item = parent.entry(name).or_insert(Item::Table(table));
    item.as_table_like_mut().ok_or_else(|| {
        text!(
            "\"{name}\" is not a table",
            "\"{name}\" 값이 테이블이 아닙니다"
        )
    })
}

/// Removes a table that holds nothing and has no comment above it.
pub fn prune(parent: &mut Table, name: &str) {
    let is_bare = |table: &Table| {
        let above = table.decor().prefix().and_then(|prefix| prefix.as_str());
        table.is_empty() && !above.unwrap_or("").contains('#')
    };
    if parent
        .get(name)
        .and_then(Item::as_table)
        .is_some_and(is_bare)
    {
        parent.remove(name);
    }
}
