"""NumPy's modules as the reader's code sees them.

A function is wrapped when it is first used. Those that give only floats are never wrapped.
"""

import builtins
import sys
from functools import cache, partial, update_wrapper
from types import ModuleType
from typing import Any

from pycore.running.integers.calls import (
    DESKTOP_TYPES,
    Function,
    Wrapper,
    calculating,
    drawing_integers,
    making,
    making_arrays,
    np,
    taking_32_bits,
    totalling,
    widened,
)


def _each(names: str, wrapper: Any, **settings: int) -> dict[str, Wrapper]:
    return dict.fromkeys(names.split(), partial(wrapper, **settings))


FUNCTIONS = {
    "array": making_arrays,
    **_each(
        """asarray asanyarray ascontiguousarray asfortranarray asmatrix astype empty
        empty_like frombuffer fromfile fromiter fromstring genfromtxt identity indices issubdtype
        loadtxt ones ones_like require zeros zeros_like""",
        making,
        dtype_at=1,
    ),
    **_each("full full_like masked_array", making, dtype_at=2),
    **_each("arange eye tri", making, dtype_at=3),
    **_each(
        """amax amin append apply_along_axis argmax argmin argpartition argsort argwhere around
        array_split atleast_1d atleast_2d atleast_3d bincount block bmat broadcast_arrays choose
        clip column_stack compress concat concatenate copy count_nonzero delete diag diag_indices
        diagflat diagonal digitize dstack expand_dims extract flatnonzero flip fliplr flipud
        fromfunction histogram hsplit hstack insert intersect1d ix_ lexsort linspace matrix_rank
        max meshgrid min minmax multi_dot nan_to_num nanargmax nanargmin nanmax nanmin nonzero pad
        partition piecewise ravel ravel_multi_index repeat reshape resize roll rot90 round
        searchsorted select setdiff1d setxor1d sort split squeeze stack take take_along_axis tile
        top_k transpose tril tril_indices tril_indices_from triu triu_indices triu_indices_from
        union1d unique unique_all unique_counts unique_inverse unique_values unravel_index vsplit
        vstack""",
        making,
    ),
    **_each("diff ediff1d matrix_power polyder ptp vander", calculating, stop=1),
    **_each(
        """convolve correlate cross dot inner kron outer polyadd polymul polysub polyval tensordot
        trapezoid vdot""",
        calculating,
    ),
    **_each("where", calculating, start=1, stop=3),
    **_each("einsum", calculating, start=1, stop=32),
    **_each(
        """cumprod cumsum cumulative_prod cumulative_sum nancumprod nancumsum nanprod nansum prod
        sum""",
        totalling,
    ),
    **_each("trace", totalling, dtype_at=4),
}

DRAWS: dict[str, Wrapper] = {
    **_each(
        """choice geometric hypergeometric logseries multinomial negative_binomial permutation
        permuted poisson zipf""",
        making,
    ),
    "binomial": lambda binomial: making(taking_32_bits(binomial)),
    "randint": drawing_integers,
}

VIEWED = {
    "numpy": FUNCTIONS,
    "numpy.linalg": FUNCTIONS,
    "numpy.ma": FUNCTIONS,
    "numpy.random": DRAWS,
    "pylab": FUNCTIONS | DRAWS,
    "pycore.prelude": {},
}


def import_view(*args: Any, **options: Any) -> ModuleType:
    """Stand in for ``__import__``."""
    return view(builtins.__import__(*args, **options))


def view(module: ModuleType) -> ModuleType:
    """Return the reader's view of *module*, which for most modules is the module itself."""
    name = getattr(module, "__name__", None)
    return _view_of(name) if name in VIEWED else module


@cache
def _view_of(module_name: str) -> ModuleType:
    plain, seen = sys.modules[module_name], ModuleType(module_name)

    def look_up(name: str) -> Any:
        vars(seen)[name] = _seen_as(getattr(plain, name), name, VIEWED[module_name])
        return vars(seen)[name]

    vars(seen).update(
        {name: value for name, value in vars(plain).items() if name.startswith("__")},
        __getattr__=look_up,
        __dir__=partial(dir, plain),
    )
    return seen


def _seen_as(value: Any, name: str, wrappers: dict[str, Wrapper]) -> Any:
    if isinstance(value, ModuleType):
        return view(value)
    if isinstance(value, np.ufunc):
        return _ufunc(value) if any(loop.endswith("q") for loop in value.types) else value
    if isinstance(value, type):
        return vectorize if value is np.vectorize else DESKTOP_TYPES.get(name, value)
    if name in ("c_", "mgrid", "ogrid", "r_"):
        return _Indexed(value)
    return update_wrapper(wrappers[name](value), value) if name in wrappers else value


@cache
def _ufunc(ufunc: Any) -> Function:
    """Wrap an elementwise function that can give integers, with its methods."""
    wrapped = update_wrapper(calculating(ufunc, stop=ufunc.nin), ufunc)
    vars(wrapped).update({name: getattr(ufunc, name) for name in dir(ufunc) if name[0] != "_"})
    is_total = ufunc in (np.add, np.multiply)
    reducing: Wrapper = totalling if is_total else partial(calculating, stop=1)
    reduceat = taking_32_bits(ufunc.reduceat, start=1)
    vars(wrapped).update(
        outer=calculating(ufunc.outer),
        reduce=reducing(ufunc.reduce),
        accumulate=reducing(ufunc.accumulate),
        reduceat=totalling(reduceat, dtype_at=3) if is_total else reducing(reduceat),
    )
    return wrapped


class _Indexed:
    """Wraps mgrid and its kin, which make arrays when they are indexed."""

    def __init__(self, plain: Any) -> None:
        self.make, self.__doc__ = making(plain.__getitem__), plain.__doc__

    def __getitem__(self, key: Any) -> Any:
        return self.make(key)


class vectorize(np.vectorize):  # type: ignore[misc]
    __doc__ = np.vectorize.__doc__

    def _get_ufunc_and_otypes(self, func: Function, args: Any) -> tuple[Any, str]:
        ufunc, types = super()._get_ufunc_and_otypes(func, [widened(arg) for arg in args])
        return ufunc, "".join("q" if code == "l" else code for code in types)
