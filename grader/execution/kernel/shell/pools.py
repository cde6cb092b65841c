"""Process pools that do their work at once, in the notebook's own process, where the probes see it."""

import concurrent.futures
import itertools
import multiprocessing.pool
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

Function = Callable[..., Any]


def install() -> None:
    vars(multiprocessing.pool).update(Pool=_Pool, ThreadPool=_Pool)
    vars(concurrent.futures).update(ProcessPoolExecutor=_Executor)


class _Result(concurrent.futures.Future[Any]):
    """Both a future and what a pool's `_async` methods return."""

    def __init__(self, work: Callable[[], Any], callback: Function | None = None) -> None:
        super().__init__()
        try:
            self.set_result(work())
        except Exception as error:
            self.set_exception(error)
        if callback and self.successful():
            callback(self.result())

    def get(self, timeout: float | None = None) -> Any:
        return self.result()

    def wait(self, timeout: float | None = None) -> None:
        pass

    def ready(self) -> bool:
        return True

    def successful(self) -> bool:
        return self.exception() is None


class _Executor(concurrent.futures.Executor):
    def __init__(self, *args: Any, initializer: Function | None = None, initargs: Any = (), **options: Any) -> None:
        if initializer:
            initializer(*initargs)

    def submit(self, function: Function, /, *args: Any, **options: Any) -> _Result:
        return _Result(lambda: function(*args, **options))


class _Pool:
    def __init__(
        self, processes: object = None, initializer: Function | None = None, initargs: Any = (), *_: Any, **__: Any
    ) -> None:
        if initializer:
            initializer(*initargs)

    def apply(self, func: Function, args: Any = (), kwds: Any = None) -> Any:
        return func(*args, **(kwds or {}))

    def imap(self, func: Function, iterable: Iterable[Any], chunksize: object = None) -> Iterator[Any]:
        return iter(self.map(func, iterable))

    imap_unordered = imap

    def map(self, func: Function, iterable: Iterable[Any], chunksize: object = None) -> list[Any]:
        return [func(item) for item in iterable]

    def starmap(self, func: Function, iterable: Iterable[Any], chunksize: object = None) -> list[Any]:
        return list(itertools.starmap(func, iterable))

    def apply_async(self, func: Function, args: Any = (), kwds: Any = None, callback: Any = None, **_: Any) -> _Result:
        return _Result(lambda: self.apply(func, args, kwds), callback)

    def map_async(self, func: Function, iterable: Any, chunksize: Any = None, callback: Any = None) -> _Result:
        return _Result(lambda: self.map(func, iterable), callback)

    def starmap_async(self, func: Function, iterable: Any, chunksize: Any = None, callback: Any = None) -> _Result:
        return _Result(lambda: self.starmap(func, iterable), callback)

    def close(self, *exception: object) -> None:
        pass

    join = terminate = __exit__ = close

    def __enter__(self) -> Self:
        return self
