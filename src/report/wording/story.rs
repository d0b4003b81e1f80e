//! One duel as a player would tell it: a line for each turn, with what was tried and what came of it.
//!
//! It leaves out what only a designer wants, which `replay` gives: each die, the locals and the moves.

use rustc_hash::FxHashSet;

use super::duels::{needed_range, result};
use super::fighters::{condition_change, fight_heading, fighter_names, movement, stored_name};
use super::numbers::short;
use super::options::option_taken;
use crate::diagnostic::{Result, listed};
use crate::engine::{Event, Replay};
use crate::program::{Among, Owner, ReplayMarker, SlotKind};
use crate::rules::Game;
use crate::scenario::{Pairing, Scenario};

const MOST_TURNS: usize = 2_000;

pub struct Story {
    pub text: String,
    /// For each turn, the place of its line.
    pub turn_lines: Vec<usize>,
}

/// `None` if the end of the duel was not kept.
pub fn story(replay: &Replay, game: &Game, pairing: Pairing) -> Result<Option<Story>> {
    if replay.is_cut_short {
        return Ok(None);
    }
    let scenario = &game.scenario;
    let names = fighter_names(&game.line_ups(pairing)?, scenario);
    let mut narrator = Narrator { scenario, pairing, names, events: &replay.events, told: Told::default() };
    replay.events.iter().for_each(|event| narrator.tell(event));
    narrator.end_turn();
    Ok(Some(Story {
        text: narrator.told.text + &result(replay, scenario, pairing),
        turn_lines: narrator.told.turn_lines,
    }))
}

struct Narrator<'a> {
    scenario: &'a Scenario,
    pairing: Pairing,
    names: Vec<String>,
    events: &'a [Event],
    told: Told<'a>,
}

#[derive(Default)]
struct Told<'a> {
    text: String,
    turn_lines: Vec<usize>,
    has_begun: bool,
    /// Whose turn it is, and its sentences so far.
    actor: Option<usize>,
    sentences: Vec<String>,
    stopped_at: Option<usize>,
    /// The rule that is running, and what it has done.
    rule: Option<usize>,
    clauses: Vec<String>,
    /// The moves and reactions under way, innermost last.
    calls: Vec<Call>,
    /// State whose value the reader has been given.
    known: FxHashSet<(Owner, &'a str)>,
}

enum Call {
    /// With its `me`.
    Move(Option<usize>),
    /// With the clause at which it starts.
    Reaction { rule: usize, start: usize },
}

impl<'a> Narrator<'a> {
    fn tell(&mut self, event: &'a Event) {
        match event {
            Event::Round(round) => {
                self.end_turn();
                self.told.has_begun = true;
                self.told.text += &format!("Round {round}\n");
            }
            Event::ReplayMarker(ReplayMarker::Turn, who) => {
                self.end_turn();
                self.told.actor = *who;
            }
            Event::ReplayMarker(ReplayMarker::Rule(rule), _) => {
                self.end_rule();
                self.told.rule = Some(*rule);
            }
            Event::ReplayMarker(ReplayMarker::Falls, Some(fighter)) => self.remark(*fighter, "falls"),
            Event::ReplayMarker(ReplayMarker::StandsUp, Some(fighter)) => self.remark(*fighter, "stands up"),
            Event::ReplayMarker(ReplayMarker::Arrives, Some(fighter)) if self.told.rule.is_none() => {
                self.remark(*fighter, "arrives")
            }
            &Event::Changed {
                owner: Owner::Fighter(bearer),
                kind: SlotKind::Condition,
                ref name,
                before,
                after,
                ..
            } if self.told.has_begun && self.told.rule.is_none() => {
                condition_change(&in_words(name), before, after).inspect(|change| self.remark(bearer, change));
            }
            Event::ReplayMarker(ReplayMarker::FightWon(_), _) => self.end_turn(),
            Event::ReplayMarker(ReplayMarker::FightBegins(fight), _) => {
                self.end_turn();
                self.told.has_begun = false;
                self.told.text += &(fight_heading(*fight, self.scenario, self.pairing) + "\n");
            }
            Event::ReplayMarker(ReplayMarker::Move(_), me) => self.told.calls.push(Call::Move(*me)),
            Event::ReplayMarker(ReplayMarker::Reaction(rule), _) => {
                self.told.calls.push(Call::Reaction { rule: *rule, start: self.told.clauses.len() })
            }
            Event::ReplayMarker(ReplayMarker::MoveEnds, _) => self.end_call(),
            Event::Stopped => self.stop(),
            Event::ReplayMarker(
                ReplayMarker::Fading
                | ReplayMarker::Initiative
                | ReplayMarker::TestingOut
                | ReplayMarker::Order(_)
                | ReplayMarker::TimeIsUp,
                _,
            ) => self.end_rule(),
            Event::Decided(decided) if decided.allowed.len() > 1 => {
                let option = option_taken(decided, decided.taken, self.scenario, &self.names);
                let deed = if decided.among == Among::Options {
                    format!("chooses “{option}”")
                } else {
                    format!("picks {option}")
                };
                self.told.clauses.push(self.subject(decided.chooser) + &deed);
            }
            // How the fighters are made ready is the same in every duel, or shows in what follows.
            _ if !self.told.has_begun || self.told.rule.is_none() => {}

            _ => {
                let clause = self.clause(event);
                self.told.clauses.extend(clause);
            }
        }
    }

    fn remark(&mut self, fighter: usize, deed: &str) {
        self.end_rule();
        self.told.sentences.push(format!("{} {deed}.", self.names[fighter]));
    }

    fn end_call(&mut self) {
        let Some(Call::Reaction { rule, start }) = self.told.calls.pop() else { return };
        let done = self.told.clauses.split_off(start.min(self.told.clauses.len()));
        self.told.clauses.extend(
            (!done.is_empty())
                .then(|| format!("in reaction, {} ({})", self.scenario.rules[rule].name.value, done.join("; "))),
        );
    }

    /// It ends the innermost reaction, or else the phase.
    fn stop(&mut self) {
        while self.told.calls.pop_if(|call| matches!(call, Call::Move(_))).is_some() {}
        if self.told.calls.is_empty() { self.told.stopped_at = self.told.rule } else { self.end_call() }
    }

    /// A name and a space, where the dice are not those of the fighter whose turn it is.
    fn roller(&self) -> String {
        match self.told.calls.last() {
            Some(&Call::Move(Some(me))) if Some(me) != self.told.actor => format!("{} ", self.names[me]),
            _ => String::new(),
        }
    }

    fn clause(&mut self, event: &'a Event) -> Option<String> {
        Some(match event {
            // The dice of the round itself are nobody's.
            Event::Needed(..) if self.told.actor.is_none() => return None,
            // A bag's tokens show in what is drawn from it.
            Event::Changed { name, .. } if name.contains('.') => return None,
            Event::Needed(roll, need) if let Event::Rolled { kept, .. } = &self.events[*roll] => {
                let (total, but) = (kept.iter().sum::<i64>(), if need.is_met { "needing" } else { "but needs" });
                format!("{}rolls {total}, {but} {}", self.roller(), needed_range(*need)?)
            }
            Event::Chanced { odds: [ways, of], came_up } => {
                let percent = short(100.0 * *ways as f64 / *of as f64);
                format!("a {percent}% chance {}", if *came_up { "comes up" } else { "fails" })
            }
            Event::Moved { fighter, movement: how, bodies } => self.subject(*fighter) + &movement(*how, *bodies)?,
            Event::Drew { fighter, bag, hand } => {
                let drawn = self.scenario.bags[*bag].kinds.iter().zip(hand).filter(|(_, count)| **count > 0);
                let tokens: Vec<String> =
                    drawn.map(|(kind, count)| format!("{count} {}", in_words(&kind.name))).collect();
                format!(
                    "{}draws {}",
                    self.subject(*fighter),
                    if tokens.is_empty() { "nothing".to_owned() } else { listed(&tokens, 8) }
                )
            }
            Event::ReplayMarker(ReplayMarker::Arrives, Some(fighter)) => format!("{} arrives", self.names[*fighter]),
            &Event::Changed {
                owner: Owner::Fighter(bearer),
                kind: SlotKind::Condition,
                ref name,
                before,
                after,
                ..
            } if let Some(change) = condition_change(&in_words(name), before, after) => self.subject(bearer) + &change,
            Event::Changed { owner, name, kind, over, before, after } if *owner != Owner::Rule && before != after => {
                let amount = |value: i64| over.map_or(value.to_string(), |over| short(value as f64 / over as f64));
                let is_new = self.told.known.insert((*owner, name));
                let (name, way) = (in_words(name), if after < before { "falls" } else { "rises" });
                let from = if is_new { format!(" from {}", amount(*before)) } else { String::new() };
                let whose = match *owner {
                    Owner::Fighter(fighter) if Some(fighter) == self.told.actor => "its ".to_owned(),
                    Owner::Fighter(fighter) => format!("{}’s ", self.names[fighter]),
                    _ => String::new(),
                };
                match (*owner, kind) {
                    (Owner::Fighter(fighter), SlotKind::Truth) => {
                        format!("{}is {} {name}", self.subject(fighter), if *after == 0 { "no longer" } else { "now" })
                    }
                    (_, SlotKind::Truth) => format!("{name} {}", if *after == 0 { "ends" } else { "begins" }),
                    (_, SlotKind::Fighter) => format!("{whose}“{name}” is now {}", stored_name(&self.names, *after)),
                    _ => format!("{whose}{name} {way}{from} to {}", amount(*after)),
                }
            }
            _ => return None,
        })
    }

    /// The fighter whose turn it is needs no naming.
    fn subject(&self, fighter: usize) -> String {
        if Some(fighter) == self.told.actor { "it ".to_owned() } else { format!("{} ", self.names[fighter]) }
    }

    fn end_rule(&mut self) {
        let (rule, clauses) = (self.told.rule.take(), std::mem::take(&mut self.told.clauses));
        if let Some(rule) = rule.filter(|_| !clauses.is_empty()) {
            self.told.sentences.push(format!("{}: {}.", self.scenario.rules[rule].name.value, clauses.join("; ")));
        }
    }

    fn end_turn(&mut self) {
        self.end_rule();
        let done = std::mem::take(&mut self.told.sentences).join(" ");
        let stopped_at = self.told.stopped_at.take().map(|rule| &self.scenario.rules[rule].name.value);
        // No page shows a story of more turns than this, so their lines need not be counted.
        let is_noted = self.told.actor.is_some() && self.told.turn_lines.len() < MOST_TURNS;
        self.told.turn_lines.extend(is_noted.then(|| self.told.text.lines().count()));
        self.told.text += &match self.told.actor.take().map(|actor| &self.names[actor]) {
            Some(actor)
                if done.is_empty()
                    && let Some(rule) = stopped_at =>
            {
                format!("• {actor} gets no further than “{rule}”.\n")
            }
            Some(actor) if done.is_empty() => format!("• {actor} achieves nothing.\n"),
            Some(actor) => format!("• {actor}. {done}\n"),
            None if done.is_empty() => done,
            None => format!("• {done}\n"),
        };
    }
}

fn in_words(name: &str) -> String {
    name.replace('_', " ")
}
