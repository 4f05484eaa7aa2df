"""A project's own guidelines, each a saved search."""

from detection.findings import Finding, Flag
from detection.messages import Message, _
from detection.treebank.search.index import Index

REASON = _("This breaks the project's check “{name}”, which matches {times} in the corpus.")


def find(index: Index, name: str, kind: str, query: str) -> list[Finding]:
    nodes = dict.fromkeys(index.search(kind, query).tolist())
    flag = Flag("check", f"{name}: {query}")
    reason = Message(REASON, {"name": name, "times": len(nodes)}, {"times": (kind, query)})
    return [Finding(node, 0, flag, reason) for node in nodes]
