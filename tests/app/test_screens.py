from cliff_tui.app.screen import ModeScreen
from tests.app.driver import started


async def test_a_terminal_that_is_too_small_says_so_and_recovers():
    async with started(size=(60, 15)) as app:
        assert "needs 80×24" in app.words
        await app.pilot.resize_terminal(80, 24)
        await app.until(lambda: "needs 80×24" not in app.words)
        await app.settle()
        assert "Q-values at" in app.words


async def test_help_footer_and_palette_come_from_the_keys_that_work():
    async with started(world="rooms", size=(200, 55)) as app:
        commands = [command.title for command in app.app.get_system_commands(app.app.screen)]
        assert "Go one step back" in commands
        assert not {"Edit the world", "Run to the next fall"} & set(commands)
        assert "To fall" not in app.words
        await app.press("?")
        assert all(title in app.words for title in commands[:8])
        assert "chance of trying a random move" in app.words


async def test_the_palette_runs_an_action():
    async with started() as app:
        await app.press("n ctrl+p")
        app.app.focused.value = "one step back"
        await app.until(lambda: app.app.screen.query_one("CommandList").option_count)
        await app.press("down enter")
        await app.until(lambda: isinstance(app.app.screen, ModeScreen))
        await app.settle()
        assert app.run.steps == 0


async def test_no_timer_runs_while_paused():
    async with started() as app:
        await app.press("space")
        assert not app.app.screen._frames._active.is_set()


async def test_a_message_of_any_length_shows_its_last_word():
    async with started(paused=True) as app:
        for length in range(60, 76):
            app.app.say(f"{'so ' * 30:.{length}} END{length}")
            await app.until(lambda: len(toasts := app.app.screen.query("Toast")) == 1 and toasts[0].size.height)
            await app.settle()
            assert f"END{length}" in app.words
