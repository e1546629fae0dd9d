"""The tool that searches documents and notes."""

import time

from memory.access import Viewer
from skills.tool import Context, Result, Tool, tool
from skills.web.links import links_in

INDEXING_SECONDS = 20


@tool()
def search_knowledge_base(context: Context, query: str) -> Result:
    """Search the family's documents and notes by keywords, in the language they are written in."""
    from memory.knowledge import index, search

    now = time.monotonic()
    state = index.refresh(context.runtime, until=now + min(INDEXING_SECONDS, (context.deadline - now) / 2))
    hits = search.find(context.runtime, Viewer.of(context.request), query)
    parts = [f"## {hit.path} (offset {hit.offset})\n{hit.text}" for hit in hits]
    parts = parts or ["Nothing matched. Try other words, or the other language."]
    if state.waiting:
        parts.append("[Some files are not indexed yet; searching again goes on with them.]")
    if state.problems:
        parts.append(f"[{len(state.problems)} files could not be read; `fareclaw knowledge index` says why.]")
    documents = [hit.text for hit in hits if hit.is_document]
    links = links_in("\n".join(documents))
    return Result(content="\n\n".join(parts), untrusted=bool(documents), links=links)


TOOLS: tuple[Tool, ...] = (search_knowledge_base,)
