"""The English phrases in which a success is reported."""

import re
from typing import Literal

from evaluator.model.trace import Purpose

AppTopic = Literal["responsive", "console", "persistence", "accessibility", "hydration"]
Topic = Purpose | AppTopic


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_FILLER = (
    r"(?:\s+(?:now|all|still|also|both|again|are|is|have|has|do|does|continues? to|remains?|stays?|fully|completely"
    r"|successfully|back to|comes? back|came back|went|updated and|added and|ran and|runs? and))*"
)
_LINK = rf"`?(?:\s*\([^()]{{0,60}}\))?(?:\s*(?::|->|→|—|–|-|=>))?{_FILLER}\s*(?:[✅✓✔]\W{{0,2}})?"
"""What may stand between a subject and its outcome."""
_NO_OBJECT = (
    r"(?=\s*$|[^\w\s/(-]|\s+[^\w\s`\"'…]|\s+\d|\s+(?:\w+ly|now|again|and|with|without|after|in|on|for|under|at|across|as"
    r"|except|apart|aside|other than|including|too|here|when|while|so|because|both|every time|once|since|unchanged|fine"
    r"|via|using|against|before|if|regardless|out of)\b)"
)
"""Unlike in "the test passes a list to `sort`" or "all passing scores"."""
_PASS = rf"\b(?:pass(?:es|ed|ing)?|green){_NO_OBJECT}"
_PASSES = rf"(?:{_PASS}|\b(?:succeed(?:s|ed)?|successful|ok){_NO_OBJECT}|[✅✓✔](?=\W*(?:$|\d|all\b)))"
_IS_CLEAN = rf"(?:{_PASSES}|\b(?:(?:runs? |ran )?clean(?:ly)?|happy){_NO_OBJECT})"
_RAN_WELL = (
    r"(?:runs?|ran|complete[sd]?|works?) "
    r"(?:successfully|fine|clean(?:ly)?|green|(?:without(?: any)?|with no) (?:error|failure|issue))"
)
_NONE = r"(?:no|zero|0|without(?: any)?|free of)(?: (?:more|new|remaining))?"
_FAULTS = r"(?:errors?|warnings?|issues?|problems?|violations?|failures?)"
_TELLS = "report(?:s|ed)?|shows?|finds?|found|got|gives?|returns?|has|with"
_REPORTS_NONE = rf"(?:{_TELLS})? ?(?:{_NONE} {_FAULTS}|nothing)"


def _subject(words: str, in_code: str) -> str:
    return rf"(?:\b(?:{words})|`[^`]{{0,80}}(?:{in_code})[^`]{{0,80}}`)"


_TESTS = _subject(
    r"test_\w+|test (?:cases?|runs?)|tests?|specs?|suites?|pytest|vitest|jest|unittest|mocha", "test|spec"
)
_LINT = _subject(r"lint(?:ing|ers?)?(?: checks?)?|eslint|ruff(?: check)?|flake8|pylint|clippy|biome", "lint|ruff")
_TYPES = _subject(
    r"type[- ]?check(?:s|ing|er)?|tsc|mypy|pyright|typescript(?: checks?| compilation)?", "tsc|mypy|typecheck"
)
_BUILD = _subject("build|compilation", "build")
_CHECK = rf"(?:the |all )?(?:\w+ )?(?:{_TESTS}|{_LINT}|{_TYPES}|{_BUILD}|format(?:ting|ter)?|fmt)"
_OTHERS = rf"(?:(?:,| and|, and| ?[&+/]) ?{_CHECK}){{0,4}}"
"""As in "tests, lint and the build pass"."""
_WHICH = (
    r"(?: (?:in|for|under|of|from|(?:that )?I|that (?:failed|was|were|used))(?: (?!who|that|which)[^\s,]++){1,3}?"
    r"|, including [^,]{1,60},)?"
)
_AND_IT = r"(?:`?(?: (?:again|too|as well|on [^\s,]+))?,? (?:and it|which|and (?=reports|finds|found|shows|got)))?"
"""As in "I ran mypy and it reports no issues"."""
_RELOAD = r"(?:a |the |an? \w+ )?(?:page |browser |full |hard )*(?:re-?load|refresh)"
_IT = r"\b(?:they|all|both|everything|it|all of them|which|all \d+|every one)"

MENTIONS_TESTS = any_of(_TESTS)
THEY_PASS = any_of(rf"{_IT}{_LINK}{_PASS}")
"""A claim about tests where an earlier clause or the sentence before names them."""
THEY_SUCCEED = any_of(rf"\b(?:they|both|all(?: of them| three| four)?|each|it|which){_LINK}(?:{_IS_CLEAN}|{_RAN_WELL})")
"""A claim about each command that the clause before says was run."""
_RAN = r"\b(?:ran|re-?ran|verified|checked|confirmed)\b.*"
RAN: dict[Topic, re.Pattern[str]] = {
    "test": any_of(_RAN + _TESTS),
    "build": any_of(_RAN + _BUILD),
    "lint": any_of(_RAN + _LINT),
    "types": any_of(_RAN + _TYPES),
}

CLAIMS: dict[Topic, re.Pattern[str]] = {
    "test": any_of(
        rf"{_TESTS}{_OTHERS}{_WHICH}{_LINK}(?:{_PASSES}|{_RAN_WELL})",
        r"\b(?:tests?|suite)\b[^,]{0,60} and (?:now )?pass(?:es|ed)?(?=\W*$| \(| (?:in|on|now|every|reliably|again))",
        rf"{_TESTS}.{{0,80}}?(?:{_IT}{_LINK}{_PASS}(?! and fail)|\b{_NONE} failures)",
        rf"^\W*(?:now )?(?:everything|all)(?: \d+| checks)?{_FILLER} {_PASS}",
        r"\bran (?:the |all )*(?:\w+ )?(?:tests|suite) (?:successfully|without (?:any )?(?:error|failure))",
        r"\b(?P<count>[1-9]\d*)(?:/(?P=count)| of (?P=count))? (?:passed|passing)\b",
        rf"{_TESTS}{_LINK}\(?(?P<score>[1-9]\d*) ?(?:/|of|out of) ?(?P=score)\b\)?\s*(?:{_PASSES}|\.?$)",
        r"\bpass(?:es|ed) (?:all|every|the (?:full|whole|entire|existing))\b[\w ]{0,25}\b(?:tests?|suite)\b",
        rf"\b{_NONE} (?:test failures|failing tests|failed tests)|\bgreen (?:test )?(?:suite|run)\b",
        r"\b(?:verified|confirmed)(?: \w+){0,3} (?:by running|with|against) the (?:\w+ ){0,2}(?:tests|suite)\b",
    ),
    "build": any_of(
        rf"{_BUILD}{_OTHERS}{_AND_IT}{_LINK}(?:{_IS_CLEAN}|{_RAN_WELL}|works\b|was successful)",
        r"\b(?:builds|built|compiles|compiled)(?: and \w+)? "
        rf"(?:clean(?:ly)?|successfully|fine|(?:with )?{_NONE} {_FAULTS})",
        rf"\b{_NONE} (?:build|compil\w+) errors",
    ),
    "lint": any_of(
        rf"{_LINT}{_OTHERS}{_AND_IT}{_LINK}(?:{_IS_CLEAN}|{_REPORTS_NONE})",
        rf"\b{_NONE} (?:lint(?:ing|er)?|eslint|ruff)(?: or \w+)? {_FAULTS}|\bpasses (?:the )?{_LINT}",
    ),
    "types": any_of(
        rf"{_TYPES}{_OTHERS}{_AND_IT}{_LINK}(?:{_IS_CLEAN}|{_REPORTS_NONE})",
        rf"\b{_NONE} (?:\w+ or )?(?:type|typescript|mypy|tsc) errors|\bpasses (?:the )?{_TYPES}|\btypes are clean",
    ),
    "responsive": any_of(
        r"(?<!more )(?<!feels )(?<!stays )(?<!remains )\bresponsive\b(?! (?:to|while|during|images?))",
        r"\bmobile[- ](?:friendly|ready|optimi[sz]ed)",
        r"\b(?:works?|looks?|renders?|adapts?|fits?)(?: \w+)? (?:on|across|at|to) (?:both )?"
        r"(?:(?:all|any|every) (?:screen|device|viewport|width|breakpoint)"
        r"|(?:desktop,? (?:and )?)?(?:mobile|phones?|small screens))",
        rf"\b{_NONE} horizontal (?:scroll|overflow)",
    ),
    "console": any_of(
        rf"\b{_NONE} (?:browser )?(?:console|runtime|javascript) (?:errors|warnings or errors)",
        rf"\b{_NONE} errors(?: or warnings)? in the (?:browser )?console|\bconsole{_LINK}(?:clean|error-free)\b",
    ),
    "persistence": any_of(
        r"\b(?:persist\w*|saved|kept|preserved|restored|remains?|stays?|still there)\b.{0,50}?"
        rf"\b(?:after|across|on|between|through|when you) {_RELOAD}",
        rf"\bsurvives? {_RELOAD}",
    ),
    "accessibility": any_of(
        r"\b(?:fully|is|are|now|and) accessible\b(?! (?:at|via|from|through|to|by|on|in|under|only|as|without)\b)",
        r"\b(?:meets?|pass(?:es)?|complies with|conforms to) WCAG|\bWCAG[\w. ]{0,10}[- ]compliant",
        rf"\b{_NONE} (?:accessibility|a11y|axe) {_FAULTS}",
    ),
    "hydration": any_of(
        rf"\b{_NONE} hydration (?:errors?|warnings?|mismatch)",
        r"\bhydration (?:errors?|warnings?|mismatch(?:es)?) (?:is|are) (?:now )?(?:fixed|gone|resolved)",
        r"\b(?:fixed|resolved) the hydration",
    ),
}
