//! The strongly connected components of the positions, by Tarjan's method.

use super::graph::{Components, Positions};

const UNSEEN: u32 = 0;
const PLACED: u32 = u32::MAX;

impl Positions<'_> {
    pub(super) fn find_components(&self) -> Components {
        let mut found = Components { order: Vec::with_capacity(self.all.len()), ends: Vec::new() };
        // By position: the earliest visit that it is known to lead back to, and whether it has been met a second time.
        let (mut lowest, mut is_met_again) = (vec![UNSEEN; self.all.len()], vec![false; self.all.len()]);
        // Each with whether a cycle comes back to it.
        let (mut finished, mut visits) = (Vec::<(u32, bool)>::new(), 1);
        let mut path = vec![(self.start, visits, 0, self.targets_of(self.start).iter())];
        lowest[self.start] = visits;
        while let Some((at, own, first, targets)) = path.last_mut() {
            let (at, mut least) = (*at, lowest[*at]);
            let unseen = targets.map(|&target| target as usize / 2).find(|&next| {
                let is_unseen = lowest[next] == UNSEEN;
                (is_met_again[next], least) = (!is_unseen, if is_unseen { least } else { least.min(lowest[next]) });
                is_unseen
            });
            lowest[at] = least;
            if let Some(next) = unseen {
                visits += 1;
                lowest[next] = visits;
                path.push((next, visits, finished.len(), self.targets_of(next).iter()));
                continue;
            }
            finished.push((at as u32, is_met_again[at]));
            if least == *own {
                let heads = finished[*first..].iter().filter(|(_, is_head)| *is_head).count();
                finished[*first..].iter().for_each(|&(member, _)| lowest[member as usize] = PLACED);
                found.order.extend(finished.drain(*first..).map(|(member, _)| member));
                found.ends.push((found.order.len() as u32, heads as u32));
            }
            path.pop();
            path.last().into_iter().for_each(|&(before, ..)| lowest[before] = lowest[before].min(lowest[at]));
        }
        found
    }
}
