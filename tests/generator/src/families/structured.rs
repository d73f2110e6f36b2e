//! The loop nest that every linalg op stands for.

use crate::{
    array::{Array, indices},
    machine::{Machine, Value},
    number::{Elem, Number},
    program::{Block, list},
    types::{Form, Type},
    writer::{Room, Writer},
};
use itertools::{Itertools, izip};

#[derive(Clone)]
pub struct Loops {
    /// For each loop, whether it is a reduction.
    pub reduces: Vec<bool>,
    /// For each axis of each operand, the loops whose sum indexes it. None is the index 0.
    pub maps: Vec<Vec<Vec<usize>>>,
}

impl Loops {
    pub fn elementwise(rank: usize, operands: usize) -> Self {
        Self::projecting(vec![false; rank], &vec![(0..rank).collect(); operands])
    }

    /// With one loop for each axis.
    pub fn projecting(reduces: Vec<bool>, maps: &[Vec<usize>]) -> Self {
        let map = |loops: &Vec<usize>| loops.iter().map(|&it| vec![it]).collect();
        Self { reduces, maps: maps.iter().map(map).collect() }
    }

    /// The shape of an operand, for loops of these sizes.
    pub fn shape(&self, operand: usize, sizes: &[usize]) -> Vec<usize> {
        let size =
            |sum: &Vec<usize>| sum.iter().map(|&it| sizes[it]).sum::<usize>() + 1 - sum.len();
        self.maps[operand].iter().map(size).collect()
    }

    /// `indexing_maps` and `iterator_types`.
    pub fn attributes(&self) -> String {
        let loops = list((0..self.reduces.len()).map(|it| format!("d{it}")));
        let sum = |sum: &Vec<usize>| match &sum[..] {
            [] => "0".into(),
            _ => sum.iter().map(|it| format!("d{it}")).join(" + "),
        };
        let map =
            |map: &Vec<_>| format!("affine_map<({loops}) -> ({})>", list(map.iter().map(sum)));
        let kind = |&reduces: &bool| if reduces { "\"reduction\"" } else { "\"parallel\"" };
        let (maps, kinds) = (list(self.maps.iter().map(map)), list(self.reduces.iter().map(kind)));
        format!("indexing_maps = [{maps}], iterator_types = [{kinds}]")
    }

    /// Calls `body` with each point and its operands' items, and stores what it gives in `outs`.
    pub fn run(
        &self,
        m: &mut Machine,
        ins: &[Array],
        outs: &[Array],
        mut body: impl FnMut(&mut Machine, &[usize], Vec<Number>) -> Option<Vec<Number>>,
    ) -> Option<()> {
        let operands = [ins, outs].concat();
        // With a reduction or a second output, it would matter what is written first.
        let overlaps =
            |out: &Array| operands.iter().filter(|it| it.shares_cells_with(out)).count() > 1;
        if (self.reduces.contains(&true) || outs.len() > 1) && outs.iter().any(overlaps) {
            return None;
        }
        let axes = izip!(&self.maps, &operands).flat_map(|(map, array)| izip!(map, &array.shape));
        let size = |it: usize| axes.clone().find(|(sum, _)| **sum == [it]).map(|(_, &size)| size);
        let sizes: Vec<usize> = (0..self.reduces.len()).map(size).collect::<Option<_>>()?;
        let only = |kind: bool| {
            izip!(&sizes, &self.reduces)
                .map(|(&n, &it)| if it == kind { n } else { 1 })
                .collect_vec()
        };
        m.in_any_order(indices(&only(false)), |m, outer| {
            for inner in indices(&only(true)) {
                let point = izip!(outer, inner).map(|(a, b)| a + b).collect_vec();
                let sum = |sum: &Vec<usize>| sum.iter().map(|&it| point[it]).sum::<usize>();
                let places = self.maps.iter().map(|map| map.iter().map(sum).collect_vec());
                let places = places.collect_vec();
                let items = izip!(&operands, &places).map(|(array, place)| m.load(array, place));
                let items = items.collect::<Option<_>>()?;
                let results = body(m, &point, items)?;
                for (array, place, result) in izip!(outs, &places[ins.len()..], results) {
                    m.store(array, place, result)?;
                }
            }
            Some(())
        })
    }
}

/// `ins(...) outs(...)`
pub fn operand_lists(w: &Writer, ins: &[Value], outs: &[Value]) -> String {
    let ins = if ins.is_empty() { String::new() } else { format!("ins({}) ", w.typed(ins)) };
    format!("{ins}outs({})", w.typed(outs))
}

/// ` -> ...`, for an op on tensors.
pub fn result_types(w: &Writer, outs: &[Value]) -> String {
    match w.ty(outs[0]).form {
        Form::Tensor => format!(" -> ({})", list(w.types(outs))),
        _ => String::new(),
    }
}

/// Any linalg op. Gives its results if it is on tensors, and else `outs`.
pub fn structured(
    w: &mut Writer,
    text: String,
    loops: &Loops,
    (ins, outs): (&[Value], &[Value]),
    blocks: Vec<Block>,
    body: impl Fn(&mut Machine, &[Block], &[usize], Vec<Number>) -> Option<Vec<Number>> + 'static,
) -> Vec<Value> {
    let on_tensors = w.ty(outs[0]).form == Form::Tensor;
    let types = if on_tensors { w.types(outs) } else { Vec::new() };
    let (loops, ins, targets) = (loops.clone(), ins.to_vec(), outs.to_vec());
    let results = w.op_with_blocks(&types, text, blocks, move |m, blocks| {
        let (ins, mut outs) = (m.all(&ins), m.all(&targets));
        if on_tensors {
            outs = outs.iter().map(Array::copy).collect();
        }
        loops.run(m, &ins, &outs, |m, point, items| body(m, blocks, point, items))?;
        Some(if on_tensors { outs } else { Vec::new() })
    });
    if on_tensors { results } else { outs.to_vec() }
}

/// The meaning of an op whose block takes an item of each operand.
pub fn run_block(m: &mut Machine, block: &Block, items: Vec<Number>) -> Option<Vec<Number>> {
    let results = block.run(m, items.into_iter().map(Array::scalar).collect())?;
    Some(results.iter().map(Array::first).collect())
}

/// A `linalg.generic`, whose `body` gets an item of each operand and gives one for each of `outs`.
/// After the items come the loops' positions, for [`loop_index`].
pub fn generic(
    w: &mut Writer,
    loops: &Loops,
    ins: &[Value],
    outs: &[Value],
    body: impl FnOnce(&mut Writer, &[Value]) -> Option<Vec<Value>>,
) -> Option<Vec<Value>> {
    let items = w.types(&[ins, outs].concat()).into_iter().map(|ty| ty.elem);
    let positions = loops.reduces.iter().map(|_| Elem::Index);
    let types = items.chain(positions).map(Type::scalar).collect_vec();
    let mut block = w.block(&types, Room::Scalars, |w, arguments| {
        let results = body(w, arguments)?;
        w.end("linalg.yield", results)
    })?;
    block.label = format!("^bb0({}):", w.declared(&block.arguments[..loops.maps.len()]));
    let (operands, results) = (operand_lists(w, ins, outs), result_types(w, outs));
    let text = format!("linalg.generic {{{}}}\n    {operands} ${results}", loops.attributes());
    Some(structured(w, text, loops, (ins, outs), vec![block], |m, blocks, point, mut items| {
        items.extend(point.iter().map(|&position| Number::Int(position as u64)));
        run_block(m, &blocks[0], items)
    }))
}

pub fn loop_index(w: &mut Writer, positions: &[Value], axis: usize) -> Value {
    let (position, text) = (positions[axis], format!("linalg.index {axis} : index"));
    w.op(&Type::scalar(Elem::Index), text, move |m| Some(m[position].clone()))
}
