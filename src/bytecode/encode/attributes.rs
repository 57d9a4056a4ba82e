//! One attribute, with its code.

use super::Encoder;
use super::writer::Writer;
use crate::base::{Bytes, Output};
use crate::bytecode::codes::attr;
use crate::bytecode::layout::Form;
use crate::dialect::{Dialect, Scalar, Wire};
use crate::ir::{Attr, AttrId, Elements, Location, Param, Position, Record, Tables, TypeId};

/// The dialect of an unversioned attribute that has a row, and its code if it has one. A record's
/// code is that of its first generation.
#[inline]
pub(super) fn code(attr: &Attr) -> (Dialect, Option<u64>) {
    let code = match attr {
        Attr::Unit => attr::UNIT,
        Attr::Integer { .. } => attr::INTEGER,
        Attr::Float { .. } => attr::FLOAT,
        Attr::String(_) => attr::STRING,
        Attr::TypedString(..) => attr::TYPED_STRING,
        Attr::Symbol { nested, .. } if nested.is_empty() => attr::FLAT_SYMBOL,
        Attr::Symbol { .. } => attr::SYMBOL,
        Attr::Type(_) => attr::TYPE,
        Attr::Array(_) => attr::ARRAY,
        Attr::Dictionary(_) => attr::DICTIONARY,
        Attr::Dense { .. } => attr::DENSE,
        Attr::DenseArray { .. } => attr::DENSE_ARRAY,
        Attr::DenseResource { .. } => attr::DENSE_RESOURCE,
        Attr::IdentityMap(_) => attr::AFFINE_MAP,
        Attr::Location(Location::Unknown) => attr::UNKNOWN_LOCATION,
        Attr::Location(Location::Point { .. }) => attr::POINT,
        Attr::Location(Location::Range { .. }) => attr::RANGE,
        Attr::Location(Location::Name { .. }) => attr::NAME,
        Attr::Location(Location::CallSite { .. }) => attr::CALL_SITE,
        Attr::Location(Location::Fused { metadata: None, .. }) => attr::FUSED,
        Attr::Location(Location::Fused { .. }) => attr::FUSED_WITH_METADATA,
        Attr::Enum(kind, _) => return (kind.def().dialect, kind.def().code),
        Attr::Record(record) => {
            return (record.kind.def().dialect, record.kind.def().codes.first().copied());
        }
        Attr::Bool(_) | Attr::Foreign(_) => return (Dialect::Builtin, None),
    };
    (Dialect::Builtin, Some(code))
}

impl Encoder<'_> {
    #[inline]
    pub(super) fn attr(&mut self, attr: &Attr, vhlo: bool, form: Form, output: &mut Output) {
        let out = output.tail();
        let generation = match (attr, form) {
            (_, Form::Generation(generation)) => generation,
            (Attr::Record(record), _) => usual_generation(self.tables, record),
            _ => 1,
        };
        let code = match attr {
            _ if vhlo => attr.twin().map(|twin| twin.code),
            Attr::Record(record) => Some(record.kind.def().codes[usize::from(generation) - 1]),
            _ => code(attr).1,
        };
        out.varint(code.expect("an attribute without a code is written as text"));
        match attr {
            Attr::Unit | Attr::Foreign(_) => {}
            Attr::Bool(value) => out.varint((*value).into()),
            Attr::Integer { ty, bits } | Attr::Float { ty, bits } => {
                self.type_ref(out, *ty);
                match self.tables.as_scalar(*ty).and_then(Scalar::width) {
                    Some(..=8) => out.push(*bits as u8),
                    _ => out.signed(*bits as i64),
                }
            }
            Attr::String(string) => out.varint(self.strings.index(*string)),
            Attr::TypedString(string, ty) => {
                out.varint(self.strings.index(*string));
                self.type_ref(out, *ty);
            }
            Attr::Symbol { root, nested } => {
                self.attr_ref(out, *root);
                if !nested.is_empty() {
                    self.attrs(out, nested);
                }
            }
            Attr::Type(ty) => self.type_ref(out, *ty),
            Attr::Array(items) => self.attrs(out, items),
            Attr::Dictionary(entries) => out.list(entries, |out, &(key, value)| {
                self.attr_ref(out, key);
                self.attr_ref(out, value);
            }),
            Attr::Dense { ty, data } => {
                self.type_ref(out, *ty);
                if !vhlo && !self.as_read && is_one_true(self.tables, *ty, &self.tables[*data]) {
                    // MLIR's own writer takes this for a splat, where VHLO's packs its one bit.
                    out.size(1);
                    return out.push(0xFF);
                }
                self.blob(*data, output);
            }
            Attr::DenseArray { element, data } => {
                let width = self.tables.as_scalar(*element).and_then(Scalar::width).unwrap_or(8);
                self.type_ref(out, *element);
                out.size(self.tables[*data].len() / width.div_ceil(8).max(1) as usize);
                self.blob(*data, output);
            }
            Attr::DenseResource { ty, key } => {
                self.type_ref(out, *ty);
                out.size(self.numbering.resource_indices[key]);
            }
            Attr::IdentityMap(dimensions) => out.varint(u64::from(*dimensions) << 2),
            Attr::Location(location) => self.location(location, out),
            Attr::Enum(_, value) => out.varint((*value).into()),
            Attr::Record(record) => {
                let params = record.kind.def().params.iter().zip(&record.params);
                for (def, param) in params.filter(|(def, _)| def.since <= generation) {
                    self.param(param, def.wire_in(vhlo), out);
                }
            }
        }
    }

    fn attrs(&self, out: &mut Vec<u8>, attrs: &[AttrId]) {
        out.list(attrs, |out, &attr| self.attr_ref(out, attr));
    }

    #[inline]
    fn location(&self, location: &Location, out: &mut Vec<u8>) {
        match *location {
            Location::Unknown => {}
            Location::Point { file, at: Position { line, column } } => {
                self.attr_ref(out, file);
                out.varint(line.into());
                out.varint(column.into());
            }
            Location::Range { file, start, end, stored } => {
                let stored = if self.as_read { stored } else { fewest_numbers(start, end) };
                self.attr_ref(out, file);
                out.varint(stored.into());
                let numbers = [(1, start.line), (2, start.column), (4, end.line), (3, end.column)];
                numbers
                    .iter()
                    .filter(|(from, _)| stored >= *from)
                    .for_each(|(_, n)| out.varint((*n).into()));
            }
            Location::Name { name: first, child: second }
            | Location::CallSite { callee: first, caller: second } => {
                self.attr_ref(out, first);
                self.attr_ref(out, second);
            }
            Location::Fused { ref locations, metadata } => {
                self.attrs(out, locations);
                metadata.iter().for_each(|&metadata| self.attr_ref(out, metadata));
            }
        }
    }

    fn param(&mut self, param: &Param, wire: Wire, out: &mut Vec<u8>) {
        let present = *param != Param::Absent;
        match wire {
            Wire::OptionalInt => return out.optional(present.then(|| param.int() as u64)),
            Wire::OptionalAttr => {
                return self.optional_attr_ref(out, param.attrs().first().copied());
            }
            Wire::AttrAfterVarint => out.varint(present.into()),
            Wire::AttrAfterByte | Wire::IntAfterByte => out.push(present.into()),
            _ => {}
        }
        match param {
            Param::Absent => {}
            Param::Bool(value) => out.push((*value).into()),
            Param::Int(value) => out.signed(*value),
            Param::Ints(values) => out.list(values, |out, &value| out.signed(value)),
            Param::F64(bits) => out.signed(*bits as i64),
            Param::Str(string) => out.varint(self.strings.index(*string)),
            Param::Type(ty) => self.type_ref(out, *ty),
            Param::Attr(attr) => self.attr_ref(out, *attr),
            Param::Attrs(attrs) => self.attrs(out, attrs),
        }
    }
}

fn is_one_true(tables: &Tables, ty: TypeId, data: &Bytes) -> bool {
    let is_one_bool =
        |it: Elements<'_>| (it.scalar, it.complex, it.len) == (Scalar::BOOL, false, 1);
    data[..] == [1] && Elements::new(tables, ty, data).is_some_and(is_one_bool)
}

/// The oldest code that can hold the record, so that most readers can read it, in the newest
/// layout that has this code.
fn usual_generation(tables: &Tables, record: &Record) -> u8 {
    let def = record.kind.def();
    let own = def.params.iter().zip(&record.params);
    let own = own
        .filter(|(def, param)| **param != Param::default_for(def.wire))
        .map(|(def, _)| def.since);
    let children = record.params.iter().flat_map(Param::attrs).map(|&child| match &tables[child] {
        Attr::Record(child) if def.codes.len() > 1 => usual_generation(tables, child),
        _ => 1,
    });
    let needed = usize::from(own.chain(children).max().unwrap_or(1)).min(def.codes.len());
    def.codes
        .iter()
        .rposition(|code| *code == def.codes[needed - 1])
        .map_or(1, |index| index as u8 + 1)
}

/// How many numbers a range needs. MLIR also writes `1:0 to :5` with one, which loses its end.
fn fewest_numbers(start: Position, end: Position) -> u8 {
    match start {
        _ if end.line != start.line => 4,
        _ if end.column != start.column => 3,
        Position { line: 0, column: 0 } => 0,
        Position { column: 0, .. } => 1,
        _ => 2,
    }
}
