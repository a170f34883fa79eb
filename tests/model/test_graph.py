import random

import networkx as nx

from ppl.model.graph import active_path, find_cycle, markov_blanket
from ppl.model.network import Network
from ppl.model.variable import Variable


def random_graphs(seed):
    rng = random.Random(seed)
    for _ in range(200):
        count = rng.randint(3, 9)
        parents = [tuple(rng.sample(range(i), rng.randint(0, min(i, 2)))) for i in range(count)]
        graph = nx.DiGraph([(parent, child) for child, own in enumerate(parents) for parent in own])
        graph.add_nodes_from(range(count))
        yield (
            rng,
            graph,
            Network(tuple(Variable(str(i)) for i in range(count)), tuple(parents), (None,) * count),
        )


def test_separation_agrees_with_networkx():
    for rng, graph, network in random_graphs(1):
        a, b, *given = rng.sample(list(graph), rng.randint(2, min(5, len(graph))))
        path = active_path(network, [a], [b], given)
        assert (path is None) == nx.is_d_separator(graph, {a}, {b}, set(given))
        if path:
            assert (path[0], path[-1]) == (a, b) and nx.is_simple_path(graph.to_undirected(), path)


def test_a_blanket_is_the_neighbours_in_the_moral_graph():
    for _rng, graph, network in random_graphs(2):
        assert markov_blanket(network, 1) == set(nx.moral_graph(graph)[1])


def test_a_cycle_follows_the_arrows():
    assert find_cycle([(), (0,), (1,)]) is None
    assert find_cycle([(1,), (3,), (1,), (2,)]) in ([1, 2, 3], [2, 3, 1], [3, 1, 2])
