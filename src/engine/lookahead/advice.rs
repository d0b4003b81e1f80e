//! Rules of thumb for lookahead play, fitted to a sample of its choices. Their costs are sampled too.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rand_pcg::Pcg64Mcg;

use super::policy::{Player, to_chances};
use crate::engine::advice::{Advice, Choice, Feature, MOST_STUDIES, Study};
use crate::engine::chunks::Sampling;
use crate::engine::dice::{Observer, mean_payoff};
use crate::program::{Among, Decision, Memory, Owner, ROUND, RuntimeError, Situation, Slot, SlotKind};

/// For each holder.
const MOST_CHOICES: usize = 20_000;

/// Where a feature's value is found. Any fighter may be the chooser, so each is told from its point of view.
enum Reading {
    /// Whichever of these locals the decision has in sight.
    Local(Vec<Slot>),
    Shared(Slot),
    /// Of the chooser or of its foe.
    State(usize, usize),
    Standing(usize),
    Distance,
}

impl Player<'_> {
    fn features(&self) -> IndexMap<Feature, Reading> {
        let (program, mut features) = (self.program, IndexMap::new());
        let named = |name: String, is_truth: bool| Feature { owner: Owner::Field, name, is_truth };
        for (slot, label) in program.named_numbers() {
            let feature = named(label.name.clone(), label.kind == SlotKind::Truth);
            match label.owner {
                Owner::Field => _ = features.insert(feature, Reading::Shared(slot)),
                Owner::Rule => {
                    if let Reading::Local(slots) = features.entry(feature).or_insert(Reading::Local(Vec::new())) {
                        slots.push(slot)
                    }
                }
                Owner::Fighter(_) => {}
            }
        }
        for (name, (own, is_truth)) in self.learnt.layout.state.names.iter().enumerate() {
            features.extend([0, 1].map(|role| {
                (named(format!("{} {own}", ["its", "its foe's"][role]), *is_truth), Reading::State(role, name))
            }));
        }
        let counts = [0, 1]
            .map(|side| (format!("the number of {} standing", ["allies", "foes"][side]), Reading::Standing(side)));
        let others =
            [("the distance to its foe".to_owned(), Reading::Distance), ("round".to_owned(), Reading::Shared(ROUND))];
        features.extend(counts.into_iter().chain(others).map(|(name, reading)| (named(name, false), reading)));
        features
    }

    fn read(&self, reading: &Reading, decision: &Decision, slots: &[i64]) -> i64 {
        let (program, cast) = (self.program, [decision.chooser, decision.foe].map(|who| who.now(slots)));
        match reading {
            Reading::Local(own) => {
                decision.locals.iter().find(|slot| own.contains(slot)).map_or(0, |&slot| slots[slot])
            }
            Reading::Shared(slot) => slots[*slot],
            Reading::State(role, name) => self.learnt.layout.state.value(cast[*role], *name, slots),
            Reading::Standing(side) => {
                program.line_ups.sides[*side].all().filter(|&fighter| program.stands(fighter, slots)).count() as i64
            }
            Reading::Distance => program.distance(cast, slots).unwrap_or(0),
        }
    }

    /// For each of the first holders that give side `a` a real choice of options.
    pub fn advice(&self, sampling: Sampling<'_>) -> Result<Vec<Advice>, RuntimeError> {
        let features = self.features();
        let watcher = Watcher {
            player: self,
            features: &features,
            holders: BTreeMap::new(),
            scores: Vec::new(),
            uses: Vec::new(),
        };
        let (score, Watcher { holders, scores, uses, .. }) = mean_payoff(self.program, Some(self), watcher, sampling)?;
        let advice = |(holder, (choices, columns)): (usize, Sample)| {
            let study = Study::new(holder, choices, features.keys().cloned().zip(columns).collect(), &scores, &uses);
            study.advice(&|_, advice| {
                let follower = Follower {
                    player: self,
                    advice,
                    readings: advice.features.iter().map(|feature| &features[feature]).collect(),
                };
                // Advice that runs into an error in the rules is as bad as advice can be.
                mean_payoff(self.program, Some(self), follower, sampling)
                    .map_or(self.learnt.payoffs[1], |(own, _)| (score - own).max(0.0))
            })
        };
        Ok(holders.into_iter().take(MOST_STUDIES).map(advice).collect())
    }
}

/// With each feature's values.
type Sample = (Vec<Choice>, Vec<Vec<i64>>);

struct Watcher<'a> {
    player: &'a Player<'a>,
    features: &'a IndexMap<Feature, Reading>,
    holders: BTreeMap<usize, Sample>,
    /// An option's chance in practice stands in for its score.
    scores: Vec<f32>,
    uses: Vec<f64>,
}

impl Observer for Watcher<'_> {
    fn decided(&mut self, decision: &Decision, Memory { slots, .. }: &Memory, _: Option<usize>) {
        let open = decision.open(slots);
        if decision.side != 0 || decision.among != Among::Options || open.len() < 2 {
            return;
        }
        let (choices, columns) =
            self.holders.entry(decision.holder).or_insert_with(|| (Vec::new(), vec![Vec::new(); self.features.len()]));
        if choices.len() == MOST_CHOICES {
            return;
        }
        let first = self.scores.len();
        self.scores.extend(self.player.scores(&Situation { decision, slots, position: None }, &open));
        to_chances(&mut self.scores[first..]);
        self.uses.extend(open.iter().map(|&option| f64::from(option as i64 == slots[decision.into])));
        choices.push(Choice::new(choices.len(), first, decision.allowed(slots), &self.scores, &self.uses));
        columns
            .iter_mut()
            .zip(self.features.values())
            .for_each(|(column, reading)| column.push(self.player.read(reading, decision, slots)));
    }
}

struct Follower<'a> {
    player: &'a Player<'a>,
    advice: &'a Advice,
    readings: Vec<&'a Reading>,
}

impl Observer for Follower<'_> {
    fn choose(&mut self, &Situation { decision, slots, .. }: &Situation<'_>, _: &mut Pcg64Mcg) -> Option<i64> {
        let is_own = decision.side == 0 && decision.among == Among::Options && decision.holder == self.advice.holder;
        let values: Vec<i64> =
            is_own.then(|| self.readings.iter().map(|reading| self.player.read(reading, decision, slots)).collect())?;
        let allowed = decision.allowed(slots);
        // An option that the sample never offered has no place in the advice.
        self.advice
            .otherwise
            .iter()
            .any(|&option| allowed.has(option))
            .then(|| self.advice.pick(allowed, &values) as i64)
    }
}
