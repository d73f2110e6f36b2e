//! The ops that expand and collapse dimensions.

use super::{answers::index, shaped::Shaped};
use crate::tokens::{inside, items};
use crate::upgrade::scope::Scope;

/// Groups of dimensions as lists of numbers. They used to be affine maps.
pub fn groups(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let group = |text: &str| {
        let Some(map) = inside(scope.resolve(text), "affine_map") else {
            return text.starts_with('[').then(|| text.to_owned());
        };
        let (dims, results) = map.split_once("->")?;
        let dims = items(inside(dims, "")?);
        let number = |name| Some(dims.iter().position(|&dim| dim == name)?.to_string());
        let numbers: Option<Vec<_>> = items(inside(results, "")?).into_iter().map(number).collect();
        Some(format!("[{}]", numbers?.join(", ")))
    };
    Some(items(a[0]).into_iter().map(group).collect::<Option<Vec<_>>>()?.join(", "))
}

/// The op that takes the first type to the second.
pub fn direction(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let (from, to) = (Shaped::read(a[0], scope)?, Shaped::read(a[1], scope)?);
    let way = if from.dims.len() < to.dims.len() { "expand" } else { "collapse" };
    Some(format!("{}.{way}_shape", from.kind))
}

/// Takes the value, the groups and both types. A group can have one size that is not known.
pub fn output_shape(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let (kind, mut sizes) = (Shaped::read(a[2], scope)?.kind, Shaped::read(a[3], scope)?.dims);
    for (group, dim) in items(a[1]).into_iter().zip(0..) {
        let member = |text: &str| text.parse().ok().filter(|&at: &usize| at < sizes.len());
        let members: Option<Vec<_>> = items(inside(group, "")?).into_iter().map(member).collect();
        let (open, known): (Vec<_>, _) = members?.into_iter().partition(|&at| sizes[at] == "?");
        let open = match open[..] {
            [] => continue,
            [open] => open,
            _ => return None,
        };
        let times = |product: u64, &at: &usize| product.checked_mul(sizes[at].parse().ok()?);
        let product = known.iter().try_fold(1, times)?;
        let dim = index(&format!("{dim}"), scope);
        sizes[open] = scope.add(&format!("{kind}.dim {}, {dim} : {}", a[0], a[2]));
        if product != 1 {
            let product = index(&product.to_string(), scope);
            sizes[open] = scope.add(&format!("arith.divui {}, {product} : index", sizes[open]));
        }
    }
    Some(sizes.join(", "))
}
