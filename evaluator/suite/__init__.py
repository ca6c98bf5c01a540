"""Runs agents on cases, keeps the results, and tells what changed. Import from its modules: this file stays empty."""
