//! Parsing undoes printing. Equal content has equal ids, so the parser must find the very entry
//! that was printed.

use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::base::Bytes;
use crate::dialect::{EnumKind, FloatKind, RecordKind, Scalar, Signedness, Wire};
use crate::ir::{Attr, AttrId, DYNAMIC, Param, Quantized, Record, Tables, Type, TypeId};
use crate::text::{attr_text, parse_attr};

/// Makes random entries, always the same ones.
struct Maker {
    tables: Tables,
    random: TestRng,
    vhlo: bool,
}

impl Maker {
    fn new(vhlo: bool) -> Maker {
        let random = TestRng::deterministic_rng(RngAlgorithm::XorShift);
        Maker { tables: Tables::default(), random, vhlo }
    }

    #[track_caller]
    fn check(&mut self, attr: AttrId) {
        let text = attr_text(&self.tables, attr);
        match parse_attr(&mut self.tables, &Bytes::new(text.clone())) {
            Ok(back) => assert_eq!(self.tables[back], self.tables[attr], "{text}"),
            Err(error) => panic!("{error}, in {text}"),
        }
    }

    fn below(&mut self, end: usize) -> usize {
        self.random.next_u32() as usize % end
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn several<T>(&mut self, least: usize, make: impl Fn(&mut Maker) -> T) -> Box<[T]> {
        (0..least + self.below(3)).map(|_| make(self)).collect()
    }

    /// Often at an edge: the low or the high bits all alike.
    fn bits(&mut self, width: u32) -> u64 {
        let (any, edge) = (self.random.next_u64(), u64::MAX >> self.below(64));
        self.pick(&[any, any, any & edge, any | edge, any & !edge, any | !edge]) >> (64 - width)
    }

    fn int(&mut self) -> i64 {
        self.bits(64) as i64
    }

    fn bytes(&mut self) -> Box<[u8]> {
        self.several(1, |maker| maker.pick(b"a_.0 \"\\\n>/#\0\xC3\xFF"))
    }

    fn number_type(&mut self) -> Scalar {
        let numbers = Scalar::twins().map(|row| row.0).filter(|scalar| scalar.width().is_some());
        let odd = [Scalar::Int(3, Signedness::Signless), Scalar::Int(40, Signedness::Signed)];
        let all: Vec<_> = numbers.chain(odd.into_iter().filter(|_| !self.vhlo)).collect();
        self.pick(&all)
    }

    fn intern(&mut self, ty: Type) -> TypeId {
        self.tables.type_in(self.vhlo, ty)
    }

    fn number(&mut self, scalar: Scalar, bits: u64) -> AttrId {
        let ty = self.intern(Type::Scalar(scalar));
        let attr = match scalar {
            Scalar::Float(_) => Attr::Float { ty, bits },
            _ => Attr::Integer { ty, bits },
        };
        self.tables.attr_in(self.vhlo, attr)
    }

    /// A tensor of this shape. Above 100 elements, text has it in hex.
    fn dense(&mut self, scalar: Scalar, shape: &[i64]) -> AttrId {
        let (width, complex) =
            (scalar.width().unwrap(), scalar.width() > Some(8) && self.below(4) == 0);
        let complex = complex && scalar != Scalar::Index;
        let parts = shape.iter().product::<i64>() << usize::from(complex);
        let bytes = |_| self.bits(width).to_le_bytes().into_iter().take(width.div_ceil(8) as usize);
        let data: Vec<u8> = (0..parts).flat_map(bytes).collect();
        let part = self.intern(Type::Scalar(scalar));
        let element = if complex { self.intern(Type::Complex(part)) } else { part };
        let ty = self.intern(Type::Tensor { shape: shape.into(), element, encoding: None });
        let canonical = self.tables.dense(ty, data.into());
        self.tables.attr_in(self.vhlo, self.tables[canonical].clone())
    }

    fn element(&mut self) -> TypeId {
        let ty = match self.below(4) {
            0 => Type::Complex(self.intern(Type::Scalar(Scalar::Float(FloatKind::F32)))),
            1 => Type::Quantized(Box::new(self.quantized())),
            _ => Type::Scalar(self.number_type()),
        };
        self.intern(ty)
    }

    fn quantized(&mut self) -> Quantized {
        let (flags, dimension) = (self.bits(1), self.pick(&[None, Some(0), Some(3)]));
        let count = if dimension.is_some() { 1 + self.below(3) } else { 1 };
        let (min, max) = self.pick(&[(0, 127), (1, 2), [(0, 255), (-128, 127)][flags as usize]]);
        Quantized {
            flags,
            storage: self.intern(Type::Scalar(Scalar::Int(8, Signedness::Signless))),
            expressed: self.intern(Type::Scalar(Scalar::Float(FloatKind::F64))),
            dimension,
            min,
            max,
            scales: (0..count).map(|_| self.bits(62).max(1)).collect(),
            zero_points: (0..count).map(|_| self.int()).collect(),
        }
    }

    fn tensor(&mut self) -> TypeId {
        let shape = self.several(0, |maker| maker.pick(&[0, 1, 17, DYNAMIC, i64::MAX]));
        let bounds = shape.iter().map(|&size| if size == DYNAMIC { 5 } else { DYNAMIC });
        let bounds =
            Record { kind: RecordKind::Bounds, params: [Param::Ints(bounds.collect())].into() };
        let bounds = self.tables.attr_in(self.vhlo, bounds.into());
        let (element, encoding) = (self.element(), self.pick(&[None, Some(bounds)]));
        self.intern(Type::Tensor { shape, element, encoding })
    }

    fn ty(&mut self, depth: usize) -> TypeId {
        let inner = |maker: &mut Maker| maker.several(0, |maker| maker.ty(depth - 1));
        let ty = match self.below(if depth == 0 { 5 } else { 7 }) {
            0 => return self.element(),
            1 => return self.tensor(),
            2 => Type::UnrankedTensor(self.element()),
            3 => Type::Future(self.several(1, Maker::tensor)),
            4 => Type::Scalar(self.pick(&[Scalar::None, Scalar::Token, Scalar::Witness])),
            5 => Type::Tuple(inner(self)),
            _ => Type::Function { inputs: inner(self), results: inner(self) },
        };
        self.intern(ty)
    }

    fn string(&mut self) -> AttrId {
        let bytes = self.bytes();
        let string = self.tables.str(bytes);
        self.tables.attr_in(self.vhlo, Attr::String(string))
    }

    fn attr(&mut self, depth: usize) -> AttrId {
        let (scalar, vhlo) = (self.number_type(), self.vhlo);
        let attr = match self.below(if depth == 0 { 6 } else { 8 }) {
            0 => {
                let bits = self.bits(scalar.width().unwrap());
                return self.number(scalar, bits);
            }
            1 => {
                let shape = self.several(0, |maker| maker.pick(&[0, 1, 2, 3, 11]));
                return self.dense(scalar, &shape);
            }
            2 => return self.string(),
            3 => Attr::Type(self.ty(depth)),
            4 => {
                let kind =
                    self.pick(&[EnumKind::Precision, EnumKind::AccuracyMode, EnumKind::FftType]);
                Attr::Enum(kind, self.below(3) as u32)
            }
            5 if vhlo => Attr::Bool(self.below(2) == 1),
            5 => Attr::Symbol { root: self.string(), nested: Box::default() },
            6 => Attr::Array(self.several(0, |maker| maker.attr(depth - 1))),
            _ => Attr::Dictionary([(self.string(), self.attr(depth - 1))].into()),
        };
        self.tables.attr_in(vhlo, attr)
    }

    /// A record that holds no other attribute.
    fn flat_record(&mut self, kind: RecordKind) -> Option<AttrId> {
        let params = kind.def().params.iter().map(|row| match row.wire_in(self.vhlo) {
            Wire::Int => Some(Param::Int(self.int())),
            Wire::Ints => Some(Param::Ints(self.several(0, |maker| maker.below(40) as i64))),
            Wire::Bool => Some(Param::Bool(self.below(2) == 1)),
            Wire::Type => Some(Param::Type(self.ty(0))),
            Wire::Str => Some(self.bytes()).map(|bytes| Param::Str(self.tables.str(bytes))),
            _ => None,
        });
        let record = Record { kind, params: params.collect::<Option<_>>()? };
        Some(self.tables.attr_in(self.vhlo, record.into()))
    }
}

#[test]
fn every_float_comes_back_bit_for_bit() {
    for mut maker in [Maker::new(false), Maker::new(true)] {
        for &kind in FloatKind::ALL {
            let (scalar, width) = (Scalar::Float(kind), kind.def().width());
            for index in 0..1 << width.min(10) {
                let bits = if width <= 10 { index } else { maker.bits(width) };
                let attr = maker.number(scalar, bits);
                maker.check(attr);
            }
            for shape in [&[][..], &[1], &[100], &[10, 2, 5], &[101]].repeat(4) {
                let attr = maker.dense(scalar, shape);
                maker.check(attr);
            }
        }
    }
}

#[test]
fn random_types_and_attributes_come_back() {
    for mut maker in [Maker::new(false), Maker::new(true)] {
        for _ in 0..3000 {
            let attr = maker.attr(3);
            maker.check(attr);
        }
    }
}

#[test]
fn random_records_come_back() {
    for mut maker in [Maker::new(false), Maker::new(true)] {
        let kinds = RecordKind::ALL.iter().filter(|kind| !maker.vhlo || kind.def().twin.is_some());
        for kind in kinds.copied().collect::<Vec<_>>().repeat(20) {
            if let Some(attr) = maker.flat_record(kind) {
                maker.check(attr);
            }
        }
    }
}

#[test]
fn records_that_hold_others_come_back() {
    let texts = [
        r#"#sdy.sharding<mesh<["a"=2, "b"=2], device_ids=[3, 2, 1, 0]>, [{"a":(1)2, ?}p1, {?}, {}]>"#,
        r#"#sdy.sharding_per_value<[<@m, [], replicated={"b"}, unreduced=max{"c"}>]>"#,
        "#sdy.op_sharding_rule<([i, j], [])->([ij]) {i=2, j=3} reduction={j}, custom>",
        r#"#sdy<all_to_all_param_list[{"a"}: 0->1]>"#,
        r#"#sdy<list_of_axis_ref_lists[{"a"}, {}]>"#,
        r#"#stablehlo.axis_ref<name = "a", sub_axis_info = (1)2>"#,
        r#"#stablehlo.mesh<axes=[<name = "a", size = 2>], device_ids=dense<[1, 0]> : tensor<2xi64>>"#,
        "#stablehlo.conv<[f, 1, b, 0]x[o, i, 0, 1]->[0, b, f, 1]>",
        "#stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>",
    ];
    for text in texts {
        assert_eq!(super::attribute(text).unwrap(), text);
    }
}
