"""Whatever this program reads of SciPy goes into its first pack."""

from scipy import integrate, optimize, special, stats  # type: ignore[import-untyped]

sample = stats.norm(0, 1).rvs(20, random_state=1)
print(stats.ttest_1samp(sample, 0), stats.linregress(sample, sample**2), stats.binom.pmf(1, 3, 0.5))
print(stats.gaussian_kde(sample)(0), special.expit(1), integrate.quad(abs, 0, 1))
print(optimize.minimize(lambda x: (x[0] - 1) ** 2, [0]))
