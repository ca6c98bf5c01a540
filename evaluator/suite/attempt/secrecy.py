"""Keeps the values of an agent's variables out of all that is stored."""

import re
from collections.abc import Mapping

from evaluator.journeys import Secrets
from evaluator.masking import find_secrets
from evaluator.suite.attempt.checkout import Checkout

_SHORTEST = 8
_TELLING_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSW|CREDENTIAL|AUTH|(?:^|_)PAT$", re.IGNORECASE)


class Secrecy:
    def __init__(self, passed: Mapping[str, str], written: Mapping[str, str]) -> None:
        """Every passed value is masked in logs. Files are searched only for credentials, since a mask changes them."""
        self._credentials = {
            name: value.encode(errors="surrogateescape")
            for name, value in {**written, **passed}.items()
            if len(value) >= _SHORTEST and (_TELLING_NAME.search(name) or find_secrets(f'{name}="{value}"'))
        }
        values = [value for name, value in {**written, **passed}.items() if name in passed or name in self._credentials]
        self.mask_bytes = Secrets(value for value in values if len(value) >= _SHORTEST).mask_bytes

    def scrub(self, checkout: Checkout) -> list[str]:
        """Takes the credentials out of the work, and names those that were in it."""
        if not self._credentials:
            return []
        leaked = self._found_in(checkout.history())
        if leaked:
            checkout.drop_commits()
        for file in (checkout.path / name for name in checkout.files()):
            if not file.is_symlink() and (found := self._found_in(content := file.read_bytes())):
                leaked |= found
                for name in found:
                    content = content.replace(self._credentials[name], b"MASKED")
                file.write_bytes(content)
        return sorted(leaked)

    def _found_in(self, content: bytes) -> set[str]:
        return {name for name, value in self._credentials.items() if value in content}
