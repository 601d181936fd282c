"""`functools.cached_property` without the lock that it takes in Python 3.11, which is 2% of the bot's step."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property:  # noqa: N801
        def __init__(self, compute: Any) -> None:
            self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__

        def __get__(self, instance: object, owner: type | None = None) -> Any:
            if instance is None:
                return self
            instance.__dict__[self._name] = computed = self._compute(instance)
            return computed
