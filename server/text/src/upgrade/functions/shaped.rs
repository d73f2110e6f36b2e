//! Tensor, memref and vector types.

use super::answers::index;
use crate::tokens::{inside, items};
use crate::upgrade::scope::Scope;

pub struct Shaped {
    pub kind: String,
    /// `4`, `?`, `[4]`, or one `*`.
    pub dims: Vec<String>,
    pub element: String,
}

impl Shaped {
    pub fn read(text: &str, scope: &Scope<'_>) -> Option<Self> {
        let text = scope.resolve(text);
        let kind =
            ["tensor", "memref", "vector"].into_iter().find(|kind| text.starts_with(kind))?;
        let (mut rest, mut dims) = (*items(inside(text, kind)?).first()?, Vec::new());
        while rest.starts_with(|c: char| c.is_ascii_digit() || "?*[".contains(c)) {
            let (dim, after) = rest.split_once('x')?;
            dims.push(dim.trim().to_owned());
            rest = after.trim_start();
        }
        Some(Self { kind: kind.into(), dims, element: rest.into() })
    }

    pub fn sizes(&self) -> Option<Vec<u64>> {
        self.dims.iter().map(|dim| dim.parse().ok()).collect()
    }

    fn text(&self) -> String {
        let dims: String = self.dims.iter().map(|dim| format!("{dim}x")).collect();
        format!("{}<{dims}{}>", self.kind, self.element)
    }
}

/// A scalar is its own element.
pub fn element(of: &str, scope: &Scope<'_>) -> String {
    let element = Shaped::read(of, scope).map_or_else(|| of.to_owned(), |shaped| shaped.element);
    scope.resolve(&element).to_owned()
}

pub fn tensor_of(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    Some(Shaped { kind: "tensor".into(), ..Shaped::read(a[0], scope)? }.text())
}

/// A matrix's type as that of a batch of images of one pixel.
pub fn as_pixel(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let mut matrix = Shaped::read(a[0], scope).filter(|matrix| matrix.dims.len() == 2)?;
    matrix.dims.splice(1..1, ["1".into(), "1".into()]);
    Some(matrix.text())
}

/// What a vector holds at a list of indices.
pub fn indexed(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let vector = Shaped::read(a[0], scope)?;
    let dims = vector.dims.get(items(a[1]).len()..)?.to_vec();
    Some(if dims.is_empty() { vector.element } else { Shaped { dims, ..vector }.text() })
}

/// Of a list of all of a type's sizes, those that the type leaves open.
pub fn dynamic_sizes(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let (sizes, dims) = (items(a[0]), Shaped::read(a[1], scope)?.dims);
    let fits = |(size, dim): (&&str, &String)| size == dim || dim == "?" || size.starts_with('%');
    if sizes.len() != dims.len() || !sizes.iter().zip(&dims).all(fits) {
        return None;
    }
    let open = sizes.into_iter().zip(dims).filter(|(_, dim)| dim == "?");
    let value = |(size, _): (&str, _)| match size.starts_with('%') {
        true => size.to_owned(),
        false => index(size, scope),
    };
    Some(open.map(value).collect::<Vec<_>>().join(", "))
}

/// A list that is too short for a type, filled up with a number or else with the type's sizes.
pub fn completed(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let (mut list, dims) = (items(a[0]), Shaped::read(a[1], scope)?.dims);
    let missing = dims.get(list.len()..).filter(|missing| !missing.is_empty())?;
    list.extend(missing.iter().map(|size| *a.get(2).unwrap_or(&size.as_str())));
    (!list.contains(&"?")).then(|| list.join(", "))
}

/// The first type with ones put before its sizes, if it has a lower rank than the second.
pub fn with_rank(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let (low, high) = (Shaped::read(a[0], scope)?, Shaped::read(a[1], scope)?);
    let missing = high.dims.len().checked_sub(low.dims.len()).filter(|&missing| missing > 0)?;
    low.sizes().filter(|_| high.dims != ["*"])?;
    Some(Shaped { dims: [vec!["1".into(); missing], low.dims].concat(), ..low }.text())
}

/// The constant of a type that a kind of reduction can begin with.
pub fn neutral(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let number = match (a[0], element(a[1], scope).contains('f')) {
        ("add", true) => "-0.0",
        ("mul", true) => "1.0",
        ("add" | "or" | "xor" | "maxui", false) => "0",
        ("mul", false) => "1",
        ("and" | "minui", false) => "-1",
        _ => return None,
    };
    let is_vector = Shaped::read(a[1], scope).is_some();
    Some(format!(
        "{} : {}",
        if is_vector { format!("dense<{number}>") } else { number.into() },
        a[1]
    ))
}
