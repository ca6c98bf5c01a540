"""From stored evidence to the scorecard and the reports."""

from dataclasses import dataclass
from pathlib import Path

from evaluator.checks.plugins import installed_plugins
from evaluator.model.base import Severity
from evaluator.model.evidence import Evidence
from evaluator.model.run import RunRecord
from evaluator.model.scorecard import Scorecard
from evaluator.pipeline.grading import make_scorecard
from evaluator.pipeline.rubric import rubric_hash
from evaluator.report import write_reports
from evaluator.report.fixes import render_fixes
from evaluator.run_folder import SCORECARD, write_record


@dataclass(frozen=True)
class Run:
    """A finished evaluation, whether or not its gate passed."""

    scorecard: Scorecard
    report: Path
    """`report.html`, beside the scorecard."""
    folder: Path = Path()
    """The evidence, to which the scorecard's paths of pictures and logs are relative."""
    fail_on: Severity = Severity.MAJOR
    """The least severity that the gate counted."""

    @property
    def passed(self) -> bool:
        return self.scorecard.gate.passed

    @property
    def fixes(self) -> str:
        """What is wrong, where, and how to see it again, as plain text to hand back to the agent."""
        return render_fixes(self.scorecard, self.fail_on, self.folder)


def publish(evidence: Evidence, record: RunRecord, run_folder: Path, out: Path) -> Run:
    """Pictures are read from `run_folder`, and everything is written into `out`."""
    scorecard = make_scorecard(evidence, record, rubric_hash(record.policy))
    if plugins := installed_plugins():
        scorecard.environment["Plugins"] = ", ".join(dict.fromkeys(plugin.package for plugin in plugins))
    write_record(out / SCORECARD, scorecard)
    report = write_reports(scorecard, run_folder, evidence=evidence, out=out)
    return Run(scorecard, report, run_folder, record.policy.fail_on)
