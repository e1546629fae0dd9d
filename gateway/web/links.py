"""The console's address, and the one-time links that lead into it."""

from data import accounts, marks, passes
from data.errors import FareclawError
from data.runtime import Runtime
from data.settings import Settings

EVERY_INTERFACE = ("0.0.0.0", "::")
DEMO_NAME = "demo"


def address(settings: Settings) -> str:
    host = "localhost" if settings.web_host in EVERY_INTERFACE else settings.web_host
    return settings.web_url or f"http://{f'[{host}]' if ':' in host else host}:{settings.web_port}"


def invitation(runtime: Runtime, *, owner: bool = False, by: int | None = None, label: str = "") -> str:
    code = passes.issue(runtime, "invitation", by, owner=owner, label=label)
    return f"{address(runtime.settings)}/join/{code}"


def first_owner_link(runtime: Runtime) -> str | None:
    """An owner's invitation while there is no owner. The last start's may be in a log, so it ends."""
    passes.end_first_invitation(runtime)
    if marks.get(runtime, marks.DEMO) or any(each.owner for each in accounts.callers(runtime)):
        return None
    return invitation(runtime, owner=True, label=passes.FIRST_OWNER)


def demo_link(runtime: Runtime) -> str:
    """Signs the demo's owner in, once."""
    if not marks.get(runtime, marks.DEMO):
        raise FareclawError("A link that needs no password is made only in the demo's throwaway home.")
    account = accounts.named(runtime, DEMO_NAME) or accounts.add(runtime, DEMO_NAME, None, owner=True)
    return f"{address(runtime.settings)}/enter/{passes.issue(runtime, 'entry', account.id)}"
