import pytest

import microsumm

REPORTS = [
    "Wildfire in California has destroyed most of the homes in Paradise",
    "RT @desk: Wildfire in California has destroyed most of the homes in Paradise",
    "🔥🔥 Shelters are open in Chico for evacuees, who need blankets and water",
    "Evacuation order for all residents in Magalia, leave now",
    "Fire crews have found 23 people dead in Paradise, says the sheriff",
    "The fire has closed the road at Tarnwick Bridge",
    "Fire destroys dozens of homes in Malibu, thousands are evacuated",
    "Flooding in Bangladesh has damaged many roads",
    "Thinking of everyone who lost a home #ParadiseFire",
    '=HYPERLINK("x") <script>alert(1)</script> "mentions": null \x1b[2J fire damage in Oroville',
]


@pytest.fixture(scope="session")
def reports():
    return REPORTS


@pytest.fixture(scope="session")
def prepared():
    """The author's own position and home are in the input, and must be in no output."""
    own = {"lat": 12.345, "lon": 54.321, "location": "Timbuktu"}
    return microsumm.prepare(
        [
            {"text": text, "time": f"2026-03-10T{hour:02}:00:00Z", **own}
            for hour, text in enumerate(REPORTS)
        ]
    )


@pytest.fixture(scope="session")
def result(prepared):
    return prepared.places()
