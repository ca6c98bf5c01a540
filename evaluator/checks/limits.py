"""Says where one of the browser's limits ended the inspection, and which key raises it."""

from collections.abc import Iterator

from evaluator.model.base import Gap
from evaluator.model.evidence import BrowserEvidence
from evaluator.model.view import View

LONG_PAGES = {
    "elements": ("The far end of very large pages, and axe-core's rules on them", "They have too many elements."),
    "screens": ("What loads only far down very long pages", "They were not scrolled to their end."),
    "page_height": ("The screenshot of the far end of very long pages", "They are too tall."),
}


def _limits_of(view: View) -> list[str]:
    return [*view.past_limits, *["elements"] * bool(view.layout and view.layout.truncated)]


def limit_gaps(browser: BrowserEvidence) -> Iterator[Gap]:
    explored = browser.exploration
    if browser.out_of_time:
        reason = "The browser's time was up. Raise `limits.browser_seconds`."
        yield Gap(what="The rest of the inspection", reason=reason, routes=browser.skipped_routes)
    elif browser.skipped_routes:
        reason = "The limit was reached. Raise `limits.routes`."
        yield Gap(what="Further routes", reason=reason, routes=browser.skipped_routes)
    if explored and explored.untried and not browser.out_of_time:
        limit = "explore_seconds" if explored.out_of_time else "actions"
        reason = f"Exploration used up its budget. Raise `limits.{limit}`."
        yield Gap(what=f"{explored.untried} more controls", reason=reason)
    for view in (view for view in browser.views if view.purpose == "load"):
        for limit in _limits_of(view):
            what, cause = LONG_PAGES[limit]
            yield Gap(what=what, reason=f"{cause} Raise `limits.{limit}`.", routes=[view.route])
        if view.unmeasured_texts:
            reason = "They hold more than the probes look at."
            yield Gap(what="The contrast at the far end of very long pages", reason=reason, routes=[view.route])
