"""Every sample in the manual is valid, every link leads somewhere, and nothing that a user can type is left out.

A YAML sample is a whole file. A comment in its first line may name it, and by default it is `evaluator.yaml`.
The Python samples are run by the tests in `tests/api/`.
"""

import json
import re
import shlex
import subprocess
import tomllib
from itertools import groupby, pairwise
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest
import typer
from ruamel.yaml import YAML

import evaluator
from evaluator.api.options import Options
from evaluator.api.schemas import SCHEMAS
from evaluator.checks import all_rules
from evaluator.cli import app
from evaluator.config_file import load_config
from evaluator.files import YamlFile
from evaluator.journeys import load_journeys
from evaluator.model.case import KINDS
from tests.ci.job import ACTION
from tests.ci.linting import actionlint
from tests.cli.command import write
from tests.manual import PAGES, ROOT, samples, text_of, tokens

PROGRAM = typer.main.get_command(app)
LANGUAGES = {"sh", "yaml", "json", "toml", "python", "text"}
each_page = pytest.mark.parametrize("page", PAGES)


def with_samples(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if samples(page, language)])


def commands_in(script):
    """The words of each simple command, without its variables and redirections."""
    for line in script.replace("\\\n", " ").splitlines():
        lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        words = [word for before, word in pairwise(["", *lexer]) if not {before, word} & {">", ">>", "<"}]
        for is_operator, group in groupby(words, lambda word: word in ("|", "||", "&&", ";", "&")):
            command = list(group)
            while command and (re.match(r"[A-Z_]+=", command[0]) or command[0] in ("do", "then", "sudo")):
                del command[0]
            if command and not is_operator:
                yield command


def resolved(words):
    """The command that is meant, and its arguments."""
    command, rest = PROGRAM, list(words)
    while hasattr(command, "commands") and rest and not rest[0].startswith("-"):
        assert rest[0] in command.commands, f"there is no command `{rest[0]}`"
        command = command.commands[rest.pop(0)]
    return command, rest


def flags_of(command):
    names = (name for parameter in command.params for name in [*parameter.opts, *parameter.secondary_opts])
    return {name for name in names if name.startswith("--")} | {"--help"}


def all_commands(command=PROGRAM, name="evaluator"):
    yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        yield from all_commands(inner, f"{name} {word}")


def check_names(words):
    command, rest = resolved(words)
    assert {word.partition("=")[0] for word in rest if word.startswith("--")} - {"--"} <= flags_of(command), words


def check_call(words):
    command, rest = resolved(words)
    check_names(words)
    if command is not PROGRAM and "--help" not in rest:  # Those flags act while they are parsed.
        command.make_context(command.name, rest)


def check_schema(name, file):
    jsonschema.validate(YAML(typ="safe").load(file), json.loads(SCHEMAS[name]()))


def anchors(page):
    headings = (after.content for token, after in pairwise(tokens(page)) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    found = (token.attrs.get("href") or token.attrs.get("src") for token in tokens(page))
    return [unquote(link) for link in found if link and "://" not in link]


@pytest.mark.parametrize("line", ["rnu .", "run", "run . --rout /", "run . --fail-under 101", "cases prnue x"])
def test_a_wrong_command_would_be_noticed(line):
    (words,) = commands_in(f"A=1 evaluator {line} > out.txt  # a remark")
    with pytest.raises(Exception, match=r"(?i)no command|missing|--rout|100"):
        check_call(words[1:])


@each_page
def test_every_sample_has_a_language_and_parses(page):
    assert {token.info for token in tokens(page) if token.type == "fence"} <= LANGUAGES
    parsers = {"json": json.loads, "toml": tomllib.loads, "python": lambda text: compile(text, page, "exec")}
    for language, parse in parsers.items():
        assert all(map(parse, samples(page, language)))


@with_samples("sh")
def test_every_command_is_one_that_the_program_takes(page):
    for script in samples(page, "sh"):
        subprocess.run(["bash", "-n"], input=script, text=True, check=True)
        for words in commands_in(script):
            if Path(words[0]).name == "evaluator":
                check_call(words[1:])
            own = [word for word in words if re.match(r"(scripts|benchmarks|examples|\.ci)/[\w./-]+$", word)]
            assert [path for path in own if not (ROOT / path).exists()] == []


@each_page
def test_commands_and_scripts_in_the_text_exist(page):
    for span in (token.content for token in tokens(page) if token.type == "code_inline"):
        if re.match(r"evaluator [a-z-]", span):
            check_names(span.split()[1:])
        own = re.findall(r"(?<![\w/.-])(?:scripts|benchmarks|evaluator)/[\w./-]+", span)
        assert [path for path in own if not (ROOT / path).exists()] == []


@with_samples("yaml")
def test_every_yaml_sample_loads_and_fits_its_schema(page, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", "correct horse")
    for sample in samples(page, "yaml"):
        named = re.match(r"# ([\w./-]+\.ya?ml)", sample)
        name = named[1] if named else "evaluator.yaml"
        write(tmp_path, {name: sample})
        file = tmp_path / name
        if name.startswith(".github/workflows/"):
            assert actionlint(file) == ""
        elif "journeys/" in name:
            check_schema("journey", file)
        elif name.startswith("cases/") and file.stem != "evaluator":
            source = YamlFile(file)
            source.validate(KINDS[source.data["kind"]])
            check_schema("case", file)
        else:
            load_config(file, all_rules())
            check_schema("config", file)
    for folder in tmp_path.glob("**/journeys"):
        assert load_journeys(folder, all_rules()).scripts


@each_page
def test_every_link_leads_somewhere(page):
    def leads_somewhere(link):
        path, _, anchor = link.partition("#")
        target = ((ROOT / page).parent / path).resolve() if path else ROOT / page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links(page) if not leads_somewhere(link)] == []


def test_the_readme_shows_a_report_and_its_table_has_every_page():
    listed = re.findall(r"(?m)^\| \[[^]]+\]\((docs/[\w-]+\.md)\)", text_of("README.md"))
    assert sorted(listed) == [page for page in PAGES if page.startswith("docs/")]
    assert "docs/report.png" in links("README.md")


def test_every_command_and_flag_is_described():
    manual = "\n".join(map(text_of, PAGES))
    words = set(re.findall(r"--[a-z][a-z-]*", manual))
    assert [name for name, _ in all_commands() if name not in manual] == []
    assert {flag for _, command in all_commands() for flag in flags_of(command)} - words - {"--help"} == set()


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("docs/ci.md", [*ACTION["inputs"], *ACTION["outputs"]]),
        ("docs/api.md", [*evaluator.__all__, *Options.__optional_keys__]),
        ("docs/formats.md", list(SCHEMAS)),
    ],
)
def test_every_public_name_is_described(page, names):
    assert [name for name in names if not re.search(rf"`{name}[`(]", text_of(page))] == []
