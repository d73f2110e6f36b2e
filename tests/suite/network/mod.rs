//! A server on a network.
