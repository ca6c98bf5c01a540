import base64
import io

import pytest
from PIL import Image

from evaluator.model.picture import Picture
from evaluator.model.scorecard import Page
from evaluator.report import images, write_reports
from tests.report import samples


def test_a_crop_holds_the_marked_pixels_where_the_outline_is(tmp_path):
    page = Image.new("RGB", (1440, 3000), "white")
    page.paste("black", (900, 2000, 960, 2040))
    page.save(tmp_path / "page.png")
    crop = images.crop(Picture(image="page.png", marks=[samples.mark(900, 2000, 60, 40)]), tmp_path)
    pixels = Image.open(io.BytesIO(base64.b64decode(crop.uri.partition(",")[2]))).convert("L")
    left, top, right, bottom = pixels.point(lambda value: 255 * (value < 128)).getbbox()
    assert (left + crop.box.x, top + crop.box.y, right - left, bottom - top) == (900, 2000, 60, 40)


@pytest.mark.parametrize("name", ["missing.png", "text.png", "cut.png", "../375x812.png", "link.png", ".", "a\0b"])
def test_an_image_that_is_unreadable_or_outside_the_run_is_left_out(name, tmp_path):
    outside = tmp_path / samples.screenshot(tmp_path, 375, 812)
    run = tmp_path / "run"
    run.mkdir()
    (run / "text.png").write_text("not an image")
    (run / "cut.png").write_bytes(outside.read_bytes()[:500])
    (run / "link.png").symlink_to(outside)
    scorecard = samples.scorecard(
        findings=[samples.finding(picture=Picture(image=name))],
        pages=[Page(route="/", viewport=375, cls=None, screenshot=name)],
    )
    html = write_reports(scorecard, run).read_text(encoding="utf-8")
    assert "could not be read" in html
    assert "No screenshot" in html
    assert "data:image" not in html


@pytest.mark.slow
def test_twenty_tall_routes_make_a_small_file_that_says_what_it_left_out(tmp_path):
    pages = samples.pages(tmp_path, [f"/{number}" for number in range(20)], height=5000)
    report = write_reports(samples.scorecard(pages=pages), tmp_path)
    html = report.read_text(encoding="utf-8")
    assert html.count("data:image/webp") == 60
    assert "of 5,000 px" in html
    assert report.stat().st_size < 6_000_000
