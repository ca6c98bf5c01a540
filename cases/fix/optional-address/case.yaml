id: fix-optional-address
kind: fix
description: A null that the type checker reports is handled, and strict mode stays on.
tags: [regression, javascript]
input:
  repository: repository
  task: |
    The release is blocked, since the type check reports that `order.shipping` may be null in label.js, and labels
    do crash for such orders. An order without a shipping address goes to its billing address. A missing company must
    leave no empty line. Run the tests with `npm test`.
expected:
  golden: golden
  checks: [checks-disabled]
solution:
  files: solution
config:
  test_command: node --test
