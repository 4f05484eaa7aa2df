"""Drive the application's learning code through the `--replay` protocol of the shared scorer."""

import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from detection.ranking import families
from detection.ranking.learning import next_up
from detection.scan import scan, suggested
from detection.treebank.alignment import Alignment
from detection.treebank.difference import Difference
from detection.treebank.reader import read_forest

ROUND = 10  # verdicts between two reorderings


def main() -> None:
    texts = Path(sys.argv[-1]).read_text(encoding="utf-8").rstrip("\n").split("\n")
    forest = read_forest(texts)
    findings = scan(forest, with_reserve=True)[1]
    suspects = families.read(finding.features or b"" for finding in findings)
    nodes, reserve = np.array([each.node for each in findings]), np.array([each.reserve for each in findings])
    instructive = families.is_instructive(suspects)
    in_sentence = defaultdict(list)
    for i, sentence in enumerate(forest.sentence[nodes].tolist()):
        in_sentence[sentence].append(i)

    waiting, lessons = np.ones(len(findings), bool), dict[int, bool]()
    while chosen := next_up(
        suspects, np.array(list(lessons), int), np.array(list(lessons.values()), bool), waiting, reserve, ROUND
    ):
        for i in chosen:
            if not waiting[i]:
                continue
            sentence, path = int(forest.sentence[nodes[i]]), forest.path(nodes[i])
            print(
                json.dumps({"tree": sentence, "path": path, "suggestion": suggested(forest, findings[i], path)}),
                flush=True,
            )
            if not (line := sys.stdin.readline()):
                return
            answer, mates = json.loads(line), in_sentence[sentence]
            waiting[mates] = False
            if answer["error"]:  # as in the application, a correction also says which other suspects were right
                kept = Alignment(Difference(read_forest([texts[sentence], answer["tree"]]), 0, 1)).keeps_its_rule
                mates = [mate for mate in mates if instructive[mate]]
                lessons |= {m: not kept(key) for m, key in zip(mates, forest.keys(nodes[mates]), strict=True)}
            lessons[i] = answer["error"]


if __name__ == "__main__":
    main()
