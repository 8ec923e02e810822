//! Orders definitions after those that they use, without recursion.

use crate::diagnostic::{Error, Origin};

/// Nodes that each use the next, the last using the first.
pub struct Cycle(Vec<usize>);

impl Cycle {
    /// An error at the first node, which shows the way round. `describe` gives a node's name.
    pub fn error<'a>(&self, describe: impl Fn(usize) -> (&'a str, &'a Origin)) -> Error {
        const SHOWN: usize = 8;
        let (name, origin) = describe(self.0[0]);
        let mut path: Vec<_> = self.0.iter().take(SHOWN).map(|&node| describe(node).0).collect();
        if self.0.len() > SHOWN {
            path.push("...");
        }
        let path = path.join(" -> ");
        Error::at(origin, format!("`{name}` is defined by itself, in a cycle: {path} -> {name}"))
    }
}

/// All nodes, each after those that it uses. `uses[n]` lists what node `n` uses.
pub fn dependency_order(uses: &[Vec<usize>]) -> Result<Vec<usize>, Cycle> {
    #[derive(Clone, Copy)]
    enum State {
        New,
        OnPath,
        Done,
    }
    let mut states = vec![State::New; uses.len()];
    let mut order = Vec::with_capacity(uses.len());
    let mut path = Vec::new();
    for root in 0..uses.len() {
        if let State::New = states[root] {
            states[root] = State::OnPath;
            path.push((root, uses[root].iter()));
        }
        while let Some((node, rest)) = path.last_mut() {
            match rest.next().map(|&next| (next, states[next])) {
                None => {
                    states[*node] = State::Done;
                    order.push(*node);
                    path.pop();
                }
                Some((next, State::New)) => {
                    states[next] = State::OnPath;
                    path.push((next, uses[next].iter()));
                }
                Some((next, State::OnPath)) => {
                    let nodes = path.iter().map(|(node, _)| *node);
                    return Err(Cycle(nodes.skip_while(|&node| node != next).collect()));
                }
                Some((_, State::Done)) => {}
            }
        }
    }
    Ok(order)
}
