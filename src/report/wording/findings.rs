//! A finding's headline, which has no values, and its detail.

use super::claims::{capitalised, claim};
use super::options::payoff_lost;
use super::settings::only_in;
use super::targets::summary;
use crate::analysis::Review;
use crate::analysis::findings::{Extreme, Fact, Finding, Height, OnMaps, Outlier, SizeStep};
use crate::board::Shortfall;
use crate::diagnostic::{listed, plural};
use crate::scenario::Scenario;

const MOST_OUTLIERS: usize = 12;

/// Its claim, or one sentence for all of its claims.
pub fn headline(finding: &Finding, scenario: &Scenario) -> String {
    let sentence = match &finding.fact {
        Fact::StandsOut { rows } if rows.len() > 1 => "Some rows stand out from their size".to_owned(),
        Fact::Reversal { mostly_helps, steps, .. } => {
            let [trend, odd] = if *mostly_helps { ["helps", "hurts"] } else { ["hurts", "helps"] };
            format!(
                "Being bigger mostly {trend}, but it {odd} in the step {}",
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
        Fact::OnlyOnSomeMaps { rows } if rows.len() > 1 => capitalised(&format!(
            "{} win only on some maps",
            listed(&rows.iter().map(|row| &row.name).collect::<Vec<_>>(), 4)
        )),
        Fact::OutOfReach { cause: Shortfall::WalledOff, rows, .. } if rows.len() > 1 => {
            capitalised(&format!("{} cannot always get to their enemies", listed(rows, 4)))
        }
        _ => return claim(&finding.keys()[0], scenario),
    };
    only_in(sentence, &finding.settings, scenario)
}

pub fn detail(finding: &Finding, review: &Review) -> String {
    let (run, scenario) = (&review.run, review.run.scenario());
    let pairing = finding.pairing.map(|pairing| scenario.pairing_name(pairing)).unwrap_or_default();
    let estimates = capitalised(&match &finding.fact {
        Fact::MissedTarget { place, .. } => summary(&review.targets[*place], scenario),
        Fact::BeatsAll(found) | Fact::LosesToAll(found) => extreme(found),
        Fact::Reversal { worst, scores, .. } => cliff("", worst, Height::Overall(*scores)),
        Fact::Cliff { steps, worst, height, is_tied, .. } => {
            let lead = if *is_tied { "At one of the steepest, " } else { "At the steepest, " };
            cliff(if steps.len() > 1 { lead } else { "" }, worst, *height)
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
        Fact::Stalemate { pairings, of_pairings, worst, ties } => format!(
            "In {pairings} of {}, more than 1 duel in 20 has no winner when time runs out. {}, at {worst}.",
            plural(*of_pairings, "pairing"),
            if *ties > 0 {
                format!("The worst are {pairing} and {ties} more that tie with it")
            } else {
                format!("The worst is {pairing}")
            }
        ),
        Fact::SideEdge { side, score } if finding.pairing.is_some_and(|pairing| scenario.is_mirror(pairing)) => {
            format!("In {pairing}, side {side} scores {score}.")
        }
        Fact::SideEdge { side, score } => {
            format!("Over the two cells of {pairing} and its reverse, side {side} averages {score}.")
        }
        Fact::FirstEdge { place, score } => {
            let mirror = finding.pairing.map(|pairing| scenario.pairing(pairing)[0].label()).unwrap_or_default();
            format!("When {mirror} meets itself, whoever acts {place} scores {score}.")
        }
        Fact::OnlyOnSomeMaps { rows } => {
            let told = |OnMaps { name, best, worst, .. }: &OnMaps| {
                format!("{name} scores {} overall on “{}”, and {} on “{}”", best.1, best.0, worst.1, worst.0)
            };
            format!("{}.", rows.iter().take(MOST_OUTLIERS).map(told).collect::<Vec<_>>().join("; "))
        }
        Fact::OutOfReach { cause, pairings, worst, share, .. } => {
            let why = match cause {
                Shortfall::TooFar => "still on the way",
                Shortfall::Blocked => "with other fighters in every way to its target",
                Shortfall::WalledOff => "where the walls leave its body no way to its target",
            };
            let others =
                if *pairings > 1 { format!(" That is the worst of {pairings} such pairings.") } else { String::new() };
            format!("In {pairing}, {worst} ends {:.0}% of its turns out of reach, {why}.{others}", 100.0 * share)
        }
        Fact::FarFromRating { stronger, weaker, count } => {
            let told = [("strongest", stronger), ("weakest", weaker)]
                .into_iter()
                .filter(|(_, rows)| !rows.is_empty())
                .map(|(which, rows)| {
                    let rows: Vec<String> =
                        rows.iter().map(|row| format!("{} ({}) {}", row.name, row.size, row.own)).collect();
                    format!(" The {which}: {}.", rows.join(", "))
                });
            format!(
                "Against others of a like rating, {} won or lost over 80% of the time.{}",
                plural(*count, "row"),
                told.collect::<String>()
            )
        }
        Fact::NeverWorth { way, .. } => {
            format!("In every pairing, {way} play passes it over, and loses nothing if it is banned.")
        }
        Fact::AlwaysRight { way, loss, .. } => format!(
            "In every pairing, {way} play takes it whenever it is allowed. A side without it loses {} on average.",
            payoff_lost(*loss, scenario)
        ),
        Fact::WinsOnlyBy { worst, scores: [with, without], .. } => {
            format!("{worst} scores {with} against the others, and {without} if it alone may not take it.")
        }
        Fact::Skill { way, habit, random, .. } => format!(
            "Against {way} play, a side loses {} on average by keeping to fixed habits, and {} by choosing at random.",
            payoff_lost(*habit, scenario),
            payoff_lost(*random, scenario)
        ),
        Fact::SizeUnderChoice { way, best, habit, .. } => format!(
            "Under {way} play, the favourite of a pairing scores {:.0}% on average. When both sides keep to fixed habits, it scores {:.0}%.",
            50.0 + 100.0 * best,
            50.0 + 100.0 * habit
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
            format!("With {}: {estimates}", scenario.setting_name(finding.setting))
        }
        _ => estimates,
    }
}

fn extreme(Extreme { told, closest, score, overall, pairings, counts_mirror, .. }: &Extreme) -> String {
    let mirror = if *counts_mirror { ", counting the match against itself" } else { "" };
    let [of_all, of_closest] =
        [0, 1].map(|at| pairings.map(|counts| format!(" ({})", plural(counts[at], "pairing"))).unwrap_or_default());
    let fight = if closest.len() > 1 { "fights, which tie" } else { "fight" };
    format!(
        "{told} scores {overall} overall{of_all}{mirror}. In its closest {fight}, against {}, it scores {score}{of_closest}.",
        listed(closest, 3)
    )
}

fn cliff(lead: &str, step @ SizeStep { from, to }: &SizeStep, height: Height) -> String {
    match height {
        Height::LargerWins(score) => format!("{lead}{to} scores {score} against {from}, one step smaller."),
        Height::SmallerWins(score) => format!("{lead}{from} scores {score} against {to}, one step larger."),
        Height::Overall([before, after]) => {
            format!("The overall score goes from {before} to {after} in the step {step}.")
        }
    }
}

fn alike(groups: &[Vec<String>], has_duel: bool) -> String {
    let same = if has_duel { "score the same against every opponent" } else { "have the same measures" };
    match &groups.iter().take(4).map(|group| listed(group, 4)).collect::<Vec<_>>()[..] {
        [first, others @ ..] if !others.is_empty() => format!("{first} {same}. So do {}.", others.join("; ")),
        _ => format!("They {same}."),
    }
}
