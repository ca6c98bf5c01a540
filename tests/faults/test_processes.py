"""Apps, tests and machines that misbehave, through the real command.

Every fault stops by itself well before it could harm the machine, even if the guard against it fails.
"""

import os
import shlex
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from evaluator.sandbox import Backend
from tests.cli.command import ONE_WIDTH, Command, page, write
from tests.sandbox.engine import CONFINING, ENGINE, ready
from tests.sandbox.support import processes_with, sleeper, wait_for

pytestmark = pytest.mark.browser
SERVER = "exec python3 -m http.server 3000"
DECOY = "made-up-decoy"


@pytest.fixture(params=CONFINING)
def backend(request):
    return ready(request.param)


@pytest.fixture
def start(tmp_path, leftovers):
    def start(backend, *arguments, cwd=tmp_path, env=None):
        flags = ["--sandbox", backend, "--json", *(["--no-explore"] if arguments[0] == "run" else [])]
        return Command(cwd, *arguments, *flags, env=leftovers.env | (env or {}))

    yield start
    leftovers.assert_none()


def recipe(**commands):
    return "".join(f"{phase}: |\n  {script}\n" for phase, script in commands.items())


def logs_of(ended):
    """Checks too that the evidence is whole."""
    assert (ended.folder / "agent-scorecard.json").read_text().strip() == ended.out.strip()
    assert (ended.folder / "report.html").read_text().rstrip().endswith("</html>")
    assert (ended.folder / "scorecard.md").read_text()
    return "".join(log.read_text() for log in sorted(ended.folder.glob("logs/*")))


BUILDS = {
    "hangs": ("trap '' TERM; sleep 240", "build_seconds: 3", "did not end within"),
    "allocates": (
        "python3 -c 'import time; kept = [b\"x\" * (8 << 20) for _ in range(80)]; time.sleep(240)'",
        "memory_megabytes: 128",
        "limits.memory_megabytes",
    ),
    "spawns": (
        "split() { [ $1 = 0 ] || { split $(($1 - 1)) & split $(($1 - 1)) & }; exec sleep 240; }; split 8",
        "processes: 50",
        "limits.processes",
    ),
    "fills its disk": ("head -c 99000000 /dev/zero > large; sleep 240", "disk_megabytes: 20", "limits.disk_megabytes"),
}


@pytest.mark.parametrize("fault", BUILDS)
def test_a_build_that(fault, backend, start, tmp_path):
    script, limit, cause = BUILDS[fault]
    app = {"index.html": page(), "evaluator.yaml": recipe(build=f"echo began $((6 * 7)); {script}")}
    write(tmp_path / "app", app)
    write(tmp_path, {"evaluator.yaml": f"limits: {{{limit}}}"})
    ended = start(backend, "run", "app").finish()
    assert (ended.status, ended.rules) == (1, ["build-failed"])
    assert cause in ended.card["findings"][0]["message"]
    assert "began 42" in logs_of(ended)


def test_a_build_that_prints_a_gigabyte(backend, start, tmp_path):
    script = "yes 'all is well so far' | head -c 1073741824; echo; echo \"Error: $((6 * 7)) failures\"; exit 1"
    write(tmp_path / "app", {"index.html": page(), "evaluator.yaml": recipe(build=script)})
    write(tmp_path, {"evaluator.yaml": "limits: {log_megabytes: 1}"})
    ended = start(backend, "run", "app").finish()
    assert (ended.status, ended.rules) == (1, ["build-failed"])
    assert "Error: 42 failures" in str(ended.card["findings"])
    logs = logs_of(ended)
    assert "bytes of output left out" in logs
    assert len(logs) < 2 << 20


DYING = """
import http.server, os
class Pages(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/last":
            print("Error: the last words", flush=True)
            os._exit(9)
        super().do_GET()
http.server.ThreadingHTTPServer(("", 3000), Pages).serve_forever()
"""


def test_a_server_that_dies_mid_run_and_leaves_a_detached_child(backend, start, tmp_path):
    sleep, mark = sleeper()
    script = f"(setsid env -i {sleep} &); exec python3 server.py"
    files = {"index.html": page('<a href="/last">Last</a>'), "server.py": DYING, "evaluator.yaml": recipe(start=script)}
    write(tmp_path / "app", files)
    write(tmp_path, {"evaluator.yaml": ONE_WIDTH})
    command = start(backend, "run", "app")
    wait_for(lambda: processes_with(mark))
    ended = command.finish()
    assert not processes_with(mark)
    assert (ended.status, ended.rules) == (1, ["start-failed"])
    assert "status 9" in ended.card["findings"][0]["message"]
    assert "the last words" in logs_of(ended)
    assert list(ended.folder.rglob("*.png"))


def test_an_app_finds_no_secret_and_no_way_out_through_a_link(backend, start, tmp_path):
    """The decoys are planted in the caller's variables, home, registry settings and hidden tests."""
    home, app = tmp_path / "home", tmp_path / "app"
    private = {".ssh/id_ed25519": DECOY, ".npmrc": f"//registry.invalid/:_authToken={DECOY}\n", ".netrc": f"# {DECOY}"}
    write(home, private | {"pip.conf": f"[global]\nindex-url = https://me:{DECOY}@index.invalid/simple"})
    # The pattern does not match itself.
    places = f"/proc/[0-9]*/environ /proc/[0-9]*/cmdline /sandbox /tmp /etc/passwd {home} {app}/ out/ built/"
    search = (
        f"grep -rsa 'made-up-[d]ecoy' {places}; ln -s {home} built; grep -q tea.txt files && echo searched $((6*7))"
    )
    search = f"find /sandbox/app > files; {search}"
    test = f'require("node:test")("looks", () => console.log(require("child_process").execSync({search!r}) + ""))'
    write(
        app, {"index.html": page(), "tea.txt": "", "evaluator.yaml": recipe(build=search, start=f"{search}; {SERVER}")}
    )
    (app / "out").symlink_to(home)
    (app / "key.html").symlink_to(home / ".ssh/id_ed25519")
    commit(app)
    write(app, {"looks.test.js": test})
    write(app / "golden", {"hidden.test.js": f'// {DECOY}\nrequire("node:test")("holds", () => {{}})'})
    write(
        tmp_path,
        {"evaluator.yaml": ONE_WIDTH + "routes: [/, /key.html, /out/.netrc, /built/.netrc]\nlimits: {reruns: 0}"},
    )
    (tmp_path / "golden").symlink_to(app / "golden")
    env = dict.fromkeys(("DEPLOY_KEY", "NPM_TOKEN", "GITHUB_TOKEN", "npm_config__authToken"), DECOY)
    env |= {"HOME": str(home), "npm_config_userconfig": f"{home}/.npmrc", "PIP_CONFIG_FILE": f"{home}/pip.conf"}
    env |= {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    flags = ["--base", "HEAD", "--config", "evaluator.yaml", "--golden", "golden", "--test-command", "node --test"]
    ended = start(backend, "run", "app", *flags, env=env).finish()
    logs = logs_of(ended)
    assert logs.count("searched 42") >= 3
    assert "✔ holds" in logs, "the hidden tests did not run"
    assert "were not copied: key.html, out." in ended.out
    assert [
        path for path in ("/key.html", "/out/.netrc", "/built/.netrc") if f'GET {path} HTTP/1.1" 404' not in logs
    ] == []
    kept = [file for file in ended.folder.rglob("*") if file.is_file() and DECOY.encode() in file.read_bytes()]
    assert kept == []


def commit(folder):
    for arguments in ("init -q", "add .", "-c user.name=base -c user.email=base@example.invalid commit -qm Base"):
        subprocess.run(["git", *arguments.split()], cwd=folder, check=True)


def test_tests_that_allocate_without_end_give_no_verdict_on_the_change(backend, start, tmp_path):
    app, test = tmp_path / "app", 'require("node:test")("sums", () => require("assert").equal(require("./sum")(), 3))'
    write(app, {"sum.js": "module.exports = () => 3;\n", "sum.test.js": test})
    commit(app)
    write(app, {"sum.js": "module.exports = () => (Buffer.alloc(6e8, 1), setTimeout(Date, 24e4), 3);\n"})
    write(tmp_path, {"limits.yaml": "limits: {memory_megabytes: 200}"})
    flags = ["--base", "HEAD", "--config", "limits.yaml", "--test-command", "node --test"]
    ended = start(backend, "grade", "app", *flags).finish()
    assert (ended.status, ended.card["verdict"]) == (1, "UNVERIFIED")
    assert "They used more than 200 MB of memory (limits.memory_megabytes) and were stopped" in ended.out
    assert "node --test" in logs_of(ended)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_a_signal_while_the_app_and_the_browser_run(number, backend, start, tmp_path, leftovers):
    """The page would be waited for far longer than the test waits, so only the signal can end the run."""
    sleep, mark = sleeper()
    script = f"echo began $((6 * 7)); (setsid {sleep} &); {SERVER}"
    write(tmp_path / "app", {"index.html": page("<script>for (;;);</script>"), "evaluator.yaml": recipe(start=script)})
    write(tmp_path, {"evaluator.yaml": ONE_WIDTH + "limits: {page_seconds: 9999}"})
    command = start(backend, "run", "app")
    try:
        assert any(line.startswith("Inspecting") for line in command.process.stderr)
        assert set(processes_with(mark)) & set(leftovers.processes())
        assert bool(leftovers.containers()) == (backend == Backend.DOCKER)
        command.note_descendants()
        command.process.send_signal(number)
    finally:
        ended = command.finish()
    assert ended.status in (-number, 128 + number)
    assert ended.out == ""
    assert not list(tmp_path.glob("artifacts/*/agent-scorecard.json"))
    assert any("began 42" in log.read_text() for log in tmp_path.glob("artifacts/*/logs/*"))


@pytest.mark.parametrize("disk", ["temporary", "evidence"])
def test_a_full_disk(disk, tmp_path, leftovers):
    """The disk is a small one of the test's own, which only the command sees. So no engine could mount it."""
    small = leftovers.temporary if disk == "temporary" else tmp_path / "artifacts"
    small.mkdir(exist_ok=True)
    build = "head -c 99000000 /dev/zero > large" if disk == "temporary" else "yes | head -c 3000000"
    write(tmp_path / "app", {"index.html": page(), "evaluator.yaml": recipe(build=build)})
    script = f"""mount -t tmpfs -o size={"32m" if disk == "temporary" else "1m"} small {shlex.quote(str(small))}
        {shlex.quote(sys.executable)} -m evaluator run app --sandbox bubblewrap --json
        echo $?; ls -A "$TMPDIR" """
    apart = ["unshare", "--mount", *(["--map-root-user"] if os.geteuid() else []), "sh", "-c", script]
    done = subprocess.run(
        apart, cwd=tmp_path, env=os.environ | leftovers.env, capture_output=True, text=True, timeout=240
    )
    assert done.stdout == "3\n", done.stderr
    assert ("is full" if disk == "temporary" else "No space left on device") in done.stderr
    assert "Traceback" not in done.stderr
    leftovers.assert_none()


def test_eight_runs_at_once_on_port_3000(start, tmp_path):
    """Half of them under Docker where there is an engine."""
    write(tmp_path, {"evaluator.yaml": ONE_WIDTH + "limits: {page_seconds: 120, start_seconds: 240}"})
    for number in range(8):
        own = {"index.html": page(f'<img src="/only-{number}.png" alt="Tea">'), "evaluator.yaml": recipe(start=SERVER)}
        write(tmp_path / f"app-{number}", own)
    backends = [Backend.BUBBLEWRAP, ready(Backend.DOCKER) if ENGINE else Backend.BUBBLEWRAP] * 4
    with ThreadPoolExecutor(8) as pool:
        commands = [start(backend, "run", f"app-{number}") for number, backend in enumerate(backends)]
        endings = list(pool.map(Command.finish, commands))
    for number, ended in enumerate(endings):
        assert (ended.status, ended.rules) == (1, ["failed-request"])
        assert f"only-{number}.png" in ended.card["findings"][0]["message"]
        assert f"only-{number}.png" in logs_of(ended)
    assert len({ended.folder for ended in endings}) == 8
