"""The manual's walkthrough, key by key, on the smallest screen."""

from tests.app.driver import started


async def test_walking_the_cliff():
    async with started("play") as app:
        await app.press("up" + " right" * 11 + " down")
        assert "★★★" in app.narration


async def test_one_update_and_then_many():
    async with started(paused=True) as app:
        await app.press("up")
        assert "= 0 + 0.1 × (-1 - 0) = -0.1" in app.panel("Last update").words
        await app.press("right down")
        assert "= 0 + 0.1 × (-100 - 0) = -10" in app.panel("Last update").words
        await app.press("t")
        await app.finish()
        verdict = app.panel("How good is it?").words
        assert ("13 steps" in verdict, "-51" in verdict) == (True, True)
