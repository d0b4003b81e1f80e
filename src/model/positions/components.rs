//! The strongly connected components of the positions, by Tarjan's method.

use super::graph::{Components, Positions};

const UNSEEN: u32 = 0;
const PLACED: u32 = u32::MAX;

impl Positions<'_> {
    pub fn components(&self) -> &Components {
        self.components.get_or_init(|| {
            let (mut found, mut finished) = (Components { order: Vec::new(), ends: Vec::new() }, Vec::<u32>::new());
            // By position: the earliest visit that it is known to lead back to.
            let (mut lowest, mut visits) = (vec![UNSEEN; self.all.len()], 0);
            let mut visit = |at: usize, lowest: &mut [u32], finished: usize| {
                visits += 1;
                lowest[at] = visits;
                (at, visits, finished, self.all[at].moves.clone().flat_map(|of| self.outcomes(of)))
            };
            let mut path = vec![visit(self.start, &mut lowest, 0)];
            while let Some((at, own, first, targets)) = path.last_mut() {
                let at = *at;
                match targets.next().map(|(target, _)| target / 2) {
                    Some(next) if lowest[next] == UNSEEN => path.push(visit(next, &mut lowest, finished.len())),
                    Some(next) => lowest[at] = lowest[at].min(lowest[next]),
                    None => {
                        finished.push(at as u32);
                        if lowest[at] == *own {
                            finished[*first..].iter().for_each(|&member| lowest[member as usize] = PLACED);
                            found.order.extend(finished.drain(*first..));
                            found.ends.push(found.order.len() as u32);
                        }
                        path.pop();
                        path.last()
                            .into_iter()
                            .for_each(|&(before, ..)| lowest[before] = lowest[before].min(lowest[at]));
                    }
                }
            }
            found
        })
    }
}
