//! The one line of source that a message gives for a location.

use std::fmt;

use super::{AttrId, Location, Position, Tables};

/// The line of source that an op came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SourceLine<'a> {
    pub(crate) file: &'a [u8],
    pub(crate) at: Position,
}

impl Tables {
    /// The innermost file and line in a location.
    pub(crate) fn source_line(&self, location: AttrId) -> Option<SourceLine<'_>> {
        // Real locations reach a file within a few steps; the bound is for hostile ones.
        const STEPS: usize = 1024;
        let mut pending = vec![location];
        for _ in 0..STEPS {
            match self.as_location(pending.pop()?)? {
                Location::Unknown => {}
                Location::Point { file, at } | Location::Range { file, start: at, .. } => {
                    return Some(SourceLine { file: self.as_str(*file)?, at: *at });
                }
                Location::Name { child, .. } => pending.push(*child),
                Location::CallSite { callee, caller } => pending.extend([caller, callee]),
                Location::Fused { locations, .. } => {
                    let room = STEPS.saturating_sub(pending.len());
                    pending.extend(locations.iter().take(room).rev());
                }
            }
        }
        None
    }
}

impl<'a> SourceLine<'a> {
    /// The file without its folders.
    pub(crate) fn file_name(&self) -> &'a [u8] {
        self.file.rsplit(|byte| b"/\\".contains(byte)).next().unwrap_or_default()
    }
}

impl fmt::Display for SourceLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", String::from_utf8_lossy(self.file), self.at.line)
    }
}
