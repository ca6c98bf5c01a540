"""`limits` in `evaluator.yaml`."""

from typing import Annotated

from pydantic import Field

from evaluator.model.resources import Resources
from evaluator.model.setting import Seconds, Whole


class Limits(Resources):
    install_seconds: Seconds = 600
    build_seconds: Seconds = 600
    start_seconds: Seconds = 60
    """How long a server that is still at work may take to answer. An idle one is given up on sooner."""
    page_seconds: Seconds = 10
    """How long a page may keep loading, or leave the browser without an answer."""
    browser_seconds: Seconds = 1800
    """How long journeys, the sweep and exploration may take together. What is left then is not measured."""
    page_megabytes: Whole = Field(default=1024, ge=32, le=4096)
    """How large the heap of a page's scripts may grow before its tab crashes."""
    elements: Whole = Field(default=20000, ge=100)
    """How many rendered elements of a page are measured."""
    screens: Whole = Field(default=40, ge=1)
    """How many screens down a page is scrolled."""
    page_height: Whole = Field(default=12000, ge=200, le=32000)
    """Where the screenshot of a page ends, in pixels."""
    outside_files: Whole = Field(default=1000, ge=0)
    """How many different files of public hosts the pages get."""
    outside_megabytes: Whole = Field(default=256, ge=1)
    """And how large those may be together."""
    tabs: Annotated[Whole, Field(ge=1, le=32)] | None = None
    """How many pages are open at once. By default two more than there are cores, and at most eight."""
    routes: Whole = Field(default=20, ge=1)
    """How many routes are inspected."""
    actions: Whole = Field(default=240, ge=1)
    """How many controls and forms exploration tries, over all routes and widths."""
    explore_seconds: Seconds = 300
    """When exploration stops even though actions are left."""
    test_seconds: Seconds = 300
    """How long one run of the test command may take."""
    reruns: Whole = Field(default=7, ge=0)
    """How often new tests are run again to expose flakiness. After two, slow ones stop once a minute is used."""
