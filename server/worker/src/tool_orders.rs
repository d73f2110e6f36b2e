//! What the pool asks of the workers' toolchains, besides compiling.

use crate::{
    Pool, PoolError, Toolchains, host::Need, losses::Losses, order::Outcome, protocol::Job,
};
use bytes::Bytes;
use lowerdeck_api::{Diagnostic, PassInfo, Toolchain};
use lowerdeck_text::lit::{Invocation, Invoked, Program};
use std::{collections::BTreeSet, ops::ControlFlow};

impl Pool {
    /// The built-in one, and each build that a worker has of the others.
    pub async fn toolchains(&self) -> Vec<Toolchain> {
        let builtin = Toolchain {
            name: Toolchain::BUILTIN.into(),
            version: format!("LLVM version {}", lowerdeck_llvm::version()),
            modified: 0,
        };
        let others: BTreeSet<_> = self.tools().await.into_iter().collect();
        [builtin].into_iter().chain(others).collect()
    }

    async fn order(&self, tool: Option<String>, job: Job) -> Result<Outcome, PoolError> {
        let _place = self.place()?;
        let mut turn = self.turn(&Need { card: false, tool }, &Losses::default()).await?;
        turn.perform(job.into(), &mut |_| ControlFlow::Continue(())).await
    }

    pub async fn passes_of(&self, name: &str) -> Result<Vec<PassInfo>, PoolError> {
        let name = name.to_ascii_lowercase();
        match self.order(Some(name.clone()), Job::ListPasses(name)).await? {
            Outcome::Passes(passes) => passes.map_err(PoolError::malformed),
            _ => Err(PoolError::out_of_order()),
        }
    }

    /// The inner error says why the program was not run, or did not end.
    pub async fn invoke(
        &self,
        invocation: Invocation,
    ) -> Result<Result<Invoked, Diagnostic>, PoolError> {
        let tool = match &invocation.program {
            Program::MlirOpt(tool) => tool.clone(),
            _ => None,
        };
        match self.order(tool, Job::Invoke(invocation)).await {
            Ok(Outcome::Invoked(invoked)) => Ok(invoked),
            Ok(_) => Err(PoolError::out_of_order()),
            Err(PoolError::NoTool(error)) => Ok(Err(*error)),
            Err(error) => Err(error),
        }
    }

    /// A file of bytecode as text.
    pub async fn text_of(
        &self,
        bytecode: Bytes,
        chosen: Option<String>,
    ) -> Result<String, PoolError> {
        let reader = Toolchains::reader_of(&bytecode, chosen.as_deref());
        match self.order(reader, Job::Disassemble(bytecode, chosen)).await? {
            Outcome::Text(text) => text.map_err(PoolError::malformed),
            _ => Err(PoolError::out_of_order()),
        }
    }
}
