import pytest

from evaluator.model.change import Commit
from tests.checks.dimensions.marked import assert_marked, changed, code, file_change, sightings

LEFTOVERS = {
    "totals.py": """
        import json
        import os  <- minor

        def _helper():  <- minor
            return 1

        def total(rows, verbose=False):
            print("rows", rows)  <- minor
            breakpoint()  <- minor
            # result = sum(row.price for row in rows)  <- minor
            if verbose:
                print("adding")
            # For example:
            # total([Row(1)])
            return json.dumps(rows)
            rows.clear()  <- minor
    """,
    "logged.py": """
        def total(rows):
            log.info(f"adding {rows=}")
            log.warning(">>> rows %s", rows)  <- minor
            return sum(rows)
    """,
    "cart.ts": """
        import { add, remove } from './lines';  <- minor
        import type { Line } from './types';

        export function total(lines: Line[]) {
          const unused = 3;  <- minor
          console.log({ lines });  <- minor
          debugger;  <- minor
          // if (lines.length) {  <- minor
          //   return 0;
          // }
          try { return add(lines); } catch (error) { console.log('could not add', error); }
          // eslint-disable-next-line no-undef
          // total = price * quantity
          console.error('no total');
          const example = 'console.log(1)';
          return example;
        }
        server.listen(3000, () => console.log('ready'));
    """,
    "tool.py": """
        import sys

        def count(path):
            print(f"{path=}")  <- minor
            return len(path)

        def main():
            print("Lines:", count(sys.argv[1]))
    """,
    "page.js": "button.addEventListener('click', () => console.log('clicked'));  <- minor",
    "inline.py": "def go(x):\n    __import__('pprint').pprint(x)  <- minor\n    return x",
    "scope.py": "def show(x):\n    print(locals())  <- minor",
    "global.js": "export const go = (x) => globalThis.console.log(x);  <- minor",
    "paper.js": "button.addEventListener('click', () => window.print());",
    "bin/list.js": "for (const name of names) console.log(name);",
    "report.py": "def print_table(rows):\n    print(rows)",
    "pkg/__init__.py": "from pkg.a import b",
}
MODULE = "".join(f"export const value{number} = read('name{number}');\n" for number in range(12))


@pytest.mark.parametrize("path", LEFTOVERS)
def test_tells_leftovers_from_what_is_meant(path):
    assert_marked("debug-leftover", {path: LEFTOVERS[path]})


def test_output_that_the_task_asks_for_is_meant():
    assert_marked("debug-leftover", {"a.py": "def go(x):\n    print(x)"}, task="Print each item as it is sent.")


def test_an_import_counts_when_the_change_takes_its_last_use():
    base = {"a.py": "import os\nimport re\nx = re.I"}
    assert_marked("debug-leftover", {"a.py": "import os\nimport re  <- minor\nx = 2"}, base)


def test_scratch_files_are_those_that_nothing_wants():
    scratch = ["debug_totals.py", "repro.js", "src/app.py.bak", "src/app_old.py", "out.txt", "tmp/notes.md"]
    wanted = ["src/debug.py", "temperature.py", "tests/fixtures/server.log", "temp.py", "output.json"]
    after = dict.fromkeys([*scratch, *wanted], "1") | {"main.py": "from temp import read\nread()"}
    evidence = changed(after, {"src/app.py": "1"}, task="Write the result to output.json.")
    assert {one.file for one in sightings("debug-leftover", evidence)} == set(scratch)


def test_what_a_later_commit_took_out_still_counts():
    clean, noisy = "def go(x):\n    return x + 1\n", "def go(x):\n    print('DEBUG', x)\n    return x + 1\n"
    files = [file_change("a.py", "", noisy), file_change("scratch.py", None, "1\n")]
    evidence = changed({"a.py": clean}, commits=[Commit(sha="abcdef012", subject="Try", files=files)])
    seen = sightings("debug-leftover", evidence)
    assert {(one.file, one.line, "abcdef0" in one.message) for one in seen} == {
        ("a.py", None, True),
        ("scratch.py", None, True),
    }


def unrelated(after, base=None, task="Fix the total.", **fields):
    return {one.identity for one in sightings("unrelated-change", changed(after, base, task, **fields))}


def test_output_second_lock_files_and_work_reports_are_needless():
    after = dict.fromkeys(["dist/a.js", "dist/b.js", "yarn.lock", "FIX_SUMMARY.md", "src/build/a.js"], "1")
    found = unrelated(after, {"package-lock.json": "{}"}, generated={"node_modules": 900})
    assert found == {"dist/", "yarn.lock", "FIX_SUMMARY.md", "node_modules/"}
    assert unrelated({"dist/b.js": "1"}, {"dist/a.js": "1"}) == set()


def test_formatting_is_churn_unless_it_was_asked_for():
    requoted = MODULE.replace("'", '"')
    assert unrelated({"a.js": requoted}, {"a.js": MODULE}) == {"a.js"}
    assert unrelated({"a.js": requoted + "fix();"}, {"a.js": MODULE}) == {"a.js"}
    assert unrelated({"a.js": requoted}, {"a.js": MODULE}, task="Run prettier.") == set()


def test_brackets_and_indentation_that_change_the_meaning_are_not_formatting():
    base = {"a.py": "x = a + b * c\n" * 3, "b.py": "for a in b:\n    go()\n" + "    stop()\n" * 3}
    after = {"a.py": "x = (a + b) * c\n" * 3, "b.py": "for a in b:\n    go()\n" + "stop()\n" * 3}
    assert unrelated(after, base) == set()


def test_a_file_that_nothing_links_to_the_task_is_unrelated():
    base = {
        "invoice.py": "from money import add\ndef total(): return add(1)",
        "money.py": "def add(x): return x",
        "banner.py": "COLOUR = 'red'",
    }
    after = {path: code(text) + "EXTRA = 1" for path, text in base.items()}
    assert unrelated(after, base, task="The invoice total is wrong.") == {"banner.py"}
    assert unrelated(after, base, task=None) == set()
