//! Builds a program from a list of numbers. Each choice takes one, and is its simplest once they
//! run out, so a shorter list is a smaller program.

use crate::dialect::{FloatKind, OpKind, OpName, Scalar, Signedness};
use crate::ir::{
    Attr, AttrId, Builder, DYNAMIC, Foreign, ForeignOp, ForeignProperties, Head, HeadId, Location,
    Position, Program, Quantized, Resource, ResourceGroup, ResourceValue, StrId, Tables, Type,
    TypeId, ValueId,
};

/// It is well formed, but hardly ever valid. Unknown ops get `properties` only if asked.
pub(super) fn program(choices: &[u64], properties: bool) -> Program {
    let mut random = Random {
        choices: choices.iter(),
        properties,
        tables: Tables::default(),
        builder: Builder::default(),
        visible: Vec::new(),
    };
    let (resources, named) = random.resources();
    let head = random.tables.head_with(Head::new(OpName::plain(OpKind::Module)), named);
    let location = random.location(2);
    random.builder.open_op(0, []);
    random.region(3);
    random.builder.close_op(head, location, []);
    let body = random.builder.finish().unwrap();
    Program { tables: random.tables, body, resources, ..Program::default() }
}

struct Random<'a> {
    choices: std::slice::Iter<'a, u64>,
    properties: bool,
    tables: Tables,
    builder: Builder,
    /// A placeholder for each value of the open regions, whether it is defined yet or not.
    visible: Vec<ValueId>,
}

impl Random<'_> {
    fn below(&mut self, bound: usize) -> usize {
        self.choices.next().map_or(0, |choice| (choice % bound as u64) as usize)
    }

    fn flag(&mut self) -> bool {
        self.below(2) == 1
    }

    /// Of any length, so that varints of every size occur.
    fn number(&mut self) -> u64 {
        self.choices.next().map_or(0, |choice| choice >> (choice % 64))
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn some<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(most + 1)).map(|_| make(self)).collect()
    }

    fn bytes(&mut self) -> Vec<u8> {
        self.some(5, |random| random.below(256) as u8)
    }

    fn str(&mut self) -> StrId {
        let bytes = self.bytes();
        self.tables.str(bytes)
    }

    fn string(&mut self, vhlo: bool) -> AttrId {
        let string = self.str();
        self.tables.attr_in(vhlo, Attr::String(string))
    }

    fn region(&mut self, depth: usize) {
        // The types of each block's arguments, and of the results of each of its ops.
        let types = |random: &mut Self| random.some(2, |random| random.any_type());
        let blocks = self.some(3, |random| (types(random), random.some(3, types)));
        let (outer, mut defined) = (self.visible.len(), Vec::new());
        for (arguments, ops) in &blocks {
            let types = arguments.iter().chain(ops.iter().flatten());
            self.visible.extend(types.map(|&ty| self.builder.placeholder(ty)));
        }
        self.builder.open_region().unwrap();
        for (arguments, ops) in &blocks {
            let arguments = Vec::from_iter(arguments.iter().map(|&ty| (ty, self.location(1))));
            defined.extend(self.builder.open_block(&arguments));
            for results in ops {
                defined.extend(self.op(results, blocks.len(), depth));
            }
        }
        self.builder.close_region();
        for (placeholder, value) in self.visible.drain(outer..).zip(defined) {
            self.builder.resolve(placeholder, value);
        }
    }

    fn op(&mut self, results: &[TypeId], blocks: usize, depth: usize) -> Vec<ValueId> {
        let (head, location, visible) = (self.head(), self.location(2), self.visible.clone());
        let operands = self.some(visible.len().min(3), |random| random.pick(&visible));
        let op = self.builder.open_op(0, operands);
        let successors = self.some(2, |random| random.below(blocks) as u32);
        self.builder.set_successors(op, successors.into());
        self.some(depth.min(2), |random| random.region(depth - 1));
        self.builder.close_op(head, location, results.iter().copied()).iter().collect()
    }

    fn head(&mut self) -> HeadId {
        let head = if self.below(4) < 3 {
            let kind = self.pick(OpKind::ALL);
            let revision = self.below(usize::from(kind.def().newest_revision()) + 1) as u8;
            let name = OpName { kind, revision: (revision > 0).then_some(revision) };
            let (mut head, vhlo) = (Head::new(name), name.revision.is_some());
            for value in &mut head.values {
                *value = (self.below(8) > 0).then(|| self.attr(vhlo, 0));
            }
            head
        } else {
            let (name, properties) = match self.below(if self.properties { 3 } else { 1 }) {
                0 => ("bare", None),
                1 => ("unregistered", Some(ForeignProperties::Attr(self.attr(false, 1)))),
                _ => {
                    let bytes = self.bytes();
                    ("registered", Some(ForeignProperties::Opaque(self.tables.blob(bytes))))
                }
            };
            let (dialect, name) = (self.tables.str("other"), self.tables.str(name));
            Head::foreign(ForeignOp { dialect, name, properties })
        };
        let attributes = self.entries(false, 2);
        self.tables.head_with(head, attributes)
    }

    /// Sorted by their keys, which differ.
    fn entries(&mut self, vhlo: bool, depth: usize) -> Vec<(AttrId, AttrId)> {
        let entry = |key| {
            let (key, in_vhlo) = (self.tables.str(key), vhlo || self.flag());
            (self.tables.attr_in(vhlo, Attr::String(key)), self.attr(in_vhlo, depth))
        };
        let mut entries = Vec::from_iter(["a.b", "c"].map(entry));
        entries.truncate(self.below(3));
        entries
    }

    fn attr(&mut self, vhlo: bool, depth: usize) -> AttrId {
        let attr = match self.below(if depth == 0 { 7 } else { 9 }) {
            0 if vhlo => Attr::Bool(self.flag()),
            0 => Attr::Unit,
            1 => Attr::String(self.str()),
            2 => {
                let scalar = self.scalar();
                let ty = self.tables.type_in(vhlo, Type::Scalar(scalar));
                let bits = self.number() & u64::MAX >> (64 - scalar.width().unwrap());
                match scalar {
                    Scalar::Float(_) => Attr::Float { ty, bits },
                    _ => Attr::Integer { ty, bits },
                }
            }
            3 => Attr::Type(self.ty(vhlo, 1)),
            4 => {
                let (data, byte) = (self.bytes(), Scalar::Int(8, Signedness::Unsigned));
                let element = self.tables.type_in(vhlo, Type::Scalar(byte));
                let ty =
                    Type::Tensor { shape: [data.len() as i64].into(), element, encoding: None };
                Attr::Dense { ty: self.tables.type_in(vhlo, ty), data: self.tables.blob(data) }
            }
            5 => {
                let foreign = Attr::Foreign(self.foreign("#other.attribute<1>"));
                return self.tables.attr(foreign);
            }
            6 => {
                let root = self.string(false);
                return self.tables.attr(Attr::Symbol { root, nested: [].into() });
            }
            7 => Attr::Array(self.some(3, |random| random.attr(vhlo, depth - 1)).into()),
            _ => Attr::Dictionary(self.entries(vhlo, depth - 1).into()),
        };
        self.tables.attr_in(vhlo, attr)
    }

    fn foreign(&mut self, text: &str) -> Foreign {
        let is_text = self.flag();
        let bytes = if is_text { text.into() } else { self.bytes() };
        Foreign { dialect: self.tables.str("other"), bytes: self.tables.blob(bytes), is_text }
    }

    fn scalar(&mut self) -> Scalar {
        let (width, sign) = (1 << self.below(7), [Signedness::Signless, Signedness::Unsigned]);
        match self.flag() {
            true => Scalar::Float(self.pick(FloatKind::ALL)),
            false if width == 1 => Scalar::BOOL,
            false => Scalar::Int(width, self.pick(&sign)),
        }
    }

    fn any_type(&mut self) -> TypeId {
        let vhlo = self.flag();
        self.ty(vhlo, 2)
    }

    fn ty(&mut self, vhlo: bool, depth: usize) -> TypeId {
        let inner = |random: &mut Self| random.ty(vhlo, depth - 1);
        let ty = match self.below(if depth == 0 { 1 } else { 8 }) {
            0 => Type::Scalar(self.scalar()),
            1 => {
                let size = |random: &mut Self| match random.flag() {
                    true => DYNAMIC,
                    false => (random.number() >> 1) as i64,
                };
                let encoding = self.flag().then(|| self.attr(vhlo, 0));
                Type::Tensor { shape: self.some(3, size).into(), element: inner(self), encoding }
            }
            2 => Type::Complex(inner(self)),
            3 => Type::UnrankedTensor(inner(self)),
            4 => Type::Tuple(self.some(3, inner).into()),
            5 => Type::Function {
                inputs: self.some(2, inner).into(),
                results: self.some(2, inner).into(),
            },
            6 => {
                let dimension = self.flag().then(|| self.number());
                let count = if dimension.is_some() { self.below(3) } else { 1 };
                Type::Quantized(Box::new(Quantized {
                    flags: self.flag().into(),
                    storage: inner(self),
                    expressed: inner(self),
                    dimension,
                    min: !self.number() as i64,
                    max: self.number() as i64,
                    scales: (0..count).map(|_| self.number()).collect(),
                    zero_points: (0..count).map(|_| self.number() as i64).collect(),
                }))
            }
            _ => {
                let foreign = Type::Foreign(self.foreign("!other.type<1>"));
                return self.tables.ty(foreign);
            }
        };
        self.tables.type_in(vhlo, ty)
    }

    fn location(&mut self, depth: usize) -> AttrId {
        let inner = |random: &mut Self| random.location(depth - 1);
        let position = |random: &mut Self| Position {
            line: random.number() as u32,
            column: random.number() as u32,
        };
        let location = match self.below(if depth == 0 { 3 } else { 6 }) {
            0 => Location::Unknown,
            1 => Location::Point { file: self.string(false), at: position(self) },
            2 => {
                let (start, mut end) = (position(self), position(self));
                // A range within one line would come back with fewer numbers.
                end.line ^= u32::from(end.line == start.line);
                Location::Range { file: self.string(false), start, end, stored: 4 }
            }
            3 => Location::Name { name: self.string(false), child: inner(self) },
            4 => Location::CallSite { callee: inner(self), caller: inner(self) },
            _ => Location::Fused {
                locations: self.some(2, inner).into(),
                metadata: self.flag().then(|| self.attr(false, 0)),
            },
        };
        self.tables.location(location)
    }

    /// A tool's group and the builtin one, with the attributes that keep the latter in use.
    fn resources(&mut self) -> (Vec<ResourceGroup>, Vec<(AttrId, AttrId)>) {
        let blob = |random: &mut Self| ResourceValue::Blob {
            alignment: 1 << random.below(9),
            data: random.bytes().into(),
        };
        let of_tool = self.some(3, |random| match random.below(3) {
            0 => ResourceValue::Bool(random.flag()),
            1 => ResourceValue::String(random.str()),
            _ => blob(random),
        });
        let builtin = self.some(3, blob);
        let (mut groups, mut named) = (Vec::new(), Vec::new());
        for (owner, external, values) in [("tool", true, of_tool), ("builtin", false, builtin)] {
            let mut resources = Vec::new();
            for (index, value) in values.into_iter().enumerate() {
                let name = format!("{owner}.{index}");
                let (key, ty) = (self.tables.str(&name), self.ty(false, 0));
                if !external {
                    let attr = self.tables.attr(Attr::DenseResource { ty, key });
                    named.push((self.tables.string(name), attr));
                }
                resources.push(Resource { key, value });
            }
            groups.push(ResourceGroup { owner: self.tables.str(owner), external, resources });
        }
        (groups, named)
    }
}
