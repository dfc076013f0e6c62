import pytest
from hypothesis import given
from hypothesis import strategies as st

from touchline.analysis.clock import format_time, parse_time
from touchline.core.errors import InputError


def test_times_as_people_write_them():
    times = ["83.5", "83,5 s", "1:23.5", "00:01:23,500", "90:00", "1:30:00"]
    assert list(map(parse_time, times)) == [83.5] * 4 + [5400] * 2
    for text in ("", "nan", "1:2:3:4", "1:60:00", "1:100", "12.30.5"):
        with pytest.raises(InputError, match="not a time"):
            parse_time(text)


@given(st.floats(0, 20_000))
def test_a_printed_time_reads_back(seconds):
    assert parse_time(format_time(seconds)) == pytest.approx(seconds, abs=0.00051)
