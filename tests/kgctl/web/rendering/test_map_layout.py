from itertools import combinations

from kgctl.web.rendering.map_layout import place_bubbles
from queries.analysis.operation_map import OperationCluster, OperationMap


def test_the_largest_clusters_on_one_spot_all_get_their_own_place():
    cluster = OperationCluster(name="a long name " * 5, papers=500, operations=("x",) * 150, x=0.5, y=0.5)
    bubbles = place_bubbles(OperationMap(sampled=3000, clusters=(cluster,) * 24))
    assert len(bubbles) == 24
    for one, other in combinations(bubbles, 2):
        assert abs(complex(one.x - other.x, one.y - other.y)) > one.radius + other.radius
