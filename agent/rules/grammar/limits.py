"""How the family will fly: cabin, stops, hours, airlines and bags."""

import re
from datetime import time
from decimal import Decimal

from agent.rules.grammar.draft import Draft
from agent.rules.grammar.money import AMOUNT
from agent.rules.grammar.sheet import Match, Sheet, ends, only, starts
from data import airlines

CABINS = {
    "premium_economy": (
        "(?:超级|豪华|高级|优选|特选|高端|尊尚)经济舱?|超经|豪经舱?",
        "prem(?:ium)?(?: eco(?:n|nomy)?)?",
    ),
    "business": (
        "[商公]务(?:舱|客?位)|商务(?![出旅行考会签])",
        "(?<!on )(?<!for )(?:business|biz)(?![ -](?:trip|travel|meeting|visit))(?:[ -]class)?",
    ),
    "first": ("头等舱?", "firstclass|in 1th(?! week| half)"),
    "economy": ("经济(?:舱|客?位)|普通舱", "eco(?:n|nomy)(?: class)?|coach"),
}
NOT = "不(?:要|用|必|想|需要?|考虑|是|坐|搭|飞|选|喜欢)[坐搭飞是]?|别[坐搭选]?|避开|排除|除了|拒绝|no|not(?: on| with)?|avoid(?:ing)?|without|except|exclud(?:e|ing)|skip|don'?t (?:want|need|fly|like)|instead of|anything but"
DAYTIME = time(6), time(22)
PERIODS = {
    "凌晨": (time(0), time(6)),
    "上午|早上|早晨|早班机?|morning": (time(6), time(12)),
    "中午|noon|midday": (time(11), time(14)),
    "下午|afternoon": (time(12), time(18)),
    "傍晚|晚上|晚班机?|夜里|evening|night": (time(18), time(23, 59)),
    "白天|daytime": (time(6), time(18)),
}
HOURS = r"(?P<count>\d{1,3}(?:\.\d)?)个?(?P<half>半)? ?(?P<unit>小时|钟头?|分钟|h|hrs?|hours?|min(?:ute)?s?)"


class Airline(tuple[str, ...]):
    """The codes of an airline that the text names."""


def mark_airlines(sheet: Sheet) -> None:
    """Before places are read, since 新加坡航空 is not a city."""
    found = airlines.scan(sheet.text)
    sheet.replace(
        [(start, end, sheet.new_mark(Airline(codes), sheet.text[start:end])) for start, end, codes in found]
    )


def avoided_airlines(sheet: Sheet) -> tuple[str, ...]:
    avoided: list[str] = []
    avoiding = False
    for mark in sheet.marks(Airline):
        listed = (
            avoiding
            and isinstance(mark.follows, Airline)
            and only(mark.before, "|和|跟|或者?|以?及|还有|/|and|n?or")
        )
        avoiding = (
            listed or ends(mark.before, NOT) or starts(mark.after, "除外|就?(?:不要|不坐|算了)(?:了|$|[ ,])")
        )
        avoided += mark.value if avoiding else ()
    sheet.text = "".join(" " if isinstance(sheet.value(c), Airline) else c for c in sheet.text)
    return tuple(dict.fromkeys(avoided))


def read_cabin(sheet: Sheet, draft: Draft) -> Draft:
    wanted = [
        cabin
        for cabin, words in CABINS.items()
        for match in sheet.take(*words)
        if not ends(match.string[: match.start()], NOT)
        and not starts(match.string[match.end() :], "太贵|就算了")
    ]
    if len(set(wanted)) > 1:
        return draft.doubting("cabin", sheet.say("which_cabin"))
    return draft.but(cabin=wanted[0]).settled("cabin") if wanted else draft


def read_stops(sheet: Sheet, draft: Draft) -> Draft:
    if not sheet.find(
        zh="直|转|经停",
        en="direct|nonstop|stops?|(?:lay|stop)overs?|transits?|transfers?|connect(?:ing|ions?)",
    ):
        return draft
    direct, change = "直[飞达航]", "(?:转机|中转|经停|转\\d次机?)"
    stop = "(?:stops?|(?:lay|stop)overs?|transits?|transfers?|connect(?:ing|ions?))(?: flights?)?"
    relaxed = sheet.take(
        zh=rf"(?:不|无|没)(?:一定|用|必|需|要求|限|是|要)(?:非?要|非得)?{direct}|(?:直不|是不是|是否){direct}|{direct}(?:不{direct}|与否|或者?{change}|和?{change}|优先|最好)"
        rf"|(?:最好|尽量|优先)是?{direct}(?=.{{0,12}}(?:也|都)[行可])|转不转机|(?:不介意|不怕|(?<!不)可以|(?<!不)能|(?<!不)接受|允许){change}"
        rf"|{change}(?:\d次)?的?[也都]?(?:可以|行|没关系|没问题|无所谓|ok)|(?:最多)?转机?\d次机?",
        en=rf"(?:not|n't|no need|needn't|need not)(?: have| need| necessarily)?(?: to be| be| for)? (?:direct|nonstop)|(?:don'?t mind|(?:ok|okay|fine|happy) with|allow|with) (?:an? |\d )?{stop}"
        rf"|(?:direct|nonstop) (?:or not|not (?:needed|necessary|required)|or (?:with |\d )?{stop})|(?:\d )?{stop} (?:is |are |also )?(?:fine|ok|okay|allowed|can)|(?:max |up to |at most )?[12][ -]stops?",
    )
    strict = sheet.take(
        zh=rf"{direct}|(?:不|别|免|无)(?:要|想|用|能|可以|接受)?{change}(?!超|太)",
        en=rf"direct(?:ly)?|nonstop|(?:no|without|0|don'?t want(?: any)?) {stop}",
    )
    return draft.but(nonstop=not relaxed) if relaxed or strict else draft


def minutes(match: Match) -> int:
    count = Decimal(match["count"]) + (Decimal("0.5") if match["half"] else 0)
    return int(count if match["unit"].startswith(("分", "m")) else count * 60)


def take_durations(sheet: Sheet) -> dict[str, object]:
    if not sheet.find(both=HOURS):
        return {}
    zh_most = "(?:时间|时长|等待)?(?:不要?能?超过|别超过|不多于|少于|低于|小于|最多|最长|控制在|在)? ?"
    en_most = "(?: time)?(?: of| is)?(?: (?:under|within|below|(?:no |not )?(?:more|less|longer) than|max(?:imum)?|at most|up to|over|<))? ?"
    layover, journey = (
        "(?:lay|stop)overs?|transits?|connections?",
        "total(?: journey| travel| trip)?|journey|travel|duration|flight|trip",
    )
    layovers = sheet.take(zh=f"(?:转机|中转|停留){zh_most}{HOURS}", en=f"(?:{layover}){en_most}{HOURS}")
    layovers += sheet.take(zh=f"{HOURS}[以之]?[内上]?的?(?:转机|中转)", en=f"{HOURS} (?:max )?(?:{layover})")
    journeys = sheet.take(
        zh=f"(?:全程|总共?|飞行|行程|路上|航程){zh_most}{HOURS}", en=f"(?:{journey}){en_most}{HOURS}"
    )
    journeys += sheet.take(zh=f"{HOURS}[以之]?内", en=f"(?:under|within|max|less than) {HOURS}")
    return {"layover_minutes": minutes(m) for m in layovers} | {
        "journey_minutes": minutes(m) for m in journeys if minutes(m)
    }


def clock(match: Match) -> time | None:
    hour, minute = int(match["hour"]), 30 if match["minute"] == "半" else int(match["minute"] or 0)
    if match["half"] in ("下午", "晚上", "傍晚", "pm") and hour < 12:
        hour += 12
    return time(hour, minute) if hour < 24 and minute < 60 else None


def take_hours(sheet: Sheet) -> dict[str, object]:
    hours: dict[str, object] = {}
    if sheet.take(
        zh="(?:不要?|别|避开|不想|拒绝)[坐搭飞]?(?:红眼|半夜|夜航|夜班|深夜|凌晨|通宵)(?:航班|机)?|红眼(?:航班)?不[要坐]",
        en="(?:no|not|avoid|without|don'?t want)(?: an?| any)? (?:redeye|overnight|night)(?: flights?)?",
    ):
        hours = {"earliest": DAYTIME[0], "latest": DAYTIME[1]}
    timed = sheet.find(zh=r"\d点", en=r"\d ?[ap]m", both=r"\d:\d\d") and sheet.take(
        zh=r"(?P<half>早上|上午|中午|下午|晚上|傍晚)?(?P<hour>\d\d?)[点:](?P<minute>半|\d\d)?分? ?[之以]?(?P<side>[前后])(?!到|抵|回)",
        en=r"(?<!arrive )(?<!arriving )(?<!land )(?P<side>after|before) (?P<hour>\d\d?)(?=:| ?[ap]m)(?::(?P<minute>\d\d))? ?(?P<half>[ap]m)?",
    )
    for match in timed or ():
        negated = ends(match.string[: match.start()], f"{NOT}|nothing|no flights?")
        hours["earliest" if (match["side"] in ("后", "after")) != negated else "latest"] = clock(match)
    names = "|".join(PERIODS).replace("|night", "|(?<=at )night|(?<=day )night|night(?= flight)")
    for match in (
        sheet.take(both=rf"(?<!\d个)(?<!\d)(?:in the )?({names})")
        if re.search("[晨午上班晚里白]|noon|ning|night|day", sheet.lower)
        else ()
    ):
        before, after = match.string[: match.start()], match.string[match.end() :]
        if not (hours or starts(after, "好|再?回|返|到达|抵") or ends(before, f"good|回程|返程|{NOT}")):
            first, last = next(span for name, span in PERIODS.items() if re.fullmatch(name, match[1]))
            hours = {"earliest": first, "latest": last}
    return hours


def take_bags(sheet: Sheet) -> dict[str, object]:
    if not sheet.find(zh="行李|托运|箱|公斤", en="bags?|baggage|luggage|suitcases?|kg"):
        return {}
    sheet.take(
        zh=r"(?:(?:每人)?\d\d?(?:件|个(?=托运|行李|箱)|公斤))",
        en=r"\d\d? ?(?:x ?)?kgs?|\d (?=(?:check(?:ed|[ -]in)? |cabin |big )?(?:bag|luggage|suitcase))",
    )
    found = sheet.take(
        zh=rf"(?:行李|托运)费?用?(?:另|再|大概|大约)?(?:算|按|加|估计?|预算|要|是)?上?:? ?(?=\d\d){AMOUNT}",
        en=rf"(?:bags?|baggage|luggage)(?: fees?| costs?| are| is| at| about| add| as|:)* (?=\d\d){AMOUNT}(?! ?(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec|th|st|nd|rd|-))",
    )
    found += sheet.take(en=rf"{AMOUNT} for (?:the |checked )?(?:bags?|baggage|luggage)")
    return {"bags": Decimal(match["amount"]) for match in found}


def read_limits(sheet: Sheet, draft: Draft) -> Draft:
    limits = take_durations(sheet) | take_hours(sheet) | take_bags(sheet)
    if avoided := avoided_airlines(sheet):
        limits["avoid_airlines"] = tuple(dict.fromkeys(draft.limits.avoid_airlines + avoided))
    draft = read_stops(sheet, read_cabin(sheet, draft))
    return draft.but(limits=draft.limits.model_copy(update=limits))
