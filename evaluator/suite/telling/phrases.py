"""The phrases that the terminal, the comment and the dashboard share. They are plain text: each escapes them."""

from typing import NamedTuple

from evaluator.model.suite import CaseRecord, Estimate, RunHead, SuiteSummary, Totals
from evaluator.model.suite_delta import Change, Delta, Origin, Shift, Tally
from evaluator.report.wording import count, duration, moment

_TRENDS = {"better": "a real gain", "worse": "a real loss", "unclear": "which may be chance"}


class Row(NamedTuple):
    id: str
    before: str
    now: str
    why: str


def percent(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    return f"{share:.0%}" if share in (0, 1) else f"{min(0.99, max(0.01, share)):.0%}"


def points(change: float) -> str:
    size = f"{change * 100:+.{1 if abs(change) < 0.01 else 0}f}"
    return f"{size} point{'' if size[1:] == '1' else 's'}"


def interval(estimate: Estimate) -> str:
    return f"{percent(estimate.value)} ({percent(estimate.low)} to {percent(estimate.high)})"


def agent(run: RunHead) -> str:
    return f"{run.agent} (scripted)" if run.scripted else run.agent


def place(origin: Origin) -> str:
    """Such as "main at 1a2b3c4"."""
    return " at ".join(filter(None, [origin.branch, origin.commit and origin.commit[:7]]))


def headline(totals: Totals) -> str:
    extras = [f"{totals.flaky:,} flaky"] * bool(totals.flaky)
    extras += [count(totals.errors, "harness error")] * bool(totals.errors)
    return ", ".join([f"{totals.passed:,} of {count(totals.cases, 'case')} passed", *extras])


def rates(result: SuiteSummary) -> str:
    totals, k = result.totals, result.repeat
    if not totals.pass_rate:
        return ""
    if k == 1:
        return f"Pass rate, with its 95% interval: {interval(totals.pass_rate)}."
    return (
        f"Over {k} attempts at each case, with 95% intervals: pass rate {interval(totals.pass_rate)}, "
        f"pass@{k} {interval(totals.pass_at_k[k])}, pass^{k} {interval(totals.pass_hat_k[k])}."
    )


def against(delta: Delta) -> str:
    where = ", ".join(filter(None, [place(delta.origin), moment(delta.created)]))
    return f"Against {delta.agent} ({where}): {movement(delta)}."


def movement(delta: Delta) -> str:
    rate = delta.pass_rate
    if rate is None:
        return "no case has an earlier result"
    compared = count(delta.compared, "case")
    if delta.trend == "same":
        return f"still {percent(rate.after)} on {compared}"
    chance = "p < 0.001" if delta.p_value < 0.001 else f"p = {delta.p_value:.2g}"
    return f"{shift(rate)} on {compared}, {points(rate.change)}, {_TRENDS[delta.trend]} ({chance})"


def shift(rate: Shift) -> str:
    return f"{percent(rate.before)} to {percent(rate.after)}"


def costs(delta: Delta) -> str:
    """The means that moved by a twentieth, and by one unit, or more."""
    figures = (
        ("score", delta.score, "{:.0f}".format),
        ("time", delta.seconds, duration),
        ("tokens", delta.tokens, "{:,.0f}".format),
    )
    moved = [
        f"{name} {show(one.before)} to {show(one.after)}"
        for name, one, show in figures
        if one and abs(one.change) >= max(1, one.before / 20)
    ]
    return f"Per case: {', '.join(moved)}." if moved else ""


def outcome(case: CaseRecord | Tally) -> str:
    return case.status if case.repeat == 1 else f"{case.passes} of {case.repeat} attempts passed"


def expectations(case: CaseRecord) -> str:
    return f"{case.met} of {case.expected}" if case.expected else ""


def figures(case: CaseRecord) -> str:
    """Such as "2 of 3 expectations met. Score 41, BROKEN. Took 12.0 s and 900 tokens."."""
    spent = [duration(case.seconds) if case.seconds else "", count(case.tokens, "token") if case.tokens else ""]
    sentences = [
        f"{expectations(case)} expectations met." if case.expected else "",
        f"Score {case.score}, {case.verdict}." if case.score is not None else "",
        f"Took {' and '.join(filter(None, spent))}." if any(spent) else "",
    ]
    return " ".join(filter(None, sentences))


def why(case: CaseRecord) -> str:
    if case.status == "error":
        return f"Harness error: {case.error}"
    return f"{case.unmet[0].name}: {case.unmet[0].reason}" if case.unmet else ""


def groups(result: SuiteSummary) -> dict[str, list[Row]]:
    """The cases that are worth reading, under their headings and each once, the most pressing first."""
    cases, delta = {case.id: case for case in result.cases}, result.delta

    def row(case: CaseRecord, change: Change | None = None) -> Row:
        met = f", {expectations(case)} met" if case.status == "failed" and case.expected else ""
        before = outcome(change.before) + ", since edited" * change.edited if change else ""
        return Row(case.id, before, outcome(case) + met, why(case))

    moved = {"Flipped to red": delta.broke, "Fixed": delta.fixed, "Within noise": delta.noise} if delta else {}
    found = {heading: [row(cases.pop(one.id), one) for one in changes] for heading, changes in moved.items()}
    red = [case for case in cases.values() if case.status == "failed"]
    added = set(delta.added if delta else ())
    found["Harness errors"] = [row(case) for case in cases.values() if case.status == "error"]
    found["New and failing"] = [row(case) for case in red if case.id in added]
    found["Still failing" if delta else "Failed"] = [row(case) for case in red if case.id not in added]
    return {heading: rows for heading, rows in found.items() if rows}


def scope(result: SuiteSummary) -> list[str]:
    """What a reader must know so as not to take the run for more than it is."""
    said = [f"This is shard {result.shard.index} of {result.shard.count}."] if result.shard else []
    if result.unselected and result.cases:
        said.append(f"A partial run: it leaves out {count(len(result.unselected), 'case')}.")
    return said + result.notes


def gate(result: SuiteSummary) -> str:
    return "Gate passed." if result.gate.passed else f"Gate failed: {'; '.join(result.gate.reasons)}."
