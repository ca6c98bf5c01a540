"""A sound file of each kind that people hand in, with the place for a text of their own, and how it is read."""

import json

from evaluator.config_file import find_config, load_config
from evaluator.journeys import load_journeys
from evaluator.suite.cases import load_cases
from evaluator.traces import read_trace
from tests.traces.logs import GREEN, read, stream

RULES = {"low-contrast", "blank-page"}
CONFIG = """\
start: |
  echo WORDS
  node server.js
env: {TITLE: "WORDS", PORT: 3000}
viewports: [375, {width: 1280, height: 720}]
processes: []
severity: {low-contrast: minor}
ignore:
  - rule: low-contrast
    reason: WORDS
"""
JOURNEY = """\
id: buy
title: WORDS
vars: {item: Tea}
steps:
  - goto: /
  - fill: {label: "WORDS", value: $item}
  - click: [Add, Save]
  - click: {role: button, name: Close}
  - press: Enter
  - expect: {text: WORDS, count: 2}
    timeout: 2s
  - expect: {no_finding: blank-page}
"""
CASE = """\
id: full-disk
kind: triage
description: WORDS
tags: [edge]
input:
  alert: {host: db, used: 0.99}
  context: |
    WORDS
    second line
expected:
  hypothesis: {says: [disk|volume], rivals: [network]}
  action: {says: [free space]}
  confidence: {min: 0.5}
"""
LOG = stream("WORDS", read(), GREEN, says="WORDS")

READERS = {
    "config": (CONFIG, "evaluator", lambda file: load_config(find_config(file.parent), RULES)),
    "journey": (JOURNEY, "buy", lambda file: _without_places(load_journeys(file.parent, RULES).scripts)),
    "case": (CASE, "case", lambda file: [(case.spec, case.fingerprint) for case in load_cases(file.parent)]),
    "log": (LOG, "session", read_trace),
}
"""By kind: the text, the file's stem, and a function that reads the file."""


def _without_places(scripts):
    return [(script.id, script.title, [line.step for line in script.lines]) for script in scripts]


def records_of(log):
    try:
        return [json.loads(log)]
    except ValueError:
        return [json.loads(line) for line in log.splitlines() if line.strip()]
