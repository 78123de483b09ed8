//! Edits to TOML settings that keep their comments and layout.

use app::text;
use toml_edit::visit::{self, Visit};
use toml_edit::{Array, Decor, DocumentMut, InlineTable, Item, RawString, Table, TableLike, Value};

use super::{Edit, comments, file};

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
        if changed == untouched {
            return Ok(body.to_owned());
        }
        let changed = comments::restore(&untouched, changed, comments_in);
        // toml_edit writes line feeds, whatever it read.
        Ok(match body.contains("\r\n") {
            true => changed.replace("\r\n", "\n").replace('\n', "\r\n"),
            false => changed,
        })
    })
}

fn comments_in(text: &str) -> Vec<String> {
    let mut comments = Comments::default();
    if let Ok(document) = parse(text) {
        comments.visit_document(&document);
        comments.in_gap(document.trailing());
    }
    comments.0
}

#[derive(Default)]
struct Comments(Vec<String>);

impl Comments {
    fn in_gap(&mut self, gap: &RawString) {
        let lines = gap.as_str().unwrap_or("").lines().map(str::trim);
        self.0.extend(
            lines
                .filter(|line| line.starts_with('#'))
                .map(str::to_owned),
        );
    }

    fn around(&mut self, decor: &Decor) {
        decor
            .prefix()
            .into_iter()
            .chain(decor.suffix())
            .for_each(|gap| self.in_gap(gap));
    }
}

impl<'a> Visit<'a> for Comments {
    fn visit_table(&mut self, table: &'a Table) {
        self.around(table.decor());
        visit::visit_table(self, table);
    }

    fn visit_inline_table(&mut self, table: &'a InlineTable) {
        visit::visit_inline_table(self, table);
        self.in_gap(table.trailing());
    }

    fn visit_table_like(&mut self, table: &'a dyn TableLike) {
        for (name, item) in table.iter() {
            if let Some(key) = table.key(name) {
                self.around(key.leaf_decor());
            }
            self.visit_item(item);
        }
    }

    fn visit_array(&mut self, array: &'a Array) {
        visit::visit_array(self, array);
        self.in_gap(array.trailing());
    }

    fn visit_value(&mut self, value: &'a Value) {
        self.around(value.decor());
        visit::visit_value(self, value);
    }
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
