import json
import random
from collections import Counter

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from perspectify import Refusal
from tests.helpers import batch, csv_text, judgments, read_content

LABELS = ["calm", "harsh", "mixed up"]
PEOPLE = ["W0", "W1", "W2"]


@st.composite
def studies(draw):
    """Texts, and for each a label from each of three people. The first three items have every label from everyone."""
    tails = draw(st.lists(st.text("abcé€ ,;\"'\n<=|", max_size=8), min_size=6, max_size=12))
    texts = [f"this is text {n} {tail}." for n, tail in enumerate(tails[: len(tails) // 2 * 2])]
    more = st.lists(st.sampled_from(LABELS), min_size=3, max_size=3)
    return texts, [LABELS[n:] + LABELS[:n] for n in range(3)] + [draw(more) for _ in texts[3:]]


def triples(texts, votes):
    return [(n, text, PEOPLE[w], label) for n, text in enumerate(texts) for w, label in enumerate(votes[n])]


def shown(texts):
    return [{"text": text} for text in texts]


WRITERS = {
    "mturk value": lambda t, v: batch(shown(t), lambda h, w: {"q": v[h][w]}),
    "mturk options": lambda t, v: batch(shown(t), lambda h, w: {f"q.{o}": o == v[h][w] for o in LABELS}),
    "mturk packed": lambda t, v: batch(shown(t), lambda h, w: {"taskAnswers": json.dumps([{"q": v[h][w]}])}),
    "mturk numbered": lambda t, v: batch(
        [{"text1": a, "text2": b} for a, b in zip(t[::2], t[1::2], strict=True)],
        lambda h, w: {f"q{n + 1}": v[2 * h + n][w] for n in (0, 1)},
    ),
    "mturk named": lambda t, v: batch(shown(t), lambda h, w: {f"item-{h}x.label": v[h][w]}),
    "long": lambda t, v: [["item", "text", "worker", "label"], *map(list, triples(t, v))],
    "wide": lambda t, v: [["text", *PEOPLE], *([text, *v[n]] for n, text in enumerate(t))],
    "slots": lambda t, v: [["text", "q.1", "q.2", "q.3"], *([text, *v[n]] for n, text in enumerate(t))],
    "crowdflower": lambda t, v: [["_unit_id", "text", "_worker_id", "q"], *map(list, triples(t, v))],
    "toloka": lambda t, v: [
        ["INPUT:text", "ASSIGNMENT:worker_id", "OUTPUT:q"],
        *(list(row[1:]) for row in triples(t, v)),
    ],
    "label studio csv": lambda t, v: [
        ["id", "text", "annotator", "q", "annotation_id", "lead_time"],
        *([*row, n, 2] for n, row in enumerate(triples(t, v))),
    ],
    "label studio json": lambda t, v: json.dumps(
        [
            {
                "id": n,
                "data": {"text": text},
                "annotations": [
                    {
                        "id": 1,
                        "completed_by": who,
                        "lead_time": 2,
                        "result": [{"from_name": "q", "value": {"choices": [label]}}],
                    }
                    for who, label in zip(PEOPLE, v[n], strict=True)
                ],
            }
            for n, text in enumerate(t)
        ]
    ),
    "prodigy": lambda t, v: "\n".join(
        json.dumps({"text": text, "_input_hash": n, "_annotator_id": who, "accept": [label], "answer": "accept"})
        for n, text, who, label in triples(t, v)
    ),
    "lewidi": lambda t, v: json.dumps(
        {n: {"text": text, "annotators": ",".join(PEOPLE), "annotations": ",".join(v[n])} for n, text in enumerate(t)}
    ),
}


@pytest.mark.parametrize("layout", WRITERS)
@settings(max_examples=12)
@given(studies())
def test_a_study_reads_back_the_same_from_every_layout(layout, study):
    expected = Counter((text, None if layout == "slots" else who, label) for _, text, who, label in triples(*study))
    assert judgments(read_content(WRITERS[layout](*study))) == expected


@pytest.mark.parametrize("layout", ["mturk value", "mturk numbered", "long", "wide", "toloka"])
@settings(max_examples=8)
@given(studies(), st.integers(0, 99))
def test_the_order_of_rows_and_files_changes_nothing(layout, study, seed):
    header, *rows = WRITERS[layout](*study)
    whole = read_content([header, *rows]).fingerprint
    random.Random(seed).shuffle(rows)
    halves = [header, *rows[::2]], [header, *rows[1::2]]
    assert read_content([header, *rows]).fingerprint == whole
    assert read_content(*halves).fingerprint == read_content(*halves[::-1]).fingerprint


VALID = [
    content if isinstance(content, str) else csv_text(content)
    for write in WRITERS.values()
    for content in [write([f"this is text {n}" for n in range(6)], [LABELS, LABELS[::-1]] * 3)]
]
CELLS = st.sampled_from(
    [
        "item",
        "worker",
        "label",
        "text",
        "coder1",
        "coder2",
        "Answer.a",
        "Input.t",
        "seconds",
        "time",
        "1",
        "2,5",
        "",
        "NA",
        "[1]",
        "{}",
        "a b c d",
        "x|y",
        "-",
    ]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | CELLS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            CELLS
            | st.sampled_from(["data", "annotations", "annotators", "result", "answer", "_input_hash", "columns", "0"]),
            inner,
            max_size=4,
        )
    ),
)


@st.composite
def damaged(draw):
    content = draw(st.sampled_from(VALID)).encode()
    start = draw(st.integers(0, len(content)))
    return (
        content[:start]
        + draw(st.binary(max_size=4) | CELLS.map(str.encode))
        + content[start + draw(st.integers(0, 2000)) :]
    )


@settings(max_examples=400)
@given(
    st.binary()
    | damaged()
    | JSON.map(json.dumps)
    | st.integers(1, 5).flatmap(lambda n: st.lists(st.lists(CELLS, min_size=n, max_size=n), min_size=1, max_size=6))
)
@example(b"PK\x03\x04")
@example(b"PAR1")
@example(b"\xd0\xcf\x11\xe0")
def test_any_bytes_give_a_dataset_or_a_refusal(content):
    try:
        outcome = len(read_content(content).judgments) > 0
    except Refusal as refusal:
        outcome = str(refusal).endswith(".")
    assert outcome
