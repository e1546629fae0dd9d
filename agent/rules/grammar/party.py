"""Who is flying: counts, ages and relatives."""

import re

from agent.rules.grammar.draft import Draft
from agent.rules.grammar.sheet import Match, Sheet, ends, starts
from data.errors import Refusal

INFANT_UNDER, ADULT_FROM, GROWN_UP_FROM = 2, 12, 18
# Chinese and English labels. A companion is an adult who may travel beside the speaker; a 宝宝 needs an age.
LABELS = {
    "infant": ("小?婴儿|婴|bb", "(?:lap )?infants?|bab(?:y|ies)|inf|(?<=\\d)i"),
    "baby": ("小?宝宝", "toddlers?|teen(?:ager)?s?"),
    "child": ("小孩子?|小朋友|孩子|儿童|小童|孩|娃娃?|童|儿子|女儿|孙子|孙女|小(?!时)", "child(?:ren)?|kids?|kiddos?|chd|sons?|daughters?|boys?|girls?|grandkids?|(?<=\\d)[ck]"),
    "adult": ("大人|成年?人|大(?![概约后年])|成(?!都)", "adults?|adt|grown[ -]?ups?|(?<=\\d)a"),
    "companion": ("老人家?|老年人|长辈|长者|朋友|同事|同学|学生|老(?![婆公伴])", "seniors?|elderly|friends?|colleagues?|students?|grandparents|parents"),
    "total": ("人|口人?|位|张(?:机?票)?", "people|persons?|pax|ppl|passengers?|travell?ers?|of us|tickets?|seats?"),
}  # fmt: skip
COUPLES = (
    "爸妈|父母|公婆|岳父母|夫妻|夫妇|情侣|[我咱他]们?俩",
    "(?:grand)?parents|in-laws|(?:a|as a) couple|both of us",
)
RELATIVES = (
    "老婆|老公|太太|先生|妻子|丈夫|爱人|老伴儿?|媳妇|[男女]朋友|[男女]友|对象|朋友|同事|闺蜜|爸爸?|妈妈?|父亲|母亲|爷爷|奶奶|外公|外婆"
    "|姥姥|姥爷|阿公|阿嬷|阿嫲|公公|婆婆|岳父|岳母|哥哥?|姐姐?|弟弟?|妹妹?|阿姨|保姆|女佣",
    "wife|wifey|husband|hubby|partner|spouse|(?:girl|boy)?friend|gf|bf|colleague|m[ou]m|mother|dad|father|grand(?:ma|pa|mother|father)"
    "|brother|sister|helper|maid",
)
YOUNG = (
    "小孩子?|小朋友|孩子|儿童|娃|宝宝|儿子|女儿|孙子|孙女|外孙女?",
    "kids?|child(?:ren)?|sons?|daughters?|toddler|grand(?:kids?|sons?|daughters?|children)",
)
CROWD = "全家|1?家人|1家子|几个人|几位|朋友们", "family|friends|group|a few of us"
VISITED = "(?:看望?|探望?|找|接|送|见|等|趁)(?:一下|看)?我?的?|(?:visit(?:ing)?|see(?:ing)?|meet(?:ing)?|after|when|once) ?(?:my|our|the|a)?"
NOT_FLYING = "们?的?(?:说|让|叫|问|家|那|在|生日|结婚|毕业|放假|考|不去)|'s|says?|asked|asks|lives?|is in"
WITH = (
    "(?:带|陪|和|跟|与|同|加|还有)[着上]?我?的?|(?:with|and|plus|bringing|taking|\\+|&) ?(?:my|our|the|an?)?"
)


def take_ages(sheet: Sheet) -> list[int]:
    sheet.take(zh=r"\d\d?岁以[上下]", en=r"(?:both |all )?(?:under|over) 1[28]")
    babies = sheet.take(
        zh=r"(?:(?:不到|未满|不满)2岁|\d\d?个月大|\d\d?个月(?=的?(?:宝宝|婴儿|孩子|娃|女儿|儿子))|(?:(?<=宝宝)|(?<=婴儿))\d\d?个月|半岁)的?",
        en=r"\d\d?[ -]?(?:months?|mo)[ -]old|\(\d\d? months\)|under 2(?! ?h)",
    )
    several = r"\d\d?(?:(?: ?(?:和|跟|、|,|&|and|, and) ?)\d\d?){0,5}"
    years = sheet.take(
        zh=rf"(?:(?<![,\d])1个)?(?<!月)({several.replace('|,|', '|')})周?岁[半多]?的?",
        en=rf"age[ds]? ({several})(?! ?(?:adult|night|day|[a-z]{{3}} ?\d))(?: years? old)?|({several})[ -]?(?:(?:years?|yrs?)[ -]olds?|y/?o|yrs)",
    )
    years += sheet.take(en=rf"(?:(?<=kid )|(?<=kids )|(?<=child )|(?<=children ))\(({several})\)")
    return [0] * len(babies) + [int(age) for m in years for age in re.findall(r"\d+", m[m.lastindex or 0])]


def take_counts(sheet: Sheet) -> dict[str, list[Match]]:
    zh, en = ("|".join(f"(?P<{name}>{words[script]})" for name, words in LABELS.items()) for script in (0, 1))
    lead = sheet.find(
        zh=r"(\d ?[个位名]? ?)?(?:大人|成人|儿童|小孩|婴儿)", en=r"(\d ?x? ?)?(?:adults?|pax|passengers)"
    )
    found: list[Match] = []
    if lead and not lead[1]:  # 成人2位, "adults: 2"
        found = sheet.take(
            zh=rf"(?=[大成儿小婴老孩][人童孩儿子])(?:{zh}) ?[:x×*]? ?(?P<n>\d\d?)(?![月号日天/.-])[个位名人]?",
            en=rf"(?:{en}) ?[:x×*] ?(?P<n>\d\d?)",
        )
    found += sheet.take(
        zh=rf"(?<![第/.-])(?<!月初)(?P<n>\d{{1,3}})(?:[个位名] ?)?(?:{zh})(?P<ticket>票)?",
        en=rf"(?<![/.:])(?P<n>\d{{1,3}}|an?(?= (?:child|kid|baby|infant|lap|toddler|adult))) ?(?:x |young |small |little )?(?:{en})",
    )
    found += sheet.take(
        zh=r"(?:我们|1?共有?)(?P<total>)(?P<n>\d)个(?![月周小])",
        en=r"(?:(?:family|party|group|table) of|we are|for)(?P<total>) (?P<n>\d\d?)(?=$|[,.?!]| (?:to|from|on|in|please|pls|oneway|roundtrip|return)\b| [^ -~])",
    )
    return {name: [match for match in found if match.groupdict().get(name) is not None] for name in LABELS}


def number(matches: list[Match]) -> int:
    return sum(int(match["n"]) if match["n"].isdigit() else 1 for match in matches)


def flying(matches: list[Match]) -> list[Match]:
    """Those of the people mentioned who are not merely being visited or quoted."""
    return [
        m
        for m in matches
        if not ends(m.string[: m.start()], VISITED) and not starts(m.string[m.end() :], NOT_FLYING)
    ]


def accompanied(matches: list[Match]) -> bool:
    return any(ends(match.string[: match.start()], WITH) for match in matches)


def named_adults(sheet: Sheet, companions: list[Match]) -> int:
    """How many adults the text names one by one, the speaker included."""
    me = sheet.find(
        zh="我们?(?:自己)?[和跟与同带陪、,]|[和跟与、]我(?![的爸妈老太先])",
        en="(?:me|myself|i)(?:,| and| &| \\+| with| plus)|(?:and|&|with) (?:i|me|myself)",
    )
    couples, singles = flying(sheet.take(*COUPLES)), flying(sheet.take(*RELATIVES))
    named = sorted(couples + singles + companions, key=lambda match: match.start() / len(match.string))
    if not named:
        return 0
    includes_me = any(re.search("夫|俩|侣|couple|both", match[0]) for match in couples)
    count = 2 * len({m[0] for m in couples}) + len({m[0] for m in singles})
    if not count or accompanied(companions):  # otherwise 爸妈两位老人 says the same thing twice
        count += number(companions)
    return count + (not includes_me and bool(me or (accompanied(named[:1]) and not sheet.find(en="for"))))


def young_ages(counts: dict[str, list[Match]], ages: list[int]) -> list[int]:
    """An age for each young traveller, standing in a typical one where only a label was given."""
    infants, children = number(counts["infant"]), number(counts["child"]) + number(counts["baby"])
    if counts["baby"] and not ages:
        raise Refusal("grammar.how_old")
    if not (infants or children) or len(ages) == infants + children:
        return ages
    older = [age for age in ages if not infants or age >= INFANT_UNDER]
    if len(older) > children:
        raise Refusal("grammar.who")
    if len(older) == 1 and counts["child"] and " " in counts["child"][0][0].strip() and not infants:
        return (
            older * children
            if not counts["child"][0][0].isascii()
            else older + [INFANT_UNDER] * (children - 1)
        )
    return [0] * infants + older + [INFANT_UNDER] * (children - len(older))


def count_party(sheet: Sheet, draft: Draft) -> tuple[int, int, int] | None:
    if sheet.take(zh="不带(?:小孩|孩子|娃)了?", en="(?:no|without(?: the)?) (?:kids|children)"):
        draft = draft.but(children=0, infants=0)
    ages = [age for age in take_ages(sheet) if age < GROWN_UP_FROM]
    adding = sheet.find(zh=r"(?:再加|多加?|再带|加上?) ?\d", en=r"add(?:ing)?|\d more") and draft.depart_from
    sheet.rewrite(lambda m: m[1], en=r"(\d) more(?= adult| child| kid| person| people)")
    counts = take_counts(sheet)
    alone = sheet.take(
        zh="就?我自己(?![和跟带])|就我(?![和跟带们])|独自",
        en="(?:just|only) (?:me|myself)(?! and)|solo|alone|by myself",
    )
    named = named_adults(sheet, counts["companion"])
    if not counts["infant"] and not ages and flying(sheet.take(zh="婴儿", en="baby|infant")):
        ages = [0]
    young = young_ages(counts, ages)
    uncounted = [m for m in flying(sheet.take(*YOUNG)) if not young and (named or accompanied([m]))]
    crowd = flying(sheet.take(*CROWD))
    totals = {number([match]) for match in counts["total"]}
    adults = number(counts["adult"])
    if adults and named > adults and not counts["companion"]:
        raise Refusal("grammar.who")
    adults = adults + number(counts["companion"]) if adults else named or len(alone[:1])
    if not (adults or young or totals or uncounted or crowd):
        return (draft.adults, draft.children, draft.infants)
    if (
        totals
        and not (len(totals) == 1 and adults + len(young) in totals)
        and not (adults == 1 and totals == {1})
    ):
        adults, young = fit_total(totals, adults, young, bool(counts["adult"]), bool(uncounted), sheet)
    elif not totals and (
        uncounted or (crowd and not adults) or (not adults and sheet.find(zh="我们", en="we|us|our"))
    ):
        raise Refusal("grammar.who")
    elif not totals and not adults and not adding:
        adults = draft.adults
    infants, children = (
        sum(age < INFANT_UNDER for age in young),
        sum(INFANT_UNDER <= age < ADULT_FROM for age in young),
    )
    party = (adults + len(young) - infants - children, children, infants)
    return (party[0] + draft.adults, children + draft.children, infants + draft.infants) if adding else party


def fit_total(
    totals: set[int], adults: int, young: list[int], counted: bool, with_children: bool, sheet: Sheet
) -> tuple[int, list[int]]:
    """Make up the difference between 一共四个人 and those described."""
    total = max(totals)
    spare = total - adults - len(young)
    if (
        len(totals) == 1
        and young
        and not counted
        and adults in (0, total)
        and sheet.find(zh="[带加和]", en="with|plus|and")
    ):
        return total, young  # 两个人带一个孩子
    if len(totals) > 1 or spare < 0:
        raise Refusal("grammar.who")
    if with_children and adults:
        return adults, young + [INFANT_UNDER] * spare
    if with_children or counted:
        raise Refusal("grammar.who")
    return adults + spare, young


def read_party(sheet: Sheet, draft: Draft) -> Draft:
    before = sheet.text
    family = sheet.find(zh=r"\d口", en=r"family of \d")  # may or may not include children
    described = sheet.find(
        zh=r"\d[个位名]?[大成小孩儿]|岁|都是[大成]人", en="adults?|kids?|child(?:ren)?|aged?|old|\\da"
    )
    try:
        party = count_party(sheet, draft)
        if family and not described:
            raise Refusal("grammar.who")
    except Refusal as refusal:
        return draft.doubting("party", refusal.text(sheet.language))
    if draft.asked == "party" and (bare := sheet.take(both=r"^(\d)个?$")):
        party = int(bare[0][1]), 0, 0
    if not party or sheet.text == before:
        return draft
    return draft.but(adults=party[0], children=party[1], infants=party[2]).settled("party")
