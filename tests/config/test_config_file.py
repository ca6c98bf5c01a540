import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluator.config_file import find_config, load_config
from evaluator.errors import InputError
from evaluator.files.wording import _fields
from evaluator.model.config import Config

RULES = ["low-contrast", "blank-page"]
MANUAL = Path(__file__).parents[2] / "docs/configuration.md"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(content):
        path = Path("evaluator.yaml")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_config(path, RULES)

    return load


def refusal(load, content):
    with pytest.raises(InputError) as caught:
        load(content)
    return str(caught.value)


@pytest.mark.parametrize("content", ["", "# nothing yet\n", "---\n", "ignore:\n  # - rule: x\nlimits:\n", "{}\n---\n"])
def test_an_empty_file_is_the_default(load, content):
    assert load(content) == Config()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_as_editors_save_them(load, encoding, line_end):
    config = load(f"start: |{line_end}  echo café{line_end}  echo 5€{line_end}port: 80".encode(encoding))
    assert (config.start, config.port) == ("echo café\necho 5€", 80)


@pytest.mark.parametrize(
    "word", ["no", "1.10", "007", "true", "FALSE", "2024-01-31", "1e3", "0x1F", "null", "12:30", ""]
)
def test_text_is_taken_as_written(load, word):
    assert load(f"env:\n  A: {word}\n  1.10: b").env == {"A": word, "1.10": "b"}


def test_false_skips_a_step_and_true_is_a_command(load):
    config = load("install: false\nbuild: true")
    assert (config.install, config.build) == (False, "true")


def test_anchors_and_merges(load):
    config = load("processes:\n  - &a {name: a, start: go, port: 1}\n  - {<<: *a, name: 2}")
    assert [(process.name, process.start) for process in config.processes] == [("a", "go"), ("2", "go")]


def test_all_problems_come_at_once_in_order(load):
    content = """\
instal: npm ci
port: 70000
build: [a]
severity:
  low-contrst: minor
ignore:
  - rule: blank
    reson: known
port: 80
"""
    assert refusal(load, content).splitlines() == [
        "evaluator.yaml:1: unknown key `instal`. Did you mean `install`?",
        "evaluator.yaml:2: port: expected a number less than or equal to 65535, found `70000`.",
        "evaluator.yaml:3: build: expected text or `false`, found a list.",
        "evaluator.yaml:5: unknown rule `low-contrst`. Did you mean `low-contrast`?",
        "evaluator.yaml:7: ignore[0]: `reason` is missing.",
        "evaluator.yaml:7: unknown rule `blank`. Did you mean `blank-page`?",
        "evaluator.yaml:8: ignore[0]: unknown key `reson`. Did you mean `reason`?",
        "evaluator.yaml:9: `port` is already set on line 2.",
    ]


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("env:\n\tA: b", ":2: YAML does not allow a tab"),
        ("env:\n\xa0\xa0A: b", ":2: a no-break space"),
        ("port: 1\nstart: echo a: b", ":2: not valid YAML"),
        ("port: 1\nstart: 'open\n\n", ":2: not valid YAML"),
        ("allowed_hosts:\n  - *.example.com", "single quotes"),
        ("port:\xa01", ":1: a no-break space"),
        ("```yaml\nport: 1\n```", ":1: a Markdown code fence"),
        ("ignore:\n  - rule: blank-page\n    reason: é\n    selector: #logout", ":4: `#logout` is read as a comment"),
        ("port: 1\n---\nport: 2", ":3: a second document"),
        ("port: 1\nstart: \x07", ":2: a control character"),
        ("start: !!python/name:os.system x", "is not supported"),
        ("limits:\n  rutes:", ":2: limits: unknown key `rutes`. Did you mean `routes`?"),
        ("limits: {zzz: 1}", "Choose from: actions,"),
        ("- a", "expected lines of `key: value`, found a list"),
        ("start: ''", "start: must not be empty"),
        ("routes:\n  -", ":2: routes[0]: must not be empty"),
        ("viewports: [375, 375]", "viewports: each viewport needs a width of its own"),
        ("viewports: [100]", "greater than or equal to 200"),
        ("new_key: 1\nversion: 2", ":2: this file has version 2, and this evaluator reads up to 1"),
        ("a: &a [*a]", "contains itself"),
        pytest.param(ALIAS_BOMB, "over 100,000 values", id="alias bomb"),
        pytest.param("a: " + "[" * 1000, "nested too deeply", id="deep"),
        pytest.param("#" * 300_000, "too large", id="huge"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
        ("start: é\n".encode() + "build: é".encode("cp1252"), ":2: this line is not readable"),
    ],
)
def test_bad_files_name_their_cause(load, content, message):
    assert message in refusal(load, content)


PIECES = [
    *"\n\n:-[]{},'\"?|>#%\t\\",
    ": ",
    "  ",
    "- ",
    "&a ",
    "*a",
    "<<",
    "!!int ",
    "!!bool ",
    "---",
    "1",
    "~",
    "true",
    "0x",
    "_",
]


@settings(deadline=None, database=None, derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, *(f"\n{key}: " for key in Config.model_fields)]), max_size=12).map("".join))
def test_any_text_gives_a_config_or_a_message(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_text(text)
    try:
        assert isinstance(load_config(path, RULES), Config)
    except InputError as error:
        assert str(error).startswith(str(path))


def test_finding_the_file(tmp_path):
    assert find_config(tmp_path) is None
    (tmp_path / "evaluator.yml").touch()
    assert find_config(tmp_path) == tmp_path / "evaluator.yml"
    (tmp_path / "evaluator.yaml").touch()
    with pytest.raises(InputError, match="has both"):
        find_config(tmp_path)


def test_a_link_out_of_the_folder_is_not_read(tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "private").touch()
    (tmp_path / "app/evaluator.yaml").symlink_to("../private")
    with pytest.raises(InputError, match="leads out"):
        find_config(tmp_path / "app")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.yaml: No such file"):
        load_config(tmp_path / "absent.yaml", RULES)


def test_the_manual_has_every_key_and_its_examples_load(load):
    manual = "".join(page.read_text() for page in MANUAL.parent.glob("*.md"))
    keys = {key for name, annotation in _fields(Config).items() for key in (name, *_fields(annotation))}
    assert {key for key in keys if f"`{key}`" not in manual} == set()
    examples = re.findall(r"```yaml\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    assert examples
    assert all(load(example) != Config() for example in examples)
