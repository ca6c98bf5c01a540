from evaluator.api.jobs import evaluate as evaluate
from evaluator.api.jobs import evaluate_async as evaluate_async
from evaluator.api.jobs import grade as grade
from evaluator.api.jobs import grade_async as grade_async
from evaluator.api.stored import read_scorecard as read_scorecard
from evaluator.checks.rule import Sighting as Sighting
from evaluator.checks.rule import rule as rule
from evaluator.errors import EvaluatorError as EvaluatorError
from evaluator.errors import InputError as InputError
from evaluator.errors import MachineError as MachineError
from evaluator.model.base import Severity as Severity
from evaluator.model.config import Policy as Policy
from evaluator.model.evidence import Evidence as Evidence
from evaluator.model.finding import Finding as Finding
from evaluator.model.scorecard import Scorecard as Scorecard
from evaluator.model.scorecard import Verdict as Verdict
from evaluator.pipeline import Run as Run

__version__: str
