"""Runs the command in this process, for tests that start nothing and would otherwise pay for the imports each time."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pytest

from evaluator.cli import main
from tests.cli.command import Ended


def evaluator(*arguments):
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
    argv = patch.object(sys, "argv", ["evaluator", *map(str, arguments)])
    with argv, redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as caught:
        main()
    return Ended(caught.value.code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode(), Path.cwd())
