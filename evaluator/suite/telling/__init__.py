"""Tells people about a run: while it goes on, in the terminal, and in a pull request."""
