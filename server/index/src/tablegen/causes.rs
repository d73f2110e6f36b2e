//! Which lines of a record make builders, hooks and extra members.

use super::{
    Cause, Made,
    sites::{Site, Subject, flag, records, string},
    syntax::nesting,
};
use crate::text::{occurrences, word_around};
use lowerdeck_api::browser::Kind;

/// What `mlir-tblgen` declares when a field is set.
#[rustfmt::skip]
const HOOKS: [(&str, &[&str]); 22] = [
    ("hasVerifier", &["verify"]),
    ("hasRegionVerifier", &["verifyRegions"]),
    ("hasFolder", &["fold"]),
    ("hasCanonicalizer", &["getCanonicalizationPatterns"]),
    ("hasCanonicalizeMethod", &["canonicalize", "getCanonicalizationPatterns"]),
    ("assemblyFormat", &["parse", "print"]),
    ("hasCustomAssemblyFormat", &["parse", "print"]),
    ("useCustomPropertiesEncoding", &["readProperties", "writeProperties"]),
    ("genVerifyDecl", &["verify", "verifyInvariants"]),
    ("mnemonic", &["getMnemonic"]),
    ("genMnemonicAlias", &["getAlias"]),
    ("hasConstantMaterializer", &["materializeConstant"]),
    ("hasOperationAttrVerify", &["verifyOperationAttribute"]),
    ("hasRegionArgAttrVerify", &["verifyRegionArgAttribute"]),
    ("hasRegionResultAttrVerify", &["verifyRegionResultAttribute"]),
    ("hasOperationInterfaceFallback", &["getRegisteredInterfaceForOp"]),
    ("useDefaultAttributePrinterParser", &["parseAttribute", "printAttribute"]),
    ("useDefaultTypePrinterParser", &["parseType", "printType"]),
    ("name", &["getDialectNamespace"]),
    ("summary", &["getDescription"]),
    ("dependentDialects", &["getDependentDialects"]),
    ("extraClassOf", &["classof"]),
];

pub fn hooks(subject: &Subject) -> Vec<Cause> {
    let record = subject.record;
    let is_set = |field: &str| {
        record.has_field(field)
            && (flag(record, field)
                || !string(record, field).is_empty()
                || record.list_init_value(field).is_ok_and(|list| !list.is_empty()))
    };

    HOOKS.iter().filter(|(field, _)| is_set(field)).map(|row| hook(subject, row)).collect()
}

/// What `mlir-tblgen` works out from an op's operands and results, unless a trait asked for it.
pub fn implied(subject: &Subject, kind: Kind) -> impl Iterator<Item = Cause> {
    const IMPLIED: [(&str, &[&str]); 2] = [
        ("results", &["inferReturnTypes", "getAsmResultNames"]),
        ("arguments", &["getEffects", "populateDefaultProperties"]),
    ];
    IMPLIED.iter().filter(move |_| kind == Kind::Op).map(|row| hook(subject, row))
}

fn hook(subject: &Subject, (field, names): &(&str, &[&str])) -> Cause {
    Cause {
        label: (*field).to_owned(),
        marks: vec![subject.field_mark(field)],
        made: Made::Hooks(names.iter().map(|name| (*name).to_owned()).collect()),
    }
}

pub fn builders(subject: &Subject, kind: Kind) -> Vec<Cause> {
    let (inputs, first) = match kind {
        Kind::Op => ("arguments", 0),
        // Their default builder comes before the others, and an op's come after.
        Kind::Type | Kind::Attribute => {
            ("parameters", usize::from(!flag(subject.record, "skipDefaultBuilders")))
        }
        _ => return Vec::new(),
    };
    let builders = records(subject.record, "builders");
    let statement = subject.sites.of_field(subject.record, "builders").map(|site| site.statement());
    let written = statement.as_ref().map(elements).filter(|it| it.len() == builders.len());
    let causes = builders.iter().enumerate().map(|(index, &builder)| {
        // LLVM keeps one record for builders that are alike, so its place may be in another op.
        let is_ours = |site: &Site| {
            let item = site.item();
            let holds =
                |it: &Site| it.file.text.path == item.file.text.path && it.tokens == item.tokens;
            !builder.anonymous() || subject.lineage.iter().any(holds)
        };
        let site = written.as_ref().map(|written| written[index].clone());
        let site = site.or_else(|| subject.sites.of_record(builder).pop().filter(is_ours));
        Cause {
            label: format!("builder {}", index + 1),
            marks: vec![site.map_or_else(|| subject.field_mark("builders"), |site| site.mark())],
            made: Made::Builder(first + index),
        }
    });
    let marks = vec![subject.field_mark(inputs)];
    causes.chain([Cause { label: inputs.to_owned(), marks, made: Made::DefaultBuilders }]).collect()
}

/// The first token of each element of `builders = [...]`.
fn elements(statement: &Site) -> Vec<Site> {
    let (file, mut depth) = (&statement.file, 0);
    let starts = statement.tokens.clone().filter(|&token| {
        depth += nesting(file.spelling(token));
        depth == 1 && matches!(file.spelling(token), "[" | ",") && file.spelling(token + 1) != "]"
    });
    starts.map(|token| statement.with(token + 1..token + 2)).collect()
}

/// The members in `extraClassDeclaration` and its like.
pub fn verbatim(subject: &Subject) -> Vec<Cause> {
    let mut causes = Vec::new();
    let fields =
        ["extraClassDeclaration", "extraSharedClassDeclaration", "extraTraitClassDeclaration"];
    for field in fields {
        for (name, line) in declared(string(subject.record, field)) {
            let found = subject.search(field, |site| {
                let at = site.text().find(line)? + occurrences(line, name).next()?;
                let start = site.file.bytes_of(&site.tokens).start + at;
                Some(site.file.text.mark(start..start + name.len()))
            });
            causes.push(Cause {
                label: name.to_owned(),
                marks: vec![found.unwrap_or_else(|| subject.field_mark(field))],
                made: Made::Verbatim(line.to_owned()),
            });
        }
    }
    causes
}

/// The lines of a class's body that seem to declare something, each after that thing's name.
pub fn declared(code: &str) -> Vec<(&str, &str)> {
    let (mut found, mut depth) = (Vec::new(), 0);
    for line in code.lines().map(str::trim) {
        let code = line.split("//").next().unwrap_or_default();
        let end = code.find(['(', '=', ';', '{']).filter(|_| depth == 0);
        if let Some(end) = end.filter(|_| !code.starts_with("template <") || code.contains('(')) {
            let name = &code[word_around(code, code[..end].trim_end().len())];
            found.extend((!name.is_empty()).then_some((name, line)));
        }
        depth += code.matches(['(', '{']).count() as i32 - code.matches([')', '}']).count() as i32;
    }
    found
}
