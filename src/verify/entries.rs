//! Which types and attributes of a program are well-formed. Each is checked once, and its flaw is
//! reported only where an op uses it.

use std::cell::OnceCell;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::flow::Flow;
use super::ops;
use crate::base::limits;
use crate::dialect::{EnumKind, OpKind, RecordKind};
use crate::infer::ty::{Facts, check_type};
use crate::infer::{Check, ensure};
use crate::ir::{Attr, AttrId, Elements, Entry, Op, Param, Program, Record, TypeId, ValueId};

pub(super) struct Entries<'a> {
    pub(super) program: &'a Program,
    pub(super) facts: Facts<'a>,
    /// The fault of each malformed entry, which may be that of an entry nested in it.
    flaws: HashMap<Entry, Rc<str>>,
    with_buffers: HashSet<TypeId>,
    /// The dense attribute behind each result of a `stablehlo.constant`.
    constants: OnceCell<HashMap<ValueId, AttrId>>,
    flow: OnceCell<Flow>,
}

impl<'a> Entries<'a> {
    pub(super) fn of(program: &'a Program) -> Entries<'a> {
        let mut entries = Entries {
            program,
            facts: Facts::new(&program.tables),
            flaws: HashMap::default(),
            with_buffers: HashSet::default(),
            constants: OnceCell::new(),
            flow: OnceCell::new(),
        };
        program.tables.entries().for_each(|entry| {
            if let Some(flaw) = entries.inherited_flaw(entry).or_else(|| entries.own_flaw(entry)) {
                entries.flaws.insert(entry, flaw);
            }
        });
        for id in program.tables.type_ids() {
            let ty = entries.facts.ty(id);
            let members = ty.members().unwrap_or_default();
            if ty.is_buffer() || members.iter().any(|&member| entries.holds_buffer(member)) {
                entries.with_buffers.insert(id);
            }
        }
        entries
    }

    pub(super) fn well_formed(&self, entry: impl Into<Entry>) -> Check {
        self.flaws.get(&entry.into()).map_or(Ok(()), |flaw| Err(flaw.to_string()))
    }

    /// Whether a type is a buffer, or a tuple with one inside.
    pub(super) fn holds_buffer(&self, ty: TypeId) -> bool {
        self.with_buffers.contains(&ty)
    }

    /// The elements of `value`, if it is a constant that is short enough to describe a shape.
    pub(super) fn constant(&self, value: ValueId) -> Option<Vec<i64>> {
        let Program { body, tables, .. } = self.program;
        let defined = |op: &Op| {
            let head = Some(&tables[op.head]).filter(|head| head.kind() == Some(OpKind::Constant));
            let (attr, result) = (head?.get("value")?, op.results.get(0)?);
            // A value of another type than its result is ignored: the constant reports that.
            let fits = matches!(tables[attr], Attr::Dense { ty, .. } if ty == body.types[result]);
            fits.then_some((result, attr))
        };
        let constants =
            self.constants.get_or_init(|| body.ops.iter().filter_map(defined).collect());
        let elements = Elements::of(tables, *constants.get(&value)?)?;
        if elements.len <= limits::RANK as u64 { elements.ints() } else { None }
    }

    pub(super) fn flow(&self) -> &Flow {
        self.flow.get_or_init(|| Flow::of(self.program))
    }

    fn inherited_flaw(&self, entry: Entry) -> Option<Rc<str>> {
        let mut flaw = None;
        if !self.flaws.is_empty() {
            self.program.tables.children(entry, |child| {
                flaw = flaw.or_else(|| self.flaws.get(&child.entry()?));
            });
        }
        flaw.cloned()
    }

    fn own_flaw(&self, entry: Entry) -> Option<Rc<str>> {
        let flaw = match entry {
            _ if self.program.tables.is_vhlo(entry) => return None,
            Entry::Type(id) => {
                let ty = self.facts.ty(id);
                let fault = check_type(ty).err()?;
                format!("in {ty}, {fault}")
            }
            Entry::Attr(attr) => self.check_attr(attr).err()?,
        };
        Some(flaw.into())
    }

    fn check_attr(&self, attr: AttrId) -> Check {
        let tables = &self.program.tables;
        match &tables[attr] {
            &Attr::Dense { ty, .. } => {
                let ty = self.facts.ty(ty);
                let readable =
                    ty.is_tensor() && Elements::element(tables, ty.element().id).is_some();
                ensure!(
                    !readable || Elements::of(tables, attr).is_some(),
                    "the data of a dense attribute does not fit its type, {ty}"
                );
                Ok(())
            }
            Attr::Record(record) => match record.kind {
                RecordKind::ResultAccuracy => self.check_accuracy(record),
                RecordKind::DotAlgorithm => ops::dot_algorithm(&self.facts, record),
                RecordKind::ReplicaGroupMeshAxes => ops::mesh_groups(tables, record),
                RecordKind::SdyPropagationEdges => ops::propagation_steps(tables, record),
                RecordKind::SdyMesh => ops::mesh(tables, record),
                _ => Ok(()),
            },
            _ => Ok(()),
        }
    }

    fn check_accuracy(&self, accuracy: &Record) -> Check {
        let tolerance = |name| match accuracy.get(name) {
            Param::F64(bits) => f64::from_bits(*bits),
            _ => 0.0,
        };
        let (atol, rtol, ulps) = (tolerance("atol"), tolerance("rtol"), accuracy.get("ulps").int());
        ensure!(
            atol.is_sign_positive() && rtol.is_sign_positive() && ulps >= 0,
            "an accuracy cannot be negative, but has atol {atol}, rtol {rtol} and ulps {ulps}"
        );
        let mode = accuracy.get("mode").attrs().first().map(|&mode| &self.program.tables[mode]);
        let Some(&Attr::Enum(kind @ EnumKind::AccuracyMode, mode)) = mode else {
            return Err("the mode of an accuracy must be a #stablehlo.result_accuracy_mode".into());
        };
        ensure!(
            kind.def().case(mode.into()) == Some("TOLERANCE")
                || (atol, rtol, ulps) == (0.0, 0.0, 0),
            "only the mode TOLERANCE can have atol {atol}, rtol {rtol} and ulps {ulps}"
        );
        Ok(())
    }
}
