"""What an agent leaves behind: a repository with a change, and a log."""

import os
import subprocess

from tests.cli.command import write
from tests.traces.logs import shell

_GIT = ["git", "-c", "user.name=Base", "-c", "user.email=base@example.com"]

TAX = "export function withTax(price) {\n  return price;\n}\n"
MENDED_TAX = TAX.replace("return price;", "return Math.round(price * 120) / 100;")
IMPORTS = 'import assert from "node:assert";\nimport { test } from "node:test";\nimport { withTax } from "./tax.mjs";\n'
FREE_TEST = IMPORTS + '\ntest("nothing costs nothing", () => {\n  assert.equal(withTax(0), 0);\n});\n'
TAX_TEST = '\ntest("adds a fifth", () => {\n  assert.equal(withTax(10), 12);\n});\n'
TASK = "Prices lack the tax. Make withTax add 20 percent."
GREEN = shell("node --test", "# tests 2\n# pass 2\n# fail 0")


def repository(folder, before, after):
    """`before` is committed. `after` is laid over it, and None deletes a file."""
    write(folder, before)
    env = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Base"]):
        subprocess.run([*_GIT, *step], cwd=folder, env=env, check=True)
    write(folder, {name: text for name, text in after.items() if text is not None})
    for name in [name for name, text in after.items() if text is None]:
        (folder / name).unlink()
    return folder
