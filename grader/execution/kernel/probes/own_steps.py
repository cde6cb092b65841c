"""Records preparation that the notebook does without an estimator: statistics of its data, and picking a best score."""

import itertools
from typing import Any

from grader.execution.kernel.probes.recorder import Recorder
from grader.execution.kernel.provenance.call_sites import source_line
from grader.execution.kernel.provenance.rows import length
from grader.execution.kernel.provenance.sources import RESULTS, Provenance, Source, has, only
from grader.execution.kernel.provenance.tracer import Unit

_STATISTICS = frozenset({"mean", "median", "std", "min", "max", "nanmean", "nanmedian"})
_PICKS_THE_BEST = frozenset({"max", "argmax", "idxmax", "min", "argmin", "idxmin"})
_FEWEST_TRIED = 3
_MOST_STATISTICS = 500


class OwnStepsProbe:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self._statistics = itertools.count()

    def install(self) -> None:
        self.recorder.tracer.after_call.append(self._call)

    def _call(self, unit: Unit, result: Provenance) -> None:
        site = unit.site
        if site.name not in _STATISTICS | _PICKS_THE_BEST:
            return
        line: Any = source_line(site.filename, site.line)
        tried = {source.key for _, given in unit.inputs for source in only(given.sources, "prediction")}
        if site.name in _PICKS_THE_BEST and len(tried) >= _FEWEST_TRIED:
            self.recorder.selection(tried, line)
        data = next((given for value, given in unit.inputs if length(value) and given.rows is not None), None)
        is_of_data = data is not None and site.name in _STATISTICS and not has(data.sources, *RESULTS)
        if data and is_of_data and next(self._statistics) < _MOST_STATISTICS:
            step = Source("step", self.recorder.statistic(f"{site.name}()", data.rows, line))
            result.sources |= {step}
            result.columns = result.columns and [column | {step} for column in result.columns]
