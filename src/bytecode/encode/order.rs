//! The order in which the reference puts the entries of a table.

use std::cmp::Reverse;

/// Sorts by falling count. Then each run of indices that take the same number of bytes is grouped
/// by dialect, starting with the dialect that ended the run before it.
pub(super) fn sort<T: Copy>(items: &mut [T], count_and_dialect: impl Fn(&T) -> (u32, u16)) {
    sort_by_falling(items, |item| count_and_dialect(item).0);
    let (mut rest, mut run_len, mut first) = (items, 0, 0);
    for bytes in 1..=8 {
        // The reference subtracts the last run's length here, rather than the total so far.
        run_len = (1u64 << (7 * bytes)) - run_len;
        let (run, tail) = rest.split_at_mut(run_len.min(rest.len() as u64) as usize);
        run.sort_by_key(|item| Some(count_and_dialect(item).1).filter(|dialect| *dialect != first));
        let Some(last) = run.last() else { return };
        (first, rest) = (count_and_dialect(last).1, tail);
    }
}

/// A stable sort that takes linear time where nearly all counts are small, as they are.
fn sort_by_falling<T: Copy>(items: &mut [T], count: impl Fn(&T) -> u32) {
    const LARGE: u8 = u8::MAX;
    let unsorted = items.to_vec();
    let bucket = |item| LARGE - u8::try_from(count(item)).unwrap_or(LARGE);
    let buckets: Vec<u8> = unsorted.iter().map(bucket).collect();
    let mut places = [0; LARGE as usize + 2];
    buckets.iter().for_each(|&bucket| places[usize::from(bucket) + 1] += 1);
    (1..places.len()).for_each(|bucket| places[bucket] += places[bucket - 1]);
    for (item, bucket) in unsorted.iter().zip(buckets) {
        items[places[usize::from(bucket)]] = *item;
        places[usize::from(bucket)] += 1;
    }
    items[..places[0]].sort_by_key(|item| Reverse(count(item)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_fall_and_ties_keep_their_order() {
        let counts = [1, 300, 2, 255, 1, 254, 70_000, 300, 0, 2];
        let mut items: Vec<_> = counts.into_iter().zip(0..).collect();
        let mut expected = items.clone();
        expected.sort_by_key(|item| Reverse(item.0));
        sort_by_falling(&mut items, |item| item.0);
        assert_eq!(items, expected);
    }
}
