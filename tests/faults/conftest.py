import shutil
import tempfile
from pathlib import Path

import pytest

from tests.faults.leftovers import Leftovers


@pytest.fixture
def leftovers():
    """Not under `tmp_path`, which is too long a path for Chromium's sockets."""
    temporary = Path(tempfile.mkdtemp(prefix="fault-")).resolve()
    yield Leftovers(temporary)
    shutil.rmtree(temporary, ignore_errors=True)
