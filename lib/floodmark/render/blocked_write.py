"""What an agent is told when the write hook stops it."""

from floodmark.render import lines
from floodmark.render.reply import Reply

BLOCK = 2
_ADVICE = "Never number a record by hand. Run `floodmark allocate <SLUG>`, and fill in the file that it creates."


def reply(objections: dict[str, list[str]], *, for_copilot: bool) -> Reply:
    text = []
    for path, reasons in objections.items():
        text += [f"floodmark blocked this write to {path}:", *reasons]
    text.append(_ADVICE)
    if not for_copilot:
        return Reply(code=BLOCK, remarks=text)
    # It shows stderr to the user alone.
    decision = {"permissionDecision": "deny", "permissionDecisionReason": "\n".join(map(lines.shown, text))}
    return Reply([lines.of_json(decision)], code=BLOCK, remarks=text)
