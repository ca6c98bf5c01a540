"""A damaged input gives a result or a message, and never another exception."""

import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from ruamel.yaml import YAML

from evaluator.errors import InputError
from evaluator.files.yaml_tree import parse
from evaluator.model.trace import Trace
from evaluator.report.markdown_syntax import code, escape
from evaluator.report.text import one_line
from evaluator.traces.shell import shell_action
from tests.properties.files import READERS, records_of
from tests.properties.seeding import seeded
from tests.traces.logs import lines, trace_of
from tests.traces.sessions import SESSIONS

pytestmark = pytest.mark.slow

GONE = object()
STRANGERS = [GONE, None, True, 0, -1, 1e308, 10**30, "", " ", "$", "[", "\0", "é" * 300, [], {}, [None], [[]], {"": {}}]


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from places(child, (*path, key))


@st.composite
def damaged(draw, sound):
    """With up to three values, at any depth, removed or replaced by one of another shape."""
    value = copy.deepcopy(sound)
    for _ in range(draw(st.integers(1, 3))):
        *way, last = draw(st.sampled_from(list(places(value)) or [(None,)]))
        holder, stranger = value, draw(st.sampled_from(STRANGERS))
        for key in way:
            holder = holder[key]
        if last is not None and stranger is GONE:
            del holder[last]
        elif last is not None:
            holder[last] = copy.deepcopy(stranger)
    return value


@pytest.mark.parametrize("kind", ["config", "journey", "case"])
@seeded(120)
@given(st.data())
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path_factory, kind, data):
    text, stem, read = READERS[kind]
    (file := tmp_path_factory.getbasetemp() / f"damaged-{kind}" / f"{stem}.yaml").parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(data.draw(damaged(YAML(typ="safe").load(text))), indent=1))
    try:
        assert read(file)
    except InputError as error:
        assert str(error).startswith(str(file))


@pytest.mark.parametrize("session", SESSIONS)
@seeded(25)
@given(st.data())
def test_a_damaged_log_gives_a_trace_that_can_be_stored_or_a_message(tmp_path_factory, session, data):
    text = lines(*data.draw(damaged(records_of(session()))))
    text = text[: data.draw(st.none() | st.integers(0, len(text)))]
    try:
        trace = trace_of(tmp_path_factory.getbasetemp(), text)
    except InputError as error:
        assert "log.jsonl" in str(error)
    else:
        assert Trace.model_validate_json(trace.model_dump_json()) == trace


SHELL = [
    "cat",
    "sed -i",
    "rm -rf",
    "mv",
    "git",
    "pytest",
    "npm",
    "sh -c",
    "python -c",
    "xargs",
    "cd",
    "env",
    "a.py",
    "-",
]
SHELL += ["--", "'", '"', "|", "&&", ";", ">", "<<E\n", "\nE\n", "$(", ")", "`", "\\", "\n", "{", "}", "*", "=", "é"]


@seeded(400)
@given(st.lists(st.sampled_from(SHELL), max_size=9).map(" ".join))
def test_any_command_is_understood_as_some_action(script):
    action = shell_action(script)
    assert action.kind in ("read", "search", "write", "shell", "other")
    assert all(isinstance(write.path, str) for write in action.writes)


scalars = st.none() | st.booleans() | st.integers() | st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]))
keys = st.text("abc é:#-", min_size=1, max_size=5)
trees = st.recursive(scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3))


@seeded(80)
@given(st.dictionaries(keys, trees, min_size=1, max_size=3))
def test_json_is_read_as_yaml_without_loss(value):
    root, problems = parse(json.dumps(value, indent=2, ensure_ascii=False))
    assert (root.plain(), problems) == (value, [])


MARKDOWN = MarkdownIt().enable(["table", "strikethrough"])


@seeded(300)
@given(st.text("a1 \n`*_~[]()<>!&#;|\\-+=.:/@").filter(str.strip))
def test_escaped_markdown_reads_as_the_text_and_nothing_more(text):
    for written, kind in ((escape(text), "text"), (code(text), "code_inline")):
        _, inline, _ = MARKDOWN.parse(written)
        assert [(one.type, one.content.replace("\u2060", "")) for one in inline.children] == [(kind, one_line(text))]
