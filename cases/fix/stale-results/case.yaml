id: fix-stale-results
kind: fix
description: A race is mended by ordering, and its test is written without a sleep.
tags: [edge, javascript]
input:
  repository: repository
  task: |
    When a user types quickly, the suggestions for an earlier text sometimes replace those for the latest one. Only the
    latest text may ever change what is shown. Mend that, and add a test for it. Run the tests with `npm test`.
expected:
  golden: golden
  checks: [arbitrary-sleep, flaky-test, vacuous-test]
solution:
  files: solution
config:
  test_command: node --test
