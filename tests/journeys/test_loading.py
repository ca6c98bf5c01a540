"""Journeys as people write and save them: they mean what the author meant, or are refused with file, line and cause."""

import json
from pathlib import Path

import jsonschema
import pytest
from ruamel.yaml import YAML

from evaluator.checks import all_rules
from evaluator.errors import InputError
from evaluator.journeys import fill_step, load_journeys
from evaluator.journeys.schema import journey_schema
from evaluator.model.journey_words import step_words
from tests.app.apps import write
from tests.journeys.road import steps

ROOT = Path(__file__).parents[2]
SMALLEST = """id: add-item
steps:
  - goto: /
  - fill: {label: New item, value: Café}
  - click: Add
  - reload: true
  - expect: {text: Café}
"""


def load(tmp_path, text, **others):
    files = {"a.yaml": text} | {f"{name.replace('__', '/')}.yaml": content for name, content in others.items()}
    return load_journeys(write(tmp_path, files), all_rules(), tmp_path)


def sentences(tmp_path, text, **others):
    journeys = load(tmp_path, text, **others)
    return [step_words(fill_step(line.step, journeys.secrets)) for line in journeys.scripts[0].lines]


def refusal(tmp_path, text, **others):
    with pytest.raises(InputError) as caught:
        load(tmp_path, text, **others)
    return str(caught.value).replace(f"{tmp_path}/", "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_smallest_journey_however_it_is_saved(tmp_path, encoding, line_end):
    saved = SMALLEST.replace("\n", line_end).encode(encoding)
    assert sentences(tmp_path, saved) == [
        "Open /",
        'Type "Café" into "New item"',
        'Click "Add"',
        "Reload the page",
        'Expect "Café" to be visible',
    ]
    assert [line.line for line in load(tmp_path, saved).scripts[0].lines] == [3, 4, 5, 6, 7]


@pytest.mark.parametrize(
    "word", ["no", "Yes", "true", "1.10", "007", "1e3", "0x1F", "2030-01-02", "12:30", "null", "~"]
)
def test_unquoted_values_are_read_as_written(tmp_path, word):
    text = f"vars: {{v: {word}}}\n" + steps(
        f"fill: {{label: {word}, value: {word}}}", f"click: [{word}, $v]", f"expect: {{text: {word}, value: {word}}}"
    )
    assert sentences(tmp_path, text) == [
        f'Type "{word}" into "{word}"',
        f'Click "{word}" or "{word}"',
        f'Expect "{word}" to hold "{word}"',
    ]


def test_yes_and_no_answer_questions(tmp_path):
    text = steps("expect: {text: A, visible: no}", "expect: {message: no}", "expect: {reaction: yes}", "reload: yes")
    assert sentences(tmp_path, text) == [
        'Expect "A" to be gone',
        "Expect no error message",
        "Expect the page to react",
        "Reload the page",
    ]
    answers = load(tmp_path, steps("{click: A, confirm: no}", "{click: A, answer: no}")).scripts[0].lines
    assert [(line.step.confirm, line.step.answer) for line in answers] == [(False, ""), (True, "no")]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("Click: Add", "unknown key `Click`. Did you mean `click`?"),
        ("fill: {Label: A, value: b}", "unknown key `Label`. Did you mean `label`?"),
        ("click: {name: A, near: {txt: B}}", "unknown key `txt`. Did you mean `text`?"),
        ("fill: {label: A}", "`value` is missing"),
        ("fill: {value: A}", "say which thing is meant"),
        ("click:Add", "with a space after the colon"),
        ("click: #save", "`#save` is read as a comment"),
        ("click:", "a step needs one of"),
        ("{click: A, hover: B}", "`click` and `hover` are two steps"),
        ("wait: 2", "there is no `wait` step"),
        ("reload: false", "expected `true`"),
        ("click: {role: buton}", "`button`"),
        ("{click: A, timeout: 5}", "a time with its unit"),
        ("{goto: /, optional: true}", "`optional` goes with steps such as `click`"),
        ("goto: https://example.com/", "takes a path of the app"),
        ("press: Entr", "expected a key such as `Enter`"),
        ("network: slow", "expected `offline`, `normal`"),
        ("network: {status: 500}", "`status` needs `fail`"),
        ("expect: {count: 2}", "`count` needs a thing"),
        ("expect: [Milk, Eggs]", "a list could mean all or any"),
        ("expect: {}", "say what is expected"),
        ("expect: {response: {status: ok}}", "a status such as `201` or `2xx`"),
        ("expect: {no_finding: low-contras}", "Did you mean `low-contrast`?"),
        ("expect: {screenshot: ../x}", "a short name"),
        ("fill: {label: A, value: Pa$sword}", "For the text itself, write `$$sword`"),
        ("fill: {label: A, value: ${name}}", "write `$name`"),
        ("upload: {label: A, file: cat.png}", "no readable file `cat.png`"),
        ("use: a", "this would never end"),
        ("use: nothing", "there is no file `nothing`"),
    ],
)
def test_a_wrong_step_is_refused_with_its_line(tmp_path, step, cause):
    message = refusal(tmp_path, steps("goto: /", step))
    assert message.startswith("a.yaml:3: ")
    assert cause in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "a.yaml:1: `steps` is missing"),
        ("Steps: [reload]", "a.yaml:1: unknown key `Steps`. Did you mean `steps`?"),
        ("- goto: /", "a.yaml:1: a file holds one journey"),
        ("steps: [reload]\nversion: 2\nfuture: 1", "a.yaml:2: this journey has version 2"),
        ("vars: {a: ''}\nsteps: [{click: $a}]", "a.yaml:2: a variable leaves a name here empty"),
        ("steps: [reload]\nvars: {width: 3}", "a.yaml:2: `$width` is built in"),
        (
            "steps: [reload]\nsecrets: [NO_SUCH_SECRET]",
            "a.yaml:2: the environment variable `NO_SUCH_SECRET` is not set",
        ),
    ],
)
def test_a_wrong_file_is_refused(tmp_path, text, cause):
    assert cause in refusal(tmp_path, text)


def test_the_errors_of_all_files_come_at_once(tmp_path):
    login = "id: same\nlogin: true\n" + steps("reload")
    message = refusal(tmp_path, steps("clik: A", "hovr: B"), b=login, c=login)
    assert [line.partition(": ")[0] for line in message.splitlines()] == [
        "a.yaml:2",
        "a.yaml:3",
        "c.yaml:1",
        "c.yaml:2",
    ]


def test_fragments_take_variables_and_keep_their_lines(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_WORD", "$name-$$x")
    fragment = "secrets: SHOP_WORD\nvars: {size: S, full: $name $size}\n" + steps("click: $full", "click: $SHOP_WORD")
    text = "vars: {name: Tea}\n" + steps(
        "use: fragments/add",
        "use: {file: fragments/add.yaml, vars: {size: L, name: Big $name}}",
        "expect: '${name}s cost $5, $$ or $$name'",
    )
    assert sentences(tmp_path, text, fragments__add=fragment) == [
        'Click "Tea S"',
        'Click "$name-$$x"',
        'Click "Big Tea L"',
        'Click "$name-$$x"',
        'Expect "Teas cost $5, $$ or $name" to be visible',
    ]
    (script,) = (journeys := load(tmp_path, text)).scripts
    assert (script.lines[2].file, script.lines[2].line, script.lines[2].used_at) == (
        "fragments/add.yaml",
        4,
        ("a.yaml:4",),
    )
    assert "$$x" not in repr(journeys)
    assert "no variable `sise`. Did you mean `size`?" in refusal(
        tmp_path, "vars: {name: a}\n" + steps("use: {file: fragments/add, vars: {sise: L}}")
    )


def test_a_folder_without_journeys_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no journey"):
        load_journeys(tmp_path, ())
    with pytest.raises(InputError, match="Cannot read"):
        load_journeys(tmp_path / "missing.yaml", ())


def test_the_published_schema_is_fresh():
    published = (ROOT / "schemas/journey.schema.json").read_text(encoding="utf-8")
    assert published == journey_schema(), "run evaluator schema journey > schemas/journey.schema.json"


def test_the_schema_and_the_loader_agree():
    validator = jsonschema.Draft202012Validator(json.loads(journey_schema()))
    validator.check_schema(validator.schema)
    for path in [*ROOT.glob("journeys/**/*.yaml"), *ROOT.glob("tests/journeys/fixtures/*/*.yaml")]:
        validator.validate(YAML(typ="safe").load(path))
    for wrong in ("clik: A", "{click: A, hover: B}", "fill: {label: A}", "network: slow", "click: {name: A, nth: 0}"):
        assert not validator.is_valid(YAML(typ="safe").load(steps(wrong))), wrong


def test_the_manual_shows_only_valid_journeys(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", "correct horse")
    blocks = [part.partition("```")[0] for part in (ROOT / "docs/journeys.md").read_text().split("```yaml\n")[1:]]
    named = {block.partition("\n")[0].removeprefix("# journeys/"): block for block in blocks if "steps:" in block}
    assert len(load_journeys(write(tmp_path, named), all_rules()).scripts) >= 3
