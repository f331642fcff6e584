import pytest

from microsumm.bench.dataset import is_dataset, read_dataset
from microsumm.errors import InputError

POSTS = "Ferry stopped\nClinic reopens, café too\nMill road flooded\n"
ANN, BO = ["Ferry stopped", "Clinic reopens, café too"], ["Mill road flooded"]


def folder_of(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        text = "\n".join(content) if isinstance(content, list) else content
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return root


@pytest.mark.parametrize(
    "names",
    [
        ("flood/posts.txt", "flood/references/ann.txt", "flood/references/bo"),
        ("flood/Posts.TXT", "flood/References/Ann.TXT", "flood/References/Bo.txt"),
        ("flood/tweets.txt", "flood/reference-1.txt", "flood/reference-2.txt"),
        ("flood/posts/part.txt", "flood/reference/ann/s.txt", "flood/reference/bo/s.txt"),
        (
            "unpacked/input_datasets/flood_input_data.txt",
            "unpacked/gold-standard-summaries/a1/a1-flood-summary.txt",
            "unpacked/gold-standard-summaries/a2/a2-flood-summary.txt",
        ),
        ("flood/input.txt", "flood/Test_Summaries/1.txt", "flood/Test_Summaries/2.txt"),
        ("topics/flood.txt.data", "summaries-gold/flood/1.gold", "summaries-gold/flood/2.gold"),
    ],
)
def test_layouts_give_the_same_event(tmp_path, names):
    files = dict(zip(names, (POSTS, ANN, BO), strict=True))
    beside = names[1].rpartition("/")[0]
    litter = [f"{beside}/.DS_Store", f"{beside}/Thumbs.db", f"{names[1]}~", "README", "plots/a.png"]
    (event,) = read_dataset(folder_of(tmp_path, files | dict.fromkeys(litter, "litter")))
    assert (event.name, event.texts, event.length) == ("flood", POSTS.splitlines(), 2)
    assert event.references == (ANN, BO)


def test_a_folder_of_posts_beside_one_of_references(tmp_path):
    files = {"posts/flood.txt": POSTS, "posts/flood-2.txt": POSTS}
    files |= {"references/flood/ann.txt": ANN, "references/bo_Flood_2.txt": BO}
    events = read_dataset(folder_of(tmp_path, files))
    assert {event.name: event.references for event in events} == {"flood": (ANN,), "flood-2": (BO,)}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\r\n\r\n".join(ANN).encode("utf-8-sig")),
        ("a.txt", "\r".join(ANN).encode("utf-16")),
        ("a.txt", "\n".join(ANN).encode("cp1252")),
        ("a.csv", f'id,text\n1,{ANN[0]}\n2,"{ANN[1]}"\n'),
        ("a.csv", f"Chosen by Ann;\n;\nID;Tweet\n1;{ANN[0]}\n;\n2;{ANN[1]}\n"),
        ("a.txt", f"id\ttext\n1\t{ANN[0]}\n2\t{ANN[1]}\n"),
        ("a.json", f'["{ANN[0]}", "{ANN[1]}"]'),
        ("a.jsonl", f'{{"text": "{ANN[0]}"}}\n{{"text": "{ANN[1]}"}}\n'),
    ],
)
def test_a_reference_reads_the_same_however_it_was_saved(tmp_path, name, content):
    (event,) = read_dataset(
        folder_of(tmp_path, {"posts.txt": POSTS, f"references/{name}": content})
    )
    assert event.references == (ANN,)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"b/posts.txt": POSTS}, "b has no reference"),
        ({"b/references/1.txt": ANN}, "named posts"),
        ({"a/posts.csv": POSTS}, "posts.csv, posts.txt"),
        ({"a/references/2.txt": "\n"}, "2.txt is empty"),
        ({"a/references/2.rtf": r"{\rtf1 Ferry stopped}"}, "as plain text"),
    ],
)
def test_a_fault_is_named_and_no_event_is_passed_over(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read_dataset(folder_of(tmp_path, {"a/posts.txt": POSTS, "a/references/1.txt": ANN} | files))


def test_posts_without_references_are_no_data_set(tmp_path):
    assert not is_dataset(folder_of(tmp_path, {"a/posts.txt": POSTS, "b/posts.txt": POSTS}))
    with pytest.raises(InputError, match="no data set"):
        read_dataset(tmp_path)


def test_the_public_sets(shared, dutta):
    assert {e.name: (len(e.texts), *map(len, e.references)) for e in read_dataset(dutta)} == {
        "hagupit": (1461, 41, 41, 41),
        "hblast": (1413, 33, 33, 33),
        "sandyhook": (2080, 36, 36, 37),
        "uflood": (2069, 34, 34, 34),
    }
    (election,) = read_dataset(shared / "data" / "fairsumm")
    assert (len(election.texts), election.length) == (2120, 100)
    assert not any("<||>" in text for text in election.texts)
    assert len(read_dataset(shared / "data" / "opinosis")) == 51
