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
        해줘, 해, 줘, 해주세요, 하자, 이어서, 계획*, 안녕, 안녕하세요";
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
    POINTING = "one, task, work, session, number, no, about, mean, meant, want, take, pick, pick up, resume, finish, i, not, other, 번째*, 번, 작업*, 세션*, 거*, 꺼*, 그거*, 쪽*, 걸로, 다른";
    /// The user says that other work was meant.
    CORRECTION = "wrong, instead, meant, not that, not this, not the, no, nope, other one, oops, 아니*, 아냐, 말고, *말고, 잘못*, 대신*";
    THE_OTHER = "other one, other task, other session, 다른 거*, 다른 것*, 다른 작업*";
    /// What an option's label may follow.
    OPTION = "option, approach, alternative, plan, 옵션, 방법, 방안";

    // What makes a sentence a rule.

    /// A clause may begin after these.
    JOINER = "and, but, also, please, pls, just, so, then, or, oh, btw, now, ok, okay, yes, let's";
    /// It is meant to last, whatever else the sentence says.
    LASTING = "from now on, from here on, going forward, in future, in the future, at all times, as a rule,
        under no circumstances, for the rest of, for all future, remember, keep in mind, golden rule, house rule,
        one rule, ground rule, ground rules, the rule is, directive, policy is, off limits, forbidden, non negotiable,
        앞으로*, 이제부터*, 지금부터*, 항상, 언제나, 절대*, 무조건, 금지*, 원칙*, 기억해*, 명심*,
        *今後*, *常に*, *必ず*, *絶対*, *禁止*, *永远*, *始终*, *以后*, *一律*, *绝不*, *务必*, *总是*";
    /// The heading of a list of them.
    RULES = "rule, rules, constraints, conventions, restriction, ban, 규칙*, 제약*, 주의*";
    /// It is meant to last, unless it tells what something does: "it always fails".
    EVER = "always, never, ever";
    BAN = "don't, do not, must not, mustn't, should not, shouldn't, may not, avoid, no need, no more, refrain,
        stay away, stay out, hands off, not allowed,
        *지 마*, *지 말*, *지 않도록, *말 것, *면 안*, *선 안*, *ないで*, *しないこと*, *いけない*, *不要*, *不得*, *不能*, *不许*, 别*";
    DEMAND = "must, make sure, be sure, ensure, should, need to, needs to, has to, have to, required, 반드시, 꼭, 필수*, *야 해*, *야 한*, *야 합*, *야 돼*, *할 것, *도록, *こと, *必须*";
    /// How the user likes things to be.
    TASTE = "prefer, preferably, preferred, I value, greatly value, we value, I care about, I'd rather, I hate, I dislike,
        feel free, you may, you are allowed, you're allowed, we use, we don't use, our convention, by convention,
        선호*, 싫어*, 마음대로";
    WISH = "I want, we want, I'd like, I would like, I need, 싶어*, 싶은*, *으면 좋겠*";
    /// An order about the way to work, where it opens a clause.
    MANNER = "use, keep, stick, follow, leave, ask, write, prefer, treat, reply in, respond in, answer in, speak, be, stop, no, only, wait for,
        *사용해*, 써, 써줘, 쓰자, 유지*, 따라*, 물어*, 작성해*, 답해*, 답변*, *使って*, *使用*";
    CONTRAST = "not, instead of, rather than, without, over, 말고, 대신, 아닌, 아니라, *ではなく*, *而不是*";
    GENERAL = "all, every, each, any, anything, everything, everywhere, in general, by default, consistently,
        모든, 전부, 전체*, 매번, *마다, 기본*, *すべて*, *所有*";
    CONDITION = "when, if, unless, before, after, until, first,
        때, 때는, *할때*, *할 때*, 경우*, 전에*, 후에*, 먼저, *하면, *으면, *前に*, *之前*";
    HABIT = "whenever, as you go, every time, each time, after each, after every, before each, before every, *때마다, 매번";
    /// Ways of working, as opposed to parts of the product.
    PRACTICE = "commit, commits, committing, push, pushing, merge, rebase, amend, branch, branches, main, master, pr, prs,
        tests, test suite, tdd, lint, linter, comments, docstrings, dependency, dependencies, libraries, packages,
        english, korean, british, spelling, language, tabs, spaces, quotes, semicolons, emoji, emojis, naming, style,
        convention, conventions, approval, permission, permissions, confirm, confirmation, asking, assumptions,
        compatibility, production, prod, secrets, concise, brief, npm, pnpm, yarn, bun, pip, uv, poetry,
        커밋*, 푸시*, 브랜치*, 테스트*, 주석*, 의존성*, 라이브러리*, 한국어*, 한글*, 영어*, 존댓말*, 반말*, 스타일*, 컨벤션*,
        승인*, 허락*, 문서*, 가이드*, *日本語*, *中文*";
    /// Who a rule is for.
    PERSON = "you, we, i, to, should, must, do";
    /// It is about this one request.
    LOCAL = "for now, this time, yet, here, right now, today, this one, this pr, I'd rather, I'd prefer, I'd personally, I would rather, I would prefer, 이번*, 지금은, 일단, 우선, 여기*, *今回*, *这次*";
    /// It reports or muses, though it has the words of a rule.
    REPORT = "don't know, do not know, don't think, don't see, do not see, don't understand, don't get, don't have, do not have,
        don't mind, don't care, don't remember, don't worry, don't seem, don't work, don't show, don't match, don't exist,
        never mind, I never, I always get, not sure, I wonder, I guess, I think, I feel, I see, I did, I just, I've just, ago, maybe, should we, should I,
        should work, should have, should be fine, must be something, must have, 모르겠*, *것 같*, *거 같*, *꺼같*, *거같*,
        발생*, 에러가, 오류가, 실패해*, 안 나와*, 안 떠*";
    /// It takes back or changes something that was said.
    LIFT = "fair game, no longer, anymore, any more, after all, changed my mind, scratch that, forget, ignore, disregard,
        never mind, lift, lifted, lifting, allowed, is fine, are fine, is ok, is okay, are ok, are okay, ok to, okay to,
        fine to, you can, you may, feel free, go ahead, except, exception, actually, instead, switch, switched, switching,
        moved, moving, back to, from now on, from here on, it's now, is now, are now, now on, drop, dropped, take back,
        취소*, 해제*, 이제*, 괜찮*, *도 돼*, *도 된*, *도 됩*, *도 좋*, 바꿨*, 바꾸자, 바뀌*, 잊어*, 무시*, 예외*, 허용*, 대신*,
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
        next task, next up, continue with, move on to, proceed to, proceed with, so far, 남은, 남았*, 다음 단계*, 아직";
    /// In the answer to a plan, a sign that all of it is done.
    FINISHED = "done, complete, completed, implemented, finished, all steps, all set, merged, shipped, 완료*, 끝냈*, 끝났*, 마쳤*, 구현했*";
    /// Something was tried and given up.
    DROPPED = "didn't work, did not work, doesn't work, does not work, won't work, will not work, didn't help, did not help,
        doesn't help, does not help, made it worse, no luck, dead end, ruled out, rules out, gave up, giving up, abandon,
        abandoned, abandoning, revert, reverted, reverting, rolled back, rolling back, backed out, backing out,
        I dropped, I'm dropping, dropping that, dropping it, different approach, another approach, wrong approach,
        red herring, not viable, workaround, work around, quirk,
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

/// What each kind of cue adds to a sentence's claim to be a rule.
pub mod rule {
    pub const LASTING: f32 = 3.0;
    pub const BAN: f32 = 2.5;
    pub const TASTE: f32 = 2.2;
    /// A ban that is said of a thing and to nobody.
    pub const LOOSE_BAN: f32 = 0.6;
    pub const DEMAND: f32 = 0.8;
    /// "You must", "make sure": a demand on the agent.
    pub const DIRECT_DEMAND: f32 = 1.3;
    pub const WISH: f32 = 0.7;
    pub const MANNER: f32 = 1.1;
    pub const CONTRAST: f32 = 0.9;
    pub const GENERAL: f32 = 0.7;
    /// "Every amount must…": a demand on a whole class of things.
    pub const UNIVERSAL: f32 = 0.6;
    pub const CONDITION: f32 = 0.8;
    pub const HABIT: f32 = 1.5;
    pub const PRACTICE: f32 = 0.9;
    /// Said in refusing a tool.
    pub const REFUSAL: f32 = 0.5;
    /// It asks for a piece of work.
    pub const ORDER: f32 = -0.4;
    pub const LOCAL: f32 = -1.0;
    pub const REPORT: f32 = -1.5;
    pub const LONG: f32 = -1.0;
    /// From here on it is a rule.
    pub const LIKELY: f32 = 1.9;
    /// From here on it may use more than the usual room.
    pub const CERTAIN: f32 = 2.5;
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
