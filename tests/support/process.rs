//! Running a program and looking at how it ended.

use std::process::Command;

/// How a program ended.
#[derive(Debug)]
pub struct Finished {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub trait Run {
    /// Runs to the end, whatever the exit status.
    fn finish(&mut self) -> Finished;

    /// Runs to the end, and fails the test with all output unless the exit status is `code`.
    fn exits(&mut self, code: i32) -> Finished;

    #[track_caller]
    fn succeeds(&mut self) -> Finished {
        self.exits(0)
    }
}

impl Run for Command {
    #[track_caller]
    fn finish(&mut self) -> Finished {
        let output = match self.output() {
            Ok(output) => output,
            Err(error) => panic!("cannot run {self:?}: {error}"),
        };
        Finished {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    fn exits(&mut self, code: i32) -> Finished {
        let finished = self.finish();
        assert!(
            finished.code == Some(code),
            "{self:?} ended with {:?}, not {code}\n{}\n{}",
            finished.code,
            finished.stdout,
            finished.stderr
        );
        finished
    }
}
