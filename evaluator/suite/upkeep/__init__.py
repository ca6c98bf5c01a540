"""Keeps a suite sound and small."""
