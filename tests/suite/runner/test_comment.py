from markdown_it import MarkdownIt

from evaluator.suite.telling.comment import render_comment
from tests.suite.runner.records import BRANCH, case


def test_it_has_the_delta_the_flips_and_the_link(team):
    team.run({"cart": "P", "login": "F", "search": "P", "upload": "F"})
    result = team.run({"cart": "F", "login": "P", "search": "F", "upload": "F"}, origin=BRANCH)
    comment = render_comment(result, "https://pages.example/evals (new)/")
    assert comment.startswith("## mine: 1 of 4 cases passed\n")
    assert "[Dashboard](https://pages.example/evals%20%28new%29/)" in comment
    assert "main at aaaaaaa" in comment and "50% to 25% on 4 cases, -25 points" in comment
    flipped, rest = comment.split("### Flipped to red (2)")[1].split("### Fixed (1)")
    assert "| cart | passed | failed, 0 of 1 met | hidden tests: It is wrong. |" in flipped
    assert "login" in rest and "<summary>Still failing (1)</summary>" in rest


def test_what_an_agent_wrote_stays_text(team):
    said = "| x |\n<img src=x> [a](http://a.example) @everyone </details>"
    comment = render_comment(team.run([case("a", "F", reason=said)]), None)
    page = MarkdownIt("commonmark").enable("table").render(comment)
    assert "<img" not in page and 'href="http' not in page and "@everyone" not in page
    assert page.count("</details>") == page.count("<details>") == 1
    assert "&lt;img src=x&gt;" in page


def test_a_large_suite_still_fits(team):
    team.run({f"case-{n}": "P" for n in range(500)})
    comment = render_comment(team.run([case(f"case-{n}", "F", reason="*" * 900) for n in range(500)]), None)
    assert "And 475 more." in comment
    assert len(comment) < 65_536
