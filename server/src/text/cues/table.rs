//! Every cue word and weight by which Relay tells rules from requests and chooses what a handoff
//! says. After a change, run `scripts/score-handoffs.py`.
//!
//! Cues are matched as whole words, whatever their case, hyphens and apostrophes. A `*` stands for
//! the rest of a Korean, Japanese or Chinese word, before or after.

use crate::text::word_table::{Classes, Table};

macro_rules! cues {
    ($($(#[$meaning:meta])* $name:ident = $list:literal;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),* }
        $($(#[$meaning])* pub const $name: Classes = 1 << Bit::$name as u32;)*
        pub(super) static TABLE: Table<4096> = Table::EMPTY$(.with_class($name, $list))*;
    };
}

cues! {
    // What the user's short replies are made of.

    /// What an agent asks leave to do, and what the user says to give it.
    GO_AHEAD = "apply, approve, approved, continue, execute, go ahead, go for it, implement, proceed, ship it,
        계속*, 구현*, 적용*, 진행*, 승인*, 실행*";
    /// Assent.
    YES = "ok, okay, k, kk, y, yes, yep, yeah, yup, ya, sure, fine, good, great, nice, cool, perfect, right, alright,
        correct, lgtm, agreed, do it, go, start, begin, build it,
        응, 어, 네, 넵, 예, 그래, 좋아, 좋아요, 좋습니다, 오케이, ㅇㅇ, ㅇㅋ, ㄱㄱ, 고고, 그렇게, 그대로, 맞아, 가자, 시작*";
    /// What stands around assent, and greetings.
    NOD = "please, pls, do, it, that, this, on, sounds, looks, let's, and, then, to me, with, the plan, that plan,
        this plan, the proposed plan, your plan, hi, hello, hey,
        step, steps, 부탁*, 해줘, 해, 줘, 해주세요, 하자, 이어서, 계획*, 안녕, 안녕하세요";
    /// Thanks and goodbyes.
    CLOSING = "thanks, thank you, thx, ty, cheers, a lot, so much, very much, that is all, that's all, that's it,
        that is it, that's everything, for now, for today, we're done, we are done, all done, all good, nothing else,
        bye, goodbye, good night, see you, tomorrow, great work, good work, good job, nice work, well done, awesome,
        고마워*, 고맙*, 감사*, 수고*, 됐어*, 됐다, 끝, 끝이야, 여기까지*, 오늘은, 이상*, ありがとう*, 谢谢*";
    /// A request made of these alone is done with in its own turn.
    CHORE = "commit, push, run, rerun, test, tests, lint, build, merged, done, these, them, the, now, can you, changes,
        all, everything, again, too, also, 커밋*, 푸시*, 테스트*, 돌려*, 전부, 다시";
    QUESTION = "why, what, what's, how, where, when, which, who, explain, 왜, 뭐*, 어떻게, 어디*, 무슨, 어떤";
    /// What stands around the name of the work that is meant.
    POINTING = "one, task, work, session, number, no, about, mean, meant, want, wanted, take, pick, pick up, resume, finish, i, not,
        other, sorry, stop, wait, that's, 번째*, 번, 작업*, 세션*, 거*, 꺼*, 그거*, 쪽*, 걸로, 다른, 건, 건이*, 건으로*";
    /// The user says that other work was meant.
    CORRECTION = "wrong, instead, meant, not that, not this, not the, no, nope, other one, oops, actually, 아니*, 아냐, 말고, *말고, 잘못*, 대신*";
    /// With one of those, it is about the choice of work, and no remark on the work itself.
    A_CHOICE = "one, task, work, session, meant, wanted, 거, 꺼, 그거*, 작업*, 세션*";
    /// What follows it is refused, or in Korean what precedes it: "skip step 3", "3번은 빼고".
    EXCLUSION = "not, skip, except, without, instead of, rather than, anything but, all but, everything but, other than, leave out,
        빼고, 빼*, 제외*, 말고, *말고, 대신";
    THE_OTHER = "other one, other task, other session, 다른 거*, 다른 것*, 다른 작업*";
    /// What an option's label may follow.
    OPTION = "option, approach, alternative, plan, 옵션, 방법, 방안";

    // What makes a sentence a rule.

    /// A clause may begin after these.
    JOINER = "and, but, also, please, pls, plz, kindly, just, so, then, or, oh, btw, fyi, now, ok, okay, yes, let's, hey,
        근데, dude, ugh, seriously, can you, could you, would you, can u, would you mind, try to";
    /// It is meant to last, whatever else the sentence says.
    LASTING = "from now on, from here on, from this point, from today, henceforth, going forward, moving forward, in future,
        in the future, for the future, future reference, next time, later sessions, future sessions, at all times, as a rule,
        under no circumstances, for the rest of, for all future, remember that, remember to, remember we, keep in mind,
        that in mind, bear in mind, I said it before, I keep telling, I keep having to, a hard no, pet peeve, make that routine,
        coding standard, our convention, same for all, goes for all,
        golden rule, house rule, house style, one rule, new rule, ground rule, ground rules, the rule is, rule for this, directive,
        policy is, our policy, standing rule, standing instruction, standing permission, a habit, off limits, forbidden, banned, prohibited, non negotiable, not an option, no exceptions,
        ever again, I told you, I already told you, like I said, as I said, how many times, once and for all, for the record,
        let's agree, in general, general point, general rule, that goes for, applies to, how we do, how you do,
        앞으로*, 앞으론, 습관*, 이제부*, 지금부*, 다음부*, 담부*, 다음에도, 담에도, 향후, 오늘부*, 금지, 금지야, 금지입*, 금지예*, 금지다, 금지임, 원칙*, 기억해*,
        명심*, 잊지 마*, 잊지 말*, 어떤 경우*, 예외 없*, 정책*, 지양*, 통일*, 기본으로, 기본적으로, 유의해*, *라니까*, *랬잖*, *했잖*, 몇 번을,
        *걸로 하자, *걸로 합*, *걸로 정*, *것으로 정*, *기로 했*, *기로 하*, *는 일은 없*, *는 일 없*, 가급적*, 웬만하면, 되도록,
        *今後*, *常に*, *必ず*, *絶対*, *禁止*, *永远*, *始终*, *以后*, *一律*, *绝不*, *务必*, *总是*";
    /// The heading of a list of them.
    RULES = "rule, rules, constraints, convention, conventions, restriction, ban, 규칙*, 제약*, 주의*, 컨벤션*, 룰, 룰이*, 방침*";
    /// It is meant to last, unless it tells what something does: "it always fails".
    EVER = "always, never, ever, only ever, 항상, 언제나, 늘, 절대*, 무조건";
    BAN = "don't, do not, must not, mustn't, should not, shouldn't, may not, avoid, no need, no more, refrain,
        stay away, stay out, hands off, not allowed, you won't, you can't, you cannot, nobody,
        *지 마*, *지 말*, *지 않도록, *말 것, *면 안*, *선 안*, *는 거 아니*, 그만*, *지 좀 마*, *지 않기, 피해*, 자제*, 불가*, *않았으면,
        *ないで*, *しないこと*, *いけない*, *不要*, *不得*, *不能*, *不许*, 别*";
    /// A ban, where it opens a clause: "no floats".
    REFUSAL = "no, less, fewer, enough with";
    /// The same, ahead of a doing: "stop guessing".
    STOP = "stop, quit";
    DEMAND = "must, make sure, be sure, ensure, should, need to, needs to, has to, have to, required, are to be, is to be,
        반드시, 꼭, 필수*, *야 해*, *야 한*, *야 합*, *야 돼*, *야 함, *할 것, *울 것, *쓸 것, *도록, *こと, *必须*";
    /// How the user likes things to be.
    TASTE = "prefer, preferably, preferred, preference, I value, greatly value, we value, I care about, I hate, I dislike,
        I like, not a fan, can't stand, don't want, do not want, never want, favor, favour, default to,
        선호*, 싫어*, 극혐*, 좋아해*, 취향*";
    PERMISSION = "feel free, you may, you can, you are allowed, you're allowed, permission to, without asking, no need to ask,
        don't need to ask, you don't need, you don't have to, any time, anytime, is mine, are mine, myself,
        마음대로, 알아서, 언제든*, *도 돼*, *도 됨, *도 됩*, *도 괜찮*, 묻지 않고, 안 물어*, 내가 할게, 제가 직접, 내가 직접";
    WISH = "I want, we want, I'd like, I would like, I need, 싶어*, 싶은*, *면 좋겠*, *으면 합*";
    /// An order about the way to work, where it opens a clause.
    MANNER = "use, keep, stick, sticking, follow, leave, ask, prefer, treat, reply in, respond in, answer in, answer me, speak, talk, be, only,
        wait for, stay on, assume, prefix, pin, wrap, mention, cite, sign off, check with me, say so, lead with, explain,
        *사용해*, 사용하자, 사용하세요, 써, 써줘, 써주*, 쓰자, 쓰세요, 써라, 유지*, 따라*, 따르*, 물어*, 작성해*, 답해*, 답변*, 말해*, 말씀*, 남겨*, 달아*, 붙여*,
        확인받*, 확인 받*, 보고해*, 기록*, 지켜*, 맞춰*, *使って*, *使用*";
    /// It states how things are done: "scripts go in bin/".
    CUSTOM = "go in, goes in, go into, goes into, go through, goes through, go against, go under, goes under, belong, belongs,
        live in, stay under, stays under, gets a, gets an, needs a, needs an, need a, needs my, need my, require, requires,
        follow, follows, are named, are prefixed, is always, are always, is never, are never, is handled by, read only,
        isn't done until, isn't finished until, is not done until, last resort, need to use, have to use, must use,
        you must, you have to, one per, change per, sentence per,
        씁니다, 씀, 써요, 쓴다, 만듭니다, 작성합니다, 사용합니다, 관리합니다, *지 않습니다, *안 쓰고, *안 씀";
    /// The user speaks for the project: "we use", "our code".
    TEAM = "we use, we don't, we do not, we keep, we write, we call, we store, we follow, we prefer, we only, we always, we never,
        we name, we pin, we put, we run, we support, we target, we ship, we deploy, we indent, we host, we're on, for us, 우리*, 저희*";
    /// It reaches beyond one request.
    SCOPE = "this repo, this project, this codebase, this crate, this package, this team, this site, this machine, the codebase,
        whole repo, whole project, entire project, project wide, repo wide, my projects, my code, around here, throughout,
        across the, everywhere, anywhere, wherever, consistently, by default, anything you, everything you, all new, any new, every new, each new,
        new code, 이 프로젝트*, 이 레포*, 이 저장소*, 프로젝트 전*, 전반적*, 공통*, 어디서든, 어디든, *든지, *하든, *이든";
    CONTRAST = "not, instead of, rather than, without, over, only, 말고, 대신, 아닌, 아니라, *로만, *만 써*, *만 씁*, *만 사용*, *까지만, *때만, *씩만,
        *ではなく*, *而不是*";
    GENERAL = "all, any, 모두, 전부, 전체*, 기본*, *すべて*, *所有*";
    /// Unlike "all", these seldom mean the things at hand.
    EACH = "every, each, everything, 모든, *마다";
    CONDITION = "when, if, unless, before, after, until, first,
        때, 때는, *할때*, *할 때*, *땐, 경우*, 전에*, 전엔, 후에*, 먼저, *하면, *으면, *나면, *오면, *치면, *前に*, *之前*";
    /// It holds on every occasion of something that the agent or the user does.
    HABIT = "whenever you, whenever u, whenever we, whenever I ask, whenever I say, as you go, as we go, every time, each time, every single, after each, after every,
        after any, before each, before every, before any, with each, with every, on every, in every, for every, for any, in any,
        when you, when u, when you're, if you, if u, if you're, before you, before u, after you, unless I, until I, when I ask,
        when I say, when in doubt, if in doubt, if unsure, you keep, before committing, before pushing, before opening,
        *때마다, 매번, 그때그때, *하실 때*";
    /// Ways of working, as opposed to parts of the product.
    PRACTICE = "commit, commits, committing, push, pushing, merge, rebase, amend, branch, branches, main, master, pr, prs, git,
        tests, test suite, tdd, lint, linter, comments, docstrings, dependency, dependencies, libraries, packages, changelog,
        english, korean, british, spelling, language, tabs, spaces, quotes, semicolons, emoji, emojis, naming, style,
        convention, conventions, approval, permission, permissions, confirm, confirmation, asking, assumptions, guessing,
        compatibility, production, prod, secrets, concise, brief, npm, pnpm, yarn, bun, pip, uv, poetry, functions, imports,
        exports, types, names, variables, files, scripts, migrations, diffs, changes, code, refactor, refactoring, mocks, headings,
        answers, replies, reply, responses, explanations, summaries, preamble, apologizing, your, ask me, tell me, with me,
        커밋*, 푸시*, 푸쉬*, 브랜치*, 테스트*, 주석*, 의존성*, 라이브러리*, 한국어*, 한글*, 영어*, 존댓말*, 반말*, 스타일*, 컨벤션*,
        승인*, 허락*, 문서*, 가이드*, 답변*, 대답*, 설명*, 결론*, 변수명*, 파일명*, 네이밍*, 리팩*, 코드*, 작업*, 나한테, 저한테, 배포*, *日本語*, *中文*";
    /// What the product has or does. A demand on that is a detail of one request.
    PRODUCT = "user, users, customer, customers, player, admin, admins, button, page, screen, modal, dialog, popup, header, footer,
        navbar, sidebar, menu, tab, form, field, checkbox, dropdown, toggle, link, icon, row, list, card, label, banner, tooltip,
        app, bot, game, client, endpoint, output, login, visible, shown, appear, appears, display, click, scroll, return, returns,
        be able, retry, expire, option, paragraph, 버튼*, 화면*, 페이지*, 모달*, 팝업*, 헤더*, 목록*, 메뉴*, 알림*, 회원*, 유저*, 상품*,
        검색*, 로그인*, 결제*, 옵션*, 문구*, 카드*, 상단*, 하단*, *되면 안*, *되게, *오게, *이게 해*, *있게, *가게, *뜨게, *돼야*, *있어야*";
    /// Who a rule is for.
    PERSON = "you, u, we, to, do, really";
    /// It is over soon.
    TEMPORARY = "for now, this time, yet, right now, today, for the moment, for a minute, this run, just this, this one, this pr, that one, bother,
        separate pr, keep going, as of now, I'd personally, it now, 이번*, 지금은, 일단, 우선, 아직, 오늘은, 당장*, 잠깐, *今回*, *这次*";
    /// It points at one thing that is at hand.
    LOCAL = "the, this, that, it, it's, these, those, them, back, now, go ahead,
        그, 이, 이거*, 그거*, 여기*, 이 부분*, 방금*";
    /// It reports or muses, though it has the words of a rule.
    REPORT = "don't know, do not know, don't think, don't see, do not see, don't understand, don't get, don't have, do not have,
        don't mind, don't care, don't remember, don't worry, don't seem, don't work, don't show, don't match, don't exist,
        don't like that, don't like the, don't like this, don't like it, prefer the, prefer this, prefer that, like the, hate this,
        never mind, I always, not sure, I wonder, I guess, I think, I feel, I see, I did, I just, I've just, ago, maybe, should we,
        should I, should work, should have, should be fine, must be something, must have, was, were, used to, seems, looks like,
        every time I, if you want, I would just use, no reason, do we always, I like it,
        I like that, you can see, you can check, you can find, if you're sure, I'd like to, I would like to, doesn't, didn't, said, says, saying that, writes, why, 앞으로 가기, 모르겠*, *것 같*, *거 같*, *꺼같*, *거같*, 왜*, *는데, *네요, 떠요, 떠, 나요,
        발생*, 에러가, 오류가, 실패해*, 안 나와*, 안 떠*, 안 먹*, *버림, *깨져";
    /// Where it opens a sentence, that asks, with or without its mark.
    ASKING = "can you, could you, can we, could we, do we, do I, does, is it, is there, are we, how, what, which, where";
    /// It stands for the sentence before it: "do that every time".
    ANAPHOR = "do that, do this, that way, this way, like this, like that, to that, with that, remember that, remember this, that in mind,
        goes for, same for, applies to, stick to it, make that, that is the, that's the, that's how, that's a, that's our, this is a rule, 이렇게, 그렇게, 이게, 그게, 마찬가지*, 공통*";
    /// It takes back or changes something that was said.
    LIFT = "fair game, no longer, anymore, any more, after all, changed my mind, scratch that, forget, ignore, disregard,
        never mind, lift, lifted, lifting, allowed, is fine, are fine, is ok, is okay, are ok, are okay, ok to, okay to,
        fine to, you can, you may, feel free, go ahead, except, exception, actually, instead, switch, switched, switching,
        moved, moving, back to, from now on, from here on, it's now, is now, are now, now on, drop, dropped, take back,
        all right, is enough, too strict, relax, reversing, carve out, don't have to, from today, only for, only when, scrap, skip, no need, don't need, unless,
        취소*, 해제*, 풀*, 철회*, 없던*, 필요 없*, 한해*, 이제*, 괜찮*, *도 돼*, *도 된*, *도 됩*, *도 좋*, 바꿨*, 바꾸자, 바뀌*, 잊어*, 무시*, 예외*, 허용*, 대신*,
        *てもいい*, *ていい*, *大丈夫*, *解除*, *可以*, *改用*, *取消*";
    /// It stands for a rule that was just given.
    BACK_REFERENCE = "scratch that, forget that, forget it, ignore that, never mind, that rule, the rule, my rule, those rules,
        the rules, my rules, what I said, take that back, that restriction, the restriction, the ban, that ban,
        그 규칙*, 규칙은, 아까*, 방금*, 그건 취소*";
    /// A request for a piece of work, where it opens a clause.
    TASK = "add, fix, make, create, update, change, rename, remove, delete, write, move, show, run, check, implement, build,
        refactor, put, let, give, can you, could you, look, read, review, *해줘, *해 줘, *해주세요";
    /// Words that are the subject of no rule.
    COMMON = "a, an, the, of, in, at, on, for, from, by, as, with, into, onto, about, up, out, off, is, are, was, were, be,
        been, am, it, its, this, that, these, those, they, them, their, there, my, me, our, us, your, he, she, will, would,
        can, could, may, has, have, had, does, did, since, because, than, too, very, really, more, some, other, own, one,
        new, same, way, thing, things, stuff, like, want, get, go, directly, rule, rules, holds, well, again, still, say, says,
        said, 그, 이, 저, 것*, 거, 수, 좀, 그리고, 하지*, 하고, 해*, 마, 마세요, 말고, 있*, 없*, 대해*, 대한,
        는, 은, 을, 를, 가, 에, 로, 도, 의";
    /// A rule's subject only if it names nothing else.
    VAGUE = "touch, touching, edit, modify, using, used, file, files, folder, directory, dir, code, changes, work, project,
        repo, 건드*, 수정*, 파일*, 폴더*, 코드*, 사용*, 쓰지, 내용*, 작업*, 추가*";

    // What the agent's sentences are.

    /// A decision, a cause or a result.
    FINDING = "because, instead, root cause, the fix, the issue is, the problem is, rather than, decided, decision, chose,
        recommend, recommendation, rejected, turns out, deliberately, intentionally, intentional, left, kept, untouched,
        committed, pushed, merged, released, opened, pr, fixed, added, removed, updated, created, implemented, passes, pass,
        passed, fails, failed, failing, can't, cannot, doesn't, didn't, isn't, is now, are now,
        *때문*, 원인*, 대신*, 실패*, 커밋*, 결정*, 완료*, *했습니다, *않았*, *않습*";
    /// What is still to do.
    REMAINING = "next, remain, remains, remaining, still, not yet, left to do, todo, pending, follow up,
        다음*, 남은, 남았*, 아직";
    /// At the end of the answer to a plan, a sign that the plan is not finished.
    UNFINISHED = "remaining steps, remaining tasks, remaining work, remains to, left to do, not yet, next phase, next step,
        next task, next up, is next, steps remain, still remain, not finished, not done, not complete, continue with, move on to, proceed to, proceed with, so far, 남은, 남았*, 다음 단계*, 다음은, 아직";
    /// In the answer to a plan, a sign that all of it is done.
    FINISHED = "done, complete, completed, implemented, finished, all steps, all set, merged, shipped, 완료*, 끝냈*, 끝났*, 마쳤*, 구현했*";
    /// Beside one of those in a brief answer, it means more than one step.
    WHOLE = "all, everything, both, the plan, 모두, 전부, 전체*, 모든, 계획*";
    /// The user ends a plan.
    SCRAPPED = "scrap the plan, scrap that plan, forget the plan, forget that plan, drop the plan, abandon the plan, cancel the plan,
        ditch the plan, revert everything, undo everything,
        계획 취소*, 계획은 취소*, 계획 폐기*, 계획은 폐기*, 계획 접*, 계획은 접*";
    /// Something was tried and given up.
    DROPPED = "didn't work, did not work, doesn't work, does not work, won't work, will not work, didn't help, did not help,
        doesn't help, does not help, made it worse, no luck, dead end, ruled out, rules out, gave up, giving up, abandon,
        abandoned, abandoning, revert, reverted, reverting, rolled back, rolling back, backed out, backing out,
        I dropped, I'm dropping, dropping that, dropping it, different approach, another approach, wrong approach,
        red herring, not viable, workaround, work around,
        되돌*, 포기*, 롤백*, 효과가 없*, 소용없*, 다른 방법*, 다른 방식*, 우회*";
    /// With one of [`TURN`], the same.
    OBSTACLE = "failed, fails, broke, breaks, can't, cannot, couldn't, could not, doesn't, does not, didn't, isn't, is not,
        unsupported, unavailable, too slow, rejected, rejects, refuses, deadlocks, tried, 실패*, 안 돼*, 안 되*, *않아*, *없어*";
    TURN = "instead, so I, so I'll, so I'm, so we, switching, switch to, falling back, fall back, 대신*, 바꾸*, 전환*";
    /// It says only what is about to be done, or that there is something to say.
    ANNOUNCEMENT = "let me, I'll check, I'll look, I'll start, I'm checking, I'm going to, here's, here is, here are,
        I'm updating, I'm reading, I'm looking, I'm now, now I have, now I see, full picture, complete picture, found it, found the, I see, good question, great question, good catch, good call, you're right,
        you're absolutely right, summary, 확인해 보겠*, 살펴보겠*, 확인하겠*, 요약, 다음과 같*";
    /// Where it opens a sentence, that is praise and no result.
    PRAISE = "excellent, great, perfect, good, nice, awesome, 좋습니다, 좋아요, 완벽*";
    /// It waits for the user, which is over once they have spoken again.
    OFFER = "want me to, would you like, shall I, should I, do you want, let me know, ready for, ready to, over to you,
        your call, waiting for, say the word, if you want, if you'd like, *까요, *시겠어요, *시겠습니까, 원하시*, 말씀해*";
    PLAN = "plan, proposal, steps, 계획*, 단계*";
    /// The headings of a summary under which it tells what was going on at the time.
    THEN_CURRENT = "current work, current state, current status, next step, next steps, pending tasks, user messages,
        현재 작업*, 다음 단계*";
}

/// What each kind of cue adds to a sentence's claim to be a rule. They come from a logistic regression on
/// labelled prompts.
pub mod rule {
    pub const LASTING: f32 = 3.1;
    /// "Always" or "never", said to the agent.
    pub const EVER: f32 = 2.8;
    pub const BAN: f32 = 3.2;
    pub const REFUSAL: f32 = 2.8;
    pub const TASTE: f32 = 3.4;
    pub const PERMISSION: f32 = 2.8;
    pub const WISH: f32 = 2.7;
    /// A wish or a demand that has a condition.
    pub const CONDITIONAL: f32 = 0.9;
    pub const MANNER: f32 = 1.4;
    pub const CUSTOM: f32 = 2.8;
    pub const TEAM: f32 = 1.0;
    pub const SCOPE: f32 = 2.4;
    pub const CONTRAST: f32 = 0.8;
    pub const HABIT: f32 = 3.9;
    pub const GENERAL: f32 = 1.8;
    pub const EACH: f32 = 2.8;
    pub const CONDITION: f32 = 1.1;
    pub const PRACTICE: f32 = 1.7;
    /// Said in refusing a tool.
    pub const IN_REFUSAL: f32 = 1.0;
    /// It has only words that any description has.
    pub const PLAIN: f32 = -2.6;
    pub const PRODUCT: f32 = -1.3;
    pub const LOCAL: f32 = -1.3;
    pub const REPORT: f32 = -2.9;
    pub const QUESTION: f32 = -4.7;
    pub const LONG: f32 = -2.3;
    /// From here on it is a rule.
    pub const LIKELY: f32 = 1.55;
    /// From here on it may use more than the usual room.
    pub const CERTAIN: f32 = 2.75;
}

/// What a sentence is worth beside the others of its text.
pub mod sentence {
    /// It names a commit or a pull request, which the next agent can look up.
    pub const REFERENCE: f32 = 2.2;
    pub const PICKED_OPTION: f32 = 2.0;
    pub const REJECTED_OPTION: f32 = 0.2;
    pub const DEAD_END: f32 = 1.7;
    pub const DEMAND: f32 = 1.5;
    /// A heading or a numbered step of a plan.
    pub const STEP: f32 = 1.4;
    /// The agent has set it in bold.
    pub const EMPHASIS: f32 = 1.5;
    pub const FINDING: f32 = 1.35;
    pub const SHORT_CODE: f32 = 0.6;
    /// One of a list of things that were checked and are fine.
    pub const TICKED: f32 = 0.85;
    /// A line of a log, a table or a program.
    pub const NOT_PROSE: f32 = 0.63;
    /// An announcement, an exclamation or a bare heading.
    pub const EMPTY: f32 = 0.3;
    /// What its end is worth beside its start.
    pub const ENDING: f32 = 0.8;
    /// After this many characters from its start and from its end, a text is worth half.
    pub const TYPED_HALVES: [f32; 2] = [600.0, 300.0];
    pub const PASTE_HALVES: [f32; 2] = [300.0, 80.0];
    pub const ANSWER_HALVES: [f32; 2] = [350.0, 120.0];
    pub const QUESTION_HALVES: [f32; 2] = [240.0, 400.0];
    pub const OUTLINE_HALVES: [f32; 2] = [1200.0, 0.0];
    pub const LIST_HALVES: [f32; 2] = [150.0, 0.0];
}

/// What each part of a handoff is worth. A sentence's own worth is multiplied by its part's.
pub mod part {
    pub const TASK: f32 = 14.0;
    pub const TASK_PASTE: f32 = 4.0;
    /// What a short request replies to.
    pub const QUESTION: f32 = 3.0;
    pub const PICKED: f32 = 4.5;
    pub const RULE: f32 = 100.0;
    pub const SINCE: f32 = 7.0;
    /// Added to what the agent said on the way, however long ago.
    pub const OLD_NARRATION: f32 = 1.0;
    /// What it said on the way before the user spoke again.
    pub const BEFORE_TASK: f32 = 2.0;
    pub const TURN_WORK: f32 = 9.0;
    pub const PLAN_UNDER_WAY: f32 = 9.0;
    pub const PLAN_UNFINISHED: f32 = 2.5;
    pub const PLAN_TITLE: f32 = 3.0;
    pub const RECAP: f32 = 2.8;
    /// Added to a recap, however many requests came after it.
    pub const OLD_RECAP: f32 = 0.8;
    pub const OPENING: f32 = 4.0;
    pub const REQUEST: f32 = 4.0;
    pub const ANSWER: f32 = 4.5;
    pub const DEAD_END: f32 = 3.8;
    /// An exchange that began with a question, a chore, a paste or one of a series, beside others.
    pub const SPENT: f32 = 0.6;
    /// An answer between an exchange's first and its last, beside those.
    pub const INTERIM: f32 = 0.4;
    /// After this many exchanges, one is worth half.
    pub const REQUESTS_HALVE: f32 = 8.0;
    pub const ANSWERS_HALVE: f32 = 3.5;
    pub const FAILURE: f32 = 12.0;
    pub const EARLIER_FAILURE: f32 = 2.5;
    pub const SLIP: f32 = 4.0;
    pub const PASS: f32 = 5.0;
    pub const TODOS: f32 = 11.0;
    pub const NOTE: f32 = 10.0;
    pub const FILES: f32 = 4.0;
    pub const FOLDER: f32 = 9.0;
    pub const COMMITS: f32 = 6.0;
    pub const ANNOUNCED_COMMITS: f32 = 5.5;
    pub const CHANGES: f32 = 6.5;
    pub const LEFT_BEHIND: f32 = 11.0;
    /// How to search the rest, and where the transcript is.
    pub const SOURCES: f32 = 50.0;
    pub const RESUME: f32 = 1.0;
    /// A sentence worth less is left out, even if there is room.
    pub const FLOOR: f32 = 0.6;
}
