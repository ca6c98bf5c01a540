"""Fetches the files that a page wants from public hosts, such as a CDN, in the page's place."""

from evaluator.outside.answer import Answer
from evaluator.outside.fetching import Fetcher
from evaluator.outside.policy import KINDS, RefusedError
from evaluator.outside.store import Store
from evaluator.outside.supply import Supply

__all__ = ["KINDS", "Answer", "Fetcher", "RefusedError", "Store", "Supply"]
