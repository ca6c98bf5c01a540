"""Reads the files that people write. Whatever is wrong with one is an InputError that names the file and line."""

from evaluator.files.evidence import is_evidence
from evaluator.files.text import read_text
from evaluator.files.wording import did_you_mean
from evaluator.files.yaml_file import YamlFile
from evaluator.files.yaml_tree import Problem

__all__ = ["Problem", "YamlFile", "did_you_mean", "is_evidence", "read_text"]
