"""Each layout defect beside its innocent twin."""

import pytest

from tests.browser.stage import evaluate

pytestmark = pytest.mark.browser

BAR = '<div class="bar" style="position:fixed;inset:auto 0 0;height:80px;background:#eee">{}</div>'
LONG = '<h1>Basket</h1><div style="height:1500px"></div>'
WORDS = "The ferry leaves at dawn and returns with the evening tide, weather allowing. "
CARD = '<div style="margin:16px;width:200px;border:1px solid #888;{}">{}</div>'
SLIDE = '<div style="flex:0 0 100%"><a href="/">Offer {}</a></div>'
SLIDES = "".join(map(SLIDE.format, range(3)))
SHEET = """<style>.c{{position:relative}} .c::after{{content:'';position:absolute;inset:0;pointer-events:none;
    background:{}}}</style><div class="c"><p>Balance due today</p></div>"""
FRAMED = '<iframe title="Widget" style="width:300px;height:200px" srcdoc="{}"></iframe>'
SHADOWED = '<div><template shadowrootmode="open">{}</template></div>'
VEILED = "<button>Save</button><div style='position:absolute;inset:0;{}'></div>"
WALLET = """<style>button{{display:flex;align-items:{};position:relative;width:300px;height:150px}}
    button + button{{margin-top:-100px}}</style><button>Bakery</button><button>Library</button>"""
FLYOUT = """{}<div style="position:relative"><p>Round buttons</p>
    <div id="flyout" style="position:absolute;inset:0;background:#eee"></div></div>"""
WHEELED = """<div id="box" style="height:200px;overflow:hidden"><p style="height:300px">Menu</p>
    <a href="/">Last</a></div>
    <script>{}</script>"""

TWINS = {
    "fixed-bar": (
        "occluded-control",
        f"{LONG}<button>Order</button>{BAR.format('Total')}",
        f"{LONG}<button>Order</button><div style='height:90px'></div>{BAR.format('Total')}",
    ),
    "cookie-banner": (
        "occluded-control",
        f"{LONG}<a href='/'>Imprint</a>{BAR.format('Free delivery')}",
        f"{LONG}<a href='/'>Imprint</a>{BAR.format('We use cookies. <button>Accept</button>')}",
    ),
    "invisible-overlay": ("occluded-control", VEILED.format(""), VEILED.format("pointer-events:none")),
    "wallet": ("occluded-control", WALLET.format("center"), WALLET.format("start")),
    "in-a-frame": ("occluded-control", FRAMED.format(VEILED.format("")), FRAMED.format("<button>Save</button>")),
    "in-a-shadow-root": (
        "occluded-control",
        SHADOWED.format(VEILED.format("")),
        SHADOWED.format("<button><slot></slot></button>").replace("</div>", "<b>Save</b></div>"),
    ),
    "text-on-text": (
        "element-collision",
        "<p style='margin:0'>Opening hours</p><p style='margin:-22px 0 0'>Closed on Sunday</p>",
        "<p style='margin:0;line-height:3'>Opening hours</p><p style='margin:-16px 0 0'>Closed on Sunday</p>",
    ),
    "opaque-pseudo-element": ("element-collision", SHEET.format("#234"), SHEET.format("#00000008")),
    "under-a-fixed-header": (
        "element-collision",
        "<header style='position:fixed;inset:0 0 auto;height:80px;background:#eee'></header><h1>Rooms</h1>"
        "<p style='margin:90px 0'>Six</p>",
        "<header style='position:sticky;top:0;height:80px;background:#eee'></header><h1>Rooms</h1>",
    ),
    "flyout-open-on-load": (
        "element-collision",
        FLYOUT.format(""),
        FLYOUT.format('<button aria-expanded="true" aria-controls="flyout">Pages</button>'),
    ),
    "spill": (
        "element-collision",
        CARD.format("display:flex", "<span style='flex:0 0 170px'>Course</span><button>Visit</button>"),
        CARD.format("position:relative", "Course<button style='position:absolute;right:-30px;top:0'>Visit</button>"),
    ),
    "fixed-height": (
        "clipped-content",
        CARD.format("height:60px;overflow:hidden", WORDS * 2),
        CARD.format("overflow:hidden;display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:2", WORDS * 2),
    ),
    "narrow-card": (
        "clipped-content",
        '<p style="width:100px;overflow:hidden;white-space:nowrap;font-size:26px">12,480.55 kWh</p>',
        '<nav style="width:40px;overflow:hidden;white-space:nowrap"><b style="padding:12px">★</b> Favourites</nav>'
        "<h1>Home energy</h1>",
    ),
    "no-wrap": (
        "clipped-content",
        CARD.format("white-space:nowrap;overflow:hidden", WORDS),
        CARD.format("white-space:nowrap;overflow:hidden;text-overflow:ellipsis", WORDS),
    ),
    "carousel": (
        "clipped-content",
        CARD.format("overflow:hidden", f"<div style='display:flex'>{SLIDES}</div>"),
        CARD.format("overflow:hidden", f"<div style='display:flex;transition:transform .3s'>{SLIDES}</div>"),
    ),
    "scrolled-by-script": (
        "clipped-content",
        WHEELED.format(""),
        WHEELED.format("box.onwheel = (e) => { box.scrollTop += e.deltaY; }"),
    ),
    "scroller-taller-than-its-shell": (
        "clipped-content",
        "<div style='height:100vh;overflow:hidden'><h1 style='margin:0;height:90px'>Mail</h1>"
        f"<main style='height:100vh;overflow:auto'>{LONG}<button>Send</button></main></div>",
        f"<div style='height:100vh;overflow:hidden'><main style='height:100vh;overflow:auto'>{LONG}<button>Send"
        "</button></main></div>",
    ),
    "drawer": (
        "offscreen-control",
        "<h1>Shop</h1><div style='position:fixed;top:0;left:600px'><button>Chat</button></div>",
        "<h1>Shop</h1><div style='position:fixed;top:0;right:0;translate:100%'><button>Chat</button></div>",
    ),
    "wide-table": (
        "horizontal-overflow",
        "<table style='width:700px'><tr><td>Oslo</td><td>Turin</td></tr></table>",
        "<div style='overflow:auto' tabindex=0><table style='width:700px'><tr><td>Oslo</td><td>Turin</td></tr>"
        "</table></div>",
    ),
}


@pytest.mark.parametrize(("rule", "defective", "innocent"), TWINS.values(), ids=TWINS)
def test_a_defect_is_found_and_its_twin_is_left_alone(tmp_path, rule, defective, innocent):
    assert evaluate(tmp_path, defective).serious == {rule}
    assert evaluate(tmp_path, innocent).serious == set()


def test_a_button_that_only_a_script_could_scroll_to_is_out_of_reach(tmp_path):
    body = "<style>html,body{overflow-x:hidden}</style><h1>Orders</h1><button style='margin-left:869px'>Export</button>"
    finding = evaluate(tmp_path, body).one("offscreen-control")
    assert (finding.severity, finding.selector) == ("fatal", "button")
    assert "overflow-x: hidden" in finding.cause


def test_a_page_without_a_viewport_tag_is_scaled_down(tmp_path):
    body = "<h1>Notes</h1><script>document.querySelector('meta[name=viewport]').remove()</script>"
    assert "980 px" in evaluate(tmp_path, body).one("horizontal-overflow").message


def test_the_width_sweep_finds_a_defect_between_the_usual_widths_and_gives_its_range(tmp_path):
    body = "<style>@media (min-width:800px){p{width:1001px}}</style><h1>Plans</h1><p>Compare</p>"
    finding = evaluate(tmp_path, body, widths=(375, 768, 1440), explore=True).one("horizontal-overflow")
    assert finding.severity == "major"
    assert finding.width_ranges == [(800, 999)]
    assert not {375, 768, 1440} & set(finding.viewports)
