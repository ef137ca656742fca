from itertools import islice

import pytest

from judge.text import scans
from judge.text.scans import Scan

TEXT = "We bought 12 desks, 40 chairs and 7 lamps for 3,500 EUR."


def test_readers_that_take_turns_each_get_every_number():
    scan = Scan(TEXT, "en")
    first, second = scan.each_number(), scan.each_number()
    taken = list(islice(first, 2))
    assert list(second) == [*taken, *first] == Scan(TEXT, "en").numbers
    assert len(scan.numbers) == 4


def test_a_reading_that_ran_out_of_memory_is_not_taken_for_finished(monkeypatch):
    whole, find_numbers = Scan(TEXT, "en").numbers, scans.find_numbers

    def fails_after_two(*arguments):
        yield from islice(find_numbers(*arguments), 2)
        raise MemoryError

    scan = Scan(TEXT, "en")
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(scans, "find_numbers", fails_after_two)
        list(scan.each_number())
    assert scan.numbers == whole
