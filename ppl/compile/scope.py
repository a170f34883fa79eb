"""What the names in a statement refer to."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice

from ppl import limits
from ppl.compile.constants import Constants, filled_range, full_name, length, number
from ppl.compile.files import NO_FILES, Files
from ppl.compile.report import AlreadyReported, Budget, Waiting, past_limit
from ppl.diagnostics import ModelError, Span
from ppl.i18n import _
from ppl.model.events import Term
from ppl.model.features import Feature
from ppl.model.names import (
    NameIndex,
    listing,
    match_name,
    match_state,
    suggestion,
    unknown_state,
    unknown_variable,
)
from ppl.model.notation import spell_name, spell_state
from ppl.model.variable import Variable
from ppl.numerals import format_exact
from ppl.syntax import tree

_FEW_STATES = 100
NAMES_SEARCHED = 2000  # for one that is near a misspelt one
_NAME_COST = 16  # characters, for each member of a range


class Vocabulary:
    """The model's variables. Once it is compiled, nothing here changes but caches."""

    def __init__(self, variables: Sequence[Variable] = ()) -> None:
        self.variables = list(variables)
        self.index = {variable.name: index for index, variable in enumerate(variables)}
        self._names = NameIndex(self.index)
        self.features: dict[str, Feature] = {}
        self.feature_names: list[str] = []  # known before the features are counted
        self.terms: dict[int, Term] = {}  # of each `def` that is arithmetic
        self.pending: set[str] = set()  # each `def` whose states are not known yet
        self.spoilt: set[int] = set()  # declared with an error
        self.doubtful: set[str] = set()  # a statement with an error may have declared these, in lower case
        self._numbering: dict[str, tuple[tuple[str, ...], dict[str, int]]] = {}
        self.incomplete = False  # a file that could not be read may have declared anything

    @cached_property
    def _states(self) -> dict[str, list[tuple[list[int], int]]]:
        """State in lower case -> the variables that share a list of states, and its place in the list."""
        families: dict[int, list[int]] = {}
        for index, variable in enumerate(self.variables):
            families.setdefault(id(variable.states), []).append(index)
        owners: dict[str, list[tuple[list[int], int]]] = {}
        for family in families.values():
            for position, state in enumerate(self.variables[family[0]].states):
                owners.setdefault(state.casefold(), []).append((family, position))
        return owners

    @cached_property
    def families(self) -> dict[str, list[str]]:
        """The names by their stems. In a search for a misspelt name, one member stands for all."""
        families: dict[str, list[str]] = {}
        for name in self.index:
            families.setdefault(stem_of(name), []).append(name)
        return families

    def add(self, variable: Variable) -> int:
        index = self.index[variable.name] = len(self.variables)
        self.variables.append(variable)
        self.__dict__.pop("families", None)
        self._names.add(variable.name)
        return index

    def refresh_states(self) -> None:
        self.__dict__.pop("_states", None)

    def match(self, typed: str) -> int | None:
        if typed in self.index:
            return self.index[typed]
        name = self._names.find(typed)
        return None if name is None else self.index[name]

    def owners(self, typed: str, exact: bool) -> list[tuple[int, int]]:
        """Each variable that has this state, and the state's index."""
        return sorted(
            (variable, position)
            for family, position in self._states.get(typed.casefold(), ())
            if not exact or self.variables[family[0]].states[position] == typed
            for variable in family
        )

    def state(self, typed: str, variable: Variable) -> int | None:
        """As `match_state`, but quick among thousands of states."""
        if len(states := variable.states) > _FEW_STATES:
            known = self._numbering.get(variable.name)
            if known is None or known[0] is not states:
                known = self._numbering[variable.name] = states, {s: at for at, s in enumerate(states)}
            if typed in known[1]:
                return known[1][typed]
        return match_state(typed, variable)

    def usable(self, index: int) -> int:
        if index in self.spoilt:
            raise AlreadyReported
        if self.pending and self.variables[index].name in self.pending:
            raise Waiting(self.variables[index].name)
        return index

    def find(self, typed: str, span: Span) -> int:
        index = self.match(typed)
        if index is None:
            raise self.unknown(typed, span)
        return self.usable(index)

    def is_new(self, typed: str) -> bool:
        """Whether a name that matches none is no slip for one either, and no earlier error explains it."""
        if self.incomplete or stem_of(typed) in self.doubtful or stem_of(typed) in self.families:
            return False
        return not suggestion(typed, [*self._searched(stem_of(typed)), *self.feature_names])

    def resembles_state(self, typed: str) -> bool:
        return bool(suggestion(typed, self._states_of(self._searched(stem_of(typed)))))

    def _searched(self, stem: str) -> list[str]:
        """The names to look through for one that is near a misspelt one."""
        names = [members[0] for members in islice(self.families.values(), NAMES_SEARCHED)]
        return names + self.families.get(stem, [])[1:9]  # those that differ only in case

    def _states_of(self, names: Iterable[str]) -> dict[str, None]:
        return {state: None for name in names for state in self.variables[self.index[name]].states[:50]}

    def unknown(self, typed: str, span: Span, or_state: bool = False) -> Exception:
        stem = stem_of(typed)
        if self.incomplete or stem in self.doubtful:
            return AlreadyReported()
        if feature := match_name(typed, self.feature_names):
            message = _("{name} is a column of numbers or words, so it can only be evidence")
            advice = _("put it right of the bar with a value, as in {name}=…").format(
                name=spell_name(feature)
            )
            return ModelError.of("feature-as-variable", message.format(name=feature), span, advice)
        families, names = self.families, self._searched(stem)
        problem = unknown_variable(typed, [*names, *self.feature_names], span)
        if (family := families.get(stem) or families.get(stem.rstrip("0123456789_"))) and family[0].endswith(
            "]"
        ):
            advice = _("the family runs from {first} to {last}").format(first=family[0], last=family[-1])
            return ModelError(replace(problem, help=advice))
        if suggestion(typed, [*names, *self.feature_names]):
            return ModelError(problem)
        if or_state:
            message = _("there is no variable or state {name}").format(name=typed)
            return ModelError(
                replace(
                    problem, message=message, help=suggestion(typed, self._states_of(names)) or problem.help
                )
            )
        if not names:
            problem = replace(problem, help=_("declare it: var {name}").format(name=spell_name(typed)))
        return ModelError(problem)


def stem_of(name: str) -> str:
    return name.partition("[")[0].casefold()


@dataclass(frozen=True, slots=True)
class Scope:
    vocabulary: Vocabulary
    constants: Constants
    budget: Budget
    files: Files = NO_FILES

    @property
    def variables(self) -> list[Variable]:
        return self.vocabulary.variables

    def number(self, node: tree.Expression) -> Fraction:
        return number(node, self.constants)

    def names(self, node: tree.Name) -> list[str]:
        """The one name, or each of a range."""
        if not isinstance(node.subscript, tree.Range):
            return [full_name(node, self.constants)]
        numbers = filled_range(node.subscript, self.constants)
        if length(numbers) > limits.VARIABLES:
            raise too_many_variables(node.span)
        self.budget.spend(node.span, len(numbers) * (_NAME_COST + len(f"{node.text}{numbers.start}")))
        return [f"{node.text}[{number}]" for number in numbers]

    def as_name(self, node: tree.Expression) -> tree.Expression:
        """A UAI file calls its variables 0, 1, 2 and so on, and a shell strips the quotes from those."""
        if isinstance(node, tree.Number) and node.text in self.vocabulary.index:
            return tree.Name(node.text, node.span, quoted=True)
        return node

    def variable(self, node: tree.Expression) -> int:
        if not isinstance(node := self.as_name(node), tree.Name):
            raise _not_a_variable(node)
        return self.vocabulary.find(full_name(node, self.constants), node.span)

    def listed(self, nodes: Iterable[tree.Expression]) -> tuple[int, ...]:
        """Variables and ranges of them, none twice."""
        found: dict[int, None] = {}
        for node in map(self.as_name, nodes):
            if not isinstance(node, tree.Name):
                raise _not_a_variable(node)
            for name in self.names(node):
                index = self.vocabulary.find(name, node.span)
                if index in found:
                    message = _("{name} is in this list twice").format(name=self.variables[index].name)
                    raise ModelError.of("repeated-variable", message, node.span)
                found[index] = None
        return tuple(found)

    def labelled(self, node: tree.Expression, variable: Variable) -> int | None:
        """The state that the node names as it stands."""
        if (typed := label_of(node)) is None:
            return None
        # Where X has the states 0 and 1, X=t in a loop over t means the counter, not the truth word.
        counter = isinstance(node, tree.Name) and not node.quoted and self.constants.has(typed)
        if counter and typed not in variable.states and format_exact(self.number(node)) in variable.states:
            return None
        return self.vocabulary.state(typed, variable)

    def state(self, node: tree.Expression, variable: Variable) -> int:
        """A state by its label. A constant or arithmetic stands for the label that spells its value."""
        typed = label_of(node)
        if (index := self.labelled(node, variable)) is not None:
            return index
        if isinstance(node, tree.Name):
            if node.quoted or not self.constants.find(full_name(node, self.constants)):
                raise ModelError(unknown_state(typed or node.span.text, variable, node.span))
        elif typed is not None and typed.lstrip("-").isdigit():
            raise ModelError(unknown_state(typed, variable, node.span))
        elif not isinstance(node, tree.Number | tree.Unary | tree.Operation):
            advice = _("its states are {states}").format(states=listing(variable.states))
            message = _("a state of {name} should come here").format(name=variable.name)
            raise ModelError.of("not-a-state", message, node.span, advice)
        elif (typed := node.span.text) in variable.states:
            return variable.states.index(typed)  # such as light-on, typed without its quotes
        if isinstance(node, tree.Number) and "," in node.text and variable.integers:
            raise number_or_pair(node)
        spelled = format_exact(self.number(node))
        if (index := self.vocabulary.state(spelled, variable)) is None:
            raise ModelError(unknown_state(spelled, variable, node.span))
        return index

    def states(self, node: tree.Expression, variable: Variable) -> list[int]:
        """One state, or those of a range or a set."""
        if isinstance(node, tree.Vector):
            return list({state: None for value in unlabelled(node) for state in self.states(value, variable)})
        if not isinstance(node, tree.Range):
            return [self.state(node, variable)]
        numbers = filled_range(node, self.constants)
        labels = map(str, numbers[: len(variable.states) + 1])
        self.budget.spend(node.span, len(variable.states))
        return [self.state(tree.Name(label, node.span, quoted=True), variable) for label in labels]

    def spell(self, variable: int, state: int) -> str:
        name, states = self.variables[variable]
        return f"{spell_name(name)}={spell_state(states[state])}"


def label_of(node: tree.Expression) -> str | None:
    """The text of a node that can be a state as it stands."""
    if isinstance(node, tree.Name):
        return None if node.subscript else node.text
    if isinstance(node, tree.Number):
        return node.text
    if isinstance(node, tree.Unary) and node.operator == "-" and isinstance(node.operand, tree.Number):
        return f"-{node.operand.text}"
    return None


def is_word(node: tree.Expression, *words: str) -> bool:
    return (
        isinstance(node, tree.Name) and not node.quoted and not node.subscript and node.text.lower() in words
    )


def unlabelled(vector: tree.Vector) -> list[tree.Expression]:
    for entry in vector.entries:
        if entry.label:
            raise ModelError.of(
                "unexpected-name", _("the entries of this list take no names"), entry.label.span
            )
    return [entry.value for entry in vector.entries]


def number_or_pair(node: tree.Number) -> ModelError:
    """For `1,0` or `7,11` where only a whole number makes sense."""
    message = _("{text} could be one number with a decimal comma, or two numbers").format(text=node.text)
    advice = _("for either value, write in {{{values}}}; for a family's states in turn, write = <{values}>")
    return ModelError.of(
        "ambiguous-comma", message, node.span, advice.format(values=node.text.replace(",", ", "))
    )


def too_many_variables(span: Span) -> Exception:
    return past_limit(_("a model can have at most {limit} variables"), limits.VARIABLES, span)


def _not_a_variable(node: tree.Expression) -> ModelError:
    return ModelError.of(
        "not-a-variable", _("the name of a variable should come here, on its own"), node.span
    )


def once_each(options: Iterable[tree.Option], repeatable: Collection[str] = ()) -> dict[str, tree.Option]:
    found: dict[str, tree.Option] = {}
    for option in options:
        if earlier := found.get(option.word):
            if option.word not in repeatable:
                raise ModelError.of(
                    "repeated-option", _("{word} is given twice").format(word=option.word), option.span
                )
            option = replace(option, values=earlier.values + option.values)
        found[option.word] = option
    return found
