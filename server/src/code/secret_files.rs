//! The files that never travel, whether or not git ignores them.

use std::io::Read;
use std::path::Path;

use app::Result;

use super::git::Git;

const NAMES: &str = ".envrc .flaskenv .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd .git-credentials .dockercfg \
    .dev.vars credentials credentials.json kubeconfig auth.json token.json settings.local.json";
const ENDINGS: &str =
    "env pem key p8 p12 pfx jks keystore ppk kdbx ovpn tfvars tfstate secret secrets";
const OPENINGS: &str = ".env. .env- .env_ id_rsa id_dsa id_ecdsa id_ed25519";
/// These are secret as data, and not as source.
const DATA_OPENINGS: &str =
    "secret credentials client_secret service-account service_account serviceaccount";
const DATA_ENDINGS: &str = "json yml yaml toml ini txt xml properties";
const FOLDERS: &str = ".ssh .aws .gnupg .kube .secrets";
/// A copy is as secret as its original.
const COPIES: &str = "~ .bak .backup .old .orig";
/// A file with one of these in its name is made to be shared.
const HARMLESS: &str = "example sample template dist defaults pub";
/// A key is known by its start, whatever it is called.
const KEY_SIGNS: [&str; 3] = ["PRIVATE KEY", "PuTTY-User-Key-File", "AGE-SECRET-KEY-1"];
const LOOKED_AT_BYTES: u64 = 400;
const MAX_KEY_BYTES: usize = 32 << 10;
const FILES_PER_READ: usize = 1000;

pub(super) fn has_secret_name(path: &str) -> bool {
    let path = path.to_lowercase();
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let name = COPIES
        .split(' ')
        .fold(name, |name, it| name.strip_suffix(it).unwrap_or(name));
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    let lists = |list: &str, word: &str| list.split_whitespace().any(|listed| listed == word);
    let opens = |list: &str| {
        list.split_whitespace()
            .any(|opening| name.starts_with(opening))
    };
    let is_secret = lists(NAMES, name)
        || lists(ENDINGS, ending)
        || name.ends_with(".tfvars.json")
        || opens(OPENINGS)
        || (opens(DATA_OPENINGS) && lists(DATA_ENDINGS, ending))
        || folders.split('/').any(|folder| lists(FOLDERS, folder));
    // "sample-app.env" is the real one of a sample app.
    let opening = name.split('.').next().unwrap_or_default().rfind(['-', '_']);
    let mut words = name[opening.unwrap_or(0)..].split(['.', '-', '_']);
    is_secret && !words.any(|word| lists(HARMLESS, word))
}

pub(super) fn is_secret(worktree: &str, path: &str) -> bool {
    let (file, mut start) = (Path::new(worktree).join(path), Vec::new());
    if file.symlink_metadata().is_ok_and(|found| found.is_file()) {
        let _ = std::fs::File::open(file)
            .and_then(|it| it.take(LOOKED_AT_BYTES).read_to_end(&mut start));
    }
    has_secret_name(path) || is_key(&start)
}

fn is_key(content: &[u8]) -> bool {
    let has_sign = |line: &str| {
        let in_json = line
            .split_once("\"private_key\":")
            .map(|(_, value)| value.trim_start_matches([' ', '"']));
        let line = in_json.unwrap_or(line.trim_start());
        let is_armour = line.starts_with("-----BEGIN");
        KEY_SIGNS
            .iter()
            .any(|sign| line.starts_with(sign) || (is_armour && line.contains(sign)))
    };
    let start = &content[..content.len().min(LOOKED_AT_BYTES as usize)];
    String::from_utf8_lossy(start).lines().any(has_sign)
}

/// The paths of those that are keys. Each line of `objects` is an object's ID and its path.
pub(super) fn keys_among(git: &Git, objects: &str) -> Result<Vec<String>> {
    let (mut keys, mut files) = (Vec::new(), Vec::new());
    if objects.is_empty() {
        return Ok(keys);
    }
    let listing = git.feed(
        &[
            "cat-file",
            "--batch-check=%(objecttype) %(objectsize) %(objectname) %(rest)",
        ],
        objects,
    )?;
    for line in listing.lines() {
        if let ["blob", size, object, path] = Vec::from_iter(line.splitn(4, ' '))[..]
            && let Ok(size @ ..=MAX_KEY_BYTES) = size.parse()
        {
            files.push((object, size, path));
        }
    }
    for files in files.chunks(FILES_PER_READ) {
        let wanted = String::from_iter(files.iter().map(|it| format!("{}\n", it.0)));
        let read = git.bytes(
            &["cat-file", "--batch=%(objecttype)"],
            wanted.as_bytes(),
            u32::MAX.into(),
        )?;
        let mut rest = &read[..];
        for (_, size, path) in files {
            let (file, after) = rest.split_at(("blob\n\n".len() + size).min(rest.len()));
            keys.extend(is_key(file).then(|| path.to_string()));
            rest = after;
        }
    }
    Ok(keys)
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_tell_secrets_from_source() {
        let secret = ".env api/.ENV.local prod.env certs/site.pem id_ed25519 .aws/config secrets.yaml infra/a.tfvars a.tfstate.backup a.tfvars.json sample-app.env";
        let source = ".env.example .env.example-docker id_rsa.pub src/env.ts src/secrets.rs keyboard.js credentials.go secrets.sample.json";
        for (names, is_secret) in [(secret, true), (source, false)] {
            for name in names.split(' ') {
                assert_eq!(super::has_secret_name(name), is_secret, "{name}");
            }
        }
    }
}
