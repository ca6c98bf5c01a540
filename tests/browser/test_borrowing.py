"""Tabs are wiped and lent again, several at once. Neither may change what is measured."""

import asyncio
import json

import pytest

from evaluator.browser import Site
from evaluator.browser.borrowing import borrow_tab
from evaluator.browser.session import Login, open_session
from evaluator.model.config import Policy, Viewport
from evaluator.progress import silent
from tests.browser.stage import Reply, data, evaluate, serving

pytestmark = pytest.mark.browser

LASTING = {"Cache-Control": "max-age=3600"}
TELLER = """<link rel=stylesheet href=/look.css><h1>Shop</h1><script>
    const kept = [document.cookie, {...localStorage}, {...sessionStorage}, name, history.state];
    const device = [innerWidth, navigator.maxTouchPoints,
        "ontouchstart" in window, matchMedia("(hover: none)").matches];
    indexedDB.databases().then((databases) => {
        document.title = JSON.stringify([kept, databases, device]);
        document.cookie = "left=1"; localStorage.left = sessionStorage.left = name = 1; history.replaceState(1, "");
        indexedDB.open("left");
        onpagehide = () => { localStorage.late = 1; fetch("/bye", {keepalive: true}); throw new Error("late") };
    })</script>"""


def test_a_tab_that_is_lent_again_is_as_a_new_one(tmp_path):
    fetched = []
    site = {"/": TELLER, "/look.css": lambda _: fetched.append(1) or Reply(type="text/css", headers=LASTING)}

    async def look(session, width, login):
        async with borrow_tab(session, Viewport.of_width(width), login) as tab:
            await tab.goto("/")
            await tab.settle()
            await tab.page.wait_for_function("document.title.startsWith('[')")
            return json.loads(await tab.page.title()), tab.faults[:], [one.url for one in tab.traffic.take()], tab.uses

    async def both_ways(url):
        origins = [{"origin": url, "localStorage": [{"name": "token", "value": "a"}]}]
        login = Login([], {"cookies": [{"name": "id", "value": "b", "url": url}], "origins": origins}, {"cart": "c"})
        turns = [(1440, None), (375, login), (1440, None), (1440, login), (375, None)]
        async with open_session(Site(url), Policy(), tmp_path, silent) as session:
            lent = [await look(session, *turn) for turn in turns]
            new = []
            for turn in turns[1:]:
                session.idle_tabs.clear()
                new.append(await look(session, *turn))
        return lent, new

    with serving(site) as url:
        lent, new = asyncio.run(both_ways(url))
    assert [uses for *_, uses in lent + new] == [0, 1, 2, 3, 4, 0, 0, 0, 0]
    assert [seen[:3] for seen in lent[1:]] == [seen[:3] for seen in new]
    assert lent[1][0] == [["id=b", {"token": "a"}, {"cart": "c"}, "", None], [], [375, 1, True, True]]
    assert len(fetched) == 9


PICTURE = "<svg xmlns='http://www.w3.org/2000/svg' width='300' height='200'/>"
BLOCK = "<div style='height: 300px; background: #eee'>Tea and biscuits</div>"
ASKING = "fetch('/orders').then((reply) => reply.json()).then((orders) => (list.innerHTML = orders.join('<br>')))"
TIMED = {
    "/": f"<img alt='' src=/late.svg style='display: block'>{BLOCK}"
    + "".join(f"<p><a href=/{name}>On to {name}</a>" for name in ("signed", "silent", "stuck")),
    "/signed": f"<h1>Orders</h1><p id=list>Loading…</p><script>{ASKING}</script>",
    "/silent": f"<h1>Orders</h1><p id=list></p><script>{ASKING}</script>",
    "/stuck": "<h1>Orders</h1><p>Loading…</p>",
    "/late.svg": Reply(PICTURE, type="image/svg+xml", delay=1.5, headers=LASTING),
    "/orders": data([f"Order {number}: two boxes of green tea" for number in range(6)]),
}


def test_shifts_and_loading_states_are_the_same_with_one_tab_and_with_eight(tmp_path_factory):
    def measure(tabs):
        result = evaluate(tmp_path_factory.mktemp("run"), TIMED, widths=(375, 1440), explore=True, tabs=tabs)
        shifts = {page.viewport: page.cls for page in result.scorecard.pages if page.route == "/"}
        return shifts, {(one.rule, *one.routes, *one.viewports) for one in result.scorecard.findings}

    shifts, findings = alone = measure(1)
    assert shifts[375] > 0.1
    assert {("stuck-loading", "/stuck", 375, 1440), ("missing-loading-state", "/silent", 375, 1440)} < findings
    assert measure(8) == alone


def menu(name, script=""):
    toggle = "const list = this.nextElementSibling; list.hidden = !list.hidden"
    return f"""<div><button aria-haspopup=true onclick="{toggle}; {script}">{name}</button><p hidden>All {name}</div>"""


def test_menus_that_close_again_share_a_load_and_no_fault_is_blamed_on_a_used_page(tmp_path):
    loads = []
    menus = menu("Teas", "window.used = true") + menu("Cakes") + menu("Cups", "if (window.used) missing()")
    site = {"/": lambda _: loads.append(1) or f"<h1>Shop</h1>{menus}{menu('Pots', 'broken()')}"}
    result = evaluate(tmp_path, site, explore=True)
    assert result.evidence.exploration.tried == 4
    assert "broken is not defined" in result.one("page-exception").message
    # The sweep; the widths; Teas, Cakes and Cups; Cups anew and Pots; Pots anew; the source of the error.
    assert len(loads) == 6


def test_a_sorting_is_tried_at_one_width_and_a_tip_beside_it_at_each(tmp_path):
    rows = "rows.innerHTML = '<tr><td>Assam<td>4'"
    body = f"""<h1>Teas</h1><table><thead><tr><th><button class="sort" onclick="{rows}">Name</button>
        <th><button onclick="tip.hidden = false">Price</button><p id="tip" hidden>For 100 g</p>
        <tbody id="rows"><tr><td>Sencha<td>5</table>"""
    views = evaluate(tmp_path, body, widths=(375, 768), explore=True).evidence.views
    tried = {(view.steps[-1].element.name, view.viewport) for view in views if view.purpose == "action"}
    assert tried == {("Name", 768), ("Price", 768), ("Price", 375)}
