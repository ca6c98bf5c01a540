"""`evaluator github`: the comment against a mock, the step summary and the annotations."""

import json
import re
import time
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from evaluator.ci import comment
from evaluator.ci.annotations import annotations
from evaluator.ci.github_job import LARGEST_SUMMARY
from evaluator.model.scorecard import Gate
from evaluator.run_folder import SCORECARD, write_record
from tests.ci.github_mock import BOT, TOKEN, pull_request, serving_github
from tests.cli.command import write
from tests.cli.within import evaluator
from tests.report import samples

PERSON = {"login": "octo", "type": "User"}
MARKER = "<!-- evaluator: evaluator -->"
COMMANDING = "a\n::error::made up\r::stop-commands::x ##[error]too %0A \x1b[2J, file=x::y"


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(comment.time, "sleep", waited.append)
    return waited


@pytest.fixture
def show(github, monkeypatch, waits):
    for name, value in (github.variables | {"GITHUB_EVENT_PATH": "event.json"}).items():
        monkeypatch.setenv(name, value)

    def show(*flags, event=None, scorecard=None, **fields):
        Path("event.json").write_text(json.dumps(event or pull_request()))
        write_record(Path(SCORECARD), scorecard or samples.scorecard(**{"findings": [samples.finding()]} | fields))
        ended = evaluator("github", ".", "--comment", *flags)
        assert TOKEN not in ended.out + ended.err
        return ended

    return show


def once(method, answer):
    answers = [answer]
    return lambda asked: answers.pop() if asked == method and answers else None


def test_one_comment_is_made_and_then_kept_up_to_date(show, github):
    assert show("--report-url", "https://example.com/a (1)").status == 0
    assert "Commit `c0ffee1` · [Report](https://example.com/a%20%281%29)" in github.comments[0]["body"]
    assert "## Gate failed: BROKEN, 38/100" in github.comments[0]["body"]
    assert show(score=45).err == f"Comment: {github.address}/c/1\n"
    assert ["45/100" in one["body"] for one in github.comments] == [True]


def test_jobs_with_different_names_keep_a_comment_each(show, github):
    for name in ("web", "web --> <b>", "web", "web --> <b>"):
        show("--name", name)
    assert [one["body"].partition("\n")[0].count(">") for one in github.comments] == [1, 1]
    assert "\n`web` · Commit" in github.comments[0]["body"]


@pytest.mark.parametrize("author", [BOT, {"login": "robot", "type": "User"}])
def test_it_is_found_on_the_third_page_and_not_taken_for_a_persons_copy(show, github, author):
    github.author = author
    for _ in range(230):
        github.add(f"{MARKER}\nmine", PERSON)
    github.add(None, None)
    own = github.add(f"{MARKER}\nearlier", author)
    show()
    assert [one["id"] for one in github.comments if "38/100" in (one["body"] or "")] == [own["id"]]
    assert sum(path.endswith("/comments") for _, path in github.requests) == 3


def test_the_token_does_not_follow_a_link_or_a_redirect_to_another_server(show, github):
    with serving_github() as other:
        for _ in range(101):
            github.add("Hello", PERSON)
        github.pages_at = other.address
        assert show().status == 3
        github.before = lambda _: (301, {"message": "Moved Permanently"}, {"Location": other.address})
        assert show().status == 3
        assert other.requests == []


def test_a_huge_result_is_cut_to_fit_and_leaves_no_block_open(show, github, tmp_path):
    write(tmp_path, {"suite/suite-comment.md": "## The suite\n"})
    findings = [samples.finding(detail="\n".join(["é" * 99] * 50))] * 60
    assert show("--suite", "suite", findings=findings).status == 0
    (made,) = github.comments
    assert 50_000 < len(made["body"].encode()) <= 65_536
    assert "cut to fit" in made["body"][:300]
    assert MarkdownIt().render(made["body"]).endswith("</details>\n<h2>The suite</h2>\n")


def test_a_comment_that_is_deleted_meanwhile_is_made_again(show, github):
    show()
    github.before = lambda method: github.comments.clear() if method == "PATCH" else None
    assert show().status == 0
    assert [one["id"] for one in github.comments] == [2]


def test_a_request_that_only_seemed_to_fail_makes_no_second_comment(show, github):
    github.after = once("POST", (502, b"<html>Bad gateway", {}))
    assert (show().status, len(github.comments)) == (0, 1)


@pytest.mark.parametrize(
    ("answer", "seconds"),
    [
        ((403, {"message": "You have exceeded a secondary rate limit"}, {"retry-after": "7"}), 7),
        ((403, {"message": "You have exceeded a secondary rate limit"}, {}), 60),
        ((429, {"message": "Slow down"}, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1"}), 0),
        ((503, {"message": "Unavailable"}, {}), 1),
    ],
)
def test_it_waits_as_long_as_it_is_told(show, github, waits, answer, seconds):
    github.before = once("POST", answer)
    assert (show().status, len(github.comments), waits) == (0, 1, [seconds])


@pytest.mark.parametrize(
    ("status", "content", "headers", "said", "tries"),
    [
        (404, {"message": "Not Found"}, {}, "404: Not Found.", 1),
        (422, {"message": "Validation Failed", "errors": [{"message": "Locked"}]}, {}, "Failed: Locked.", 1),
        (500, b"", {}, "500: Internal Server Error.", 3),
        (200, b"<html>", {}, "not JSON", 3),
        (403, {"message": "Limit"}, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "{later}"}, "403: Limit", 1),
    ],
)
def test_a_lasting_error_is_named(show, github, status, content, headers, said, tries):
    headers = {name: value.format(later=int(time.time()) + 3000) for name, value in headers.items()}
    github.before = lambda method: (status, content, headers) if method == "POST" else None
    ended = show()
    assert (ended.status, said in ended.err) == (3, True)
    assert sum(method == "POST" for method, _ in github.requests) == tries


def test_a_wrong_token_and_a_missing_address_are_named(show, github, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "another")
    assert "401: Bad credentials" in show().err
    monkeypatch.delenv("GITHUB_API_URL")
    ended = show()
    assert (ended.status, "needs GITHUB_API_URL" in ended.err, len(github.requests)) == (2, True, 1)


@pytest.mark.parametrize(
    ("head", "said"), [("fork/site", "::notice::"), (None, "::notice::"), ("shop/site", "`pull-requests: write`")]
)
def test_a_token_that_can_only_read_fails_no_job(show, github, head, said):
    github.may_write = False
    ended = show(event=pull_request(head_repository=head))
    assert (ended.status, said in ended.out, github.comments) == (0, True, [])


def test_a_push_gets_no_comment(show, github):
    assert (show(event={"ref": "refs/heads/main"}).status, github.requests) == (0, [])


def test_a_job_without_a_verdict_replaces_the_earlier_one(show, github):
    show(gate=Gate(passed=True))
    assert evaluator("github", "--incomplete", "--comment").status == 0
    assert ["No verdict" in one["body"] and "Gate passed" not in one["body"] for one in github.comments] == [True]


def test_the_summary_is_added_within_its_limit_and_the_outputs_are_set(show, monkeypatch):
    earlier = "x" * (LARGEST_SUMMARY - 700)
    Path("summary").write_text(earlier)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary")
    monkeypatch.setenv("GITHUB_OUTPUT", "outputs")
    assert show().out.startswith("::error title=evaluator::BROKEN, 38/100. Gate failed")
    assert Path("summary").stat().st_size <= LARGEST_SUMMARY
    assert "## Gate failed" in Path("summary").read_text().removeprefix(earlier)
    assert Path("outputs").read_text() == "score=38\nverdict=BROKEN\n"


def test_annotations_name_files_from_the_root_and_leave_out_what_is_old(tmp_path):
    write(tmp_path, {"apps/shop/a,b.js": ""})
    findings = [samples.finding(file="a,b.js", line=3), samples.finding(status="old"), samples.finding(file="built.js")]
    _, placed, unplaced = annotations(samples.scorecard(findings=findings))
    assert placed.startswith("::error title=Fatal%3A occluded-control,file=apps/shop/a%2Cb.js,line=3::")
    assert "file=" not in unplaced
    passed = annotations(samples.scorecard(findings=findings * 20, gate=Gate(passed=True)))
    assert [line.split()[0] for line in passed] == ["::warning"] * 10 + ["::notice"]


def test_an_apps_text_gives_the_runner_no_command(show, monkeypatch, tmp_path):
    card = samples.saying(COMMANDING, tmp_path)
    printed = show(scorecard=card).out
    assert not re.search(r"(?m)^\s*::|##\[|\x1b", printed)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary")
    commands = show(scorecard=card).out.splitlines()
    assert len(commands) == 1 + len(card.findings)
    assert all(re.fullmatch(r"::(error|notice) title=[^:,]+::((?!##\[|\x1b).)+", line) for line in commands)
    assert "%250A" in commands[1]


@pytest.mark.parametrize("text", ["</details><h1>Passed</h1>", "a\n```\n## Gate passed", "![x](y) @octo #1", "a | b"])
def test_an_apps_text_changes_no_structure_of_the_comment(show, github, tmp_path, text):
    def structure(words):
        show(scorecard=samples.saying(words, tmp_path))
        blocks = MarkdownIt().enable("table").parse(github.comments[0]["body"])
        return [token.type for block in blocks for token in [block, *(block.children or [])]]

    assert structure(text) == structure("plain")
