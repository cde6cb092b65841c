from grader.scoring.term import Mark, term_total


def test_a_percentage_is_rounded_as_a_spreadsheet_does():
    assert term_total([Mark("final", 100, 70), Mark("final", 100, 70.5)]).percent == 70.3
