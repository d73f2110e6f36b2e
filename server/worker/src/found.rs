//! Results that may have depended on how busy the machine was, and so may not be kept.

use std::pin::Pin;
use tokio::sync::OnceCell;

pub enum Found<T> {
    /// Another try would give the same.
    Settled(T),
    /// Time may have run out, or the job did not finish.
    Hurried(T),
}

impl<T> Found<T> {
    pub(crate) fn new(value: T, is_settled: bool) -> Self {
        if is_settled { Self::Settled(value) } else { Self::Hurried(value) }
    }

    /// The value, and whether it is settled.
    pub(crate) fn into_parts(self) -> (T, bool) {
        match self {
            Self::Settled(value) => (value, true),
            Self::Hurried(value) => (value, false),
        }
    }

    /// What the cell has, or else what `seek` finds. The cell keeps only what is settled.
    /// Outside a box, a job's large future would be copied into each one around it.
    pub async fn once<E>(
        cell: &OnceCell<T>,
        seek: Pin<Box<impl Future<Output = Result<Self, E>>>>,
    ) -> Result<T, E>
    where
        T: Clone,
    {
        let settled = async {
            match seek.await {
                Ok(Self::Settled(value)) => Ok(value),
                Ok(Self::Hurried(value)) => Err(Ok(value)),
                Err(error) => Err(Err(error)),
            }
        };
        cell.get_or_try_init(|| settled).await.cloned().or_else(|not_kept| not_kept)
    }
}
