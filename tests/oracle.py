"""Random models, and their answers by brute force. It imports nothing from ppl: the two meet only in text."""

import math
from fractions import Fraction
from itertools import product


class Case:
    """A random network. Tables have zeros, states are integers, and the text shuffles all it can."""

    def __init__(self, rng, count=None, decisions=0, potentials=0, zeros=0.25, most_parents=3):
        self.rng = rng
        self.names = [f"V{i}" for i in range(count or rng.randint(2, 6))]
        self.states = {name: rng.sample(range(-1, 5), rng.choice([1, 2, 2, 2, 3, 3])) for name in self.names}
        self.decisions = sorted(rng.sample(self.names, decisions), key=self.names.index)
        self.parents, self.tables = {}, {}
        for place, name in enumerate(self.names):
            self.parents[name] = rng.sample(self.names[:place], rng.randint(0, min(place, most_parents)))
            if name not in self.decisions:
                self.tables[name] = {row: self._row(name, zeros) for row in self.rows(self.parents[name])}
        self.potentials = [self._numbers(1, 6) for _ in range(potentials)]
        self.utilities = [self._numbers(-20, 50) for _ in range(rng.randint(1, 3) if decisions else 0)]

    def rows(self, names):
        return list(product(*(self.states[name] for name in names)))

    def _row(self, name, zeros):
        weights = [0 if self.rng.random() < zeros else self.rng.randint(1, 5) for _ in self.states[name]]
        if not any(weights):
            weights[0] = 1
        return {state: Fraction(w, sum(weights)) for state, w in zip(self.states[name], weights, strict=True)}

    def _numbers(self, low, high):
        scope = self.some(1, 3)
        return scope, {row: self.rng.randint(low, high) for row in self.rows(scope)}

    def some(self, least, most, names=None):
        names = self.names if names is None else names
        return self.rng.sample(names, min(len(names), self.rng.randint(least, most)))

    def observations(self, most=3, names=None):
        return {name: self.rng.choice(self.states[name]) for name in self.some(0, most, names)}

    def text(self):
        def block(rows):
            lines = [f"{', '.join(map(str, row))}: {value}" for row, value in rows.items()]
            return "{\n" + "\n".join(self.rng.sample(lines, len(lines))) + "\n}"

        lines, decisions = [], []
        for name in self.names:
            states, parents = ", ".join(map(str, self.states[name])), ", ".join(self.parents[name])
            if name in self.decisions:
                decisions.append(f"decision {name} <{states}>" + (f" | {parents}" if parents else ""))
                continue
            rows = {row: f"<{', '.join(map(str, own.values()))}>" for row, own in self.tables[name].items()}
            lines.append(f"var {name} <{states}>")
            lines.append(f"cpt {name} | {parents} {block(rows)}" if parents else f"prior {name} {rows[()]}")
        lines += [f"factor {', '.join(scope)} {block(rows)}" for scope, rows in self.potentials]
        lines += [
            f"utility U{i} | {', '.join(s)} {block(rows)}" for i, (s, rows) in enumerate(self.utilities)
        ]
        return "\n".join(self.rng.sample(lines, len(lines)) + decisions)

    def worlds(self, do=None):
        """Every full assignment, with its weight."""
        do = do or {}
        for row in self.rows(self.names):
            world = dict(zip(self.names, row, strict=True))
            if agrees(world, do):
                chances = [
                    table[tuple(world[parent] for parent in self.parents[name])][world[name]]
                    for name, table in self.tables.items()
                    if name not in do
                ]
                weights = [rows[tuple(world[name] for name in scope)] for scope, rows in self.potentials]
                yield world, Fraction(math.prod(chances + weights))

    def joint(self, names, given, do=None):
        """Row of states -> weight. `given` weighs each world: a test, or a likelihood."""
        table = dict.fromkeys(self.rows(names), Fraction(0))
        for world, weight in self.worlds(do):
            table[tuple(world[name] for name in names)] += weight * given(world)
        return table

    def posterior(self, names, given, do=None):
        """None if the evidence is impossible."""
        table = self.joint(names, given, do)
        total = sum(table.values())
        return {row: weight / total for row, weight in table.items()} if total else None

    def max_utility(self, fixed=None, revealed=()):
        """By walking the whole decision tree, forgetting nothing."""
        fixed = fixed or {}
        moves = list(revealed)
        for decision in self.decisions:
            moves += [*self.parents[decision], decision]
        moves = [name for name in dict.fromkeys(moves) if name not in fixed]

        def value(worlds, moves):
            if not moves:
                return sum(
                    weight * rows[tuple(world[name] for name in scope)]
                    for world, weight in worlds
                    for scope, rows in self.utilities
                )
            name, *later = moves
            branches = [value([w for w in worlds if w[0][name] == s], later) for s in self.states[name]]
            return max(branches) if name in self.decisions else sum(branches)

        return value([w for w in self.worlds() if agrees(w[0], fixed)], moves)

    def event(self, depth=2):
        """A random event: its text, and a test of a world."""
        rng = self.rng
        name = rng.choice(self.names)
        kind = rng.randrange(6 if depth else 3)
        if kind == 0:
            state = rng.choice(self.states[name])
            return f"{name}={state}", lambda world: world[name] == state
        if kind == 1:
            chosen = self.some(1, 2, self.states[name])
            return f"{name} in {{{', '.join(map(str, chosen))}}}", lambda world: world[name] in chosen
        if kind == 2:
            terms, bound = [(rng.randint(1, 3), other) for other in self.some(2, 6)], rng.randint(0, 12)
            text = " + ".join(f"{times} * {other}" for times, other in terms)
            return f"{text} >= {bound}", lambda world: sum(t * world[o] for t, o in terms) >= bound
        texts, tests = zip(*(self.event(depth - 1) for _ in range(rng.randint(2, 3))), strict=True)
        if kind == 3:
            return f"not ({texts[0]})", lambda world: not tests[0](world)
        word, join = (" and ", all) if kind == 4 else (" or ", any)
        return word.join(f"({text})" for text in texts), lambda world: join(test(world) for test in tests)


def agrees(world, states):
    return all(world[name] == state for name, state in states.items())


def matching(states):
    return lambda world: agrees(world, states)


def bar(*pieces):
    """The evidence of a query, from texts and from mappings of observed states."""
    texts = []
    for piece in pieces:
        texts += [piece] if isinstance(piece, str) else [f"{name}={state}" for name, state in piece.items()]
    return " given " + ", ".join(texts) if texts else ""
