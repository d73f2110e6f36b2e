//! NumPy's files on the command line, and the JSON that Python writes.

use crate::{
    cli::{Ran, folder_with, lowerdeck},
    server::{Checks, Server, text},
};
use fastrand::Rng;
use itertools::Itertools;
use lowerdeck_api::Trace;
use std::{
    fs,
    io::{Cursor, Write},
};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

/// As `numpy.save` writes it.
pub fn npy(descr: &str, is_fortran: bool, shape: &[usize], data: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let shape: String = shape.iter().map(|size| format!("{size},")).collect();
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': ({shape}), }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), data].concat()
}

/// The same file, but for the spaces and the last comma that Python does not mind.
#[track_caller]
fn assert_alike(found: &[u8], wanted: &[u8]) {
    let [found_fields, wanted_fields] = [found, wanted]
        .map(|file| String::from_utf8_lossy(&file[..128]).replace(' ', "").replace(",}", "}"));
    assert_eq!(found_fields, wanted_fields);
    assert!(found[128..] == wanted[128..], "the data differ");
}

fn npz(arrays: &[(&str, &[u8])], method: CompressionMethod) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, array) in arrays {
        let options = SimpleFileOptions::default().compression_method(method).large_file(true);
        zip.start_file(format!("{name}.npy"), options).unwrap();
        zip.write_all(array).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Runs a function that returns its inputs. Each is a type, a file's name with any `:ARRAY`, and
/// what that file holds.
fn through(inputs: &[(String, String, Vec<u8>)]) -> Ran {
    let types = inputs.iter().map(|(of, ..)| format!("tensor<{of}>")).collect_vec();
    let parameters = types.iter().enumerate().map(|(n, of)| format!("%x{n}: {of}")).join(", ");
    let (names, types) = ((0..types.len()).map(|n| format!("%x{n}")).join(", "), types.join(", "));
    let source = format!("func.func @f({parameters}) -> ({types}) {{ return {names} : {types} }}");
    let (folder, mut arguments) = (folder_with(source), vec!["run", "x.mlir", "--json"]);
    for (_, name, bytes) in inputs {
        fs::write(folder.path().join(name.split(':').next().unwrap()), bytes).unwrap();
        arguments.extend(["-i", name]);
    }
    lowerdeck(folder.path(), &arguments)
}

#[track_caller]
fn outputs(ran: &Ran) -> Vec<String> {
    serde_json::from_str::<Trace>(&ran.stdout).expect(&ran.stderr).outputs()
}

#[test]
fn every_type_is_read_in_either_byte_order() {
    let parts = [1.5f32, -2.0];
    let cases: [(_, _, &[usize], Vec<u8>, _); 12] = [
        ("3xi1", "|b1", &[3], vec![0, 1, 2], "i1 [3] [false,true,true]"),
        ("1xi8", "|i1", &[1], vec![0x80], "i8 [1] [-128]"),
        ("1xi32", ">i4", &[1], vec![0xff, 0xff, 0xff, 0xfe], "i32 [1] [-2]"),
        ("1xi16", "<u2", &[1], vec![1, 2], "i16 [1] [513]"),
        ("2xf16", "<f2", &[2], vec![0, 0x3e, 0, 0xfc], r#"f16 [2] [1.5,"-inf"]"#),
        ("1xf16", ">f2", &[1], vec![0x3e, 0], "f16 [1] [1.5]"),
        ("1xbf16", "<V2", &[1], vec![0xc0, 0x3f], "bf16 [1] [1.5]"),
        ("1xbf16", "|V2", &[1], vec![0, 0xc0], "bf16 [1] [-2.0]"),
        ("f64", ">f8", &[], 0.1f64.to_be_bytes().into(), "f64 [] [0.1]"),
        ("?x3xf32", "<f4", &[0, 3], Vec::new(), "f32 [0,3] []"),
        ("complex<f32>", "<c8", &[], parts.map(f32::to_le_bytes).concat(), "c64 [] [[1.5,-2.0]]"),
        ("complex<f32>", ">c8", &[], parts.map(f32::to_be_bytes).concat(), "c64 [] [[1.5,-2.0]]"),
    ];
    let files = cases.iter().enumerate().map(|(n, (of, descr, shape, data, _))| {
        (of.to_string(), format!("{n}.NPY"), npy(descr, n % 2 == 1, shape, data))
    });
    assert_eq!(outputs(&through(&files.collect_vec())), cases.map(|case| case.4));
}

#[test]
fn fortran_order_is_read_at_any_rank() {
    let (mut random, mut files, mut wanted) = (Rng::with_seed(3), Vec::new(), Vec::new());
    for n in 0..20 {
        let shape = (0..random.usize(1..5)).map(|_| random.usize(1..5)).collect_vec();
        // Each element is its own place in row-major order, and the first axis is the fastest.
        let columns = shape.iter().rev().map(|&size| 0..size).multi_cartesian_product();
        let place = |index: Vec<usize>| {
            index.iter().rev().zip(&shape).fold(0, |place, (at, size)| place * size + at) as i16
        };
        let data = columns.flat_map(|index| place(index).to_le_bytes()).collect_vec();
        let [sizes, places] = [shape.iter().join(","), (0..data.len() / 2).join(",")];
        wanted.push(format!("i16 [{sizes}] [{places}]"));
        let of = format!("{}xi16", shape.iter().join("x"));
        files.push((of, format!("{n}.npy"), npy("<i2", true, &shape, &data)));
    }
    assert_eq!(outputs(&through(&files)), wanted);
}

#[test]
fn a_header_is_read_in_any_version_and_however_it_is_spelled() {
    let headers = [
        (1, r#"{"shape": (2L, 1L), "descr": "|i1", "fortran_order": False}"#),
        (2, "{ 'fortran_order' : True , 'shape' : ( 2 , 1 , ) , 'descr' : '<i1' , }  \n"),
        (3, "{'descr':'|i1','shape':[2,1],'fortran_order':False}\n"),
    ];
    let files = headers.map(|(version, text)| {
        let length = &(text.len() as u32).to_le_bytes()[..if version == 1 { 2 } else { 4 }];
        let bytes = [b"\x93NUMPY", &[version, 0][..], length, text.as_bytes(), &[7, 8]].concat();
        ("2x1xi8".to_owned(), format!("{version}.npy"), bytes)
    });
    assert_eq!(outputs(&through(&files)), ["i8 [2,1] [7,8]"; 3]);
}

#[test]
fn an_archive_gives_its_only_array_or_the_named_one() {
    let [one, two] = [1, 2].map(|value| npy("|i1", false, &[], &[value]));
    let both = npz(&[("w", &one), ("b", &two)], CompressionMethod::Deflated);
    let only = npz(&[("arr_0", &one)], CompressionMethod::Stored);
    let files = [("only.npz", &only), ("both.npz:b", &both), ("misnamed.npy", &only)];
    let files = files.map(|(name, bytes)| ("i8".into(), name.into(), bytes.clone()));
    assert_eq!(outputs(&through(&files)), ["i8 [] [1]", "i8 [] [2]", "i8 [] [1]"]);
}

#[test]
fn what_cannot_be_read_is_named() {
    let sound = npy("<i2", false, &[2, 3], &[7; 12]);
    let both = npz(&[("w", &sound), ("b", &sound)], CompressionMethod::Stored);
    let fields = "{'descr': [('a', '<i2', (2,))], 'fortran_order': False, 'shape': (1,), }";
    let records = [&sound[..10], format!("{fields:117}\n").as_bytes(), &[0; 4]].concat();
    let mut flipped = both.clone();
    flipped[both.windows(12).position(|bytes| bytes == [7; 12]).unwrap()] = 8;
    for (name, bytes, words) in [
        ("x.npy", &sound[..sound.len() - 1], "cut short: its 11 bytes of data do not fit [2, 3]"),
        ("x.npy", &sound[..40], "cut short, inside its header"),
        ("x.npy", &sound.repeat(2), "more data than the 12 bytes"),
        ("x.npy", b"1,2,3\n4,5,6\n", "not a .npy file"),
        ("x.npy", b"", "not a .npy file"),
        ("x.npy", &npy("<U3", false, &[1], &[0; 12]), "`<U3`. It must hold booleans"),
        ("x.npy", &npy("<f16", false, &[1], &[0; 16]), "`<f16`"),
        ("x.npy", &npy("|O", false, &[1], &[]), "not a .npy file of numbers"),
        ("x.npy", &npy("f4", false, &[1], &[0; 4]), "not a .npy file of numbers"),
        ("x.npy", &records, "it holds records"),
        ("x.npy", b"\x93NUMPY\x04\x00", "unknown version 4.0"),
        ("x.npy", b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "its header is too long"),
        ("x.npy", &npy("<f8", false, &[1 << 30, 1 << 30], &[]), "too large"),
        ("x.npz", &both, "the arrays w, b. Name one, as in x.npz:w"),
        ("x.npz:c", &both, "no array `c`. Its arrays are w, b"),
        ("x.npz:w", &both[..200], "cut short"),
        ("x.npz:w", &flipped, "checksum"),
    ] {
        let ran = through(&[("2x3xi16".into(), name.into(), bytes.to_vec())]);
        assert!(ran.status != 0 && ran.stderr.contains(words), "no `{words}` in {}", ran.stderr);
    }
}

#[test]
fn outputs_are_saved_whole_as_numpy_reads_them() {
    let folder = folder_with("");
    let saved = |arguments: &[&str]| {
        let ran = lowerdeck(folder.path(), &[&["run", "-o", "y.npy"], arguments].concat());
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        fs::read(folder.path().join("y.npy")).unwrap()
    };
    let small = saved(&["--kernel", "neg", "--elem-type", "i16", "-i", "[[1, 2, 3], [4, 5, 6]]"]);
    let shorts =
        |values: [i16; 6]| npy("<i2", false, &[2, 3], &values.map(i16::to_le_bytes).concat());
    assert_alike(&small, &shorts([-1, -2, -3, -4, -5, -6]));
    // The first file gives a template its type.
    let squares = saved(&["--kernel", "mul", "-i", "y.npy", "-i", "y.npy"]);
    assert_alike(&squares, &shorts([1, 4, 9, 16, 25, 36]));
    let large = saved(&["--kernel", "neg", "-i", "iota:70000"]);
    let singles = (0..70_000).flat_map(|n| (-(n as f32)).to_le_bytes()).collect_vec();
    assert_alike(&large, &npy("<f4", false, &[70_000], &singles));
    let flags = saved(&["--kernel", "is_nan", "-i", "[nan, 1]"]);
    assert_alike(&flags, &npy("|b1", false, &[2], &[1, 0]));
}

#[test]
fn a_bf16_file_that_we_wrote_reads_back_and_no_other_is_rounded() {
    let source =
        "func.func @f(%x: tensor<?xbf16>) -> tensor<?xbf16> { return %x : tensor<?xbf16> }";
    let folder = folder_with(source);
    let run =
        |input| lowerdeck(folder.path(), &["run", "x.mlir", "--json", "-i", input, "-oy.npy"]);
    let wanted = [r#"bf16 [4] [0.10009765625,-0.0,"nan","-inf"]"#];
    assert_eq!(outputs(&run("[0.1, -0.0, nan, -inf]")), wanted);
    let saved = fs::read(folder.path().join("y.npy")).unwrap();
    let first = (0.1f32.to_bits() + 0x8000) & 0xffff_0000;
    assert_alike(&saved[..132], &npy("<f4", false, &[4], &first.to_le_bytes()));
    assert_eq!(outputs(&run("y.npy")), wanted);

    let singles = npy("<f4", false, &[2], &[0.5f32, 0.1].map(f32::to_le_bytes).concat());
    fs::write(folder.path().join("x.npy"), singles).unwrap();
    let ran = run("x.npy");
    assert!(ran.status == 1 && ran.stderr.contains("cannot hold 0.1"), "{}", ran.stderr);
}

#[test]
fn a_large_output_may_be_an_argument_or_a_part_of_one() {
    let (row, half) = ("memref<?xi32>", "memref<1048576xi32, strided<[1], offset: 1048576>>");
    let folder = folder_with(format!(
        "func.func @f(%a: {row}, %b: {row}, %unused: {row}) -> ({row}, {half}, {row}) {{
           %half = memref.subview %b[1048576] [1048576] [1] : {row} to {half}
           return %a, %half, %a : {row}, {half}, {row}
         }}"
    ));
    let data = (0..2 << 20).flat_map(i32::to_le_bytes).collect_vec();
    fs::write(folder.path().join("x.npy"), npy("<i4", false, &[2 << 20], &data)).unwrap();
    let arguments = "run x.mlir -ix.npy -ix.npy -ix.npy -oa.npy -ob.npy -oc.npy";
    let ran = lowerdeck(folder.path(), &arguments.split(' ').collect_vec());
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    for (name, wanted) in [("a.npy", &data[..]), ("b.npy", &data[4 << 20..]), ("c.npy", &data)] {
        assert!(fs::read(folder.path().join(name)).unwrap()[128..] == *wanted, "{name}");
    }
}

#[test]
fn the_constants_of_pythons_json_are_numbers_outside_strings() {
    let input = r#"{"data": [NaN, Infinity,-Infinity, -1]}"#;
    let source = r#"// é \"NaN\" -Infinity \\"#;
    let request = format!(r#"{{"source": "{source}", "run": {{"inputs": [{input}]}}}}"#);
    let server = Server::start();
    let compile = |request: &str| -> Trace {
        serde_json::from_str(&text(server.post("/api/v1/compile", request))).unwrap()
    };
    let step = format!("/api/v1/traces/{}/steps/0", compile(&request).id);
    assert_eq!(text(server.get(&step)), r#"// é "NaN" -Infinity \"#);

    let wanted = [r#"f32 [4] ["nan","-inf","inf",1.0]"#];
    let request = format!(r#"{{"kernel": "neg", "run": {{"inputs": [{input}]}}}}"#);
    assert_eq!(compile(&request).outputs(), wanted);
    for flags in [["-i", input], ["--inputs", &format!("[{input}]")]] {
        let arguments = [&["run", "--json", "--kernel", "neg"], &flags[..]].concat();
        assert_eq!(outputs(&lowerdeck(server.data.path(), &arguments)), wanted);
    }
}
