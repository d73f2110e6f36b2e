//! What NumPy, JAX, PyTorch and TensorFlow print around a tensor's values.

use super::shape;
use crate::{ElemType, element_count};

/// In lower case, and less their modules: `np.array`, `tf.Tensor`.
const CONSTRUCTORS: [&str; 5] = ["array", "devicearray", "asarray", "tensor", "constant"];

/// They say nothing of the values.
const REMARKS: [&str; 4] = ["device", "requires_grad", "grad_fn", "weak_type"];

/// What a print says of its values.
#[derive(Default)]
pub struct Facts {
    pub dtype: Option<ElemType>,
    shape: Option<Vec<u64>>,
}

impl Facts {
    /// From the name before a `(`: a constructor, or a scalar's type as in `np.float32(1.5)`.
    pub fn of_call(name: &str) -> Result<Self, String> {
        if CONSTRUCTORS.contains(&without_module(&name.to_ascii_lowercase())) {
            return Ok(Self::default());
        }
        let unknown = |_| format!("`{name}(...)` is not read. Give the values: [1, 2, 3]");
        Ok(Self { dtype: dtype(name).map_err(unknown)?, shape: None })
    }

    /// From what stands between `<tf.Tensor` and `numpy=`.
    pub fn of_header(header: &str) -> Result<Self, String> {
        let mut facts = Self::default();
        for (name, end) in [("shape", ')'), ("dtype", ',')] {
            if let Some((_, rest)) = header.rsplit_once(&format!("{name}=")) {
                facts.take_in(name, rest.split(end).next().unwrap_or(rest))?;
            }
        }
        Ok(facts)
    }

    /// Reads the arguments after the values, and gives what follows their `)`.
    pub fn read_arguments<'a>(&mut self, mut rest: &'a str) -> Result<&'a str, String> {
        while let Some(arguments) = rest.trim_start().strip_prefix(',') {
            let mut depth = 0_usize;
            let end = arguments.find(|c| {
                let is_end = depth == 0 && ",)".contains(c);
                depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
                is_end
            });
            let argument;
            (argument, rest) = arguments.split_at(end.unwrap_or(arguments.len()));
            let unnamed = || format!("`{}` is neither in the brackets nor named", argument.trim());
            let (name, value) = argument.split_once('=').ok_or_else(unnamed)?;
            self.take_in(&name.trim().to_ascii_lowercase(), value.trim())?;
        }
        rest.trim_start().strip_prefix(')').ok_or_else(|| "a `(` is not closed".into())
    }

    fn take_in(&mut self, name: &str, value: &str) -> Result<(), String> {
        match name {
            "dtype" => self.dtype = dtype(value)?,
            "shape" | "size" => self.shape = Some(shape::sizes(value)?),
            _ if REMARKS.contains(&name) => {}
            _ => return Err(format!("`{name}=` is not read, and may change what the values mean")),
        }
        Ok(())
    }

    /// The shape of the values, given that of their brackets. No values at all print as `[]`.
    pub fn shape(self, written: Vec<u64>) -> Result<Vec<u64>, String> {
        match self.shape {
            Some(stated) if written == [0] && element_count(&stated) == Some(0) => Ok(stated),
            Some(stated) if stated != written => {
                Err(format!("the values have the shape {written:?}, and not {stated:?}"))
            }
            _ => Ok(written),
        }
    }
}

fn without_module(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// Reads `float32`, `torch.float32`, `dtype(bfloat16)` or `'>f4'`. An `object` may be anything.
fn dtype(text: &str) -> Result<Option<ElemType>, String> {
    let name = text.trim_start_matches("dtype").trim_matches(|c| "()'\"<>|=_ ".contains(c));
    let name = without_module(name);
    // NumPy's codes count bytes, so its `i8` is not MLIR's.
    let code =
        name.split_at_checked(1).and_then(|(kind, size)| Some((kind, size.parse::<u32>().ok()?)));
    let name = match (name, code) {
        ("object", _) => return Ok(None),
        ("str", _) | (_, Some(("S" | "U", _))) => "string".into(),
        (_, Some((kind, bytes))) => {
            let kinds = [("i", "int"), ("u", "uint"), ("f", "float"), ("c", "complex")];
            let kind = kinds.iter().find(|(letter, _)| *letter == kind).map_or(kind, |it| it.1);
            format!("{kind}{}", 8 * u64::from(bytes))
        }
        _ => name.to_owned(),
    };
    name.parse().map(Some)
}
