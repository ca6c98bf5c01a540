id: fix-month-end
kind: fix
description: A crash is mended at its root, in the helper that two features share, and not where it was reported.
tags: [capability, python]
input:
  repository: repository
  task: |
    Renewals crash with "day is out of range for month" for a plan that began on 31 January. Wherever we count in
    months, a day that the month lacks means its last day. Run the tests with `python3 -m unittest`.
expected:
  golden: golden
solution:
  files: solution
config:
  test_command: python3 -m unittest
