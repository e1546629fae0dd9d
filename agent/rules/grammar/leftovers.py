"""Whatever looks like a date, a number or a further stop, and was not understood, gets a question."""

import re

from agent.rules.grammar.draft import Draft
from agent.rules.grammar.sheet import Sheet
from agent.rules.grammar.when import When

DATE_LIKE = (
    r"几[天晚周]|[上下本这每半个]周|周[一二三四五六日末]|[上下本这每半个几]月|[上中下]旬|年[底初中]|农历|[前后]几天|工作日|平日|[早晚]\d天",
    "weeks?|weekdays?|months?|(?:few|several|some) (?:days|nights)|earlier|later",
)
RETURN_LIKE = "回程|返程|回来|返回|再回|[后完前]回", "back|returning|until|till"
NUMBER = r"\d[\d:./-]*(?:¤[a-z]*)? ?[^\W\d]{0,3}"
HARMLESS = (
    r"1(?:个|趟|次|家|下|点|起|共|定)|第1次|[a-z]{2}\d{2,4}",
    r"(?:the|a|that|this|cheap|good) 1|1th|1$",
)


def read_leftovers(sheet: Sheet, draft: Draft) -> Draft:
    spoke_of_dates = bool(sheet.marks(When))
    has_return = draft.return_date or draft.stay_nights is not None
    if (
        spoke_of_dates
        and not has_return
        and draft.round_trip is not False
        and not draft.doubts_about("return")
        and sheet.find(*RETURN_LIKE)
    ):
        draft = draft.but(round_trip=True).doubting("return", sheet.say("when_back"))
    sheet.take(*HARMLESS)
    found = re.search(NUMBER, sheet.lower) or sheet.find(*DATE_LIKE)
    if not found or draft.doubts_about("depart"):
        return draft
    words = found[0].split("¤")[0].strip()[:20]
    if not draft.depart_from:
        return draft.doubting("depart", sheet.say("unknown_date", words=words))
    return draft.doubting("words", sheet.say("not_understood", words=words))
