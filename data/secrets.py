"""Keeping keys and tokens out of everything that is written or shown."""

import re
from collections.abc import Iterable
from urllib.parse import quote

# Anything shorter is a local server's placeholder, and hiding it would mangle ordinary words.
SHORTEST_SECRET = 12


class Redactor:
    def __init__(self, secrets: Iterable[str]) -> None:
        forms: set[str] = set()
        for secret in secrets:
            bot_token = re.fullmatch(r"\d+:(.+)", secret)  # the digits are only the bot's public id
            forms |= {bot_token[1]} if bot_token else {secret, quote(secret, safe="")}
        self._forms = sorted((form for form in forms if len(form) >= SHORTEST_SECRET), key=len, reverse=True)

    def __call__(self, text: str) -> str:
        for form in self._forms:
            text = text.replace(form, "[hidden]")
        return text
