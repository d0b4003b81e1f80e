//! A pairing in which fighters choose: solving it first if either side plays best, and weighing the options.

use super::best::Solved;
use super::chunks::Sampling;
use super::interpret::{self, Allowance, Replay};
use super::outcome::{EngineUsed, Outcome};
use super::plan;
use super::progress::Progress;
use super::settings::{Method, Settings};
use super::solver::{Solver, explained};
use super::tactics::Tactics;
use crate::diagnostic::Result;
use crate::model::Unsolved;
use crate::program::Program;
use crate::rules::{Game, Twist};
use crate::scenario::{Pairing, Scenario, Way};

/// For how often options are taken, where that must be sampled.
const COUNTED_DUELS: u64 = 20_000;

/// What is wanted of a pairing besides its figures.
#[derive(Clone, Copy)]
pub struct Extras {
    pub has_tactics: bool,
    pub has_detail: bool,
}

/// The policy is found first, and then played by the engine that was asked for.
pub fn best_outcome(
    program: &mut Program,
    scenario: &Scenario,
    settings: &Settings,
    sampling: Sampling<'_>,
    extras: Extras,
) -> Result<Outcome, Unsolved> {
    // Solving has a budget, so it must not look to the forecast like work that never moves.
    sampling.progress.advance(sampling.duels.div_ceil(4));
    Solved::prepare(program)?;
    let (mut solved, detail) = (Solved::new(program, scenario.play, extras.has_tactics)?, extras.has_detail);
    let is_exact = matches!(settings.method, Method::Exact | Method::ExactWherePossible);
    let flow = (is_exact || extras.has_tactics).then(|| solved.flow());
    let solution = match (settings.method, &flow) {
        (Method::Dice, _) => {
            let fight = program.fight.as_ref().expect("it was solved");
            plan::sampled(program, EngineUsed::Dice, interpret::duels(program, fight, Some(&solved), sampling)?, detail)
        }
        (_, Some(flow)) if is_exact => solved.conclude(&flow.ends, sampling, detail)?,
        _ => solved.conclude(&solved.walk(sampling)?, sampling, detail)?,
    };
    let tactics = flow.filter(|_| extras.has_tactics).map(|flow| {
        // Equal programs share their outcome, so the duel must not depend on who asked first.
        let nameless = Sampling::new(1, settings.seed, [""; 2], sampling.progress);
        let advice = || if detail && scenario.play[0] == Way::Best { solved.advice(&flow) } else { Vec::new() };
        let (advice, (options, skill)) =
            rayon::join(advice, || rayon::join(|| solved.options(&scenario.options(), &flow), || solved.skill()));
        let replay = Replay::scored(program, &solved, nameless, None, Allowance::PANEL)?.ok();
        Ok::<_, Unsolved>(Tactics { score: solved.score, options: options?, skill, advice, replay })
    });
    let (tactics, setup) = (tactics.transpose()?, solved.setup());
    drop(solved);
    program.setup = setup;
    Ok(Outcome {
        tactics: tactics.map(Into::into),
        ..plan::with_measures(program, Some(solution), settings, sampling, detail)?
    })
}

impl Solver {
    /// Where nobody plays best. It is solved if `exact` was asked for and it fits, and otherwise each ban is fought.
    pub(super) fn tactics(&self, game: &Game, pairing: Pairing, own: &Outcome, settings: &Settings) -> Result<Tactics> {
        let (scenario, options) = (&game.scenario, game.scenario.options());
        if settings.method == Method::Exact {
            let mut program = game.replay_program(pairing)?;
            let solved = Solved::prepare(&mut program).and_then(|()| Solved::new(&program, scenario.play, true));
            if let Ok((score, options)) =
                solved.and_then(|solved| Ok((solved.score, solved.options(&options, &solved.flow())?)))
            {
                return Ok(Tactics { score, options, ..Tactics::default() });
            }
        }
        let (program, progress) = (game.program(pairing, Twist::default())?, Progress::default());
        let names = scenario.pairing(pairing).map(|row| &*row.name);
        let sampling = Sampling::new(settings.duels.min(COUNTED_DUELS), settings.seed, names, &progress);
        let uses =
            interpret::uses(&program, program.fight.as_ref().expect("a scenario with a duel"), &options, sampling);
        let uses = uses.map_err(|fault| game.in_pairing(explained(fault.into(), game, &program), pairing))?;
        let score = |outcome: &Outcome| outcome.duel.as_ref().map_or(0.5, |duel| duel.score());
        let without = |&option: &(usize, usize)| {
            let outcome = self.trial(game, pairing, Twist { banned: Some(option), copies: None }, settings);
            outcome
                .map(|outcome| score(&outcome))
                .map_err(|error| error.note(format!("with “{}” banned for side a", scenario.option_name(option))))
        };
        let options = uses.with_scores(options.iter().map(without).collect::<Result<_>>()?);
        Ok(Tactics { score: score(own), options, ..Tactics::default() })
    }
}
