"""What well-made interfaces do on purpose, and what once was taken for a defect."""

import pytest

from evaluator.pipeline import Request, run
from tests.browser.stage import HEAD, Reply, data, evaluate

pytestmark = pytest.mark.browser

SPACE = '<div style="height:1200px"></div>'

LOOK_ALIKES = {
    "photo-that-widens-on-scroll": """<h1>Fleet</h1><div style="height:2400px"><div style="position:sticky;top:0">
        <div id="photo" style="height:100vh;width:30%;margin-left:70%;background:#345"></div></div></div>
        <script>onscroll = () => { photo.style.marginLeft = `${Math.max(0, 70 - scrollY / 12)}%`; }</script>""",
    "words-that-slide-in-on-scroll": f"""<h1>Fleet</h1>{SPACE}<div style="overflow:hidden">
        <p id="words" style="translate:-60px;transition:all .1s">Built for the long road</p></div>{SPACE}<script>
        onscroll = () => {{ words.style.translate = words.getBoundingClientRect().top < 700 ? '0' : '-60px'; }}
        </script>""",
    "sheet-taller-than-its-backdrop": f"""<div style="position:absolute;inset:0;background:#0008">
        <div style="margin:40px;background:#fff"><h1>Booking</h1>{SPACE}<button>Confirm</button></div></div>""",
    "picture-in-place-of-words": """<h1>Calendar</h1><div style="position:fixed;top:200px;left:80px">
        <a href="/" style="display:block;width:30px;height:30px;text-indent:-9999px;background:#345">Back</a></div>""",
    "linked-words-behind-a-picture": """<h1 style="width:200px;overflow:hidden;text-indent:-9999px;background:#345">
        <a href="/">Orbit</a></h1><p>Welcome to the studio.</p>""",
    "long-list-in-a-closed-drawer": f"""<h1>Manual</h1>
        <nav style="position:fixed;top:0;left:-240px;width:240px;height:100%;overflow-y:auto">
        {"".join(f'<p><a href="/">Chapter {number}</a></p>' for number in range(40))}</nav>""",
    "giant-wordmark": """<h1>Studio</h1><footer style="overflow:hidden">
        <p style="font:700 150px Arial;margin:0;color:#eee">ORB</p></footer>""",
}


@pytest.mark.parametrize("body", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_is_left_alone(tmp_path, body):
    assert evaluate(tmp_path, body).serious == set()


def test_the_backdrop_of_a_drawer_is_not_a_covered_control(tmp_path):
    body = """<style>#open{display:none} .backdrop,.drawer{position:fixed;inset:0;display:none}
        .backdrop{background:#0008} .drawer{width:250px;background:#fff} :checked ~ *{display:block}</style>
        <input id="open" type="checkbox"><label for="open">Menu</label><h1>Manual</h1>
        <label for="open" class="backdrop"></label><nav class="drawer"><a href="/">Home</a></nav>"""
    result = evaluate(tmp_path, body, explore=True)
    assert any(view.purpose == "action" and view.layout for view in result.evidence.views)
    assert result.serious == set()


@pytest.mark.parametrize(("name", "rules"), [("oauth2-redirect.html", []), ("reports.html", ["blank-page"])])
def test_an_unlinked_page_that_only_programs_open_may_be_blank(tmp_path, name, rules):
    app = tmp_path / "app"
    app.mkdir()
    (app / "index.html").write_text(f"{HEAD}<h1>Library API</h1>")
    (app / name).write_text(HEAD)
    scorecard = run(Request(target=str(app), out=tmp_path / "out", explore=False)).scorecard
    assert [finding.rule for finding in scorecard.findings] == rules


@pytest.mark.parametrize(("route", "rules"), [("/search.html", set()), ("/usage.html", {"blank-page"})])
def test_a_search_page_has_no_results_before_a_query(tmp_path, route, rules):
    frame = f'<nav><a href="/">Manual</a> <a href="{route}">More</a></nav>'
    site = {"/": f"{frame}<main><h1>Manual</h1></main>", route: f"{frame}<main></main>"}
    assert evaluate(tmp_path, site).serious == rules


@pytest.mark.parametrize(("cap", "rules"), [(600, set()), (40, {"clipped-content"})])
def test_a_closed_accordion_hides_its_text_but_an_open_one_must_show_it(tmp_path, cap, rules):
    body = f"""<style>div{{max-height:0;overflow:hidden;transition:max-height .1s}} .on + div{{max-height:{cap}px}}
        </style><h1>Help</h1><button onclick="this.classList.toggle('on')">Returns</button>
        <div>{"Send the parcel back within thirty days. " * 5}</div>"""
    assert evaluate(tmp_path, body, explore=True).serious == rules


@pytest.mark.parametrize(("padding", "rules"), [(64, set()), (16, {"element-collision"})])
def test_the_arrow_of_a_carousel_must_keep_clear_of_its_text(tmp_path, padding, rules):
    body = f"""<div style="position:relative;padding:40px {padding}px;background:#123;color:#fff">
        <p>Laptops for work and for play</p><button aria-label="Previous" style="position:absolute;left:8px;top:48px;
        width:44px;height:44px;border:0;border-radius:50%;background:#ffffff40;color:#fff">‹</button></div>"""
    assert evaluate(tmp_path, body).serious == rules


@pytest.mark.parametrize(("step", "rules"), [("100%", set()), ("120%", {"clipped-content"})])
def test_a_carousel_must_stop_at_a_slide(tmp_path, step, rules):
    slides = "".join(f'<div style="flex:0 0 100%">{name} for shady rooms</div>' for name in ("Ferns", "Palms"))
    body = f"""<div style="margin:40px;overflow:hidden"><div id="track" style="display:flex;transition:translate .1s">
        {slides}</div></div><button onclick="track.style.translate = '-{step}'">Next</button>"""
    assert evaluate(tmp_path, body, explore=True).serious == rules


@pytest.mark.parametrize(("delay", "rules"), [(0.1, set()), (1, {"layout-shift"})])
def test_a_deferred_script_moves_the_page_only_if_the_server_holds_it_back(tmp_path, delay, rules):
    page = """<nav id="side"><a href="/">Users</a> <a href="/groups">Groups</a></nav>
        <main style="height:100vh;background:#eef">Admin</main><script defer src="/side.js"></script>"""
    script = Reply("side.style.height = '300px'", type="text/javascript", delay=delay)
    result = evaluate(tmp_path, {"/": page, "/groups": page, "/side.js": script})
    assert result.serious == rules
    assert [finding.routes for finding in result.all("layout-shift")] == [["/", "/groups"]] * len(rules)


@pytest.mark.parametrize(("then", "rules"), [("out.textContent = 'Maandag'", set()), ("", {"stuck-loading"})])
def test_a_spinner_is_known_by_the_dots_beside_it_in_any_language(tmp_path, then, rules):
    body = f"""<style>@keyframes turn{{to{{rotate:1turn}}}} i{{display:inline-block;padding:9px;border:2px dotted;
        animation:turn 1s infinite}}</style><h1>Inzameldagen</h1><p id="out"></p><button
        onclick="out.innerHTML = '<i></i> Even geduld…'; fetch('/dagen').then(() => {{ {then} }})">Haven</button>"""
    assert evaluate(tmp_path, {"/": body, "/dagen": data([])}, explore=True).serious == rules


@pytest.mark.parametrize(
    ("height", "rules"), [("Math.min(innerHeight, room)", set()), ("innerHeight", {"occluded-control"})]
)
def test_a_side_bar_may_shrink_as_the_footer_comes(tmp_path, height, rules):
    body = f"""<h1 style="margin-left:200px">Manual</h1>{SPACE}<footer id="end"><button>Next</button></footer>
        <aside id="bar" style="position:fixed;top:0;width:180px;height:100vh;background:#eee"></aside><script>
        onscroll = () => {{ const room = end.getBoundingClientRect().top; bar.style.height = `${{{height}}}px`; }}
        </script>"""
    assert evaluate(tmp_path, body).serious == rules


def test_a_title_is_not_measured_while_it_fades_after_the_picture_of_a_defect(tmp_path):
    body = f"""<style>b{{transition:color 1s steps(1)}} .down b{{color:#345;transition:none}}</style>
        <header style="position:sticky;top:0;background:linear-gradient(#345,#234);color:#fff"><b>Manual</b></header>
        {SPACE}<button style="margin-left:360px">Next</button>
        <script>onscroll = () => document.body.classList.toggle('down', scrollY > 100)</script>"""
    result = evaluate(tmp_path, body)
    assert result.serious == {"offscreen-control", "horizontal-overflow"}
