"""Find the dates and windows in a text, and mark each with a `When`."""

import re
from datetime import date, timedelta

from agent.rules.grammar.holidays import mark_holidays
from agent.rules.grammar.sheet import Match, Sheet, ends, starts
from agent.rules.grammar.when import (
    YEAR,
    Span,
    When,
    fixed,
    month_end,
    month_start,
    months_after,
    one_day,
    unclear,
    year_of,
    yearly,
)
from data.errors import Refusal

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
WEEKDAYS = {name: n for n, name in enumerate(("mon", "tue", "wed", "thu", "fri", "sat", "sun"))}
WEEKDAYS |= {name: n for names in ("一二三四五六日", "1234567") for n, name in enumerate(names)} | {"天": 6}
WEEKDAY = "(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?"
TH = "(?:st|nd|rd|th)"
RANGE = "-+|~|到|至|->|→|to|till?|until|through|thru"
NEAR_DAYS = {
    "前天": -2,
    "昨天": -1,
    "今天": 0,
    "明天": 1,
    "后天": 2,
    "yesterday": -1,
    "today": 0,
    "tomorrow": 1,
}
# The days of a month that each part of it covers.
PARTS = {
    "上旬|初|头|early|beginning|start": (1, 10),
    "中旬|中|mid|middle": (11, 20),
    "下旬|底|末|尾|late|end": (21, 31),
    "上半个?月|1th half|1st half": (1, 15),
    "下半个?月|2th half|2nd half": (16, 31),
    "第1个?周|头1周|1th week|1st week": (1, 7),
}
PART_ZH = (
    "(?:份?的? ?月?(?P<part>[上中下]旬|[上下]半个?月|第1个?周(?![末一二三四五六日])|"
    "初|头|中(?!午|转)|底|末|尾)|份)?"
)
PART_EN = (
    f"(?:(?P<part>early|beginning|start|mid|middle|late|end|[12]{TH} half|1{TH} week)(?: of| in)?[ -]?)?"
)
UNIT = r"(?P<count>\d{1,3}|半|an?) ?个?(?P<unit>天|日|周|月|day|week|month)s?"


def month_number(words: str) -> int:
    return int(words) if words.isdigit() else MONTHS.index(words[:3]) + 1


def steps(words: str | None) -> int:
    """How many weeks or months on 下下, 这 or "next" is."""
    words = words or ""
    return (
        words.count("下")
        + words.count("next")
        + words.count("after")
        - words.count("上")
        - words.count("last")
    )


def later(day: date, count: str, unit: str, sign: int = 1) -> date:
    number = sign * (int(count) if count.isdigit() else 1)
    if count == "半":
        return day + timedelta(sign * 15)
    if unit in ("月", "month"):
        return months_after(day, number)
    return day + timedelta(number * (7 if unit in ("周", "week") else 1))


def calendar_day(year: int | None, month: int, day: int, words: str) -> When:
    return yearly("calendar", lambda year: one_day(year, month, day), year, words)


def written_day(match: Match, today: date) -> When:
    parts = {name.rstrip("_"): words for name, words in match.groupdict().items() if words}
    year = year_of(parts.get("year") or parts.get("short"), today)
    return calendar_day(year, month_number(parts["month"]), int(parts["day"]), match[0])


def day_of_month(day: int, words: str) -> When:
    def since(start: date) -> Span:
        month = month_start(start, int(day < start.day))
        if span := one_day(month.year, month.month, day):
            return span
        raise Refusal("grammar.no_such_day", words=words)

    return When("day", since)


def part_of(month: date, part: str | None) -> Span:
    first, last = next((days for name, days in PARTS.items() if re.fullmatch(name, part or "")), (1, 31))
    return Span(month.replace(day=first), month.replace(day=min(last, month_end(month).day)))


def named_month(match: Match, today: date) -> When | None:
    before, after = match.string[: match.start()], match.string[match.end() :]
    if match[0] == "may" and (
        ends(before, "i|we|he|she|they|it|you") or starts(after, "i|we|be|have|need|not")
    ):
        return None
    month, year = (
        month_number(match["month"]),
        year_of(match["year"] or match.groupdict().get("year_"), today),
    )

    def in_year(year: int) -> Span | None:
        start = one_day(year, month, 1)
        return start and part_of(start.first, match["part"])

    return yearly("window", in_year, year, match[0])


def both_months(match: Match) -> str:
    """3到4月 and 三四月 name two months."""
    first, link, last = int(match[1]), match[2].strip(), int(match[3])
    return f"{first}月{link or '到'}" if first <= 12 and (link or last == first + 1) else match[0]


def weekday(match: Match, today: date) -> When:
    day = WEEKDAYS[match["day"][:3]]
    which = match["which"]
    if not which or "coming" in which or (which == "this" and day < today.weekday()):
        return When("weekday", lambda start: Span.of(start + timedelta((day - start.weekday()) % 7)))
    return fixed(Span.of(today + timedelta(7 * steps(which) + day - today.weekday())))


def week(match: Match, today: date) -> When:
    weekend = match["end"] is not None
    if match["which"] is None:
        return When("weekday", lambda start: Span.of(start + timedelta(5 - start.weekday()), 2))
    monday = today + timedelta(7 * steps(match[0]) - today.weekday())
    return fixed(Span.of(monday + timedelta(5), 2) if weekend else Span.of(monday, 7))


def mark_numeric(sheet: Sheet) -> None:
    """2027-03-13, 13/3 and 3.13. Where day and month could be swapped, another date must show the order."""
    today = sheet.today
    sheet.mark(
        lambda m: written_day(m, today),
        both=r"(?P<year>20\d\d)(?:[-/.年] ?(?P<month>\d\d?)[-/.](?P<day>\d\d?)|"
        r"(?P<month_>[01]\d)(?P<day_>\d\d))[日号]?",
    )
    pair = r"(?P<a>\d\d?)(?P<by>{})(?P<b>\d\d?)(?:(?P=by)(?P<year>20\d\d|[23]\d(?![/.]\d)))?(?P<zh>[日号])?"

    def read(match: Match) -> When | None:
        a, b, year = int(match["a"]), int(match["b"]), year_of(match["year"], today)
        if match["by"] == "-" and (match["zh"] or min(a, b) > 12):
            return None  # 13-21号 is a range of days
        others = [(int(m["a"]), int(m["b"])) for m in match.re.finditer(match.string[:400])]
        orders = {x > 12 for x, y in ([(a, b)] if max(a, b) > 12 else others) if max(x, y) > 12}
        if a != b and len(orders) != 1 and not match["zh"]:
            return unclear("day_or_month", words=match[0], a=a, b=b)
        return calendar_day(year, *((b, a) if orders == {True} else (a, b)), match[0])

    sheet.mark(read, both=pair.format("[/.]"))
    if "-" in sheet.text and not sheet.find(en=MONTH, zh="月"):
        sheet.mark(read, both=pair.format("-"))


def mark_calendar(sheet: Sheet) -> None:
    today = sheet.today
    sheet.mark(
        lambda m: written_day(m, today),
        zh=YEAR + r"(?P<month>\d\d?)月份?的? ?(?P<day>\d\d?)"
        r"(?:[日号]|(?![天个月]|周(?![一二三四五六日天])|(?<= \d)晚))",
        en=rf"(?:(?P<day>\d\d?){TH}?(?: of |[ -])?(?P<month>{MONTH})(?:-?(?P<short>[23]\d)(?![a-z]|-[a-z]))?"
        rf"|(?P<month_>{MONTH})\.? ?(?:the )?(?P<day_>\d\d?){TH}?(?! ?(?:day|night|week)s?\b))"
        r"(?:[, -]{0,2}(?P<year>20\d\d|(?:next|this|last)(?= year))(?: year)?)?",
    )
    sheet.mark(lambda m: fixed(Span.of(months_after(today, steps(m[1])))), zh="(下{1,3})个?月的?今天")
    sheet.rewrite(both_months, zh=r"(?<![月/.-])(\d\d?)( |到|至|或者?|、|-|~)(?=(\d\d?)月)")
    sheet.mark(
        lambda m: named_month(m, today),
        zh=YEAR + r"(?P<month>\d\d?)月" + PART_ZH,
        en=rf"{PART_EN}(?:(?P<year_>next|this)(?: year)? )?(?P<month>{MONTH})"
        r"(?:,? (?P<year>20\d\d|(?:next|this|last)(?= year))(?: year)?)?",
    )
    sheet.mark(
        lambda m: fixed(part_of(month_start(today, steps(m["which"])), m["part"]), "window"),
        zh="(?P<which>下{1,3}|上|这|本|今|(?=月[初中底末尾]))个?月" + PART_ZH,
        en=PART_EN + "(?P<which>(?:the )?month after next|(?:this|(?:next ){0,2}next|last) month|"
        "(?<=of )(?:the )?month)",
    )


def mark_relative(sheet: Sheet) -> None:
    today = sheet.today
    sheet.mark(
        lambda m: fixed(Span(today, later(today, m["count"], m["unit"]))),
        zh=rf"(?<!月)(未来|接下来的?|最近)?{UNIT}(?<!日)(?(1)[之以]?内?|[之以]?内)",
        en=rf"(?:within(?: the next)?|(?:in |over )?the (?:next|coming)) {UNIT}",
    )
    sheet.mark(
        lambda m: fixed(Span.of(later(today, m["count"], m["unit"]))),
        zh=rf"(?<![月前后])(再?过)?{UNIT}(?<!日)(?(1)后?|[之以]?后(?:的今天)?)",
        en=rf"(?:in |(?=.{{5,12}} from (?:now|today))){UNIT}(?:'? time| from now| from today)?",
    )
    sheet.mark(lambda m: fixed(Span.of(today + timedelta(7 * steps(m[1])))), zh="(下{1,3})个?周的?今天")
    sheet.mark(
        lambda m: fixed(Span.of(today + timedelta(NEAR_DAYS[m[2]] + m[1].count("大") + m[1].count("after")))),
        zh="(大{0,2})(前天|昨天|今天|明天|后天)",
        en="((?:the )?day after |)(yesterday|today|tomorrow)",
    )
    sheet.mark(
        lambda m: weekday(m, today),
        zh=r"(?<!\d)(?:(?P<which>下{1,3}|上|这|本|今)个?)?(?<!\d个)周(?P<day>[一二三四五六日天]|[1-7](?![天晚个月号日]))",
        en=rf"(?:(?P<which>(?:this )?coming|this|(?:next ){{0,2}}next|last) )?"
        rf"(?!(?<=some )sun|(?<=the )sun\b|sun and )(?P<day>{WEEKDAY})",
    )
    sheet.mark(
        lambda m: week(m, today),
        zh=r"(?:(?P<which>下{1,3}|上|这|本|今)个?|(?=周末))周(?P<end>末)?",
        en=r"(?:(?P<which>this(?: coming)?|(?:next ){0,2}next|(?=week(?:end)? after next)) ?|(?=weekend))"
        r"week(?P<end>ends?)?(?: after next)?",
    )


def mark_bare_days(sheet: Sheet, expected: bool) -> None:
    """21号, "the 21st", and a plain number where only a day can stand."""
    sheet.mark(
        lambda m: day_of_month(int(m[1]), m[0]),
        zh=r"(?<!第)(\d\d?)[号日]",
        en=rf"(?:the (?![123]th (?!of|to|and|back))|(?<!my )(?<!our )(?![123]th))(\d\d?){TH}"
        r"(?! (?:time|trip|visit|week|day|flight|birthday|anniversary))",
    )

    def read(match: Match) -> When | None:
        before, after = match.string[: match.start()][-20:], match.string[match.end() :][:20]
        joined = f" ?(?:{RANGE}|and|or|或者?|、|) ?"
        neighbours = re.search(f"(.){joined}(?<!\\d )$", before), re.match(f"{joined}(.)", after)
        beside = [sheet.value(m[1]) for m in neighbours if m and len(m[0].strip()) > 1]
        if isinstance(sheet.value(before[-1:]), When):
            beside.append(sheet.value(before[-1]))  # 下个月5
        cued = re.match("去|走|出发|回|返", after) or re.search(
            "(?:back|on|return(?:ing)?|回程|返程) ?$", before
        )
        alone = expected and match[0] == match.string.strip(" .。")
        is_day = cued or alone or any(isinstance(value, When) for value in beside)
        return day_of_month(int(match[0]), match[0]) if is_day else None

    sheet.mark(read, both=r"\d\d?(?! ?(?:天|晚|周|个|点|:\d|day|night|week|month))")


def mark_dates(sheet: Sheet) -> None:
    mark_holidays(sheet)
    mark_numeric(sheet)
    mark_calendar(sheet)
    mark_relative(sheet)
