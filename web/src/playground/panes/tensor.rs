//! A tensor as a table: its last dimension across, the others down.

use crate::{controls::CopyButton, playground::model::inputs, units};
use leptos::prelude::*;
use lowerdeck_api::{ElemType, Summary, Tensor, element_count};

const MAX_ROWS: usize = 128;
const MAX_COLUMNS: usize = 32;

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
    let summary = tensor.summary.as_ref().map(|it| summary(it, tensor.dtype));
    let copy = tensor.data.is_some().then(|| {
        let text = move || {
            let elements = tensor.elements().iter().map(|it| it.display(tensor.dtype));
            inputs::nested(&tensor.shape, &elements.collect::<Vec<_>>())
        };
        view! { <CopyButton what="the values" text /> }
    });
    let label = name.clone();
    view! {
        <figure aria-label=label>
            <figcaption>
                <b>{name}</b> <code>{type_text}</code> <span>{extent}</span> {copy}
            </figcaption>
            {summary}
            <div class="table-frame">{table}</div>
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
    let vector_columns = if tensor.dtype.int_range().is_some() { 8 } else { 4 };
    let (width, outer) = match tensor.shape[..] {
        [] => (1, &[][..]),
        [length] => (vector_columns.min(length as usize), &[][..]),
        [ref outer @ .., last] => (last as usize, outer),
    };
    let rows = tensor.elements().chunks(width.max(1)).take(MAX_ROWS);
    let rows: Vec<_> = rows.map(|row| &row[..row.len().min(MAX_COLUMNS)]).collect();
    let shown = rows.iter().map(|row| row.len()).sum();
    let has_row_heads = !outer.is_empty() || rows.len() > 1;

    let columns = 0..rows.first().map_or(0, |row| row.len());
    let heads = columns.map(|column| view! { <th scope="col">{column}</th> }).collect_view();
    let head = (!tensor.shape.is_empty()).then(
        || view! { <thead><tr>{has_row_heads.then(|| view! { <th /> })}{heads}</tr></thead> },
    );
    let body = rows.iter().enumerate().map(|(number, row)| {
        let index =
            if outer.is_empty() { (number * width).to_string() } else { index(outer, number) };
        let head = has_row_heads.then(|| view! { <th scope="row">{index}</th> });
        let cells = row.iter().map(|it| it.display(tensor.dtype));
        let cells = cells.map(|text| view! { <td>{text}</td> }).collect_view();
        view! { <tr>{head}{cells}</tr> }
    });
    let body = body.collect_view();
    (view! { <table>{head}<tbody>{body}</tbody></table> }, shown)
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
