from kg.text.wording import counted


def test_counted():
    assert [counted(count, "paper") for count in (0, 1, 1200)] == ["0 papers", "1 paper", "1,200 papers"]
