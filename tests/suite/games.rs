//! The shipped games against their rulebooks' own values.

use crate::support::*;

/// A shipped game with some overrides and, if `probe` is not empty, one more measure of that name.
struct Game(Folder, Vec<Row>);

impl Game {
    fn new(name: &str, flags: &str, probe: &str) -> Self {
        let measure =
            if probe.is_empty() { String::new() } else { format!("[[measure]]\nname = 'probe'\nvalue = '{probe}'") };
        let folder = Folder::with(&format!(
            "extends = '{}'\n{measure}",
            repository(&format!("scenarios/{name}.toml")).display()
        ));
        // The baseline holds every value, and takes no time over charts.
        folder.run(&format!("baseline game.toml {flags}")).exits(0);
        let rows = rows(&folder.read("game.baseline.csv"));
        Self(folder, rows)
    }

    #[track_caller]
    fn has(&self, measure: &str, a: &str, b: &str, expected: f64) -> &Self {
        let row = self
            .1
            .iter()
            .find(|row| row["kind"] != "miss" && row["name"] == measure && row["a"] == a && row["b"] == b)
            .unwrap();
        assert!((number(row, "value") - expected).abs() < 1e-4, "{row:?}, expected {expected}");
        self
    }

    fn replay(&self, arguments: &str) -> Ran {
        self.0.run(&format!("replay game.toml --verbose {arguments}")).exits(0)
    }
}

/// 6k2 reads as 602.
const DAMAGE_DICE: &str = "me.rolled * 100 + me.kept";

#[test]
fn the_fade_scales_damage_dice() {
    let game = Game::new("the-fade", "--off Strength", DAMAGE_DICE);
    for (size, dice) in [("4", 302), ("7", 602), ("10", 605), ("2", 102), ("1", 101)] {
        game.has("probe", size, "1", dice.into());
    }
    game.has("Damage rolled", "2", "1", 5.5);
    Game::new("the-fade", "--set base_rolled=4", DAMAGE_DICE)
        .has("probe", "4", "1", 703.0)
        .has("probe", "10", "1", 907.0);
    Game::new("the-fade", "--set base_rolled=6 --set base_kept=5 --off Strength", DAMAGE_DICE)
        .has("probe", "10", "1", 606.0);
}

#[test]
fn the_fades_weapons_share_the_cap_only_if_asked() {
    Game::new("the-fade-weapons", "--off Strength", DAMAGE_DICE).has("probe", "10", "1", 1_002.0);
    Game::new("the-fade-weapons", "--off Strength --set weapons_share_cap=true", DAMAGE_DICE)
        .has("probe", "10", "1", 606.0);
}

#[test]
fn the_fade_has_maneuvers_reach_space_and_soak() {
    let game = Game::new("the-fade", "", "me.soak");
    game.has("Maneuver dice", "8", "4", 2.0)
        .has("Maneuver dice", "4", "8", -2.0)
        .has("Maneuver dice", "6", "4", 0.0)
        .has("probe", "7", "1", 9.0);
    for (size, reach, space) in [("1", 0, 1), ("2", 1, 1), ("4", 1, 1), ("5", 2, 2), ("9", 6, 6), ("10", 6, 6)] {
        game.has("Reach", size, "1", reach.into()).has("Space", size, "1", space.into());
    }
    game.has("Shares a square", "1", "1", 1.0).has("Shares a square", "2", "1", 0.0);
    game.replay("1 2").says(&["Attack of opportunity"]);
    assert!(!game.replay("2 3").out.contains("Attack of opportunity"));
    Game::new("the-fade", "--set gap_of_two_counts=true", "").has("Maneuver dice", "6", "4", 1.0);
}

#[test]
fn yin_yang_moves_the_threshold_and_the_method() {
    let game = Game::new("yin-yang", "--set defense_pool=0", "me.meter");
    game.has("Yang needed to hit", "0", "-2", 3.0).has("probe", "5", "0", 10.0).has("probe", "-4", "0", 10.0);
    for (size, method) in [("-1", 3), ("-2", 4), ("-3", 4), ("-4", 5), ("3", 2)] {
        game.has("Method for damage", "0", size, method.into());
    }
    // Of the 128 ways for seven even dice, 99 give 3 yang or more, and 64 give 4 or more.
    game.has("Chance to be hit", "-2", "0", 99.0 / 128.0).has(
        "Called shot beats a plain shot",
        "0",
        "-3",
        (99.0 - 64.0) / 128.0,
    );
    game.replay("0 -2 --set defense_pool=0").says(&["to_hit 0 → 2", "damage_method 3 → 4", "hits by Size 0"]);
    game.replay("0 3 --set defense_pool=0").says(&["to_hit 0 → -3", "damage_method 3 → 2"]);
}

#[test]
fn yin_yang_counts_the_same_dice_again() {
    // Size -2 needs all three dice to hit. Those same three give one net yang, so each hit does 2, and five fell it.
    let flags = "--set pool=3 --set defense_pool=0";
    let told = Game::new("yin-yang", flags, "").replay(&format!("-2 -2 {flags}")).out;
    let nets: Vec<&str> = told.lines().filter(|line| line.contains("net = ")).collect();
    assert!(nets.len() >= 5 && nets.iter().all(|line| line.ends_with("net = 1")), "{told}");
}

#[test]
fn shade_bag_reveals_weight() {
    let game = Game::new("shade-bag", "", "");
    // Four of ten tokens: one given token comes 4 times in 10, two 2 in 15, and three 1 in 30.
    game.has("MASS 5", "Heavy", "Heavy", 0.0).has("MASS 3", "Balanced", "Heavy", 2.0 / 15.0).has(
        "MASS 3",
        "Grounded",
        "Heavy",
        1.0 / 30.0,
    );
    game.has("MASS 2", "Balanced", "Heavy", 0.4).has("MASS 2", "Grounded", "Heavy", 1.0 / 3.0).has(
        "LIGHT",
        "Weightless",
        "Heavy",
        1.0,
    );
    for (profile, most) in [
        ("Weightless", 0),
        ("Featherlight", 1),
        ("Light", 2),
        ("Balanced", 3),
        ("Grounded", 3),
        ("Heavy", 4),
        ("Massive", 5),
        ("Colossal", 6),
    ] {
        game.has("Maximum Weight", profile, "Heavy", most.into());
    }
    let off = Game::new("shade-bag", "--set mass_scenes=0 --set light_scenes=0", "");
    assert_eq!(off.1.iter().filter(|row| row["kind"] == "score" && row["value"] == "0.5").count(), 64);
}

#[test]
fn shade_bags_origins_take_their_profiles() {
    let heaviest = Game::new("shade-bag-origins", "", "");
    assert_eq!(heaviest.1.iter().filter(|row| row["kind"] == "size").count(), 20);
    heaviest.has("Profiles to choose from", "Zhe", "Zhe", 8.0).has("Maximum Weight", "Zhe", "Zhe", 6.0).has(
        "Maximum Weight",
        "Kalthir",
        "Zhe",
        3.0,
    );
    Game::new("shade-bag-origins", "--set at_heaviest=false", "").has("Maximum Weight", "Zhe", "Zhe", 0.0).has(
        "Maximum Weight",
        "Gahlian Dalo",
        "Zhe",
        4.0,
    );
}

#[test]
fn dragon_ball_has_its_size_table_and_floor() {
    let flags = "--set tier=2 --set base_defense=13 --set base_soak=5 --set base_speed=6 --set life=1";
    let game = Game::new("dragon-ball-universe", flags, "me.defense * 10000 + me.soak * 100 + me.speed");
    game.has("probe", "Colossal", "Nano", 31_516.0)
        .has("probe", "Nano", "Nano", 190_202.0)
        .has("probe", "Medium", "Nano", 130_506.0);
    game.has("Gigantic Grip", "Colossal", "Nano", 6.0).has("Gigantic Grip", "Large", "Medium", 2.0).has(
        "Gigantic Grip",
        "Nano",
        "Large",
        0.0,
    );
}

#[test]
fn dragon_ball_measures_each_rule() {
    let game = Game::new("dragon-ball-universe", "--set base_tier=2 --set life=1", "");
    let figures = [
        ("Size and Movement", "Colossal", "Nano", 6),
        ("Size and Movement", "Medium", "Large", -2),
        ("Longer Sight", "Colossal", "Nano", 14),
        ("Longer Sight", "Large", "Nano", 8),
        ("Stealth", "Nano", "Nano", 3),
        ("Intimidate", "Colossal", "Nano", 4),
        ("Giant Strike", "Gigantic", "Enormous", 1),
        ("Giant Strike", "Gigantic", "Gigantic", 0),
        ("Giant Strike", "Gigantic", "Colossal", 0),
        ("Giant Strike", "Colossal", "Nano", 2),
        ("Giant Magnitude", "Colossal", "Nano", 3),
        ("Expanding Blow", "Gigantic", "Nano", 16),
        ("Slip Through", "Small", "Large", 1),
        ("Slip Through", "Medium", "Large", 0),
        ("No Guard Down", "Gigantic", "Medium", 1),
        ("No Guard Down", "Enormous", "Medium", 0),
        ("Free Called Shots", "Small", "Large", 1),
        ("Tiny Target", "Medium", "Large", 0),
    ];
    for (measure, a, b, figure) in figures {
        game.has(measure, a, b, figure.into());
    }
    game.has("Tiny Target", "Medium", "Enormous", 0.45);
}

/// The number after `lead` on each line of a replay that has it.
fn numbers_after(told: &str, lead: &str) -> Vec<i64> {
    told.lines().filter_map(|line| line.split_once(lead)?.1.split([';', ' ']).next()?.parse().ok()).collect()
}

#[test]
fn dragon_ball_punches_up_and_down() {
    let game = Game::new("dragon-ball-universe", "--set life=1", "");
    let up = game.replay("Medium Gigantic --set tier=2 --winner Medium").out;
    let bonuses: Vec<i64> = up
        .lines()
        .collect::<Vec<_>>()
        .windows(2)
        .filter(|pair| pair[1].contains("Punching Up"))
        .map(|pair| numbers_after(pair[1], "wound = ")[0] - numbers_after(pair[0], "wound = ")[0])
        .collect();
    assert!(!bonuses.is_empty() && bonuses.iter().all(|&bonus| bonus == 6), "{up}");
    // No Wound roll passes this Soak, so only Punching Down can win.
    game.replay("Large Small --set base_soak=99").says(&["Punching Down: 1d6", "Large wins"]);
    game.replay("Large Medium --set base_soak=99").says(&["A timeout"]);
}

#[test]
fn dragon_balls_grapplers_drop_their_guard_unless_far_larger() {
    let game = Game::new("dragon-ball-universe-grappling", "--set life=1", "");
    let dropped_on_turn_of = |told: &str, name: &str| {
        told.split("\n  ")
            .filter(|line| line.ends_with(" acts") || line.contains("Guard Down"))
            .collect::<Vec<_>>()
            .windows(2)
            .any(|pair| pair[0].starts_with(name) && pair[1].contains("Guard Down"))
    };
    let (near, far) =
        (game.replay("Enormous Medium --set life=99").out, game.replay("Gigantic Medium --set life=99").out);
    assert!(dropped_on_turn_of(&near, "Medium") && dropped_on_turn_of(&near, "Enormous"));
    assert!(!dropped_on_turn_of(&far, "Medium") && dropped_on_turn_of(&far, "Gigantic"));
}

#[test]
fn secret_wars_counts_bulk() {
    let game = Game::new("secret-wars", "--set strength_roll=0", "");
    game.has("Bulk of the hero", "Troll", "Chair", 7.0).has("Carried freely", "Human", "Unconscious human", 1.0).has(
        "Carried, but encumbered",
        "Human",
        "Conscious human",
        1.0,
    );
    game.has("Can be dragged", "Human", "Yacht", 1.0)
        .has("Can be dragged", "Human", "Tour bus", 0.0)
        .has("Can be carried", "Human", "Compact car", 0.0)
        .has("Actions to drag 1 range", "Human", "Chair", 3.0);
    Game::new("secret-wars", "--set light_items=19", "pack").has("probe", "Human", "Chair", 1.0);
    for (rounds_up, chance) in [("false", 1.0), ("true", 0.0)] {
        Game::new("secret-wars", &format!("--set strength_roll=2 --set drag_rounds_up={rounds_up}"), "").has(
            "Can be dragged",
            "Human",
            "Tour bus",
            chance,
        );
    }
}

#[test]
fn every_plain_shipped_duel_runs_on_tables_and_agrees_with_its_exact_baseline() {
    let is_plain = |file: &std::path::PathBuf| !std::fs::read_to_string(file).unwrap().contains("\nduels = ");
    let files = std::fs::read_dir(repository("scenarios")).unwrap().map(|file| file.unwrap().path());
    let files =
        files.filter(|file| file.extension().unwrap() == "toml" && is_plain(file)).map(|file| format!("{file:?} "));
    let checked =
        Folder::new().run(&format!("check {} --engine tables --duels 10k", files.collect::<String>())).exits(0).out;
    assert_eq!(checked.matches("duels on tables,").count(), 11, "{checked}");
}

#[test]
fn a_measure_follows_the_rule_that_it_is_about() {
    let check = format!("check {} --off 'Large is easy to hit'", shipped("scenarios/yin-yang.toml"));
    Folder::new().run(&check).exits(1).says(&["missed: Large vehicles are easy to hit"]);
}

#[test]
fn the_mended_games_pass_strictly_and_the_originals_do_not() {
    for game in ["the-fade", "yin-yang"] {
        Folder::new().run(&format!("check {} --strict", shipped(&format!("scenarios/{game}.toml")))).exits(1);
        Folder::new().run(&format!("check {} --strict", shipped(&format!("scenarios/{game}-mended.toml")))).exits(0);
    }
}

/// Each value of a run, with its standard error.
fn figures_of(folder: &Folder, flags: &str) -> Vec<(f64, f64)> {
    folder.run(&format!("baseline game.toml {flags}")).exits(0);
    let kinds = ["score", "draw", "timeout", "length", "measure"];
    let figures = rows(&folder.read("game.baseline.csv")).into_iter().filter(|row| kinds.contains(&&*row["kind"]));
    figures.map(|row| (number(&row, "value"), row["noise"].parse().unwrap_or(0.0))).collect()
}

/// In these pairings, turning off each of the file's own rules moves some value by over five standard errors,
/// or is refused because other rules use what it declares.
fn every_rule_matters(name: &str, pairs: &str, flags: &str) {
    let path = repository(&format!("scenarios/{name}.toml"));
    let (folder, text) =
        (Folder::with(&format!("extends = {path:?}\npairs = '{pairs}'")), std::fs::read_to_string(&path).unwrap());
    let own = figures_of(&folder, flags);
    let rules = text.split("[[rule]]\nname = \"").skip(1).filter_map(|rest| rest.split_once('"'));
    for (rule, _) in rules.filter(|(_, rest)| !rest.starts_with("\noff = true")) {
        let without = format!("{flags} --off {rule:?}");
        if folder.run(&format!("replay game.toml --verbose nobody nobody --off {rule:?}")).err.contains("declares it") {
            continue;
        }
        let differs = |(one, other): (&(f64, f64), (f64, f64))| (one.0 - other.0).abs() > 5.0 * one.1.hypot(other.1);
        assert!(own.iter().zip(figures_of(&folder, &without)).any(differs), "“{rule}” moves nothing in {name}");
    }
}

macro_rules! every_rule_matters {
    ($($test:ident $name:literal $pairs:literal $flags:literal),* $(,)?) => {
        mod every_rule_matters_in {
            $(#[test] fn $test() { super::every_rule_matters($name, $pairs, $flags) })*

            #[test]
            fn no_game_is_left_out() {
                for file in std::fs::read_dir(super::repository("scenarios")).unwrap().map(|file| file.unwrap().path()) {
                    let text = std::fs::read_to_string(&file).unwrap();
                    let has_rules = text.matches("[[rule]]").count() > text.matches("\"\noff = true").count();
                    assert!(!has_rules || [$($name),*].contains(&file.file_stem().unwrap().to_str().unwrap()), "{file:?}");
                }
            }
        }
    };
}

every_rule_matters!(
    bestiary "bestiary" "a.level == b.level" "",
    dragon_ball "dragon-ball-universe" "a.size == 1 and b.size in [2, 8]" "",
    // At full speed, whoever is pushed walks straight back.
    dragon_ball_bands "dragon-ball-universe-bands" "a.row == 3 and b.row == 1" "--set base_speed=3 --set map=open --duels 9k",
    dragon_ball_grappling "dragon-ball-universe-grappling" "a.size == 7 and b.size in [4, 6]" "",
    dragon_ball_maneuvers "dragon-ball-universe-maneuvers" "a.size == 4 and b.size == 7" "",
    large_hero "large-hero" "a.row == 2" "--set map=doorway --duels 20k",
    party "party-of-four" "true" "--engine dice --duels 2k",
    party_day "party-of-four-day" "true" "--engine dice --duels 5k",
    pig "pig" "true" "--set goal=10",
    // As shipped, nothing is taken to be unwieldy.
    secret_wars "secret-wars" "true" "--set unwieldy=1",
    shade_bag "shade-bag" "b.row == 4" "",
    the_fade "the-fade" "a.size in [1, 9] and b.size == 4" "",
    the_fade_maneuvers "the-fade-maneuvers" "a.size == 8 and b.size == 4" "",
    the_fade_swarm "the-fade-swarm" "a.size == 7" "--set map=open --duels 4k",
    three_weapons "three-weapons" "true" "--set level=1",
    yin_yang "yin-yang" "a.size == 0 and b.size in [-3, 4]" "",
    yin_yang_called_shots "yin-yang-called-shots" "a.size == 0 and b.size == 4" "",
);
