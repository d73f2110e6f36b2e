//! The encodings of sparse tensors, which listed their levels until these became one map.

use super::attributes::{find, has_only};
use crate::tokens::{inside, items};
use crate::upgrade::scope::Scope;

const KEPT: &str =
    "dimLevelType lvlTypes dimOrdering dimToLvl pointerBitWidth posWidth indexBitWidth crdWidth";
const PROPERTIES: [(&str, &str); 3] =
    [("_nu_no", "(nonunique, nonordered)"), ("_nu", "(nonunique)"), ("_no", "(nonordered)")];

fn level(old: &str) -> String {
    let old = old.trim_matches('"').replace('-', "_").replace("compressed_hi", "loose_compressed");
    let with = |(end, properties)| Some(format!("{}{properties}", old.strip_suffix(end)?));
    PROPERTIES.into_iter().find_map(with).unwrap_or(old)
}

pub fn encoding(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let find = |names| find(a[0], names, scope);
    let levels = items(inside(find("dimLevelType lvlTypes")?, "")?);
    if !has_only(a[0], KEPT) {
        return None;
    }
    let plain = (0..levels.len()).map(|dim| format!("d{dim}")).collect::<Vec<_>>().join(", ");
    let (dims, order) = match find("dimOrdering dimToLvl") {
        Some(map) => {
            let (dims, order) = inside(map, "affine_map")?.split_once("->")?;
            (inside(dims, "")?, items(inside(order, "")?))
        }
        None => (&*plain, items(&plain)),
    };
    if order.len() != levels.len() {
        return None;
    }
    let levels = order.iter().zip(levels).map(|(dim, kind)| format!("{dim} : {}", level(kind)));
    let mut text = format!("map = ({dims}) -> ({})", levels.collect::<Vec<_>>().join(", "));
    for (new, names) in
        [("posWidth", "pointerBitWidth posWidth"), ("crdWidth", "indexBitWidth crdWidth")]
    {
        text.extend(find(names).map(|width| format!(", {new} = {width}")));
    }
    Some(format!("{{ {text} }}"))
}
