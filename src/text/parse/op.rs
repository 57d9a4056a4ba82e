//! An op: the names of its results, the generic form, and handing it to the builder.

use super::cursor::{ANGLE, ROUND, SQUARE};
use super::location::Place;
use super::token;
use super::values::Use;
use super::{Parser, custom};
use crate::base::{Error, Id, IdRange, Result, words};
use crate::dialect::{Field, OpKind, OpName};
use crate::ir::{AttrId, Name, OpId, Position, TypeId, ValueId};

/// What has been read of an op. Drafts are reused, so that an op allocates nothing.
pub(super) type Draft<'a> = Box<Parts<'a>>;

pub(super) struct Parts<'a> {
    pub(super) name: Name,
    /// The index of its name's spelling, under which its heads are cached.
    pub(super) spelling: usize,
    /// The attribute dictionary, the `<properties>`, and then a value for each slot. They share one
    /// vector so that it can be the key of the cache of heads.
    pub(super) attrs: Vec<Option<AttrId>>,
    pub(super) operands: Vec<Use<'a>>,
    pub(super) operand_types: Vec<TypeId>,
    pub(super) result_types: Vec<TypeId>,
    /// Each name before the `=`, and how many results it stands for.
    result_names: Vec<(&'a [u8], u32)>,
    /// Where its name starts.
    pub(super) offset: usize,
    pub(super) position: Position,
    /// Its location, if the custom form has read that already.
    pub(super) place: Option<Place<'a>>,
    /// Its id, once it is open in the builder to take regions.
    id: Option<OpId>,
}

impl Parts<'_> {
    const ATTRIBUTES: usize = 0;
    const PROPERTIES: usize = 1;
    const FIELDS: usize = 2;

    fn new() -> Self {
        Parts {
            name: Name::Known(OpName::plain(OpKind::Module)),
            spelling: 0,
            attrs: Vec::new(),
            operands: Vec::new(),
            operand_types: Vec::new(),
            result_types: Vec::new(),
            result_names: Vec::new(),
            offset: 0,
            position: Position::default(),
            place: None,
            id: None,
        }
    }

    #[inline]
    pub(super) fn start(&mut self, name: Name, spelling: usize) {
        (self.name, self.spelling, self.place, self.id) = (name, spelling, None, None);
        self.attrs.clear();
        self.attrs.resize(Self::FIELDS + self.known().map_or(0, |name| name.slots().len()), None);
        self.operands.clear();
        self.operand_types.clear();
        self.result_types.clear();
    }

    #[inline]
    pub(super) fn known(&self) -> Option<OpName> {
        if let Name::Known(name) = self.name { Some(name) } else { None }
    }

    pub(super) fn attributes(&self) -> Option<AttrId> {
        self.attrs[Self::ATTRIBUTES]
    }

    pub(super) fn set_attributes(&mut self, dictionary: Option<AttrId>) {
        self.attrs[Self::ATTRIBUTES] = dictionary;
    }

    pub(super) fn properties(&self) -> Option<AttrId> {
        self.attrs[Self::PROPERTIES]
    }

    pub(super) fn set_properties(&mut self, attr: AttrId) {
        self.attrs[Self::PROPERTIES] = Some(attr);
    }

    pub(super) fn fields(&self) -> &[Option<AttrId>] {
        &self.attrs[Self::FIELDS..]
    }

    /// The row of the field `name`, and the place for its value.
    #[inline]
    pub(super) fn field(&mut self, name: &str) -> (&'static Field, &mut Option<AttrId>) {
        let op = self.known().expect("only known ops have a custom form");
        let position = op.position(name.as_bytes()).expect("the row names the field");
        (op.slots()[position].field, &mut self.attrs[Self::FIELDS + position])
    }

    #[inline]
    pub(super) fn set(&mut self, name: &str, value: impl Into<Option<AttrId>>) {
        *self.field(name).1 = value.into();
    }

    /// The offset in 32 bits. It saturates at 4 GiB.
    pub(super) fn short_offset(&self) -> u32 {
        u32::try_from(self.offset).unwrap_or(u32::MAX)
    }
}

impl<'a> Parser<'a> {
    /// `%a, %b:2 = op… loc(…)`
    pub(super) fn op(&mut self) -> Result<()> {
        let mut op = self.spare_drafts.pop().unwrap_or_else(|| Box::new(Parts::new()));
        let generic = self.op_header(&mut op)?;
        if generic {
            self.generic_form(&mut op)?
        } else {
            self.custom_form(&mut op)?
        }
        self.finish_op(&mut op)?;
        self.spare_drafts.push(op);
        Ok(())
    }

    /// Reads the names of the results and of the op. Returns whether the generic form follows.
    fn op_header(&mut self, op: &mut Draft<'a>) -> Result<bool> {
        op.result_names.clear();
        let mut more = self.at("%");
        while more {
            let name = self.value_name()?;
            let count = if self.eat(":") { self.read(token::result_count)? } else { 1 };
            op.result_names.push((name, count));
            more = self.eat(",");
            if !more {
                self.expect("=")?;
            }
        }
        (op.offset, op.position) = (self.offset(), self.position());
        let generic = self.at("\"");
        let text = self.read(token::op_name)?;
        let (name, spelling) = self.op_named(text)?;
        op.start(name, spelling);
        self.check_prefix(op.name, text, generic)?;
        let has_form = |name| !custom::syntax_of(name).is_empty();
        if !generic && !op.known().is_some_and(has_form) {
            return Err(self.no_custom_form(op.name, text));
        }
        Ok(generic)
    }

    /// `(%a, %b)[^bb1] <{properties}> ({…}, {…}) {attributes} : (A, B) -> R`
    fn generic_form(&mut self, op: &mut Draft<'a>) -> Result<()> {
        self.operands_in_parentheses(op)?;
        self.successors(op)?;
        self.properties(op)?;
        self.optional_regions(op)?;
        self.attributes(op)?;
        self.function_signature(op)
    }

    pub(super) fn operands_in_parentheses(&mut self, op: &mut Draft<'a>) -> Result<()> {
        self.each(ROUND, |parser| parser.operand().map(|operand| op.operands.push(operand)))
    }

    fn successors(&mut self, op: &mut Draft<'a>) -> Result<()> {
        if self.at("[") {
            let labels = self.list(SQUARE, Self::label)?;
            let id = self.open_op(op);
            self.region.branches.push((id, labels));
        }
        Ok(())
    }

    /// `<{name = value}>`, or nothing.
    pub(super) fn properties(&mut self, op: &mut Draft<'a>) -> Result<()> {
        if !self.at("<") {
            return Ok(());
        }
        let start = self.offset();
        let properties = self.between(ANGLE, |parser| match parser.optional_dictionary()? {
            Some(dictionary) => Ok(dictionary),
            None => parser.attribute(),
        })?;
        self.set_properties(op, start, properties)
    }

    /// Gives `op` the `properties` that were read from `start` on. Fails if its row lacks one of
    /// them.
    pub(super) fn set_properties(
        &mut self,
        op: &mut Draft<'a>,
        start: usize,
        properties: AttrId,
    ) -> Result<()> {
        op.set_properties(properties);
        let Some(name) = op.known() else { return Ok(()) };
        let Some(entries) = self.tables.as_dictionary(properties) else {
            return Err(self.error_from(start, "the properties of an op are a dictionary"));
        };
        let mut keys = entries.iter().map(|entry| self.tables.as_str(entry.0).unwrap_or_default());
        let Some(key) = keys.find(|key| name.position(key).is_none()) else { return Ok(()) };
        let text = &self.text[start..self.end];
        let shown = memchr::memmem::find(text, key).map_or(text, |at| &text[at..at + key.len()]);
        let known = name.slots().iter().map(|slot| slot.name);
        Err(self.unknown(shown, &format!("`{name}` has no property {{}}"), known))
    }

    /// `({…}, {…})`, or nothing.
    pub(super) fn optional_regions(&mut self, op: &mut Draft<'a>) -> Result<()> {
        if self.at("(") { self.each(ROUND, |parser| parser.region(op, &[])) } else { Ok(()) }
    }

    /// `{name = value}`, or nothing.
    #[inline]
    pub(super) fn attributes(&mut self, op: &mut Draft<'a>) -> Result<()> {
        self.optional_dictionary().map(|dictionary| op.set_attributes(dictionary))
    }

    /// Starts `op` in the builder, unless an earlier region has.
    pub(super) fn open_op(&mut self, op: &mut Draft<'a>) -> OpId {
        let (offset, operands) = (op.short_offset(), op.operands.iter().map(|used| used.value));
        let id = op.id.unwrap_or_else(|| self.builder.open_op(offset, operands));
        *op.id.insert(id)
    }

    fn finish_op(&mut self, op: &mut Draft<'a>) -> Result<()> {
        self.check_limits(op.offset)?;
        self.check_operands(op)?;
        let place = match op.place {
            Some(place) => place,
            None => self.stated_place()?.unwrap_or(Place::Own(op.position)),
        };
        let results = self.build(op, place);
        self.name_results(op, results)
    }

    #[inline]
    fn build(&mut self, op: &Draft<'a>, place: Place<'a>) -> IdRange<ValueId> {
        let id = op.id.unwrap_or(OpId::new(self.builder.body().ops.len()));
        match place {
            Place::Known(_) => {}
            Place::Later(alias) => self.waiting.ops.push((id, self.input.span_of(alias))),
            Place::Own(position) => self.waiting.positions.push((id, position)),
        }
        let (head, location) = (self.head(op), self.provisional_location(place));
        let types = op.result_types.iter().copied();
        if op.id.is_some() {
            return self.builder.close_op(head, location, types);
        }
        let operands = op.operands.iter().map(|operand| operand.value);
        self.builder.op(head, location, op.short_offset(), operands, types)
    }

    #[inline]
    pub(super) fn check_operands(&mut self, op: &Draft<'a>) -> Result<()> {
        let (operands, types) = (op.operands.len(), op.operand_types.len());
        if operands != types {
            return Err(self.miscount(op, (operands, "operand"), (types, "operand type")));
        }
        let mut typed = op.operands.iter().zip(&op.operand_types);
        typed.try_for_each(|(&operand, &ty)| self.check_use(operand, ty))
    }

    #[inline]
    fn name_results(&mut self, op: &Draft<'a>, results: IdRange<ValueId>) -> Result<()> {
        let named: u64 = op.result_names.iter().map(|&(_, count)| u64::from(count)).sum();
        if named != 0 && named != results.len() as u64 {
            let named = (usize::try_from(named).unwrap_or(usize::MAX), "named result");
            return Err(self.miscount(op, named, (results.len(), "result type")));
        }
        let mut start = results.indices().start;
        for &(name, count) in &op.result_names {
            self.define(name, IdRange::new(start..start + count as usize))?;
            start += count as usize;
        }
        Ok(())
    }

    /// The error for two counts that should be equal. Each comes with the noun for what it counts.
    #[cold]
    fn miscount(&self, op: &Draft<'a>, values: (usize, &str), types: (usize, &str)) -> Error {
        let [values, types] = [values, types].map(|(count, noun)| words::counted(count, noun));
        let name = token::op_name(&self.text[op.offset..]).map_or(&[][..], |(_, name)| name);
        self.error_about(name, &format!("this {{}} has {values}, but {types}"))
    }
}
