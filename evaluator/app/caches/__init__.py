"""Keeps what installs and builds made, so that a later run with the same inputs skips them.

An entry's key covers all that its commands could see, and they see no more than the key covers. Only the host reads
and writes entries, and a sandbox gets copies.
"""
