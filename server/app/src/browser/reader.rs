//! The confined process in which TableGen reads one file.

use lowerdeck_index::{Entry, Reading};
use lowerdeck_worker::{
    Limits,
    tool::{self, Output},
};
use std::{
    io::{self, Write},
    process::ExitCode,
};

pub const READER_COMMAND: &str = "__tablegen";

/// There are no entries if it failed.
pub async fn read(reading: &Reading, limits: &Limits) -> io::Result<(Option<Vec<Entry>>, Output)> {
    let input = serde_json::to_vec(&(reading, limits))?;
    let mut output = tool::supervise(tool::own_command(READER_COMMAND), &input, limits).await?;
    let entries = Entry::unpack(&output.stdout).filter(|_| output.failure.is_none());
    if entries.is_none() {
        output.failure.get_or_insert(tool::Failure::Silent);
    }
    Ok((entries, output))
}

pub fn reader_main() -> anyhow::Result<ExitCode> {
    let input = io::read_to_string(io::stdin())?;
    let (reading, limits): (Reading, Limits) = serde_json::from_str(&input)?;
    tool::confine_self(reading.readable().collect(), &limits)?;
    let Some(entries) = reading.run() else { return Ok(ExitCode::FAILURE) };
    io::stdout().write_all(&Entry::pack(&entries))?;
    Ok(ExitCode::SUCCESS)
}
