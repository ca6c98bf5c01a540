"""The summary that ends a run. It stays short whatever the scorecard holds, and never parses text as markup."""

from collections import Counter
from pathlib import Path

from rich.console import Console
from rich.text import Text

from evaluator.model.base import Severity
from evaluator.model.finding import Finding
from evaluator.model.scorecard import Scorecard, Verdict
from evaluator.report import wording, work
from evaluator.report.text import defuse, one_line, printable, shorten

_MAX_FINDINGS = 10
_MAX_LISTED = 5
_MAX_QUOTED_LINES = 12
_MAX_CHARACTERS = 280
_MAX_WIDTH = 110
_INDENT = " " * 7

_SEVERITY_STYLES = {Severity.FATAL: "bold red", Severity.MAJOR: "bold yellow", Severity.MINOR: "bold"}
_ANSWER_STYLES = {True: "green", False: "red", None: "dim"}
_VERDICT_COLOURS = {Verdict.ELITE: "green", Verdict.COMPETENT: "cyan", Verdict.UNVERIFIED: "yellow"}


def print_summary(scorecard: Scorecard, report: Path, console: Console) -> None:
    """Print the verdict, the gate, the findings worst first, what was not measured, and where the report is."""
    serious, minor, old = wording.group_findings(scorecard)
    _print_verdict(scorecard, console)
    _print_overview(scorecard, console)
    for finding in serious[:_MAX_FINDINGS]:
        _print_finding(finding, console)
    if rest := serious[_MAX_FINDINGS:]:
        console.print()
        _paragraph(console, f"... and {wording.tally(rest)} more in the report: {_rules(rest)}")
    _print_failing_tests(scorecard, console)
    if minor or old or scorecard.fixed:
        console.print()
        _paragraph(console, _rules(minor), lead=_label(Severity.MINOR))
        _paragraph(console, _rules(old), lead=Text("OLD".ljust(len(_INDENT)), "bold"))
        _paragraph(console, _rules(scorecard.fixed), lead=Text("FIXED".ljust(len(_INDENT)), "bold green"))
    if not scorecard.findings:
        console.print()
        _paragraph(console, "No findings.")
    if scorecard.ignored:
        _paragraph(console, f"{wording.count(len(scorecard.ignored), 'finding')} ignored by the policy.", style="dim")
    review = scorecard.change.review if scorecard.change else []
    _print_list("For review", [": ".join(filter(None, [one.file, one.text])) for one in review], console)
    _print_list("Not measured", [wording.gap(gap) for gap in scorecard.not_measured], console)
    console.print()
    # Left unbroken, so that the path can be clicked or copied.
    console.print(Text.assemble(("Report: ", "bold"), console_text(str(report), console)), soft_wrap=True)


def console_text(text: str, console: Console, style: str = "") -> Text:
    """Untrusted text, as characters that this console can print and that no CI runner obeys."""
    return Text(defuse(printable(text)).encode(console.encoding, "replace").decode(console.encoding), style)


def _print_verdict(scorecard: Scorecard, console: Console) -> None:
    colour = _VERDICT_COLOURS.get(scorecard.verdict, "red")
    console.print()
    console.print(Text.assemble((scorecard.verdict, f"bold {colour}"), (f"  {scorecard.score}/100", "bold")))
    _paragraph(console, wording.meaning(scorecard), style="dim")
    _paragraph(console, wording.grounds(scorecard), lead=Text("Grounds: "))
    gate = Text(wording.gate(scorecard), _ANSWER_STYLES[scorecard.gate.passed])
    if reasons := wording.gate_reasons(scorecard):
        _paragraph(console, reasons, lead=gate.append(": "))
    else:
        console.print(gate)


def _print_finding(finding: Finding, console: Console) -> None:
    indent = Text(_INDENT)
    console.print()
    _paragraph(console, finding.rule, lead=_label(finding.severity), style="bold")
    _paragraph(console, finding.message, lead=indent)
    _paragraph(console, wording.place(finding), lead=indent, style="dim")
    # A finding with a log is about a process, whose own words say more than our message can.
    if finding.detail and (finding.log or not finding.route):
        lines = [line for line in printable(finding.detail).expandtabs(4).splitlines() if line.strip()]
        for line in lines[:_MAX_QUOTED_LINES]:
            quoted = console_text(shorten(line, _MAX_CHARACTERS), console)
            for part in _wrap(quoted, console, len(_INDENT) + 2):
                console.print(Text.assemble((f"{_INDENT}| ", "dim"), part))
    if finding.log:
        _paragraph(console, f"Full log, beside the report: {finding.log}", lead=indent, style="dim")


def _print_overview(scorecard: Scorecard, console: Console) -> None:
    """An app alone has nothing to say here."""
    lines = {label: (line, "") for label, line in work.overview(scorecard).items()}
    if not lines:
        return
    answers = {point.name: (work.answer(point), _ANSWER_STYLES[point.passed]) for point in scorecard.checklist}
    width = max(map(len, answers | lines)) + 2
    for block in (answers, lines):
        console.print()
        for label, (line, style) in block.items():
            _paragraph(console, line, lead=Text(label.ljust(width)), style=style)


def _print_failing_tests(scorecard: Scorecard, console: Console) -> None:
    if tests := scorecard.tests:
        for heading, failures in [("Failing tests", tests.failures), ("Failing golden tests", tests.golden_failures)]:
            _print_list(heading, [work.failure(failure) for failure in failures], console)


def _print_list(heading: str, lines: list[str], console: Console) -> None:
    if not lines:
        return
    console.print()
    console.print(Text(heading, "bold"))
    for line in lines[:_MAX_LISTED]:
        _paragraph(console, line, lead=Text("  - "))
    if len(lines) > _MAX_LISTED:
        _paragraph(console, f"and {len(lines) - _MAX_LISTED} more in the report", lead=Text("  - "))


def _label(severity: Severity) -> Text:
    return Text(severity.upper().ljust(len(_INDENT)), _SEVERITY_STYLES[severity])


def _rules(findings: list[Finding]) -> str:
    numbers = Counter(finding.rule for finding in findings)
    return ", ".join(f"{rule} ({number})" for rule, number in numbers.most_common())


def _paragraph(console: Console, text: str, *, lead: Text | None = None, style: str = "") -> None:
    """Print wrapped text with a hanging indent, so that nothing the app says can pass for a line of ours."""
    if not text:
        return
    lead = lead or Text()
    body = console_text(shorten(one_line(text), _MAX_CHARACTERS), console, style)
    for number, line in enumerate(_wrap(body, console, len(lead))):
        console.print(Text.assemble(" " * len(lead) if number else lead, line))


def _wrap(text: Text, console: Console, indent: int) -> list[Text]:
    lines = text.wrap(console, max(min(console.width, _MAX_WIDTH) - indent, 10))
    # Wrapping can bring any part of the text to the start of a line.
    return [Text(defuse(line.plain.rstrip()), text.style) for line in lines]
