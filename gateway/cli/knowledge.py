"""`fareclaw knowledge`: search and index the family's documents."""

import posixpath
import textwrap
from typing import Annotated

import typer

from data.errors import FareclawError
from data.request import Caller
from data.runtime import Runtime
from gateway.cli.output import AsJson, print_json, without_controls
from gateway.startup import started
from memory import workspace
from memory.access import Viewer
from memory.knowledge import index, search, semantic
from memory.knowledge.search import Hit

app = typer.Typer(help="Search and index the documents in knowledge/.", no_args_is_help=True)


@app.command("search")
def search_documents(
    queries: Annotated[list[str], typer.Argument(metavar="QUERY...", help="Quote a query of several words.")],
    limit: Annotated[int, typer.Option(min=1, max=100, help="Hits for each query.")] = search.HITS,
    as_json: AsJson = False,
) -> None:
    """Find passages in documents and notes, best first."""
    with started() as runtime:
        state = index.refresh(runtime)
        found = search.find_each(runtime, Viewer.alone(Caller(owner=True)), queries, limit)
        for problem in _problems(runtime, state):
            typer.echo(problem, err=True)
    if as_json:
        print_json([[{"path": _path(hit), "text": hit.text} for hit in hits] for hits in found])
        return
    for query, hits in zip(queries, found, strict=True):
        print(f"# {query}" if hits else f"# {query}: nothing in {runtime.home / 'knowledge'} matches.")
        for hit in hits:
            print(without_controls(f"\n{_path(hit)}\n{textwrap.indent(hit.text, '    ')}"))


@app.command("index")
def index_documents(
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Read every file again.")] = False,
) -> None:
    """Index what has changed now, rather than at the next search; exit 1 if a file cannot be read."""
    with started() as runtime:
        workspace.prepare(runtime)
        state = index.refresh(runtime, rebuild=rebuild)
        model = semantic.embedder(runtime)
        how = f"keywords and {model.name}" if model.ready() else "keywords"
        print(f"Documents in {runtime.home / 'knowledge'}: {state.documents:,}, searched by {how}.")
        if problems := _problems(runtime, state):
            raise FareclawError("\n".join(problems))


def _problems(runtime: Runtime, state: index.State) -> list[str]:
    lines = [why if path in why else f"{path}: {why}" for path, why in state.problems.items()]
    return list(filter(None, [*lines, semantic.embedder(runtime).problem]))


def _path(hit: Hit) -> str:
    return posixpath.relpath(f"/{hit.path}", "/knowledge")
