"""Which place is the origin and which the destination."""

import re
from typing import Literal

from agent.rules.grammar.draft import Airports, Draft
from agent.rules.grammar.filler import residue
from agent.rules.grammar.sheet import Mark, Sheet, ends, only, starts
from agent.rules.grammar.stops import FROM, TO
from data import places
from data.errors import Refusal
from data.places import Mention

Stop = Mark[Mention]
End = Literal["origin", "destination"]
MOST_DESTINATIONS = 4
OR = "或者?是?|还是|和|跟|与|、|/|or|vs|versus|and"
VIA_BEFORE, VIA_AFTER = (
    "经过?|途经|经停|via|through|(?:stop(?:over|ping)?|transit|layover) (?:in|at)",
    "转机|中转|转|停留|stopover",
)
NOT = "不(?:是|去|要|飞|从|到)[去从到]?|not(?: to| from)?|instead of"
ONWARD = (
    r"(?:再|然后|接着|之后|顺便)再?(?:去|飞|到)(?![的呢吧,。 ]|$)|多程|缺口",
    r"then (?:on |fly |go )?to|multi[ -]?city|open[ -]?jaw",
)


def airports(stop: Stop) -> set[str]:
    return {code for place in stop.value.places for code in place.airports}


def leads_on(stop: Stop) -> bool:
    return isinstance(stop.precedes, Mention) and only(stop.after, f"(?:出发|起飞|坐飞机)?[ ,]*{TO}")


def role(stop: Stop) -> End | None:
    if ends(
        stop.before,
        f"{FROM}|出发地是?|我们?住?在|人在|(?:i'm|we're|am|are|live|based) in|leaving|departing|origin",
    ):
        return "origin"
    arrived = ends(stop.before, f"{TO}|目的地是?|destination|visit(?:ing)?")
    if isinstance(stop.follows, Mention) and arrived:
        return "destination"
    if (
        leads_on(stop)
        or starts(stop.after, "出发|起飞")
        or (not arrived and starts(stop.after, "飞(?!机)|到|至|走|to (?!\\W)"))
    ):
        return "origin"
    return "destination" if arrived else None


def assign(stops: list[Stop], draft: Draft) -> dict[End, list[Stop]]:
    """Each stop's end of the trip. Raises where the stops make more than one journey."""
    groups: list[list[Stop]] = []
    for stop in stops:
        compared = (
            groups and isinstance(stop.follows, Mention) and only(stop.before, f"(?:{OR})(?:{TO}| to)?")
        )
        in_list = (
            groups
            and len(stops) > 2
            and stop.before.strip() == ","
            and role(groups[-1][0]) == "destination"
            and not role(stop)
        )
        if compared or in_list:
            groups[-1].append(stop)
        elif (
            not any(airports(stop) & airports(group[0]) for group in groups)
            or len(stops) == 2
            and role(stop) != role(stops[0])
            and role(stop)
        ):
            groups.append([stop])
    roles = [role(group[0]) for group in groups]
    if len(groups) == 1:
        unsaid: End = "origin" if draft.asked == "origin" else "destination"
        return {roles[0] or unsaid: groups[0]}
    if len(groups) > 2 or (roles[0] and roles[0] == roles[1]):
        raise Refusal("grammar.one_route")
    if roles == [None, None] and residue(groups[1][0].before):
        raise Refusal("grammar.which_way")
    backwards = roles[0] == "destination" or roles[1] == "origin"
    return {"origin": groups[backwards], "destination": groups[not backwards]}


def one_place(stop: Stop) -> Airports:
    if stop.value.kind != "region" and len(stop.value.places) == 1:
        return stop.value.places[0].airports
    return places.resolve(stop.words).airports


def chosen(sheet: Sheet, draft: Draft, stops: list[Stop]) -> Airports | None:
    """The place on offer that a reply such as 智利那个 or "the second" picks."""
    choices = draft.doubts[0].choices if draft.doubts else ()
    if choices and len(stops) == 1 and stops[0].value.kind == "region":
        countries = {place.country for place in stops[0].value.places}
        matching = [codes for country, codes in choices if country in countries]
        return matching[0] if len(matching) == 1 else None
    if choices and not stops and (nth := sheet.take(both=r"^(?:第|the )?([1-5])(?:个|th|st|nd|rd)?(?: 1)?$")):
        return next((codes for n, (_, codes) in enumerate(choices, 1) if n == int(nth[0][1])), None)
    return None


def with_end(draft: Draft, end: End, found: list[Airports]) -> Draft:
    if end == "origin":
        return draft.but(origins=tuple(dict.fromkeys(code for codes in found for code in codes))).settled(end)
    return draft.but(destinations=tuple(dict.fromkeys(found))).settled(end)


def unknown_place(sheet: Sheet, end: End) -> str | None:
    """Words that stand where this end of the trip would, and name no place we know."""
    name = r"([^\W\d_]{2,12}?)"
    patterns = {
        "origin": [rf"(?:从|由) ?{name}(?=出发|起飞|[飞到去走回]|\W|$)", rf"{name} ?(?:出发|起飞|飞往?|到|至|→|-+>?) ?(?=[^\x00-\uffff])", r"\bfrom ([a-z]+)", r"([a-z]+) to (?=[^\x00-\uffff])"],
        "destination": [rf"(?:飞往?|到|去|至|→) ?{name}(?=[的玩]|\W|\d|$)", r"\bto ([a-z]+)"],
    }  # fmt: skip
    for pattern in patterns[end]:
        for match in re.finditer(pattern, sheet.lower):
            following = sheet.value(sheet.text[match.end() : match.end() + 1])
            words = residue(match[1])
            if (
                words
                and len("".join(words)) > 1
                and (following is None or isinstance(following, Mention) or "从" in match[0])
            ):
                return sheet.text[match.start(1) : match.end(1)]
    return None


def is_open_jaw(stop: Stop, stops: list[Stop]) -> bool:
    """去珀斯，从悉尼回: a place that is only flown back from."""
    back_from = ends(stop.before, "(?:back|return(?:ing)?|home) from|[回返]程从?") or (
        starts(stop.after, "飞?[回返](?:来|程)?(?:$|[ ,。])")
        and ends(stop.before, FROM)
        and not leads_on(stop)
    )
    others = [other for other in stops if other is not stop]
    return back_from and bool(others) and not any(airports(stop) & airports(other) for other in others)


def read_ends(sheet: Sheet, draft: Draft, stops: list[Stop]) -> Draft:
    if any(ends(stop.before, VIA_BEFORE) or starts(stop.after, VIA_AFTER) for stop in stops):
        raise Refusal("grammar.no_via")
    if any(is_open_jaw(stop, stops) for stop in stops) or (
        stops[1:] and sheet.find(*ONWARD) and not stops[2:] and role(stops[0]) == "destination"
    ):
        raise Refusal("grammar.one_route")
    for end, group in assign(stops, draft).items():
        if len(group) > MOST_DESTINATIONS:
            raise Refusal("grammar.too_many_places", most=MOST_DESTINATIONS)
        found = []
        for stop in group:
            try:
                found.append(one_place(stop))
            except Refusal as refusal:
                choices = tuple((place.country, place.airports) for place in stop.value.places)
                draft = with_end(draft, end, []).doubting(end, refusal.text(sheet.language), choices)
        draft = with_end(draft, end, found) if len(found) == len(group) else draft
    return draft


def read_route(sheet: Sheet, draft: Draft) -> Draft:
    stops = [stop for stop in sheet.marks(Mention)[:20] if not ends(stop.before, NOT)]
    if picked := chosen(sheet, draft, stops):
        return with_end(draft, "origin" if draft.asked == "origin" else "destination", [picked])
    cities = [stop for stop in stops if stop.value.kind != "region"]
    if len(cities) > 1:  # 去澳洲玩，新加坡到珀斯: the country is only background
        countries = {place.country for city in cities for place in city.value.places}
        stops = [
            s for s in stops if s in cities or not countries & {place.country for place in s.value.places}
        ]
    if (
        len(stops) > 2
        and airports(stops[0]) & airports(stops[-1])
        and ends(stops[-1].before, TO)
        and draft.round_trip is None
    ):
        draft = draft.but(round_trip=True)  # SIN-PER-SIN
    try:
        read = read_ends(sheet, draft, stops) if stops else draft
    except Refusal as refusal:
        origin = next(
            (stop for stop in stops[:1] if role(stop) == "origin" and len(stop.value.places) == 1), None
        )
        draft = (
            with_end(draft, "origin", [one_place(origin)])
            if origin and origin.value.kind != "region"
            else draft
        )
        return draft.but(destinations=()).doubting("destination", refusal.text(sheet.language))
    spoken = assign(stops, draft) if stops else {}
    end: End
    for end in ("origin", "destination"):
        if end not in spoken and (name := unknown_place(sheet, end)):
            read = with_end(read, end, []).doubting(end, sheet.say("unknown_place", words=name))
    return read
