"""Read one message: alone, as the reply to a question, or as a follow-up to the last trip."""

import re
from dataclasses import dataclass
from datetime import date

from agent.rules.grammar import intent
from agent.rules.grammar.assemble import assemble
from agent.rules.grammar.draft import Airports, Command, Draft, Question, Wish
from agent.rules.grammar.filler import residue
from agent.rules.grammar.leftovers import read_leftovers
from agent.rules.grammar.limits import mark_airlines, read_limits
from agent.rules.grammar.money import read_target, tidy_amounts
from agent.rules.grammar.party import read_party
from agent.rules.grammar.route import read_route
from agent.rules.grammar.schedule import read_schedule
from agent.rules.grammar.sheet import Sheet
from agent.rules.grammar.spelling import respell
from agent.rules.grammar.stops import mark_codes, mark_names
from agent.rules.grammar.when import When
from data.hanzi import fold
from data.locales import Language
from data.places import Mention
from data.trip import Trip

CORRECTION = re.compile(
    r"[哦噢啊呃]?(?:(?<!对)不对|[说打写记搞]错了)[ ,]*(?:应该)?是?|[ ,][哦噢啊]?不是?,是?|(?<=[,。 ])(?:还是)?改[成为到]"
    r"|(?<=[ ,.])(?:(?:oh |no,? )?wait(?: no)?|sorry|oops|i meant?|actually|make (?:that|it)|scratch that)\b(?! for| or)",
    re.IGNORECASE,
)
MOST_CORRECTIONS = 3
FOLLOWS_ON = "^那|呢|改|换|如果|的话", "(?:what|how) about|what if|instead|^and|change|make it|switch|same"
AGAIN = "再查|再看|重新查|现在.{0,3}(?:多少|价|买)|降了|涨了|要不要买|该买", "again|now|should (?:i|we) buy"
NEVER_MIND = (
    "不用管|别管|不管|忽略|没关系|不重要|没什么|跳过|直接查|就这样",
    "ignore(?: it| that)?|never ?mind|skip(?: it)?|nothing|go ahead",
)


@dataclass(frozen=True)
class Reading:
    draft: Draft
    places: int  # how many the text names
    dated: bool
    unexplained: list[str]


def prepared(text: str, today: date, language: Language) -> Sheet:
    sheet = Sheet(text, today, language)
    mark_airlines(sheet)
    sheet.rewrite(lambda m: " sgd " if m[0].startswith("新") else m[0], zh="新加坡[元币]")
    mark_names(sheet)
    respell(sheet)
    tidy_amounts(sheet)
    return sheet


def read_part(sheet: Sheet, draft: Draft) -> Draft:
    """The order matters: each reader takes the numbers that the next could mistake for its own."""
    if draft.doubts and draft.doubts[0].choices and not sheet.marks(Mention):
        draft = read_route(sheet, draft) if re.fullmatch(r"\D{0,4}\d\D{0,3}1?", sheet.text) else draft
    draft = read_target(sheet, read_limits(sheet, draft))
    draft = draft.but(watch=intent.take_watch(sheet, has_target=draft.target is not None) or draft.watch)
    draft = read_schedule(sheet, read_party(sheet, draft))
    mark_codes(sheet, expected=draft.asked in ("origin", "destination"))
    return read_leftovers(sheet, read_route(sheet, draft))


def read_onto(draft: Draft, text: str, today: date, language: Language) -> Reading:
    """What follows 哦不对 is read as a follow-up to what came before it."""
    sheets = [prepared(part, today, language) for part in CORRECTION.split(text, MOST_CORRECTIONS)]
    for n, sheet in enumerate(sheets):
        before, draft = draft, read_part(sheet, draft)
        moved = before.depart_from and draft.depart_from != before.depart_from
        if (
            n
            and moved
            and before.return_date
            and draft.return_date == before.return_date
            and not sheet.find(zh="去|走|出发", en="leav(?:e|ing)|depart(?:ing)?")
        ):
            draft = draft.but(depart_from=None, depart_to=None).doubting("depart", sheet.say("which_days"))
    return Reading(
        draft,
        places=sum(len(sheet.marks(Mention)) for sheet in sheets),
        dated=any(sheet.marks(When) for sheet in sheets),
        unexplained=[word for sheet in sheets for word in residue(sheet.lower)],
    )


def as_command(text: str, today: date, language: Language) -> Command | None:
    sheet = prepared(text, today, language)
    about_watches = sheet.find(
        zh=f"票|航班|{intent.WATCHING}", en="tickets?|flights?|watch(?:es|ing)?|track(?:ing)?|alerts?"
    )
    kind = intent.command_kind(sheet)
    if not kind or (
        kind == "bought" and sheet.find(zh="查|多少|帮我盯", en="find|check|search|how much|need")
    ):
        return None
    mark_codes(sheet, expected=True)
    others = [
        word
        for word in residue(sheet.lower)
        if not word.isdigit() and word not in ("花", "paid", "already", "已经", "i've", "we've")
    ]
    if intent.is_other_subject(sheet) or (
        others and not about_watches and len(sheet.marks(Mention)) == 0 and "¤" not in sheet.text
    ):
        return None
    return intent.command(kind, sheet)


def is_request(alone: Reading, sheet: Sheet) -> bool:
    """Whether a text, taken by itself, asks for a fare."""
    draft = alone.draft
    if sheet.find(*intent.TICKETS):
        return bool(alone.places or alone.dated or len(alone.unexplained) < 3)
    if draft.origins and (draft.destinations or draft.doubts_about("destination")):
        return (
            alone.dated
            or len(alone.unexplained) < 2
            or bool(sheet.find(*intent.TRAVEL))
            or bool(sheet.find(zh="走|去"))
        )
    if alone.places:
        return (
            not alone.unexplained
            or draft.watch
            or (
                len(alone.unexplained) < 3
                and bool(sheet.find(*intent.TRAVEL) or (alone.dated and sheet.find(zh="去|到|回", en="to")))
            )
        )
    return draft.watch and not alone.unexplained


def stands_alone(alone: Reading, sheet: Sheet) -> bool:
    """Whether a request owes nothing to what was said before it."""
    whole_route = alone.places > 1 and bool(alone.draft.origins)
    if sheet.find(*FOLLOWS_ON):
        return whole_route and alone.dated
    return whole_route or (alone.places > 0 and alone.dated and bool(alone.draft.destinations))


def answer(draft: Draft, alone: Reading, text: str, sheet: Sheet) -> Draft | None:
    """The draft as completed by a reply, or None if the text is no reply to it."""
    about_places = draft.asked in ("origin", "destination")
    whole = alone.places > 1 and alone.dated and bool(alone.draft.origins)
    same_route = alone.draft.destinations in ((), draft.destinations) and alone.draft.origins in (
        (),
        draft.origins,
    )
    if whole or (stands_alone(alone, sheet) and not about_places and not same_route):
        return None
    if draft.asked == "words" and sheet.find(*NEVER_MIND):
        return draft.settled("words")
    reply = read_onto(draft.settled("words"), text, sheet.today, sheet.language)
    if reply.draft != draft.settled("words") and len(reply.unexplained) < 3:
        return reply.draft
    if (
        about_places
        and draft.asked
        and len(reply.unexplained) == 1
        and len(text) <= (20 if text.isascii() else 5)
        and " " not in text
    ):
        return draft.doubting(draft.asked, sheet.say("unknown_place", words=text), draft.doubts[0].choices)
    return reply.draft if (reply.places or reply.dated) and not reply.unexplained else None


def follow_up(last: Trip, alone: Reading, text: str, sheet: Sheet) -> Draft | None:
    """The last trip as the text changes it, or None if the text is about something else."""
    if stands_alone(alone, sheet):
        return None
    known = Draft.of(last)
    if alone.places and not sheet.find(*FOLLOWS_ON):
        same_place = all(set(codes) & set(last.destinations) for codes in alone.draft.destinations)
        if not same_place or not (alone.draft.watch or alone.draft.origins):
            return None
    changed = read_onto(known, text, sheet.today, sheet.language)
    if len([word for word in changed.unexplained if not word.isdigit()]) > bool(
        changed.draft.watch and changed.draft.target
    ):
        return None
    spoke = changed.draft != known and not (
        changed.draft.doubts_about("words") and not sheet.find(*FOLLOWS_ON)
    )
    return changed.draft if spoke or changed.dated or alone.draft != Draft() or sheet.find(*AGAIN) else None


def read(
    text: str,
    *,
    today: date,
    language: Language,
    home: Airports = (),
    draft: Draft | None = None,
    last: Trip | None = None,
) -> Wish | Question | Command | None:
    """What `text` asks for, or None if it is not about fares.

    `draft` comes from the question that `text` may answer, and `last` is the trip it may follow on from.
    """
    text = " ".join(fold(text).split())
    if not text:
        return assemble(Draft(origins=home), today, language)
    if command := as_command(text, today, language):
        return command
    sheet = prepared(text, today, language)
    if intent.is_other_subject(sheet):
        return None
    alone = read_onto(Draft(), text, today, language)
    known = draft and answer(draft, alone, text, sheet)
    known = known or (last and follow_up(last, alone, text, sheet))
    known = known or (alone.draft if is_request(alone, sheet) else None)
    if not known:
        return None
    if (
        not known.origins
        and not known.doubts_about("origin")
        and not any(set(home) & set(codes) for codes in known.destinations)
    ):
        known = known.but(origins=home)
    return assemble(known, today, language)
