//! The scenario as a reader of its report sees it.

use serde_json::{Value, json};

use crate::diagnostic::Text;
use crate::diagnostic::plural;
use crate::report::document::fitted;
use crate::rules::Game;
use crate::scenario::{Choices, Condition, Fade, Notes, Phase, Row, RuleOption, Scenario, TestOut};

pub const MOST_LISTED: usize = 200;
const LONGEST_SCRIPT: usize = 2_000;
const MOST_COLUMNS: usize = 12;

/// Each in the designer's words, and then where it stands in the scenario.
pub fn assumptions(scenario: &Scenario) -> Vec<[String; 2]> {
    let params = scenario.params.iter().map(|(name, param)| {
        let range = param.range.map(|[low, high]| format!(", and might be {low} to {high}")).unwrap_or_default();
        (format!("{name} is {}{range}", clipped(&param.value.to_string())), &param.notes)
    });
    let named = |kind: &str, name: &str| format!("the {kind} “{name}”");
    let rules =
        scenario.rules.iter().filter(|rule| !rule.off).map(|rule| (named("rule", &rule.name.value), &rule.notes));
    let moves =
        scenario.moves.iter().filter(|found| !found.off).map(|found| (named("move", &found.name.value), &found.notes));
    let conditions = scenario
        .conditions
        .iter()
        .filter(|condition| !condition.off)
        .map(|condition| (named("condition", &condition.name.value), &condition.notes));
    let measures = scenario.measures.iter().map(|measure| (named("measure", &measure.name.value), &measure.notes));
    let targets = scenario.targets.iter().map(|target| (named("target", &target.name.value), &target.notes));
    let options = scenario.options().into_iter().map(|(rule, option)| {
        (named("option", &scenario.option_name((rule, option))), &scenario.option((rule, option)).notes)
    });
    params
        .chain(rules)
        .chain(options)
        .chain(moves)
        .chain(conditions)
        .chain(scenario.board.iter().map(|board| ("the board".to_owned(), &board.notes)))
        .chain(measures)
        .chain(targets)
        .filter_map(|(what, notes): (String, &Notes)| Some([notes.assumed.as_ref()?.to_string(), what]))
        .collect()
}

fn clipped(text: &str) -> String {
    let text = text.trim();
    if text.len() > LONGEST_SCRIPT {
        format!("{}…", &text[..text.floor_char_boundary(LONGEST_SCRIPT)])
    } else {
        text.to_owned()
    }
}

/// The roster, unless its rows are only their numbers, and then each table.
pub fn lists(game: &Game) -> Value {
    let scenario = &game.scenario;
    let [mut fought, mut rivals] = game.fighters_in_play();
    rivals.retain(|rival| scenario.has_teams() && fought.iter().all(|row| row.name != rival.name));
    fought.extend(rivals);
    // A wide file keeps to the columns that matter.
    let is_shown =
        |column: &&String| fought[0].cells.len() <= MOST_COLUMNS || *column == "size" || game.reads_column(column);
    let columns: Vec<&String> = fought[0].cells.keys().filter(is_shown).collect();
    let roster = (columns.len() > 1).then(|| list("name", columns, &fought));
    let tables = scenario.tables.iter().take(MOST_COLUMNS).map(|table| {
        list(
            &table.name,
            table.rows[0].cells.keys().collect(),
            &table.rows.iter().map(|row| &**row).collect::<Vec<_>>(),
        )
    });
    roster.into_iter().chain(tables).collect()
}

fn list(corner: &str, mut columns: Vec<&String>, rows: &[&Row]) -> Value {
    columns.truncate(MOST_COLUMNS);
    let line = |row: &&Row| {
        let cell =
            |column: &&String| row.cells.get(*column).map(|cell| fitted(&cell.to_string(), 120)).unwrap_or_default();
        [row.name.clone()].into_iter().chain(columns.iter().map(cell)).collect::<Value>()
    };
    json!({ "corner": corner, "columns": columns, "rows": rows.iter().take(MOST_LISTED).map(line).collect::<Value>(), "more": rows.len().saturating_sub(MOST_LISTED) })
}

pub fn duel_text(scenario: &Scenario) -> Vec<[String; 2]> {
    let entries = |entries: &[crate::scenario::Entry]| {
        clipped(&entries.iter().map(|entry| format!("{} = {}", entry.name, entry.value)).collect::<Vec<_>>().join("\n"))
    };
    let mut facts = vec![
        ["Each fighter starts with".to_owned(), entries(&scenario.fighter)],
        ["The field starts with".to_owned(), entries(&scenario.field)],
    ];
    facts.extend(scenario.bags.iter().map(|bag| [format!("The bag “{}” holds", bag.name), entries(&bag.kinds)]));
    let teams = scenario.teams.iter().chain(&scenario.rivals).flatten().take(MOST_LISTED);
    let teams: Vec<String> = teams.map(|team| format!("{}: {}", team.name, team.line_up_text())).collect();
    facts.push(["The teams are".to_owned(), clipped(&teams.join("\n"))]);
    let series = scenario.series.iter().flatten().take(MOST_LISTED).map(|series| {
        format!(
            "{}: {}",
            series.name,
            series.fights.iter().map(|rival| &*rival.value).collect::<Vec<_>>().join(", then ")
        )
    });
    facts.push(["The series are".to_owned(), clipped(&series.collect::<Vec<_>>().join("\n"))]);
    facts.push([
        "The conditions are".to_owned(),
        clipped(&scenario.conditions.iter().map(condition).collect::<Vec<_>>().join("\n")),
    ]);
    if let Some(board) = &scenario.board {
        let formulas = [
            ("The side of the square that a fighter fills is", &board.space),
            ("A fighter may walk through another if", &board.passes),
            ("It may stop in another's squares if", &board.shares),
            ("The most fighters in one square is", &board.crowd),
        ];
        facts.extend(
            formulas
                .into_iter()
                .filter_map(|(what, formula)| Some([what.to_owned(), clipped(&formula.as_ref()?.value)])),
        );
        facts.push(["A diagonal step costs".to_owned(), (f64::from(board.maps[0].board.diagonal.0) / 2.0).to_string()]);
        let maps = board.maps.iter().take(MOST_COLUMNS);
        facts.extend(maps.map(|map| [format!("The map “{}” is", map.name.value), clipped(&map.board.map.to_string())]));
    }
    if let Some(duel) = &scenario.duel {
        for (what, formula) in [
            ("The number on each side is", &duel.number),
            ("Each fighter picks its foe by", &duel.focus),
            ("Each fighter joins in round", &duel.arrives),
        ] {
            facts.extend(formula.iter().map(|formula| [what.to_owned(), clipped(&formula.value)]));
        }
        let timing = if duel.simultaneous { "at the end of a round" } else { "as soon as" };
        facts.push([
            format!(
                "Within {}, a fighter is out {timing}{}",
                duel.max_rounds
                    .value
                    .parse()
                    .map_or_else(|_| format!("`{}` rounds", duel.max_rounds.value), |rounds| plural(rounds, "round")),
                if duel.simultaneous { " if" } else { "" }
            ),
            clipped(&duel.out.value),
        ]);
        let when = if duel.reroll_initiative { "each round" } else { "for the whole duel" };
        facts.push([
            format!("Who acts first is settled {when}, by"),
            duel.initiative.as_ref().map_or("a coin".to_owned(), |formula| clipped(&formula.value)),
        ]);
        facts.extend(
            duel.at_timeout
                .iter()
                .map(|formula| ["When time runs out, the winner has the higher".to_owned(), clipped(&formula.value)]),
        );
        facts.extend(
            (duel.test_out == Some(TestOut::Rule))
                .then(|| ["Who is out is tested", "after each rule"].map(str::to_owned)),
        );
    }
    for (what, filter) in [("Rows are kept if", &scenario.only), ("Pairings are fought if", &scenario.pairs)] {
        facts.extend(filter.iter().map(|filter| [what.to_owned(), clipped(&filter.value)]));
    }
    facts.retain(|[_, text]| !text.is_empty());
    facts
}

fn option(option: &RuleOption) -> Value {
    let terms = [("allowed when", &option.when), ("by habit when", &option.habit)].into_iter();
    let terms = terms.filter_map(|(lead, formula)| Some(format!("{lead} {}", clipped(&formula.as_ref()?.value))));
    let terms: Vec<String> = option.off.then(|| "switched off".to_owned()).into_iter().chain(terms).collect();
    let script = Some(clipped(&option.script.value)).filter(|script| !script.is_empty());
    json!({
        "name": &*option.name.value,
        "about": option.notes.about.as_deref().unwrap_or(""),
        "terms": terms.join("; "),
        "script": script.as_deref().unwrap_or("# nothing happens"),
    })
}

fn timing(phase: Phase, scenario: &Scenario) -> String {
    match phase {
        Phase::Setup => "in setup",
        Phase::Round => "each round",
        Phase::TurnStart => "as each turn starts",
        Phase::Turn => "each turn",
        Phase::TurnEnd => "as each turn ends",
        Phase::RoundEnd => "as each round ends",
        Phase::Fall => "when a fighter would fall",
        Phase::Rest => "between two fights",
        Phase::Step => "before each step of an enemy",
        Phase::Before(_) | Phase::After(_) => return phase.name(&scenario.moves),
    }
    .to_owned()
}

fn condition(Condition { name, fades, off, notes }: &Condition) -> String {
    let fading = match fades {
        _ if *off => "switched off",
        None => "never fades",
        Some(Fade::TurnStart) => "drops by 1 as its bearer's turn starts",
        Some(Fade::TurnEnd) => "drops by 1 as its bearer's turn ends",
        Some(Fade::RoundEnd) => "drops by 1 as each round ends",
        Some(Fade::SourceStart) => "drops by 1 as the turn of whoever set it starts",
        Some(Fade::SourceEnd) => "drops by 1 as the turn of whoever set it ends",
    };
    format!("{}: {fading}. {}", name.value, notes.about.as_deref().unwrap_or("")).trim_end().to_owned()
}

fn script(script: &Text, choices: &Choices) -> String {
    let chooser = choices
        .options
        .first()
        .map(|_| format!("\n# {} takes one option", if choices.foe_chooses { "foe" } else { "me" }));
    (clipped(&script.value) + &chooser.unwrap_or_default()).trim().to_owned()
}

pub fn rules(scenario: &Scenario) -> Value {
    let rules = scenario.rules.iter().take(MOST_LISTED).map(|rule| {
        let when = rule.when.as_ref().map(|when| clipped(&when.value));
        json!({
            "name": &*rule.name.value,
            "about": rule.notes.about.as_deref(),
            "on": timing(rule.on, scenario),
            "when": when,
            "script": script(&rule.script, &rule.choices), "off": rule.off, "options": rule.choices.options.iter().map(option).collect::<Value>(),
        })
    });
    let moves = scenario.moves.iter().take(MOST_LISTED).map(|found| {
        let takes: String = found.takes.iter().map(|name| format!(", {}", name.value)).collect();
        json!({
            "name": format!("{}(me, foe{takes})", found.name.value),
            "about": found.notes.about.as_deref(),
            "on": "a move",
            "script": script(&found.script, &found.choices), "off": found.off, "options": found.choices.options.iter().map(option).collect::<Value>(),
        })
    });
    rules.chain(moves).collect()
}

pub fn params(scenario: &Scenario) -> Value {
    let params = scenario.params.iter().take(MOST_LISTED).map(|(name, param)| {
        json!([name, clipped(&scenario.values_of(name).join(", then ")), param.notes.about.as_deref()])
    });
    params.collect()
}
