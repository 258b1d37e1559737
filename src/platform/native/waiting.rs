//! Pipes and devices, which can keep a program waiting for ever. These waits heed the limits.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::time::Duration;

pub use self::system::is_ready;
use crate::guard;

/// How long a wait lasts between two looks at the limits.
const PATIENCE: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
pub enum Direction {
    In,
    Out,
}

pub fn until_ready(stream: &impl system::Stream, direction: Direction) -> io::Result<()> {
    while !is_ready(stream, direction, PATIENCE) {
        guard::check_after_waiting().map_err(io::Error::other)?;
    }
    Ok(())
}

/// An open pipe or device.
pub(super) struct Patient(File);

impl Patient {
    pub fn open(options: &mut OpenOptions, path: &Path) -> io::Result<Self> {
        system::never_block(options);
        loop {
            match options.open(path) {
                Err(cause) if system::lacks_reader(&cause, path) => std::thread::sleep(PATIENCE),
                opened => return opened.map(Self),
            }
            guard::check_after_waiting().map_err(io::Error::other)?;
        }
    }

    fn when_ready(
        &mut self,
        direction: Direction,
        mut attempt: impl FnMut(&mut File) -> io::Result<usize>,
    ) -> io::Result<usize> {
        loop {
            until_ready(&self.0, direction)?;
            match attempt(&mut self.0) {
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => {
                    guard::check_after_waiting().map_err(io::Error::other)?;
                }
                done => return done,
            }
        }
    }
}

impl Read for Patient {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.when_ready(Direction::In, |file| file.read(buffer))
    }
}

impl Write for Patient {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.when_ready(Direction::Out, |file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(unix)]
mod system {
    pub use std::os::fd::AsFd as Stream;
    use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::io::Errno;

    use super::*;

    /// Whether the stream can be used without waiting, or becomes so within `wait`.
    pub fn is_ready(stream: &impl Stream, direction: Direction, wait: Duration) -> bool {
        let wanted = match direction {
            Direction::In => PollFlags::IN,
            Direction::Out => PollFlags::OUT,
        };
        let ready =
            poll(&mut [PollFd::new(stream, wanted)], Timespec::try_from(wait).ok().as_ref());
        !matches!(ready, Ok(0) | Err(Errno::INTR))
    }

    pub fn never_block(options: &mut OpenOptions) {
        options.custom_flags(rustix::fs::OFlags::NONBLOCK.bits().cast_signed());
    }

    /// Whether opening failed only because nobody reads from the pipe yet.
    pub fn lacks_reader(cause: &io::Error, path: &Path) -> bool {
        Errno::from_io_error(cause) == Some(Errno::NXIO)
            && path.metadata().is_ok_and(|found| found.file_type().is_fifo())
    }
}

/// Without `poll`, whatever has to wait simply blocks.
#[cfg(not(unix))]
mod system {
    use super::*;

    pub trait Stream {}

    impl<T> Stream for T {}

    pub fn is_ready(_: &impl Stream, _: Direction, wait: Duration) -> bool {
        !wait.is_zero()
    }

    pub fn never_block(_: &mut OpenOptions) {}

    pub fn lacks_reader(_: &io::Error, _: &Path) -> bool {
        false
    }
}
