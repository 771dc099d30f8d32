"""show's answer."""

from floodmark.lifecycle.showing import Citing, Shown
from floodmark.records.store import Record
from floodmark.render import lines
from floodmark.render.reply import Reply
from floodmark.support.tally import grouped


def reply(shown: Shown) -> Reply:
    text = lines.split(shown.text.rstrip("\n"))
    return Reply(lines.paragraphs([_head(shown), text]), _as_json(shown))


def _head(shown: Shown) -> list[str]:
    record = shown.record
    return [
        lines.coloured(f"{record.id}: {record.title}", lines.BOLD),
        *_labelled("path", [record.path]),
        *_labelled("status", [record.metadata.status or "none"]),
        *_labelled("supersedes", [other.id for other in shown.supersedes]),
        *_labelled("superseded by", [other.id for other in shown.superseded_by]),
        *_labelled("cited by", _places([one for one in shown.cited_by if one.is_certain])),
        *_labelled("perhaps by", _places([one for one in shown.cited_by if not one.is_certain])),
    ]


def _as_json(shown: Shown) -> dict[str, object]:
    return {
        **_summary(shown.record),
        "supersedes": [_summary(other) for other in shown.supersedes],
        "superseded_by": [_summary(other) for other in shown.superseded_by],
        "cited_by": [{"path": one.path, "line": one.line, "certain": one.is_certain} for one in shown.cited_by],
        "text": shown.text,
    }


def _summary(record: Record) -> dict[str, object]:
    return {
        "id": record.id,
        "number": record.name.number,
        "path": record.path,
        "title": record.title,
        "status": record.metadata.status or None,
    }


def _places(citations: list[Citing]) -> list[str]:
    by_path = grouped(citations, lambda one: one.path)
    return [f"{path}:{','.join(str(one.line) for one in lines)}" for path, lines in by_path.items()]


def _labelled(label: str, values: list[str]) -> list[str]:
    labels = [label, *[""] * len(values)]
    return [f"  {left:<15}{value}" for left, value in zip(labels, values, strict=False)]
