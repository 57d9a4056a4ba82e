//! Using the second core, where there is enough work to pay for a thread.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};
use std::thread;

use super::{Id, IdRange};

/// Whether a module of about `ops` ops is large enough to be worth a second thread.
pub(crate) fn pay_for(ops: usize) -> bool {
    // A fuzzer's inputs are small, and should reach the code for large ones too.
    ops >= if cfg!(fuzzing) { 32 } else { 4096 }
}

/// How many threads should share this many jobs. Beyond eight, they would wait for the output.
pub(crate) fn count_for(jobs: usize) -> usize {
    thread::available_parallelism().map_or(1, usize::from).min(jobs).clamp(1, 8)
}

/// Groups neighbouring functions into runs of at least `size`, but for the last. `bounds` has the
/// start of each function and the end of the last, and a run is a range of positions in it.
pub(crate) fn runs(bounds: &[usize], size: usize) -> Vec<Range<usize>> {
    let (mut runs, mut first) = (Vec::new(), 0);
    for end in 1..bounds.len() {
        if bounds[end] - bounds[first] >= size || end + 1 == bounds.len() {
            runs.push(std::mem::replace(&mut first, end)..end);
        }
    }
    runs
}

/// A thread with as much stack as a main thread, since work may recurse as deep as limits allow.
pub(crate) fn worker() -> thread::Builder {
    thread::Builder::new().stack_size(8 << 20)
}

/// Runs both jobs for a module of about `ops` ops, side by side if that pays and is possible.
pub(crate) fn join<A: Send, B>(
    ops: usize,
    aside: impl FnOnce() -> A + Send,
    here: impl FnOnce() -> B,
) -> (A, B) {
    // Whichever thread comes first takes the job, so it is not lost if none can be started.
    let aside = Mutex::new(Some(aside));
    let take = || aside.lock().ok().and_then(|mut job| job.take()).map(|job| job());
    thread::scope(|scope| {
        let other = pay_for(ops).then(|| worker().spawn_scoped(scope, take).ok()).flatten();
        let second = here();
        let first = take()
            .or_else(|| other?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        (first.expect("one of the threads took the job"), second)
    })
}

/// Runs `job` on each of the `items`. The other thread starts on them, and this one helps once it
/// has run `here`.
pub(crate) fn share<T: Sync, A: Send + Sync, B>(
    ops: usize,
    items: &[T],
    job: impl Fn(&T) -> A + Sync,
    here: impl FnOnce() -> B,
) -> (Vec<A>, B) {
    let (next, results) =
        (AtomicUsize::new(0), Vec::from_iter(items.iter().map(|_| OnceLock::new())));
    let work = || {
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for index in taken.take_while(|&index| index < items.len()) {
            results[index].get_or_init(|| job(&items[index]));
        }
    };
    let ((), (own, ())) = join(ops, work, || (here(), work()));
    (results.into_iter().filter_map(OnceLock::into_inner).collect(), own)
}

/// Runs `job` on the first and on the second half of `ops`. With few ops, the second thread is not
/// started, and the first half is empty.
pub(crate) fn halves<I: Id + Send, T: Send>(
    ops: IdRange<I>,
    job: impl Fn(IdRange<I>) -> T + Sync,
) -> (T, T) {
    let Range { start, end } = ops.indices();
    let middle = if pay_for(ops.len()) { start.midpoint(end) } else { start };
    join(ops.len(), || job(IdRange::new(start..middle)), || job(IdRange::new(middle..end)))
}

/// Frees a module of about `ops` ops without waiting for that, since the process often ends first.
pub(crate) fn discard(ops: usize, value: impl Send + 'static) {
    if pay_for(ops) {
        // If no thread can be started, the value is dropped here.
        drop(thread::Builder::new().spawn(move || drop(value)));
    }
}
