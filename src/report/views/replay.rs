//! One duel, told line by line.

use rustc_hash::FxHashMap;

use super::board;
use crate::board::Map;
use crate::diagnostic::Result;
use crate::dice::{Mark, Pool};
use crate::engine::{Decided, Event, NeededRange, Replay};
use crate::program::{Among, LineUps, Owner, ReplayMarker, SlotKind};
use crate::report::scenes::Pieces;
use crate::report::wording::{
    condition_change, fight_heading, fighter_names, movement, needed_range, option_taken, payoff, result, short,
    side_names, stored_name,
};
use crate::results::{Frame, texts};
use crate::rules::Game;
use crate::scenario::{Pairing, Scenario};

pub fn frame(lines: &[String]) -> Frame {
    Frame(vec![texts("line", lines.iter())])
}

/// The last line is the result.
pub fn lines(replay: &Replay, game: &Game, pairing: Pairing) -> Result<Vec<String>> {
    let (scenario, line_ups) = (&game.scenario, game.line_ups(pairing)?);
    let mut narrator = Narrator {
        scenario,
        pairing,
        names: fighter_names(&line_ups, scenario),
        map: scenario.map_in(pairing.setting)?.map(|map| &*map.board.map),
        pieces: Pieces::new(&line_ups),
        keyed: Vec::new(),
        line_ups,
        lines: vec!["Setup".to_owned()],
        indent: 2,
        subject: Subject::Start(None),
        clauses: Vec::new(),
        latest_roll: None,
        moves: Vec::new(),
        starts: FxHashMap::default(),
    };
    (0..replay.events.len()).for_each(|at| narrator.tell(&replay.events, at));
    narrator.draw_board();
    let mut lines = narrator.lines;
    lines.extend(replay.is_cut_short.then(|| "…the rest is left out.".to_owned()));
    lines.push(result(replay, side_names(&narrator.line_ups, scenario, pairing)));
    Ok(lines)
}

/// What the line being written is about.
#[derive(Clone, Copy)]
enum Subject {
    Start(Option<Owner>),
    Rule {
        rule: usize,
        side: Option<usize>,
        fired: bool,
    },
    Initiative(Option<usize>),
    Focus,
    Fading,
    /// What `at_timeout` gives each side.
    TargetStatus,
    /// Dice of `out`, or of nothing with a name.
    Other,
}

/// A move or a reaction that is under way.
struct Call {
    name: String,
    /// The clause at which it starts.
    start: usize,
    /// Of a reaction.
    has_fired: Option<bool>,
}

struct Narrator<'a> {
    scenario: &'a Scenario,
    pairing: Pairing,
    /// By fighter.
    names: Vec<String>,
    line_ups: LineUps,
    map: Option<&'a Map>,
    pieces: Pieces,
    /// Those whom the board's latest key names.
    keyed: Vec<usize>,
    lines: Vec<String>,
    indent: usize,
    subject: Subject,
    clauses: Vec<String>,
    /// The place among the events of the roll that was last told.
    latest_roll: Option<usize>,
    /// Innermost last.
    moves: Vec<Call>,
    /// The line that tells how each fighter starts.
    starts: FxHashMap<Owner, usize>,
}

impl Narrator<'_> {
    fn end_line(&mut self, next: Subject) {
        let mut clauses = std::mem::take(&mut self.clauses);
        let for_side = |side: Option<usize>| {
            side.filter(|_| self.indent == 2).map(|side| format!(" ({})", self.names[side])).unwrap_or_default()
        };
        let lead = match std::mem::replace(&mut self.subject, next) {
            Subject::Rule { rule, side, fired } if fired || !clauses.is_empty() => {
                clauses.extend(
                    (!fired)
                        .then(|| "does not fire".to_owned())
                        .or_else(|| clauses.is_empty().then(|| "fires".to_owned())),
                );
                format!("{}{}", self.scenario.rules[rule].name.value, for_side(side))
            }
            _ if clauses.is_empty() => return,
            Subject::Start(Some(owner @ Owner::Fighter(fighter))) => {
                let line = *self.starts.entry(owner).or_insert(self.lines.len());
                if let Some(earlier) = self.lines.get_mut(line) {
                    return *earlier += &format!("; {}", clauses.join("; "));
                }
                self.names[fighter].clone()
            }
            Subject::Start(_) => "The field".to_owned(),
            Subject::Initiative(side) => format!("Initiative{}", for_side(side)),
            Subject::Focus => "Focus".to_owned(),
            Subject::Fading => "Fading".to_owned(),
            Subject::TargetStatus => "Standing".to_owned(),
            Subject::Rule { .. } | Subject::Other => "Test for out".to_owned(),
        };
        self.lines.push(format!("{}{lead}: {}", " ".repeat(self.indent), clauses.join("; ")));
    }

    fn draw_board(&mut self) {
        self.end_line(Subject::Other);
        let (Some(map), present) = (self.map, Vec::from_iter(self.pieces.each().map(|(fighter, _)| fighter))) else {
            return;
        };
        self.lines.extend(board::lines(map, &self.pieces, &self.line_ups));
        self.lines.extend((present != self.keyed).then(|| board::key(&self.pieces, &self.line_ups, &self.names)));
        self.keyed = present;
    }

    fn tell(&mut self, events: &[Event], at: usize) {
        if matches!(events[at], Event::Round(_) | Event::ReplayMarker(ReplayMarker::FightWon(_), _)) {
            self.draw_board();
        }
        self.pieces.follow(&events[at], &self.line_ups);
        match &events[at] {
            Event::Unused
            | Event::Reach(..)
            | Event::Area(_)
            | Event::ReplayMarker(ReplayMarker::Moved(_) | ReplayMarker::Reach(_), _) => {}
            Event::Moved { fighter, movement: how, bodies } => {
                self.clauses.extend(movement(*how, *bodies).map(|deed| format!("{} {deed}", self.names[*fighter])))
            }
            Event::Decided(decided) => self.decided(decided),
            Event::Said(text) => self.clauses.push(format!("says “{text}”")),
            Event::ReplayMarker(ReplayMarker::TimeIsUp, _) => {
                self.heading("Time is up".to_owned(), 2);
                self.subject = Subject::TargetStatus;
            }
            Event::ReplayMarker(ReplayMarker::Move(index), who) => {
                let name = format!("{} by {}", self.scenario.moves[*index].name.value, self.name(*who));
                self.moves.push(Call { name, start: self.clauses.len(), has_fired: None });
            }
            Event::ReplayMarker(ReplayMarker::Reaction(rule), _) => {
                let name = format!("reaction “{}”", self.scenario.rules[*rule].name.value);
                self.moves.push(Call { name, start: self.clauses.len(), has_fired: Some(false) });
            }
            Event::ReplayMarker(ReplayMarker::Fading, _) => {
                if !matches!(self.subject, Subject::Fading) {
                    self.end_line(Subject::Fading)
                }
            }
            Event::ReplayMarker(ReplayMarker::StandsUp, who) => self.remark(format!("{} stands up.", self.name(*who))),
            Event::ReplayMarker(ReplayMarker::Arrives, who) if matches!(self.subject, Subject::Rule { .. }) => {
                self.clauses.push(format!("{} arrives", self.name(*who)))
            }
            Event::ReplayMarker(ReplayMarker::Arrives, who) => self.remark(format!("{} arrives.", self.name(*who))),
            Event::ReplayMarker(ReplayMarker::FightWon(fight), _) => {
                self.heading(format!("Fight {} is won.", fight + 1), 2)
            }
            Event::ReplayMarker(ReplayMarker::FightBegins(fight), _) => {
                self.heading(fight_heading(*fight, self.scenario, self.pairing), 2);
                self.starts.clear();
                self.subject = Subject::Start(None);
            }
            Event::ReplayMarker(ReplayMarker::MoveEnds, _) => self.end_move(),
            Event::Needed(roll, need) => self.needed(*roll, &events[*roll], *need),
            Event::Chanced { odds: [ways, of], came_up } => {
                let percent = short(100.0 * *ways as f64 / *of as f64);
                self.clauses.push(format!("a {percent}% chance {}", if *came_up { "comes up" } else { "fails" }));
            }
            Event::Round(round) => self.heading(format!("Round {round}"), 2),
            Event::ReplayMarker(ReplayMarker::Turn, who) => self.heading(format!("  {} acts", self.name(*who)), 4),
            Event::ReplayMarker(ReplayMarker::Focus, who) => {
                self.clauses.push(format!("picks {}", self.name(*who)));
                self.subject = Subject::Focus;
            }
            Event::ReplayMarker(ReplayMarker::Falls, who) => self.remark(format!("{} falls.", self.name(*who))),
            Event::Order(fighters) => {
                let names: Vec<&str> = fighters.iter().map(|&fighter| &*self.names[fighter]).collect();
                self.remark(format!("Order: {}", names.join(", ")));
            }
            Event::ReplayMarker(ReplayMarker::Rule(rule), side) => {
                self.end_line(Subject::Rule { rule: *rule, side: *side, fired: false })
            }
            Event::ReplayMarker(ReplayMarker::Initiative, side) => self.end_line(Subject::Initiative(*side)),
            Event::ReplayMarker(ReplayMarker::TestingOut | ReplayMarker::Order(_), _) => self.end_line(Subject::Other),
            Event::Fired if let Some(Call { has_fired: Some(has_fired), .. }) = self.moves.last_mut() => {
                *has_fired = true
            }
            Event::Fired => {
                if let Subject::Rule { fired, .. } = &mut self.subject {
                    *fired = true;
                }
            }
            Event::Stopped if matches!(self.subject, Subject::Other) => {}
            Event::Stopped => {
                while self.moves.last().is_some_and(|call| call.has_fired.is_none()) {
                    self.end_move();
                }
                self.clauses.push("stop".to_owned());
                self.end_move();
            }
            Event::Rolled { .. } if matches!(self.subject, Subject::Initiative(None)) => {
                self.clauses.push("a tie, so a coin is tossed".to_owned())
            }
            Event::Rolled { pool, kept, marked } => {
                self.clauses.push(roll(pool, kept, marked));
                self.latest_roll = Some(at);
            }
            Event::Drew { fighter, bag, hand } => {
                let bag = &self.scenario.bags[*bag];
                let tokens: Vec<String> = bag
                    .kinds
                    .iter()
                    .zip(hand)
                    .filter(|(_, count)| **count > 0)
                    .map(|(kind, count)| format!("{count} {}", kind.name))
                    .collect();
                self.clauses.push(format!("{} draws [{}] from {}", self.names[*fighter], tokens.join(", "), bag.name));
            }
            Event::Changed { kind: SlotKind::Condition, .. } if matches!(self.subject, Subject::Start(_)) => {}
            &Event::Changed {
                owner: Owner::Fighter(bearer),
                kind: SlotKind::Condition,
                ref name,
                before,
                after,
                ..
            } if let Some(change) = condition_change(name, before, after) => {
                self.clauses.push(format!("{} {change}", self.names[bearer]))
            }
            Event::Changed { owner, name, kind, over, before, after, .. } => {
                let [before, after] = [*before, *after].map(|value| match kind {
                    SlotKind::Truth => (value != 0).to_string(),
                    SlotKind::Fighter => stored_name(&self.names, value).to_owned(),
                    _ => over.map_or(value.to_string(), |over| short(value as f64 / over as f64)),
                });
                self.changed(*owner, name, &before, &after);
            }
            Event::ActsFirst(side) => {
                if !matches!(self.subject, Subject::Initiative(None)) {
                    self.end_line(Subject::Initiative(None));
                }
                self.clauses.push(format!("{} acts first", self.names[*side]));
                self.end_line(Subject::Other);
            }
        }
    }

    /// Gathers what the innermost move did under its name. One that only works a number out is not told.
    fn end_move(&mut self) {
        let Some(Call { name, start, has_fired }) = self.moves.pop() else { return };
        let mut done = self.clauses.split_off(start.min(self.clauses.len()));
        match (has_fired, done.is_empty()) {
            (Some(true), true) => done.push("fires".to_owned()),
            (Some(false), false) => done.push("does not fire".to_owned()),
            _ => {}
        }
        self.clauses.extend((!done.is_empty()).then(|| format!("{name} ({})", done.join("; "))));
    }

    fn needed(&mut self, at: usize, event: &Event, need: NeededRange) {
        let (Event::Rolled { pool, .. }, is_latest) = (event, self.latest_roll == Some(at)) else { return };
        let Some(range) = needed_range(need) else { return };
        let told = format!("needs {range}: {}", if need.is_met { "yes" } else { "no" });
        match self.clauses.last_mut().filter(|clause| is_latest && clause.starts_with(&pool.to_string())) {
            Some(clause) => *clause += &format!(", {told}"),
            None => self.clauses.push(format!("the {pool} {told}")),
        }
    }

    /// Each score is that of the chooser's own side. A goal is always side `a`'s.
    fn decided(&mut self, decided: &Decided) {
        let (Decided { chooser, among, allowed, taken, scores, .. }, scenario) = (decided, self.scenario);
        let is_reversed = self.line_ups.side_of(*chooser) == 1 && scenario.goal().is_none();
        let name = |option: usize| option_taken(decided, option, scenario, &self.names);
        let told = |(place, &option): (usize, &usize)| match scores.get(place) {
            Some(&score) => {
                format!("{} {}", name(option), payoff(if is_reversed { 1.0 - score } else { score }, scenario))
            }
            None => name(option),
        };
        let offered = match allowed.len() {
            1 => String::new(),
            _ => format!(" ({})", allowed.iter().enumerate().map(told).collect::<Vec<_>>().join(", ")),
        };
        let deed = if *among == Among::Options {
            format!("takes “{}”", name(*taken))
        } else {
            format!("picks {}", name(*taken))
        };
        self.clauses.push(format!("{} {deed}{offered}", self.names[*chooser]));
    }

    fn name(&self, fighter: Option<usize>) -> &str {
        fighter.map_or("", |fighter| &self.names[fighter])
    }

    fn remark(&mut self, line: String) {
        self.heading(" ".repeat(self.indent) + &line, self.indent);
    }

    fn heading(&mut self, heading: String, indent: usize) {
        self.end_line(Subject::Other);
        self.lines.push(heading);
        self.indent = indent;
    }

    fn changed(&mut self, owner: Owner, name: &str, before: &str, after: &str) {
        let clause = match (self.subject, owner) {
            (_, Owner::Rule) => format!("{name} = {after}"),
            (Subject::Start(current), _) => {
                if current != Some(owner) {
                    // Dice just rolled belong with the value that they give.
                    let own = self.clauses.iter().rposition(|clause| !clause.contains('[')).map_or(0, |last| last + 1);
                    let dice = self.clauses.split_off(own);
                    self.end_line(Subject::Start(Some(owner)));
                    self.clauses = dice;
                }
                format!("{name} = {after}")
            }
            _ if before == after => return,
            (_, Owner::Fighter(side)) => format!("{}'s {name} {before} → {after}", self.names[side]),
            (_, Owner::Field) => format!("{name} {before} → {after}"),
        };
        self.clauses.push(clause);
    }
}

/// "4d6kh3 [6, 5, 3, (1 dropped)] = 14".
fn roll(pool: &Pool<i64>, kept: &[i64], marked: &[(Mark, i64)]) -> String {
    let notes = marked.iter().map(|(mark, face)| match mark {
        Mark::Dropped => format!("({face} dropped)"),
        Mark::Rerolled => format!("({face} rerolled)"),
        Mark::Exploded => format!("({face} exploded)"),
    });
    let dice: Vec<String> = kept.iter().map(i64::to_string).chain(notes).collect();
    let total = if kept.len() > 1 { format!(" = {}", kept.iter().sum::<i64>()) } else { String::new() };
    format!("{pool} [{}]{total}", dice.join(", "))
}
