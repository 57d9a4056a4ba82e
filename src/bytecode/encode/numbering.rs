//! Which index each dialect, op name, attribute, type and resource gets.
//!
//! The order is the reference's (`IRNumberingState`): what is used most comes first, so that its
//! index is short, and neighbours are grouped by dialect.

use std::ops::IndexMut;

use foldhash::HashMap;

use super::heads::{Plan, Plans, Record};
use super::order::sort;
use super::{Keep, attributes, resources, types};
use crate::base::{Id, IdVec};
use crate::bytecode::Layout;
use crate::bytecode::call_stacks::{AttrNumbers, CallStacks, Piece};
use crate::bytecode::codes::{attr, ty};
use crate::bytecode::layout::{Form, Stored, StoredDialect, StoredOpName};
use crate::dialect::{Dialect, OpName};
use crate::ir::{
    Attr, AttrId, BlobId, Body, Entry, Foreign, Location, Name, OpId, ResourceGroup, StrId, Tables,
    TypeId,
};
use crate::text;

#[derive(Default)]
pub(super) struct Numbering {
    /// The tables to write. The strings are only those that keep their index.
    pub(super) layout: Layout,
    /// The string of each op name in the layout.
    pub(super) op_name_strings: Vec<StrId>,
    /// External groups first.
    pub(super) resources: Vec<ResourceGroup>,
    pub(super) attr_indices: AttrNumbers,
    pub(super) type_indices: IdVec<TypeId, u32>,
    /// By dialect and name, and the flag that tells a reader how to take the records.
    name_indices: HashMap<((StrId, StrId), bool), u32>,
    pub(super) dialect_indices: HashMap<StrId, u16>,
    pub(super) resource_indices: HashMap<StrId, usize>,
    /// The position in `layout.op_names` of each plan's name.
    pub(super) plan_names: Vec<u32>,
}

/// Counts the references to each entry and name, and lists them in the order of their first use.
struct Counter<'a> {
    tables: &'a mut Tables,
    plans: &'a Plans,
    old: &'a Layout,
    for_old_readers: bool,
    /// Until the end, its attribute and type "indices" are counts.
    numbering: Numbering,
    name_counts: Vec<u32>,
    plan_counts: Vec<u32>,
    /// The pieces of call stacks that share the entry of an equal attribute.
    twins: HashMap<AttrId, AttrId>,
    /// The strings of each name so far, which are slow to look up.
    name_strings: HashMap<OpName, (StrId, StrId)>,
    known_dialects: [Option<u16>; Dialect::ALL.len()],
    resource_keys: Vec<StrId>,
    pending: Vec<Entry>,
}

impl Numbering {
    pub(super) fn new(
        tables: &mut Tables,
        body: &Body,
        resources: &[ResourceGroup],
        plans: &Plans,
        old: &Layout,
        keep: Keep,
    ) -> Numbering {
        let numbering = Numbering {
            attr_indices: AttrNumbers::zeros(tables, &old.call_stacks),
            type_indices: IdVec::filled(0, tables.type_ids().len()),
            plan_names: vec![0; plans.all.len()],
            ..Numbering::default()
        };
        let mut counter = Counter {
            tables,
            plans,
            old,
            for_old_readers: keep == Keep::MeaningForOldReaders,
            numbering,
            name_counts: Vec::new(),
            plan_counts: vec![0; plans.all.len()],
            twins: HashMap::default(),
            name_strings: HashMap::default(),
            known_dialects: Default::default(),
            resource_keys: Vec::new(),
            pending: Vec::new(),
        };
        counter.numbering.layout.attrs.reserve(counter.numbering.attr_indices.len());
        let keeps_indices = keep == Keep::Everything || old.has_opaque;
        if keeps_indices {
            counter.keep_indices(keep == Keep::Everything);
        }
        counter.walk(body);
        counter.count_repeated_heads();
        counter.resources(resources, keeps_indices);
        counter.finish(keeps_indices)
    }
}

impl<'a> Counter<'a> {
    /// Starts from the old tables, so that new entries follow them.
    fn keep_indices(&mut self, op_names_too: bool) {
        let (old, numbering) = (self.old, &mut self.numbering);
        numbering.layout.strings.clone_from(&old.strings);
        numbering.layout.dialects.clone_from(&old.dialects);
        numbering.layout.attrs.clone_from(&old.attrs);
        numbering.layout.types.clone_from(&old.types);
        numbering.layout.texts.clone_from(&old.texts);
        numbering.dialect_indices =
            old.dialects.iter().map(|dialect| dialect.name).zip(0..).collect();
        old.attrs.iter().for_each(|stored| numbering.attr_indices[stored.id] = 1);
        old.types.iter().for_each(|stored| numbering.type_indices[stored.id] = 1);
        for &stored in old.op_names.iter().filter(|_| op_names_too) {
            self.add_name(stored);
        }
        // A purge puts edited entries in old places, and what they refer to may have no place yet.
        let coded = old.attrs.iter().filter(|stored| stored.form != Form::Text);
        let mut children = Vec::new();
        for stored in coded.filter(|_| old.has_opaque) {
            self.tables[stored.id].children(|child| children.extend(child.entry()));
            children.drain(..).for_each(|child| self.discover(child));
        }
    }

    /// A region is counted in full before the regions inside it, of which the last comes first.
    fn walk(&mut self, body: &Body) {
        self.op(body, body.root());
        let mut regions: Vec<_> = body[body.root()].regions.iter().collect();
        while let Some(region) = regions.pop() {
            for block in body.regions[region] {
                for (&location, &ty) in
                    body.blocks[block].locations.iter().zip(body.argument_types(block))
                {
                    self.attr(location);
                    self.ty(ty);
                }
                for op in body.ops_in(block) {
                    self.op(body, op);
                    regions.extend(body[op].regions);
                }
            }
        }
    }

    #[inline]
    fn op(&mut self, body: &Body, op: OpId) {
        let position = self.plans.position(body[op].head);
        self.plan_counts[position] += 1;
        let plan = (self.plan_counts[position] == 1).then(|| self.new_plan(position));
        body.result_types(op).iter().for_each(|&ty| self.ty(ty));
        if let Some(plan) = plan {
            plan.attrs().for_each(|attr| self.attr(attr));
        }
        self.attr(body[op].location);
    }

    fn new_plan(&mut self, position: usize) -> &'a Plan {
        let plan = &self.plans.all[position];
        let registered = plan.record.as_ref().map(|it| !matches!(it, Record::Unregistered(_)));
        self.numbering.plan_names[position] = self.name(plan.name, registered);
        plan
    }

    /// The walk counted what a head refers to only for its first op. This adds its other ops.
    fn count_repeated_heads(&mut self) {
        for (position, (plan, &count)) in self.plans.all.iter().zip(&self.plan_counts).enumerate() {
            self.name_counts[self.numbering.plan_names[position] as usize] += count;
            for attr in plan.attrs() {
                let total = &mut self.numbering.attr_indices[attr];
                *total = total.saturating_add(count - 1);
            }
        }
    }

    /// An op without a record can have its name with either flag.
    fn name(&mut self, name: Name, registered: Option<bool>) -> u32 {
        let strings = self.strings_of(name);
        let find = |flag| self.numbering.name_indices.get(&(strings, flag)).copied();
        let known = registered.map_or_else(|| find(true).or_else(|| find(false)), find);
        known.unwrap_or_else(|| {
            let registered = registered.unwrap_or(true);
            let dialect = self.dialect(strings.0);
            self.add_name(StoredOpName { name, dialect, registered, generation: None })
        })
    }

    fn add_name(&mut self, stored: StoredOpName) -> u32 {
        let (strings, index) = (self.strings_of(stored.name), self.name_counts.len() as u32);
        self.numbering.name_indices.entry((strings, stored.registered)).or_insert(index);
        self.numbering.layout.op_names.push(stored);
        self.numbering.op_name_strings.push(strings.1);
        self.name_counts.push(0);
        index
    }

    /// The dialect and the rest of a name.
    fn strings_of(&mut self, name: Name) -> (StrId, StrId) {
        match name {
            Name::Known(op) => *self.name_strings.entry(op).or_insert_with(|| {
                (self.tables.str(op.dialect().name()), self.tables.str(op.short()))
            }),
            Name::Foreign(op) => (op.dialect, op.name),
        }
    }

    fn dialect(&mut self, name: StrId) -> u16 {
        let dialects = &mut self.numbering.layout.dialects;
        *self.numbering.dialect_indices.entry(name).or_insert_with(|| {
            let old = self.old.dialects.iter().find(|dialect| dialect.name == name);
            dialects.push(StoredDialect { name, version: old.and_then(|old| old.version.clone()) });
            (dialects.len() - 1) as u16
        })
    }

    #[inline]
    fn known_dialect(&mut self, dialect: Dialect) -> u16 {
        self.known_dialects[dialect as usize].unwrap_or_else(|| {
            let name = self.tables.str(dialect.name());
            let index = self.dialect(name);
            *self.known_dialects[dialect as usize].insert(index)
        })
    }

    #[inline]
    fn attr(&mut self, attr: AttrId) {
        match &mut self.numbering.attr_indices[attr] {
            0 => self.discover(attr.into()),
            count => *count += 1,
        }
    }

    #[inline]
    fn ty(&mut self, ty: TypeId) {
        match &mut self.numbering.type_indices[ty] {
            0 => self.discover(ty.into()),
            count => *count += 1,
        }
    }

    /// The first reference to an entry counts its children too. Later ones count it alone.
    fn discover(&mut self, entry: Entry) {
        let mut next = Some(entry);
        while let Some(entry) = next.take().or_else(|| self.pending.pop()) {
            let count = match entry {
                Entry::Attr(attr) => &mut self.numbering.attr_indices[attr],
                Entry::Type(ty) => &mut self.numbering.type_indices[ty],
            };
            *count += 1;
            if *count > 1 {
                continue;
            }
            if let Entry::Attr(id) = entry
                && let Some(twin) = self.twin_of(id)
            {
                // Its count stays zero, so that each further reference goes to the twin as well.
                self.numbering.attr_indices[id] = 0;
                next = Some(twin.into());
                continue;
            }
            if let Entry::Attr(id) = entry
                && let Some(children) = call_stack_children(self.tables, &self.old.call_stacks, id)
            {
                let (dialect, form) = (self.known_dialect(Dialect::Builtin), Form::Usual);
                self.numbering.layout.attrs.push(Stored { id, dialect, form });
                next = children[0].map(Entry::Attr);
                self.pending.extend(children[1].map(Entry::Attr));
                continue;
            }
            let (dialect, form) = self.placement(entry);
            match entry {
                Entry::Attr(id) => self.numbering.layout.attrs.push(Stored { id, dialect, form }),
                Entry::Type(id) => self.numbering.layout.types.push(Stored { id, dialect, form }),
            }
            if form != Form::Text {
                let first = self.pending.len();
                self.tables.children(entry, |child| self.pending.extend(child.entry()));
                self.pending[first..].reverse();
            }
        }
    }

    /// A string in a call stack may be in the tables too, as the name of a property is.
    #[inline]
    fn twin_of(&mut self, id: AttrId) -> Option<AttrId> {
        let stacks = &self.old.call_stacks;
        let twin = match stacks.get(id)? {
            Piece::String(start, end) => self.tables.find_string(stacks.string(start, end))?,
            Piece::Repeat(first) => first,
            _ => return None,
        };
        self.twins.insert(id, twin);
        Some(twin)
    }

    /// The dialect that an entry belongs to, and whether it is stored as text.
    #[inline]
    fn placement(&mut self, entry: Entry) -> (u16, Form) {
        let ((dialect, code), first_recent) = match entry {
            _ if self.tables.is_vhlo(entry) => {
                return (self.known_dialect(Dialect::Vhlo), Form::Usual);
            }
            Entry::Attr(id) => {
                let attr = &self.tables[id];
                if let Attr::DenseResource { key, .. } = attr {
                    self.resource_keys.push(*key);
                }
                (attributes::code(attr), attr::AFFINE_MAP)
            }
            Entry::Type(id) => (types::code(&self.tables[id]), ty::FIRST_RECENT),
        };
        if let Some(Foreign { dialect, bytes, is_text }) = self.tables.as_foreign(entry) {
            return (self.dialect(dialect), self.form(entry, is_text.then_some(bytes)));
        }
        let too_recent =
            |code| self.for_old_readers && dialect == Dialect::Builtin && code >= first_recent;
        let text = code.is_none_or(too_recent).then(|| match entry {
            Entry::Attr(attr) => text::attr_text(self.tables, attr),
            Entry::Type(ty) => text::type_text(self.tables, ty),
        });
        let text = text.map(|text| self.tables.blob(text.into_bytes()));
        (self.known_dialect(dialect), self.form(entry, text))
    }

    fn form(&mut self, entry: Entry, text: Option<BlobId>) -> Form {
        self.numbering.layout.texts.extend(text.map(|text| (entry, text)));
        if text.is_some() { Form::Text } else { Form::Usual }
    }

    fn resources(&mut self, groups: &[ResourceGroup], keeps_indices: bool) {
        let builtin = self.tables.str(Dialect::Builtin.name());
        let groups = resources::to_write(groups, builtin, &self.resource_keys, keeps_indices);
        let mut indices = 0..;
        for group in groups.iter().filter(|group| !group.external) {
            self.dialect(group.owner);
            for (resource, index) in group.resources.iter().zip(&mut indices) {
                let known = self.numbering.resource_indices.entry(resource.key).or_insert(index);
                if group.owner == builtin {
                    *known = index;
                }
            }
        }
        self.numbering.resources = groups;
    }

    /// Sorts the tables, and turns counts into indices.
    fn finish(self, keeps_indices: bool) -> Numbering {
        let Counter { mut numbering, name_counts, twins, .. } = self;
        let Numbering { layout, attr_indices, type_indices, op_name_strings, plan_names, .. } =
            &mut numbering;
        if !keeps_indices {
            sort(&mut layout.attrs, |stored| (attr_indices[stored.id], stored.dialect));
            sort(&mut layout.types, |stored| (type_indices[stored.id], stored.dialect));

            let mut order: Vec<usize> = (0..name_counts.len()).collect();
            sort(&mut order, |&old| (name_counts[old], layout.op_names[old].dialect));
            layout.op_names = order.iter().map(|&old| layout.op_names[old]).collect();
            *op_name_strings = order.iter().map(|&old| op_name_strings[old]).collect();
            let mut moved = vec![0; order.len()];
            order.iter().zip(0..).for_each(|(&old, new)| moved[old] = new);
            plan_names.iter_mut().for_each(|name| *name = moved[*name as usize]);
        }
        assign(&layout.attrs, attr_indices);
        twins.into_iter().for_each(|(piece, twin)| attr_indices[piece] = attr_indices[twin]);
        assign(&layout.types, type_indices);
        numbering
    }
}

/// The children of an attribute, if it is of a kind that call stacks are made of. Those are nine
/// in ten, and are all builtin and never text.
#[inline]
fn call_stack_children(
    tables: &Tables,
    stacks: &CallStacks,
    attr: AttrId,
) -> Option<[Option<AttrId>; 2]> {
    match stacks.get(attr) {
        Some(Piece::String(..) | Piece::Repeat(_)) => return Some([None, None]),
        Some(Piece::Name(first, second) | Piece::CallSite(first, second)) => {
            return Some([Some(first), Some(second)]);
        }
        None => {}
    }
    match tables[attr] {
        Attr::String(_) if !tables.is_vhlo(attr) => Some([None, None]),
        Attr::Location(Location::Point { file, .. }) => Some([Some(file), None]),
        Attr::Location(
            Location::Name { name: first, child: second }
            | Location::CallSite { callee: first, caller: second },
        ) => Some([Some(first), Some(second)]),
        _ => None,
    }
}

/// Of two equal entries in a kept table, references go to the first.
fn assign<I: Id>(table: &[Stored<I>], indices: &mut impl IndexMut<I, Output = u32>) {
    for (index, stored) in table.iter().enumerate().rev() {
        indices[stored.id] = index as u32;
    }
}
