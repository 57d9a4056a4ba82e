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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Error;

    /// Part `n` has `n` blocks, so that the printers fall out of step.
    fn print(printers: usize, failing: Option<usize>) -> (Vec<u8>, Result<()>) {
        let produce = |next: Next<'_>, drain: Drain<'_>| {
            for part in std::iter::repeat_with(next).take_while(|&part| part < 40) {
                if Some(part) == failing {
                    return Err(Error::malformed("damaged"));
                }
                (0..part).try_for_each(|_| drain(&mut vec![part as u8]))?;
                drain(&mut Vec::new())?;
            }
            Ok(())
        };
        let mut out = Vec::new();
        let outcome = pipe(printers, &produce, &mut out);
        (out, outcome)
    }

    #[test]
    fn parts_come_in_order_up_to_the_first_that_fails() {
        let text = |parts: u8| Vec::from_iter((0..parts).flat_map(|it| vec![it; it.into()]));
        for printers in [0, 1, 2, 5] {
            let (out, outcome) = print(printers, None);
            assert!(out == text(40) && outcome.is_ok());
            let (out, outcome) = print(printers, Some(20));
            assert!(out == text(20) && outcome.is_err());
        }
    }

    #[test]
    fn a_printer_may_fail_before_it_takes_a_part() {
        assert!(pipe(3, &|_, _| Err(Error::malformed("damaged")), &mut io::sink()).is_err());
    }
}
