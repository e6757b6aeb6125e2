"""The layouts that Perspectify knows, most specific first. To add one, write its module and list it here."""

from perspectify.ingest.layouts.base import Layout
from perspectify.ingest.layouts.crowdflower import CrowdFlower
from perspectify.ingest.layouts.label_studio import LabelStudio
from perspectify.ingest.layouts.lewidi import LeWiDi
from perspectify.ingest.layouts.long import Long
from perspectify.ingest.layouts.mturk import MTurk
from perspectify.ingest.layouts.prodigy import Prodigy
from perspectify.ingest.layouts.toloka import Toloka
from perspectify.ingest.layouts.wide import Wide

LAYOUTS: tuple[Layout, ...] = (Toloka(), MTurk(), CrowdFlower(), LabelStudio(), Prodigy(), LeWiDi(), Wide(), Long())
