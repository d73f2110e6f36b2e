//! A tensor as a table: its last dimension across, the others down.

use crate::controls::CopyButton;
use leptos::prelude::*;
use lowerdeck_api::{ElemType, Summary, Tensor, TypeClass, element_count};
use lowerdeck_model::{inputs, units};

const MAX_ROWS: usize = 128;
const MAX_COLUMNS: usize = 32;
const MAX_CELL_BYTES: usize = 1000;

#[component]
pub fn TensorTable(name: String, tensor: Tensor) -> impl IntoView {
    let sizes: String = tensor.shape.iter().map(|size| format!("{size}×")).collect();
    let type_text = format!("{sizes}{}", tensor.dtype);
    let (table, shown) = table(&tensor);
    let count = element_count(&tensor.shape).unwrap_or(u64::MAX) as usize;
    let extent = (shown < count || count == 0).then(|| match count {
        0 => "no elements".to_owned(),
        _ => format!("{shown} of {}", units::count(count, "element")),
    });
    // That of strings is of their lengths, which nobody would guess.
    let summary = tensor
        .summary
        .as_ref()
        .filter(|_| !tensor.dtype.is_bytes())
        .map(|it| summary(it, tensor.dtype));
    let (has_bytes, is_whole) = (tensor.dtype.is_bytes(), tensor.summary.is_none());
    let copy = is_whole.then(|| {
        let text = move || inputs::nested(&tensor.shape, &tensor.texts().collect::<Vec<_>>());
        view! { <CopyButton what="the values" text /> }
    });
    let label = name.clone();
    view! {
        <figure aria-label=label>
            <figcaption>
                <b>{name}</b> <code>{type_text}</code> <span>{extent}</span> {copy}
            </figcaption>
            {summary}
            <div class="table-frame" class:bytes=has_bytes tabindex="0">{table}</div>
        </figure>
    }
}

fn summary(summary: &Summary, dtype: ElemType) -> impl IntoView + use<> {
    let facts = [
        ("min", summary.min.display(dtype)),
        ("max", summary.max.display(dtype)),
        ("mean", summary.mean.display(ElemType::F32)),
        ("NaNs", summary.nans.to_string()),
    ];
    let facts = facts.map(|(name, value)| view! { <div><dt>{name}</dt> <dd>{value}</dd></div> });
    view! { <dl>{facts.collect_view()}</dl> }
}

/// The table, and how many elements it shows.
fn table(tensor: &Tensor) -> (impl IntoView + use<>, usize) {
    // A long vector is cut into rows, which hold fewer floats than integers.
    let vector_columns = match tensor.dtype.class() {
        TypeClass::Bytes => 1,
        TypeClass::Float | TypeClass::Complex => 4,
        _ => 8,
    };
    let (width, outer) = match tensor.shape[..] {
        [] => (1, &[][..]),
        [length] => (vector_columns.min(length as usize), &[][..]),
        [ref outer @ .., last] => (last as usize, outer),
    };
    let texts: Vec<_> = tensor.texts().take(width.saturating_mul(MAX_ROWS)).collect();
    let rows = texts.chunks(width.max(1)).map(|row| &row[..row.len().min(MAX_COLUMNS)]);
    let rows: Vec<_> = rows.collect();
    let shown = rows.iter().map(|row| row.len()).sum();
    let has_row_heads = !outer.is_empty() || rows.len() > 1;

    let columns = 0..rows.first().map_or(0, |row| row.len());
    let heads = columns.map(|column| view! { <th scope="col">{column}</th> }).collect_view();
    let head = (width > 1 || tensor.shape.len() > 1).then(
        || view! { <thead><tr>{has_row_heads.then(|| view! { <th /> })}{heads}</tr></thead> },
    );
    let body = rows.iter().enumerate().map(|(number, row)| {
        let index =
            if outer.is_empty() { (number * width).to_string() } else { index(outer, number) };
        let head = has_row_heads.then(|| view! { <th scope="row">{index}</th> });
        let cells = row.iter().map(|text| view! { <td>{cell(text)}</td> }).collect_view();
        view! { <tr>{head}{cells}</tr> }
    });
    let body = body.collect_view();
    (view! { <table>{head}<tbody>{body}</tbody></table> }, shown)
}

fn cell(text: &str) -> String {
    let end = text.floor_char_boundary(MAX_CELL_BYTES);
    format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" })
}

/// The place of a row among the outer dimensions: `1,0`.
fn index(outer: &[u64], row: usize) -> String {
    let mut rest = row as u64;
    let mut index = vec![0; outer.len()];
    for (place, &size) in index.iter_mut().zip(outer).rev() {
        (*place, rest) = (rest % size.max(1), rest / size.max(1));
    }
    units::joined(&index, ",")
}
