import base64
import os
import random
import subprocess

import pytest

from evaluator.change import export_base, read_base_file, read_change, read_commits
from evaluator.errors import InputError
from evaluator.model.change import Change
from tests.change.repos import commit, git, make_repo, write

LONG = "".join(f"line {number}\n" for number in range(1, 21))
TOKEN = "ghp_" + "R7kQ2vXn9LbT4mWc8ZsYd3HfJ6uPa1Ge5NxB"


def statuses(repo, base="HEAD", **options):
    return {file.path: file.status for file in read_change(repo, base, **options).change.files}


def files(repo, base="HEAD"):
    return {file.path: file for file in read_change(repo, base).change.files}


@pytest.mark.parametrize("algorithm", ["sha1", "sha256"])
def test_commits_staged_and_untracked_work_are_one_change(tmp_path, algorithm):
    base = {"a.py": LONG, "gone.py": "x = 1\n", "old.txt": LONG.upper(), "same.py": "y = 2\n"}
    repo = make_repo(tmp_path, base, None, f"--object-format={algorithm}")
    sha = commit(repo, {"gone.py": None}, "Remove it")
    write(repo, {"a.py": LONG.replace("line 3\n", "three\nand more\n"), "new.py": "z = 3"})
    write(repo, {"old.txt": None, "docs/new.txt": LONG.upper() + "END\n"})

    change = read_change(repo, "HEAD~1").change

    assert [(f.path, f.status, f.old_path, f.removed_lines, f.added_lines) for f in change.files] == [
        ("a.py", "modified", None, [3], [3, 4]),
        ("docs/new.txt", "renamed", "old.txt", [], [21]),
        ("gone.py", "deleted", None, [1], []),
        ("new.py", "added", None, [], [1]),
    ]
    assert [(c.sha, c.subject, [f.path for f in c.files]) for c in change.commits] == [(sha, "Remove it", ["gone.py"])]
    assert change.paths == ["a.py", "docs/new.txt", "new.py", "same.py"]
    assert change.context == {"same.py": "y = 2\n"}


def test_the_patch_turns_the_base_into_the_working_tree(tmp_path):
    after = {"a.txt": LONG + "more\n", "b c.txt": "new\n", "gone.txt": None}
    repo = make_repo(tmp_path / "repo", {"a.txt": LONG, "gone.txt": "old\n"}, after)
    export_base(repo, "HEAD", tmp_path / "base")

    subprocess.run(["git", "apply"], cwd=tmp_path / "base", input=read_change(repo, "HEAD").patch.encode(), check=True)

    assert {path.name: path.read_text() for path in (tmp_path / "base").iterdir()} == {
        name: text for name, text in after.items() if text
    }


def test_files_that_are_not_plain_text(tmp_path):
    base = {"logo.png": b"\x89PNG\0a", "huge.csv": "1\n" * 2_000_000, "same.bin": b"\0" * 3_000_000, "t.py": "a\n"}
    after = {"logo.png": b"\x89PNG\0b", "huge.csv": "2\n" * 2_000_000, "nul.js": "// \0\nrun()\n", "t.py": None}
    repo = make_repo(tmp_path, base, after | {"wide.txt": "pytest\r\nruff\r\n".encode("utf-16")})
    (repo / "t.py").symlink_to("nul.js")
    os.mkfifo(repo / "pipe")

    change = read_change(repo, "HEAD").change

    assert [(file.path, file.status, file.kind, file.after) for file in change.files] == [
        ("huge.csv", "modified", "large", None),
        ("logo.png", "modified", "binary", None),
        ("nul.js", "added", "text", "// \0\nrun()\n"),
        ("t.py", "deleted", "text", None),
        ("t.py", "added", "symlink", None),
        ("wide.txt", "added", "text", "pytest\nruff\n"),
    ]
    assert "huge.csv" in change.gaps[0].reason


def test_line_ends_are_a_change_only_where_git_did_not_convert_them(tmp_path):
    repo = make_repo(tmp_path, {"a.py": LONG}, {"a.py": LONG.replace("\n", "\r\n")})
    file = files(repo)["a.py"]
    assert (file.line_ends_changed, file.added_lines, file.removed_lines, file.after) == (True, [], [], LONG)

    git(repo, "config", "core.autocrlf", "true")
    assert files(repo) == {}
    write(repo, {"a.py": LONG.replace("line 7", "seven").replace("\n", "\r\n")})
    assert (files(repo)["a.py"].line_ends_changed, files(repo)["a.py"].added_lines) == (False, [7])


def test_a_checked_out_lfs_file_and_a_new_mode_are_no_change(tmp_path):
    digest = "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824"
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 5\n"
    repo = make_repo(tmp_path, {"a.dat": pointer, "b.dat": pointer, "run": "x"}, {"a.dat": "hello", "b.dat": "other"})
    (repo / "run").chmod(0o755)
    assert statuses(repo) == {"b.dat": "modified"}


def test_odd_names_are_read_and_can_be_stored(tmp_path):
    names = [
        'a "b".py',
        "line\nbreak.py",
        "-rf",
        ":(glob)*",
        "naïve/日本.py",
        "back\\slash",
        os.fsdecode(b"caf\xe9.py"),
    ]
    repo = make_repo(tmp_path / "odd: 'folder'", {name: f"{at}\n" for at, name in enumerate(names)})
    write(repo, {name: f"{at}\nnew\n" for at, name in enumerate(names)})

    change = Change.model_validate_json(read_change(repo, "HEAD").change.model_dump_json())

    assert {file.path: file.added_lines for file in change.files} == {
        name: [2] for name in [*names[:-1], "caf\\xe9.py"]
    }


def test_installed_packages_are_left_out_and_counted_if_committed(tmp_path):
    repo = make_repo(tmp_path, {"a.js": "1\n"})
    commit(repo, {"node_modules/x/index.js": "x\n", "node_modules/x/package.json": "{}"})
    write(repo, {"web/node_modules/y/y.js": "y", "env/pyvenv.cfg": "", "env/bin/python": "", "out/log.json": "{}"})

    change = read_change(repo, "HEAD~1", exclude=[repo / "out"]).change

    assert (change.files, change.commits[0].files, change.generated) == ([], [], {"node_modules": 2})


def test_submodules_count_by_their_commit_and_a_nested_repository_by_its_files(tmp_path):
    library = make_repo(tmp_path / "library", {"lib.py": "1\n"})
    repo = make_repo(tmp_path / "repo", {"a.py": "1\n"})
    git(repo, "submodule", "add", str(library), "vendor")
    commit(repo, {})
    assert statuses(repo) == {}
    git(tmp_path, "clone", "--quiet", "repo", "not-initialised")
    assert statuses(tmp_path / "not-initialised") == {}

    commit(repo / "vendor", {"lib.py": "2\n"})
    make_repo(repo / "web", {"page.js": "1\n"})
    assert {path: file.kind for path, file in files(repo).items()} == {"vendor": "submodule", "web/page.js": "text"}


def test_a_subfolder_is_read_alone(tmp_path):
    repo = make_repo(tmp_path / "repo", {".gitignore": "*.tmp\n", "app/a.py": "1\n", "application/b.py": "1\n"})
    commit(repo, {"application/b.py": "2\n"}, "Elsewhere")
    commit(repo, {"app/a.py": "2\n"}, "Here")
    write(repo, {"app/x.tmp": "", "top.py": ""})

    reading = read_change(repo / "app", "HEAD~2")
    export_base(repo / "app", "HEAD~2", tmp_path / "base")

    assert [file.path for file in reading.change.files] == reading.change.paths == ["a.py"]
    assert [commit.subject for commit in reading.change.commits] == ["Here"]
    assert reading.patch.startswith("diff --git a/a.py b/a.py\n")
    assert [path.name for path in (tmp_path / "base").iterdir()] == ["a.py"]
    assert read_base_file(repo / "app", "HEAD~2", "a.py") == b"1\n"
    assert read_base_file(repo / "app", "HEAD~2", "missing.yaml") is None


def test_linked_worktrees_shallow_clones_and_bare_repositories(tmp_path):
    repo = make_repo(tmp_path / "repo", {"a.py": "1\n"})
    commit(repo, {"a.py": "2\n"})
    git(repo, "worktree", "add", "--quiet", "../linked")
    git(tmp_path, "clone", "--quiet", "--depth=1", repo.as_uri(), "shallow")
    git(tmp_path, "clone", "--quiet", "--bare", "repo", "bare.git")

    for name in ("linked", "shallow"):
        commit(tmp_path / name, {"b.py": "3\n"})
        assert statuses(tmp_path / name, "HEAD~1") == {"b.py": "added"}
    with pytest.raises(InputError, match="shallow clone"):
        read_change(tmp_path / "shallow", "HEAD~2")
    with pytest.raises(InputError, match="bare repository"):
        read_change(tmp_path / "bare.git", "HEAD")
    (file,) = read_commits(tmp_path / "bare.git", "main~1", "main").files
    assert (file.before, file.after) == ("1\n", "2\n")


def test_a_base_that_has_moved_on_is_named_and_dots_give_the_fork_point(tmp_path):
    repo = make_repo(tmp_path, {"a.py": "1\n"})
    commit(repo, {"test_theirs.py": "later\n"})
    git(repo, "checkout", "--quiet", "-b", "work", "HEAD~1")
    commit(repo, {"a.py": "2\n"})

    assert "`--base main...`" in read_change(repo, "main").change.gaps[0].reason
    assert statuses(repo, "main...") == {"a.py": "modified"}


def test_what_cannot_be_compared_is_refused_with_its_cause(tmp_path):
    repo = make_repo(tmp_path / "repo", {"a/a.py": "1\n", "b/b.py": "2\n"})
    git(write(tmp_path / "unborn", {}), "init", "--quiet")
    git(repo, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--quiet", "--filter=blob:none", "--no-checkout", repo.as_uri(), "partial")
    git(tmp_path, "clone", "--quiet", "--sparse", "repo", "sparse")
    write(make_repo(tmp_path / "damaged", {}), {".git/config": "[broken"})
    for folder, ref, cause in [
        (repo, "nope", "`nope` names no commit"),
        (repo, "--output=x", "names no commit"),
        (repo, "HEAD:a/a.py", "names no commit"),
        (tmp_path / "unborn", "HEAD", "has no commit yet"),
        (write(tmp_path / "plain", {}), "HEAD", "not in a git repository"),
        (tmp_path / "missing", "HEAD", "not a folder"),
        (tmp_path / "partial", "HEAD", "partial clone"),
        (tmp_path / "sparse", "HEAD", "sparse checkout"),
        (tmp_path / "damaged", "HEAD", "bad config"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_change(folder, ref)


def test_secrets_are_noted_also_in_a_commit_alone_and_stored_nowhere(tmp_path):
    old, removed = TOKEN[:-3] + "q7Z", TOKEN[:-3] + "m2K"
    repo = make_repo(tmp_path, {"old.py": f'KEY = "{old}"\n', "near.py": f'KEY = "{old}"\n'})
    sha = commit(repo, {"oops.py": f'\nKEY = "{removed}"\n'}, f"Use {removed}")
    commit(repo, {"oops.py": None, "old.py": f'if True:\n    KEY = "{old}"\n', "new.py": f'KEY = "{TOKEN}"\n'})

    reading = read_change(repo, "HEAD~2")

    assert [(one.path, one.line, one.commit) for one in reading.change.secrets] == [
        ("new.py", 1, None),
        ("oops.py", 2, sha),
    ]
    assert TOKEN[:20] not in reading.change.model_dump_json() + reading.patch


def test_a_large_repository_keeps_what_is_related_to_the_change(tmp_path):
    filler = "x = 1\n" * 20_000
    base = {f"{folder}/test_{at}.py": filler for at in range(10) for folder in ("tests", "a_tests")}
    base |= {f"a/module_{at}.py": filler for at in range(12)}
    base |= {"z/tax.py": filler, "z/deep/cart.py": "1\n", "z/deep/ruff.toml": "", "tests/test_tax.py": "import z.tax\n"}
    base |= {"zz/more/test_totals.py": "from z.deep import cart\n" + filler}
    repo = make_repo(tmp_path, base, {"z/deep/cart.py": "2\n", "tests/test_tax.py": None})

    context = read_change(repo, "HEAD").change.context

    assert {"z/tax.py", "zz/more/test_totals.py", "z/deep/ruff.toml"} <= context.keys()
    assert sum(map(len, context.values())) < 3 << 20


def test_a_hunk_from_the_middle_of_a_private_key_is_masked(tmp_path):
    body = [base64.b64encode(random.Random(number).randbytes(48)).decode() for number in range(21)]
    key = "\n".join(["-----BEGIN " + "PRIVATE KEY-----", *body[:20], "-----END PRIVATE KEY-----\n"])
    repo = make_repo(tmp_path, {"server.pem": key}, {"server.pem": key.replace(body[10], body[20])})

    patch = read_change(repo, "HEAD").patch

    assert "PRIVATE KEY" not in patch
    assert patch.count("MASKED_") >= 8
    assert not any(line[8:] in patch for line in body)


def test_the_evidence_of_any_command_is_no_part_of_the_change(tmp_path):
    evidence = ["agent-eval-1", *(f"{kind}-20260101-120000-ab12" for kind in ("comparison", "suite", "validation"))]
    after = {f"results/{name}/index.html": "" for name in [*evidence, "comparison-table"]}

    assert list(statuses(make_repo(tmp_path, {"a.py": ""}, after))) == ["results/comparison-table/index.html"]
