//! The order in which the reference puts the entries of a table.

use std::cmp::Reverse;

/// Sorts by falling count. Then each run of indices that take the same number of bytes is grouped
/// by dialect, starting with the dialect that ended the run before it.
pub(super) fn sort<T: Copy>(items: &mut [T], count_and_dialect: impl Fn(&T) -> (u32, u16)) {
    let by_count = by_falling(items, |item| count_and_dialect(item).0);
    let (mut start, mut run_len, mut first) = (0, 0, 0);
    for bytes in 1..=8 {
        // The reference subtracts the last run's length here, rather than the total so far.
        run_len = (1u64 << (7 * bytes)) - run_len;
        let run = start..start + run_len.min((items.len() - start) as u64) as usize;
        let bucket = |item: &T| match count_and_dialect(item).1 {
            dialect if dialect == first => 0,
            dialect => usize::from(dialect) + 1,
        };
        sort_into_buckets(&by_count[run.clone()], &mut items[run.clone()], bucket);
        let Some(last) = items[run.clone()].last() else { return };
        (first, start) = (count_and_dialect(last).1, run.end);
    }
}

/// A stable sort that takes linear time where nearly all counts are small, as they are.
fn by_falling<T: Copy>(items: &[T], count: impl Fn(&T) -> u32) -> Vec<T> {
    const LARGE: u32 = 255;
    let mut sorted = items.to_vec();
    sort_into_buckets(items, &mut sorted, |item| LARGE.saturating_sub(count(item)) as usize);
    let large = sorted.partition_point(|item| count(item) >= LARGE);
    sorted[..large].sort_by_key(|item| Reverse(count(item)));
    sorted
}

/// A stable counting sort.
fn sort_into_buckets<T: Copy>(items: &[T], sorted: &mut [T], bucket: impl Fn(&T) -> usize) {
    let mut places = Vec::new();
    for bucket in items.iter().map(&bucket) {
        if places.len() <= bucket + 1 {
            places.resize(bucket + 2, 0);
        }
        places[bucket + 1] += 1;
    }
    (1..places.len()).for_each(|bucket| places[bucket] += places[bucket - 1]);
    for item in items {
        let place = &mut places[bucket(item)];
        sorted[*place] = *item;
        *place += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_fall_and_ties_keep_their_order() {
        let counts = [1, 300, 2, 255, 1, 254, 70_000, 300, 0, 2];
        let items: Vec<_> = counts.into_iter().zip(0..).collect();
        let mut expected = items.clone();
        expected.sort_by_key(|item| Reverse(item.0));
        assert_eq!(by_falling(&items, |item| item.0), expected);
    }
}
