//! What is worked out once for each type and attribute: whether it is well-formed, and which
//! ports take it. A flaw counts only once an op uses the entry.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::Check;
use super::ops;
use super::ty::{Ty, check_type, classify, sizes, text};
use crate::base::{Memo, limits};
use crate::dialect::port::Types;
use crate::dialect::{EnumKind, OpKind, RecordKind};
use crate::ir::{Attr, AttrId, Elements, Entry, Op, Param, Program, Record, TypeId, ValueId};
use crate::text::{attr_text, type_text};

pub(super) struct Facts<'a> {
    pub(super) program: &'a Program,
    /// What is wrong with an entry or with one inside it.
    flaws: HashMap<Entry, Rc<str>>,
    with_buffers: HashSet<TypeId>,
    classes: RefCell<Memo<TypeId, Types>>,
    /// Why a type has no class.
    unclassified: RefCell<HashMap<TypeId, String>>,
    quotes: RefCell<HashMap<Entry, Rc<str>>>,
    verdicts: RefCell<HashMap<(OpKind, AttrId), Check>>,
    constants: OnceCell<HashMap<ValueId, AttrId>>,
}

impl<'a> Facts<'a> {
    pub(super) fn of(program: &'a Program) -> Facts<'a> {
        let mut facts = Facts {
            program,
            flaws: HashMap::default(),
            with_buffers: HashSet::default(),
            classes: RefCell::default(),
            unclassified: RefCell::default(),
            quotes: RefCell::default(),
            verdicts: RefCell::default(),
            constants: OnceCell::new(),
        };
        for entry in program.tables.entries() {
            if let Some(flaw) = facts.inherited_flaw(entry).or_else(|| facts.own_flaw(entry)) {
                facts.flaws.insert(entry, flaw);
            }
        }
        for id in program.tables.type_ids() {
            let members = facts.ty(id).members().unwrap_or_default();
            if facts.ty(id).is_buffer() || members.iter().any(|&member| facts.holds_buffer(member))
            {
                facts.with_buffers.insert(id);
            }
        }
        facts
    }

    pub(super) fn ty(&self, id: TypeId) -> Ty<'_> {
        Ty { facts: self, id }
    }

    pub(super) fn well_formed(&self, entry: impl Into<Entry>) -> Check {
        self.flaws.get(&entry.into()).map_or(Ok(()), |flaw| Err(flaw.to_string()))
    }

    /// What a port must accept to take the type, or why it is no type of StableHLO.
    pub(super) fn class(&self, ty: TypeId) -> Check<Types> {
        if let Some(class) = self.classes.borrow().get(ty) {
            return Ok(class);
        } else if let Some(fault) = self.unclassified.borrow().get(&ty) {
            return Err(fault.clone());
        }
        classify(self.ty(ty))
            .inspect(|&class| _ = self.classes.borrow_mut().set(ty, class))
            .inspect_err(|fault| _ = self.unclassified.borrow_mut().insert(ty, fault.clone()))
    }

    /// Whether a type is a buffer, or a tuple with one inside.
    pub(super) fn holds_buffer(&self, ty: TypeId) -> bool {
        self.with_buffers.contains(&ty)
    }

    /// A type or attribute for a message. A large one can be in many.
    pub(super) fn quote(&self, entry: Entry) -> Rc<str> {
        let tables = &self.program.tables;
        let print = || match entry {
            Entry::Type(ty) if tables.spelled_size(entry) > limits::QUOTED => match self.ty(ty) {
                ty if ty.is_tensor() => format!("a tensor of the shape {}", sizes(&ty.dims())),
                _ => "a type too large to show".into(),
            },
            Entry::Type(ty) => text(type_text(tables, ty).as_bytes()),
            Entry::Attr(attr) if tables.as_location(attr).is_some() => "a location".into(),
            Entry::Attr(_) if tables.spelled_size(entry) > limits::QUOTED => {
                "too large to show".into()
            }
            Entry::Attr(attr) => text(attr_text(tables, attr).as_bytes()),
        };
        Rc::clone(self.quotes.borrow_mut().entry(entry).or_insert_with(|| print().into()))
    }

    /// Runs the check that ops of `kind` have for a long attribute, unless it has been run.
    pub(super) fn once(&self, kind: OpKind, attr: AttrId, check: impl FnOnce() -> Check) -> Check {
        self.verdicts.borrow_mut().entry((kind, attr)).or_insert_with(check).clone()
    }

    /// The attribute of the constant that defines `value`.
    pub(super) fn constant(&self, value: ValueId) -> Option<AttrId> {
        let Program { body, tables, .. } = self.program;
        let defined = |op: &Op| {
            let head = Some(&tables[op.head]).filter(|head| head.kind() == Some(OpKind::Constant));
            let (attr, result) = (head?.get("value")?, op.results.get(0)?);
            // One that differs from its result's type is a fault of its own, and says nothing.
            let fits = matches!(tables[attr], Attr::Dense { ty, .. } if ty == body.types[result]);
            fits.then_some((result, attr))
        };
        let constants =
            self.constants.get_or_init(|| body.ops.iter().filter_map(defined).collect());
        constants.get(&value).copied()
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
            Entry::Type(ty) => format!("in {1}, {0}", check_type(self.ty(ty)).err()?, self.ty(ty)),
            Entry::Attr(attr) => self.check_attr(attr).err()?,
        };
        Some(flaw.into())
    }

    fn check_attr(&self, attr: AttrId) -> Check {
        let tables = &self.program.tables;
        match &tables[attr] {
            &Attr::Dense { ty, .. } => {
                let ty = self.ty(ty);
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
                RecordKind::DotAlgorithm => ops::dot_algorithm(self, record),
                RecordKind::ReplicaGroupMeshAxes => ops::mesh_groups(tables, record),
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
