import numpy as np

from touchline.benchmark.many.people import confidence_area, right_teams, true_ids


def test_a_row_is_on_the_person_whom_it_overlaps_by_half():
    truth = np.array([(2, 7, 0, 0, 10, 20), (1, 7, 0, 0, 10, 20), (1, 9, 50, 0, 10, 20.0)])
    rows = np.array([(1, 1, 51, 0, 10, 20), (1, 2, 6, 0, 10, 20), (2, 2, 1, 0, 10, 20.0)])
    np.testing.assert_array_equal(true_ids(truth, rows), [9, np.nan, 7])


def test_either_side_may_be_team_a_and_other_is_wrong():
    sides = np.array(["left", "right", "right", "left"])
    assert right_teams(sides, np.array(["B", "A", "A", "other"])) == 0.75
    assert right_teams(sides, np.array(["A"] * 4)) == 0.5


def test_the_roc_area_counts_pairs_of_a_right_and_a_wrong_row_and_ties_by_half():
    ids, people = np.array([1, 1, 1, 2]), np.array([5, 5, 6, 6])
    assert confidence_area(ids, people, np.array([0.9, 0.2, 0.5, 0.5])) == 0.5
    assert confidence_area(ids, people, np.array([0.9, 0.8, 0.1, 0.5])) == 1
    assert np.isnan(confidence_area(ids, ids, np.ones(4)))
