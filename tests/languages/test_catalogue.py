"""The committed catalogue against the source. When one of these fails, run `make messages`."""

import ast
import gettext
import re
import shutil

import pytest

from tests.languages.catalogue import CHINESE, ROOT, SOURCES, compile_to, extract, unfinished
from tests.support.tools import require

PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sd]|\{\w*\}|</?\w+>")
COMPILED = ROOT / CHINESE.with_suffix(".mo")


def messages_in(compiled):
    with compiled.open("rb") as file:
        return {source: text for source, text in gettext.GNUTranslations(file)._catalog.items() if source}


@pytest.fixture
def gnu_gettext():
    require("xgettext")


def test_every_sentence_in_the_source_is_translated(gnu_gettext, tmp_path):
    for name in SOURCES:
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "manage.py", tmp_path)
    (tmp_path / "templates/control.html").write_text('{% translate "Nobody has put this into Chinese." %}')
    extract(tmp_path)
    assert unfinished(tmp_path / CHINESE) == ['msgid "Nobody has put this into Chinese."']


def test_no_sentence_hides_in_an_f_string():
    """Before version 0.23, xgettext does not look there."""
    for path in (path for name in SOURCES for path in (ROOT / name).rglob("*.py")):
        strings = (node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.JoinedStr))
        calls = (node for string in strings for node in ast.walk(string) if isinstance(node, ast.Call))
        assert not [call.lineno for call in calls if re.fullmatch(r"_|\w*gettext\w*", ast.unparse(call.func))], path


def test_the_compiled_catalogue_is_up_to_date(gnu_gettext, tmp_path):
    compile_to(tmp_path / "django.mo", ROOT / CHINESE)
    assert messages_in(COMPILED) == messages_in(tmp_path / "django.mo")


def test_translations_keep_their_placeholders_and_markup():
    for source, text in messages_in(COMPILED).items():
        if isinstance(source, str):  # A singular may leave its number out. Compiling checks those.
            assert sorted(PLACEHOLDER.findall(text)) == sorted(PLACEHOLDER.findall(source)), source
        # Templates trust a translation, also inside an attribute.
        assert '"' not in text, source


def test_translations_keep_to_the_glossary():
    glossary = re.findall(r"^\| ([a-z][a-z ]+) \| (\S+) \|$", (ROOT / "docs/languages.md").read_text(), re.MULTILINE)
    assert len(glossary) > 10
    strays = []
    for source, text in messages_in(COMPILED).items():
        english = PLACEHOLDER.sub("", source if isinstance(source, str) else source[0]).rpartition("\x04")[2].lower()
        for term, chinese in sorted(glossary, key=lambda pair: -len(pair[0])):
            english, count = re.subn(rf"\b{term}s?\b", "", english)
            if count and chinese not in text and term not in text.lower():  # A name or a code stays as it is.
                strays.append(f"{term}: {text}")
    assert strays == []
