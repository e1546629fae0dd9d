"""Put the dates in their roles: the departure or its window, and the return or the length of the stay."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta

from agent.rules.grammar.dates import RANGE, UNIT, later, mark_bare_days, mark_dates
from agent.rules.grammar.draft import Draft
from agent.rules.grammar.filler import residue
from agent.rules.grammar.phrases import Phrase, mark_offsets, phrases
from agent.rules.grammar.sheet import MARK, Sheet, ends, only, starts
from agent.rules.grammar.when import Span, When, month_start
from data.errors import Refusal

LONGEST_GUESSED_STAY = {
    "day": 20,
    "other": 180,
}  # beyond these, a return that rolled over is more likely a slip
JUST_PAST = 14  # days in which a date with no year more likely is a slip than means next year
LEAVING = "(?:之?间|期间)?[ ,]?(?:出发|走|起飞|启程|都行|都可以|均可|皆可)"
OR = "或者?是?|还是|or|、|/"


@dataclass(frozen=True)
class Terms:
    """What the text says of the trip's shape, apart from its dates."""

    round_trip: bool | None
    stay: tuple[str, str] | None  # a count and its unit
    any_day: bool

    def nights(self, depart: date) -> int | None:
        return (later(depart, *self.stay) - depart).days if self.stay else None


def take_leeway(sheet: Sheet, draft: Draft) -> Draft:
    days = r"(\d\d?|an?(?= )) ?个?(天|日|周|days?|d|weeks?)"
    found = sheet.take(
        zh=rf"(?:前后|正负|加减|上下|早晚|提前或[推延][后迟])各?(?:可以)?(?:差|浮动|相差|不超过)? ?{days}",
        en=rf"(?:give or take|plus(?: or |[ /])minus|flexible(?: by)?) {days}",
    )
    found += sheet.take(
        en=rf"{days} (?:either (?:side|way)(?: of)?|before (?:or|and) after|earlier or later)"
    )
    found += sheet.take(zh=rf"(?:早|提前){days}[或和、, ]?(?:晚|迟|推迟)\1\2")
    found += sheet.take(both=r"(?:±|\+ ?/? ?-) ?(\d\d?) ?(天|日|周|days?|d|weeks?|)")
    if not found and draft.asked == "leeway":
        found = sheet.take(both=rf"{days}|^(\d\d?)$")
        if sheet.take(zh="就?那天|当天|不用", en="exact(?:ly)?|that day|none"):
            return draft.settled("leeway")
    if not found:
        return draft
    count, unit = found[0][1] or found[0][3], found[0][2] or ""
    days_either_side = (int(count) if count.isdigit() else 1) * (7 if unit.startswith(("周", "w")) else 1)
    return draft.but(leeway=days_either_side).settled("leeway")


def take_shift(sheet: Sheet, draft: Draft) -> Draft:
    """晚一天 moves the whole trip; 晚一天回 and 多玩两天 move only the return."""
    if not (draft.depart_from and draft.depart_to):
        return draft
    for match in sheet.take(
        zh=rf"(?P<leg>回程|返程|回来)?再?(?P<way>[早晚迟]|提[前早]|推[迟后]|"
        r"延[后迟长]|往[前后][推挪移]?|[多少][玩待住呆留])"
        rf"(?:出发|走|去)?个?{UNIT}(?P<back>再?[回返][来程]?)?",
        en=rf"(?P<leg>(?:back|return(?:ing)?|stay(?:ing)?) )?{UNIT} "
        r"(?P<way>earlier|later|sooner|longer|shorter|more|less)"
        r"(?P<back> back)?",
    )[:2]:
        sign = -1 if re.search("早|前|少|earlier|sooner|shorter|less", match["way"]) else 1
        span = Span(draft.depart_from or sheet.today, draft.depart_to or sheet.today, draft.weekdays)
        days = (later(span.first, match["count"], match["unit"], sign) - span.first).days
        back = draft.return_date and draft.return_date + timedelta(days)
        if not (
            match["leg"] or match["back"] or re.search("多|少|长|longer|shorter|more|less", match["way"])
        ):
            draft = leaving(draft, span.moved(days)).but(return_date=back)
        elif back or draft.stay_nights is not None:
            draft = draft.but(return_date=back, stay_nights=None if back else (draft.stay_nights or 0) + days)
        else:
            draft = draft.doubting("return", sheet.say("when_back"))
    return draft


def take_return_after(sheet: Sheet) -> list[tuple[str, str]]:
    """A return counted from the departure, taken before 三天后 can be counted from today."""
    stays = [
        ("0", "天")
        for _ in sheet.take(
            zh="[当即][天日晚](?:来回|往返|[回返]来?)", en="same[ -]day(?: return)?|(?<!\\d.)day trip"
        )
    ]
    stays += [
        ("1", "天")
        for _ in sheet.take(
            zh="(?:第2天|隔天|次日)就?[回返][来程]?", en="(?:back|return(?:ing)?) (?:the )?next day"
        )
    ]
    found = sheet.take(
        zh=rf"(?<!月)(过)?{UNIT}(?<!日)(?(1)后?|[之以]?后)再?[回返](?:来|程|(?!{MARK}))",
        en=rf"(?:back|return(?:ing)?) (?:in |after )?{UNIT}(?: later)?",
    )
    return stays + [(match["count"], match["unit"]) for match in found]


def take_terms(sheet: Sheet, stays: list[tuple[str, str]]) -> Terms:
    sheet.take(zh=r"\d\d?[天日] ?(?=\d\d?[晚夜])", en=r"\d\d? ?(?:d|days?)[ ,/]*(?=\d\d? ?(?:n|nights?)\b)")
    nights = sheet.take(
        zh=r"(\d{1,3})个?(?:晚上?|夜)(?:\d\d?[天日])?", en=r"(\d{1,3}|a)[ -]?(?:nights?|nites?|(?<=\d)n)"
    )
    lengths = sheet.take(
        zh=r"(?<![前后第早晚几])(?<!\d个)(?P<count>\d{1,3}|半)个?(?P<unit>天|周|(?<=[个半])月|(?<=[玩住留待].)日|日(?=游))(?![半多前后内假]|年假|[之以][前后内])(?:左右)?",
        en=rf"{UNIT.replace(' ?', '[ -]?')}(?! (?:before|after|earlier|later|ago|and a half|from))",
    )
    stays += [(match[1], "天") for match in nights] + [(match["count"], match["unit"]) for match in lengths]
    if len({later(sheet.today, *stay) for stay in stays}) > 1:
        raise Refusal("grammar.two_stays")
    not_round = sheet.take(
        zh="不(?:要|用|是|需要|买)(?:往返|来回|回程|返程)票?|不回来|只去不回|(?:回程|返程)票?先?不(?:买|订|用)",
        en="no return|not (?:coming back|returning|(?:a )?(?:return|roundtrip))",
    )
    not_single = sheet.take(zh="不(?:要|是)单程", en="not oneway")
    single = (
        sheet.take(zh="单程|单飞|单趟|只要去程", en="oneway|ow|single(?: trip| ticket| fare)?") + not_round
    )
    both_ways = sheet.take(zh="往返|来回|双程", en="roundtrip|rt|rtn") + not_single
    if single and (both_ways or stays):
        raise Refusal("grammar.one_way_or_return")
    any_day = sheet.find(
        zh="哪天|任[意何]1?天|任[意何]日|随便|(?:便宜的?|挑|选)1?天",
        en="any ?(?:day|time|date)|some ?time|whichever|cheapest da|flexible",
    )
    return Terms(
        False if single else bool(both_ways or stays) or None, next(iter(stays), None), bool(any_day)
    )


def leaving(draft: Draft, span: Span) -> Draft:
    return draft.but(depart_from=span.first, depart_to=span.last, weekdays=span.weekdays).settled("depart")


def departure(phrase: Phrase, draft: Draft, today: date) -> Span:
    known = draft.depart_from
    if known and phrase.when.kind in ("day", "weekday"):  # "the 14th" of the month already talked about
        start = month_start(known) if phrase.when.kind == "day" else known - timedelta(known.weekday())
        span = phrase.when.since(max(start, today))
        if phrase.when.kind == "weekday" and draft.depart_to and (draft.depart_to - known).days > 6:
            return Span(known, draft.depart_to, tuple(range(span.first.weekday(), span.last.weekday() + 1)))
        return span
    span = phrase.when.since(today)
    if phrase.when.kind == "weekday" and span == Span.of(today):
        raise Refusal("grammar.which_day", words=phrase.words)
    if phrase.when.rolls and span.exact and (span.first - today).days > 365 - JUST_PAST:
        raise Refusal("grammar.just_past", words=phrase.words)
    return span


def following(phrase: Phrase, first: date, today: date) -> Span:
    """The date that `phrase` means when it comes after `first`."""
    when = phrase.when
    span = when.since(first + timedelta(when.kind == "weekday"))
    if (
        when.kind == "day"
        and (span.first - first).days > LONGEST_GUESSED_STAY["day"]
        and span.first.day < first.day
    ):
        raise Refusal("trip.return_first")
    if when.rolls and (span.first - first).days > LONGEST_GUESSED_STAY["other"] and when.since(today) != span:
        raise Refusal("trip.return_first")
    if span.last < first:
        raise Refusal("trip.return_first")
    return span


def returning(draft: Draft, phrase: Phrase, today: date) -> Draft:
    if not draft.depart_from and phrase.when.kind in ("day", "weekday"):
        raise Refusal("grammar.which_days")
    back = following(phrase, draft.depart_from or today, today)
    if not back.exact or draft.depart_from != draft.depart_to:
        raise Refusal("grammar.which_days")
    return draft.but(return_date=back.first, stay_nights=None, round_trip=True).settled("return")


def is_window(one: Phrase, two: Phrase, first: Span, last: Span, terms: Terms) -> bool:
    """Whether "10 to 15 April" gives the days to leave on, and not the days out and back."""
    if only(two.link, OR):
        if (last.first - first.last).days > 1:
            raise Refusal("grammar.which_day", words=f"{one.words} / {two.words}")
        return True
    between = starts(two.after, "之?间|期间|以?内") or ends(one.before, "between")
    if not (only(two.link, RANGE) or (between and only(two.link, "和|与|跟|and"))):
        return not (first.exact or last.exact or two.link.strip()) and (last.first - first.last).days == 1
    if two.back:
        return False
    if (
        terms.any_day
        or terms.round_trip is False
        or not (first.exact and last.exact)
        or starts(two.after, LEAVING)
    ):
        return True
    if terms.stay:
        return (last.first - first.first).days - (terms.nights(first.first) or 0) not in (0, -1)
    if between and terms.round_trip:
        raise Refusal("grammar.which_days")
    return between


def two_dates(draft: Draft, one: Phrase, two: Phrase, terms: Terms, today: date) -> Draft:
    if one.back and two.out and not two.back_after:
        one, two = two, replace(one, back=True)
    if (
        one.when.kind == "day"
        and two.when.kind == "calendar"
        and (only(two.link, f"{RANGE}|{OR}|and") or one.words.isascii())
    ):
        first = one.when.since(month_start(two.when.since(today).first))  # 13-21 March
    else:
        first = departure(one, draft, today)
    last = following(two, first.first, today)
    if is_window(one, two, first, last, terms):
        return leaving(draft, Span(first.first, last.last, last.weekdays))
    if terms.round_trip is False:
        raise Refusal("grammar.one_way_or_return")
    describes_event = not two.after.startswith(" ") and residue(two.after[:2])  # 3月15号毕业典礼
    listed = only(two.link, "|/|and") and one.when.kind == "calendar" and not describes_event
    if not (two.back or listed or only(two.link, RANGE) or (terms.round_trip and one.out)):
        raise Refusal("grammar.which_days")
    if terms.stay and (last.first - first.first).days - (terms.nights(first.first) or 0) not in (0, -1):
        raise Refusal("grammar.two_stays")
    return returning(leaving(draft, first), two, today)


def one_date(draft: Draft, phrase: Phrase, terms: Terms, sheet: Sheet) -> Draft:
    is_reply = draft.asked == "return" and draft.depart_from and not phrase.out
    if not (is_reply or (phrase.back and not phrase.may_be_outbound(draft))):
        return leaving(draft, departure(phrase, draft, sheet.today))
    if terms.round_trip is False or terms.stay:
        raise Refusal("grammar.which_days")
    return returning(draft, phrase, sheet.today)


def place_dates(sheet: Sheet, draft: Draft, terms: Terms) -> Draft:
    found = phrases(sheet)
    if len(found) > 2:
        raise Refusal("grammar.which_days")
    dated = draft
    if found:
        dated = (
            two_dates(draft, found[0], found[1], terms, sheet.today)
            if found[1:]
            else one_date(draft, found[0], terms, sheet)
        )
    if any(phrase.roughly for phrase in found) and dated.depart_from == dated.depart_to and not dated.leeway:
        dated = dated.doubting("leeway", sheet.say("how_roughly"))
    if terms.stay and dated.return_date == draft.return_date:
        nights = terms.nights(dated.depart_from or sheet.today)
        return dated.but(stay_nights=nights, return_date=None).settled("return")
    return dated


def read_schedule(sheet: Sheet, draft: Draft) -> Draft:
    draft = take_shift(sheet, take_leeway(sheet, draft))
    stays = take_return_after(sheet)
    mark_dates(sheet)
    mark_offsets(sheet)
    try:
        terms = take_terms(sheet, stays)
    except Refusal as refusal:
        terms = Terms(None, None, any_day=False)
        draft = draft.doubting("return", refusal.text(sheet.language))
    mark_bare_days(sheet, expected=draft.asked in ("depart", "return"))
    if terms.round_trip is False:
        draft = draft.but(round_trip=False, return_date=None, stay_nights=None).settled("return")
    elif terms.round_trip or sheet.find(en="return"):
        draft = draft.but(round_trip=True)
    try:
        return place_dates(sheet, draft, terms)
    except Refusal as refusal:
        draft = draft.but(depart_from=None, depart_to=None).doubting("depart", refusal.text(sheet.language))
        if terms.stay:
            return draft.but(stay_nights=terms.nights(sheet.today), return_date=None)
        spoke_of_return = terms.round_trip is not False and any(
            starts(mark.after, f"回|返|{RANGE}")
            or ends(mark.before, "回程|返程|back(?: on)?|return(?:ing)?(?: on)?")
            for mark in sheet.marks(When)
        )
        return draft.doubting("return", sheet.say("when_back")) if spoke_of_return else draft
