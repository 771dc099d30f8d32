import json
import random

from floodmark.support import jsonedit

SCALARS = [None, True, 1.5, "", 'a "quoted" ], }', "é\ud800"]


def some_list(chance, depth):
    return [some_value(chance, depth) for _ in range(chance.randint(1, 3))]


def some_value(chance, depth):
    if depth == 0 or chance.random() < 0.3:
        return chance.choice([*SCALARS, [], {}])
    items = some_list(chance, depth - 1)
    return chance.choice([items, {f"k:{index}": item for index, item in enumerate(items)}])


def test_what_is_appended_is_read_back_and_removing_it_restores_every_byte():
    chance = random.Random(1)
    for _ in range(300):
        document = {"a": some_value(chance, 3), "list": some_list(chance, 2), "z": some_value(chance, 2)}
        text = json.dumps(document, indent=chance.choice([None, 0, 2, "\t"]))
        before = text.replace("\n", chance.choice(["\n", "\r\n"]))
        route, value = ["list", len(document["list"])], some_value(chance, 2)
        after = jsonedit.put(before, route, value)
        assert json.loads(after) == document | {"list": [*document["list"], value]}
        assert jsonedit.remove(after, route) == before
        assert jsonedit.remove(jsonedit.put(before, ["new", "inner", 0], value), ["new", "inner", 0]) == before
        assert json.loads(jsonedit.remove(after, ["list", 0]))["list"] == [*document["list"][1:], value]
