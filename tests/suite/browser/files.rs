//! Files, and the names in them.

use super::{Browse, TENSOR_HEADER, TENSOR_TD, installed};
use crate::server::Server;
use lowerdeck_api::browser::{Browsed, Colour, Lines, Mark, Pairing, SymbolCard, Uses};

#[test]
fn a_file_has_its_outline_its_colours_and_its_links() {
    let server = Server::start();
    let raw = std::fs::read_to_string(installed().join(TENSOR_HEADER)).unwrap();
    assert!(server.raw(TENSOR_HEADER) == raw);
    let Browsed::Folder(root) = server.ask("files") else { panic!("the root is a folder") };
    let names: Vec<_> = root.entries.iter().map(|entry| &entry.name).collect();
    assert_eq!(names, ["mlir", "mlir-c", "op_definitions"]);

    let Browsed::File(file) = server.ask(&format!("files/{TENSOR_HEADER}")) else { panic!() };
    let class = file.outline.iter().find(|item| item.name == "EmptyOp").unwrap();
    assert_eq!(server.line(TENSOR_HEADER, class.end), "};");
    assert!(file.folds.contains(&(class.line, class.end)));
    let section = file.sections.iter().find(|it| it.name == "GET_OP_CLASSES").unwrap();
    assert!((section.line..section.end).contains(&class.line));
    assert_eq!(file.counterparts[0], TENSOR_TD);

    for (file, line, word, colour, target) in [
        (TENSOR_HEADER, class.line, "class", Colour::Keyword, None),
        (
            TENSOR_HEADER,
            class.line,
            "OneResult",
            Colour::Type,
            Some("browse/mlir/IR/OpDefinition.h#L"),
        ),
        (TENSOR_TD, 12, "include", Colour::Keyword, None),
        (
            TENSOR_TD,
            12,
            "TensorBase.td\"",
            Colour::String,
            Some("browse/mlir/Dialect/Tensor/IR/TensorBase.td"),
        ),
        ("op_definitions/math/abs.mlir", 0, "func.func", Colour::Op, Some("ops/func.func")),
        ("op_definitions/kernels.toml", 0, "\"", Colour::String, None),
    ] {
        let lines: Lines = server.ask(&format!("lines/{file}?from={line}&to={}", line + 40));
        let found = lines.lines.iter().find_map(|line| {
            line.spans
                .iter()
                .find(|span| line.text[span.0 as usize..span.1 as usize].ends_with(word))
        });
        let span = found.unwrap_or_else(|| panic!("{file} has no span for {word}"));
        assert_eq!((span.2, span.3.is_some()), (colour, target.is_some()), "{word}");
        let page = span.3.map_or("", |number| &lines.targets[number as usize]);
        assert!(page.starts_with(target.unwrap_or_default()), "{page}");
    }
    assert!(server.ask::<Lines>(&format!("lines/{TENSOR_TD}?from=4294967295")).lines.is_empty());
}

#[test]
fn a_name_resolves_by_the_rules_of_its_language() {
    let server = Server::start();
    let (scf, emitc) = ("mlir/Dialect/SCF/IR/SCFOps.h.inc", "mlir/Dialect/EmitC/IR/EmitC.h.inc");
    for (file, start, word, name) in [
        (TENSOR_HEADER, "class EmptyOp :", "OneResult", "mlir::OpTrait::OneResult"),
        (TENSOR_HEADER, "class EmptyOp :", "Impl", "mlir::OpTrait::OneTypedResult::Impl"),
        (scf, "ForOpAdaptor(ForOp op)", "ForOp op", "mlir::scf::ForOp"),
        (emitc, "ForOpAdaptor(ForOp op)", "ForOp op", "mlir::emitc::ForOp"),
        // After a comment that ends in a full stop.
        ("mlir/IR/PatternMatch.h", "Operation *eraseOpResults", "Operation", "mlir::Operation"),
        // Through a base class, a result's type and a parameter's type.
        (scf, "return {std::next(getOperation()", "getOperation", "mlir::OpState::getOperation"),
        (
            scf,
            "return {std::next(getOperation()",
            "operand_begin",
            "mlir::Operation::operand_begin",
        ),
        ("mlir/IR/Matchers.h", "if (!op->hasTrait<", "hasTrait", "mlir::Operation::hasTrait"),
        (TENSOR_TD, "def Tensor_EmptyOp", "Tensor_Op", "Tensor_Op"),
    ] {
        let card: SymbolCard = server.ask(&format!("symbol/{}", server.at(file, start, word)));
        assert_eq!(card.name, name);
        let line = server.line(&card.definition.file, card.definition.line);
        assert!(line.contains(name.rsplit("::").next().unwrap()), "{name} is not on: {line}");
    }
    // LLVM's headers are not indexed, and nothing of MLIR may stand in for them.
    let outside = server.at(TENSOR_HEADER, "::llvm::LogicalResult verify", "LogicalResult");
    assert_eq!(server.status(&format!("symbol/{outside}")), 404);

    let uses: Uses = server.ask(&format!("uses/{}", server.at(scf, "class ForOp :", "ForOp")));
    let used_in = |file: &str| uses.files.iter().any(|it| it.file == file);
    assert!(used_in("mlir/Dialect/SCF/Utils/Utils.h") && !used_in(emitc));
}

#[test]
fn a_declaration_and_its_header_pair_up_both_ways() {
    let server = Server::start();
    let words = |mark: &Mark| {
        server.line(&mark.file, mark.line)[mark.column as usize - 1..][..mark.length as usize]
            .to_owned()
    };
    let from_td = server.at(TENSOR_TD, "def Tensor_EmptyOp", "def");
    let from_header = server.at(TENSOR_HEADER, "class EmptyOp :", "class");
    let pairs = server.ask::<Pairing>(&format!("pairs/{from_td}")).pairs;
    assert_eq!(pairs, server.ask::<Pairing>(&format!("pairs/{from_header}")).pairs);
    let pair = pairs.iter().find(|pair| pair.label == "$dynamicSizes").unwrap();
    assert_eq!(pair.sources.iter().map(words).collect::<Vec<_>>(), ["$dynamicSizes"; 2]);
    assert_eq!(words(&pair.generated[0]), "getDynamicSizes");
    assert!(pair.generated.iter().all(|mark| words(mark).contains("ynamicSizes")));
}
