"""URLs and hosts, each written in one way so that they can be compared."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress

import httpx

from data.errors import FareclawError
from skills.web.links import links_in

LONGEST_URL = 2000
# A host begins a word: one in a URL's path or query, or in an e-mail address, is not named.
NAMED_HOST = re.compile(
    r"(?<![a-z0-9@._/-])(?:https?://)?((?:[a-z0-9-]+\.)+[a-z0-9-]+)(?![a-z0-9._-]*@)([:/?#][!-'*-~]*)?"
)
FILE_ENDINGS = ("md", "py", "sh", "zip", "mov")  # anyone can register notes.md
PLAIN_ENDINGS = ("com", "org", "net", "gov", "edu", "cn")


def parse(text: str, base: httpx.URL | None = None) -> httpx.URL:
    """A URL that may be fetched, without its fragment. A bare host is taken as https."""
    text = text.strip()
    if len(text) > LONGEST_URL:
        raise FareclawError(f"A URL may have at most {LONGEST_URL} characters.")
    try:
        bare = not re.match(r"[a-z][a-z0-9+.-]*:(?!\d)", text, re.IGNORECASE)
        url = base.join(text) if base else httpx.URL(f"https://{text}" if bare else text)
        if url.scheme not in ("http", "https") or not url.host:
            raise FareclawError("Only http:// and https:// URLs with a host can be fetched.")
        if url.userinfo:
            raise FareclawError("A URL with a user name or password is not fetched.")
        if (url.port or 0) not in range(65536):
            raise ValueError
        return url.copy_with(raw_path=url.raw_path, fragment=None)
    except (httpx.InvalidURL, ValueError):
        raise FareclawError("The URL is not valid: check its host and port.") from None


def readable(texts: Iterable[str]) -> set[httpx.URL]:
    """Those of `texts` that are URLs."""
    urls = set()
    for text in texts:
        with suppress(FareclawError):
            urls.add(parse(text))
    return urls


def site(url: httpx.URL) -> str:
    return url.raw_host.decode().rstrip(".").removeprefix("www.")


def sites_named(words: str) -> set[str]:
    """The hosts in a person's words, with or without https:// and with or without spaces around them."""
    return _sites(words, lambda ending: ending not in FILE_ENDINGS)


def sites_in_skills(text: str) -> set[str]:
    """A skill is full of code, where `page.click` is no host, though `wttr.in/Perth` is."""
    return _sites(text, lambda ending: ending in PLAIN_ENDINGS)


def _sites(text: str, is_host_ending: Callable[[str], bool]) -> set[str]:
    """The hosts of URLs; and bare names with a port, a path or an ending that makes them hosts."""
    bare = {
        host.removeprefix("www.")
        for host, rest in NAMED_HOST.findall(unicodedata.normalize("NFKC", text).lower())
        if re.match(r"/|:\d", rest) or is_host_ending(host.rpartition(".")[2])
    }
    return bare | {site(url) for url in readable(links_in(text))}
