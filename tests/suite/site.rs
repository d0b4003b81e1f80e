//! The links among the pages of an output folder.

use crate::support::*;

fn two_games() -> Folder {
    let folder = Folder::with(&case("brawl.toml"));
    folder.write("other game.toml", duel("foe.hp -= d6"));
    folder.run("run game.toml 'other game.toml' --duels 1k").exits(0);
    folder
}

#[test]
fn a_study_is_linked_both_ways_and_says_when_it_is_old() {
    let folder = two_games();
    let [report, study, gallery] = ["game/index", "game/explain", "index"].map(|page| format!("reports/{page}.html"));
    folder.run("explain game.toml").exits(0);
    assert!(folder.read(&report).contains("href=\"explain.html\">Causes</a></span>"));
    assert!(folder.read(&gallery).contains("href=\"game/explain.html\""));
    assert!(["href=\"index.html\"", "href=\"../index.html\""].iter().all(|link| folder.read(&study).contains(link)));
    assert!(!folder.read(&study).contains("older version"));

    folder.write("game.toml", format!("title = 'Second try'\n{}", duel("foe.hp -= me.size")));
    folder.run("run game.toml --duels 1k").exits(0);
    assert!(folder.read(&study).contains("of an older version"));
    assert!([&report, &gallery].iter().all(|page| folder.read(page).contains("Causes</a> (older)")));
    folder.run("explain game.toml").exits(0);
    assert!(
        [&report, &study, &gallery]
            .iter()
            .all(|page| ["(older)", "older version"].iter().all(|mark| !folder.read(page).contains(mark)))
    );
}

#[test]
fn one_game_updates_its_card_and_leaves_the_others() {
    let folder = two_games();
    folder.write("game.toml", format!("title = 'Second try'\n{}", duel("foe.hp -= 1")));
    folder.run("run game.toml --duels 1k").exits(0);
    let gallery = folder.read("reports/index.html");
    assert!(gallery.contains("Second try") && gallery.contains("other%20game/index.html"));
    assert_eq!(gallery.matches("<article>").count(), 2);

    std::fs::remove_dir_all(folder.path("reports/other game")).unwrap();
    folder.run("run game.toml --duels 1k").exits(0);
    assert_eq!(folder.read("reports/index.html").matches("<article>").count(), 1);
}

#[test]
fn one_game_makes_no_gallery_and_touches_no_other_page() {
    let folder = Folder::with(&duel("foe.hp -= d6"));
    folder.run("run game.toml --duels 1k").exits(0);
    assert!(!folder.path("reports/index.html").exists());
    let theirs = "<h1>Mine</h1><div class=\"cards\"></div>";
    ["reports/index.html", "reports/game/sweep.html"].iter().for_each(|page| folder.write(page, theirs));
    folder.run("run game.toml --duels 1k").exits(0);
    assert!(["reports/index.html", "reports/game/sweep.html"].iter().all(|page| folder.read(page) == theirs));
}
