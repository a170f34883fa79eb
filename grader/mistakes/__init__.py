"""What each classic mistake would give, worked out from the model and the question."""

from grader.mistakes.catalogue import title
from grader.mistakes.diagnosis import Diagnosis, Weakness, foreseen, weaknesses
from grader.mistakes.other_variant import flag_other_variants

__all__ = ["Diagnosis", "Weakness", "flag_other_variants", "foreseen", "title", "weaknesses"]
