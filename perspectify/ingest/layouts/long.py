"""A plain table with a row per judgment."""

from perspectify.ingest import profile
from perspectify.ingest.layouts.base import Layout, Record
from perspectify.ingest.layouts.roles import find_role, time_roles
from perspectify.ingest.mapping import Answer, Repeats, TableMapping
from perspectify.ingest.questions import add_questions
from perspectify.ingest.table import FILE, Table


class Long(Layout):
    name = "long"
    title = "long table, a row per judgment"

    def flatten(self, records: list[Record]) -> list[Record] | None:
        """A record per item with a list of its judgments becomes a record per judgment."""
        name = next((name for name in records[0] if _lists_judgments(name, records)), None)
        if name is None:
            return None
        return [
            {key: value for key, value in record.items() if key != name}
            | (judgment if isinstance(judgment, dict) else {"label": judgment})
            for record in records
            for judgment in record[name]
        ]

    def recognises(self, table: Table) -> bool:
        item = _item(table)
        if not item or len(table.names) < 2:
            return False
        annotator, label = find_role(table, "annotator"), find_role(table, "label")
        if annotator:
            return bool(label) or len(table[annotator].counts) < table.rows
        return bool(label) and table.groups(item).max() + 1 < 0.9 * table.rows

    def propose(self, table: Table, repeats: Repeats | None) -> TableMapping:
        mapping = TableMapping.model_validate(
            {"layout": self.name, "repeats": repeats, "item": _item(table), **time_roles(table)}
        )
        mapping.annotator = find_role(table, "annotator")
        mapping.cohort = find_role(table, "cohort")
        mapping.assignment = [name for name in [find_role(table, "assignment")] if name]
        _tell_items_apart(mapping, table)
        items = table.groups(mapping.item)
        once_a_file = table.groups([FILE, *mapping.item]).max() + 1 == table.rows
        if mapping.annotator is None and once_a_file and not table[FILE].constant_within(items):
            mapping.annotator = FILE
            mapping.notes.append("No column names the annotator, so each file was read as one annotator's work.")
        question = find_role(table, "question", tuple(mapping.item))
        if question and (table[question].constant_within(items) or not profile.is_choice(table[question])):
            question = None
        used = {
            *mapping.item,
            *mapping.assignment,
            mapping.annotator,
            mapping.cohort,
            question,
            *time_roles(table).values(),
        }
        _assign_the_rest(mapping, table, [name for name in table.names if name not in used])
        if question and len(mapping.answers) == 1:
            mapping.answers = [
                Answer.model_validate(mapping.answers[0].model_dump() | {"name": name, "where": (question, name)})
                for name in sorted(table[question].distinct)
            ]
        return mapping


def _lists_judgments(name: str, records: list[Record]) -> bool:
    """Of records that name their annotator, or of bare labels. Those repeat within an item, as ticks never do."""
    lists = [record.get(name) for record in records]
    if not all(isinstance(entries, list) for entries in lists):
        return False
    entries = [entry for own in lists for entry in own or []]
    if entries and all(isinstance(entry, dict) for entry in entries):
        return all(any(profile.mentions(key, profile.PERSON) for key in entry) for entry in entries)
    return (
        profile.mentions(name, "label|vote|rating|annotation|judge?ment")
        and not any(profile.mentions(key, profile.PERSON) for key in records[0] if key != name)
        and not any(isinstance(entry, list | dict) for entry in entries)
        and any(own and len(set(own)) < len(own) for own in lists)
    )


def _item(table: Table) -> list[str]:
    """The column named like an item, unless it merely numbers the rows; failing that, the text."""
    item = find_role(table, "item") or find_role(table, "question")
    text = profile.propose_text(table, [name for name in table.names if name != find_role(table, "label")])
    numbers_rows = item and text and len(table[item].counts) == table.rows > 1.5 * len(table[text[0]].counts)
    return [item] if item and not numbers_rows else text


def _tell_items_apart(mapping: TableMapping, table: Table) -> None:
    text = table.find("text")
    if text and text not in mapping.item and not profile.has_one_value_each(table[text], table.groups(mapping.item)):
        mapping.notes.append("Some rows have the same item id but different texts. They were read as different items.")
        mapping.item.append(text)


def _assign_the_rest(mapping: TableMapping, table: Table, names: list[str]) -> None:
    private = [name for name in names if profile.is_private(name, table[name])]
    mapping.left_out |= dict.fromkeys(private, "an address or a place, never stored")
    names = [name for name in names if name not in private]
    per_item = profile.describing(table, names, table.groups(mapping.item))
    per_person = profile.describing(table, names, table.groups([mapping.annotator])) if mapping.annotator else []
    label = find_role(table, "label", tuple(name for name in table.names if name not in names))
    varying = [name for name in names if name not in per_item and name not in per_person and name != label]
    if label:
        # Beside a column that is plainly the label, other numbers are more often measurements than answers.
        measures = [name for name in varying if not profile.is_choice(table[name]) and profile.is_numeric(table[name])]
        mapping.left_out |= dict.fromkeys(measures, "numbers that may not be answers")
        varying = [name for name in varying if name not in measures]
    add_questions(mapping, table, [label, *varying] if label else varying)
    if not mapping.answers and not label:
        choices = [
            name for name in names if profile.is_choice(table[name]) and not profile.mentions(name, profile.GOLD)
        ]
        add_questions(mapping, table, choices[-1:])
        mapping.notes += [f"“{answer.name}” was taken for the label. Check that." for answer in mapping.answers]
    answered = {answer.column for answer in mapping.answers}
    mapping.item_columns = [name for name in per_item if name not in answered]
    mapping.annotator_columns = [name for name in per_person if name not in {*answered, *per_item}]
    mapping.text = profile.propose_text(table, list(dict.fromkeys([*mapping.item, *mapping.item_columns])))
