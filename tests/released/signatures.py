"""The public functions' parameters, as data."""

import inspect

import floodmark
from floodmark import cli, sessions


def public():
    return {name: getattr(floodmark, name) for name in floodmark.__all__} | {
        "register": sessions.register,
        "main": cli.main,
    }


def parameters(function):
    found = []
    for parameter in inspect.signature(function).parameters.values():
        described = {"name": parameter.name, "positional": parameter.kind is parameter.POSITIONAL_OR_KEYWORD}
        if parameter.default is not parameter.empty:
            described["default"] = "a function" if callable(parameter.default) else repr(parameter.default)
        found.append(described)
    return found


def breaks(released, current):
    """The ways in which a call that suited the released parameters could now fail, or mean something else."""
    now = {parameter["name"]: parameter for parameter in current}
    found = []
    for position, before in enumerate(released):
        after = now.pop(before["name"], None)
        if after is None:
            found.append(f"{before['name']} is gone")
        elif before["positional"] and not (after["positional"] and current.index(after) == position):
            found.append(f"{before['name']} has moved")
        elif "default" in before and after.get("default") != before["default"]:
            found.append(f"{before['name']} has another default")
    return found + [f"{name} is new and required" for name, added in now.items() if "default" not in added]
