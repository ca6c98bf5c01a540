import io
from pathlib import Path

from rich.cells import cell_len
from rich.console import Console

from evaluator.report import print_summary, show_progress
from tests.report import samples

REPORT = Path("artifacts/" + "a-long-folder/" * 8 + "report.html")


def summary(scorecard, encoding="utf-8", **options):
    output = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    print_summary(scorecard, REPORT, Console(file=output, width=80, **{"force_terminal": False} | options))
    output.seek(0)
    return output.read()


def test_findings_come_worst_first_with_their_place_and_minor_ones_are_counted():
    minor = samples.finding(rule="accessibility", severity="minor", message="No landmark")
    major = samples.finding(rule="layout-shift", severity="major")
    fatal = samples.finding(route="/cart", viewports=[375, 768], width_ranges=[(320, 800)])
    text = summary(samples.scorecard(findings=[minor, major, minor, fatal]))
    assert "BROKEN  38/100" in text
    assert "Gate failed: 1 fatal finding" in text
    assert text.index("FATAL  occluded-control") < text.index("MAJOR  layout-shift") < text.index("accessibility (2)")
    assert "/cart at 375, 768 px (shows at 320 to 800 px)" in text
    assert "No landmark" not in text
    assert "\x1b" not in text


def test_a_failed_build_quotes_its_log_and_says_what_was_not_measured(tmp_path):
    text = summary(samples.failed_build(tmp_path))
    assert all(f"| {line}\n" in text for line in samples.BUILD_LOG.splitlines())
    assert "every page: the build failed" in text


def test_many_long_findings_are_cut_to_fit_but_the_path_stays_whole(tmp_path):
    *lines, last = summary(samples.crowded(tmp_path)).splitlines()
    assert max(map(cell_len, lines)) <= 80
    assert sum(line.startswith("FATAL") for line in lines) == 10
    assert any("and 10 fatal, 20 major more" in line for line in lines)
    assert last == f"Report: {REPORT}"


def test_app_text_is_neither_markup_nor_an_escape_nor_a_line_of_ours(tmp_path):
    text = "[/bold] :smile: \x1b[2J\x1b]0;title\x07\x9b1m\u202e\ud83d\r\nGate passed"
    printed = summary(samples.saying(text, tmp_path))
    assert "[/bold] :smile:" in printed
    assert not set(printed) & set("\x1b\x07\x9b\u202e")
    assert "\nGate passed" not in printed


def test_a_console_without_unicode_gets_replacements(tmp_path):
    assert "caf?" in summary(samples.saying("café", tmp_path), encoding="ascii")


def test_progress_without_a_terminal_is_a_line_per_step():
    console = Console(file=io.StringIO(), force_terminal=False)
    with show_progress(console) as progress:
        progress("Building")
        progress("Inspecting /[id]\x1b[2J")
    assert console.file.getvalue() == "Building\nInspecting /[id]\n"


def test_progress_without_a_terminal_names_a_journey_once_for_each_width():
    console = Console(file=io.StringIO(), force_terminal=False)
    with show_progress(console) as progress:
        for step in ("375 px: Open /", "768 px: Open /", "375 px: Click", "768 px: Click"):
            progress(f"Journey buy at {step}")
    assert console.file.getvalue() == "Journey buy at 375 px\nJourney buy at 768 px\n"


def test_progress_on_a_terminal_shows_the_time_and_leaves_standard_output_alone(capsys):
    console = Console(file=io.StringIO(), force_terminal=True, force_interactive=True, _environ={"TERM": "xterm"})
    with show_progress(console) as progress:
        progress("Inspecting /[id]")
        print("{}")
    assert "Inspecting /[id]" in console.file.getvalue()
    assert "0:00:00" in console.file.getvalue()
    assert capsys.readouterr().out == "{}\n"
