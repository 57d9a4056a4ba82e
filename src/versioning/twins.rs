//! Types and attributes from VHLO to their unversioned twins, and back.

use super::dictionaries::to_dictionary;
use crate::base::{Error, Memo, Result};
use crate::dialect::{Dialect, EnumKind, RecordKind, Scalar, Wire, complex_since};
use crate::ir::{
    Attr, AttrId, Child, ChildMut, Elements, Entry, Param, Record, Tables, Type, TypeId,
};
use crate::text;

/// Remembers each entry that it has raised.
#[derive(Default)]
pub(super) struct Raiser {
    types: Memo<TypeId, TypeId>,
    attrs: Memo<AttrId, AttrId>,
    keeps_types: bool,
}

impl Raiser {
    /// Marks the types that have no VHLO part as raised. In a program from text, that is all of them.
    pub(super) fn new(tables: &Tables) -> Raiser {
        let mut raiser = Raiser::default();
        for ty in tables.type_ids() {
            if raiser.is_raised(tables, ty) {
                raiser.types.set(ty, ty);
            }
        }
        raiser
    }

    /// Leaves types as they are, for attributes that will be lowered again at once.
    pub(super) fn keeping_types() -> Raiser {
        Raiser { keeps_types: true, ..Raiser::default() }
    }

    #[inline]
    pub(super) fn ty(&mut self, tables: &mut Tables, id: TypeId) -> TypeId {
        self.types.get(id).unwrap_or_else(|| self.new_type(tables, id))
    }

    fn new_type(&mut self, tables: &mut Tables, id: TypeId) -> TypeId {
        let mut ty = tables[id].clone();
        ty.children_mut(|child| self.child(tables, child));
        let raised = match ty {
            Type::Buffer { shape, element, layout: None } => tables.memref(shape, element),
            ty => tables.ty(ty),
        };
        self.types.set(id, raised)
    }

    pub(super) fn attr(&mut self, tables: &mut Tables, id: AttrId) -> AttrId {
        if let Some(raised) = self.attrs.get(id) {
            return raised;
        }
        match tables[id] {
            Attr::Location(_) => return id,
            Attr::Type(_) if self.keeps_types => return id,
            Attr::Type(ty) if !tables.is_vhlo(id) && self.types.get(ty) == Some(ty) => return id,
            _ => {}
        }
        let mut attr = tables[id].clone();
        attr.children_mut(|child| self.child(tables, child));
        let raised = match attr {
            Attr::Bool(value) => tables.bool(value),
            Attr::Enum(EnumKind::ApiVersion, value) => tables.integer(Scalar::I32, value.into()),
            Attr::Dictionary(entries) => {
                // VHLO does not forbid a repeated key. As in the reference, one of them counts.
                let mut seen = foldhash::HashSet::default();
                tables
                    .dictionary(entries.into_iter().filter(|entry| seen.insert(entry.0)).collect())
            }
            Attr::Dense { ty, data } => {
                let canonical = Elements::new(tables, ty, &tables[data]).map(|all| all.canonical());
                let data = canonical.map_or(data, |bytes| tables.blob(bytes));
                tables.attr(Attr::Dense { ty, data })
            }
            Attr::Record(record) if tables.is_vhlo(id) => raise_record(tables, record),
            attr if !tables.is_vhlo(id) && attr == tables[id] => id,
            attr => tables.attr(attr),
        };
        self.attrs.set(id, raised)
    }

    /// Whether a type is known to have no VHLO part.
    fn is_raised(&self, tables: &Tables, ty: TypeId) -> bool {
        let mut raised = !tables.is_vhlo(ty);
        tables[ty].children(|child| {
            raised &= matches!(child, Child::Type(&ty) if self.types.get(ty) == Some(ty));
        });
        raised
    }

    fn child(&mut self, tables: &mut Tables, child: ChildMut<'_>) {
        match child {
            ChildMut::Type(_) if self.keeps_types => {}
            ChildMut::Type(ty) => *ty = self.ty(tables, *ty),
            ChildMut::Attr(attr) => *attr = self.attr(tables, *attr),
            ChildMut::Str(_) | ChildMut::Blob(_) => {}
        }
    }
}

/// VHLO wraps a record's strings and lists in attributes of their own.
fn raise_record(tables: &mut Tables, mut record: Box<Record>) -> AttrId {
    for (def, param) in record.kind.def().params.iter().zip(&mut record.params) {
        let Param::Attr(wrapped) = *param else { continue };
        *param = match (def.wire, &tables[wrapped]) {
            (Wire::Str, Attr::String(string)) => Param::Str(*string),
            (Wire::Str, _) => Param::Str(tables.str(text::attr_text(tables, wrapped))),
            (Wire::Attrs, Attr::Array(items)) => Param::Attrs(items.clone()),
            (Wire::Attrs, _) => Param::Attrs([wrapped].into()),
            (_, Attr::String(_)) if record.kind == RecordKind::ReplicaGroupMeshAxes => {
                Param::Attr(tables.attr(Attr::Symbol { root: wrapped, nested: [].into() }))
            }
            _ => continue,
        };
    }
    tables.attr(Attr::Record(record))
}

/// Remembers each entry that it has lowered. What belongs to another dialect stays as it is.
#[derive(Default)]
pub(super) struct Lowerer {
    types: Memo<TypeId, TypeId>,
    attrs: Memo<AttrId, AttrId>,
}

impl Lowerer {
    #[inline]
    pub(super) fn ty(&mut self, tables: &mut Tables, id: TypeId) -> Result<TypeId> {
        self.types.get(id).map_or_else(|| self.new_type(tables, id), Ok)
    }

    fn new_type(&mut self, tables: &mut Tables, id: TypeId) -> Result<TypeId> {
        if tables.is_vhlo(id) {
            return Ok(id);
        }
        let mut ty = tables[id].clone();
        match &mut ty {
            Type::Foreign(foreign) if Dialect::find(&tables[foreign.dialect]).is_none() => {
                return Ok(id);
            }
            Type::Buffer { layout: Some(layout), .. }
                if !matches!(tables[*layout], Attr::IdentityMap(_)) =>
            {
                return Err(no_twin(tables, id.into()));
            }
            Type::Buffer { layout, .. } => *layout = None,
            Type::Complex(part) if tables.as_scalar(*part).and_then(complex_since).is_none() => {
                return Err(no_twin(tables, id.into()));
            }
            ty if ty.twin().is_none() => return Err(no_twin(tables, id.into())),
            _ => {}
        }
        let mut outcome = Ok(());
        ty.children_mut(|child| self.child(tables, child, &mut outcome));
        let lowered = outcome.map(|()| tables.type_in(true, ty))?;
        Ok(self.types.set(id, lowered))
    }

    pub(super) fn attr(&mut self, tables: &mut Tables, id: AttrId) -> Result<AttrId> {
        if let Some(lowered) = self.attrs.get(id) {
            return Ok(lowered);
        }
        let is_lowered =
            matches!(tables[id], Attr::Type(ty) if tables.is_vhlo(id) && tables.is_vhlo(ty));
        if is_lowered || stays_unversioned(tables, id) {
            return Ok(id);
        }
        let mut attr = match tables[id].clone() {
            Attr::Integer { ty, bits } if tables.as_scalar(ty) == Some(Scalar::BOOL) => {
                Attr::Bool(bits != 0)
            }
            Attr::Symbol { root, .. } => tables[root].clone(),
            Attr::DenseArray { element, data } => {
                let len = Elements::of(tables, id).map_or(0, |elements| elements.len);
                let ty = tables.tensor(&[len as i64], element);
                let dense = tables.dense(ty, tables[data].clone());
                tables[dense].clone()
            }
            // VHLO packs booleans afresh, which leaves nothing of a splat that has no elements.
            Attr::Dense { ty, .. } if Elements::of(tables, id).is_some_and(has_no_booleans) => {
                Attr::Dense { ty, data: tables.blob(Vec::new()) }
            }
            Attr::Record(record) if record.kind.def().as_dictionary => {
                let dictionary = to_dictionary(tables, &record);
                tables[dictionary].clone()
            }
            Attr::Record(record) => Attr::Record(wrap_params(tables, record)),
            attr => attr,
        };
        if attr.twin().is_none() {
            return Err(no_twin(tables, id.into()));
        }
        let mut outcome = Ok(());
        attr.children_mut(|child| self.child(tables, child, &mut outcome));
        let lowered = outcome.map(|()| tables.attr_in(true, attr))?;
        Ok(self.attrs.set(id, lowered))
    }

    /// The type that each lowered one came from.
    pub(super) fn origins(&self, tables: &Tables) -> foldhash::HashMap<TypeId, TypeId> {
        tables.type_ids().iter().filter_map(|ty| Some((self.types.get(ty)?, ty))).collect()
    }

    fn child(&mut self, tables: &mut Tables, child: ChildMut<'_>, outcome: &mut Result<()>) {
        *outcome = match child {
            _ if outcome.is_err() => return,
            ChildMut::Type(ty) => self.ty(tables, *ty).map(|lowered| *ty = lowered),
            ChildMut::Attr(attr) => self.attr(tables, *attr).map(|lowered| *attr = lowered),
            ChildMut::Str(_) | ChildMut::Blob(_) => return,
        };
    }
}

/// Whether VHLO has no form for an attribute, so that an op carries it as another dialect's.
pub(super) fn stays_unversioned(tables: &Tables, attr: AttrId) -> bool {
    match &tables[attr] {
        Attr::Unit
        | Attr::DenseResource { .. }
        | Attr::IdentityMap(_)
        | Attr::Location(_)
        | Attr::Foreign(_) => true,
        Attr::Symbol { nested, .. } => !nested.is_empty(),
        Attr::DenseArray { element, .. } => {
            !matches!(tables.as_scalar(*element), Some(Scalar::I64 | Scalar::BOOL))
        }
        Attr::Enum(kind, _) => kind.def().twin.is_none(),
        Attr::Record(record) => record.kind.def().dialect != Dialect::Stablehlo,
        _ => false,
    }
}

fn has_no_booleans(elements: Elements<'_>) -> bool {
    elements.len == 0 && elements.scalar == Scalar::BOOL && !elements.complex
}

fn wrap_params(tables: &mut Tables, mut record: Box<Record>) -> Box<Record> {
    for (def, param) in record.kind.def().params.iter().zip(&mut record.params) {
        *param = match (def.vhlo_wire, &*param) {
            (Wire::Attr, Param::Str(string)) => Param::Attr(tables.attr(Attr::String(*string))),
            (Wire::Attr, Param::Attrs(items)) => {
                Param::Attr(tables.attr(Attr::Array(items.clone())))
            }
            _ => continue,
        };
    }
    record
}

#[cold]
fn no_twin(tables: &Tables, entry: Entry) -> Error {
    Error::invalid(format!("a portable artifact cannot hold {}", describe(tables, entry)))
}

/// An entry for a message, cut short if it is long.
pub(super) fn describe(tables: &Tables, entry: Entry) -> String {
    let (noun, text) = match entry {
        Entry::Type(ty) => match tables[ty] {
            Type::Scalar(scalar) => ("type", scalar.to_string()),
            _ => ("type", text::type_text(tables, ty)),
        },
        Entry::Attr(attr) => ("attribute", text::attr_text(tables, attr)),
    };
    format!("the {noun} `{}`", crate::base::words::cut(text.as_bytes(), 80))
}
