//! What a lesson needs of the server.

use lowerdeck_api::browser::OdsResult;
use lowerdeck_studies::Runner;

pub trait Host: Runner {
    /// Runs TableGen on a text, as the ODS playground does.
    fn tablegen(
        &self,
        source: String,
    ) -> impl Future<Output = Result<OdsResult, Self::Error>> + Send;
}
