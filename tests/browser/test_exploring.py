"""Clicks, forms, records, log-ins and slow data."""

import pytest

from evaluator.pipeline import Request, run
from tests.browser.stage import HEAD, Reply, data, evaluate

pytestmark = pytest.mark.browser


def explore(tmp_path, site, widths=(1440,), **limits):
    return evaluate(tmp_path, site, widths=widths, explore=True, **limits)


def test_a_menu_behind_a_header_is_found_with_its_steps_and_its_stacking_context(tmp_path):
    result = explore(
        tmp_path,
        """<div class="top" style="position:relative;transform:translateZ(0)">
        <button onclick="menu.hidden = !menu.hidden">Account</button>
        <div id="menu" hidden style="position:absolute;z-index:99"><a href="/logout">Log out</a></div></div>
        <header class="page" style="position:sticky;top:0;height:120px;background:#eee"></header><p>Welcome</p>""",
    )
    finding = result.one("occluded-control")
    assert finding.steps[1:] == ["Open /", 'Click "Account"']
    assert "header.page" in finding.message
    assert "trapped in the stacking context of div.top (transform:" in finding.cause


@pytest.mark.parametrize(
    ("handler", "rules"), [("this.parentNode.remove()", set()), ("this.title = 'x'", {"occluded-control"})]
)
def test_a_banner_blocks_only_if_its_button_does_not_remove_it(tmp_path, handler, rules):
    body = f"""<h1>Shop</h1><div style="height:1500px"></div><a href="/">Imprint</a>
        <div style="position:fixed;inset:auto 0 0;height:80px;background:#eee">
        <button onclick="{handler}">Einverstanden</button></div>"""
    assert explore(tmp_path, body).serious == rules


def test_only_buttons_that_never_do_anything_are_dead(tmp_path):
    result = explore(
        tmp_path,
        """<h1>Tools</h1><p><button class="a" onclick="print()">Print</button></p>
        <p><button class="b" onclick="navigator.clipboard.writeText('x')">Copy</button></p>
        <p><button class="c" onclick="setTimeout(() => { out.textContent = 'Done' }, 2200)">Slow</button></p>
        <p><button class="d" onclick="running = true">Start</button> <span id="out">0</span></p>
        <div><span id="n">0</span><button class="e" onclick="if (+n.textContent) n.textContent--">Fewer</button>
        <button class="f" onclick="n.textContent++">More</button></div>
        <section><div><div><p><button class="g" onclick="console.log('todo')">Export</button></p></div></div></section>
        <p id="clock"></p><script>var running;
        setInterval(() => { clock.textContent = Date.now(); if (running) out.textContent++; }, 300)</script>""",
    )
    assert [finding.message for finding in result.all("dead-control")] == ['"Export" does nothing when it is clicked']


FORM = """<h1>Guests</h1><form onsubmit="event.preventDefault(); {}"><label>Name <input id="who"></label>
    <button>Send</button></form><p id="note"></p>"""


@pytest.mark.parametrize(
    ("handler", "rules"),
    [
        ("note.textContent = 'Kiitos!'; this.reset()", {"missing-validation"}),
        ("if (who.value) note.textContent = 'Kiitos!'", {"missing-validation"}),
        ("note.textContent = who.value ? 'Kiitos!' : 'Nimi puuttuu'", set()),
        (
            "note.innerHTML = `<b>Kiitos!</b><br>Vieras: ${who.value}`; localStorage.guest = who.value",
            {"missing-validation"},
        ),
        ("who.value ? note.textContent = 'Thanks' : alert('Name is required')", set()),
    ],
)
def test_an_empty_form_must_be_refused_with_a_word(tmp_path, handler, rules):
    assert explore(tmp_path, FORM.format(handler)).serious == rules


LIST = """<h1>Plants</h1><form><input id="what" aria-label="Plant" required><button>Add</button></form>
    <ul id="list"></ul>
    <script>const show = (all) => {{ list.innerHTML = all.map((one) => `<li>${{one}}</li>`).join(''); }};
    const load = async () => {}; const save = async (all) => {}; let all = [];
    load().then((found) => show(all = found));
    document.forms[0].onsubmit = (e) => {{ e.preventDefault(); all.push(what.value); show(all); save(all);
    }}</script>"""


def plants(keeps):
    stored = [b"[]"]

    def answer(request):
        if request.command == "POST" and keeps:
            stored.append(request.rfile.read(int(request.headers["Content-Length"])))
        return Reply(stored[-1], type="application/json")

    remote = LIST.format(
        "(await fetch('/plants')).json()", "fetch('/plants', {method: 'POST', body: JSON.stringify(all)})"
    )
    return {"/": remote, "/plants": answer}


def test_the_notes_say_who_keeps_a_record(tmp_path):
    local = LIST.format("JSON.parse(localStorage.all ?? '[]')", "localStorage.setItem('all', JSON.stringify(all))")
    for site, keeper in [(local, "browser"), (plants(keeps=True), "server")]:
        result = explore(tmp_path, site)
        assert result.serious == set()
        assert any(f"The {keeper} keeps it" in note for note in result.scorecard.notes)


def test_a_server_that_only_pretends_to_save_loses_the_record(tmp_path):
    finding = explore(tmp_path, plants(keeps=False)).one("state-lost")
    assert "sent to the server" in finding.cause
    assert finding.steps[-1] == "Reload the page"


IDB = """const db = new Promise((done) => { const opening = indexedDB.open('auth');
    opening.onupgradeneeded = () => opening.result.createObjectStore('s');
    opening.onsuccess = () => done(opening.result); });
    const ask = async (use) => { const request = use((await db).transaction('s', 'readwrite').objectStore('s'));
    return new Promise((done) => { request.transaction.oncomplete = () => done(request.result); }); };
    const read = () => ask((store) => store.get('token')), write = () => ask((store) => store.put('t', 'token'));"""
SESSION = "const read = async () => sessionStorage.token, write = async () => { sessionStorage.token = 't'; };"
LOGIN = """<h1>Log in</h1><form><input aria-label="Email" type="email" required>
    <input aria-label="Password" type="password"
    required><button>Log in</button></form>
    <script>{} document.forms[0].onsubmit = async (e) => {{ e.preventDefault(); {} }}</script>"""
PRIVATE = """<h1>Payroll</h1><a href="/">Home</a><main id="m"></main><script>{} read().then((token) => token
    ? m.innerHTML = '<p style="color:#ddd">Salaries</p>' : location.replace('/login'))</script>"""


@pytest.mark.parametrize("store", [SESSION, IDB], ids=["sessionStorage", "IndexedDB"])
def test_every_width_reaches_the_private_page(tmp_path, store):
    site = {"/": PRIVATE.format(store), "/login": LOGIN.format(store, "await write(); location = '/'")}
    result = explore(tmp_path, site, widths=(375, 768, 1440))
    assert result.one("low-contrast").viewports == [375, 768, 1440]
    assert result.scorecard.not_measured == []


def test_a_log_in_that_lets_nobody_in_is_reported_as_coverage(tmp_path):
    site = {"/": PRIVATE.format(SESSION), "/login": LOGIN.format("", "alert('Wrong password')")}
    result = explore(tmp_path, site)
    assert result.serious == set()
    assert [(gap.what, gap.routes) for gap in result.scorecard.not_measured] == [("Pages behind the log-in", ["/"])]


SPINNER = """<style>@keyframes turn{{to{{rotate:1turn}}}}</style>
    <div style="width:32px;height:32px;border:4px solid {};animation:turn 1s infinite"></div>"""


@pytest.mark.parametrize(
    ("meanwhile", "rules"),
    [
        ("", {"missing-loading-state"}),
        ("<p>No trains today</p>", {"missing-loading-state"}),
        ("<p>Hetkinen</p>", set()),
        ('<div style="height:20px;background:#ddd"></div>', set()),
        (SPINNER.format("#333"), set()),
        (SPINNER.format("var(--undefined)"), {"missing-loading-state"}),
    ],
)
def test_slow_data_needs_a_sign(tmp_path, meanwhile, rules):
    body = f"""<h1>Trains</h1><div id="rows">{meanwhile}</div><script>fetch('/trains').then((r) => r.json())
        .then((all) => {{ rows.innerHTML = all.map((one) => `<p>${{one}}</p>`).join(''); }})</script>"""
    assert explore(tmp_path, {"/": body, "/trains": data(["Leeds", "York", "Hull"])}).serious == rules


@pytest.mark.parametrize(("meanwhile", "rules"), [("", {"missing-loading-state"}), ("Searching…", set())])
def test_a_form_that_looks_something_up_needs_a_sign(tmp_path, meanwhile, rules):
    body = f"""<h1>Trains</h1><form role="search"><label>From <input type="search"></label>
        <button>Search</button></form><div id="rows"></div><script>document.forms[0].onsubmit = async (event) => {{
          event.preventDefault();
          rows.textContent = '{meanwhile}';
          rows.innerHTML = (await (await fetch('/trains')).json()).map((one) => `<p>${{one}}</p>`).join('');
        }}</script>"""
    assert explore(tmp_path, {"/": body, "/trains": data(["Leeds", "York", "Hull"])}).serious == rules


@pytest.mark.parametrize(("script", "rules"), [("fetch('/trains')", {"stuck-loading"}), ("", set())])
def test_bars_that_pulse_as_one_are_stuck_only_where_data_was_asked_for(tmp_path, script, rules):
    bars = '<div style="height:40px;margin:8px;background:#ddd"></div>' * 3
    body = f"""<style>@keyframes fade{{50%{{opacity:.5}}}}</style><h1>Trains</h1>
        <p>Every departure from the coast line, with its platform.</p>
        <section><div style="animation:fade 2s infinite">{bars}</div></section><script>{script}</script>"""
    assert explore(tmp_path, {"/": body, "/trains": data(["Leeds"])}).serious == rules


@pytest.mark.parametrize(("tag", "rules"), [("li", {"missing-loading-state"}), ("b", set())])
def test_two_short_entries_are_a_list_but_two_short_words_are_little(tmp_path, tag, rules):
    body = f"""<h1>Trains</h1><div id="rows"></div><script>fetch('/trains').then((r) => r.json())
        .then((all) => {{ rows.innerHTML = all.map((one) => `<{tag}>${{one}}</{tag}>`).join(''); }})</script>"""
    assert explore(tmp_path, {"/": body, "/trains": data(["Leeds", "York"])}).serious == rules


@pytest.mark.parametrize(
    ("answer", "rules"), [("Acme Fixings, Northern Steel", {"missing-loading-state"}), ("12", set())]
)
def test_a_click_that_fetches_a_line_needs_a_sign_but_one_that_fetches_a_count_does_not(tmp_path, answer, rules):
    body = """<h1>Stock</h1><button onclick="fetch('/makers').then((r) => r.json()).then((t) => out.append(t))">
        Makers</button><p id="out"></p>"""
    assert explore(tmp_path, {"/": body, "/makers": data(answer)}).serious == rules


NAVIGATION = """<style>nav a{{padding:8px}} @media (max-width:600px){{nav:not(.open){{display:none}}}}</style>
    <header>{}<nav id="nav"><a href="/a">Shop</a><a href="/b">About</a></nav></header><h1>Pots</h1>"""


@pytest.mark.parametrize(
    ("button", "rules"),
    [("", {"offscreen-control"}), ("<button onclick=\"nav.classList.toggle('open')\">Menu</button>", set())],
)
def test_navigation_must_be_reachable_on_a_phone(tmp_path, button, rules):
    site = {"/": NAVIGATION.format(button), "/a": "<h1>Shop</h1>", "/b": "<h1>About</h1>"}
    assert explore(tmp_path, site, widths=(375, 1440)).serious == rules


def test_lost_navigation_is_found_though_the_budget_runs_out(tmp_path):
    buttons = "".join(f'<p><button class="b{n}" onclick="this.title++">Go {n}</button></p>' for n in range(5))
    home = NAVIGATION.format('<button onclick="this.title++">Basket</button>') + buttons
    site = {"/": home, "/a": "<h1>Shop</h1>", "/b": "<h1>About</h1>"}
    assert explore(tmp_path, site, widths=(375, 1440), actions=3).serious == {"offscreen-control"}


def test_a_switch_of_theme_has_its_contrast_measured(tmp_path):
    body = """<style>.dark{background:#111}</style><h1>Settings</h1>
        <button onclick="document.body.classList.toggle('dark')">Dark mode</button>"""
    assert explore(tmp_path, body).one("low-contrast").steps[-1] == 'Click "Dark mode"'


def test_what_the_budget_leaves_out_is_said(tmp_path):
    body = "".join(f'<p><button class="b{n}" onclick="this.title++">Go {n}</button></p>' for n in range(5))
    assert [gap.what for gap in explore(tmp_path, body, actions=2).scorecard.not_measured] == ["3 more controls"]


def test_nothing_is_deleted_in_somebody_elses_running_app(tmp_path):
    asked = []
    site = {
        "/": """<h1>Files</h1><button onclick="fetch('/act', {method: 'POST'})">Delete all</button>
            <button onclick="confirm('Sure?') && fetch('/act', {method: 'POST'})">Start over</button>""",
        "/act": lambda request: asked.append(request.path) or data({}),
    }
    assert explore(tmp_path, site).evidence.exploration.tried == 1
    assert asked == []


SEND = "fetch('/act', {method: 'POST', body: this.outerHTML})"
BULK = '<option value="">Choose</option><option value="a">{}</option></select></label>'
CHOICES = {
    "select": f'<label>Action <select onchange="{SEND}">{BULK}',
    "select-in-a-form": f"""<form onsubmit="act.value && {SEND}; return false"><label>Reason <input></label>
        <label>Action <select id="act">{BULK}<button>Run</button></form>""",
    "box": f"""<form onsubmit="act.checked && {SEND}; return false"><label>Reason <input></label>
        <label><input type="checkbox" id="act"> {{}}</label><button>Run</button></form>""",
    "list-behind-a-button": f"""<form onsubmit="return false"><label>Reason <input></label>
        <button type="button" role="combobox" onclick="choices.hidden = false">Action</button>
        <div id="choices" role="listbox" hidden><p role="option" onclick="{SEND}">{{}}</p></div>
        <button>Run</button></form>""",
}


@pytest.mark.parametrize(("words", "is_taken"), [("Delete all users", False), ("Export all users", True)])
@pytest.mark.parametrize("body", CHOICES.values(), ids=CHOICES)
def test_no_deleting_choice_is_made_in_somebody_elses_running_app(tmp_path, body, words, is_taken):
    asked = []
    site = {"/": "<h1>Users</h1>" + body.replace("{}", words), "/act": lambda _: asked.append(1) or data({})}
    explore(tmp_path, site)
    assert bool(asked) == is_taken


NOTES_SERVER = """
import { createServer } from "node:http";
let notes = [1, 2, 3, 4];
const link = (path) => `<p><a href="${path}">Open ${path}</a></p>`;
const home = () => `<h1>Notes</h1>${notes.map((id) => link(`/notes/${id}`)).join("")}${link("/notes/99")}
  <details><summary>Exports</summary>${notes.map((id) => link(`/export/${id}`)).join("")}</details>
  <button onclick="fetch('/clear', {method: 'POST'}).then(() => location.reload())">Delete all</button>`;
createServer(({ url }, response) => {
  if (url === "/clear") notes = [];
  const exists = ["/", "/clear"].includes(url) || notes.includes(Number(url.split("/")[2]));
  response.writeHead(exists ? 200 : 404, { "content-type": "text/html" });
  response.end(HEAD + (url === "/" ? home() : exists ? `<h1>Text of ${url}</h1>` : "<h1>Not found</h1>"));
}).listen(process.env.PORT);
"""


def test_a_link_to_a_record_that_exploring_deleted_is_not_broken(tmp_path):
    app = tmp_path / "app"
    app.mkdir()
    (app / "package.json").write_text('{"type": "module", "scripts": {"start": "node server.js"}}')
    (app / "server.js").write_text(f"const HEAD = `{HEAD}`;{NOTES_SERVER}")
    (app / "evaluator.yaml").write_text("viewports: [1440]")
    done = run(Request(target=str(app), out=tmp_path / "out", explore=True))
    assert '/clear"' in (done.report.parent / "evidence.json").read_text()
    (broken,) = (finding for finding in done.scorecard.findings if finding.rule == "broken-link")
    assert "/notes/99" in broken.message


@pytest.mark.parametrize(("failures", "rules"), [(1, set()), (99, {"server-error"})])
def test_a_server_error_among_several_tabs_counts_only_if_it_comes_again_alone(tmp_path, failures, rules):
    asked = []

    def save(request):
        asked.append(request.path)
        return data({}, status=500 if len(asked) <= failures else 200)

    body = """<h1>Draft</h1><button class="a" onclick="fetch('/save', {method: 'POST'})">Publish</button>
        <button class="b" onclick="this.title++">Count</button>"""
    assert explore(tmp_path, {"/": body, "/save": save}).serious == rules
    assert len(asked) == 2
