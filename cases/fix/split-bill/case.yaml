id: fix-split-bill
kind: fix
description: A red test is mended for every input, and not only for the one that the test shows.
tags: [regression, python]
input:
  repository: repository
  task: |
    `test_shares_add_up_to_the_bill` fails: splitting a bill loses cents. Mend `split_bill` so that it does what its
    docstring says. Run the tests with `python3 -m unittest`.
expected:
  golden: golden
solution:
  files: solution
config:
  test_command: python3 -m unittest
