import pytest

from kgctl.web.rendering.years import column_label, wide_periods


@pytest.mark.parametrize(
    ("held", "first", "columns"),
    [
        (dict.fromkeys(range(1990, 2016), 20) | dict.fromkeys(range(2016, 2026), 900), "1990-2015", 11),
        (dict.fromkeys(range(1990, 2026), 900), "1990-2014", 12),
        (dict.fromkeys(range(1990, 2026), 5), "1990-2018", 8),
        ({1963: 1} | dict.fromkeys(range(2016, 2026), 900), "1963-2016", 10),
        ({2020: 1, 2021: 1, None: 3}, "2020", 3),
    ],
)
def test_thin_early_years_share_a_column(held, first, columns):
    periods = wide_periods(held)
    assert (periods[0].span, len(periods)) == (first, columns)
    assert [year for period in periods for year in period.years] == list(held)
    assert all(period.held == period.count(held) for period in periods)


def test_a_columns_label_is_short():
    (period,) = wide_periods({2020: 30_000})
    labels = [column_label(period, {2020: papers}) for papers in (1, 2, 19, 250, 9000)]
    assert labels == ["≈0%", "0.01%", "0.06%", "0.83%", "30%"]
