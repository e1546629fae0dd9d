"""Find the places in a text, and tell airport codes and small towns from ordinary words."""

import re

from agent.rules.grammar.filler import ENGLISH
from agent.rules.grammar.sheet import Sheet, ends, starts
from data import places
from data.places import Mention

TO = "(?:直?飞|到|去|至|往|回|来|→|➡️?|✈️?|⇄|↔|<?-+>?|=?>|~|to|into)+"
FROM = "从|由|from|ex|out of"
# Three-letter words that are, or could become, somebody's airport code.
WORDS = frozenset(
    """act add age ago aim air ate bad bag bar bed bee big bit box boy bro bus cab cad can cap car cat cny cup cut dad day did die dog don due
    eat end era eta eur eve far fee few fit fix fun gap gas gbp got gym had has hat her him his hit hmm hop hot hub ice ill inn its jet job joy
    key kid law lax led leg lie lol lot low mad man map mar max may men met min mix mom mum net new non nor odd off oil old opt own pal pan pax pay pen per pet
    pit pop put ran raw red rep rid rmb row run sad sat saw say sea set sgd she sin sir sit ski sky son spa sum sun tax tea ten tip top toy two
    usd use van via war was wed wet who why win won wow yay yen yep yet zoo""".split()
)


def mark_names(sheet: Sheet) -> None:
    """Well-known names go first, because 三亚 holds no number and Christmas Island no date."""
    sure = [
        m for m in places.scan(sheet.text) if m.kind != "code" and m.curated and not straddles(sheet.text, m)
    ]
    mark(sheet, sure)


def straddles(text: str, mention: Mention) -> bool:
    """Whether a name is an accident of two words meeting, as 日本 is in 13日本人."""
    pair = text[max(mention.start - 1, 0) : mention.start + 1]
    return bool(re.fullmatch(r"\d日|[明后今]天|[改换]成", pair)) and not starts(
        text[mention.end :], f"{TO}|出发|$"
    )


def mark(sheet: Sheet, mentions: list[Mention]) -> None:
    sheet.replace([(m.start, m.end, sheet.new_mark(m, sheet.text[m.start : m.end])) for m in mentions])


def mark_codes(sheet: Sheet, *, expected: bool) -> None:
    """Codes and little-known names count only where a place would stand. `expected` is a reply to "where?"."""
    text, shouting = sheet.lower, sheet.text.isupper() and len(re.findall("[A-Z]{4}|TO", sheet.text)) > 0
    found = [m for m in places.scan(sheet.text) if text[m.start : m.end] not in ENGLISH - {"can"}]
    edges = {n for m in found for n in (m.start, m.end - 1)} | {
        n for n, c in enumerate(text) if isinstance(sheet.value(c), Mention)
    }
    known = len(sheet.marks(Mention))
    scores = {}
    for mention in found:
        word, before, after = text[mention.start : mention.end], text[: mention.start], text[mention.end :]
        left = re.search(f" ?(?:{TO}|/|or|vs)? ?$", before[-12:])
        right = re.match(f" ?(?:{TO}|/|or|vs)? ?", after[:12])
        assert left and right  # both can match nothing
        links = [
            gap[0].strip()
            for gap, edge in ((left, mention.start - len(left[0]) - 1), (right, mention.end + right.end()))
            if edge in edges
        ]
        cued = ends(before, f"{TO}|{FROM}|about|那") or starts(after, "出发|起飞|飞")
        capitals = sheet.text[mention.start : mention.end].isupper() and not shouting
        named = mention.kind != "code" and sheet.text[mention.start].isupper()
        ordinary = word in WORDS or (mention.kind != "code" and not mention.curated and not named)
        evidence = (
            2 * any(links)
            + bool(links)
            + 2 * cued
            + 2 * capitals
            + 3 * (expected and word == text.strip(" .。?!"))
        )
        if evidence + (mention.curated and not ordinary) > (word == "can" and not capitals):
            scores[mention] = evidence + (0 if ordinary else 10) + mention.curated
    # Ordinary words are believed only as far as a route needs them, unless written as codes.
    ranked = sorted(scores, key=lambda mention: -scores[mention])
    chosen = [
        m for n, m in enumerate(ranked) if scores[m] >= 12 or scores[m] in (5, 6, 7, 8) or known + n < 2
    ]
    mark(sheet, sorted(chosen, key=lambda mention: mention.start))
