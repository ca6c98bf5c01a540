"""However a file was saved and wherever it lies, it means what the clean one means."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from evaluator.errors import InputError
from tests.properties.files import READERS
from tests.properties.seeding import seeded

each_kind = pytest.mark.parametrize("kind", READERS)
words = st.lists(st.text("aZéüßçÅ€日本語ж😀", min_size=1, max_size=6), min_size=1, max_size=3).map(" ".join)


def saved(factory, kind, content, folder="clean", suffix=".yaml"):
    _, stem, read = READERS[kind]
    file = factory.mktemp(kind) / folder / (stem + (".jsonl" if kind == "log" else suffix))
    file.parent.mkdir()
    file.write_bytes(content)
    return read(file)


@each_kind
@seeded(25)
@example(own="Café", encoding="utf-16", line_end="\r\n", folder="Mes documents (2) [é]", suffix=".yml", end="\n")
@given(
    own=words,
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    folder=words,
    suffix=st.sampled_from([".yaml", ".yml"]),
    end=st.sampled_from(["", "\n", "\n\n  \n"]),
)
def test_it_reads_like_the_clean_file(tmp_path_factory, kind, own, encoding, line_end, folder, suffix, end):
    text = READERS[kind][0].replace("WORDS", own)
    clean = saved(tmp_path_factory, kind, text.encode())
    assert own in repr(clean)
    assert (
        saved(tmp_path_factory, kind, (text.rstrip() + end).replace("\n", line_end).encode(encoding), folder, suffix)
        == clean
    )


@each_kind
@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n\0\0\0", b"PK\3\4\0\0\xff", "{\\rtf1 a}".encode("utf-16")[:-1]])
def test_another_kind_of_file_is_refused_by_name(tmp_path_factory, kind, content):
    with pytest.raises(InputError, match=READERS[kind][1]):
        saved(tmp_path_factory, kind, content)
