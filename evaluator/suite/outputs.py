"""What a suite leaves under `--out`, beside the folders of its runs."""

HISTORY = "history"
DASHBOARD = "dashboard.html"
COMMENT = "suite-comment.md"
