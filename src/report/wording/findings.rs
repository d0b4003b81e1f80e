//! A finding's headline, which has no figures, and its detail.

use super::targets::summary;
use crate::balance::Review;
use crate::balance::findings::{Extreme, Fact, Finding, Outlier, SizeStep, capitalised};
use crate::diagnostic::{listed, plural};
use crate::results::Estimate;

const MOST_OUTLIERS: usize = 12;

/// Its claim, or one sentence for all of its claims.
pub fn headline(finding: &Finding) -> String {
    finding.placed(match &finding.fact {
        Fact::StandsOut { rows } if rows.len() > 1 => "Some rows stand out from their size".to_owned(),
        Fact::Reversal { mostly_helps, steps, .. } => {
            let [trend, odd] = if *mostly_helps { ["helps", "hurts"] } else { ["hurts", "helps"] };
            format!(
                "Growing mostly {trend}, but it {odd} {}",
                listed(&steps.iter().map(SizeStep::to_string).collect::<Vec<_>>(), 3)
            )
        }
        Fact::Cliff { steps, of_steps, .. } if steps.len() > 1 => {
            format!("There are cliffs at {} of the {} in size", steps.len(), plural(*of_steps, "step"))
        }
        Fact::Alike { groups } if groups.len() > 1 => {
            format!("The rules cannot tell the sizes in {} groups apart", groups.len())
        }
        Fact::IdleRule { rules } if rules.len() > 1 => {
            format!(
                "The rules {} never fire",
                listed(&rules.iter().map(|rule| format!("“{rule}”")).collect::<Vec<_>>(), 4)
            )
        }
        fact => fact.claims().remove(0),
    })
}

pub fn detail(finding: &Finding, review: &Review) -> String {
    let (run, scenario) = (&review.run, review.run.scenario());
    let pairing = finding.pairing.map(|pairing| scenario.pairing_name(pairing)).unwrap_or_default();
    let figures = capitalised(&match &finding.fact {
        Fact::MissedTarget { place, .. } => summary(&review.targets[*place], scenario),
        Fact::BeatsAll(extreme) | Fact::LosesToAll(extreme) => {
            let Extreme { closest: [own, other], score, overall, .. } = extreme;
            format!("{own} scores {overall} overall, and {score} in its closest fight, against {other}.")
        }
        Fact::Reversal { worst, scores: [before, after], .. }
        | Fact::Cliff { worst, smaller: Some(before), larger: after, .. } => {
            format!("The overall score goes from {before} to {after} in the step {worst}.")
        }
        Fact::Cliff { steps, worst, larger, .. } => {
            cliff(if steps.len() > 1 { "At the steepest, " } else { "" }, worst, *larger)
        }
        Fact::StandsOut { rows } => {
            let told = |Outlier { name, size, own, usual }: &Outlier| {
                format!("{name} scores {own} overall, against {usual} for {size}")
            };
            format!("{}.", rows.iter().take(MOST_OUTLIERS).map(told).collect::<Vec<_>>().join("; "))
        }
        Fact::Alike { groups } => alike(groups, run.has_duel()),
        Fact::Cycle { ring } => {
            let links = ring.iter().zip(ring.iter().cycle().skip(1));
            let told: Vec<String> =
                links.map(|((one, score), (next, _))| format!("{one} beats {next} ({score})")).collect();
            format!("{}.", listed(&told, 6))
        }
        Fact::Stalemate { pairings, of_pairings, worst } => format!(
            "In {pairings} of {}, more than 1 duel in 20 has no winner when time runs out. The worst is {pairing}, at {worst}.",
            plural(*of_pairings, "pairing")
        ),
        Fact::SideEdge { side, score } => {
            format!("With {pairing}, taking turns on each side, side {side} scores {score}.")
        }
        Fact::FirstEdge { place, score } => {
            let mirror = finding.pairing.map(|pairing| scenario.pairing(pairing)[0].label()).unwrap_or_default();
            format!("When {mirror} meets itself, whoever acts {place} scores {score}.")
        }
        Fact::NeverWorth { .. } => {
            "Best play passes it over in every pairing, and loses nothing if it is banned.".to_owned()
        }
        Fact::AlwaysRight { loss, .. } => format!(
            "Best play takes it whenever it is allowed, in every pairing. A side without it loses {:.1} points on average.",
            100.0 * loss
        ),
        Fact::WinsOnlyBy { worst, scores: [with, without], .. } => {
            format!("{worst} scores {with} against the others, and {without} if it alone may not take it.")
        }
        Fact::Skill { habit, random, .. } => format!(
            "Against best play, a side loses {:.1} points on average by playing on habit, and {:.1} by choosing at random.",
            100.0 * habit,
            100.0 * random
        ),
        Fact::SizeUnderChoice { best, habit, .. } => format!(
            "The mean pairing is {:.1} points from even under best play, and {:.1} when both sides play on habit.",
            100.0 * best,
            100.0 * habit
        ),
        Fact::IdleRule { .. } if run.is_exact() => "No pairing can meet the condition.".to_owned(),
        Fact::IdleRule { .. } => "None of the duels fought, in any pairing, met the condition.".to_owned(),
    });
    match finding.fact {
        Fact::BeatsAll(_)
        | Fact::LosesToAll(_)
        | Fact::Reversal { .. }
        | Fact::Cliff { .. }
        | Fact::Cycle { .. }
        | Fact::StandsOut { .. }
        | Fact::FirstEdge { .. }
            if review.standings.len() > 1 =>
        {
            format!("With {}: {figures}", scenario.setting_name(finding.setting))
        }
        _ => figures,
    }
}

fn cliff(lead: &str, SizeStep { from, to }: &SizeStep, larger: Estimate) -> String {
    if larger.value > 0.5 {
        format!("{lead}{to} scores {larger} against {from}, one step smaller.")
    } else {
        format!("{lead}{from} scores {} against {to}, one step larger.", larger.opposite())
    }
}

fn alike(groups: &[Vec<String>], has_duel: bool) -> String {
    let same = if has_duel { "score the same against every opponent" } else { "have the same measures" };
    match &groups.iter().take(4).map(|group| listed(group, 4)).collect::<Vec<_>>()[..] {
        [first, others @ ..] if !others.is_empty() => format!("{first} {same}. So do {}.", others.join("; ")),
        _ => format!("They {same}."),
    }
}
