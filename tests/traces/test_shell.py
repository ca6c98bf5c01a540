import pytest

from evaluator.traces.shell import shell_action
from tests.traces.logs import FAILED, PASSED, shell, stream, trace_of


@pytest.mark.parametrize(
    ("command", "reads"),
    [
        ("cat a.py 'b c.py'", ["a.py", "b c.py"]),
        ("cd src && sed -n '1,200p' a.py", ["src/a.py"]),
        ("nl -ba a.py | sed -n '10,20p'", ["a.py"]),
        ("head -n 20 a.py; tail -5 b.py", ["a.py", "b.py"]),
        ("awk -F , '{print $1}' a.csv", ["a.csv"]),
        ('for f in a.py b.py; do echo $f; cat "$f"; done', ["a.py", "b.py"]),
        ("bash -lc 'git show HEAD:a.py'", ["a.py"]),
        ("Get-Content app\\main.py -Raw", ["app\\main.py"]),
        ("python -c \"print(open('a.py').read())\"", ["a.py"]),
        ("wc -l < a.py", ["a.py"]),
        ("echo 'cat a.py' # cat b.py", []),
        ("cat a.py > b.py", []),
        ("ls a.py", []),
    ],
)
def test_reads(command, reads):
    assert shell_action(command).reads == reads


@pytest.mark.parametrize(
    ("command", "writes"),
    [
        ("cat > a.py <<'EOF'\nrm b.py > c.py\nEOF", ["replace a.py"]),
        ("cd src && cat <<EOF >> a.py && ls\nx\nEOF", ["append src/a.py"]),
        ("echo x | sudo tee -a a.py b.py > /dev/null 2>&1", ["append a.py", "append b.py"]),
        ("sed -i '' -e 's/a/b/' -e 's/c/d/' a.py", ["edit a.py"]),
        ("sed -E -i.bak 's/a|b/c/' a.py b.py", ["edit a.py", "edit b.py"]),
        ("perl -pi -e 's/a/b/' src/*.py", ["edit src/*.py"]),
        ("grep -rl old . | xargs sed -i s/old/new/", ["edit *"]),
        ("find . -name '*.py' -exec sed -i s/a/b/ {} +", ["edit *"]),
        ("git mv a.py lib/ && git rm -q b.py", ["move lib/a.py", "delete b.py"]),
        ("git apply <<'EOF'\n--- a/a.py\n+++ b/a.py\n@@\n--- /dev/null\n+++ b/b.py\nEOF", ["edit a.py", "create b.py"]),
        ("patch -p1 < fix.diff", ["edit *"]),
        ("apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: a.py\n*** End Patch\nEOF", ["delete a.py"]),
        ("python - <<'EOF'\np = Path('a.py')\np.write_text(p.read_text().replace('a', 'b'))\nEOF", ["edit a.py"]),
        ("python3 -c \"open('a.py', 'w').write('x')\"", ["replace a.py"]),
        ("node -e \"fs.appendFileSync('a.js', 'x')\"", ["append a.js"]),
        ("Set-Content -Path a.py -Value x", ["replace a.py"]),
        ("(cd tests && pytest) && echo > a.py", ["replace a.py"]),
        ("cd src; (cd ../tests; rm b.py); x=$(cd lib && pwd); rm a.py", ["delete tests/b.py", "delete src/a.py"]),
        ("bash -c 'cd tests && rm b.py'; rm a.py", ["delete tests/b.py", "delete a.py"]),
        ("cd tests && pytest; cd - && rm a.py", ["delete a.py"]),
        ("pushd tests && rm b.py && popd && rm a.py", ["delete tests/b.py", "delete a.py"]),
        ("cd && rm a.py", ["delete ~/a.py"]),
        ("git stash", ["restore *"]),
        ("git apply --check fix.diff; git checkout -b fix", []),
        ("echo '1 > 2'; grep -i 'a>b' a.py 2>/dev/null; sed -n /a/p a.py; perl -Mstrict -ne print a.py", []),
        ("git commit -m \"$(cat <<'EOF'\nrm a.py > b.py\nEOF\n)\"", []),
    ],
)
def test_writes(command, writes):
    assert [f"{write.how} {write.path}" for write in shell_action(command).writes] == writes


@pytest.mark.parametrize(
    ("command", "purposes"),
    [
        ("cd api && CI=1 timeout 60 uv run --with httpx python3.12 -m pytest -q", "test"),
        (".venv/bin/pytest; coverage run -m unittest; python manage.py test; python tests/test_tax.py", "test " * 4),
        ("npx vitest run; pnpm --filter web test; yarn jest; npm t; bun test; node --import tsx --test", "test " * 6),
        ("go test ./... && cargo test && make test && ./scripts/run_tests.sh && mise run test:ci", "test " * 5),
        ("docker compose exec -T web pytest", "test"),
        ("npm ci && npm run lint && npm run typecheck && npm run build", "lint types build"),
        ("ruff check . && mypy src", "lint types"),
        ("pip install pytest; npm i -D jest; pytest --version; pytest --collect-only; which pytest; ruff format", ""),
        ("echo pytest; cat pytest.ini; git commit -m 'npm test'; grep -r test .; test -f a.py; mkdir tests", ""),
    ],
)
def test_runs(command, purposes):
    assert [planned.run.purpose for planned in shell_action(command).runs] == purposes.split()


@pytest.mark.parametrize(
    ("command", "output", "status", "outcomes"),
    [
        ("cd api && pytest", "", 0, ["passed"]),
        ("cd api && pytest && echo done", "", 1, ["failed"]),
        ("pytest 2>&1 | tail -3", FAILED, 0, ["failed"]),
        ("pytest | tail -3", PASSED, 0, ["passed"]),
        ("pytest | head -1", "collecting", 0, [None]),
        ("set -o pipefail; pytest | head -1", "collecting", 0, ["passed"]),
        ("pytest || true", "", 0, [None]),
        ("pytest; git status", "", 0, [None]),
        ('pytest > log; echo "exit: $?"', "exit: 1", 0, ["failed"]),
        ("pytest | grep FAILED", "", 1, [None]),
        ("pytest && grep x a.py", PASSED, 1, ["passed"]),
        ("pytest && ruff check", PASSED, 1, ["passed", None]),
        ("pytest a.py; pytest b.py", f"{FAILED}\n{PASSED}", 0, ["failed", "passed"]),
        ("pytest -k nothing", "10 deselected in 0.50s", 5, ["empty"]),
        ("python -m unittest", "Ran 0 tests in 0.000s\n\nOK", 0, ["empty"]),
        ("python -m unittest | cat", "Ran 2 tests in 0.1s\n\nFAILED (failures=1)", 0, ["failed"]),
        ("pytest | tail", "bash: pytest: command not found", 0, ["failed"]),
        ("npm test | tail", "\x1b[2m Tests \x1b[22m 1 failed | 4 passed (5)", 0, ["failed"]),
        ("npm test | tail", "Test Suites: 1 passed, 1 total\nTests:       4 passed, 4 total", 0, ["passed"]),
        ("node --test | tail", "ℹ tests 2\nℹ pass 1\nℹ fail 1", 0, ["failed"]),
        ("node --test", "# tests 0\n# pass 0\n# fail 0", 0, ["empty"]),
        ("go test ./... | tail", "FAIL\tshop/tax\t0.1s\nok  \tshop/cart\t0.1s", 0, ["failed"]),
        ("./check.sh", FAILED, 0, ["failed"]),
        ("cat old.txt", PASSED, 0, []),
        ("echo '3 passed in 0.1s'", PASSED, 0, []),
    ],
)
def test_outcomes(tmp_path, command, output, status, outcomes):
    [ran] = trace_of(tmp_path, stream(shell(command, output, status))).calls
    assert [run.outcome for run in ran.runs] == outcomes


@pytest.mark.parametrize(
    ("command", "partial"),
    [
        ("npx vitest run --config vitest.config.ts", False),
        ("node --import ./register.js --test", False),
        ("jest -c jest.config.js cart.test.js", True),
        ("pytest -k tax", True),
    ],
)
def test_a_file_of_settings_selects_no_tests(command, partial):
    assert [planned.run.partial for planned in shell_action(command).runs] == [partial]


def test_a_run_is_stale_only_if_an_edit_follows_it():
    assert [
        shell_action(command).runs[0].run.stale for command in ("pytest; echo > a.py", "echo > a.py; pytest > out.log")
    ] == [True, False]


@pytest.mark.parametrize(
    "command", ["", "cat 'a", "$(" * 500, "a && " * 3000 + "b", "> a", "cd", "git -C", "npm run", "\ud800"], ids=len
)
def test_a_command_that_makes_no_sense_is_still_a_shell_call(command):
    assert shell_action(command).kind == "shell"
