"""resolve-id's one line."""

import json

from floodmark.records.lookup import Resolution
from floodmark.render.reply import Reply


def reply(found: Resolution) -> Reply:
    if not found.records:
        reason = "no-match" if found.is_id else "not-a-prop-id"
        return Reply([f"NONE|{reason}"], {"result": "NONE", "reason": reason, "matches": []})
    matches = [{"file": record.name.filename, "title": record.title} for record in found.records]
    if len(matches) == 1:
        result, detail = "MATCH", matches[0]["file"]
    else:
        result, detail = "AMBIGUOUS", json.dumps(matches).replace("##", "#\\u0023")  # the console would escape it
    located = [{**match, "path": record.path} for match, record in zip(matches, found.records, strict=True)]
    return Reply([f"{result}|{detail}"], {"result": result, "reason": None, "matches": located})
