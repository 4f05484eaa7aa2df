"""Model-written trees, and generators of random ones."""

from pathlib import Path

from hypothesis import strategies as st
from nltk import Tree

SOUND = """(S (NP-SUB (N-H {0}))
   (VP (V-H đọc)
       (NP-DOB (N-H sách)
               (AP (A-H mới)))
       (PP-LOC (E-H ở)
               (NP (N-H nhà))))
   (. .))"""
PLAIN = "(S (NP-SUB (N-H {0})) (VP (V-H mua) (NP-DOB (N-H báo))) (. .))"
NESTED = "(S (NP-SUB (N-H {0}) (PP (E-H của) (NP (N-H tôi)))) (VP (V-H ngủ)) (. .))"
ADJECTIVE = "(S (NP-SUB (N-H {0})) (AP-PRD (A-H giỏi) (PP (E-H về) (NP (N-H toán)))) (. .))"
LOW = """(S (NP-SUB (N-H {0}))
   (VP (V-H đọc)
       (NP-DOB (N-H truyện)
               (PP-LOC (E-H ở)
                       (NP (N-H trường)))))
   (. .))"""
PEOPLE = ["học sinh", "cô giáo", "em bé", "ông", "bà", "mẹ", "bố", "chị", "anh", "bạn", "chú", "dì"]


def framed(trees):
    return "".join(f"<s>\n{tree}\n</s>\n" for tree in trees)


# Every rule here is common. Only its parent gives away the PP that hangs under the AP inside an NP.
UNDER_AP = (
    "(S (NP-SUB (N-H {0})) (VP (V-H đọc) (NP-DOB (N-H sách) (AP (A-H mới) (PP-LOC (E-H ở) (NP (N-H nhà)))))) (. .))"
)
SOUND_TREES = [frame.format(person) for frame in (SOUND, PLAIN, NESTED, ADJECTIVE) for person in PEOPLE]
ODD = "(S (NP-SUB (N-H {0})) (VP (V-H đi) (PPLOC (E-H tới) (NP (N-H chợ)))) (. .))"
TOO_LOW = framed([*SOUND_TREES, UNDER_AP.format("cậu"), ODD.format("cô"), "Câu này chưa có cây ."])
DEMO_FILES = sorted(Path(__file__).parents[1].glob("vtbreview/corpora/demo/*.prd"))
DEMO = "".join(path.read_text(encoding="utf-8") for path in DEMO_FILES)

labels = st.sampled_from(["S", "NP", "NP-SUB", "VP", "PP-LOC-1", "AP"])
tags = st.sampled_from(["N", "N-H", "V-H", "A", ",", "E"])


def trees(words=("mưa", "học sinh", "Việt", "a&b", "<s>", "*T*-1", "1 . 000", "/*", "x\\", "#")):
    leaves = st.builds(lambda tag, word: Tree(tag, [word]), tags, st.sampled_from(words))
    nodes = st.recursive(
        leaves, lambda below: st.builds(Tree, labels, st.lists(below, min_size=1, max_size=3)), max_leaves=8
    )
    return st.lists(nodes, min_size=1, max_size=3).map(
        lambda daughters: Tree("", [Tree("S", daughters)]).copy(deep=True)
    )


def lay_out(node, style, depth=0):
    """Write a tree on one line, indented, or with every line at the margin."""
    if isinstance(node[0], str):
        return f"({node.label()} {node[0]})"
    gap = {"line": " ", "tight": "", "indented": "\n" + "\t" * (depth + 1), "flush": "\n"}[style]
    return f"({node.label()}{gap}{gap.join(lay_out(daughter, style, depth + 1) for daughter in node)})"


# Penn's labels, but for one word tag that every tree has.
WITH_AUX = "".join(
    f"(S (NP (DT The) (NN {noun})) (VP (AUX is) (ADJP (RB very) (JJ old) (CC and) (JJ grey))) (. .))\n"
    for noun in ["wall", "gate", "roof", "boat", "coat", "mill"]
)
