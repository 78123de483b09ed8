use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Keys are put together here, so that no scanner takes this file for a leak.
const BODY: &str = "Zq3vT8mKx1Lp9RwYb4Nc7Hd2Fg6Js0AeUi5Oo8Pk";

/// The secret is written between ⟦ and ⟧.
const HITS: &[&str] = &[
    "export OPENAI_API_KEY=⟦sk-proj-BODY⟧ && npm start",
    "키는⟦sk-ant-api03-BODY⟧입니다",
    r#"{"log":"a\n⟦ghp_BODY⟧"}"#,
    "got ⟦eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.BODY⟧ back",
    "got ⟦eyJhbGciOiJIUzI1NiJ9.eyJzdWIi⟧",
    "send Bearer ⟦BODY⟧.",
    "-H 'Authorization: Basic ⟦dXNlcjpwYXNz⟧'",
    "Cookie: ⟦sid=BODY; theme=dark⟧\nHost: a",
    "postgres://app:⟦p@ss:w0rd⟧@db:5432/shop",
    "redis://:⟦hunter⟧@cache",
    "https://a.example/b?sv=1&sig=⟦BODY%3D⟧&se=2",
    "https://a.example/b?access_token=⟦abc123def⟧&page=2",
    "https://hooks.slack.com/services/⟦T01/B02/BODY⟧",
    "bot123456789:⟦AABODY⟧/getMe",
    "curl -s -u admin:⟦hunter⟧ https://a.example",
    "mysql -h db -P3306 -u root -p⟦hunter2⟧ shop",
    "docker login -u me -p ⟦hunter⟧ registry.example",
    "sshpass -p '⟦hunter⟧' ssh a",
    "<password>⟦hunter⟧</password>",
    "DB_PASSWORD=⟦password⟧ npm start",
    "PGPASSWORD=⟦a(b&c⟧ psql",
    "SMTP_PASS=⟦hunter⟧",
    "$env:API_TOKEN = \"⟦abc123⟧\"",
    "AWS_SECRET_ACCESS_KEY=⟦wJal/BODY⟧",
    "aws_secret_access_key = ⟦wJal/BODY⟧",
    "STRIPE_KEY=⟦abcdefgh⟧",
    "GITHUB_TOKEN_RW=⟦BODY⟧",
    "deploy --password ⟦hunter⟧ --token=⟦abcdefgh⟧ --api-key ⟦BODY⟧ -v",
    r#"{"password": "⟦correct \"horse\" 말⟧", "user": "kim"}"#,
    r#"{\"client_secret\":\"⟦hunter⟧\",\"a\":1}"#,
    "{ apiKey: '⟦abc123def⟧', retries: 2 }",
    "db:\r\n  password: ⟦hunter⟧\r\n  port: 5432",
    "Server=db;User Id=sa;Password=⟦hunter⟧;Encrypt=true",
    "token = getToken(password=\"⟦hunter⟧\")",
    "x-api-key: ⟦550e8400-e29b-41d4-a716-446655440000⟧",
    "the password is ⟦hunter2⟧, try it",
    "my API key is ⟦BODY⟧",
    "비밀번호: ⟦hunter⟧",
    "DB 비밀번호는 ⟦qwer1234!⟧야",
    "비번 ⟦1234⟧로 로그인해줘",
    "password는 ⟦qwer1234⟧ 입니다",
    "토큰은 ⟦BODY⟧ 이야",
    "-----BEGIN RSA PRIVATE KEY-----\n⟦BODY\nBODY\nAb==\n⟧-----END RSA PRIVATE KEY-----\nok",
    r#""-----BEGIN PRIVATE KEY-----⟦\nBODY\nAb==\n⟧-----END PRIVATE KEY-----\n""#,
    "-----BEGIN OPENSSH PRIVATE KEY-----\n⟦BODY\nBODY⟧\n\nwhy does this fail?",
    "-----BEGIN EC PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\n⟦BODY\nAb3⟧",
    "…[cut]⟦x1\nBODY\nAb==\n⟧-----END PRIVATE KEY-----\nerror: bad key",
];

const NEAR_MISSES: &[&str] = &[
    "Set OPENAI_API_KEY in .env, and never commit the password or a token.",
    "pip install sk-learn-pipeline-example-2 for task-BODY",
    "npm_config_registry_mirror_for_the_build and ASIA_PACIFIC_REGION_NAME",
    "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
    "ses_550e8400-e29b-41d4-a716-446655440000, key: 550e8400-e29b-41d4-a716-446655440000",
    "eyJhbGciOiJIUzI1NiJ9 is only the header, a.eyj",
    "Use bearer authentication: Authorization: Bearer $TOKEN",
    "Authorization: Basic authentication",
    "Set-Cookie: theme=dark",
    "http://localhost:3000/users/a@b.example and ssh://git@host:22/a",
    "postgres://app:${DB_PASSWORD}@db/shop",
    "https://a.example/?key=name&sig=1",
    "https://hooks.slack.com/services/",
    "at 20261225:aabbccddeeff00112233445566778899aabb",
    "curl -u $USER:$PASS https://a.example",
    "mysql -u root -p shop && mkdir -pv out",
    "docker login --password-stdin && docker run -p 80:80 web",
    "<password>${env.PASS}</password>",
    "token = getToken()",
    "const token = await fetchToken(user1);",
    "password = request.form['password']",
    "password = new_password",
    "apiKey: process.env.API_KEY,",
    "password: string; token: Option<String>, secret: &str",
    "if password == other1 or Token::Name1",
    "input(\"Password: \") + \"x\"",
    "max_tokens=4096 MAX_TOKEN=100000 token_count: 12345678",
    "Unexpected token: '}' and Unexpected token: identifier",
    "--- PASS: TestLogin2 (0.01s)",
    "PWD=/home/user/shop TOKEN_URL=https://a.example/v2 PASSWORD_FILE=/run/secrets/db1",
    "API_KEY=<your key> PASSWORD=**** TOKEN=$GITHUB_TOKEN SECRET= npm start",
    "The password is required. Wrong password: please try again",
    "비밀번호는 8자 이상, 비밀번호 reset 기능, 비밀번호를 sha256으로, 암호화 AES256",
    "쿠키 session1 값과 토큰 3000개",
    "-----BEGIN PRIVATE KEY----- opens it and -----END PRIVATE KEY----- closes it",
    "-----BEGIN PUBLIC KEY-----\nBODY\n-----END PUBLIC KEY-----",
];

fn plain(example: &str) -> String {
    example.replace("BODY", BODY).replace(['⟦', '⟧'], "")
}

#[test]
fn masks_the_secret_and_keeps_the_text() {
    let wrong: Vec<_> = HITS
        .iter()
        .filter_map(|example| {
            let kept: Vec<_> = example.split(['⟦', '⟧']).step_by(2).collect();
            let masked = mask(&plain(example)).into_owned();
            (masked != kept.join(MASK)).then_some((example, masked))
        })
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn leaves_near_misses() {
    let masked = NEAR_MISSES.iter().map(|example| plain(example));
    let wrong: Vec<_> = masked
        .filter_map(|text| (mask(&text) != text).then(|| mask(&text).into_owned()))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_prefix_needs_a_key_behind_it() {
    for (prefix, _) in provider_keys::PREFIXES {
        assert_eq!(mask(&format!("use {prefix}{BODY}.")), "use [masked].");
        let mention = format!("keys start with {prefix}abc123");
        assert_eq!(mask(&mention), mention);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn masking_again_changes_nothing(
        pieces in prop::collection::vec((prop::sample::select([HITS, NEAR_MISSES].concat()), 0..30_usize, 1..120_usize), 1..6)
    ) {
        let text: String = pieces
            .into_iter()
            .flat_map(|(example, skip, take)| plain(example).chars().skip(skip).take(take).collect::<Vec<_>>())
            .collect();
        let once = mask(&text);
        prop_assert_eq!(mask(&once), once.as_ref());
    }
}
