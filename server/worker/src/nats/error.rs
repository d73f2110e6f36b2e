//! Why NATS cannot be used. No error repeats a secret.

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum NatsError {
    #[error(
        "NATS's address is not of the form nats://[USER:PASSWORD@]HOST[:PORT], or the same with \
         tls://. In a password or token, write / ? # as %2F %3F %23"
    )]
    BadUrl,
    #[error("cannot use {path}: {1}", path = .0.display())]
    File(PathBuf, String),
    #[error(
        "NATS at {0} refuses these credentials; give USER:PASSWORD@ or TOKEN@ in its address, or \
         --nats-creds or --nats-nkey"
    )]
    Refused(String),
    #[error("cannot connect to NATS at {0}: {1}")]
    Unreachable(String, String),
    #[error("NATS at {0} cannot keep a queue: {1}. It needs JetStream: `nats-server --jetstream`")]
    NoQueue(String, String),
    #[error("NATS does not answer")]
    Silent,
}
