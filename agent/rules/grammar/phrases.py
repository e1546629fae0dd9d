"""Join marked dates into phrases (3月13日星期六, 三月的周末), and note what the words around each one say."""

import re
from dataclasses import dataclass, replace
from datetime import date

from agent.rules.grammar.draft import Draft
from agent.rules.grammar.sheet import Mark, Sheet, ends, only, starts
from agent.rules.grammar.when import Span, When, unclear
from data.errors import Refusal

BACK_BEFORE = "(?:回程|返程|回来|返回)(?:日期|时间)?(?:是|在|为|改成|改到)?|(?:^|[ ,])[回返]|(?:back|return(?:ing)?|home|ret|inbound|until|till?)(?: date| is| on)*(?: the)?"
OUT_BEFORE = "(?:出发|去程)(?:日期|时间)?(?:是|在|为)?|(?:leav(?:e|ing)|depart(?:ing|ure)?|out|outbound|go(?:ing)?)(?: on)?(?: the)?"
# Words that make a date a bound, an exception or a stretch of time, and so not the day itself.
VAGUE_BEFORE = (
    r"除了|不是|不要|避开|过完|过了|最后1?个?|第\d个?|最[早晚迟]|农历|阴历|闰|每个?|[今明后去]年的?"
    r"|(?:before|after|by|except|not|avoid|last|every|other|following|week of|no later than|early|late|mid|end of)(?: on| the)?"
)
VAGUE_AFTER = "[之以]?[前后](?![后往])|过后|过完|除外|不行|不要|没空|那[个1]?周|onwards?|or (?:later|after|earlier|before)|after next"
STRETCH_AFTER = "期间|假期|长假|放假|连假|黄金周|的?时候|holidays?|break|period|season|long|week"


@dataclass(frozen=True)
class Phrase:
    when: When
    words: str
    before: str
    after: str
    link: str  # the text since the previous date, or "…" if a place stands between them
    goes_somewhere: bool  # 回厦门 names where to, and may be the only flight
    out: bool = False
    back: bool = False
    back_after: bool = False
    roughly: bool = False

    def may_be_outbound(self, draft: Draft) -> bool:
        """Whether its word for returning could describe the trip itself: 3月13日回厦门, "return 13 Mar"."""
        return not draft.depart_from and (
            self.goes_somewhere or ends(self.before, "return(?: on)?|home(?: on)?")
        )


def within(outer: When, inner: When, words: str) -> When:
    """`inner` narrows `outer`, or says the same thing again."""

    def since(start: date) -> Span:
        whole = outer.since(start)
        part = inner.since(whole.first)
        if inner.kind == "weekday" and (whole.last - whole.first).days > 6:
            return replace(whole, weekdays=tuple(range(part.first.weekday(), part.last.weekday() + 1)))
        if whole.exact and part.first <= whole.first <= part.last:
            return whole
        if whole.first <= part.first and part.last <= whole.last:
            return part
        raise Refusal("grammar.dates_disagree", words=words)

    return When("calendar" if inner.kind == "day" else outer.kind, since, outer.rolls)


def joined(one: Phrase, two: Phrase) -> Phrase | None:
    """The two as one date, when they stand side by side and one can describe the other."""
    kinds = one.when.kind, two.when.kind
    if not only(two.link, "|的|份|里的?|是|即|也就是|of|in|on|(?:on )?(?:a|any|the)"):
        return None
    if kinds[0] == kinds[1] or kinds == ("calendar", "day"):
        return None
    if "weekday" in kinds and "," in two.link and starts(two.after, "回|返"):
        return None  # 3月13日，周日回
    order = ["window", "calendar", "named", "day", "weekday"]
    outer, inner = sorted((one.when, two.when), key=lambda when: order.index(when.kind))
    words = f"{one.words} {two.words}"
    return replace(two, when=within(outer, inner, words), words=words, before=one.before, link=one.link)


def offset(phrase: Phrase) -> Phrase:
    """中秋前一天, "two days after Christmas"."""
    if found := re.match(r"的?(?P<way>[前后])第?(?P<days>\d)天", phrase.after):
        phrase = replace(phrase, after=phrase.after[found.end() :])
    elif found := re.search(r"(?:(?P<days>\d) days?|day) (?P<way>before|after) $", phrase.before[-20:]):
        phrase = replace(phrase, before=phrase.before.removesuffix(found[0]))
    else:
        return phrase
    days, when = int(found["days"] or 1) * (-1 if found["way"] in ("前", "before") else 1), phrase.when
    return replace(phrase, when=When("named", lambda start: when.since(start).moved(days)))


def described(phrase: Phrase) -> Phrase:
    before, after = phrase.before, phrase.after
    stretch = phrase.when.kind == "named" and (
        starts(after, STRETCH_AFTER) or ends(before, "during|over|for")
    )
    if ends(before, VAGUE_BEFORE) or starts(after, VAGUE_AFTER) or (stretch and phrase.when.rolls):
        phrase = replace(phrase, when=unclear("which_day", words=phrase.words))
    back_after = starts(after, "(?:那天|当天|再|才|就|飞|坐飞机)?(?:回|返)|(?:come |fly )?back ?(?:$|,)")
    return replace(
        phrase,
        out=starts(after, "(?:之?间)?(?:出发|去|走|起飞|启程)") or ends(before, OUT_BEFORE),
        back=back_after or ends(before, BACK_BEFORE) or (phrase.goes_somewhere and ends(after, "回|返")),
        back_after=back_after,
        roughly=starts(after, "左右|前后|附近|上下|ish|or so")
        or ends(before, "around(?: the)?|approx(?:imately)?"),
    )


def is_aside(mark: Mark[When]) -> bool:
    """今天 in 今天多少钱 is when the person asks, not when they fly."""
    return mark.words in ("今天", "today") and (
        starts(mark.after, "的?(?:票?价|多少钱|帮|查|看|再查|想|买|订|降|涨)|'s")
        or ends(mark.before, "buy|book|price")
    )


def phrases(sheet: Sheet) -> list[Phrase]:
    found: list[Phrase] = []
    for mark in sheet.marks(When)[:12]:
        if is_aside(mark):
            continue
        link = mark.before if isinstance(mark.follows, When) else "…"
        somewhere = mark.precedes is not None and not isinstance(mark.precedes, When) and len(mark.after) < 6
        phrase = Phrase(mark.value, mark.words, mark.before, mark.after, link, somewhere)
        if found and (both := joined(found[-1], phrase)):
            found[-1] = both
        else:
            found.append(phrase)
    return [described(offset(phrase)) for phrase in found]
