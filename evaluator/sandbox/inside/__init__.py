"""The programs that run inside a sandbox, into which this package is copied.

Under Docker they get the image's Python, so they import only the standard library of 3.9, and each other.
"""


def python_arguments(parent: str, module: str, *arguments: object) -> list[str]:
    """What makes a Python call `main` of one of these modules, where `parent` is the folder that holds the package."""
    script = f"import sys; sys.path.append({parent!r}); from inside.{module} import main; main(*{arguments!r})"
    return ["-I", "-S", "-B", "-c", script]
