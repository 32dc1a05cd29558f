"""Whatever this program reads of matplotlib goes into its first pack."""

import importlib.util
import io

import matplotlib.pyplot as plt

figure, (left, right) = plt.subplots(1, 2, layout="tight")
left.plot([1, 2, 3], label="line")
left.hist([1, 2, 2, 3])
left.boxplot([1, 2, 3, 9])
left.set(title="Title", xlabel=r"$\mu^2$", yscale="log")
left.legend()
right.contour([[1, 2], [3, 5]])
figure.colorbar(right.imshow([[1, 2], [3, 4]]))
for kind in ("png", "svg"):
    figure.savefig(io.BytesIO(), format=kind)
plt.show()
plt.scatter([1, 2], [3, 4])
plt.show()
if importlib.util.find_spec("pandas"):
    importlib.import_module("pandas").DataFrame({"x": [1, 2]}).plot()
    plt.show()
