//! The processors that LLVM knows, which its C API does not list.

use crate::bridge::{gather, lowerdeckCpuFeatures, lowerdeckListCpus, raw};

pub fn list_cpus(triple: &str) -> Vec<String> {
    // SAFETY: the triple outlives the call.
    gather(|text, user| unsafe { lowerdeckListCpus(raw(triple), text, user) })
}

pub fn cpu_features(triple: &str, cpu: &str) -> Vec<String> {
    // SAFETY: the names outlive the call.
    gather(|text, user| unsafe { lowerdeckCpuFeatures(raw(triple), raw(cpu), text, user) })
}
