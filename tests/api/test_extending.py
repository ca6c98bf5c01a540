"""The worked examples of docs/extending.md."""

import json
import sys
import tomllib

import pytest

from evaluator.checks import all_rules, plugins, registry
from evaluator.errors import MachineError
from evaluator.traces import reading
from tests.checks import literal
from tests.cli.command import ONE_WIDTH, Command, page, run, write
from tests.manual import samples
from tests.traces.logs import lines, trace_of

RULE, LOG_FORMAT = samples("docs/extending.md", "python")
PROJECT = tomllib.loads(*samples("docs/extending.md", "toml"))["project"]


def install(folder, source):
    """Lays the package out as pip does."""
    ((group, entries),) = PROJECT["entry-points"].items()
    info = f"house_rules-{PROJECT['version']}.dist-info"
    files = {
        "house_rules.py": source,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {PROJECT['name']}\nVersion: {PROJECT['version']}\n",
        f"{info}/entry_points.txt": f"[{group}]\n" + "".join(f"{name} = {value}\n" for name, value in entries.items()),
    }
    write(folder, files)
    return str(folder)


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    def forget():
        sys.modules.pop("house_rules", None)
        plugins.installed_plugins.cache_clear()
        registry.all_rules.cache_clear()

    forget()
    yield lambda source: monkeypatch.syspath_prepend(install(tmp_path, source))
    forget()


@pytest.mark.browser
def test_a_plugins_rule_is_judged_configured_and_named(tmp_path):
    env = {"PYTHONPATH": install(tmp_path / "site", RULE)}
    write(tmp_path, {"app/index.html": page("<p>Lorem ipsum dolor</p>"), "evaluator.yaml": ONE_WIDTH})
    ended = run(tmp_path, "app", "--no-explore", "--json", "--sarif", "a.sarif", env=env)
    assert (ended.status, ended.rules, ended.card["dimensions"]["visual"]["score"]) == (1, ["filler-text"], 80)
    assert ended.card["environment"]["Plugins"] == "house-rules 1.0"
    assert (
        json.loads((tmp_path / "a.sarif").read_text())["runs"][0]["tool"]["driver"]["rules"][-1]["id"] == "filler-text"
    )
    write(tmp_path, {"mild.yaml": "severity: {filler-text: minor}"})
    assert Command(tmp_path, "regrade", "artifacts", "--config", "mild.yaml", env=env).finish().status == 0
    without = Command(tmp_path, "regrade", "artifacts", "--json").finish()
    assert (without.rules, without.card["rubric"] == ended.card["rubric"]) == ([], False)


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import no_such_module", "cannot be loaded: ModuleNotFoundError"),
        ("raise SystemExit(0)", "cannot be loaded: SystemExit"),
        ("", "has no rule"),
        (RULE.replace("filler-text", "blank-page"), "that name is taken"),
        (RULE.replace("filler-text", "Filler Text"), "lower-case words"),
        (RULE.replace('dimension="visual", ', ""), "no known `dimension`"),
        (RULE.replace("evidence.views", "evidence.veiws"), "failed in its rule `filler-text`: AttributeError"),
        (RULE + "    yield 'text'\n", "must yield a Sighting"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_broken_plugin_is_named_and_gives_no_score(plug_in, source, said):
    plug_in(source)
    with pytest.raises(MachineError, match=f"`house` of house-rules 1.0 .*{said}"):
        literal.found(literal.seen(literal.view()))


def test_no_plugin_is_loaded_from_the_working_directory(plug_in, tmp_path, monkeypatch):
    plug_in(RULE)
    monkeypatch.chdir(tmp_path)
    assert "filler-text" not in all_rules()


def test_the_log_format_reads_a_session(tmp_path, monkeypatch):
    exec(LOG_FORMAT, names := {})
    known = [*reading.all_formats(), names["my_agent"]]
    monkeypatch.setattr(reading, "all_formats", lambda: known)
    log = lines(
        {"my_agent_version": 1},
        {"type": "call", "id": "1", "tool": "bash", "arguments": {"command": "pytest -q"}},
        {"type": "result", "id": "1", "output": "3 passed in 0.1s", "status": 0},
        {"type": "reply", "text": "Done."},
    )
    trace = trace_of(tmp_path, log)
    assert (trace.format, trace.calls[0].runs[0].outcome, trace.final_message) == ("my-agent", "passed", "Done.")
