"""Choose the ranking's weights on three pairs, and score them on the fourth, for each pair in turn."""

import gzip
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import orjson

from benchmarks.quality import PAIRS, PUBLISHED, Score, print_row, score
from detection.ranking import labelling
from detection.scan import scan, suggested
from detection.structure import models, proposals
from detection.treebank.forest import Forest
from detection.treebank.reader import read_forest

# Each constant, with the value that the product has, and then the others that are tried.
CONSTANTS = {
    "detection.ranking.questions.Tags.share": (1.0, 0.5, 2.0),
    "detection.ranking.questions.Labels.share": (1.5, 1.0, 3.0),
    "detection.ranking.slips.CLARITY": (2.0, 1.0, 3.0),
    "detection.ranking.slips.FAMILY_SIZE": (0.5, 0.0, 1.0),
    "detection.detectors.attachment.scoring.STEP": (2.0, 1.0, 3.0),
    "detection.detectors.attachment.scoring.BRACKET_LABEL": (0.5, 0.0, 1.0),
    "detection.detectors.attachment.phrases.SHARE": (0.1, 0.03, 0.3),
}
BUDGET = 0.05


class Trials:
    """Scans of one pair. The models do not depend on the constants, so each is fitted once."""

    def __init__(self, pair: str, folder: Path) -> None:
        self._pair, self._found = PAIRS / pair, folder / "found"
        self._forest = read_forest(gzip.decompress((self._pair / "before.mrg.gz").read_bytes()).decode().splitlines())
        self._fitted: dict[tuple[str, int], Any] = {}

    def score(self, constants: Mapping[str, float]) -> Score:
        with ExitStack() as stack:
            for name, value in constants.items():
                stack.enter_context(patch(name, value))
            stack.enter_context(self._fitting_once())
            self._found.write_bytes(b"\n".join(_records(self._forest)))
        return score(self._pair, self._found)

    @contextmanager
    def _fitting_once(self) -> Iterator[None]:
        def once(fit: Callable[..., Any]) -> Callable[..., Any]:
            def fitted(*arguments: Any) -> Any:
                key = fit.__name__, len(arguments[0]) if fit.__name__ == "predict" else 0  # tags, or phrase labels
                if key not in self._fitted:
                    self._fitted[key] = fit(*arguments)
                return self._fitted[key]

            return fitted

        steps = [(labelling, "predict"), (proposals, "proposals"), (models, "counted"), (models, "gains")]
        with ExitStack() as stack:
            for module, name in steps:
                stack.enter_context(patch.object(module, name, once(getattr(module, name))))
            yield


def _records(forest: Forest) -> Iterator[bytes]:
    findings = scan(forest)[1][: int(2 * BUDGET * len(forest.sizes))]  # a sentence may have several
    for finding, path in zip(findings, forest.paths(np.array([each.node for each in findings])), strict=True):
        tree = int(forest.sentence[finding.node])
        yield orjson.dumps({"tree": tree, "path": path, "suggestion": suggested(forest, finding, path)})


def _merit(scores: list[Score]) -> float:
    """A tenth more hits counts as much as a tenth more structural ones, on any pair."""
    return sum(math.log(each["hits"]) + math.log(each["structural_hits"]) for each in scores)


def left_out(folder: Path) -> None:
    """Each constant is varied alone. The best values on the other pairs are then used together."""
    trials = {pair: Trials(pair, folder) for pair in PUBLISHED}
    as_shipped = {pair: each.score({}) for pair, each in trials.items()}
    results = {(name, values[0]): as_shipped for name, values in CONSTANTS.items()}
    for name, values in CONSTANTS.items():
        for value in values[1:]:
            results[name, value] = {pair: each.score({name: value}) for pair, each in trials.items()}

    def best_without(left: str) -> dict[str, float]:
        merits = {tried: _merit([each[pair] for pair in PUBLISHED if pair != left]) for tried, each in results.items()}
        return {name: max(values, key=lambda value: merits[name, value]) for name, values in CONSTANTS.items()}

    for pair in (*PUBLISHED, "none"):
        print(f"Without {pair}: {list(best_without(pair).values())}", flush=True)
    print_row(
        "`all`, weights chosen without the pair", {pair: trials[pair].score(best_without(pair)) for pair in trials}
    )
