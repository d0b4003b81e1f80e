//! Rules of thumb for a solved fight, with their exact costs.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::forward::Flow;
use super::solved::Solved;
use crate::engine::advice::{Advice, Choice, Feature, MOST_STUDIES, Study};
use crate::model::Kind;
use crate::program::{Among, Owner, ROUND, SlotKind};

impl Solved<'_> {
    /// For each of the first holders that give side `a` a real choice of options.
    pub fn advice(&self, flow: &Flow) -> Vec<Advice> {
        let mut holders: BTreeMap<usize, Vec<Choice>> = BTreeMap::new();
        for (at, position) in self.positions.all.iter().enumerate().filter(|(_, position)| !position.moves.is_empty()) {
            let Kind::Choice { decision, allowed, .. } = self.positions.kind(at) else { continue };
            let decision = &self.positions.model.program.decisions[decision as usize];
            if decision.side == 0 && decision.among == Among::Options && allowed.count() > 1 {
                let choice = Choice::new(at, position.moves.start as usize, allowed, &self.policy.scores, &flow.uses);
                holders.entry(decision.holder).or_default().push(choice);
            }
        }
        let met = holders.into_iter().filter(|(_, choices)| choices.iter().any(|choice| choice.weight > 0.0));
        let advice = |(holder, choices): (usize, Vec<Choice>)| {
            let columns = self.columns(&choices);
            Study::new(holder, choices, columns, &self.policy.scores, &flow.uses)
                .advice(&|study, advice| self.play_out(study, advice))
        };
        met.take(MOST_STUDIES).map(advice).collect()
    }

    fn columns(&self, choices: &[Choice]) -> IndexMap<Feature, Vec<i64>> {
        let program = self.positions.model.program;
        let named = program.named_numbers().into_iter().map(|(slot, label)| {
            (slot, Feature { owner: label.owner, name: label.name.clone(), is_truth: label.kind == SlotKind::Truth })
        });
        let round = (ROUND, Feature { owner: Owner::Field, name: "round".to_owned(), is_truth: false });
        let (mut columns, mut places) = (IndexMap::new(), vec![None; program.slots]);
        for (slot, feature) in [round].into_iter().chain(named) {
            places[slot] = Some(columns.insert_full(feature, Vec::new()).0);
        }
        for (slot, value) in choices.iter().flat_map(|choice| self.positions.state(choice.position)) {
            places[slot].inspect(|&column| columns[column].push(value));
        }
        columns
    }

    fn play_out(&self, study: &mut Study<'_>, advice: &Advice) -> f64 {
        let mut forced = vec![None; self.positions.all.len()];
        for (choice, values) in study.all() {
            forced[choice.position] = Some(choice.allowed.place_of(advice.pick(choice.allowed, values)) as u8);
        }
        let (flow, score) = self.rough_flow(&forced);
        for choice in &mut study.choices {
            let moves = choice.first_move..choice.first_move + choice.allowed.count();
            choice.weight = flow.uses[moves.clone()].iter().chain(&study.uses[moves]).sum();
        }
        (self.score - score).max(0.0)
    }
}
