//! Edits to JSON settings that leave every other byte as it is.

use app::{Text, text};
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};

use super::{Edit, comments, file};

/// Runs `change` on the file's top object. An empty file counts as `{}`.
pub fn edit(text: &str, change: impl FnOnce(&CstObject) -> Edit<()>) -> Edit<String> {
    file::behind_bom(text, |body| {
        let root = CstRootNode::parse(body, &server::text::jsonc::options()).map_err(|error| {
            let (line, kind) = (error.line_display(), error.kind());
            text!(
                "line {line} is not valid JSON: {kind}",
                "{line}번째 줄이 올바른 JSON이 아닙니다: {kind}"
            )
        })?;
        let top = root.object_value_or_create().ok_or_else(|| {
            let line = root.value().as_ref().map_or(1, line_of);
            text!(
                "line {line}: it is not a JSON object",
                "{line}번째 줄: JSON 객체가 아닙니다"
            )
        })?;
        let untouched = root.to_string();
        change(&top)?;
        let changed = root.to_string();
        Ok(if changed == untouched {
            body.to_owned()
        } else {
            comments::restore(body, changed, comments_in)
        })
    })
}

fn comments_in(text: &str) -> Vec<String> {
    fn below(node: CstNode) -> Vec<String> {
        match node.is_comment() {
            true => vec![node.to_string().trim_end().to_owned()],
            false => node.children().into_iter().flat_map(below).collect(),
        }
    }
    let root = CstRootNode::parse(text, &server::text::jsonc::options());
    // A node's children go with its root, so that has to outlive the walk.
    root.iter()
        .flat_map(CstRootNode::children)
        .flat_map(below)
        .collect()
}

/// Runs `read` on the file's top object.
pub fn inspect<T: Default>(text: &str, read: impl FnOnce(&CstObject) -> Edit<T>) -> Edit<T> {
    let mut found = T::default();
    edit(text, |top| read(top).map(|value| found = value))?;
    Ok(found)
}

fn line_of(node: &CstNode) -> usize {
    let levels = std::iter::once(node.clone()).chain(node.ancestors().map(CstNode::from));
    let before = levels.flat_map(|level| level.previous_siblings().collect::<Vec<_>>());
    1 + before
        .map(|part| part.to_string().matches('\n').count())
        .sum::<usize>()
}

fn unexpected(property: &CstObjectProp, Text { en, ko }: Text) -> Text {
    let line = line_of(&property.clone().into());
    let name = property.decoded_name().unwrap_or_default();
    text!(
        "line {line}: \"{name}\" {en}",
        "{line}번째 줄: \"{name}\" {ko}"
    )
}

/// Readers disagree on which of two equal keys counts, so such a file is not understood.
pub fn property(parent: &CstObject, name: &str) -> Edit<Option<CstObjectProp>> {
    let mut found = parent.properties();
    found.retain(|property| property.decoded_name().as_deref() == Some(name));
    match found.as_slice() {
        [_, second, ..] => Err(unexpected(
            second,
            text!("occurs twice", "키가 두 번 나옵니다"),
        )),
        _ => Ok(found.pop()),
    }
}

pub fn object(parent: &CstObject, name: &str) -> Edit<Option<CstObject>> {
    let typed = |property: CstObjectProp| {
        let wrong = || unexpected(&property, text!("is not an object", "값이 객체가 아닙니다"));
        property.object_value().ok_or_else(wrong)
    };
    property(parent, name)?.map(typed).transpose()
}

pub fn array(parent: &CstObject, name: &str) -> Edit<Option<CstArray>> {
    let typed = |property: CstObjectProp| {
        let wrong = || unexpected(&property, text!("is not a list", "값이 배열이 아닙니다"));
        property.array_value().ok_or_else(wrong)
    };
    property(parent, name)?.map(typed).transpose()
}

pub fn object_or_new(parent: &CstObject, name: &str) -> Edit<CstObject> {
    Ok(object(parent, name)?.unwrap_or_else(|| parent.object_value_or_set(name)))
}

pub fn array_or_new(parent: &CstObject, name: &str) -> Edit<CstArray> {
    Ok(array(parent, name)?.unwrap_or_else(|| parent.array_value_or_set(name)))
}

pub fn string(node: &CstNode) -> Option<String> {
    node.as_string_lit()?.decoded_value().ok()
}

pub fn string_at(parent: &CstObject, name: &str) -> Option<String> {
    string(&parent.get(name)?.value()?)
}

pub fn new_object<'a>(fields: impl IntoIterator<Item = (&'a str, CstInputValue)>) -> CstInputValue {
    let owned = |(name, value): (&str, CstInputValue)| (name.to_owned(), value);
    CstInputValue::Object(fields.into_iter().map(owned).collect())
}

/// Removes a list or object that holds nothing, not even a comment.
pub fn prune(parent: &CstObject, name: &str) {
    let is_bare = |value: CstNode| {
        value
            .to_string()
            .chars()
            .all(|c| c.is_whitespace() || "[]{}".contains(c))
    };
    if let Some(property) = parent
        .get(name)
        .filter(|property| property.value().is_some_and(is_bare))
    {
        property.remove();
    }
}
