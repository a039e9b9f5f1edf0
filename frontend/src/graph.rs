//! Strongly connected components, for finding cycles and ordering around them.

/// The component of each node of a graph given as lists of successors. Components are numbered so that no
/// edge leads to a higher number.
pub fn components(successors: &[Vec<usize>]) -> Vec<usize> {
    const UNSET: usize = usize::MAX;
    let mut component = vec![UNSET; successors.len()];
    // Gabow's path-based algorithm: `open` holds nodes without a component, and `roots` indexes into it.
    let mut place = vec![UNSET; successors.len()];
    let (mut open, mut roots, mut count) = (Vec::new(), Vec::new(), 0);
    let mut path: Vec<(usize, usize)> = (0..successors.len()).rev().map(|node| (node, 0)).collect();
    while let Some((node, edge)) = path.pop() {
        if edge == 0 {
            if place[node] != UNSET {
                while component[node] == UNSET && roots.pop_if(|root| *root > place[node]).is_some() {}
                continue;
            }
            place[node] = open.len();
            roots.push(open.len());
            open.push(node);
        }
        if let Some(&next) = successors[node].get(edge) {
            path.extend([(node, edge + 1), (next, 0)]);
        } else if roots.pop_if(|root| *root == place[node]).is_some() {
            open.drain(place[node]..).for_each(|member| component[member] = count);
            count += 1;
        }
    }
    component
}
