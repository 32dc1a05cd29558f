import pytest
from pytest import approx

from pycore.stats import estimators


@pytest.mark.parametrize(("divisor", "mse"), [(4, 5000), (5, 3600), (6, 10_000 / 3)])
def test_the_mse_of_a_variance(divisor, mse):
    report = estimators.assess(
        lambda data: sum((x - sum(data) / 5) ** 2 for x in data) / divisor,
        lambda rng: [rng.gauss(0, 10) for _ in range(5)],
        truth=100,
        seed=1,
    )
    assert abs(report.mse - mse) < 3 * report.mse_error < 0.15 * mse
    assert report.mse == approx(report.bias**2 + report.variance)
