use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::identity::remote;
use super::*;

#[test]
fn every_form_of_a_url_is_one_remote() {
    let forms: [(&str, &[&str]); 4] = [
        (
            "github.com/acme/shop",
            &[
                "https://github.com/acme/shop",
                "https://mina:p@ss@GitHub.com:443/Acme/Shop.git/",
                "https://www.github.com/acme/shop.git?token=abc",
                "git@github.com:acme/shop.git",
                "github.com:/acme/shop",
                "ssh://git@ssh.github.com:443/acme/shop.git",
                "git+ssh://git@github.com/acme/shop",
            ],
        ),
        (
            "dev.azure.com/acme/web/shop",
            &[
                "https://acme@dev.azure.com/acme/web/_git/shop",
                "git@ssh.dev.azure.com:v3/acme/web/shop",
            ],
        ),
        (
            "/srv/my shop",
            &[
                "/srv/my shop.git",
                "file:///srv/my%20shop.git",
                "../../srv/my shop/.git",
            ],
        ),
        ("/D:/git/shop", &[r"D:\git\shop.git", "file:///D:/git/shop"]),
    ];
    for (expected, urls) in forms {
        for url in urls {
            let remote = remote(url, "/code/shop");
            assert_eq!(remote.as_deref(), Some(expected), "{url}");
        }
    }
}

#[test]
fn only_related_repositories_are_the_same() {
    let identity = |(remotes, root): (&str, &str)| Identity {
        remotes: remotes.split_whitespace().map(str::to_owned).collect(),
        root: (!root.is_empty()).then(|| root.to_owned()),
    };
    for (one, other, is_same) in [
        (("h/acme/shop", ""), ("h/acme/shop", "1"), true),
        (("h/me/shop h/acme/shop", ""), ("h/acme/shop", ""), true),
        (("h/acme/shop", "1"), ("alias/acme/shop", "1"), true),
        (("/srv/shop", "1"), ("server/srv/shop", "1"), true),
        (("", "1"), ("desktop/code/shop", "1"), true),
        (("h/acme/shop", ""), ("other/acme/shop", ""), false),
        (("h/a h/template", "1"), ("h/b h/template", "1"), false),
        (("/srv/shop", "1"), ("/srv/shop", "2"), false),
        (("", "1"), ("", "2"), false),
        (("", ""), ("", ""), false),
    ] {
        let (one, other) = (identity(one), identity(other));
        let both_ways = (one.is_same(&other), other.is_same(&one));
        assert_eq!(both_ways, (is_same, is_same), "{one:?} {other:?}");
    }
}

#[test]
fn a_config_is_read_as_people_edit_it() {
    let text = "[remote \"fork\"]\r\n\tURL = a # mine\r\n; url = no\r\n[Remote \"origin\"] url=\"b;c\"\r\n\
                \tpushurl = no\r\n[core]\r\n\tworktree = C:\\\\code\r\n[submodule \"x\"]\r\n\turl = no";
    let config = Config::parse(text);
    assert_eq!(config.remotes, ["b;c", "a"]);
    assert_eq!(config.worktree.as_deref(), Some(r"C:\code"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_table_names_no_branch(length in 0..90_u8, rest in prop::collection::vec(prop_oneof![0..4_u8, any::<u8>()], 0..80)) {
        let table = [b"REFT\x01".as_slice(), &[0; 19], b"r\0\0", &[length], &rest].concat();
        prop_assert_eq!(reftable::find(&table, "refs/heads/main"), None);
    }
}

#[cfg(unix)]
mod on_disk {
    use super::*;

    struct Disk(tempfile::TempDir);

    impl Disk {
        /// Runs a shell script in a new folder, which is also its home.
        fn after(script: &str) -> Self {
            let disk = Self(tempfile::tempdir().unwrap());
            assert!(disk.run(script), "{script}");
            disk
        }

        fn run(&self, script: &str) -> bool {
            let start = "git config --global user.name t; git config --global user.email t@example.invalid
                git config --global init.defaultBranch main; git config --global protocol.file.allow always
                repo() { git init -q \"$@\"; git -C $1 commit -q --allow-empty -m $1; }";
            let output = std::process::Command::new("sh")
                .args(["-ec", &format!("{start}\n{script}")])
                .env_clear()
                .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
                .env("HOME", self.0.path())
                .current_dir(self.0.path())
                .output();
            output.unwrap().status.success()
        }

        fn path(&self, folder: &str) -> String {
            paths::real(self.0.path().join(folder).to_str().unwrap())
        }

        fn place(&self, folder: &str) -> Place {
            Place::for_user(&self.path(folder), Some(self.0.path()))
        }
    }

    #[test]
    fn every_layout_of_worktrees_is_one_project() {
        let disk = Disk::after(
            "repo lib; repo shop; git -C shop submodule -q add ../lib; git -C shop commit -qm lib
             git -C shop worktree add -q ../shop-fix; git -C shop-fix submodule -q update --init
             git -C shop/lib worktree add -q ../../lib-fix
             git clone -q --bare lib web/.bare; echo 'gitdir: ./.bare' > web/.git; git -C web worktree add -q main
             git clone -q --bare lib api.git; git -C api.git worktree add -q ../api-main",
        );
        for (folder, project) in [
            ("shop-fix", "shop"),
            ("shop/lib", "shop/lib"),
            ("lib-fix", "shop/lib"),
            ("shop-fix/lib", "shop/lib"),
            ("web", "web"),
            ("web/main", "web"),
            ("api-main", "api.git"),
        ] {
            let place = disk.place(folder);
            let expected = (disk.path(project), disk.path(folder));
            assert_eq!((place.project, place.worktree), expected);
        }
    }

    #[test]
    fn a_home_that_is_a_repository_holds_no_other_folder() {
        let disk = Disk::after("git init -q; mkdir blog; repo shop; mkdir shop/src");
        assert_eq!(disk.place("blog").project, disk.path("blog"));
        assert_eq!(disk.place("shop/src").project, disk.path("shop"));
        assert!(disk.place("").is_repository() && !disk.place("blog").is_repository());
    }

    #[test]
    fn a_repository_is_known_after_a_move_and_in_its_clones() {
        let disk = Disk::after("repo shop; repo blog; git clone -q shop copy");
        let before = disk.place("shop").fingerprint().unwrap();
        assert!(disk.run("mv shop store; mv blog shop"));
        assert!(before.is_same(&disk.place("store").fingerprint().unwrap()));
        assert!(before.contradicts(&disk.place("shop").fingerprint().unwrap()));
        let clone = disk.place("copy").full_identity().unwrap();
        assert!(before.identity.is_same(&clone), "{before:?} {clone:?}");
    }

    #[test]
    fn a_reftable_gives_its_branch_and_commit() {
        let at = Timestamp::default;
        // Written by git 2.47: `main` and 300 more branches, in several blocks and two tables.
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/git/reftable");
        let disk = Disk::after(&format!(
            "mkdir -p shop/.git; cp -R '{}' shop/.git; echo 'ref: refs/heads/.invalid' > shop/.git/HEAD",
            folder.display()
        ));
        let head = disk.place("shop").head(at()).unwrap();
        assert_eq!(head.branch.as_deref(), Some("topic/299"));
        assert_eq!(head.commit.as_deref(), Some("7fdb6c5"));
        assert_eq!(reftable::read(&folder, "refs/heads/topic/7"), None);
    }
}
