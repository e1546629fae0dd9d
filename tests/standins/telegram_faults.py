"""The ways a Bot API call goes wrong, in Telegram's own words."""

from standins.server import Answer


def failure(status, description, **parameters):
    body = {"ok": False, "error_code": status, "description": description}
    return Answer(status, body | ({"parameters": parameters} if parameters else {}))


def flood(seconds):
    return failure(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds)


BAD_GATEWAY = failure(502, "Bad Gateway")
KICKED = failure(403, "Forbidden: bot was kicked from the group chat")
CONFLICT = failure(
    409, "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running"
)
REPLY_GONE = failure(400, "Bad Request: message to be replied not found")
TOPIC_GONE = failure(400, "Bad Request: message thread not found")
MARKUP_REJECTED = failure(400, "Bad Request: can't parse entities: Unsupported start tag at byte offset 0")
ACCEPT_THEN_DROP = Answer(0, "The call takes effect, and its answer never arrives.")
