//! Whether this machine has a card that a job can use.

use crate::{
    Limits, client::Client, process::ZygoteHandle, protocol::Profile, rota::Rota,
    supervisor::Supervisor, zygote::Setup,
};
use lowerdeck_runtime::gpu::cuda::{Card, NO_DRIVER, has_driver};
use std::io;

const MAX_EVENT: u64 = 1 << 16;

/// A job process opens the card, in its sandbox, so CUDA never starts here. An error is a clause.
pub async fn card(limits: &Limits) -> Result<Card, String> {
    if !has_driver() {
        return Err(NO_DRIVER.into());
    }
    let seat = Rota::new(1).enter(Client::default()).into();
    let ask = async {
        let zygote = ZygoteHandle::start(Setup { limits: *limits, warm_up: false, slots: 1 })?;
        let mut process = zygote.spawn(MAX_EVENT, Profile::Card)?;
        // `Ready` says nothing of the card.
        process.receive().await?;
        io::Result::Ok(
            Supervisor::new(process, limits, crate::Toolchains::none(), &seat).card().await,
        )
    };
    ask.await.map_err(|error| format!("a job process does not start: {error}"))?
}
