//! How many of a launch's warps fit on one multiprocessor.

use lowerdeck_api::{KernelResources, Launch, Occupancy, Trace};

const WARP: u64 = 32;
const REGISTERS: u64 = 64 << 10;
/// A multiprocessor has four schedulers, each with its own quarter of the registers.
const QUARTERS: u64 = 4;
/// A warp gets registers in multiples of this.
const REGISTER_UNIT: u64 = 256;

/// From the table of compute capabilities in CUDA's programming guide: the most warps, the most
/// blocks, and the KiB of shared memory.
fn limits(capability: u32) -> Option<[u64; 3]> {
    Some(match capability {
        70 | 72 => [64, 32, 96],
        75 => [32, 16, 64],
        80 => [64, 32, 164],
        86 => [48, 16, 100],
        87 => [48, 16, 164],
        89 | 120 | 121 => [48, 24, 100],
        90 | 100 | 103 => [64, 32, 228],
        _ => return None,
    })
}

/// Gives each launch its occupancy, where `ptxas` has told the kernel's registers.
pub fn add_occupancy(trace: &mut Trace) {
    let run = trace.run.as_mut().and_then(|run| run.gpu.as_mut());
    let Some((code, run)) = trace.gpu.as_ref().zip(run) else { return };
    let capability = code.arch.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(0);
    for launch in &mut run.launches {
        let kernel = code.kernels.iter().find(|it| it.name == launch.kernel);
        launch.occupancy = kernel.and_then(|kernel| occupancy(capability, kernel, launch));
    }
}

fn occupancy(capability: u32, kernel: &KernelResources, launch: &Launch) -> Option<Occupancy> {
    let [most_warps, most_blocks, kibibytes] = limits(capability)?;
    let warps = launch.block.iter().product::<u64>().div_ceil(WARP).max(1);
    let of_a_warp = (kernel.registers.max(1) * WARP).next_multiple_of(REGISTER_UNIT);
    // Since Ampere the driver keeps 1 KiB for each block.
    let (reserved, unit) = if capability >= 80 { (1024, 128) } else { (0, 256) };
    let shared = launch.shared_bytes.checked_add(kernel.shared_bytes + reserved)?;
    let bounds = [
        (most_warps / warps, "threads"),
        (most_blocks, "blocks"),
        (REGISTERS / QUARTERS / of_a_warp * QUARTERS / warps, "registers"),
        ((kibibytes << 10) / shared.checked_next_multiple_of(unit)?.max(1), "shared memory"),
    ];
    let (blocks, cause) = bounds.into_iter().min_by_key(|it| it.0)?;
    Some(Occupancy { warps: blocks * warps, most_warps, limited_by: cause.into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_resource_can_be_the_limit() {
        let of = |capability, registers, shared_bytes, threads| {
            let kernel = KernelResources { registers, shared_bytes, ..Default::default() };
            let launch = Launch { block: [threads, 1, 1], ..Default::default() };
            occupancy(capability, &kernel, &launch).map(|it| (it.warps, it.limited_by)).unwrap()
        };
        assert_eq!(of(80, 32, 0, 256), (64, "threads".into()));
        assert_eq!(of(80, 16, 0, 32), (32, "blocks".into()));
        // The example of CUDA's guide to best practices.
        assert_eq!(of(70, 37, 0, 128), (48, "registers".into()));
        assert_eq!(of(70, 37, 0, 320), (40, "registers".into()));
        assert_eq!(of(86, 32, 48 << 10, 128), (8, "shared memory".into()));
    }
}
