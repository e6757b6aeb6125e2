"""The names that people usually give to the columns of their own tables."""

import re

from perspectify.ingest import profile
from perspectify.ingest.table import Table

_ID = "(?: ?(?:ids?|names?|no|nr|number|code|key))?"
_THING = (
    "item|task|unit|text|sentence|tweet|post|doc|document|example|instance|sample|message|comment|image|pair|hit|orig"
)
# For each role, patterns over a name's words, best first.
_PATTERNS = {
    "annotator": (
        f"(?:amt |mturk )?(?:{profile.PERSON.replace('|user', '')}|performer){_ID}",
        f"(?:user|subject|person){_ID}",
    ),
    "item": (
        f"(?:item|task|unit){_ID}",
        f"(?:{_THING}) ?(?:ids?|no|nr|number|key)",
        "ids?|uid|uuid|index|idx",
        f"(?:{_THING}|stimulus|object)",
    ),
    "label": (
        "(?:.* )?(?:label|response|answer|rating|annotation|judge?ment|vote|choice)s?",
        "score|class|category|value|code",
    ),
    "question": ("question(?: name)?|dimension|criterion|aspect|attribute",),
    "cohort": ("cohort", "(?:worker|annotator|rater) ?(?:type|group)|qualification|pool"),
    "assignment": ("(?:amt )?(?:assignment|annotation) ?ids?|assignment",),
    "seconds": (
        "(?:.* )?(?:seconds?|secs?)|(?:work|lead|response) ?time(?: s)?|duration(?: s)?|time (?:spent|taken|s)|rt",
    ),
    "started": ("start(?:ed)?(?: ?(?:time|at))?|accept(?:ed)? ?(?:time|at)",),
    "submitted": ("(?:submit(?:ted)?|end(?:ed)?|finish(?:ed)?|created)(?: ?(?:time|at))?|timestamp|datetime",),
    "throughput": ("throughput",),
    "reward": ("reward|pay|payment",),
}


def find_role(table: Table, role: str, taken: tuple[str | None, ...] = ()) -> str | None:
    free = [name for name in table.names if name not in taken and not re.search(r"\d", name)]
    for pattern in _PATTERNS[role]:
        for name in free:
            if re.fullmatch(pattern, " ".join(profile.words(name))) and not profile.mentions(name, profile.GOLD):
                return name
    return None


def time_roles(table: Table) -> dict[str, str | None]:
    roles = {role: find_role(table, role) for role in ("seconds", "started", "submitted", "throughput", "reward")}
    if (time := table.find("time")) and len(table[time].counts):
        is_duration = profile.is_numeric(table[time]) and table[time].distinct.str.len().median() < 9
        role = "seconds" if is_duration else "submitted"
        roles[role] = roles[role] or time
    return roles
