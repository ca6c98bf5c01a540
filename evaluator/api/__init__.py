"""What other programs call. `evaluator/__init__.py` names the part of it that is public."""
