"""The cabin, and whether the flight must be nonstop."""

from agent.rules.grammar.draft import Draft
from agent.rules.grammar.sheet import Match, Sheet, ends, starts

NOT_ZH = "(?:不(?:要|用|必|想|需要?|考虑|是|坐|搭|飞|选|喜欢)|别|避开|排除|除了|拒绝)[坐搭飞选是]?"
NOT_EN = (
    "(?:no(?: need(?: for)?)?|not(?: on| with)?|avoid(?:ing)?|without|except|exclud(?:e|ing)|skip|"
    "don'?t (?:want|need|fly|like)|instead of|anything but)"
)
CABINS = {
    "premium_economy": (
        "(?:超级|豪华|高级|优选|特选|高端|尊尚)经济舱?|超经|豪经舱?",
        "prem(?:ium)?(?: eco(?:n|nomy)?)?",
    ),
    "business": (
        "[商公]务(?:舱|客?位)|(?<!谈)商务(?![出旅行考会签活])",
        "(?:business|biz|j)[ -]class|(?<!on )(?<!for )(?<!a )(?:business|biz)(?![ -](?:trip|travel|meet|visit))",
    ),
    "first": ("头等舱?", "firstclass|(?:in|fly|flying) 1th(?! week| half| of)"),
    "economy": ("经济(?:舱|客?位)|普通舱", "eco(?:n|nomy)(?: class)?|coach"),
}
TOO_DEAR = "的?(?:太贵|就算了)|(?:is |'s )?too (?:pricey|expensive|dear|much)"
CHANGE = r"(?:中途)?(?:转机|中转|经停|转\d次机?)"
STOP = "(?:stops?|(?:lay|stop)overs?|transits?|transfers?|connect(?:ing|ions?))(?: flights?)?"
# Words beside "direct" that make it less than a demand.
HEDGE_BEFORE = (
    r"(?<!能)(?<!有)[不没无][^ ,。;]{0,4}|直不|是否|非|"
    r"(?:not|[a-z]+n't|dont|no need|never mind|no preference)(?: [a-z']+){0,4}"
)
HEDGE_AFTER = (
    f"{TOO_DEAR}|不直|与否|优先|最好|的?(?:无所谓|不重要|不是必|不强求|不限)|"
    "(?:flights? )?(?:or not|(?:is )?not (?:needed|necessary|required|a must)|isn't|optional|preferred)"
)


def read_cabin(sheet: Sheet, draft: Draft) -> Draft:
    zh, en = ("|".join(f"(?P<{name}>{words[script]})" for name, words in CABINS.items()) for script in (0, 1))
    wanted = {
        match.lastgroup
        for match in sheet.take(zh=f"(?P<not>{NOT_ZH})?(?:{zh})", en=f"(?P<not>{NOT_EN} )?(?:{en})")
        if not match["not"] and not starts(match.string[match.end() :], TOO_DEAR)
    }
    if len(wanted) > 1:
        return draft.doubting("cabin", sheet.say("which_cabin"))
    return draft.but(cabin=wanted.pop()).settled("cabin") if wanted else draft


def is_hedged(match: Match) -> bool:
    return ends(match.string[: match.start()], HEDGE_BEFORE) or starts(
        match.string[match.end() :], HEDGE_AFTER
    )


def read_stops(sheet: Sheet, draft: Draft) -> Draft:
    if not sheet.find(zh="直|转|经停", en=f"direct(?:ly)?|nonstop|{STOP}"):
        return draft
    refused = sheet.take(
        zh=rf"(?<!转)(?:不|别|免|无)(?:要|想|用|能|可以|接受|考虑|坐)?{CHANGE}(?!超|太|也|都)|非直飞不[坐要]",
        en=rf"(?:no|without(?: any)?|0|avoid|don'?t want(?: any| a)?) {STOP}",
    )
    direct = sheet.take(zh="(?:不要|不用)?直[飞达航]", en="direct(?:ly)?|nonstop")
    # Any other talk of changing planes accepts it.
    accepted = sheet.find(zh=CHANGE, en=STOP)
    sheet.take(zh=r"转机?\d次机?", en=rf"\d[ -]{STOP}")
    hedged = any(match[0].startswith("不") or is_hedged(match) for match in direct)
    if refused or direct or accepted:
        return draft.but(nonstop=bool(refused or (direct and not hedged and not accepted)))
    return draft
