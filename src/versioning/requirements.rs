//! What each op needs of a StableHLO version. Converting, `compat`, `verify` and `info` all ask
//! here, so they cannot disagree. Both forms of a program give the same answers.

use foldhash::HashMap;

use super::defaults::is_default;
use super::gates::needs_gate;
use super::lower::versioned_kind;
use super::twins::stays_unversioned;
use crate::base::{Id, IdRange, IdVec, Memo, Version, threads};
use crate::dialect::release::{MIXED_DIALECTS, NEWEST, OLDEST};
use crate::dialect::{Dialect, FieldKind, Gate, OpKind, complex_since};
use crate::ir::{Attr, AttrId, Child, Entry, Head, HeadId, OpId, Program, Tables, Type, TypeId};

/// One reason for which an op needs a version.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Requirement {
    pub(crate) op: OpId,
    pub(crate) since: Version,
    pub(crate) cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    /// The op itself.
    Op,
    /// The revision in which the op is stored.
    Revision,
    /// This field, or this parameter of a field, has other than its default.
    Field(&'static str),
    /// This type or attribute, which the op has or which is part of one that it has.
    Entry(Entry),
    Gate(Gate),
    /// The op belongs to a dialect that is not versioned, such as Shardy.
    OtherDialect,
    /// This attribute or type does.
    OtherDialectEntry(Entry),
}

type Need = (Version, Cause);

/// All that needs a version above `floor`, in the order of the ops.
pub(crate) fn requirements(program: &Program, floor: Version) -> Vec<Requirement> {
    if floor >= NEWEST {
        return Vec::new();
    }
    let (mut found, later) = threads::halves(program.body.ops.ids(), |ops| {
        let mut found = Vec::new();
        visit(program, ops, floor, |requirement| found.push(requirement));
        found
    });
    found.extend(later);
    found
}

/// The oldest version that the program can be written for.
pub(crate) fn oldest_version(program: &Program) -> Version {
    let (first, second) = threads::halves(program.body.ops.ids(), |ops| {
        let mut oldest = OLDEST;
        visit(program, ops, OLDEST, |requirement| oldest = oldest.max(requirement.since));
        oldest
    });
    first.max(second)
}

fn visit(
    program: &Program,
    ops: IdRange<OpId>,
    floor: Version,
    mut found: impl FnMut(Requirement),
) {
    let Program { tables, body, .. } = program;
    if ops.is_empty() {
        return;
    }
    let mut entries = EntryNeeds::new(tables, floor);
    let any_type = body.types.iter().any(|&ty| entries.in_type[ty]);
    // The needs of each head that has any.
    let mut needs: HashMap<HeadId, Vec<Need>> = HashMap::default();
    let mut states = IdVec::filled(HeadState::Unseen, tables.head_ids().len());

    for op in ops {
        let id = body[op].head;
        if states[id] == HeadState::Settled {
            continue;
        }
        let (head, kind) = (&tables[id], tables[id].kind().and_then(versioned_kind));
        let gates = kind.map_or(&[][..], |kind| kind.def().gates);
        let gates = gates.iter().filter(|gate| gate.since() > floor);
        if states[id] == HeadState::Unseen {
            let own = entries.of_head(head);
            let settled = own.is_empty() && !any_type && gates.clone().next().is_none();
            states[id] = if settled { HeadState::Settled } else { HeadState::Open };
            needs.extend((!own.is_empty()).then_some((id, own)));
        }
        let mut report = |&(since, cause): &Need| found(Requirement { op, since, cause });
        let own = needs.get(&id).map_or(&[][..], Vec::as_slice);
        own.iter().for_each(&mut report);
        for &gate in gates.filter(|&&gate| needs_gate(program, op, gate)) {
            report(&(gate.since(), Cause::Gate(gate)));
        }
        if any_type && kind.is_some() {
            let arguments = body.blocks_of(op).flat_map(|block| body.argument_types(block));
            let defined = body.result_types(op).iter().chain(arguments).copied();
            let needs =
                body.operand_types(op).chain(defined).filter_map(|ty| entries.of(ty.into()));
            needs.max_by_key(|need| need.0).iter().filter(|it| !own.contains(it)).for_each(report);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum HeadState {
    Unseen,
    /// It needs something, or an op with it may.
    Open,
    /// It needs nothing, whichever op has it.
    Settled,
}

/// Finds the newest part of each type and attribute.
struct EntryNeeds<'a> {
    tables: &'a Tables,
    /// What needs no more than this is not reported.
    floor: Version,
    /// Whether each entry has a need. Few do, and those are in `needs`.
    seen: (Memo<TypeId, bool>, Memo<AttrId, bool>),
    needs: HashMap<Entry, Need>,
    /// Whether each type has a need.
    in_type: IdVec<TypeId, bool>,
}

impl EntryNeeds<'_> {
    fn new(tables: &Tables, floor: Version) -> EntryNeeds<'_> {
        let (seen, needs, in_type) = Default::default();
        let mut entries = EntryNeeds { tables, floor, seen, needs, in_type };
        for ty in tables.type_ids() {
            let mut any = false;
            match &tables[ty] {
                // Nearly all are of these kinds, which are as old as VHLO and hold only types.
                plain @ (Type::Tensor { encoding: None, .. } | Type::Function { .. }) => {
                    plain.children(|it| {
                        any |= matches!(it, Child::Type(&it) if entries.in_type[it])
                    });
                }
                _ => any = entries.of(ty.into()).is_some(),
            }
            entries.in_type.push(any);
        }
        entries
    }

    fn of_head(&mut self, head: &Head) -> Vec<Need> {
        let mut needs = self.all_of_head(head);
        needs.retain(|need| need.0 > self.floor);
        needs
    }

    fn all_of_head(&mut self, head: &Head) -> Vec<Need> {
        let tables = self.tables;
        let discardable = tables.attributes_of(head).iter().map(|entry| entry.1);
        let Some(kind) = head.kind().and_then(versioned_kind) else {
            return match head.kind() {
                // A cast is there for the sake of another op, which is reported.
                Some(OpKind::Cast) => Vec::new(),
                Some(OpKind::Module) => {
                    discardable.filter_map(|attr| self.of_other_dialect(attr)).collect()
                }
                _ => vec![(MIXED_DIALECTS, Cause::OtherDialect)],
            };
        };
        let def = kind.def();
        let mut needs =
            Vec::from_iter(Some((def.since(1), Cause::Op)).filter(|need| need.0 > self.floor));
        for (slot, value) in head.properties() {
            let field = slot.field;
            if field.until.is_some() || is_default(tables, head, slot, value) {
                continue;
            }
            if field.versioned && field.since > 1 {
                needs.push((def.since(field.since), Cause::Field(field.name)));
            }
            if let FieldKind::Group(record) = field.kind {
                let later =
                    record.def().params.iter().enumerate().filter(|(_, param)| param.since > 1);
                let used = later.filter(|&(member, _)| match &tables[value] {
                    Attr::Record(whole) => {
                        whole.params.get(member).is_some_and(|p| !p.ints().is_empty())
                    }
                    _ => {
                        slot.member == Some(member)
                            && tables.as_ints(value).is_none_or(|dims| !dims.is_empty())
                    }
                });
                needs.extend(
                    used.map(|(_, param)| (def.since(param.since), Cause::Field(param.name))),
                );
            }
            if field.kind != FieldKind::Flag || !field.versioned {
                // An attribute is reported only if it is newer than the field that holds it.
                let own_since = if field.versioned { def.since(field.since) } else { OLDEST };
                needs.extend(self.of(value.into()).filter(|need| need.0 > own_since));
            }
        }
        needs.extend(discardable.filter_map(|attr| self.of(attr.into())));
        if needs.len() > 1 {
            let mut seen = foldhash::HashSet::default();
            needs.retain(|need| seen.insert(need.1));
        }
        needs
    }

    fn of(&mut self, entry: Entry) -> Option<Need> {
        let has_need = match entry {
            Entry::Type(ty) if self.in_type.get(ty.index()) == Some(&false) => return None,
            Entry::Type(ty) => self.seen.0.get(ty),
            Entry::Attr(attr) => self.seen.1.get(attr),
        };
        if let Some(has_need) = has_need {
            return has_need.then(|| self.needs[&entry]);
        }
        let need = self.find(entry).filter(|need| need.0 > self.floor);
        match entry {
            Entry::Type(ty) => self.seen.0.set(ty, need.is_some()),
            Entry::Attr(attr) => self.seen.1.set(attr, need.is_some()),
        };
        need.inspect(|&need| _ = self.needs.insert(entry, need))
    }

    fn find(&mut self, entry: Entry) -> Option<Need> {
        let tables = self.tables;
        let other = Some((MIXED_DIALECTS, Cause::OtherDialectEntry(entry)));
        let since = match entry {
            Entry::Attr(attr) if stays_unversioned(tables, attr) => return other,
            Entry::Type(ty) if matches!(tables[ty], Type::Foreign(_)) => return other,
            Entry::Attr(attr) => tables[attr].twin().map(|twin| twin.since),
            Entry::Type(ty) => match &tables[ty] {
                &Type::Complex(part) => tables.as_scalar(part).and_then(complex_since),
                other => other.twin().map(|twin| twin.since),
            },
        };
        let mut newest = since.map(|since| (since, Cause::Entry(entry)));
        tables.children(entry, |child| {
            let need = child.entry().and_then(|child| self.of(child));
            if need.map(|need| need.0) > newest.map(|need| need.0) {
                newest = need;
            }
        });
        newest
    }

    /// The attributes of a module stay builtin, so only those of a further dialect matter.
    fn of_other_dialect(&mut self, attr: AttrId) -> Option<Need> {
        let (mut pending, mut seen) = (vec![attr], foldhash::HashSet::default());
        while let Some(attr) = pending.pop() {
            match &self.tables[attr] {
                Attr::Record(record) if record.kind.def().dialect == Dialect::Sdy => {
                    return Some((MIXED_DIALECTS, Cause::OtherDialectEntry(attr.into())));
                }
                Attr::Array(items) if seen.insert(attr) => pending.extend(items),
                Attr::Dictionary(entries) if seen.insert(attr) => {
                    pending.extend(entries.iter().map(|entry| entry.1))
                }
                _ => {}
            }
        }
        None
    }
}
