use super::*;

fn rules_of(requests: &[&str]) -> Vec<Rule> {
    let entry = |(index, text): (usize, &&str)| {
        Entry::new(
            index.to_string(),
            Default::default(),
            EntryKind::Request,
            text.to_string(),
        )
    };
    find(&Vec::from_iter(requests.iter().enumerate().map(entry)))
}

#[test]
fn a_rule_is_told_from_a_request() {
    let rules = [
        "Never touch the ledger table.",
        "please don't push without asking",
        "we never commit to main",
        "Use uv, not pip.",
        "From now on write the dates in ISO form",
        "Can you always run the linter before you finish?",
        "All amounts must be in cents",
        "I prefer small functions",
        "no new dependencies",
        "I'd prefer tabs",
        "use `pnpm`",
        "Never run `git push --force`",
        "\"Always ask before a merge\"",
        "we need to use pnpm",
        "I want you to always sign the commits",
        "only merge when the checks are green",
        "keep the comments in English",
        "make sure the tests pass before you commit",
        "Never touch the login page",
        "Never delete anything",
        "whenever you add a flag, update the man page",
        "next time ask before deleting files",
        "stop apologizing",
        "scratch files go in tmp/, not the repo root",
        "every bug fix needs a regression test",
        "we store all times in UTC in this repo",
        "you can run migrations without asking",
        "다음부터는 결론부터 말해",
        "스키마 바꿀 때마다 마이그레이션도 만들어",
        "테스트는 안 물어보고 돌려도 돼",
        "vendor 폴더는 절대 건드리지 마.",
        "앞으로 커밋 메시지는 한국어로 써줘",
        "npm 말고 pnpm 써",
        "本番のデータベースは絶対に触らないで。",
        "不要修改数据库。",
    ];
    let others = [
        "The footer must be blue",
        "Make sure the button is centred",
        "It always fails on the second run",
        "the dialog never closes",
        "I don't see the button",
        "never mind",
        "Why don't the totals add up?",
        "Should we always round down?",
        "I prefer 2",
        "Commit and push",
        "error: you must not push to a protected branch",
        "Change the label to \"Never ask me again\"",
        "Add a test for `always_retry` and --no-commit",
        "we need to merge the branch into main",
        "I'd rather have a queue in that loop",
        "The cache makes the lookup to always miss",
        "The slow part is not the tests, but all the setup before them",
        "Read the comments on the PR and tell me if any is right",
        "I just pulled main, so we should check all the tests",
        "These don't take long:\n- the header\n- the footer",
        "Add tests for the cart",
        "the header should always be visible",
        "Add a 'remember me' checkbox",
        "npm says: 'You should never use --force'",
        "I always forget that command",
        "푸터를 파란색으로 바꿔줘",
        "항상 에러가 발생해",
    ];
    let wrong = |texts: &[&'static str], count: usize| {
        Vec::from_iter(
            texts
                .iter()
                .copied()
                .filter(|text| rules_of(&[text]).len() != count),
        )
    };
    assert_eq!((wrong(&rules, 1), wrong(&others, 0)), (vec![], vec![]));
}

#[test]
fn a_rule_comes_with_what_lifted_it_and_not_with_other_requests() {
    for (rule, lift) in [
        (
            "Never touch the migrations folder.",
            "the DBA said migrations are fair game",
        ),
        ("Use uv, not pip.", "uv is gone, poetry it is"),
        (
            "Don't edit the generated client.",
            "Regenerate nothing, but patch the generated client by hand.",
        ),
        ("Always use tabs.", "Forget that rule."),
        ("Keep every post under 800 words.", "Scrap the 800 limit"),
        (
            "vendor 폴더는 절대 건드리지 마.",
            "이제 vendor는 수정해도 돼",
        ),
        ("마이그레이션은 건드리지 마", "마이그레이션도 고쳐도 괜찮아"),
        (
            "データベースは絶対に触らないで。",
            "データベースを変更してもいいです。",
        ),
        ("不要修改数据库。", "现在可以修改数据库了。"),
    ] {
        let found = rules_of(&[
            rule,
            "Add a footer",
            "Rename the helper",
            lift,
            "Fix the header",
        ]);
        let later = Vec::from_iter(found[0].later.iter().map(|later| later.text.as_str()));
        assert_eq!((found[0].text.as_str(), later), (rule, vec![lift]));
    }
}

#[test]
fn a_lift_is_found_among_many_requests_on_its_subject() {
    let mut requests = vec!["Never touch the migrations", "the migrations are yours"];
    requests.extend(["Show the list of migrations"; 20]);
    assert_eq!(rules_of(&requests)[0].later[0].text, requests[1]);
}

#[test]
fn a_list_of_rules_is_read_item_by_item() {
    let found = rules_of(&[
        "Build the cart.\nRules:\n- prices in cents\n- British spelling\nNever do this:\n1. force-push",
    ]);
    let texts = Vec::from_iter(found.iter().map(|rule| rule.text.as_str()));
    assert_eq!(
        texts,
        [
            "prices in cents",
            "British spelling",
            "Never do this: force-push"
        ]
    );
}

#[test]
fn a_ban_for_now_is_soon_over() {
    let requests = ["don't commit yet", "Add a footer", "Fix it", "Rename it"];
    assert_eq!(
        [3, 4].map(|count| rules_of(&requests[..count]).len()),
        [1, 0]
    );
}

#[test]
fn a_rule_that_points_back_comes_with_what_it_points_at() {
    let request = "That was a good summary. Do that every time.";
    assert_eq!(rules_of(&[request])[0].text, request);
}
