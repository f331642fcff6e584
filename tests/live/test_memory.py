import gc

import microsumm
from microsumm.corpus import Corpus


def test_an_update_frees_the_posts_of_those_before_it(tmp_path):
    def corpora_after(update):
        with (tmp_path / "posts.txt").open("a") as file:
            file.write(f"Harbury flood: shelter {update} is open at the school\n")
        list(microsumm.watch(tmp_path / "posts.txt", tmp_path / "event.db", once=True))
        return sum(type(thing) is Corpus for thing in gc.get_objects())

    gc.disable()
    try:
        counts = [corpora_after(update) for update in range(6)]
    finally:
        gc.enable()
    assert counts[-1] <= counts[2]
