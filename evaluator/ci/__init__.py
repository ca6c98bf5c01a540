"""Hands results to CI systems and harnesses, and writes the files with which a project starts."""
