//! The tables of attributes and types.
//!
//! An entry can refer to any other, in any order, and a chain of locations is as long as a call
//! stack. So an entry whose children have no ids yet waits under them on an explicit stack, and is
//! read again when their turn is over.

use std::sync::Arc;

use foldhash::HashMap;

use super::call_stacks::cannot_pass_through;
use super::directory::{Directory, Slot};
use super::field::Table;
use super::reader::Reader;
use super::{Decoder, Detail, not_in_vhlo};
use crate::base::{Error, Id, Result};
use crate::bytecode::call_stacks::CallStacks;
use crate::bytecode::codes::attr;
use crate::bytecode::layout::{Form, Stored};
use crate::dialect::{Dialect, Scalar};
use crate::ir::{Attr, AttrId, BlobId, ChildMut, Entry, Foreign, Location, Tables, Type, TypeId};
use crate::text;

/// An entry whose children are still indices of the file.
enum Raw {
    Type(Type),
    Attr(Attr),
    /// Parsed from text, so that it has no such children.
    Interned(Entry),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Unread,
    /// On the stack, under its children.
    Waiting,
    Done(Kind),
}

/// What ops need to know of an entry. Having it here saves a lookup in the tables.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    BuiltinString,
    Location,
    Other,
}

/// Reads the entries.
pub(super) struct Entries<'a, 'd> {
    pub(super) decoder: &'d mut Decoder,
    pub(super) directory: Arc<Directory>,
    pub(super) section: Reader<'a>,
    /// By slot.
    pub(super) states: Vec<State>,
    stack: Vec<usize>,
    /// The slots that have been read, unless all will be.
    read: Vec<u32>,
    /// Until its slot is done, an entry has a dummy id.
    pub(super) attrs: Vec<AttrId>,
    pub(super) types: Vec<TypeId>,
    /// The slots whose form is not the usual one.
    forms: HashMap<usize, Form>,
    pub(super) detail: Detail,
    /// The tables before any entry, which hold the names of dialects and ops.
    first_tables: Tables,
}

impl<'a, 'd> Entries<'a, 'd> {
    /// Reads no entry until something refers to it.
    pub(super) fn new(
        decoder: &'d mut Decoder,
        directory: Arc<Directory>,
        section: Reader<'a>,
        detail: Detail,
    ) -> Entries<'a, 'd> {
        let count = directory.slots().len();
        Entries {
            first_tables: decoder.tables.clone(),
            decoder,
            section,
            states: vec![State::Unread; count],
            stack: Vec::new(),
            read: Vec::new(),
            attrs: vec![Id::new(0); directory.attrs],
            types: vec![Id::new(0); count - directory.attrs],
            forms: HashMap::default(),
            directory,
            detail,
        }
    }

    /// The attribute with an index that is in range. If it was passed over, it is read now.
    #[inline]
    pub(super) fn attr_at(&mut self, index: usize) -> Result<AttrId> {
        if CallStacks::position(self.attrs[index]).is_some() {
            // The encoder notices a string that is both a piece and in the tables, but no location.
            if self.states[index] != State::Done(Kind::BuiltinString) {
                return Err(cannot_pass_through());
            }
            self.states[index] = State::Unread;
        }
        self.complete(index).map(|()| self.attrs[index])
    }

    /// The same for a type.
    #[inline]
    pub(super) fn type_at(&mut self, index: usize) -> Result<TypeId> {
        self.complete(self.attrs.len() + index).map(|()| self.types[index])
    }

    /// Hands the tables to the layout, where that is of use.
    pub(super) fn finish(self) {
        fn stored<I: Id>(ids: &[I], slots: &[Slot]) -> Vec<Stored<I>> {
            let stored =
                |(&id, slot): (&I, &Slot)| Stored { id, dialect: slot.dialect, form: Form::Usual };
            ids.iter().zip(slots).map(stored).collect()
        }
        if self.detail != Detail::Everything && !self.decoder.is_later {
            return;
        }
        let (layout, (attrs, types)) =
            (&mut self.decoder.layout, self.directory.slots().split_at(self.attrs.len()));
        (layout.attrs, layout.types) = (stored(&self.attrs, attrs), stored(&self.types, types));
        for (slot, form) in self.forms {
            match slot.checked_sub(attrs.len()) {
                Some(index) => layout.types[index].form = form,
                None => layout.attrs[slot].form = form,
            }
        }
    }

    /// Takes the tables, and leaves those from before any entry was read.
    pub(super) fn start_afresh(&mut self) -> Tables {
        self.read.drain(..).for_each(|slot| self.states[slot as usize] = State::Unread);
        self.decoder.strings.forget();
        std::mem::replace(&mut self.decoder.tables, self.first_tables.clone())
    }

    /// Reads an entry and all that it refers to.
    #[inline]
    pub(super) fn complete(&mut self, first: usize) -> Result<()> {
        if matches!(self.states[first], State::Done(_)) {
            return Ok(());
        }
        self.stack.push(first);
        while let Some(&slot) = self.stack.last() {
            if matches!(self.states[slot], State::Done(_)) || self.try_to_finish(slot)? {
                self.stack.pop();
            }
        }
        Ok(())
    }

    /// Reads an entry, and interns it unless it has children that must go on the stack first.
    fn try_to_finish(&mut self, slot: usize) -> Result<bool> {
        let (mut raw, form) = self.read(slot)?;
        let (height, mut is_cycle) = (self.stack.len(), false);
        self.states[slot] = State::Waiting;
        raw.children_mut(|child| {
            let child_slot = match child {
                ChildMut::Attr(attr) => std::mem::replace(attr, self.attrs[attr.index()]).index(),
                ChildMut::Type(ty) => {
                    self.attrs.len() + std::mem::replace(ty, self.types[ty.index()]).index()
                }
                ChildMut::Str(_) | ChildMut::Blob(_) => return,
            };
            match self.states[child_slot] {
                State::Unread => self.stack.push(child_slot),
                State::Waiting => is_cycle = true,
                State::Done(_) => {}
            }
        });
        match (is_cycle, self.stack.len() == height) {
            (true, _) => Err(self.fault(slot, "refers to itself")),
            (false, true) => self.intern(slot, raw, form).map(|()| true),
            (false, false) => Ok(false),
        }
    }

    #[inline]
    fn read(&mut self, slot: usize) -> Result<(Raw, Form)> {
        let Slot { dialect, is_text, .. } = self.slot(slot);
        if is_text {
            return self.read_text(slot);
        }
        let Some(dialect) = self.directory.known(dialect) else { return self.read_opaque(slot) };
        match self.read_coded(slot, dialect) {
            Ok(Some(decoded)) => Ok(decoded),
            // Only these two dialects promise that their layouts stay.
            Err(error)
                if matches!(dialect, Dialect::Vhlo | Dialect::Builtin)
                    && !self.section.source.lenient =>
            {
                Err(error)
            }
            _ => self.read_opaque(slot),
        }
    }

    /// Gives `None` for an entry that has no row.
    #[inline]
    fn read_coded(&mut self, slot: usize, dialect: Dialect) -> Result<Option<(Raw, Form)>> {
        let mut reader = self.reader(slot);
        let code = reader.varint("the kind of an entry")?;
        let decoded = match slot < self.attrs.len() {
            true => self.attr(&mut reader, dialect, code)?.map(|(it, form)| (Raw::Attr(it), form)),
            false => self.ty(&mut reader, dialect, code)?.map(|it| (Raw::Type(it), Form::Usual)),
        };
        match decoded {
            Some(_) => reader.finish().map(|()| decoded),
            None if dialect == Dialect::Vhlo && !self.decoder.is_later => {
                let part = format!("VHLO code {code}, which {} has,", reader.owner);
                Err(not_in_vhlo(&part).at(self.reader(slot).offset()))
            }
            None => Ok(None),
        }
    }

    #[cold]
    fn read_text(&mut self, slot: usize) -> Result<(Raw, Form)> {
        let mut reader = self.reader(slot);
        let text = reader.source.bytes.share(reader.text("an entry's text")?);
        reader.finish()?;
        let tables = &mut self.decoder.tables;
        let parsed = match slot < self.attrs.len() {
            true => text::parse_attr(tables, &text).map(Entry::Attr),
            false => text::parse_type(tables, &text).map(Entry::Type),
        };
        let parsed = parsed.map_err(|_| tables.blob(text));
        Ok((parsed.map_or_else(|bytes| self.foreign(slot, bytes), Raw::Interned), Form::Text))
    }

    /// Whether an entry that is text spells a location.
    #[cold]
    fn may_hold_range(&self, slot: usize) -> bool {
        memchr::memmem::find(self.reader(slot).rest, b"loc").is_some()
    }

    #[cold]
    fn keep_text(&mut self, slot: usize, entry: Entry) {
        let Reader { rest: [text @ .., 0], source, .. } = self.reader(slot) else { return };
        let text = self.decoder.tables.blob(source.bytes.share(text));
        self.decoder.layout.texts.entry(entry).or_insert(text);
    }

    #[cold]
    fn read_opaque(&mut self, slot: usize) -> Result<(Raw, Form)> {
        let mut reader = self.reader(slot);
        let bytes = reader.bytes("an entry in its dialect's encoding", reader.rest.len())?;
        let bytes = self.decoder.tables.blob(reader.source.bytes.share(bytes));
        self.decoder.layout.has_opaque = true;
        Ok((self.foreign(slot, bytes), Form::Usual))
    }

    fn foreign(&self, slot: usize, bytes: BlobId) -> Raw {
        let Slot { dialect, is_text, .. } = self.slot(slot);
        let dialect = self.decoder.layout.dialects[usize::from(dialect)].name;
        let foreign = Foreign { dialect, bytes, is_text };
        match slot < self.attrs.len() {
            true => Raw::Attr(Attr::Foreign(foreign)),
            false => Raw::Type(Type::Foreign(foreign)),
        }
    }

    #[inline]
    fn intern(&mut self, slot: usize, raw: Raw, form: Form) -> Result<()> {
        let vhlo = self.directory.known(self.slot(slot).dialect) == Some(Dialect::Vhlo);
        // A type differs from its raised twin only in a flag, so the twin is made at once if wanted.
        let stays_vhlo = vhlo && self.detail.is_thorough();
        let narrows = self.detail == Detail::Conversion { narrows: true };
        let entry = match raw {
            Raw::Interned(_) if narrows && self.may_hold_range(slot) => {
                return Err(cannot_pass_through());
            }
            Raw::Interned(entry) => entry,
            Raw::Type(ty @ Type::Foreign(_)) => self.decoder.tables.ty(ty).into(),
            Raw::Type(ty @ Type::Buffer { .. }) => self.decoder.tables.type_in(vhlo, ty).into(),
            Raw::Type(ty) => self.decoder.tables.type_in(stays_vhlo, ty).into(),
            Raw::Attr(attr @ Attr::Foreign(_)) => self.decoder.tables.attr(attr).into(),
            Raw::Attr(attr @ Attr::Type(_)) => self.decoder.tables.attr_in(stays_vhlo, attr).into(),
            Raw::Attr(mut attr) => {
                self.check(&mut attr, vhlo).map_err(|problem| self.fault(slot, problem))?;
                match attr {
                    Attr::Location(location) => self.intern_location(location, narrows),
                    attr => self.decoder.tables.attr_in(vhlo, attr),
                }
                .into()
            }
        };
        if form == Form::Text {
            self.keep_text(slot, entry);
        }
        if !self.detail.is_thorough() {
            self.read.push(slot as u32);
        }
        if form != Form::Usual {
            self.forms.insert(slot, form);
        }
        let tables = &self.decoder.tables;
        self.states[slot] = State::Done(match entry {
            Entry::Attr(id) => {
                self.attrs[slot] = id;
                match tables[id] {
                    Attr::String(_) if !tables.is_vhlo(id) => Kind::BuiltinString,
                    _ if self.is_location(id) => Kind::Location,
                    _ => Kind::Other,
                }
            }
            Entry::Type(id) => {
                self.types[slot - self.attrs.len()] = id;
                Kind::Other
            }
        });
        self.decoder.tables.check_limits().map_err(|error| {
            error.at(self.reader(slot).offset()).with_help("no real program comes near this limit")
        })
    }

    /// Hashes as few locations as it can. Only a range can be in a file twice, and then also all
    /// that holds it, which comes later.
    #[inline]
    fn intern_location(&mut self, mut location: Location, narrows: bool) -> AttrId {
        let Decoder { tables, layout, .. } = self.decoder;
        if narrows {
            location.narrow();
        }
        // To MLIR, a range without any number equals no other.
        let is_unique = matches!(location, Location::Range { stored: 0, .. });
        if is_unique || self.section.source.keeps_repeats && location != Location::Unknown {
            return tables.location_apart(location);
        }
        // MLIR writes a range of no width as two numbers, and reads those as a point.
        if matches!(location, Location::Range { stored: 2, .. }) {
            location.narrow();
            layout.repeats_locations = true;
        }
        if narrows || layout.repeats_locations {
            return tables.location(location);
        }
        let is_range = matches!(location, Location::Range { .. });
        let (known, id) = (tables.attr_ids().len(), tables.distinct_location(location));
        layout.repeats_locations = is_range && id.index() < known;
        id
    }

    /// Whether an attribute can be a location. A later MLIR may have new kinds of those.
    #[inline]
    pub(super) fn is_location(&self, id: AttrId) -> bool {
        let tables = &self.decoder.tables;
        match tables[id] {
            Attr::Location(_) => true,
            Attr::Foreign(foreign) if self.decoder.is_later => {
                Dialect::find(&tables[foreign.dialect]) == Some(Dialect::Builtin)
                    && foreign.code(tables).is_some_and(|(code, _)| u64::from(code) > attr::LAST)
            }
            _ => false,
        }
    }

    #[inline]
    pub(super) fn slot(&self, slot: usize) -> Slot {
        self.directory.slots()[slot]
    }

    #[inline]
    pub(super) fn reader(&self, slot: usize) -> Reader<'a> {
        let bytes = &self.section.rest[self.directory.span(slot)];
        self.section.source.reader(bytes, self.directory.owner(slot))
    }

    #[cold]
    fn fault(&self, slot: usize, problem: &str) -> Error {
        let reader = self.reader(slot);
        Error::malformed(format!("{} {problem}", reader.owner)).at(reader.offset())
    }

    /// A reference to an attribute, which stays an index of the file for now.
    #[inline(always)]
    pub(super) fn attr_ref(&self, reader: &mut Reader<'_>, what: &'static str) -> Result<AttrId> {
        reader.index(what, Table::Attrs, self.attrs.len()).map(AttrId::new)
    }

    pub(super) fn optional_attr_ref(
        &self,
        reader: &mut Reader<'_>,
        what: &'static str,
    ) -> Result<Option<AttrId>> {
        Ok(reader.optional_index(what, Table::Attrs, self.attrs.len())?.map(AttrId::new))
    }

    #[inline]
    pub(super) fn type_ref(&self, reader: &mut Reader<'_>, what: &'static str) -> Result<TypeId> {
        reader.index(what, Table::Types, self.types.len()).map(TypeId::new)
    }

    /// What a [`type_ref`](Entries::type_ref) refers to, if that is a scalar. The size of a number
    /// depends on it, so it cannot wait for its turn.
    pub(super) fn scalar_at(&mut self, raw: TypeId) -> Option<Scalar> {
        const LONGEST_SCALAR: usize = 32;
        let slot = self.attrs.len() + raw.index();
        if matches!(self.states[slot], State::Done(_)) {
            return self.decoder.tables.as_scalar(self.types[raw.index()]);
        }
        match (self.reader(slot).rest.len() <= LONGEST_SCALAR).then(|| self.read(slot))?.ok()?.0 {
            Raw::Type(Type::Scalar(scalar)) => Some(scalar),
            Raw::Interned(Entry::Type(ty)) => self.decoder.tables.as_scalar(ty),
            _ => None,
        }
    }
}

impl Raw {
    #[inline]
    fn children_mut(&mut self, visit: impl FnMut(ChildMut<'_>)) {
        match self {
            Raw::Type(ty) => ty.children_mut(visit),
            Raw::Attr(attr) => attr.children_mut(visit),
            Raw::Interned(_) => {}
        }
    }
}
