//! Runs one fixed program, confined like a job.
