//! Names for projects that tell apart those whose folders are called the same.

use std::collections::HashMap;

use app::session::folder_name;

/// By path: the folder's name, after the nearest parent that its namesakes do not have.
pub fn names<'a>(paths: impl Iterator<Item = &'a str>) -> HashMap<String, String> {
    let mut namesakes: HashMap<&str, Vec<&str>> = HashMap::new();
    for path in paths {
        let group = namesakes.entry(folder_name(path)).or_default();
        if !group.contains(&path) {
            group.push(path);
        }
    }
    namesakes
        .values()
        .flat_map(|group| {
            group
                .iter()
                .map(|path| ((*path).to_owned(), name(path, group)))
        })
        .collect()
}

fn name(path: &str, namesakes: &[&str]) -> String {
    let folder = folder_name(path);
    let others = || namesakes.iter().filter(|other| **other != path);
    let shared = |other: &&str| {
        let pairs = path.rsplit('/').zip(other.rsplit('/'));
        pairs.take_while(|(ours, theirs)| ours == theirs).count()
    };
    let Some(depth) = others().map(shared).max() else {
        return folder.to_owned();
    };
    let mut parts: Vec<&str> = path.rsplit('/').take(depth + 1).collect();
    parts.reverse();
    let is_enough =
        |parent: &str| others().all(|other| !other.split('/').any(|part| part == parent));
    match parts[..] {
        [parent, _, _, ..] if is_enough(parent) => format!("{parent}/…/{folder}"),
        _ => parts.join("/"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_namesakes_show_a_parent() {
        let expected = [
            ("/code/shop", "shop"),
            ("/code/acme/api", "acme/api"),
            ("/code/beta/api", "beta/api"),
            ("/api", "/api"),
            ("/work/packages/web", "work/…/web"),
            ("C:/home/packages/web", "home/…/web"),
            ("/a/x/app", "a/x/app"),
            ("/b/x/app", "b/…/app"),
            ("/a/y/app", "y/app"),
        ];
        let names = names(expected.iter().chain(&expected).map(|(path, _)| *path));
        for (path, name) in expected {
            assert_eq!(names[path], name);
        }
    }
}
