"""The measures that games and algorithms declare, as a report shows them."""

import io

import pandas as pd
import pytest
from harness import marathon, table


def test_a_games_own_measures_are_reported_for_each_agent():
    words = ["match", "tetris:max_rounds=20", "beam:level=easy", "random", "--trials", 4]
    assert "Measures of the games" in marathon(*words, "-o", "a.h5", "--workers", 0).stdout
    shown = marathon("report", "a.h5", "--table", "measures", "--format", "csv").stdout
    match = table("a.h5", "matches").loc[0]
    rows = pd.read_csv(io.StringIO(shown))
    assert set(rows.agent) == {"beam", "random"}
    for _, row in rows.iterrows():
        assert row["mean"] == pytest.approx(match[f"{row.measure}_{'ab'[row.agent == 'random']}"])
