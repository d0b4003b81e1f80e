//! The rule language and the duel's order, with answers worked out by hand.

use crate::support::*;

#[test]
fn arithmetic_rounds_down_and_truth_counts() {
    let answers = [
        ("-3 / 2", -2),
        ("-3 % 2", 1),
        ("3 % -2", -1),
        ("div_up(-3, 2)", -1),
        ("div_up(3, 2)", 2),
        ("2 + 3 * 4 - 1", 13),
        ("true + true", 2),
        ("not 1 > 2 and 1 == 1", 1),
        ("false and 1 / 0 == 0", 0),
        ("true or 1 / 0 == 0", 1),
        ("clamp(9, 1, 4) + abs(-2) + min(3, 1, 2) + max(1, 5)", 12),
        ("[5, 6, 7][2]", 6),
        ("if 1 > 2 { 1 } else if 2 > 1 { 2 } else { 3 }", 2),
        ("let x = 1; repeat 3 { x *= 2 }; x", 8),
        ("let x = 1\nif true { let x = 5 }\nx # a comment", 1),
        ("let x = 7; x /= 2; x", 3),
        ("0d6 + (-1)d6", 0),
        ("let r = 2d1; r[3] + r[-1]", 1),
    ];
    for (script, answer) in answers {
        assert_eq!(distribution(script), [(answer, 1.0)], "{script}");
    }
}

#[test]
fn dice_forms_mean_what_the_format_says() {
    let same = [
        ("4D6KH3", "4d6dl1"),
        ("4d6k3", "4d6kh(1 + 2)"),
        ("5k3!", "5d10!!kh3"),
        ("2d20kl", "2d20dh1"),
        ("d%", "d100"),
        ("2dF", "2d3 - 4"),
        ("d6!=3", "d6 != 3"),
        ("3d6>10", "(3d6) > 10"),
        ("2d6kh5", "2d6"),
        ("d8rr<=2", "d6 + 2"),
    ];
    for (one, other) in same {
        let (one, other) = (distribution(one), distribution(other));
        assert_eq!(one.len(), other.len());
        for (one, other) in one.iter().zip(&other) {
            assert_eq!(one.0, other.0);
            assert_close(one.1, other.1);
        }
    }
    // A die that explodes with chance q is thrown 1 / (1 - q) times.
    assert_close(mean("d10!>=9"), 5.5 / 0.8);
    assert_close(mean("count(3d6!)"), 3.0 * 1.2);
    assert_close(mean("d6rr1!"), 4.0 / 0.8);
    // The middle die of three is symmetric.
    assert_close(mean("3d6dh1dl1"), 3.5);
}

#[test]
fn a_held_roll_keeps_its_dice() {
    assert_eq!(distribution("let r = 3d6; r - r[1] - r[2] - r[-1]"), [(0, 1.0)]);
    assert_eq!(distribution("let r = 4d6; let t = d6; count(r >= t) + count(r < t)").len(), 1);
    assert_close(mean("let r = 2d6; matches(r) == 2"), 1.0 / 6.0);
    assert_close(mean("let r = if d2 == 1 { 2d6 } else { 4d6 }; count(r > 3)"), 1.5);
}

#[test]
fn odds_prints_tables_and_refuses_ambiguous_dice() {
    let folder = Folder::new();
    folder.run("odds 2d6 '6k3! >= 25'").exits(0).says(&["16.67%", "median", "█", "is true"]);
    folder.run("odds '2d6!kh1'").refuses(&["`2d6!!kh1`"]);
    assert_eq!(
        folder.table("odds '-d4'").iter().map(|row| number(row, "at_least")).collect::<Vec<_>>(),
        [1.0, 0.75, 0.5, 0.25]
    );
}

/// Win, loss, draw, timeout and length of size 1 against size 2, which every engine must give.
#[track_caller]
fn assert_certain(scenario: &str, expected: [f64; 5]) {
    for engine in ["auto", "dice", "exact"] {
        let rows = Folder::with(scenario).table(&format!("run game.toml --duels 50 --engine {engine}"));
        assert_eq!(
            ["win", "loss", "draw", "timeout", "mean_rounds"].map(|column| number(pairing(&rows, "1", "2"), column)),
            expected,
            "{engine}"
        );
    }
}

#[test]
fn a_duel_follows_its_order() {
    let with = |key: &str| duel("foe.hp -= 2").replace("[duel]", &format!("[duel]\n{key}"));
    assert_certain(&with("initiative = 'me.size'"), [0.0, 1.0, 0.0, 0.0, 3.0]);
    assert_certain(&with("simultaneous = true"), [0.0, 0.0, 1.0, 0.0, 3.0]);
    assert_certain(&with("max_rounds = 2"), [0.0, 0.0, 0.0, 1.0, 2.0]);
    assert_certain(
        &with("reroll_initiative = true\ninitiative = 'if round == 3 { -me.size } else { me.size }'"),
        [1.0, 0.0, 0.0, 0.0, 3.0],
    );
    assert_certain(&with("").replace("hp = 6", "hp = 'me.size - 1'"), [0.0, 1.0, 0.0, 0.0, 0.0]);
    assert_certain(&with("").replace("me.hp <= 0", "round == 2 and me.side == 2"), [1.0, 0.0, 0.0, 0.0, 2.0]);
    assert_certain(&duel("if me.size == 2 { stop }\nfoe.hp -= 3"), [1.0, 0.0, 0.0, 0.0, 2.0]);
}

#[test]
fn state_entries_use_each_other_in_any_order_and_roll_once() {
    let text = "sizes = '1..1'\n[fighter]\ntwice = 'me.once * 2'\nonce = 'd6'\n[[measure]]\nname = 'Same'\nvalue = 'me.twice == me.once + me.once'";
    assert_close(number(&Folder::with(text).exact()[0], "value"), 1.0);
}

#[test]
fn a_formula_in_a_row_rolls_at_each_use_for_its_owner() {
    let measures =
        "[[measure]]\nname = 'Doubles'\nvalue = 'me.fist == me.fist'\n[[measure]]\nname = 'Theirs'\nvalue = 'foe.gap'";
    let rows = Folder::with(&format!("[sizes]\nA = {{ size = 1, fist = 'd4' }}\n[opponents]\nB = {{ size = 5, gap = 'me.size - foe.size' }}\n{measures}")).exact();
    assert_eq!([number(&rows[0], "value"), number(&rows[1], "value")], [0.25, 4.0]);
}

#[test]
fn tokens_stay_out_until_a_refill() {
    let script = "let first = draw(me.deck, 2); let rest = draw(me.deck, 9)\nlet left = count(me.deck); refill(me.deck)\nfirst.pips + rest.pips + 100 * count(rest) + 1000 * (count(me.deck) - left)";
    let folder = Folder::with(&format!(
        "sizes = '1..1'\n[bag.deck]\nlow = {{ count = 3, pips = 1 }}\nhigh = {{ count = 2, pips = 5 }}\n[[measure]]\nname = 'All'\nvalue = '''{script}'''"
    ));
    for engine in ["dice", "exact"] {
        assert_close(
            number(&folder.table(&format!("run game.toml --duels 99 --engine {engine}"))[0], "value"),
            5_313.0,
        );
    }
}

#[test]
fn extends_merges_by_key_and_by_name() {
    let folder = Folder::new();
    folder.write("base/base.toml", case("brawl.toml"));
    let rules = "[[rule]]\nname = 'Punching down'\noff = true\n[[rule]]\nname = 'Doubled'\nbefore = 'Wound'\ndo = 'damage *= 2'";
    folder.write("game.toml", format!("extends = 'base/base.toml'\n[params]\nguard = 12\n{rules}"));
    let extended = folder.exact();
    assert!(folder.read("reports/game/index.html").contains("The size chapter gives no base Defense."));
    folder.write(
        "game.toml",
        case("brawl.toml")
            .replace("value = 10", "value = 12")
            .replace("damage += d6", "damage += 0")
            .replace("-= damage", "-= damage * 2"),
    );
    extended
        .iter()
        .zip(folder.exact())
        .for_each(|(extended, flat)| assert_close(number(extended, "win"), number(&flat, "win")));
}

#[test]
fn set_and_off_equal_editing_the_file() {
    let folder = Folder::with(&case("brawl.toml"));
    let overridden = folder.table("run game.toml --duels 2k --set health=9 --set Large.fist=2d4 --off 'Punching down'");
    for (from, to) in [
        ("health = 30", "health = 9"),
        ("1d8", "2d4"),
        ("name = \"Punching down\"", "name = \"Punching down\"\noff = true"),
    ] {
        folder.edit("game.toml", from, to);
    }
    assert_eq!(overridden, folder.table("run game.toml --duels 2_000"));
}

#[test]
fn replay_tells_every_die_and_finds_an_upset() {
    let folder =
        Folder::with(&duel("foe.hp -= 2d{1,1}kh1 + 2 * me.size").replace("[duel]", "[duel]\ninitiative = '-me.size'"));
    folder.run("replay game.toml --verbose 1 2").exits(0).says(&[
        "Hit: 2d{1,1}kh1 [1, (1 dropped)]; Size 2's hp 6 → 3",
        "Size 1's hp 6 → 1",
        "Size 1 wins in round 2.",
    ]);
    folder.write("game.toml", case("brawl.toml"));
    let upset = folder
        .run("replay game.toml --verbose Small Large --winner Small")
        .exits(0)
        .says(&["Small wins in round", "Punching down"]);
    assert_eq!(upset.out, folder.run("replay game.toml --verbose Small Large --winner Small").out);
    folder
        .run(&format!("replay {} Quick Slow --verbose", shipped("tests/cases/deck.toml")))
        .exits(0)
        .says(&["Quick draws [1 "]);
}
