"""Finds credentials in text and masks them. It does no I/O, so gatherers and checks may both use it."""

from evaluator.masking.scanning import FoundSecret, find_secrets, key_lines, mask

__all__ = ["FoundSecret", "find_secrets", "key_lines", "mask"]
