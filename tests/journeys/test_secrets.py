"""A login journey takes the sweep to private pages, and its secrets reach no file of the run."""

import base64
import json
import zipfile
from urllib.parse import quote_plus

import numpy as np
import pytest
from PIL import Image

from evaluator.journeys import Secrets, conceal
from evaluator.model.baseline import Outcome, Screenshots
from evaluator.model.evidence import Evidence
from evaluator.model.journey_run import JourneyRun
from evaluator.pipeline import Request, run
from tests.app.apps import write
from tests.baselines.runs import capture, drawn, seen
from tests.browser.stage import Reply, page, serving

USER, PASSWORD = "Quillon&Vex@example.com", 'tr0ub "4dor" <horse>/é'

STORE = """const store = (mode, use) => new Promise((done) => {
  const opening = indexedDB.open("app");
  opening.onupgradeneeded = () => opening.result.createObjectStore("keys");
  opening.onsuccess = () => {
    const work = opening.result.transaction("keys", mode), request = use(work.objectStore("keys"));
    work.oncomplete = () => done(request.result);
  };
});"""
LOGIN = f"""<main><h1>Log in</h1><form><label>User <input name=user></label>
<label>Password <input name=password type=password></label><button>Log in</button></form></main><script>{STORE}
document.forms[0].onsubmit = async (event) => {{
  event.preventDefault();
  const form = new URLSearchParams(new FormData(event.target));
  await fetch("/session?" + form, {{method: "POST", body: JSON.stringify(Object.fromEntries(form)),
    headers: {{authorization: "Basic " + btoa(form.get("user") + ":x")}}}});
  localStorage.user = form.get("user");
  sessionStorage.ticket = "kept";
  await store("readwrite", (keys) => keys.put("kept", "key"));
  location = "/home";
}}</script>"""


def private(body):
    script = f"""<main id=m></main><script>{STORE} store("readonly", (keys) => keys.get("key")).then((key) => {{
      if (!key || !sessionStorage.ticket || !localStorage.user) return location.replace("/");
      m.innerHTML = {json.dumps(body)};
      who.textContent = localStorage.user.toLowerCase();
      console.error("Hello " + localStorage.user);
    }})</script>"""
    refusal = Reply(status=302, headers={"Location": "/"})
    return lambda request: page(script) if "ticket=1" in request.headers.get("Cookie", "") else refusal


# The secret is green wherever it shows, and nothing else is.
GREEN = "<style>#who, [name=user] {color: #008000; font-weight: 900}</style>"
SITE = {
    "/": GREEN + LOGIN,
    "/session": Reply(headers={"Set-Cookie": "ticket=1; HttpOnly"}),
    "/home": private(f"{GREEN}<h1>Home</h1><p id=who></p><a href=/orders>Orders</a>"),
    "/orders": private(f"{GREEN}<h1>Orders</h1><p id=who></p><p style='color:#ccc'>Faint and private</p>"),
}
JOURNEYS = {
    "login.yaml": """login: true
widths: 1024
secrets: [SHOP_USER, SHOP_PASSWORD]
steps:
  - fill: {label: User, value: $SHOP_USER}
  - fill: {label: Password, value: $SHOP_PASSWORD}
  - click: Log in
  - expect: $SHOP_USER
""",
    "wrong.yaml": "widths: 1024\nsteps:\n  - use: login\n  - {expect: Goodbye, timeout: 200ms}\n",
}


def has_green(path):
    red, green, blue = np.asarray(Image.open(path).convert("RGB"), dtype=int).transpose(2, 0, 1)
    return bool(((green - red > 60) & (green - blue > 60)).any())


@pytest.mark.browser
def test_a_login_reaches_private_pages_and_leaves_no_secret(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_USER", USER)
    monkeypatch.setenv("SHOP_PASSWORD", PASSWORD)
    write(tmp_path, {f"journeys/{name}": text for name, text in JOURNEYS.items()})
    write(tmp_path, {"evaluator.yaml": "journeys: journeys\nviewports: [375, 1024]\nlimits: {page_seconds: 30}"})
    with serving(SITE) as url:
        done = run(Request(target=url, out=tmp_path / "out", config=tmp_path / "evaluator.yaml"))
    card, folder = done.scorecard, done.report.parent
    found = {finding.rule: finding for finding in card.findings}

    assert (found["low-contrast"].routes, found["low-contrast"].viewports) == (["/orders"], [375, 1024])
    assert 'Type "${SHOP_PASSWORD}" into "Password"' in found["low-contrast"].steps
    assert "secrets:\n  - SHOP_PASSWORD\n  - SHOP_USER" in found["low-contrast"].journey
    assert found["console-error"].message == "console.error: Hello ••••"
    failure = found["journey-failed"]
    assert (failure.severity, failure.file.endswith("wrong.yaml"), failure.line) == ("fatal", True, 4)
    assert "The page reads: Home •••• Orders" in failure.detail

    contents = {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    with zipfile.ZipFile(folder / "traces/wrong-1024.zip") as trace:
        contents |= {name: trace.read(name) for name in trace.namelist()}
    events = [json.loads(line) for line in contents["trace.trace"].splitlines()]
    assert any(event["type"] == "frame-snapshot" for event in events)
    assert b"login.yaml:7" in contents["trace.trace"]
    telling = (b"quillon", b"tr0ub", base64.b64encode(USER.encode())[:12].lower())
    assert [name for name, data in contents.items() if any(word in data.lower() for word in telling)] == []
    pictures = list(folder.rglob("*.png"))
    assert len(pictures) > 6
    assert [path.name for path in pictures if has_green(path)] == []


@pytest.mark.parametrize(
    "shown",
    [
        PASSWORD.upper(),
        quote_plus(PASSWORD),
        json.dumps(PASSWORD)[1:-1],
        "tr0ub &quot;4dor&quot; &lt;horse&gt;/é",
        PASSWORD[:15],
    ],
)
def test_a_secret_is_masked_in_each_spelling(shown):
    assert Secrets([PASSWORD]).mask(f"before {shown} after") == "before •••• after"


@pytest.mark.parametrize("user", ["a", "ab", "abc"])
def test_a_secret_is_masked_at_any_offset_of_base64(user):
    token = base64.b64encode(f"{user}:{PASSWORD}".encode()).decode()
    assert len(Secrets([PASSWORD]).mask(token)) < 20 < len(token)


def test_a_secret_in_the_route_of_a_compared_screenshot_is_masked():
    outcome = Outcome(id="users-quillon-375", route="/users/quillon", viewport=375, status="new", actual="a.png")
    evidence = Evidence(screenshots=Screenshots(against="approved", outcomes=[outcome]))
    assert "quillon" not in conceal(evidence, {"USER": "quillon"}).model_dump_json()


def test_a_secret_that_is_a_word_of_a_journeys_id_leaves_the_id_and_its_files_alone(tmp_path):
    journey = JourneyRun(id="log-in.admin", file="a.yaml", viewport=375, route="/admin")
    shot = capture(tmp_path, "/", drawn(), journey=journey.id).model_copy(update={"outline": "dom/log-in.admin.json"})
    masked = conceal(Evidence(browser=seen([shot], journeys=[journey])), {"USER": "admin"}).browser
    assert (masked.journeys[0].id, masked.journeys[0].route) == ("log-in.admin", "/••••")
    assert masked.captures == [shot]
