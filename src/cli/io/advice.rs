//! What to do next, for the errors that do not say so themselves.

use std::io;
use std::path::Path;

use super::place::is_text;
use crate::base::{Error, ErrorKind};

/// The error's own help, or that of one of its faults, or else what holds for all of its kind.
pub(crate) fn next_step(error: &Error) -> &str {
    let all = || [error].into_iter().chain(error.related());
    if let Some(help) = all().find_map(Error::help) {
        return help;
    }
    let in_text = all().filter_map(Error::input).any(|input| is_text(input));
    match error.kind() {
        ErrorKind::Malformed if in_text => {
            "mend the text; `vhlo dump` prints any module in the syntax that is read"
        }
        ErrorKind::Malformed => "get the file again, or export the program anew",
        ErrorKind::Unsupported => {
            "simplify the program or try a newer vhlo; docs/limits.md lists the limits"
        }
        ErrorKind::Invalid if in_text => {
            "mend the text; the StableHLO specification gives each op's constraints"
        }
        ErrorKind::Invalid => {
            "export the program anew, or mend the text from `vhlo dump` and assemble that"
        }
        ErrorKind::Incompatible => "choose another target; `vhlo compat` shows where it works",
        ErrorKind::Usage => "`vhlo help COMMAND` describes the arguments",
        ErrorKind::Io => "check the file and the device that it is on",
    }
}

/// An error from the operating system, with what was being done to which file.
pub(crate) fn failed(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Error + use<> {
    use io::ErrorKind::*;
    let subject = format!("cannot {action} {}", path.display());
    move |cause| {
        let error = Error::io(format!("{subject}: {cause}"));
        let help = match cause.kind() {
            NotFound if action == "write" => "check the path, and make its folder first",
            NotFound | NotADirectory | InvalidFilename => "check the path",
            IsADirectory => "name a file, not a folder",
            AlreadyExists => "remove what is there, or choose another name",
            PermissionDenied | ReadOnlyFilesystem => {
                "check the permissions, or choose another place"
            }
            StorageFull | QuotaExceeded | FileTooLarge => {
                "free some space, or choose another place"
            }
            _ => return error,
        };
        error.with_help(help)
    }
}
