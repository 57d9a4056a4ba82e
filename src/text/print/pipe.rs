//! Printing on other threads while this one writes.
//!
//! Two printers take turns, a run of ops each. Both go through the whole module, so each knows the
//! indentation and all else that an op's text depends on, but each skips what it can of the other's
//! turns and drops the rest.

use std::sync::mpsc;
use std::{io, thread};

use super::sink::{Drain, Turn};
use crate::base::threads;

/// How many blocks a printer may be ahead. Those of a turn should fit.
const AHEAD: usize = 4;

/// Runs `produce` on a thread for each of `turns`. Gives `None`, with nothing written, if there are
/// none or the threads cannot be had.
pub(super) fn pipe(
    produce: &(impl Fn(Drain<'_>, Turn) -> io::Result<()> + Sync),
    turns: &[Turn],
    out: &mut dyn io::Write,
) -> Option<io::Result<()>> {
    // Leaving the scope drops the receivers, which stops the printers.
    thread::scope(|scope| {
        let start = |&turn: &Turn| {
            let (send_full, full) = mpsc::sync_channel::<Vec<u8>>(AHEAD);
            let (send_empty, empty) = mpsc::channel();
            let mut drain = move |block: &mut Vec<u8>| {
                let block = std::mem::replace(block, empty.try_recv().unwrap_or_default());
                send_full.send(block).map_err(|_| io::ErrorKind::BrokenPipe.into())
            };
            threads::worker().spawn_scoped(scope, move || produce(&mut drain, turn)).ok()?;
            Some((full, send_empty))
        };
        let printers: Vec<_> = turns.iter().map(start).collect::<Option<_>>()?;
        let mut in_turn = printers.iter().cycle();
        let mut printer = in_turn.next()?;
        while let Ok(block) = printer.0.recv() {
            if let Err(error) = out.write_all(&block) {
                return Some(Err(error));
            }
            let spent = &printer.1;
            if block.is_empty() {
                printer = in_turn.next()?;
            }
            _ = spent.send(block);
        }
        Some(Ok(()))
    })
}
