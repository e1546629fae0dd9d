"""No invented prices: finding the money in a text, and checking that it came from somewhere."""

import re
from collections.abc import Collection, Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from data.hanzi import fold

DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10_000, "k": 1000}
NUMBER = re.compile(
    r"(?P<arabic>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?)(?P<scale>[百千万]|k\b)?"
    r"|(?P<han>[一二两三四五六七八九十][零一二两三四五六七八九十百千万]*)",
    re.ASCII,
)
DATES_AND_TIMES = re.compile(
    r"https?://\S+|\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{1,2}:\d{2}(?::\d{2})?"
    r"|(?:\b(?i:in|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? (?:\d{1,2}, )?)20[2-4]\d\b"
)
CODES = "SGD|USD|CNY|RMB|HKD|TWD|MYR|AUD|NZD|CAD|EUR|GBP|JPY|KRW|THB|IDR|PHP|VND|INR|MOP|CHF|AED"
CURRENCY_BEFORE = re.compile(rf"(?:[$¥€£฿₩₹₱]|RM|Rp|{CODES}|人民币|[新港台马澳]币)[\s*]*$")
CURRENCY_AFTER = re.compile(
    rf"[\s*]*(?:多|来|余)?\s*(?:[$€]|{CODES}|(?i:dollars?|bucks|euros?|pounds|yuan|yen|baht|ringgit)"
    r"|[\u4e00-\u9fff]{0,3}?[元币]|块|刀|令吉|泰铢|英镑)"
)
PRICE_WORD_BEFORE = re.compile(
    r"(?:价[格钱]?[是为在]?|只要|[降涨跌][到至了]|[低高]于|省|(?i:costs?|fare is|under))[\s*约]*$"
)
OTHER_UNIT_AFTER = re.compile(
    r"\s*(?:多|个)?(?:%|[年月日号天周晚人位次点分秒岁]|小时|公[里斤]|(?i:days?|nights?|min|hours?|km|kg|miles))"
)
NAME_BEFORE = re.compile(r"(?:[A-Z]\d?|\b[A-Z]{2} |波音|空客|Boeing |航班号? ?|[Ff]light )$")
SMALLEST_BARE_PRICE = 100
ROUNDING = Decimal("0.06")


def _han_number(text: str) -> int:
    """一千二 is 1,200, and 一千零二 is 1,002."""
    total = section = digit = 0
    last_scale = 10
    for character in text:
        if character in DIGITS:
            digit = DIGITS[character]
            last_scale = 10 if character == "零" else last_scale
            continue
        last_scale = SCALES[character]
        if character == "万":
            total, section = (total + section + digit) * last_scale, 0
        else:
            section += (digit or 1) * last_scale
        digit = 0
    return total + section + digit * last_scale // 10


def _value(match: re.Match[str]) -> Decimal:
    if match["han"]:
        return Decimal(_han_number(match["han"]))
    return Decimal(match["arabic"].replace(",", "")) * SCALES.get(match["scale"], 1)


def _readable(text: str) -> str:
    return DATES_AND_TIMES.sub(" ", fold(text.replace("，", "、")))  # a Chinese comma never groups digits


def numbers(text: str) -> set[Decimal]:
    """Every number in a text that a price might be taken from."""
    return {_value(match) for match in NUMBER.finditer(_readable(text))}


def money(text: str, *, bare_too: bool) -> list[Decimal]:
    """The amounts of money. With `bare_too`, any large number that counts nothing else is taken for one."""
    text, found = _readable(text), []
    for match in NUMBER.finditer(text):
        before, after = text[max(0, match.start() - 12) : match.start()], text[match.end() : match.end() + 12]
        value = _value(match)
        if OTHER_UNIT_AFTER.match(after) and not after.lstrip().startswith(("日元", "日币", "人民币")):
            continue
        if match["han"] and value < 10:  # 一块儿去, 一刀切
            continue
        is_marked = CURRENCY_BEFORE.search(before) or CURRENCY_AFTER.match(after)
        is_bare = bare_too and value >= SMALLEST_BARE_PRICE and not NAME_BEFORE.search(before)
        if is_marked or is_bare or (match["arabic"] and PRICE_WORD_BEFORE.search(before)):
            found.append(value)
    return found


def _rounds_to(known: Decimal, amount: Decimal) -> bool:
    """1,380 may be told as 1,400 or as 一千三百多, but not as 1,390 or 1,000."""
    if abs(known - amount) < 1:
        return True
    steps = (Decimal(10) ** power for power in range(1, 7))
    ways = (ROUND_FLOOR, ROUND_CEILING)
    rounded = {(known / step).to_integral_value(way) * step for step in steps for way in ways}
    return amount in rounded and abs(known - amount) <= known * ROUNDING + 1


def invented(amounts: Iterable[Decimal], known: Collection[Decimal]) -> bool:
    return any(not any(_rounds_to(source, amount) for source in known) for amount in amounts)
