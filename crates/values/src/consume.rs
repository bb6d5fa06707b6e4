//! Turns one long list into another without holding both whole.

/// How many items are taken before their room is given back.
const BATCH: usize = 4096;

/// The items in order. Unlike `into_iter`, it frees the list's memory as it goes.
pub fn consume<T>(mut items: Vec<T>) -> impl Iterator<Item = T> {
    items.reverse();
    std::iter::from_fn(move || {
        if items.capacity() - items.len() >= BATCH {
            items.shrink_to_fit();
        }
        items.pop()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_every_item_in_order() {
        for length in [0, 1, BATCH, 3 * BATCH + 1] {
            assert!(consume((0..length).collect()).eq(0..length));
        }
    }
}
