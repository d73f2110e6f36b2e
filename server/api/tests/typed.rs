//! Typed and pasted values are read as they were meant, or refused.

use fastrand::Rng;
use lowerdeck_api::{ElemType, Element, Input, TypeClass};

fn json(text: &str) -> String {
    let input: Input = text.parse().unwrap_or_else(|cause| panic!("{text}: {cause}"));
    serde_json::to_string(&input).unwrap().replace('"', "")
}

#[test]
fn what_people_type() {
    for (text, expected) in [
        ("2.5", "{shape:[],data:[2.5]}"),
        ("\u{feff}[[1, 2],\r\n\t[3, nan],]", "{shape:[2,2],data:[1,2,3,nan]}"),
        ("[[], []]", "{shape:[2,0],data:[]}"),
        ("[True 1+2i]", "{shape:[2],data:[true,[1.0,2.0]]}"),
        ("[1 + 2j, 3 -4j]", "{shape:[2],data:[[1.0,2.0],[3.0,-4.0]]}"),
        ("1 -2j", "{shape:[],data:[[1.0,-2.0]]}"),
        ("[1 -2 +3]", "{shape:[3],data:[1,-2,3]}"),
        ("[1,200,300]", "{shape:[3],data:[1,200,300]}"),
        (r#"["nan", 1]"#, "{shape:[2],data:[nan,1]}"),
        (r#"["a in ]", "..."]"#, "{dtype:string,shape:[2],data:[YSBpbiBd,Li4u]}"),
        (r#"b"1""#, "{dtype:string,shape:[],data:[MQ==]}"),
        ("Random:4x8", "{shape:[4,8],fill:random}"),
        ("iota 2, 300", "{shape:[2,300],fill:iota}"),
        ("zeros((64,128))", "{shape:[64,128],fill:zeros}"),
        ("random in -1..2.5", "{fill:random,low:-1,high:2.5}"),
        ("ones", "{fill:ones}"),
    ] {
        assert_eq!(json(text), expected, "{text}");
    }
}

#[test]
fn what_libraries_print() {
    let pair = "{dtype:f32,shape:[2],data:[1.0,2.5]}";
    for (text, expected) in [
        ("[1. +2.j  0.5-4.j ]", "{shape:[2],data:[[1.0,2.0],[0.5,-4.0]]}"),
        ("[[1. +nanj]\n [0.5-40.j]]", "{shape:[2,1],data:[[1.0,nan],[0.5,-40.0]]}"),
        ("[(1+2j), -3j]", "{shape:[2],data:[[1.0,2.0],[0.0,-3.0]]}"),
        ("array([1. , 2.5], dtype='>f4')", pair),
        ("ARRAY([1. , 2.5], DTYPE=FLOAT32)", pair),
        ("np.array([1], dtype='i8')", "{dtype:i64,shape:[1],data:[1]}"),
        ("array([1.5], dtype=dtype(bfloat16))", "{dtype:bf16,shape:[1],data:[1.5]}"),
        ("array([], shape=(0, 3), dtype=float64)", "{dtype:f64,shape:[0,3],data:[]}"),
        ("array(['1', \"'\"], dtype='<U1')", "{dtype:string,shape:[2],data:[MQ==,Jw==]}"),
        ("[np.float32(1.0), np.float32(2.5)]", pair),
        ("[np.True_, np.nan, -np.inf]", "{shape:[3],data:[true,nan,-inf]}"),
        ("Array([1. , 2.5], dtype=float32, weak_type=True)", pair),
        ("Parameter containing:\ntensor([1.], requires_grad=True)", "{shape:[1],data:[1.0]}"),
        ("tensor([], size=(2, 0))", "{shape:[2,0],data:[]}"),
        ("[tensor(1), tensor(2)]", "{shape:[2],data:[1,2]}"),
        ("tf.Tensor(b'a', shape=(), dtype=string)", "{dtype:string,shape:[],data:[YQ==]}"),
        ("<tf.Tensor: shape=(), dtype=int8, numpy=3>", "{dtype:i8,shape:[],data:[3]}"),
        ("<tf.Variable 'v:0' shape=(2,) dtype=float32, numpy=array([1. , 2.5])>", pair),
        ("dense<[255, -1, 0x80]> : tensor<3xi8>", "{dtype:i8,shape:[3],data:[-1,-1,-128]}"),
        ("dense<0xFF80> : vector<2xbf16>", "{dtype:bf16,shape:[2],data:[-inf,-inf]}"),
        ("dense<\"0x05\"> : tensor<3xi1>", "{dtype:i1,shape:[3],data:[true,false,true]}"),
        ("dense<\"0x0100\"> : tensor<2xui16>", "{dtype:ui16,shape:[2],data:[1,1]}"),
        ("dense<> : tensor<0x3xindex>", "{dtype:i64,shape:[0,3],data:[]}"),
        (
            "dense<2.5> : tensor<99999x99999xf32>",
            "{dtype:f32,shape:[99999,99999],fill:random,low:2.5,high:2.5}",
        ),
    ] {
        assert_eq!(json(text), expected, "{text}");
    }
}

#[test]
fn mistakes_and_doubts_are_named() {
    for (text, cause) in [
        ("", "type a value"),
        ("[[1, 2], [3]]", "rows differ"),
        ("[1, 2", "not closed"),
        ("1, 2", "brackets"),
        ("[1,,2]", "a value is missing"),
        ("[1, two]", "`two`"),
        (r#"["a", 2]"#, "not a string"),
        (r#""\q""#, "escapes"),
        (r"'\xa0'", "escapes a character"),
        ("iota:2x-3", "`-3`"),
        ("random:1,000,000", "no separators: 1000000"),
        ("random:1 000", "no separators: 1000"),
        ("random:4x10,500", "write 10500 or 10x500"),
        ("zeros:[1,024]", "no separators"),
        ("random in 0...1", "random:1024 in 1..4"),
        ("[1,000]", "write 1000"),
        ("[1,500, 2,500]", "write 1500"),
        ("[1,5 2,5]", "only spaces between others"),
        ("[1 -2j]", "write 1-2j"),
        ("[1.5 -2.5j 3.5]", "one number or two"),
        ("[   0    1    2 ... 1997 1998 1999]", "leaves values out"),
        ("tensor([[1, 2],\n ...,\n [3, 4]])", "leaves values out"),
        ("tensor(1.00000e-02 *\n [ 1.5,  2.0])", "scale factor"),
        ("0.01 *\n 1.5\n[ CPUFloatType{1} ]", "scale factor"),
        ("array([1, 2], shape=(3,))", "and not [3]"),
        ("array([1, 2], ndmin=2)", "`ndmin=`"),
        ("array([1.], dtype=float128)", "not an element type"),
        ("array([300], dtype=uint8)", "0 to 255"),
        ("array([1e39], dtype=float32)", "too large for f32"),
        ("[np.int8(1), np.int16(1)]", "some are i16"),
        ("np.arange(5)", "`np.arange(...)`"),
        ("1e999", "too large"),
        ("1+1e999j", "too large"),
        ("dense<70000.0> : tensor<f16>", "too large for f16"),
        ("dense<256> : tensor<i8>", "8 bits"),
        ("dense<200> : tensor<si8>", "-128 to 127"),
        ("dense<[1]> : tensor<2xi8>", "the type [2]"),
        ("dense<\"0x010203\"> : tensor<2xi16>", "3 bytes"),
        ("dense<0x7F800000> : tensor<99999999xf32>", "up to 65536"),
        ("dense<1> : tensor<2xi4>", "`i4`"),
        ("dense<[1, 2]>", "and their type"),
        ("dense_resource<__elided__> : tensor<2xi8>", "only names"),
    ] {
        let error = text.parse::<Input>().expect_err(text);
        assert!(error.contains(cause), "{text}: {error}");
    }
    assert!("array(".repeat(100_000).parse::<Input>().unwrap_err().contains("dimensions"));
}

#[test]
fn a_float_is_refused_just_where_it_would_round_to_infinity() {
    type Overflows = fn(f32) -> bool;
    let overflows: [(_, Overflows); 2] = [
        (ElemType::F16, |value| half::f16::from_f32(value).is_infinite()),
        (ElemType::Bf16, |value| half::bf16::from_f32(value).is_infinite()),
    ];
    for ((dtype, overflows), edge) in overflows.into_iter().zip([65_520.0, 3.396_177_5e38_f32]) {
        let values = [edge.next_down(), edge, -edge.next_down(), -edge];
        assert_eq!(values.map(overflows), [false, true, false, true]);
        let is_refused = |value: f32| Element::Float(value.into()).check(dtype).is_err();
        assert_eq!(values.map(is_refused), values.map(overflows));
    }
    let edge = f64::from(f32::MAX) + 2_f64.powi(103);
    for value in [edge.next_down(), edge, f64::MAX] {
        let is_refused = Element::Complex(0.0, value).check(ElemType::C64).is_err();
        assert_eq!(is_refused, (value as f32).is_infinite());
    }
    assert_eq!(Element::Float(f64::INFINITY).check(ElemType::F16), Ok(()));
    let sent: Input = serde_json::from_str(r#"{"dtype": "f16", "data": [70000]}"#).unwrap();
    assert!(sent.check().unwrap_err().contains("too large for f16"));
}

/// An element's value, its bytes, and its text as Python and as MLIR print it.
struct Sample {
    value: Element,
    bytes: Vec<u8>,
    python: String,
    mlir: String,
}

fn float(random: &mut Rng) -> Sample {
    let value = match random.u8(..5) {
        0 => [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -0.0][random.usize(..4)],
        1 => f32::from_bits(random.u32(..)),
        _ => random.i16(..) as f32 / [1.0, 8.0][random.usize(..2)],
    };
    let wide = f64::from(value);
    let python = match format!("{wide:?}").to_lowercase() {
        text if text.contains('e') => text,
        text => text.trim_end_matches('0').into(),
    };
    let is_decimal = value.is_finite() && random.bool();
    let mlir = if is_decimal { format!("{wide:.17e}") } else { format!("{:#X}", value.to_bits()) };
    Sample { value: Element::Float(wide), bytes: value.to_le_bytes().into(), python, mlir }
}

fn sample(random: &mut Rng, dtype: ElemType) -> Sample {
    match (dtype.class(), dtype.int_range()) {
        (TypeClass::Bool, _) => {
            let value = random.bool();
            let python = if value { "True" } else { "False" }.into();
            Sample { value: Element::Bool(value), bytes: vec![], python, mlir: value.to_string() }
        }
        (_, Some((least, most))) => {
            let number = random.i128(least..=most) >> random.u32(..8 * dtype.bytes() as u32);
            let value = i64::try_from(number).map_or(Element::Uint(number as u64), Element::Int);
            let bytes = number.to_le_bytes()[..dtype.bytes()].into();
            Sample { value, bytes, python: number.to_string(), mlir: number.to_string() }
        }
        (TypeClass::Float, _) => float(random),
        _ => {
            let (re, im) = (float(random), float(random));
            let sign = if im.python.starts_with('-') { "" } else { "+" };
            Sample {
                value: Element::Complex(re.value.as_complex().0, im.value.as_complex().0),
                bytes: [re.bytes, im.bytes].concat(),
                python: format!("{}{sign}{}j", re.python, im.python),
                mlir: format!("({},{})", re.mlir, im.mlir),
            }
        }
    }
}

/// Padded and broken into lines, as NumPy does to line its columns up.
fn nested(random: &mut Rng, shape: &[u64], words: &[String], comma: &str) -> String {
    let Some((&rows, inner)) = shape.split_first() else { return words[0].clone() };
    let rows = words.chunks(words.len() / rows as usize).map(|row| {
        let space = [" ", "   ", "\n   ", "\r\n\r\n "][random.usize(..4)];
        format!("{space}{}{}", nested(random, inner, row, comma), " ".repeat(random.usize(..2)))
    });
    format!("[{}]", rows.collect::<Vec<_>>().join(comma))
}

#[test]
fn a_tensor_reads_back_from_each_kind_of_print() {
    use ElemType::{C64, F32, I1, I8, I64, Ui16, Ui64};
    let types = [(I1, "bool"), (I8, "int8"), (I64, "int64"), (Ui16, "uint16"), (Ui64, "uint64")];
    let types = [&types[..], &[(F32, "float32"), (C64, "complex64")]].concat();
    let mut random = Rng::with_seed(1);
    for &(dtype, name) in types.iter().cycle().take(1400) {
        let shape: Vec<_> = (0..random.usize(..4)).map(|_| random.u64(1..4)).collect();
        let count = shape.iter().product();
        let samples: Vec<_> = (0..count).map(|_| sample(&mut random, dtype)).collect();
        let mut python: Vec<_> = samples.iter().map(|it| it.python.clone()).collect();
        if dtype == C64 && count > 1 && !python.concat().contains('e') {
            for word in &mut python {
                let sign = word.rfind(['+', '-']).unwrap();
                word.insert_str(sign, &" ".repeat(random.usize(..3)));
            }
        }
        let mlir: Vec<_> = samples.iter().map(|it| it.mlir.clone()).collect();
        let [bare, list, mlir] = [(&python, ""), (&python, ","), (&mlir, ",")]
            .map(|(words, comma)| nested(&mut random, &shape, words, comma));
        let [sizes, tuple] = ["x", ", "]
            .map(|after| shape.iter().map(|size| size.to_string() + after).collect::<String>());
        let of = format!("tensor<{sizes}{}>", dtype.mlir());
        let hex: String =
            samples.iter().flat_map(|it| &it.bytes).map(|it| format!("{it:02X}")).collect();
        let array = format!("array({list},\n      dtype={name})");
        let prints = [
            Some(format!("tf.Tensor(\n{bare}, shape=({tuple}), dtype={name})")),
            Some(format!("<tf.Tensor: shape=({tuple}), dtype={name}, numpy=\n{array}>")),
            Some(format!("Array({list}, dtype={name})")),
            Some(format!(
                "tensor({list}, device='cuda:0', dtype=torch.{name}, grad_fn=<AddBackward0>)"
            )),
            Some(format!("dense<{mlir}> : {of}")),
            (dtype != I1).then(|| format!("dense<\"0x{hex}\"> : {of}")),
            Some(array),
        ];
        let untyped = [bare, list].map(|text| (text, None));
        let wanted: Vec<_> = samples.iter().map(|it| it.value.to_string()).collect();
        for (text, dtype) in prints.into_iter().flatten().map(|it| (it, Some(dtype))).chain(untyped)
        {
            let input: Input = text.parse().unwrap_or_else(|cause| panic!("{text}: {cause}"));
            let values: Vec<_> = input.data.iter().flatten().map(|it| it.to_string()).collect();
            assert_eq!(
                (input.dtype, input.shape.as_ref(), &values),
                (dtype, Some(&shape), &wanted),
                "{text}"
            );
            // A paste that lost its end is never a smaller tensor.
            let cut = &text[..random.usize(..text.len())];
            assert!(
                cut.parse::<Input>().is_err() || (shape.is_empty() && dtype.is_none()),
                "{cut}"
            );
        }
    }
}
