"""Runs the evaluator and its peers side by side, and holds the ratios against their targets.

.venv/bin/python benchmarks/speed --node /path/to/node-22/bin/node
"""

import argparse
import json
import os
import platform
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import work
from measuring import Measure
from peers import NO_OUTSIDE, SIZES

from evaluator.cache_folder import cache_folder
from evaluator.machine import find_chromium

Row = tuple[str, str, str, bool]
"""The measure, its target, what came out, and whether that meets it."""

ROWS = ("template", "dashboard", "caches", "routes", "nodes", "help")
PEERS = ("floor", "script", "lighthouse")
OURS = ("no-explore", "explore")
AUDITS = ("cumulative-layout-shift", "color-contrast", "target-size", "errors-in-console")
EVALUATOR = [sys.executable, "-m", "evaluator"]


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        self.env |= {"EVALUATOR_OFFLINE": "1", "CHROME_PATH": str(find_chromium())}

    def evaluate(self, measure: Measure, target: object, routes: list[str], *flags: str, **env: str) -> dict:
        named = [f"--route={route}" for route in routes]
        command = [*EVALUATOR, "run", str(target), *named, *flags, "--json", f"--out={self.scratch / 'runs'}"]
        measure.run(command, env=self.env | env, statuses=(0, 1))
        shutil.rmtree(self.scratch / "runs")
        scorecard = json.loads(measure.output)
        if len(scorecard["pages"]) < len(routes) * len(SIZES):
            raise SystemExit(f"The evaluator did not inspect every page of {target}.")
        return scorecard

    def lighthouse(self, measure: Measure, urls: list[str]) -> None:
        flags = " ".join(re.sub("=(.*)", r'="\1"', flag) for flag in ("--headless", "--no-sandbox", *NO_OUTSIDE))
        program = [self.options.node, str(work.package(self.options.tools, "lighthouse") / "cli/index.js")]
        shared = [
            *(f"--only-audits={','.join(AUDITS)}", "--output=json", "--quiet", "--no-enable-error-reporting"),
            *("--throttling-method=provided", "--form-factor=desktop", "--screenEmulation.mobile=false"),
            *("--screenEmulation.deviceScaleFactor=1", f"--chrome-flags={flags}"),
        ]
        sizes = [(f"--screenEmulation.width={width}", f"--screenEmulation.height={height}") for width, height in SIZES]
        measure.run(*([*program, url, *shared, *size] for url in urls for size in sizes), env=self.env)
        audits = json.loads(measure.output)["audits"]
        if any(audits[name]["scoreDisplayMode"] == "error" for name in AUDITS):
            raise SystemExit("Lighthouse could not run its audits.")

    def side_by_side(self, name: str, url: str) -> Iterator[Row]:
        """The contestants take turns, so that a change in the machine's pace touches all of them."""
        routes, options = work.ROUTES[name], self.options
        urls = [url + route for route in routes]
        times = {contestant: Measure() for contestant in options.contestants}
        for turn in range(options.repeats):
            for contestant, measure in times.items():
                if contestant in OURS:
                    if contestant == "no-explore" or turn < options.explore_repeats:
                        self.evaluate(measure, url, routes, f"--{contestant}")
                elif contestant != "lighthouse":
                    peer = [sys.executable, str(Path(__file__).with_name("peers.py")), contestant]
                    measure.run([*peer, str(find_chromium()), str(self.scratch), *urls], env=self.env)
                elif turn < options.lighthouse_repeats:
                    self.lighthouse(measure, urls)
        for contestant, measure in times.items():
            tell(f"{name}, {contestant}", measure, is_ours=contestant in OURS)
        for ours, peer, least in (
            ("no-explore", "lighthouse", 6),
            ("no-explore", "script", 1),
            ("explore", "lighthouse", 2),
        ):
            if ours in times and peer in times:
                ratio = times[peer].median / times[ours].median
                yield f"{name}: `--{ours}` against {peer}", f"{least}x faster", f"{ratio:.1f}x", ratio >= least
        if "no-explore" in times and "floor" in times:
            ratio = times["no-explore"].median / times["floor"].median
            yield f"{name}: `--no-explore` against the floor", "at most 2.5x", f"{ratio:.1f}x", ratio <= 2.5
        if peak := max((times[ours].megabytes for ours in OURS if ours in times), default=0):
            yield f"{name}: peak memory", "under 1,500 MB", f"{peak:,.0f} MB", peak < 1500

    def template(self) -> Iterator[Row]:
        with work.serving_files(work.template(self.options.tools, self.scratch)) as url:
            yield from self.side_by_side("template", url)

    def dashboard(self) -> Iterator[Row]:
        with work.serving_dashboard(self.options.tools) as url:
            yield from self.side_by_side("dashboard", url)

    def caches(self) -> Iterator[Row]:
        app = shutil.copytree(work.DASHBOARD, self.scratch / "app")

        def once(name: str) -> tuple[str, Measure]:
            measure = Measure()
            card = self.evaluate(measure, app, ["/"], "--no-explore", EVALUATOR_CACHE=str(self.scratch / "cache"))
            tell(name, measure, is_ours=True)
            return card["environment"].get("From the cache", "nothing"), measure

        _, first = once("first run")
        for name, wanted in (("second run", "install, build"), ("run after a change to the source", "install")):
            reused, measure = once(name)
            result = f"reused {reused}; {measure.median:.1f} s against {first.median:.1f} s"
            yield name, f"reuses {wanted}", result, reused == wanted
            with (app / "lib/data.js").open("a") as source:
                source.write("export const changed = true;\n")

    def scaled(self, name: str, small: list[int], large: list[int]) -> tuple[Measure, Measure]:
        """Each list has the number of elements of each route."""
        folder, measures = self.scratch / name, (Measure(), Measure())
        folder.mkdir()
        with work.serving_files(folder) as url:
            for measure, pages in zip(measures, (small, large), strict=True):
                routes = [f"/orders-{number}.html" for number in range(len(pages))]
                for route, elements in zip(routes, pages, strict=True):
                    (folder / route[1:]).write_text(work.table_page(elements))
                for _ in range(self.options.scale_repeats):
                    self.evaluate(measure, url, routes, "--no-explore")
                tell(f"{len(pages)} routes of {pages[0]:,} elements", measure, is_ours=True)
        return measures

    def routes(self) -> Iterator[Row]:
        few, many = self.scaled("routes", [300] * 4, [300] * 40)
        ratio, growth = many.median / few.median, many.megabytes / few.megabytes
        yield "40 routes against 4: time", "at most 12x", f"{ratio:.1f}x", ratio <= 12
        result = f"{many.megabytes:,.0f} MB against {few.megabytes:,.0f} MB"
        yield "40 routes against 4: peak memory", "flat (at most 1.25x)", result, growth <= 1.25

    def nodes(self) -> Iterator[Row]:
        small, large = self.scaled("nodes", [1500], [15000])
        ratio = large.median / small.median
        yield "15,000 elements against 1,500", "at most 12x", f"{ratio:.1f}x", ratio <= 12

    def help(self) -> Iterator[Row]:
        measure = Measure()
        for _ in range(self.options.repeats):
            measure.run([*EVALUATOR, "--help"], env=self.env)
        yield "`evaluator --help`", "under 0.3 s", f"{measure.median:.2f} s", measure.median < 0.3


def tell(name: str, measure: Measure, *, is_ours: bool) -> None:
    used = ", ".join(f"{kind} {seconds:.1f}" for kind, seconds in measure.processor.most_common())
    print(f"{name}: {measure}; peak {measure.megabytes:,.0f} MB\n  processor seconds: {used}", flush=True)
    if is_ours:
        scorecard = json.loads(measure.output)
        print(f"  phases: {scorecard['timings']}; {len(scorecard['findings'])} findings", flush=True)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benchmarks/speed", description=__doc__.splitlines()[0])
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--contestants", nargs="+", choices=PEERS + OURS, default=PEERS + OURS)
    parser.add_argument("--repeats", type=int, default=5)
    for slow in ("lighthouse", "explore", "scale"):
        parser.add_argument(f"--{slow}-repeats", type=int, help="fewer repeats of these slow runs")
    parser.add_argument("--node", default="node", help="Node 22 or later, for Lighthouse")
    parser.add_argument("--tools", type=Path, default=cache_folder("benchmark"), help="where npm packages are put")
    options = parser.parse_args()
    for name in ("lighthouse_repeats", "explore_repeats", "scale_repeats"):
        setattr(options, name, getattr(options, name) or options.repeats)
    return options


def main() -> int:
    options = read_options()
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        # An installed package has its byte code, and a checkout may not.
        Measure().run(
            [sys.executable, "-m", "compileall", "-q", str(work.DASHBOARD.parents[1] / "evaluator")], env=bench.env
        )
        rows = [row for name in options.rows for row in getattr(bench, name)()]
    print("\n| measure | target | result | met |\n|---|---|---|---|")
    for *cells, is_met in rows:
        print(f"| {' | '.join(cells)} | {'yes' if is_met else 'no'} |")
    return int(not all(is_met for *_, is_met in rows))


if __name__ == "__main__":
    sys.exit(main())
