"""Contrast is judged as painted."""

import pytest

from tests.browser.stage import evaluate

pytestmark = pytest.mark.browser

GRADIENT = '<p style="background:linear-gradient(#fff,#f4f4f4);color:{}">Quarterly figures</p>'
BEFORE = """<style>h1{{position:relative;isolation:isolate;color:#fff}}
    h1::before{{content:'';position:absolute;inset:0;z-index:-1;background:{}}}</style><h1>Night trains</h1>"""
OKLAB = '<p style="background:oklab(0 0 0 / {});color:#fff">Seats are limited</p>'
INNER = """<main style="height:100vh;overflow:auto" tabindex="0"><h1>Terms</h1><div style="height:3000px"></div>
    <p style="color:{}">Small print</p></main>"""
SHADOW = '<p style="background:linear-gradient(#bbb,#ccc);color:#fff;text-shadow:{}">Summer sale</p>'
CLIPPED = '<h1 style="background:linear-gradient(90deg,{});background-clip:text;color:transparent">Launch day</h1>'
FIELD = '<input aria-label="Name" value="Robin" style="background:#222;color:{}">'
DARKENS = """<h1>Story</h1><div style="height:1200px"></div><p id="p" style="color:#ddd">Words come alive</p>
    <div style="height:1200px"></div><script>onscroll = () => {{
    p.style.color = p.getBoundingClientRect().top < innerHeight * 0.16 ? '{}' : '#ddd'; }}</script>"""
REVEAL = """<h1>Story</h1><div style="height:1500px"></div><p id="p" style="color:{};opacity:0;transition:.3s">Later</p>
    <div style="height:900px"></div><script>
    new IntersectionObserver(([seen]) => {{ p.style.opacity = +seen.isIntersecting; }}).observe(p)</script>"""
PANEL = """<body style="background:#fff"><h1>Story</h1><div style="position:relative;margin-top:1500px">
    <div style="position:absolute;inset:0;background:{}"></div><p style="position:relative">Far below</p></div>"""
WALLPAPER = """<body style="background:#fff"><div style="position:fixed;inset:0;z-index:-1;background:{}"></div>
    <h1 style="background:#fff">Story</h1><p style="margin:1500px 0 600px">Far below</p>"""
SIDEWAYS = """<h1>Fares</h1><div style="background:#fff"><div style="overflow:auto" tabindex="0">
    <p style="margin-left:900px;width:200px;color:{}">Last column</p></div></div>"""


@pytest.mark.parametrize(
    ("template", "readable", "faint"),
    [
        pytest.param(GRADIENT, "#000", "#ccc", id="gradient"),
        pytest.param(BEFORE, "#123", "#eee", id="pseudo-element"),
        pytest.param(OKLAB, "0.9", "0.1", id="translucent-oklab"),
        pytest.param(INNER, "#333", "#ddd", id="far-down-an-inner-scroller"),
        pytest.param(SHADOW, "0 0 2px #000,0 0 2px #000,0 0 3px #000,0 0 3px #000", "none", id="text-shadow"),
        pytest.param(CLIPPED, "#036,#603", "#fde,#def", id="gradient-text"),
        pytest.param(FIELD, "#fff", "#333", id="typed-text"),
        pytest.param(DARKENS, "#111", "#ddd", id="darkens-on-scroll"),
        pytest.param(REVEAL, "#111", "#ddd", id="shows-only-in-view"),
        pytest.param(PANEL, "#eee", "#222", id="on-a-siblings-panel-off-the-screen"),
        pytest.param(WALLPAPER, "#eee", "#222", id="scrolled-over-a-fixed-backdrop"),
        pytest.param(SIDEWAYS, "#333", "#ddd", id="far-along-a-sideways-scroller"),
    ],
)
def test_readable_text_passes_and_its_faint_twin_fails(tmp_path, template, readable, faint):
    assert evaluate(tmp_path, template.format(readable)).all("low-contrast") == []
    assert evaluate(tmp_path, template.format(faint)).serious == {"low-contrast"}


def test_text_is_read_in_its_place_on_a_page_that_overflows_to_the_left(tmp_path):
    body = '<style>html{direction:rtl}</style><div style="width:3000px;height:9px"></div>' + GRADIENT.format("#000")
    assert evaluate(tmp_path, body).serious == {"horizontal-overflow"}


def test_text_that_fades_in_passes_every_time(tmp_path):
    body = "<style>@keyframes in{from{color:#fafafa}}</style><p style='animation:in 800ms linear'>Welcome aboard</p>"
    assert [evaluate(tmp_path, body).scorecard.findings for _ in range(10)] == [[]] * 10


def test_findings_are_grouped_by_colour_and_graded_by_how_unreadable_they_are(tmp_path):
    result = evaluate(
        tmp_path,
        """<p style="color:#767676">Just enough</p><p style="color:#777">Just short</p>
        <p style="color:#ccc">Faint one</p><div style="color:#ccc">Faint two</div><p style="color:#fff">Unseen</p>""",
    )
    found = {finding.measured: (finding.severity, len(finding.related)) for finding in result.all("low-contrast")}
    assert found == {"4.47:1": ("minor", 0), "1.60:1": ("major", 1), "1.00:1": ("major", 0)}


def test_text_on_a_picture_that_did_not_load_is_not_judged(tmp_path):
    result = evaluate(tmp_path, '<h1 style="background:url(/gone.jpg);color:#fff">Mountain huts</h1>')
    assert result.serious == {"failed-request"}


def test_one_faint_row_is_found_among_thousands_of_good_ones(tmp_path):
    rows = [f"<li><b>Order</b> <i>number {number}</i></li>" for number in range(600)]
    rows[400] = "<li><b>Order</b> <i style='color: #ddd'>that is faint</i></li>"
    rows[500] = "<li style='background: #222'><b>Dark on dark</b></li>"
    result = evaluate(tmp_path, f"<h1>Orders</h1><ul>{''.join(rows)}</ul>")
    assert {one.message.split('"')[1] for one in result.all("low-contrast")} == {"that is faint", "Dark on dark"}
