import json
import re

import pytest

import ponder

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

ATTACK = '</script><img src=x onerror="document.title=1">'
LEVEL = "#####\n#@$.#\n#####\n"


def visit(page, address, game):
    page.goto(f"{address}#world={game}")
    expect(page.locator(".choices button").first).to_be_visible()


def at_step(page, step):
    expect(page.locator(".viewer")).to_have_attribute("data-step", str(step))


def board(page):
    return page.locator(".boards .board").first.evaluate("box => box.firstChild.toDataURL() + box.innerText")


def hand_over(page, agent, options=""):
    page.get_by_label("Agent", exact=True).select_option(agent)
    if options:
        page.get_by_label("The agent's options").fill(options)
    page.get_by_label("Steps a second").select_option("1000")
    page.get_by_text("Let it play").click()
    expect(page.locator(".standing")).to_contain_text(re.compile("Over|Solved"))


def upload(page, name, text):
    page.set_input_files("[type=file]", {"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def test_the_gallery_draws_every_world(page, address):
    page.goto(f"{address}#")
    expect(page.locator(".gallery")).to_have_attribute("data-drawn", "true")
    assert page.locator(".card").count() == 10
    assert page.locator(".card canvas:visible").count() == 8
    page.get_by_text("sokoban").click()
    expect(page.get_by_label("Level")).to_be_visible()


@pytest.mark.parametrize(
    ("game", "agent", "options", "mind"),
    [
        ("npuzzle&seed=1", "default", "", "Expanded"),
        ("sokoban&trial=1", "default", "", "Seconds"),
        ("wumpus&seed=1", "logic", "", "Frontier"),
        ("wampa&map=S1", "logic", "", "is safe"),
        ("tensor-wumpus&seed=1", "optimal", "", "adventurer"),
        ("ship&seed=1&set.size=12", "bot2", "", "path"),
        ("connect4&seed=1&opponent=random", "minimax", "depth=2", "The top of the tree"),
        ("2048&seed=1", "expectimax", "depth=1", "What each move is worth"),
        ("Jugs", "astar", "", "cheapest plan"),
    ],
)
def test_move_undo_hand_over_and_scrub(page, address, game, agent, options, mind):
    visit(page, address, game)
    start, step = board(page), 2 if "connect4" in game else 1
    for _ in range(2):
        page.locator(".choices button:enabled").first.click()
        at_step(page, step)
        moved = board(page)
        page.keyboard.press("z")
        at_step(page, 0)
        assert board(page) == start != moved
    page.locator(".choices button:enabled").first.click()
    hand_over(page, agent, options)
    end = board(page)
    page.get_by_label("Step", exact=True).fill(str(step))
    at_step(page, step)
    expect(page.locator(".mind")).to_contain_text(mind)
    assert board(page) != end


def test_an_agent_plays_the_same_game_as_in_run(page, address):
    (episode,) = ponder.run("wumpus", "logic", seed=12, trial=3)
    visit(page, address, "wumpus&seed=12&trial=3")
    hand_over(page, "logic")
    expect(page.locator(".standing")).to_contain_text(f"{len(episode.actions)} move")
    expect(page.locator(".standing")).to_contain_text(f"{episode.outcome}, score {episode.score}")


def test_keys_touch_and_swipes_move_and_the_address_repeats_them(page, address):
    visit(page, address, "2048")
    for key in ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"]:
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile(r"seed=\d+&moves=\d\.\d"))
    page.wait_for_timeout(400)
    steps, played = page.locator(".viewer").get_attribute("data-step"), board(page)
    page.reload()
    at_step(page, steps)
    assert board(page) == played

    visit(page, address, "connect4&opponent=random")
    expect(page.locator(".choices button")).to_have_count(7)
    page.locator(".boards canvas").tap(position={"x": 10, "y": 10})
    at_step(page, 2)
    expect(page.locator(".moves > *").first).to_have_text("1")

    visit(page, address, "tensor-wumpus&seed=1")
    expect(page.locator(".panels figure")).to_have_count(9)
    page.locator(".boards canvas").hover()
    page.mouse.down(), page.mouse.move(400, 5), page.mouse.up()
    expect(page.locator(".moves")).to_have_text("up")


def test_a_hint_names_a_dead_box(page, address):
    visit(page, address, "sokoban")
    upload(page, "mine.sok", "Mine\n#######\n#.$@  #\n#  $  #\n#.    #\n#######\n")
    expect(page.get_by_role("banner")).to_contain_text("Mine")
    for step, key in enumerate(["Right", "Down", "Down", "Left", "Up"], 1):
        page.keyboard.press(f"Arrow{key}")
        at_step(page, step)
    page.keyboard.press("h")
    expect(page.get_by_role("status")).to_contain_text(re.compile("row 2, column 3 is frozen.*least 1 move"))


def test_a_hint_and_the_truth(page, address):
    visit(page, address, "wampa&map=S1")
    page.keyboard.press("h")
    expect(page.get_by_role("status")).to_contain_text("Hint:")
    page.keyboard.press("t")
    expect(page.locator(".key")).to_contain_text("wumpus")


def test_a_hidden_game_of_a_users_shows_its_percept(page, address):
    visit(page, address, "Doors&seed=1")
    expect(page.locator(".text-board")).to_be_visible()
    page.get_by_text("listen").click()
    at_step(page, 1)


def test_bots_side_by_side(page, address):
    visit(page, address, "ship&seed=2&set.size=12")
    page.get_by_text("Side by side").click()
    for box in page.locator("dialog [type=checkbox]").all():
        box.set_checked(box.get_attribute("value") in ("bot1", "bot3", "clairvoyant"))
    page.get_by_label("Steps a second").select_option("1000", force=True)
    page.get_by_text("Start", exact=True).click()
    expect(page.locator(".track")).to_have_text(
        [re.compile(f"{each} Over") for each in ("bot1", "bot3", "clairvoyant")]
    )
    page.get_by_text("Back to my game").click()
    expect(page.locator(".boards figure")).to_have_count(1)


def test_a_file_is_loaded_and_a_bad_one_or_a_bad_setting_keeps_the_game(page, address):
    visit(page, address, "sokoban")
    upload(page, "mine.sok", f"{ATTACK}\n{LEVEL}\nSecond\n{LEVEL}")
    expect(page.get_by_label("Level")).to_contain_text(ATTACK)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".standing")).to_have_text("Solved in 1 move.")
    upload(page, "bad.sok", LEVEL.replace(".", "$"))
    expect(page.get_by_role("status")).to_contain_text(re.compile(r"valid\. bad\.sok.*2 boxes"))
    page.get_by_text("Settings").click()
    page.get_by_label("optimal").fill("always")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("moves or pushes")
    expect(page.locator(".standing")).to_have_text("Solved in 1 move.")
    assert page.locator("img").count() == 1


def test_an_agents_message_stays_text(page, address):
    visit(page, address, "wumpus")
    hand_over(page, "shouter.py")
    page.keyboard.press("Home")
    expect(page.locator(".reason")).to_have_text(ATTACK)
    assert page.locator("img").count() == 1


@pytest.mark.parametrize(
    ("game", "agent", "options", "shown"),
    [("connect4", "minimax", "depth=42", "positions"), ("wumpus", "spinner.py", "", "is playing")],
)
def test_long_work_shows_progress_and_can_be_cancelled(page, address, game, agent, options, shown):
    visit(page, address, f"{game}&opponent=random")
    page.get_by_label("Agent", exact=True).select_option(agent)
    if options:
        page.get_by_label("The agent's options").fill(options)
    page.get_by_text("Let it play").click()
    expect(page.get_by_role("status")).to_contain_text(shown)
    page.get_by_text("Cancel", exact=True).click()
    expect(page.locator(".status.busy")).to_have_count(0)
    page.locator(".choices button").first.click()
    expect(page.locator(".moves > *").first).to_be_visible()


def test_a_saved_replay_works_offline(page, ponder_, tmp_path):
    (tmp_path / "mine.sok").write_text(
        f"First\n{LEVEL}\n{ATTACK}\n{LEVEL.replace('#@', '#@ ').replace('#####', '######')}"
    )
    assert ponder_("solve", "sokoban", tmp_path / "mine.sok", "--html", tmp_path / "it.html").status == 0
    page.context.set_offline(True)
    page.goto((tmp_path / "it.html").as_uri() + "#2")
    expect(page.locator("option:checked").first).to_contain_text(ATTACK)
    at_step(page, 0)
    start = board(page)
    page.keyboard.press(" ")
    at_step(page, 2)
    assert board(page) != start
    assert page.locator("img").count() == 0


def test_every_packed_picture_unpacks_to_what_it_was(page, address):
    from ponder.view.frames import Reel

    (episode,) = ponder.run("ship", "bot3", seed=2, settings={"size": 20}, explain=True)
    reel, pictures = Reel(), [step.thought.picture for step in episode.steps]
    frames = [reel.frame(step.action, step.thought) for step in episode.steps]
    page.goto(address)
    unpacked = page.evaluate(
        """async (text) => JSON.parse(text).map((await import("/page/unpack.js")).unpacker())
        .map(({ picture }) => [Array.from(picture.tiles, (code) => picture.kinds[code]), picture.pieces])""",
        json.dumps(frames),
    )
    assert len(unpacked) > 5
    for (tiles, pieces), picture in zip(unpacked, pictures, strict=True):
        assert tiles == [kind for row in picture.tiles for kind in row]
        assert set(map(tuple, pieces)) == set(picture.pieces)


def test_nothing_overflows_a_phone(page, address):
    page.set_viewport_size({"width": 360, "height": 700})
    for game in "wampa", "sokoban", "tensor-wumpus":
        visit(page, address, game)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
