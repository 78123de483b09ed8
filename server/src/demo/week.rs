//! The demo's sessions, oldest first. All of it is made up.

use app::AgentKind::{self, Claude, Codex, Gemini, Grok};
use app::Status::{Blocked, Done, Handoff, Working};

use super::Script;
use super::Step::{self, *};

const HOUR: i64 = 60;
const DAY: i64 = 24 * HOUR;
/// And how much of its quota is used.
pub(super) const NEARLY_SPENT: (AgentKind, u8) = (Codex, 93);
const GOES_ON: Step = Asks(("continue", "이어서 해줘"));

const fn script(
    agent: AgentKind,
    [project, branch]: [&'static str; 2],
    minutes_ago: i64,
    steps: &'static [Step],
) -> Script {
    Script {
        agent,
        project,
        branch,
        minutes_ago,
        steps,
    }
}

pub(super) const WEEK: &[Script] = &[
    script(
        Claude,
        ["infra", "main"],
        6 * DAY + 5 * HOUR,
        &[
            Asks((
                "Write the runbook for restoring the database from a backup",
                "백업에서 데이터베이스를 복구하는 절차를 문서로 만들어 줘",
            )),
            Titled(("Database restore runbook", "데이터베이스 복구 절차")),
            Edits(&["docs/restore.md", "scripts/restore.sh"]),
            Answers((
                "The runbook is written, and I followed it once on staging.",
                "절차를 작성하고 스테이징에서 한 번 따라 해 봤습니다.",
            )),
            Notes(
                Done,
                (
                    "A restore takes 14 minutes on staging. Stop the queue workers first, or they replay old jobs.",
                    "스테이징 복구에 14분이 걸립니다. 큐 워커를 먼저 멈추지 않으면 예전 작업이 다시 실행됩니다.",
                ),
            ),
            Pinned,
            Ends,
        ],
    ),
    script(
        Gemini,
        ["docs-site", "search"],
        5 * DAY + 2 * HOUR,
        &[
            Asks((
                "Add search that works offline to the docs",
                "문서 사이트에 오프라인 검색을 넣어 줘",
            )),
            Edits(&["src/search/index.ts", "astro.config.mjs"]),
            Answers((
                "Search works offline. The index is 84 KB and loads on first use.",
                "오프라인 검색이 됩니다. 색인은 84 KB이고 처음 쓸 때 불러옵니다.",
            )),
            Ends,
        ],
    ),
    script(
        Codex,
        ["billing-api", "rounding"],
        4 * DAY + 7 * HOUR,
        &[
            Asks((
                "Invoices are off by a cent after a partial refund",
                "부분 환불 뒤 청구 금액이 1원씩 어긋나",
            )),
            Edits(&["src/money.rs", "tests/refunds.rs"]),
            Answers((
                "Tax was rounded for each line and again for the total. It is now rounded once.",
                "세금을 항목마다 반올림하고 합계에서 또 반올림하고 있었습니다. 이제 한 번만 합니다.",
            )),
            Notes(
                Done,
                (
                    "Tax is rounded once, on the total. cargo test passes, with six new refund cases.",
                    "세금은 합계에서 한 번만 반올림합니다. 환불 사례 6개를 추가했고 cargo test가 통과합니다.",
                ),
            ),
            Ends,
        ],
    ),
    script(
        Claude,
        ["mobile-app", "offline-cart"],
        3 * DAY + 4 * HOUR,
        &[
            Asks((
                "Keep the cart when the phone goes offline",
                "오프라인이 돼도 장바구니가 남게 해 줘",
            )),
            Edits(&["lib/cart/store.dart", "lib/cart/sync.dart"]),
            Plans(&[("Merge carts after signing in", "로그인 뒤 장바구니 합치기")]),
            HitsLimit,
            Ends,
        ],
    ),
    script(
        Gemini,
        ["mobile-app", "offline-cart"],
        3 * DAY + 3 * HOUR,
        &[
            GOES_ON,
            Edits(&["lib/cart/merge.dart", "test/cart_merge_test.dart"]),
            Answers((
                "Carts now merge after signing in, and the larger quantity wins.",
                "로그인하면 장바구니가 합쳐지고 수량은 큰 쪽을 따릅니다.",
            )),
            Notes(
                Done,
                (
                    "The offline cart is finished. flutter test passes.",
                    "오프라인 장바구니를 끝냈습니다. flutter test가 통과합니다.",
                ),
            ),
            Ends,
        ],
    ),
    script(
        Grok,
        ["infra", "ci-cache"],
        2 * DAY + 6 * HOUR,
        &[
            Asks((
                "Find out why CI takes 19 minutes",
                "CI가 왜 19분이나 걸리는지 찾아 줘",
            )),
            Edits(&[".github/workflows/ci.yml"]),
            Answers((
                "The cache key held the commit, so it never matched. CI now takes 6 minutes.",
                "캐시 키에 커밋이 들어 있어 한 번도 맞지 않았습니다. 이제 6분 걸립니다.",
            )),
            Ends,
        ],
    ),
    script(
        Codex,
        ["mobile-app", "push"],
        2 * DAY,
        &[
            Asks((
                "Send a push notification when an order ships",
                "주문이 발송되면 푸시 알림을 보내 줘",
            )),
            Titled(("Shipping notifications", "배송 알림")),
            Edits(&["lib/push/handler.dart"]),
            Answers((
                "Android works. iOS needs a new push certificate.",
                "Android는 됩니다. iOS에는 새 푸시 인증서가 필요합니다.",
            )),
            Notes(
                Blocked,
                (
                    "Android is done. iOS waits for a push certificate from the account's owner.",
                    "Android는 끝났습니다. iOS는 계정 소유자의 푸시 인증서를 기다립니다.",
                ),
            ),
        ],
    ),
    script(
        Grok,
        ["docs-site", "dark-mode"],
        DAY + 3 * HOUR,
        &[
            Asks((
                "Give the code samples a dark theme",
                "예제 코드에 다크 테마를 넣어 줘",
            )),
            Titled(("Dark code samples", "예제 코드 다크 테마")),
            Edits(&["src/styles/code.css"]),
            Plans(&[("Check the contrast of comments", "주석 색 대비 확인")]),
            Ends,
            ComesFrom("laptop"),
        ],
    ),
    script(
        Codex,
        ["shop-web", "passkeys"],
        22 * HOUR,
        &[
            Asks((
                "Let people sign in with a passkey, and return them to the page they came from.",
                "패스키로 로그인할 수 있게 하고, 로그인 뒤에는 원래 보던 페이지로 돌아가게 해 줘.",
            )),
            Titled(("Sign in with a passkey", "패스키 로그인")),
            Named(("Design passkey sign-in", "패스키 로그인 설계")),
            Edits(&["db/migrations/042_passkeys.sql", "src/auth/passkey.ts"]),
            Notes(
                Working,
                (
                    "The table and the registration route are in. Next: the sign-in route.",
                    "테이블과 등록 경로를 만들었습니다. 다음: 로그인 경로.",
                ),
            ),
            HitsLimit,
            Ends,
        ],
    ),
    script(
        Claude,
        ["billing-api", "webhooks"],
        7 * HOUR,
        &[
            Asks((
                "Retry failed webhooks with a growing delay",
                "실패한 웹훅을 간격을 늘려 가며 재시도해 줘",
            )),
            Titled(("Retry failed webhooks", "웹훅 재시도")),
            Edits(&["src/webhooks/retry.rs", "src/queue.rs"]),
            Fails(
                "cargo test webhooks",
                "test retry::gives_up_after_a_day ... FAILED",
            ),
            Compacts,
            HitsLimit,
        ],
    ),
    script(
        Grok,
        ["shop-web", "passkeys"],
        3 * HOUR,
        &[
            Asks((
                "continue, but leave the page for later",
                "이어서 해줘. 화면은 나중에 하고.",
            )),
            Named(("Passkey routes", "패스키 API")),
            Edits(&["src/routes/login.ts", "src/auth/challenge.ts"]),
            Answers((
                "Both routes work against the test authenticator.",
                "두 경로 모두 테스트 인증기로 동작합니다.",
            )),
            Notes(
                Handoff,
                (
                    "The server side is done and tested. The sign-in page and the redirect are left.",
                    "서버 쪽은 테스트까지 끝났습니다. 로그인 화면과 리다이렉트가 남았습니다.",
                ),
            ),
            Ends,
        ],
    ),
    script(
        Gemini,
        ["docs-site", "main"],
        95,
        &[
            Asks((
                "Translate the quick start into Korean",
                "빠른 시작 문서를 한국어로 옮겨 줘",
            )),
            Edits(&["content/ko/quick-start.md"]),
            Answers((
                "It is translated, with the commands left as they are.",
                "명령은 그대로 두고 번역했습니다.",
            )),
            Ends,
        ],
    ),
    script(
        Codex,
        ["billing-api", "webhooks"],
        12,
        &[
            GOES_ON,
            Edits(&["src/webhooks/retry.rs"]),
            Answers((
                "The last attempt was scheduled past the deadline. I am adding a test for it.",
                "마지막 시도가 기한을 넘겨 예약되고 있었습니다. 테스트를 추가하는 중입니다.",
            )),
        ],
    ),
    script(
        Claude,
        ["shop-web", "passkeys"],
        4,
        &[
            GOES_ON,
            Asks((
                "rule: Use pnpm, never npm.",
                "규칙: npm 말고 항상 pnpm을 써.",
            )),
            Asks((
                "Build the sign-in page. It has to work in Safari too.",
                "로그인 화면을 만들어 줘. Safari에서도 돼야 해.",
            )),
            Agrees((
                "1. A sign-in page that offers the passkey first.\n2. Return to the saved page afterwards.\n3. Fall back to a password.",
                "1. 패스키를 먼저 권하는 로그인 화면\n2. 로그인 뒤 원래 페이지로 돌아가기\n3. 비밀번호 로그인으로 대체",
            )),
            Edits(&[
                "src/pages/SignIn.tsx",
                "src/auth/redirect.ts",
                "tests/sign-in.spec.ts",
            ]),
            Commits("9f2c1ab Add the sign-in page"),
            Notes(
                Working,
                (
                    "The page is built. Next: the redirect.",
                    "화면을 만들었습니다. 다음: 리다이렉트.",
                ),
            ),
            Answers((
                "The page is in and committed. Shall I keep the return address in the URL or in a cookie?",
                "화면을 만들고 커밋했습니다. 돌아갈 주소는 URL과 쿠키 중 어디에 둘까요?",
            )),
            Asks((
                "In a cookie. Never put it in the URL, and add no new dependency.",
                "쿠키에 둬. URL에는 절대 넣지 말고, 의존성도 새로 추가하지 마.",
            )),
            Notes(
                Working,
                (
                    "Passkeys work in Chrome and Firefox. Safari loses the return address, probably over the cookie's SameSite.",
                    "Chrome과 Firefox에서는 패스키가 됩니다. Safari는 돌아갈 주소를 잃는데, 쿠키의 SameSite 때문인 것 같습니다.",
                ),
            ),
            Plans(&[
                (
                    "Keep the return address in Safari",
                    "Safari에서 돌아갈 주소 유지",
                ),
                ("Fall back to a password", "비밀번호 로그인으로 대체"),
            ]),
            Fails(
                "npx playwright test sign-in",
                "✘ [webkit] returns to the saved page\n  Expected: /orders/1042\n  Received: /",
            ),
            HitsLimit,
        ],
    ),
];
