import polars as pl
import pytest

from microsumm.briefing.reach import beyond
from microsumm.geo import find_places


@pytest.mark.parametrize(
    ("first", "second", "leaves_out"),
    [
        ("Boil water notice for Ashby", "Water is safe again in Denton", True),
        ("Evacuation ordered for Oakdale and Riverton", "Order lifted for Oakdale", True),
        ("Route 9 is closed", "Route 12 has reopened", True),
        ("Zone A must leave", "Zone B may return", True),
        ("Castle Bridge is shut", "Midpoint Bridge is open", True),
        ("Order lifted for Oakdale", "Evacuation ordered for Oakdale and Riverton", False),
        ("Highway 70 is closed", "Hwy 70 has reopened", False),
        ("Warning for Upton upon Severn", "Warning lifted for Upton", False),
        ("Curfew in Miami, Florida", "Curfew lifted across Florida", False),
        ("Evacuation ordered for Oakdale", "All orders are lifted", False),
        ("Roads closed on Monday", "Roads open on Tuesday", False),
    ],
)
def test_whether_a_statement_leaves_out_the_place_of_another(first, second, leaves_out):
    texts = pl.Series([first, second])
    assert beyond(texts, find_places(texts))[0, 1] == leaves_out
