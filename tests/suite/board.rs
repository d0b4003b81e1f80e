//! The board, as a designer meets it. `tests/judge` checks its rules.

use crate::support::*;

/// Two bodies of this space, which approach and strike, with more of the scenario after them.
fn game(map: &str, space: &str, more: &str) -> String {
    format!(
        "sizes = '1..1'\n[fighter]\nhp = 2\n[board]\nspace = '{space}'\n[board.maps]\nroom = '''{map}'''\n{more}\n\
         [duel]\nout = 'me.hp <= 0'\nmax_rounds = 6\n\
         [[rule]]\nname = 'Act'\ndo = 'approach(me, foe, 2, 1); if distance(me, foe) <= 1 {{ foe.hp -= d2 - 1 }}'\n"
    )
}

fn results(folder: &Folder) -> Vec<Row> {
    folder.table("run game.toml --duels 2k --scrutiny none")
}

/// The mean of a script that is asked of fresh fighters.
fn asked(map: &str, space: &str, script: &str) -> f64 {
    let folder = Folder::with(&game(map, space, &format!("[[measure]]\nname = 'M'\nvalue = '{script}'")));
    results(&folder);
    number(&rows(&folder.read("reports/game/measures.csv"))[0], "value")
}

#[test]
fn a_map_reads_the_same_however_it_is_typed() {
    let clean = results(&Folder::with(&game("a.#.b\na.~.b", "1", "")));
    for map in [
        "\n\n    a.#.b  \n\ta.~.b\n\n  ",
        "a.#.b\r\na.~.b\r\n",
        "A.#.B\nA.~.B",
        "a . # . b\na . ~ . b",
        "a,.,#,.,b\na\t.\t~\t.\tb",
    ] {
        assert_eq!(results(&Folder::with(&game(map, "1", ""))), clean, "{map:?}");
        let in_file = Folder::with(&game("maps/room.txt", "1", ""));
        in_file.write("maps/room.txt", format!("\u{feff}{map}"));
        assert_eq!(results(&in_file), clean, "{map:?}");
    }
}

#[test]
fn a_bad_map_is_refused_at_its_place() {
    let (wide, tall) = (format!("\na{}b", ".".repeat(127)), "\nab".repeat(129));
    for (map, space, says) in [
        ("\na..b\na.b", "1", ["game.toml:9:1", "has 3 squares, and the first has 4"]),
        ("\na..b\na.xb", "1", ["game.toml:9:3", "`x` is no square of a map"]),
        ("\na  b", "1", ["game.toml:8:2", "a space is no square"]),
        ("\na...", "1", ["game.toml:8", "no start for side b"]),
        ("\na#.b\na..b", "2", ["game.toml:7", "does not fit at the start of side a on the map `room`"]),
        ("\na.b\na.b", "2", ["game.toml:7", "no room left for size 1 at the start of side b on the map `room`"]),
        ("\nab", "0", ["game.toml:5", "from 1 to the limit of 24"]),
        (&wide, "1", ["game.toml:8", "past the limit of 128 by 128"]),
        (&tall, "1", ["game.toml:136", "past the limit of 128 by 128"]),
    ] {
        Folder::with(&game(map, space, "")).run("run game.toml").refuses(&says);
    }
    let largest = format!("a{0}\n{1}{0}b", ".".repeat(127), format!("{}\n", ".".repeat(128)).repeat(126));
    assert_eq!(number(&results(&Folder::with(&game(&largest, "1", "")))[0], "timeout"), 1.0);
}

#[test]
fn the_forms_of_a_board_say_where_they_belong() {
    for (script, says) in [
        ("approach(me, foe, 2, 1)", "`approach` needs a board"),
        ("walk 2 by 1", "`walk` needs a board"),
        ("for spot in squares { foe.hp -= 1 }", "`squares` needs a board"),
    ] {
        Folder::with(&duel(script)).run("run game.toml").refuses(&[says, "[board.maps]"]);
    }
    for (script, says) in [
        ("walk 2 by d6", "cannot roll dice"),
        ("walk me.hp", "say what makes a position good"),
        ("push(3, me, 1)", "only a fighter can move"),
        ("foe.hp -= distance(me, 3)", "expected a fighter or a square"),
        ("foe.hp -= distance_after", "only to a rule with `on = \"step\"`"),
        ("approach(me, foe)", "write `approach(me, foe, speed, reach)`"),
        ("resize(me, 30)", "from 1 to the limit of 24"),
    ] {
        Folder::with(&game("a..b", "1", &format!("[[rule]]\nname = 'Bad'\ndo = '{script}'")))
            .run("run game.toml")
            .refuses(&[says]);
    }
    let folder = Folder::with(&game("a..b", "1", ""));
    folder.run("run game.toml --engine exact").refuses(&["has a board", "--engine auto"]);
    folder.edit("game.toml", "[board]", "[board]\npasses = 'd2 == 1'");
    folder.run("run game.toml").refuses(&["game.toml:5", "`passes` cannot roll dice"]);
}

#[test]
fn a_scenario_keeps_its_own_names_for_the_words_of_a_board() {
    let own = duel("let squares = 1; let walk = 0\nwalk += push(me, foe)\nwalk(me, foe); foe.hp -= squares + walk");
    let folder = Folder::with(&format!("{own}[move.walk]\ndo = 'foe.hp -= 1'\n[move.push]\ndo = '1'"));
    assert_close(number(&folder.exact()[0], "mean_rounds"), 2.0);
}

/// Counted by hand on squared paper.
#[test]
fn areas_cover_the_squares_that_they_should() {
    let field = ".......\n.......\n.......\na.....b\n.......\n.......\n.......";
    for (condition, squares) in
        [("in_cone(s, me, foe, 3)", 3 + 5 + 7), ("in_line(s, me, foe, 4)", 4), ("distance(s, foe) <= 1", 6)]
    {
        assert_close(asked(field, "1", &format!("count(s in squares where {condition})")), squares.into());
    }
    let giants = "aaa...bbb\naaa...bbb\naaa...bbb";
    assert_close(asked(giants, "3", "10 * distance(me, foe) + from_centre(me, foe)"), 45.0);
}

#[test]
fn a_latecomer_takes_the_nearest_free_square_and_each_fight_is_placed_anew() {
    let more = "[teams]\nOne = [1]\n[rivals]\nPair = [1, 1]\n[[measure]]\nname = 'M'\non = 'end'\nvalue = 'sum(distance(me, x) for x in foes)'";
    let folder = Folder::with(
        &game("a....b", "1", more)
            .replace("max_rounds = 6", "max_rounds = 2\narrives = 'me.place'")
            .replace("foe, 2, 1", "foe, 0, 1"),
    );
    results(&folder);
    assert_close(number(&rows(&folder.read("reports/game/measures.csv"))[0], "value"), 5.0 + 4.0);

    // Side a walks two squares in each of two rounds to reach a rival who never moves, in each of two fights.
    let day = game("a....b", "1", "[rivals]\nOne = [1]\n[series]\nDay = ['One', 'One']")
        .replace("foe, 2, 1", "foe, 4 - 2 * me.side, 1");
    let folder = Folder::with(&day.replace("d2 - 1", "4 - 2 * me.side"));
    assert_close(number(&results(&folder)[0], "mean_rounds"), 4.0);
}

#[test]
fn a_replay_draws_the_board() {
    let folder = Folder::with(&game("aa#..bb\naa...bb\n##...##", "2", ""));
    folder
        .run("replay game.toml --verbose 1 1")
        .exits(0)
        .says(&["    A A # . . a a\n    A A . . . a a\n    # # . . . # #\n", "moves 2 squares"]);
}

#[test]
fn maps_are_settings_with_findings_and_charts_of_their_own() {
    let folder = Folder::with(
        &case("hold.toml").replace("max_rounds = 6", "max_rounds = 30").replace("health = 4", "health = 5"),
    );
    folder.run("run game.toml --duels 20k").exits(0).says(&["Ogre wins only on the map “corridor”"]);
    let page = folder.read("reports/game/index.html");
    assert!(page.matches("<fight-board").count() == 2 && page.contains("On the map “corridor”"));
    assert_eq!(folder.table("run game.toml --duels 100 --set map=Room").len(), 1);
    folder.run("run game.toml --set map=rom").refuses(&["no map named `rom`", "`room`"]);

    folder.run("baseline game.toml --duels 20k").exits(0);
    folder.edit("game.toml", "aa..bb\naa..b.", "aa..bb\naa..b.\n......");
    folder.run("check game.toml").exits(1).says(&["[board.maps] corridor changed"]);
}

#[test]
fn fighters_who_cannot_get_through_are_reported() {
    // Of four in single file, one can strike.
    let queue = Folder::with(
        &game("abbbb", "1", "[teams]\nOne = [1]\n[rivals]\nFour = [1, 1, 1, 1]").replace("hp = 2", "hp = 99"),
    );
    queue.run("run game.toml --duels 1k").says(&["because others block their way"]);
    assert!(queue.read("reports/game/index.html").contains("blocked by others 75%"));

    let folder = Folder::with(&game("aa.#.#.bb\naa.....bb", "2", ""));
    folder
        .run("run game.toml --duels 1k")
        .says(&["Size 1 cannot always get to its enemy", "ends 100% of its turns out of reach"]);
}

#[test]
fn a_search_for_worth_stops_where_the_board_is_full() {
    let unbeatable = game("a......b", "1", "")
        .replace("hp = 2", "hp = '1 + 99 * (me.side == 1)'")
        .replace("max_rounds = 6", "max_rounds = 60\nfocus = '-distance(me, foe)'");
    Folder::with(&unbeatable).run("worth game.toml 1 1 --duels 500").exits(0).says(&["more than"]);
}
