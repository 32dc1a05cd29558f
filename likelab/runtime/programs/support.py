"""Whatever this program imports, beyond the library and NumPy, goes into the support pack."""

import numpy as np
import numpy.fft
import numpy.ma
import numpy.polynomial
import numpy.random

print(np.random.default_rng().integers(5, size=3), np.linalg.inv(np.eye(2)), np.median([1, 2]))
