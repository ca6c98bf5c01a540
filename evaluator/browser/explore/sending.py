"""Fills a form in, sends it, and reads how the page answers."""

from collections import Counter
from dataclasses import dataclass

from evaluator.browser.candidates import Form
from evaluator.browser.explore.hands import perform, perform_all
from evaluator.browser.explore.scene import Scene, read_scene
from evaluator.browser.explore.values import steps_to_fill
from evaluator.browser.routes import DESTRUCTIVE
from evaluator.browser.tab import Tab
from evaluator.browser.viewing import await_content
from evaluator.model.page import Element, Step
from evaluator.model.trials import Answer, Words

MAX_WORDS = 40


@dataclass
class Sending:
    answer: Answer
    before: Scene
    after: Scene

    def newly_shows(self, marker: str) -> list[Words]:
        """Where what was typed now stands on the page, other than in a toast, a chat or a live preview."""
        shown = [] if self.before.showing(marker) else self.after.showing(marker)
        return [words for words in shown if not words.notice and not words.in_chat]


async def fill(tab: Tab, form: Form, marker: str) -> list[Step]:
    steps = steps_to_fill(form, marker)
    await perform_all(tab, steps)
    for chooser in form.choosers:
        opening = Step(action="click", element=chooser)
        if await perform(tab, opening) and (option := await tab.call("firstOption")):
            choice = Element.model_validate(option)
            if tab.session.site.may_delete or not DESTRUCTIVE.search(choice.name):
                steps += [opening, Step(action="click", element=choice)]
                await perform(tab, steps[-1])
    await tab.settle(0.5)
    return steps


def _new_words(before: Scene, after: Scene) -> list[Words]:
    known = Counter(words.text for words in before.texts)
    new = []
    for words in after.texts:
        known[words.text] -= 1
        if known[words.text] < 0:
            new.append(words)
    return new


async def send(tab: Tab, submit: Step) -> Sending | None:
    before, url = await read_scene(tab), tab.page.url
    earlier = len(tab.traffic.peek())
    if (effects := await perform(tab, submit)) is None:
        return None
    if tab.route and (not {"reveal", "refusal"}.intersection(effects) or await tab.call("looksBusy", submit.element)):
        # Apps without a back end often act one out with a timer of a second or two.
        await tab.settle()
        await await_content(tab)
    after = await read_scene(tab)
    words = [*(Words(text=message, notice=True) for message in tab.dialogs), *_new_words(before, after)]
    requests = [request for request in tab.traffic.peek()[earlier:] if request.is_data or request.kind == "document"]
    is_saved = "storage" in effects or any(one.method != "GET" and (one.status or 500) < 400 for one in requests)
    is_emptied = sum(map(bool, after.values)) < sum(map(bool, before.values))
    answer = Answer(
        words=words[:MAX_WORDS],
        refused_by_browser="refusal" in effects,
        marked_fields=after.marked_fields - before.marked_fields,
        new_entries=after.entries - before.entries,
        effects=effects or ["dom"] * bool(words),
        requests=requests,
        navigated=tab.page.url.partition("?")[0].rstrip("#") != url.partition("?")[0].rstrip("#"),
        threw=any(fault.kind in ("exception", "rejection") for fault in tab.faults),
        took_entry=is_saved or is_emptied or after.entries > before.entries,
    )
    return Sending(answer, before, after)
