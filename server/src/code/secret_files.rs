//! The files that never travel, whether or not git ignores them.

use std::io::Read;
use std::path::Path;

const NAMES: &str = ".envrc .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd .git-credentials .dockercfg \
    .dev.vars credentials credentials.json kubeconfig auth.json token.json settings.local.json";
const ENDINGS: &str =
    "env pem key p8 p12 pfx jks keystore ppk kdbx ovpn tfvars tfstate secret secrets";
const OPENINGS: &str = ".env. .env- .env_ id_rsa id_dsa id_ecdsa id_ed25519";
/// These are secret as data, and not as source.
const DATA_OPENINGS: &str =
    "secret credentials client_secret service-account service_account serviceaccount";
const DATA_ENDINGS: &str = "json yml yaml toml ini txt xml properties";
const FOLDERS: &str = ".ssh .aws .gnupg .kube .secrets";
/// A file with one of these in its name is made to be shared.
const HARMLESS: &str = "example sample template dist defaults pub";
/// A key is known by its start, whatever it is called.
const KEY_SIGNS: [&str; 3] = ["PRIVATE KEY", "PuTTY-User-Key-File", "AGE-SECRET-KEY-1"];
const LOOKED_AT_BYTES: u64 = 400;

pub(super) fn has_secret_name(path: &str) -> bool {
    let path = path.to_lowercase();
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    let lists = |list: &str, word: &str| list.split_whitespace().any(|listed| listed == word);
    let opens = |list: &str| {
        list.split_whitespace()
            .any(|opening| name.starts_with(opening))
    };
    let is_secret = lists(NAMES, name)
        || lists(ENDINGS, ending)
        || opens(OPENINGS)
        || (opens(DATA_OPENINGS) && lists(DATA_ENDINGS, ending))
        || folders.split('/').any(|folder| lists(FOLDERS, folder));
    is_secret
        && !name
            .split(['.', '-', '_'])
            .any(|part| lists(HARMLESS, part))
}

pub(super) fn is_secret(worktree: &str, path: &str) -> bool {
    let (file, mut start) = (Path::new(worktree).join(path), Vec::new());
    if file.symlink_metadata().is_ok_and(|found| found.is_file()) {
        let _ = std::fs::File::open(file)
            .and_then(|it| it.take(LOOKED_AT_BYTES).read_to_end(&mut start));
    }
    let is_key = |line: &str| {
        let line = line.trim_start().trim_start_matches("\"private_key\": \"");
        let is_armour = line.starts_with("-----BEGIN");
        KEY_SIGNS
            .iter()
            .any(|sign| line.starts_with(sign) || (is_armour && line.contains(sign)))
    };
    has_secret_name(path) || String::from_utf8_lossy(&start).lines().any(is_key)
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_tell_secrets_from_source() {
        let secret = ".env api/.ENV.local prod.env certs/site.pem id_ed25519 .aws/config secrets.yaml infra/a.tfvars";
        let source = ".env.example id_rsa.pub src/env.ts src/secrets.rs keyboard.js credentials.go secrets.sample.json";
        for (names, is_secret) in [(secret, true), (source, false)] {
            for name in names.split(' ') {
                assert_eq!(super::has_secret_name(name), is_secret, "{name}");
            }
        }
    }
}
