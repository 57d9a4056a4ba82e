//! Printing on other threads while this one writes. A printer that is free takes the next part, so
//! a slow core holds up no other. It sends the text in blocks, and an empty one ends the part.

use std::cell::Cell;
use std::sync::{Mutex, PoisonError, mpsc};
use std::{io, thread};

use super::sink::Drain;
use crate::base::{Result, threads};

/// How many blocks a printer may queue. The text of two parts should fit, so that it need not wait.
const AHEAD: usize = 12;

/// Takes the next part, and gives its number. A printer does so before it sends any text.
pub(crate) type Next<'a> = &'a dyn Fn() -> usize;

/// Runs `produce` on `count` threads. If none can be started, it runs on this one.
pub(super) fn pipe(
    count: usize,
    produce: &(dyn Fn(Next<'_>, Drain<'_>) -> Result<()> + Sync),
    out: &mut dyn io::Write,
) -> Result<()> {
    let taken = &Mutex::new(0);
    // Leaving the scope drops the receivers, which stops the printers.
    let piped = thread::scope(|scope| {
        // For each part in order, the printer that took it.
        let (send_taker, takers) = mpsc::channel();
        let start = move |printer: usize| {
            let (send_full, full) = mpsc::sync_channel::<Result<Vec<u8>>>(AHEAD);
            let ((send_empty, empty), send_taker) = (mpsc::channel(), send_taker.clone());
            let print = move || {
                let next = || {
                    let mut taken = taken.lock().unwrap_or_else(PoisonError::into_inner);
                    _ = send_taker.send(printer);
                    *taken += 1;
                    *taken - 1
                };
                let mut drain = |block: &mut Vec<u8>| {
                    let block = std::mem::replace(block, empty.try_recv().unwrap_or_default());
                    send_full.send(Ok(block)).map_err(|_| io::ErrorKind::BrokenPipe.into())
                };
                if let Err(error) = produce(&next, &mut drain) {
                    // It may have failed between two parts, when nothing is read from it.
                    next();
                    _ = send_full.send(Err(error));
                }
            };
            threads::worker().spawn_scoped(scope, print).ok().map(|_| (full, send_empty))
        };
        let printers: Vec<_> = (0..count).map_while(start).collect();
        let write = || {
            for (full, spent) in takers.iter().map(|printer: usize| &printers[printer]) {
                // A printer that finds no part left just ends.
                for block in full {
                    let block = block?;
                    if block.is_empty() {
                        break;
                    }
                    out.write_all(&block)?;
                    _ = spent.send(block);
                }
            }
            Ok(())
        };
        (!printers.is_empty()).then(write)
    });
    let taken = Cell::new(0);
    let next = || taken.replace(taken.get() + 1);
    piped.unwrap_or_else(|| produce(&next, &mut |block| out.write_all(block)))
}
