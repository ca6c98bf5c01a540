"""Which of an agent's variables are credentials, and so may not stand in its work."""

import pytest

from evaluator.suite.attempt.checkout import Checkout
from evaluator.suite.attempt.secrecy import Secrecy
from tests.cases.attempts import starter


@pytest.fixture
def checkout(tmp_path):
    case = starter("fix/split-bill")
    return Checkout.of(case, case.spec, tmp_path)


@pytest.mark.parametrize(
    ("name", "value", "is_credential"),
    [
        ("MODEL_KEY", "4f9a27c1d0e3", True),
        ("DB_PASSWORD", "correct-horse-battery", True),
        ("apiToken2", "QmFzZTY0/c2VjcmV0", True),
        ("GIT_AUTHOR_NAME", "Coding Agent", False),
        ("TOKENIZER", "cl100k_base", False),
        ("OPENAI_API_KEY", "placeholder", False),
        ("OPENAI_API_KEY", "not-needed", False),
        ("MAX_TOKENS", "10000000", False),
        ("KEY_FILE", "/etc/agent/key.pem", False),
    ],
)
def test_only_a_credential_is_taken_out_of_the_work(checkout, name, value, is_credential):
    (file := checkout.path / "notes.txt").write_text(value)
    assert Secrecy({name: value}, {}).scrub(checkout) == [name] * is_credential
    assert file.read_text() == ("MASKED" if is_credential else value)


def test_a_dummy_key_that_the_case_holds_is_no_leak(checkout):
    (file := checkout.path / "conftest.py").write_text("KEY = 'local-1234'")
    secrecy = Secrecy({}, {"MODEL_KEY": "local-1234"})
    secrecy.excuse(checkout)
    assert (secrecy.scrub(checkout), file.read_text()) == ([], "KEY = 'local-1234'")
