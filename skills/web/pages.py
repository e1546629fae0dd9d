"""A download as text for the model: a page as Markdown, JSON and text as they are."""

import re

from data.errors import FareclawError
from skills.web import charsets
from skills.web.download import Download

LOOKS_LIKE_HTML = re.compile(r"\s*<(!doctype html|html|head|body)\b", re.IGNORECASE)


def text_of(download: Download) -> str:
    kind = download.content_type.partition(";")[0].strip().lower()
    if kind.startswith(("image/", "audio/", "video/", "font/")):
        raise FareclawError("That is a picture, a recording or a font, not text.")
    text = charsets.decode(download.body, download.content_type)
    if "\0" in text[:1000]:
        raise FareclawError("That is a binary file, not text.")
    if "html" in kind or (kind != "text/plain" and LOOKS_LIKE_HTML.match(text)):
        return _markdown(text, str(download.url))
    return text


def _markdown(html: str, url: str) -> str:
    import trafilatura

    found = trafilatura.extract(html, url=url, output_format="markdown", include_links=True)
    return found or trafilatura.html2txt(html)
