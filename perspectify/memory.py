"""Results that live exactly as long as the data that they were computed from."""

import functools
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

Owner = TypeVar("Owner")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")
_KEPT = 8
_ABSENT: Any = object()


def remembered(
    function: Callable[Concatenate[Owner, Arguments], Result],
) -> Callable[Concatenate[Owner, Arguments], Result]:
    """Keep a function's last few results on its first argument, which must not change. Callers share them."""
    slot = f"_remembered {function.__module__}.{function.__qualname__}"

    @functools.wraps(function)
    def wrapper(owner: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        results: dict[Any, Result] = vars(owner).setdefault(slot, {})
        key = (args, tuple(kwargs.items()))
        result = results.get(key, _ABSENT)
        if result is _ABSENT:
            result = results[key] = function(owner, *args, **kwargs)
            for old in list(results)[:-_KEPT]:
                results.pop(old, None)
        return result

    return wrapper
