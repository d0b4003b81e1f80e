//! Reports of large rosters, and results that are pooled.

use crate::support::*;

#[test]
fn a_scenario_sets_its_own_duels() {
    let folder = Folder::with(&format!("duels = 300\n{}", duel("foe.hp -= d4")));
    assert_eq!(folder.table("run game.toml")[0]["duels"], "300");
    assert_eq!(folder.table("run game.toml --duels 1k")[0]["duels"], "1000");
}

#[test]
fn a_crowd_is_told_by_size_with_the_rows_that_stand_out() {
    let row =
        |at: usize| format!("Beast {at},{},{}\n", ["Small", "Large"][at % 2], if at == 6 { 40 } else { 5 * (at % 2) });
    let top = "sizes = 'beasts.csv'\nsize_order = ['Small', 'Large']";
    let folder = Folder::with(&coin_game(top, "50 + a.might - b.might"));
    folder.write("beasts.csv", format!("name,size,might\n{}", (0..40).map(row).collect::<String>()));
    // The mean might is 3.5, and that of the small is 2.
    folder
        .run("run game.toml --engine exact")
        .exits(0)
        .says(&["Beast 6 scores 86.5% overall, against 48.5% for Small", "Large beats every other size"]);
    assert!(!folder.read("reports/game/heatmap.svg").contains("Beast"));
}

const PRICED: &str =
    "name,size,kind,cost,might\nAnt,1,Bug,1,0\nBee,2,bug,1,4\nCat,3,Beast,1,40\nDog,3,Beast,1,2\nElk,4,Beast,2,9\n";

fn priced(top: &str) -> Folder {
    let folder = Folder::with(&coin_game(&format!("sizes = 'list.csv'\n{top}"), "50 + a.might - b.might"));
    folder.write("list.csv", PRICED);
    folder
}

#[test]
fn scores_are_pooled_by_the_gap_in_size() {
    let folder = priced("pairs = 'a.cost == b.cost'");
    // One size up: Bee 54 against Ant, and Cat 86 and Dog 48 against Bee. Two up: Cat 90 and Dog 52 against Ant.
    folder.run("run game.toml --engine exact").exits(0).says(&[
        "62.7%",
        "71.0%",
        "The larger scores 66.0% over the 10 pairings",
    ]);
    let gaps = rows(&folder.read("reports/game/gaps.csv"));
    let found: Vec<_> = gaps.iter().map(|row| (number(row, "gap"), number(row, "pairings"))).collect();
    assert_eq!(found, [(-2.0, 2.0), (-1.0, 3.0), (0.0, 7.0), (1.0, 3.0), (2.0, 2.0)]);
    assert_close(number(&gaps[4], "score"), 0.71);
    assert!(folder.read("reports/game/index.html").contains("The larger scores 66.0%"));
}

#[test]
fn results_are_grouped_by_any_column() {
    let folder = priced("");
    folder.run("run game.toml --engine exact --by Kind").exits(0).says(&["Score by kind"]);
    let groups = rows(&folder.read("reports/game/groups.csv"));
    // The beasts' mean might is 17, and the bugs' is 2.
    assert_close(number(pairing(&groups, "Beast", "Bug"), "score"), 0.65);
    assert_eq!(pairing(&groups, "Beast", "Bug")["pairings"], "6");
    folder.run("run game.toml --by knd").refuses(&["knd", "kind"]);
}

#[test]
fn a_row_that_is_far_from_its_rating_is_named() {
    // Cat scores 90, 86 and 88 against the others of its cost.
    priced("rating = 'cost'").run("run game.toml --engine exact").exits(0).says(&["Cat", "88.0%", "cost 1"]);
}
