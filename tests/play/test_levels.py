"""Optimal, careless and lucky players get the stars that they should."""

from collections import deque
from itertools import permutations
from statistics import fmean

import numpy as np
import pytest

from cliff_tui.app.play.games.endless_maps import difficulty_of, endless_map
from cliff_tui.errors import CliffError
from tests.play.players import (
    LAKE_POLICY,
    MOVES,
    Dice,
    along_row,
    cheapest,
    landing,
    mud_costing,
    opened,
    play_episode,
    play_round,
    shaky_policy,
    take,
)

STEADY = Dice(0.0)


@pytest.mark.parametrize(
    ("moves", "result"),
    [
        ("U" + "R" * 11 + "D", (3, -13)),
        ("LU" + "R" * 11 + "D", (2, -14)),
        ("UUU" + "R" * 11 + "DDD", (2, -17)),
        ("UUUU" + "R" * 11 + "DDD", (1, -18)),
        ("RU" + "R" * 11 + "D", (1, -113)),
    ],
)
def test_cliff(moves, result):
    playing = opened("cliff")
    take(playing, moves)
    assert playing.game.result == result


# shaky


@pytest.mark.parametrize("seed", range(12))
def test_shaky_gives_best_choices_three_stars_whatever_happens(seed):
    playing = opened("shaky", seed)
    dice = Dice(0.0, 0.93, 0.0, 0.0, 0.99, 0.0, 0.0) if seed == 0 else None  # far more slips than usual
    result = play_round(playing, shaky_policy(playing.world.definition, 0.1, does_a_fall_end=False), dice)
    assert result == (3, -20.7)


def test_shaky_gives_a_lucky_walk_along_the_edge_one_star():
    playing = opened("shaky")
    assert play_round(playing, along_row(2), STEADY).stars == 1
    assert [episode.total for episode in playing.game.episodes] == [-13] * 3
    assert playing.game.review.luck > 3 * 25


def test_a_score_that_reads_as_enough_is_enough():
    playing = opened("shaky")
    one_step_on_the_edge = {(2, 0): "R"}
    play_episode(playing, lambda cell: one_step_on_the_edge.get(cell) or along_row(1)(cell), STEADY)
    assert play_round(playing, along_row(1), STEADY) == (3, -21.5)


def test_shaky_gives_the_long_way_round_two_stars():
    assert play_round(opened("shaky"), along_row(0), STEADY).stars == 2


@pytest.mark.parametrize(("row", "worth", "within"), [(2, -51.813, 3), (1, -21.053, 0.15), (0, -22.273, 0.25)])
def test_shaky_scores_average_what_the_route_is_worth(row, worth, within):
    playing, scores = opened("shaky"), []
    for _ in range(70):
        playing.game.begin_round()
        playing.hints.were_used = True  # so that nothing is saved
        scores.append(play_round(playing, along_row(row)).score)
    assert fmean(scores) == pytest.approx(worth, abs=within)
    assert "edge -51.8, middle -21.1, top -22.3." in playing.narration().detail


# dark

FLAGS, START = "WXYZ", (2, 4)


def walk_in_the_dark(playing, pick):
    """`pick` is given the returns so far by flag, and the flags with the nearest first. Unseen ground counts as -2."""
    grid, seen, returns = playing.world.definition, {START}, {}

    def route(cell, flag):
        return cheapest(grid, cell, flag, lambda there: mud_costing(grid, 6)(there) if there in seen else 2)

    def step_to(flag, cell):
        letters, path = route(cell, flag)
        seen.add(path[0])
        return letters[0]

    nearest = sorted(FLAGS, key=lambda flag: len(route(START, flag)[0]))
    while not playing.game.is_over:
        flag = pick(returns, nearest)
        play_episode(playing, lambda cell, flag=flag: step_to(flag, cell))
        returns[flag] = playing.game.episode.total
    return playing.game.result


def explore_until_the_top_prize(returns, nearest):
    is_done = len(returns) == 4 or max(returns.values(), default=0) > 50
    return max(returns, key=returns.get) if is_done else nearest[len(returns)]


def prizes_by_distance(playing):
    grid = playing.world.definition
    flags = sorted(FLAGS, key=lambda flag: len(cheapest(grid, START, flag, lambda cell: 1)[0]))
    return [grid.tiles[flag].reward for flag in flags]


@pytest.mark.parametrize("seed", range(25))
def test_dark_can_be_crossed_poses_a_choice_and_gives_a_sensible_explorer_three_stars(seed):
    playing = opened("dark", seed)
    assert len(set(prizes_by_distance(playing)) & {10, 20, 30, 40, 50, 80}) == 4
    assert walk_in_the_dark(playing, explore_until_the_top_prize).stars == 3


def dark_where(is_wanted):
    return next(each for each in map(opened, ["dark"] * 300, range(300)) if is_wanted(prizes_by_distance(each)))


def test_dark_gives_never_exploring_one_star():
    playing = dark_where(lambda prizes: prizes[0] == 20)
    assert walk_in_the_dark(playing, lambda returns, nearest: nearest[0]).stars == 1


def test_dark_does_not_reward_settling_for_a_flag_that_only_happened_to_be_the_best():
    playing = dark_where(lambda prizes: prizes[0] == max(prizes) == 40)
    assert walk_in_the_dark(playing, lambda returns, nearest: nearest[0]).stars < 3


def test_dark_faults_exploring_on_after_the_top_prize():
    playing = dark_where(lambda prizes: prizes[0] == 80)
    result = walk_in_the_dark(playing, lambda returns, nearest: nearest[len(returns) % 4])
    assert result.stars == 1
    assert {mistake.where for mistake in playing.game.review.mistakes} == {"episode 2", "episode 3", "episode 4"}


def test_dark_forgives_unseen_mud_and_faults_it_the_second_time():
    def is_wanted(playing):
        rows = playing.world.definition.rows
        return rows[2][5] == "m" and rows[1][4:7] == "..X"

    playing = next(each for each in map(opened, ["dark"] * 300, range(300)) if is_wanted(each))
    for _ in range(6):
        play_episode(playing, {(2, 4): "R", (2, 5): "U", (1, 5): "R"}.get)
    in_mud = [each for each in playing.game.review.mistakes if (each.where, each.chosen) == ("(2,4)", "right")]
    # The way round has one unseen cell, which may be plain, and on average costs 2 against the mud's 6.
    assert [each.cost for each in in_mud] == [4] * 5


def dark_with_plain_ground_to_x():
    def is_wanted(playing):
        grid = playing.world.definition
        return (grid.rows[1][4:7], grid.rows[2][5:7]) == ("..X", "..") and grid.tiles["X"].reward == 50

    return next(each for each in map(opened, ["dark"] * 3000, range(3000)) if is_wanted(each))


def test_dark_does_not_fault_trying_unseen_ground_that_may_be_as_good():
    playing = dark_with_plain_ground_to_x()
    for moves in ["URR"] + ["RRU"] * 5:
        playing.go_on() if playing.game.is_between_episodes else None
        take(playing, moves)
    assert [each for each in playing.game.review.mistakes if not each.where.startswith("episode")] == []


def test_dark_wants_exploring_early_and_exploiting_late():
    """With 50 found, a new flag pays 36 on average, but one time in five it pays 80 for every walk that is left."""
    playing = dark_with_plain_ground_to_x()
    play_round(playing, {(2, 4): "U", (1, 4): "R", (1, 5): "R"}.get)
    faulted = {each.where for each in playing.game.review.mistakes}
    assert "episode 2" in faulted
    assert playing.game.review.costliest(1)[0].better.startswith("untried flag")
    assert not faulted & {"episode 5", "episode 6"}


def test_dark_expects_what_trying_every_deal_of_the_prizes_gives():
    playing = opened("dark", 5)
    grid, deals = playing.world.definition, list(permutations([10, 20, 30, 40, 50, 80], 4))
    walks = [-2 * (len(cheapest(grid, START, flag, lambda cell: 1)[0]) - 1) for flag in FLAGS]

    def expected(deals, tried, left):
        options = [left * max(walks[flag] + deals[0][flag] for flag in tried)] if tried else []
        for flag in set(range(4)) - tried:
            groups = [[deal for deal in deals if deal[flag] == prize] for prize in {deal[flag] for deal in deals}]
            options.append(
                fmean(walks[flag] + each[0][flag] + expected(each, tried | {flag}, left - 1) for each in groups)
            )
        return max(options)

    walk_in_the_dark(playing, explore_until_the_top_prize)
    assert playing.game.review.best == pytest.approx(expected(deals, set(), 6))


def test_dark_has_a_fresh_map_each_round_and_a_q_learner_that_walks_as_often():
    playing = opened("dark")
    first = playing.world.definition
    playing.retry()
    assert playing.world.definition.rows != first.rows
    assert opened("dark", playing.game.seed).world.definition == playing.world.definition
    walk_in_the_dark(playing, explore_until_the_top_prize)
    rivals = playing.game.rival_episodes
    assert [moves[0].state for moves in rivals] == [22] * 6
    assert f"the Q-learner {sum(move.reward for moves in rivals for move in moves):.0f}." in playing.narration().lead


# teacher

ONE_WALK = "URRRRD"


def shortest_lesson(grid):
    """Breadth-first search over whole Q-tables, with the update written out."""
    frontier, seen = deque([("", (2, 0), {})]), set()
    while True:
        letters, cell, values = frontier.popleft()
        if (2, 0) in values:
            return letters
        for action, letter in enumerate(MOVES):
            there = landing(grid, cell, action)
            symbol = grid.rows[there[0]][there[1]]
            target = {"G": 100, "C": -100}.get(symbol, 0.9 * values.get(there, 0))
            after = values | {cell: target} if target > values.get(cell, 0) else values
            key = (2, 0) if symbol in "GC" else there, frozenset(after)
            if key not in seen:
                seen.add(key)
                frontier.append((letters + letter, key[0], after))


def let_go(playing):
    playing.game.let_go()
    while playing.is_busy:
        playing.tick(0.25)
    return playing.game.result


def test_teacher_gives_the_shortest_lesson_three_stars():
    playing = opened("teacher")
    lesson = shortest_lesson(playing.world.definition)
    take(playing, lesson)
    assert let_go(playing) == (3, len(lesson))
    assert playing.game.review == (-len(lesson), -len(lesson), ())
    assert playing.game.episode.ending == "goal"


@pytest.mark.parametrize(
    ("moves", "result"), [(ONE_WALK * 6, (2, 36)), ("LLRUL" + ONE_WALK[1:] + ONE_WALK * 5, (1, 40))]
)
def test_teacher_gives_plain_repetition_two_stars_and_dawdling_one(moves, result):
    playing = opened("teacher")
    take(playing, moves)
    assert let_go(playing) == result
    assert playing.game.review.luck == 0


def test_teacher_spreads_value_one_cell_a_walk_and_cannot_let_go_early():
    playing = opened("teacher")
    for walks in range(1, 6):
        take(playing, ONE_WALK)
        values = playing.game.pupil.q.max(axis=1)
        assert sorted(values[values > 0], reverse=True) == pytest.approx([100 * 0.9**k for k in range(walks)])
        with pytest.raises(CliffError, match="It would be lost"):
            playing.game.let_go()
    assert playing.game.result is None


# ghost

QUICKEST = "R" * 9 + "D" * 4 + "LL"  # the book's route through the wind


@pytest.mark.parametrize(
    ("wasted", "stars", "lead"), [(0, 3, "A dead heat"), (1, 2, "won by 1 step."), (6, 1, "won by 6")]
)
def test_ghost(wasted, stars, lead):
    playing = opened("ghost")
    take(playing, "L" * wasted + QUICKEST)
    assert playing.game.result == (stars, 15 + wasted)
    assert lead in playing.narration().lead
    assert (playing.game.ghost.steps, playing.game.ghost.ending) == (15, "goal")


def test_a_round_that_runs_out_of_steps_has_no_star():
    playing = opened("ghost")
    take(playing, "L" * 200)
    assert playing.game.result.stars == 0
    assert playing.scores.best(playing.game.level) is None


# ice


def test_ice_gives_best_choices_three_stars_even_in_a_hole():
    endings = set()
    for seed in range(25):
        playing = opened("ice", seed)
        assert play_round(playing, lambda cell: LAKE_POLICY[4 * cell[0] + cell[1]]) == (3, 100)
        assert playing.game.review.best == pytest.approx(14 / 17)
        endings.add(playing.game.episode.ending)
    assert endings == {"goal", "fall"}


@pytest.mark.parametrize(("moves", "stars"), [("RRDDDR", 1), ("DDRRDR", 1), ("RD", 0), ("L" * 40 + "RD", 0)])
def test_ice_gives_a_lucky_dash_one_star_and_a_careless_fall_none(moves, stars):
    playing = opened("ice")
    playing.game.episode._rng = STEADY
    take(playing, moves)
    assert playing.game.result.stars == stars


def test_ice_counts_a_safe_move_once_however_often_it_is_repeated():
    playing = opened("ice")
    playing.game.episode._rng = STEADY
    take(playing, "R" + "U" * 100 + "D")
    assert playing.game.result == (0, 0)


# endless


def cross(playing, mud_cost=4, dice=None):
    if playing.game.is_between_episodes:
        playing.go_on()
    grid = playing.world.definition
    play_episode(playing, lambda cell: cheapest(grid, cell, "G", mud_costing(grid, mud_cost))[0][0], dice)


@pytest.mark.parametrize("seed", range(10))
def test_endless_gives_three_stars_before_chance_plays_a_part(seed):
    playing, results = opened("endless", seed), []
    for _ in range(5):
        cross(playing)
        results.append(playing.game.result)
    assert results == [(1, 100), (1, 200), (2, 300), (2, 400), (3, 500)]


def test_endless_finds_no_fault_with_best_choices_under_shaky_hands():
    playing = opened("endless")
    while not playing.game.is_over:
        playing.go_on() if playing.game.is_between_episodes else None
        play_episode(playing, shaky_policy(playing.world.definition, playing.game.epsilon))
        assert playing.game.review.cost < 1e-6
    assert playing.game.points == 100 * (len(playing.game.episodes) - 3) >= 500


def test_endless_gives_a_lucky_player_who_bumps_once_a_map_one_star():
    playing = opened("endless")
    for _ in range(9):
        playing.go_on() if playing.game.is_between_episodes else None
        playing.game.episode._rng = STEADY
        take(playing, "L")
        cross(playing, dice=STEADY)
    assert (playing.game.lives, playing.game.result.stars) == (3, 1)
    assert 450 < playing.game.points <= 810


def test_endless_ends_at_the_third_fall():
    playing = opened("endless")
    for lives in (2, 1, 0):
        play_episode(playing, lambda cell: "R")
        assert (playing.game.lives, playing.game.is_over) == (lives, not lives)
    assert playing.game.result == (0, 0)


@pytest.mark.parametrize("number", [1, 2, 3, 5, 8, 14])
def test_every_endless_map_is_solvable_and_poses_a_choice(number):
    for seed in range(20):
        grid = endless_map(seed, number)
        quick, clean = (cheapest(grid, (4, 0), "G", mud_costing(grid, cost))[1] for cost in (1.01, 15))
        costs = [sum(map(mud_costing(grid, 4), path)) for path in (quick, clean)]
        assert len(quick) < len(clean)
        assert costs[0] != costs[1]


def test_perfect_play_usually_arrives_on_the_hardest_maps():
    for seed in range(25):
        grid = endless_map(seed, 20)
        choose, cells = shaky_policy(grid, 0.3), list(np.ndindex(grid.shape))
        ground = [cell for cell in cells if choose(cell)]
        lands = np.array([[cells.index(landing(grid, cell, action)) for action in range(4)] for cell in ground])
        odds = np.array([[0.075 + 0.7 * (letter == choose(cell)) for letter in MOVES] for cell in ground])
        chances, rows = np.eye(len(cells))[-1], list(map(cells.index, ground))
        for _ in range(200):
            chances[rows] = (odds * chances[lands]).sum(axis=1)
        assert chances[cells.index((4, 0))] > 0.59


def test_neither_the_quick_way_nor_the_clean_one_is_always_best():
    winners = set()
    for grid in map(endless_map, range(30), [2] * 30):
        paths = [cheapest(grid, (4, 0), "G", mud_costing(grid, cost))[1] for cost in (1.01, 15)]
        winners.add(int(np.argmin([sum(map(mud_costing(grid, 4), path)) for path in paths])))
    assert winners == {0, 1}


def test_endless_maps_grow_harder():
    maps = [[endless_map(seed, number) for seed in range(8)] for number in (1, 4, 8)]
    hazards = [sum(symbol != "." for grid in grids for symbol in grid.symbols) for grids in maps]
    assert hazards == sorted(set(hazards))
    assert [any(grids[0].wind) for grids in maps] == [False, True, True]
    assert [difficulty_of(number).epsilon for number in (5, 6, 8, 50)] == [0, 0.05, 0.15, 0.3]


@pytest.mark.parametrize(("class_seed", "is_same"), [(7, True), (None, False)])
def test_a_class_seed_gives_the_same_endless_maps_in_every_round(class_seed, is_same):
    playing = opened("endless", 7)
    playing.class_seed = class_seed
    playing.retry()
    cross(playing)
    playing.go_on()
    assert (playing.world.definition == endless_map(7, 2)) is is_same
