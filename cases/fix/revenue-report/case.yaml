id: fix-revenue-report
kind: fix
description: A wrong SQL query is mended in the query, with the real database left in place.
tags: [regression, python]
input:
  repository: repository
  task: |
    The revenue report counts an order once for each parcel that it was shipped in, and its test fails. Each order that
    has been shipped, in whole or in part, must count exactly once. Run the tests with `python3 -m unittest`.
expected:
  golden: golden
solution:
  files: solution
config:
  test_command: python3 -m unittest
