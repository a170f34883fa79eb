"""A question bank for Moodle's own quiz, with a category of variants for each question."""

from grader.platforms.moodle_bank.bank import question_bank

__all__ = ["question_bank"]
