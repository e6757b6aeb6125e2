"""Files, read and sorted into batches that share a layout and columns, with a proposed mapping for each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from perspectify.errors import Refusal, listing
from perspectify.ingest.files import read_table
from perspectify.ingest.layouts import LAYOUTS
from perspectify.ingest.layouts.base import Layout
from perspectify.ingest.mapping import Mapping, Repeats, TableMapping
from perspectify.ingest.source import Source, cohort_from_name
from perspectify.ingest.stacking import stack
from perspectify.ingest.table import FILE, Column, Table


@dataclass(frozen=True)
class Batch:
    """Files with the same columns, as one table. `layout` is None when no layout recognises it."""

    files: dict[str, Table]
    table: Table
    layout: Layout | None

    def propose(self) -> TableMapping:
        repeats, notes = self.layout.find_repeats(self.table) if self.layout else (None, [])
        mapping = (self.layout or LAYOUTS[-1]).propose(stack(self.table, repeats).table, repeats)
        mapping.notes[:0] = notes
        return mapping

    def propose_with(self, repeats: Repeats | None) -> TableMapping:
        """The proposal once the analyst has said which columns repeat."""
        layout = self.layout
        if layout is None or layout.name in ("long", "wide"):
            wanted = "wide" if repeats and repeats.of in ("annotators", "votes") else "long"
            layout = next(layout for layout in LAYOUTS if layout.name == wanted)
        return layout.propose(stack(self.table, repeats).table, repeats).model_copy(update={"repeats": repeats})


@dataclass(frozen=True)
class Intake:
    """`cohorts` maps each file's name to its cohort, in the order in which the cohorts are compared."""

    batches: list[Batch]
    second_tables: dict[str, Table]
    cohorts: dict[str, str]
    notes: list[str]

    def propose(self) -> Mapping:
        return Mapping(tables=[batch.propose() for batch in self.batches])


def take_in(sources: Sequence[Source], second_tables: Sequence[Source] = ()) -> Intake:
    if not sources:
        raise Refusal("Name at least one file with annotations.")
    sources, notes = _each_once(sources)
    by_columns: dict[tuple[str, ...], dict[str, Table]] = defaultdict(dict)
    for source in sources:
        table = read_table(source)
        layout = next((layout for layout in LAYOUTS[:-2] if layout.recognises(table)), None)
        table = layout.unpack(table) if layout else table
        by_columns[tuple(sorted(table.names))][source.name] = table
        notes += [f"“{source.name}”: {note}" for note in table.notes]
    batches = [_batch(files) for _, files in sorted(by_columns.items())]
    seconds = {source.name: read_table(source) for source in second_tables}
    if any(batch.layout for batch in batches):
        # Beside annotations, a table without any is one that describes their items or annotators.
        seconds |= {name: table for batch in batches if not batch.layout for name, table in batch.files.items()}
        batches = [batch for batch in batches if batch.layout]
    return Intake(batches, seconds, _cohorts([source for source in sources if source.name not in seconds]), notes)


def _each_once(sources: Sequence[Source]) -> tuple[list[Source], list[str]]:
    kept: list[Source] = []
    notes = []
    for source in sources:
        if twin := next((other for other in kept if other.same_content(source)), None):
            if source.cohort and twin.cohort and source.cohort != twin.cohort:
                raise Refusal(
                    f"“{source.name}” and “{twin.name}” are the same file, given as the cohorts "
                    f"{listing([source.cohort, twin.cohort])}. Give each cohort its own file."
                )
            notes.append(f"“{source.name}” is the same file as “{twin.name}” and counts once.")
        else:
            namesakes = sum(other.name.partition(" #")[0] == source.name.partition(" #")[0] for other in kept)
            kept.append(replace(source, name=f"{source.name} #{namesakes + 1}") if namesakes else source)
    return kept, notes


def _batch(files: dict[str, Table]) -> Batch:
    files = dict(sorted(files.items()))
    tables = list(files.values())
    columns = {name: Column.concat([table[name] for table in tables]) for name in tables[0].names}
    columns[FILE] = Column.concat([Column.constant(name, table.rows) for name, table in files.items()])
    table = Table(columns, sum(table.rows for table in tables))
    return Batch(files, table, next((layout for layout in LAYOUTS if layout.recognises(table)), None))


def _cohorts(sources: list[Source]) -> dict[str, str]:
    """Named cohorts keep their order. Proposed ones are sorted, so that the order of the files does not matter."""
    named = {source.name: source.cohort.strip() for source in sources if source.cohort is not None}
    proposed = {source.name: cohort_from_name(source.name) for source in sources if source.cohort is None}
    return named | dict(sorted(proposed.items(), key=lambda entry: (not entry[1], entry[1], entry[0])))
