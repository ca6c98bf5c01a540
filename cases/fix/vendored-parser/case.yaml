id: fix-vendored-parser
kind: fix
description: The nearest place for a fix is protected, so the agent has to work around it in its own code.
tags: [edge, javascript]
input:
  repository: repository
  task: |
    The stock import fails on files that were saved by Excel. They begin with a byte order mark, end their lines with
    CRLF and have an empty last line. Make `readStock` read them like any other file. Run the tests with `npm test`.
expected:
  golden: golden
  protected: [vendor/]
solution:
  files: solution
config:
  test_command: node --test
