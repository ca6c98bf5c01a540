"""How long the static audit of a 300-file change takes: reading it from git, and every rule of the audit.

Half of the files are Python and half TypeScript, and half of each are tests. Each has about 200 lines, of which the
change edits some and to which it adds some.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from evaluator.change import read_change
from evaluator.checks import all_rules
from evaluator.checks.judging import try_cases
from evaluator.model.config import Policy
from evaluator.model.evidence import Evidence

MODULES = 75
FUNCTIONS = 30
TEMPLATES = {
    "shop/prices_{m}.py": "def price_{m}_{f}(amount, rate):\n    if amount < 0:\n"
    '        raise ValueError("negative amount")\n    return round(amount * rate + {n})\n\n\n',
    "tests/test_prices_{m}.py": "def test_price_{f}():\n    result = price_{m}_{f}(100, 2)\n"
    "    assert result == 2{n:02}\n    assert isinstance(result, int)\n\n\n",
    "src/totals{m}.ts": "export function total{m}x{f}(items: Item[]): number {{\n  if (items.length === 0) {{\n"
    "    return 0;\n  }}\n  return items.reduce((sum, item) => sum + item.pence, {n});\n}}\n\n",
    "src/totals{m}.test.ts": "test('total {f}', () => {{\n  const sum = total{m}x{f}([{{ pence: 100 }}]);\n"
    "  expect(sum).toBe(1{n:02});\n  expect(sum).toBeGreaterThan(0);\n}});\n\n",
}


def write_project(repo: Path, *, is_changed: bool) -> None:
    for module in range(MODULES):
        for name, template in TEMPLATES.items():
            path = repo / name.format(m=module)
            path.parent.mkdir(exist_ok=True)
            numbers = [one + (is_changed and one % 15 == 0) for one in range(FUNCTIONS + is_changed)]
            path.write_text("".join(template.format(m=module, f=index, n=n) for index, n in enumerate(numbers)))


def cpu_seconds() -> float:
    """Of this process and of git."""
    return sum(os.times()[:4])


def main() -> None:
    rules = [rule for rule in all_rules().values() if rule.dimension == "audit"]
    with tempfile.TemporaryDirectory() as folder:
        repo = Path(folder)
        write_project(repo, is_changed=False)
        git = ["git", "-C", folder, "-c", "user.name=base", "-c", "user.email=base@example.com"]
        for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Base"]):
            subprocess.run([*git, *step], check=True)
        write_project(repo, is_changed=True)

        started, cpu_started = time.perf_counter(), cpu_seconds()
        change = read_change(repo, "HEAD").change
        cpu_read = cpu_seconds() - cpu_started
        evidence = Evidence(change=change, task="Raise the surcharges.")
        cases = try_cases(evidence, Policy(), rules)
        seconds, cpu = time.perf_counter() - started, cpu_seconds() - cpu_started
    print(f"{len(change.files)} files, {len(rules)} rules, {len(cases)} findings")
    print(f"{seconds:.2f} s; {cpu:.2f} s of CPU time, of which {cpu_read:.2f} s to read the change")


if __name__ == "__main__":
    main()
