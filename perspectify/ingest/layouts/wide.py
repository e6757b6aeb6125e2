"""A plain table with a row per item, and a column per annotator or per numbered vote."""

import re

from perspectify.errors import listing
from perspectify.ingest import profile
from perspectify.ingest.layouts.base import Layout
from perspectify.ingest.layouts.roles import find_role, time_roles
from perspectify.ingest.mapping import Repeats, TableMapping
from perspectify.ingest.questions import add_questions
from perspectify.ingest.stacking import numbered_groups, stem
from perspectify.ingest.table import FILE, SLOT, Table

_PERSON_BEFORE_SLOT = re.compile(rf"(?i)(?:(?:{profile.PERSON}|expert|annot|\bann)[ _.#-]*|^[arcwj])\{{\}}")
_NOT_A_PERSON = f"{profile.GOLD}|majority|final|consensus|mean|median|aggregate|agreement|adjudicated|outcome|target"


class Wide(Layout):
    name = "wide"
    title = "wide table, a row per item"

    def recognises(self, table: Table) -> bool:
        return find_role(table, "annotator") is None and self.find_repeats(table)[0] is not None

    def find_repeats(self, table: Table) -> tuple[Repeats | None, list[str]]:
        groups = numbered_groups(table.names, letters=True)
        votes = {p: slots for p, slots in groups.items() if profile.share_labels([table[n] for n in slots.values()])}
        people = [pattern for pattern in votes if _PERSON_BEFORE_SLOT.search(pattern)]
        # `worker1` beside `label1` holds who gave that label.
        holds_ids = [p for p in groups if _PERSON_BEFORE_SLOT.search(p) and _holds_ids(table, p, groups, votes)]
        if people and not holds_ids:
            return Repeats(of="annotators", patterns=people), []
        slots = [pattern for pattern, group in votes.items() if {"0", "1", "a", "A"} & group.keys()]
        item = find_role(table, "item")
        if item and table.groups([FILE, item]).max() + 1 < 0.6 * table.rows and not people:
            return None, []
        if slots:
            timing = [
                p
                for p, group in groups.items()
                if p not in slots and _is_timing(p) and group.keys() <= votes[slots[0]].keys()
            ]
            patterns = list(dict.fromkeys(slots + holds_ids + timing))
            note = (
                "The numbered columns were read as votes by unnamed people. If each column is one person, say so in the"
                " mapping."
            )
            return Repeats(of="votes", patterns=patterns), [] if holds_ids else [note]
        if names := _named_people(table):
            note = f"The columns {listing(names)} were read as annotators. If that is wrong, correct the mapping."
            return Repeats(of="annotators", patterns=["{}"], only=names), [note]
        return None, []

    def propose(self, table: Table, repeats: Repeats | None) -> TableMapping:
        stacked = [name for name in table.names if name in _stacked_names(repeats)]
        shared = [name for name in table.names if name not in stacked]
        per_vote = Table({name: table[name] for name in stacked}, table.rows)
        times = time_roles(per_vote)
        mapping = TableMapping.model_validate({"layout": self.name, "repeats": repeats, **times})
        mapping.annotator = SLOT if repeats and repeats.of == "annotators" else None
        if mapping.annotator is None and len(stacked) > 1:
            mapping.annotator = find_role(per_vote, "annotator")
        mapping.each_row_is_an_item = True
        mapping.item_columns = [name for name in shared if not profile.is_private(name, table[name], places=False)]
        mapping.text = profile.propose_text(table, shared)
        item = find_role(table, "item", tuple(stacked))
        mapping.item = list(dict.fromkeys([item, *mapping.text] if item else mapping.text))
        add_questions(mapping, table, [name for name in stacked if name not in {*times.values(), mapping.annotator}])
        for answer in mapping.answers:
            rest = re.sub(rf"(?i)[ _.-]*(?:{profile.PERSON})s?(?![a-z])[ _.-]*", " ", answer.name).strip()
            answer.name = rest or answer.name
        return mapping


def _stacked_names(repeats: Repeats | None) -> set[str]:
    return {name for pattern in (repeats.patterns if repeats else []) for name in (pattern, stem(pattern))}


def _is_timing(pattern: str) -> bool:
    return profile.mentions(pattern, "time|worktime|throughput|second|duration")


def _holds_ids(table: Table, pattern: str, groups: dict[str, dict[str, str]], votes: dict[str, dict[str, str]]) -> bool:
    """Nobody fills two slots of one row, whereas labels often coincide."""
    others = [p for p in votes if p != pattern and votes[p].keys() == groups[pattern].keys() and not _is_timing(p)]
    first, second = (table[name] for name in list(groups[pattern].values())[:2])
    return bool(others) and not ((first.cells() == second.cells()) & first.filled).any()


def _named_people(table: Table) -> list[str]:
    """The most columns that draw on the same labels, such as `Ana`, `Ben` and `Cai`."""
    candidates = [
        name
        for name in table.names
        if profile.is_choice(table[name])
        and not profile.names_an_id(name)
        and not profile.mentions(name, _NOT_A_PERSON)
        and name != find_role(table, "item")
        and table[name].counts.max() > 1
    ]
    labels = {name: profile.given_labels(table[name]) for name in candidates}
    alike = (
        [other for other in candidates if 2 * len(labels[name] & labels[other]) > len(labels[name] | labels[other])]
        for name in candidates[:50]
    )
    largest = max(alike, key=len, default=[])
    # Someone who gave one label throughout resembles nobody, but is an annotator all the same.
    scale = set().union(*(labels[name] for name in largest))
    return [name for name in candidates if name in largest or labels[name] <= scale] if len(largest) > 1 else []
