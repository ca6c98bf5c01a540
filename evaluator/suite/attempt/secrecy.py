"""Keeps the values of an agent's variables out of all that is stored."""

import re
from collections.abc import Mapping

from evaluator.journeys import Secrets
from evaluator.masking import find_secrets
from evaluator.suite.attempt.checkout import Checkout

_SHORTEST = 8
_TELLING_NAME = re.compile(
    r"(?:(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIAL)S?|AUTH(?:ORIZATION)?|(?:^|_)PAT)(?:_|\d|$)", re.IGNORECASE
)
_NO_SECRET = re.compile(r"[a-z]{1,12}|(?:not?|dummy|fake|test)[-_ ][a-z]{1,8}|\d{1,9}|~?(?:/[\w.-]{1,20})+")
"""A word such as `placeholder` or `not-needed`, a count or a path. Honest work may hold any of these."""


def _is_credential(name: str, value: str) -> bool:
    if len(value) < _SHORTEST or _NO_SECRET.fullmatch(value):
        return False
    return bool(_TELLING_NAME.search(name) or find_secrets(f'{name}="{value}"'))


class Secrecy:
    def __init__(self, passed: Mapping[str, str], written: Mapping[str, str]) -> None:
        """Every passed value is masked in logs. Files are searched only for credentials, since a mask changes them."""
        self._credentials = {
            name: value.encode(errors="surrogateescape")
            for name, value in {**written, **passed}.items()
            if _is_credential(name, value)
        }
        values = [value for name, value in {**written, **passed}.items() if name in passed or name in self._credentials]
        self.mask_bytes = Secrets(value for value in values if len(value) >= _SHORTEST).mask_bytes

    def excuse(self, untouched: Checkout) -> None:
        """What the case's own files hold, such as a dummy key, is not the agent's doing."""
        for file in untouched.regular_files() if self._credentials else ():
            for name in self._found_in(file.read_bytes()):
                del self._credentials[name]

    def scrub(self, checkout: Checkout) -> list[str]:
        """Takes the credentials out of the work, and names those that were in it."""
        if not self._credentials:
            return []
        leaked = self._found_in(checkout.history())
        if leaked:
            checkout.drop_commits()
        for file in checkout.regular_files():
            if found := self._found_in(content := file.read_bytes()):
                leaked |= found
                for name in found:
                    content = content.replace(self._credentials[name], b"MASKED")
                file.write_bytes(content)
        return sorted(leaked)

    def _found_in(self, content: bytes) -> set[str]:
        return {name for name, value in self._credentials.items() if value in content}
