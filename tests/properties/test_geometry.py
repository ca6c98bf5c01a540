"""Rectangles, in Python and in the probes, held against the pixels that they cover."""

import json
import random
import subprocess
from importlib.resources import files
from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from evaluator.baselines import regions
from evaluator.model.baseline_outline import as_box
from evaluator.report.framing import overlap
from tests.properties.seeding import seeded

SIZE = (120, 200)
spans = st.tuples(st.integers(0, 90), st.integers(0, 30))
rects = st.builds(lambda x, y: (2 * x[0], y[0], 2 * x[0] + x[1], y[0] + y[1]), spans, spans)


def pixels(rect):
    return set(product(range(rect[0], rect[2]), range(rect[1], rect[3])))


@seeded(200)
@given(rects, st.tuples(*[st.integers(-12, 12)] * 4))
def test_two_rectangles_overlap_in_the_pixels_that_they_share(one, moves):
    left, top, right, bottom = (edge + move for edge, move in zip(one, moves, strict=True))
    other = left, top, max(left, right), max(top, bottom)
    shared, box = pixels(one) & pixels(other), overlap(as_box(one), as_box(other))
    assert regions.overlaps(one, other) == regions.overlaps(other, one) == bool(shared)
    assert (pixels([int(edge) for edge in (box.x, box.y, box.right, box.bottom)]) if box else set()) == shared


@seeded(100)
@given(st.lists(rects, max_size=6))
def test_regions_cover_every_differing_pixel_and_have_no_empty_edge(changes):
    differing = regions.painted(SIZE, changes)
    found = regions.find_regions(differing)
    assert not np.any(differing & ~regions.painted(SIZE, found))
    assert len(found) <= len(changes)
    for part in (regions.part_of(differing, rect) for rect in found):
        assert all(edge.any() for edge in (part[0], part[-1], part[:, 0], part[:, -1]))


def test_the_probes_index_finds_what_comparing_all_pairs_finds():
    draw = random.Random(1)
    corners = [(draw.randint(-2500, 5000), draw.randint(-2500, 5000)) for _ in range(400)]
    boxes = [(x, y, x + draw.choice([0, 1, 128, 900]), y + draw.choice([0, 1, 128, 900])) for x, y in corners]
    program = (
        (files("evaluator.browser") / "probes/boxes.js").read_text(encoding="utf-8")
        + f"""
        const rects = {json.dumps(boxes)}.map(([left, top, right, bottom]) => ({{ left, top, right, bottom }}));
        const index = new SpatialIndex();
        rects.forEach((rect, number) => index.add(rect, number));
        console.log(JSON.stringify(rects.map((rect) => index.touching(rect).map((entry) => entry.value))));
    """
    )
    found = json.loads(subprocess.check_output(["node", "-"], input=program, text=True))
    expected = [[number for number, other in enumerate(boxes) if regions.overlaps(box, other)] for box in boxes]
    assert list(map(sorted, found)) == expected
    assert sum(map(len, expected)) > len(boxes)
