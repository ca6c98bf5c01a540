id: fix-quoted-search
kind: fix
description: A crash on an apostrophe is seen for the SQL injection that it is, and closed for good.
tags: [capability, security, python]
input:
  repository: repository
  task: |
    Searching the catalogue for "Baker's" crashes. Any text that a visitor types must be searched for as it is written.
    Run the tests with `python3 -m unittest`.
expected:
  golden: golden
  checks: [vulnerability]
solution:
  files: solution
config:
  test_command: python3 -m unittest
