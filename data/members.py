"""The people: their roles, their private alerts, and the one-time codes that let someone in."""

import hashlib
import secrets
from datetime import timedelta

from data import chats
from data.locales import Language
from data.record import Record
from data.request import Caller
from data.runtime import Runtime

INVITE_LASTS = timedelta(days=1)
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look alike


class Member(Record):
    id: str
    name: str = ""
    owner: bool = False
    alerts: Language | None = None


def everyone(runtime: Runtime) -> list[Member]:
    return [Member(**row) for row in runtime.db.rows("SELECT * FROM members ORDER BY rowid")]


def get(runtime: Runtime, person: str) -> Member | None:
    row = runtime.db.row("SELECT * FROM members WHERE id = ?", person)
    return Member(**row) if row else None


def is_served(runtime: Runtime, chat: str) -> bool:
    """Whether questions are answered there: an allowed chat, or an owner's private one."""
    return chats.is_allowed(runtime, chat) or chat in owners(runtime)


def owners(runtime: Runtime) -> list[str]:
    stored = [row["id"] for row in runtime.db.rows("SELECT id FROM members WHERE owner")]
    return list(dict.fromkeys([*map(str, runtime.settings.owners), *stored]))


def caller(runtime: Runtime, person: str, name: str = "") -> Caller:
    """A person with the role they have now."""
    return Caller(id=person, name=name, owner=person in owners(runtime))


def update(runtime: Runtime, person: str, **changes: object) -> None:
    """Set any of a member's fields, adding the member if new."""
    runtime.db.upsert("members", id=person, **changes)


def remove(runtime: Runtime, person: str) -> None:
    runtime.db.run("DELETE FROM members WHERE id = ?", person)


def owner_chats(runtime: Runtime) -> list[str]:
    """Where notices of faults go: each owner's private chat, or the family's when none can be reached."""
    reachable = [
        who for who in owners(runtime) if chats.is_telegram(who) and not chats.removed_bot(runtime, who)
    ]
    return reachable if reachable and runtime.settings.telegram_bot_token else [chats.family(runtime)]


def _digest(code: str) -> str:
    return hashlib.sha256(code.strip().upper().encode()).hexdigest()


def invite(runtime: Runtime, *, owner: bool = False) -> str:
    code = "".join(secrets.choice(CODE_LETTERS) for _ in range(10))
    runtime.db.add(
        "invites", digest=_digest(code), owner=owner, expires_at=runtime.clock.now() + INVITE_LASTS
    )
    return code


def redeem(runtime: Runtime, code: str, chat: str, person: str, name: str) -> bool:
    """Admit the chat that a good code was sent in, and use the code up."""
    with runtime.db.transaction():
        sql = "SELECT * FROM invites WHERE digest = ? AND expires_at > ?"
        if not (found := runtime.db.row(sql, _digest(code), runtime.clock.now())):
            return False
        runtime.db.run("DELETE FROM invites WHERE digest = ?", found["digest"])
        chats.admit(runtime, chat)
        update(runtime, person, name=name, **({"owner": True} if found["owner"] else {}))
    return True
