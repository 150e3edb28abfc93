"""The stand-ins beside the real headers, name by name."""

import audit


def test_the_docs_list_exactly_the_names_that_are_lacking():
    assert audit.as_text(audit.gaps()) == audit.PAGE.read_text().partition(audit.LISTS)[2]
