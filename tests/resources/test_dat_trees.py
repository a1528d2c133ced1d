"""The BSP trees that the writer builds, walked as the game walks them."""

import numpy as np
import pytest

from resources.dat.bsp import LEAF, NO_NODE
from resources.dat.writer.trees import cell_tree, physics_tree, plane_of
from resources.modelling.mesh import Mesh

BOXES = [((0, 0, 0), (2, 2, 2), 0), ((3, 0.5, 0), (1, 4, 1), 30), ((-2, 3, 1), (3, 1, 2), 70)]
"""Each one's centre, size and heading. The planes of each cut the others."""


@pytest.fixture(scope="module")
def outlines():
    mesh = Mesh()
    for centre, size, heading in BOXES:
        mesh.at(*centre, heading).obstacle((0, 0, 0), size)
    return mesh.solids


def last_node(tree, point):
    row = 0
    while row != NO_NODE and tree.tags[row] != LEAF:
        row = tree.children[row, int(tree.planes[row] @ (*point, 1) < 0)]
    return row


def test_a_leaf_is_solid_just_where_there_is_a_box(outlines):
    tree = physics_tree(outlines)
    points = np.random.default_rng(1).uniform((-4, -2, -1.5), (5, 5, 2.5), (1000, 3))
    inside = np.zeros(len(points), bool)
    for centre, size, heading in BOXES:
        inside |= (abs((points - centre) @ Mesh().at(turn=heading).axes.T) < np.divide(size, 2)).all(axis=1)
    assert 50 < inside.sum() < 500
    assert [tree.solid[last_node(tree, point)] for point in points] == inside.tolist()


def test_the_leaf_behind_any_part_of_a_polygon_lists_it_within_its_sphere(outlines):
    tree, rng = physics_tree(outlines), np.random.default_rng(2)
    for key, outline in enumerate(outlines):
        for point in rng.dirichlet(np.ones(4), 10) @ outline:
            leaf = last_node(tree, point - 1e-4 * np.array(plane_of(outline)[:3]))
            assert key in tree.polygons[leaf]
            assert np.linalg.norm(point - tree.spheres[leaf, :3]) <= tree.spheres[leaf, 3]


def test_a_cell_holds_what_is_in_front_of_all_its_planes(outlines):
    tree = cell_tree([plane_of(outline[::-1]) for outline in outlines[:6]])
    points = ((0.9, -0.9, 0.9), (1.1, 0, 0), (0, 0, -1.1))
    assert [last_node(tree, point) != NO_NODE for point in points] == [True, False, False]
