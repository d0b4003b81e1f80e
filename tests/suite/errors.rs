//! Bad input exits 2 with the file, the line, the text and a hint.

use crate::support::*;

#[test]
fn mistakes_in_a_script_point_at_it() {
    let mistakes = [
        ("foe.hpp -= 1", "did you mean `hp`?"),
        ("hp -= 1", "did you mean `me.hp`?"),
        ("if d6 { stop }", "compare it"),
        ("if me.hp { stop }", "never a condition"),
        ("foe.hp -= 2d", "cannot read the dice"),
        ("foe.hp -= d0", "cannot have 0 faces"),
        ("foe.hp -= d1!", "never stop exploding"),
        ("foe.hp -= d6rr<=6", "never stop rerolling"),
        ("foe.hp -= mx(1, 2)", "did you mean `max`?"),
        ("me.size += 1", "cannot be changed"),
        ("a.hp -= 1", "`me` and `foe`"),
        ("foe.hp - 1", "never used"),
        ("foe.hp −= 1", "plain minus"),
        ("foe.hp -= 2 × 3", "type `*`"),
        ("foe.hp -= 2 d6", "type `2d6`"),
        ("foe.hp -= 1.5", "`floor(x)`"),
        ("foe.hp -= “d6”", "quotes"),
        ("if chance(35) { stop }", "`chance(35%)`"),
        ("for i in 3 { foe.hp -= i }", "`1..3`"),
        ("break", "`stop` skips"),
        ("while me.hp > 0 { foe.hp -= 0 }", "a way to end"),
        ("foe.hp -= d2!{1,2}", "never stop exploding"),
        ("if me.hp = 1 { stop }", "type `==`"),
        ("let r = 2d6; r += 1; foe.hp -= r[1]", "keeps its dice only"),
    ];
    for (script, hint) in mistakes {
        Folder::with(&duel(script)).run("run game.toml").refuses(&["game.toml:9:", script, "hint", hint]);
    }
}

#[test]
fn mistakes_in_the_file_point_at_it() {
    let mistakes = [
        ("out =", "otu =", ":5:", "did you mean `out`?"),
        ("[fighter]", "[figther]", ":2:", "did you mean `fighter`?"),
        ("hp = 6", "hp = 1.5", ":3:", "whole number"),
        ("hp = 6", "hp = 'me.hp'", ":3:", "leads back to itself"),
        ("'1..2'", "“1..2”", ":1:", "straight quotes"),
        ("1..2", "2..1", ":1:", "backward"),
        ("[[rule]]", "[rule]", ":6:", "two brackets"),
        ("name = 'Hit'", "nmae = 'Hit'", ":7:", "did you mean `name`?"),
        ("sizes", "format = 2\nsizes", ":1:", "upgrade"),
        ("[duel]", "[duel]\nmax_rounds = 'ten'", ":5:", "unknown name `ten`"),
        ("[duel]", "[duel]\nmax_rounds = 'd6'", ":5:", "cannot depend on dice"),
        ("[duel]", "[duel]\ntest_out = 'rules'", ":5:", "did you mean `rule`?"),
        ("[duel]", "[[target]]\nname = 'T'\nbetween = [40, 60]\n[duel]", ":5:", "not percents"),
    ];
    for (from, to, line, hint) in mistakes {
        Folder::with(&duel("foe.hp -= 1").replace(from, to))
            .run("run game.toml")
            .refuses(&[&format!("game.toml{line}"), hint]);
    }
}

#[test]
fn mistakes_with_words_tables_and_moves_teach() {
    let mistakes = [
        ("weapons[weapon].crit", "weapons[weapon].crt", "did you mean `crit`?"),
        ("weapons[weapon].crit", "weapons[\"ax\"].crit", "did you mean `axe`?"),
        ("damage[me.size]", "damage", "pick one item"),
        ("== \"undead\"", "== undead", "put text in quotes"),
        ("d6 < foe.save", "d6 < foe.kind", "read as a number"),
        ("strike(foe, me, 0)", "strike(foe, me)", "`strike(me, foe, penalty)`"),
        ("strike(foe, me, 0)", "strik(foe, me, 0)", "did you mean `strike`?"),
        ("let die = d20", "let die = d20; strike(me, foe, 0)", "cannot call itself"),
        ("round(me.bulk * 6)", "me.bulk * 6", "`round(x)`"),
        ("level = [1, 6]", "levl = [1, 6]", "did you mean `level`?"),
        ("\"Medium\", ", "\"Middling\", ", "not in `size_order`"),
    ];
    for (from, to, hint) in mistakes {
        let folder = armoury();
        folder.edit("game.toml", from, to);
        folder.run("run game.toml --duels 100").refuses(&["-->", hint]);
    }
    let folder = armoury();
    folder.edit("game.toml", "\"undead\"", "\"undeed\"");
    folder.run("run game.toml --duels 100").exits(0).says(&["warning", "did you mean `undead`?"]);
}

#[test]
fn a_fault_names_its_rule_and_pairing_in_every_engine() {
    let faults = [
        ("foe.hp -= 6 / (2 - me.size)", "division by zero"),
        ("foe.hp -= [1, 2][me.size + d2 - 1]", "outside a list"),
        ("foe.hp -= 4611686018427387904 * me.size * d1", "overflow"),
    ];
    for engine in ["auto", "dice", "exact"] {
        for (script, cause) in faults {
            let run = Folder::with(&duel(script)).run(&format!("run game.toml --duels 500 --engine {engine}"));
            run.refuses(&["game.toml:9:", cause, "the rule `Hit`", "size 1 against size 2"]);
        }
    }
}

#[test]
fn a_fault_that_cannot_happen_is_not_reported() {
    // The last is out of reach only because every duel is over by round 6.
    for script in [
        "if me.size > 5 { foe.hp -= 1 / 0 }",
        "let n = d3 - 1; if n > 0 { foe.hp -= 6 / n }",
        "foe.hp -= 1 + 1 / (9 - round)",
    ] {
        for engine in ["auto", "dice", "exact"] {
            Folder::with(&duel(script)).run(&format!("run game.toml --duels 500 --engine {engine}")).exits(0);
        }
    }
}

#[test]
fn tables_find_a_fault_too_rare_to_be_sampled() {
    Folder::with(&duel("foe.hp -= 600 / (20d6 - 20)")).run("run game.toml --duels 10").refuses(&["division by zero"]);
}

#[test]
fn an_error_in_an_extended_file_points_into_it() {
    let folder = Folder::with("extends = 'base.toml'");
    folder.write("base.toml", duel("foe.hpp -= 1"));
    folder.run("run game.toml").refuses(&["base.toml:9:"]);
    folder.write("base.toml", "\nextends = 'game.toml'");
    folder.run("run game.toml").refuses(&["base.toml:2:", "cycle"]);
}

#[test]
fn mistakes_in_flags_get_a_suggestion() {
    let folder = Folder::with(&case("brawl.toml"));
    let mistakes = [
        ("run game.toml --set helth=3", "did you mean `health`?"),
        ("run game.toml --set Large.doge=3", "did you mean `Large.dodge`?"),
        ("run game.toml --off Wund", "did you mean `Wound`?"),
        ("run game.toml --duels 0", "whole number"),
        ("run nothing.toml", "cannot read nothing.toml"),
        ("replay game.toml Smal Large", "did you mean `Small`?"),
        ("sweep game.toml --vary gaurd=1..3", "did you mean `guard`?"),
        ("sweep game.toml --vary guard=3..1", "backward"),
        ("sweep game.toml --vary guard=", "empty"),
        ("sweep game.toml --vary guard=1..200 --vary health=1..200", "40,000 points"),
        ("new x.toml --from the-fad", "did you mean `the-fade`?"),
    ];
    for (arguments, hint) in mistakes {
        folder.run(arguments).refuses(&[hint]);
    }
}
