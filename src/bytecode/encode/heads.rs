//! How each head is stored: which properties go into a record, and which into the dictionary.

use foldhash::HashMap;

use super::Keep;
use crate::base::{Error, IdVec, Result};
use crate::bytecode::codes::since;
use crate::bytecode::{Header, Layout, record};
use crate::dialect::OpName;
use crate::ir::{
    AttrId, BlobId, Body, Elements, ForeignOp, ForeignProperties, Head, HeadId, Name, OpId, Tables,
};

/// The plan of each head that an op has.
pub(super) struct Plans {
    /// In the order of their first ops.
    pub(super) all: Vec<Plan>,
    positions: IdVec<HeadId, u32>,
}

impl Plans {
    /// The position of a head's plan in `all`.
    #[inline]
    pub(super) fn position(&self, head: HeadId) -> usize {
        self.positions[head] as usize
    }
}

const UNPLANNED: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(super) struct Plan {
    /// For a foreign op, the name is given without its properties.
    pub(super) name: Name,
    pub(super) dictionary: Option<AttrId>,
    pub(super) record: Option<Record>,
}

#[derive(Clone, Debug)]
pub(super) enum Record {
    /// Each value, and whether its field is optional. Then the numbers of packed segment sizes.
    Fields(Vec<(Option<AttrId>, bool)>, Vec<u64>),
    /// The one attribute that a writer stores for an op that it does not know.
    Unregistered(AttrId),
    Opaque(BlobId),
}

impl Plan {
    /// The attributes that an op with this head refers to, in the order in which they are counted.
    pub(super) fn attrs(&self) -> impl Iterator<Item = AttrId> {
        let (fields, whole) = match &self.record {
            Some(Record::Fields(fields, _)) => (&fields[..], None),
            Some(Record::Unregistered(attr)) => (&[][..], Some(*attr)),
            _ => (&[][..], None),
        };
        self.dictionary.into_iter().chain(fields.iter().filter_map(|field| field.0)).chain(whole)
    }
}

/// A failure comes with the first op that has the head.
pub(super) fn plan(
    tables: &mut Tables,
    body: &Body,
    header: &Header,
    layout: &Layout,
    keep: Keep,
) -> Result<Plans, (OpId, Error)> {
    // An unversioned op keeps the record layout that its reader is known to understand.
    let kept =
        layout.op_names.iter().filter_map(|stored| match (stored.name, stored.generation?) {
            (Name::Known(name), generation) if keep == Keep::Everything => Some((name, generation)),
            (Name::Known(name), generation @ 1..) if name.revision.is_none() => {
                Some((name, generation))
            }
            _ => None,
        });
    let kept: HashMap<OpName, u8> = kept.collect();
    let has_records = header.bytecode_version >= since::PROPERTIES;

    let positions = IdVec::filled(UNPLANNED, tables.head_ids().len());
    let mut plans = Plans { all: Vec::new(), positions };
    for op in body.ops.ids() {
        let id = body[op].head;
        if plans.positions[id] != UNPLANNED {
            continue;
        }
        let head = tables[id].clone();
        let plan = match head.name {
            Name::Known(name) => {
                let generation =
                    kept.get(&name).copied().unwrap_or_else(|| record::usual_generation(name));
                Ok(plan_known(
                    tables,
                    head,
                    name,
                    if has_records { generation } else { 0 },
                    header.bytecode_version >= since::PACKED_SEGMENTS,
                ))
            }
            Name::Foreign(ForeignOp { properties: Some(_), .. }) if !has_records => {
                let name = tables.name_of(&head);
                Err(Error::incompatible(format!(
                    "`{name}` is an unknown op with properties, which need StableHLO 0.15.0"
                )))
            }
            Name::Foreign(op) => Ok(Plan {
                name: Name::Foreign(ForeignOp { properties: None, ..op }),
                dictionary: head.attributes,
                record: op.properties.map(|properties| match properties {
                    ForeignProperties::Attr(attr) => Record::Unregistered(attr),
                    ForeignProperties::List(list) => {
                        let values = tables.as_array(list).unwrap_or_default();
                        Record::Fields(
                            values.iter().map(|&it| (Some(it), false)).collect(),
                            Vec::new(),
                        )
                    }
                    ForeignProperties::Opaque(bytes) => Record::Opaque(bytes),
                }),
            }),
        };
        plans.positions[id] = plans.all.len() as u32;
        plans.all.push(plan.map_err(|error| (op, error))?);
    }
    Ok(plans)
}

fn plan_known(
    tables: &mut Tables,
    mut head: Head,
    name: OpName,
    generation: u8,
    packs: bool,
) -> Plan {
    // A record cannot say that a required field is missing, but the dictionary can.
    let packed = |value: Option<AttrId>| {
        let sizes = Elements::of(tables, value?).filter(|it| it.len == 2)?;
        Some(record::pack([0, 1].map(|index| sizes.bits(index, 0))))
    };
    let whole = record::fields(name, generation).all(|field| match head.values[field.slot] {
        value if packs && field.is_segments => packed(value).is_some(),
        value => field.optional || value.is_some(),
    });
    let (mut fields, mut numbers) = (Vec::new(), Vec::new());
    for field in record::fields(name, if whole { generation } else { 0 }) {
        match head.values[field.slot].take() {
            value if packs && field.is_segments => {
                numbers.extend(packed(value).unwrap_or_default())
            }
            value => fields.push((value, field.optional)),
        }
    }

    let mut dictionary = head.attributes;
    if head.properties().next().is_some() {
        let mut entries = tables.attributes_of(&head).to_vec();
        entries.extend(head.properties().map(|(slot, value)| (tables.string(slot.name), value)));
        dictionary = Some(tables.dictionary(entries));
    }
    Plan {
        name: head.name,
        dictionary,
        record: (!fields.is_empty()).then_some(Record::Fields(fields, numbers)),
    }
}
