from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

SUBJECTS = {
    "battery life": "charge drains hours charger plug overnight power lasts",
    "screen glare": "sunlight bright display pixels dim outdoors reflection contrast",
    "customer service": "refund agent phone waiting rude warranty email replacement",
    "shipping delay": "parcel courier tracking arrived late warehouse box weeks",
}
START = datetime(2026, 3, 1, tzinfo=UTC)


@pytest.fixture(scope="session")
def reviews():
    """Makes posts on four subjects, and chatter. Shipping is rising and screens are falling."""

    def make(sizes=(120, 80, 50, 30), chatter=20, seed=0):
        rng = np.random.default_rng(seed)

        def rare_words(count):
            return ["".join(rng.choice(list("bdfgklmnprtvz"), 7)) for _ in range(count)]

        posts = []
        for (subject, words), size in zip(SUBJECTS.items(), sizes, strict=False):
            for number in range(size):
                own = " and ".join(rng.choice(words.split(), 3, replace=False))
                days = {"shipping delay": (6, 9), "screen glare": (0, 5)}.get(subject)
                posts.append(
                    {
                        "text": f"The {subject} is {own}, {' '.join(rare_words(2))}",
                        "time": START
                        + timedelta(days=rng.uniform(*days) if days else 9 * number / size),
                        "author": f"fan{number % 2}" if subject == "battery life" else f"u{number}",
                        "shop": "north" if subject == "customer service" or number % 2 else "south",
                        "subject": subject,
                    }
                )
        posts += [
            {"text": " ".join(rare_words(6)), "time": START, "shop": "south", "subject": "none"}
            for _ in range(chatter)
        ]
        return [posts[row] for row in rng.permutation(len(posts))]

    return make
