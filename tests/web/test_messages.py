"""The page finds a message's Chinese by its English, so the two must stay in step."""

import ast
import json
import re

from yaodian.web.app import ASSETS

TRANSLATIONS = json.loads((ASSETS / "chinese.json").read_bytes())


def test_each_translated_message_is_still_worded_so():
    trees = (ast.parse(path.read_bytes()) for path in ASSETS.parents[1].rglob("*.py"))
    constants = (node for tree in trees for node in ast.walk(tree) if type(node) is ast.Constant)
    wording = "\n".join(str(node.value) for node in constants)
    # The kinds of foreign file are listed without their "this is".
    parts = (part for key in TRANSLATIONS for part in key.removeprefix("this is ").split("{}"))
    assert [part for part in parts if part not in wording] == []


def test_a_translation_uses_only_values_that_its_message_has():
    for english, chinese in TRANSLATIONS.items():
        assert all(int(n) <= english.count("{}") for n in re.findall(r"\$(\d)", chinese)), english
