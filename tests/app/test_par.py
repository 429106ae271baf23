"""Play's par, records and closing sentence. The routes are counted by hand from each world's doors and map."""

from tests.app.driver import started


async def walk(app, *rooms):
    for room in rooms:
        app.app.screen.state.move(room)
    await app.wait(0)


async def test_among_rooms_steps_decide():
    async with started("play", world="rooms", start="2") as app:
        await walk(app, 3, 2, 3, 1, 5)
        assert "your best 5 steps" in app.panel("This round").words
        assert "best possible 3 your choices +2 luck 0 your steps 5" in app.panel("Skill").words
        assert "You: 2 → 3 → 2 → 3 → 1 → 5 Best: 2 → 3 → " in app.panel("Costliest").words
        assert "It can be done in 3 steps." in app.words
        await app.press("r")
        assert "best possible 3 steps" in app.panel("Fewest").words
        await walk(app, 3, 4, 5)
        assert "your best 3 steps" in app.panel("This round").words
        assert "Nobody can do better" in app.words
        assert "new best" in app.words


async def test_steps_decide_between_walks_to_the_better_of_two_doors(write):
    house = write("house.txt", "-1 0 50\n0 -1 100\n-1 -1 -1")
    async with started("play", world=house, start="0") as app:
        await walk(app, 1, 0, 1, 2)
        assert "It can be done in 2 steps." in app.words
        await app.press("r")
        await walk(app, 2)
        assert "The best possible is 100." in app.words
        assert "new best" not in app.words


async def test_where_a_cycle_pays_there_is_no_par_and_the_total_decides():
    async with started("play", world="rooms-bonus", start="1") as app:
        await walk(app, 5)
        assert "A cycle pays" in app.words
        await app.press("r")
        await walk(app, 1, 5)
        assert "best possible - " in app.panel("Highest").words
        assert "your best 101" in app.panel("This round").words


async def test_par_is_in_steps_wherever_every_arrival_earns_the_same(write):
    # One move from the goal, which succeeds four times in ten.
    icy = write("icy.toml", 'map = "SG"\n[rewards]\nstep = 0\ngoal = 1\n')
    for flags, par in [({"world": "maze"}, 14), ({"world": "lake", "slip": 0}, 6), ({"world": icy, "slip": 0.6}, 2.5)]:
        async with started("play", **flags) as app:
            assert f" {par} steps " in app.panel("Fewest").words


async def test_there_is_no_par_in_steps_beyond_the_limit():
    async with started("play", world="maze", max_steps=13) as app:
        assert "best possible - " in app.panel("Fewest").words
        assert "No route reaches the goal within the step limit." in app.words


async def test_a_hole_is_no_short_cut_when_steps_are_reviewed():
    async with started("play", world="lake", slip=0) as app:
        await walk(app, 1, 1, 3, 3, 1, 3)
        assert "best possible 6 your choices 0 luck 0 your steps 6" in app.panel("Skill").words
