//! The system's files.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom, Write};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::privacy;
use super::waiting::Patient;
use crate::platform::{About, Disk, FileKind, Writing};

const MOST_LINKS: usize = 40;

pub struct SystemDisk;

impl SystemDisk {
    fn is_stream(&self, path: &Path) -> bool {
        self.about(path).is_ok_and(|found| found.kind == FileKind::Stream)
    }

    fn replace(&self, path: &Path, bytes: &[u8], is_private: bool) -> io::Result<()> {
        // Renaming over a link would cut it, so go to where it points.
        let target = self.real_path(path);
        let existing = fs::metadata(&target).ok();
        if existing.as_ref().is_some_and(Metadata::is_dir) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        if existing.as_ref().is_some_and(|found| found.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }

        // It takes an old file's mode only later, and must not be more open than that meanwhile.
        let mut options = File::options();
        options.read(true).write(true).create_new(true);
        if is_private || existing.is_some() {
            privacy::for_owner_only(&mut options);
        }

        // The draft lies beside the target, since only within a file system is a rename one step.
        let mut draft = tempfile::Builder::new()
            .make_in(folder_of(&target), |name| options.open(name))
            .map_err(|error| io::Error::from(error.kind()))?;
        draft.write_all(bytes)?;
        if let Some(found) = existing.filter(|_| !is_private) {
            draft.as_file().set_permissions(found.permissions())?;
        }

        // The bytes must be on the disk before the name is, or a crash could leave an empty file.
        draft.as_file().sync_all()?;
        draft.persist(&target)?;
        sync_name(&target)
    }
}

impl Disk for SystemDisk {
    fn about(&self, path: &Path) -> io::Result<About> {
        let found = fs::metadata(path)?;
        let kind = match found.file_type() {
            kind if kind.is_file() => FileKind::File,
            kind if kind.is_dir() => FileKind::Folder,
            _ => FileKind::Stream,
        };
        #[cfg(unix)]
        let identity = Some((found.dev(), found.ino()));
        #[cfg(not(unix))]
        let identity = None;
        Ok(About { kind, size: found.len(), modified: found.modified().ok(), identity })
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        // On Windows, std's own gives `\\?\C:\…`, which is no use in a message or a file's URI.
        if let Ok(real) = dunce::canonicalize(path) {
            return real;
        }

        // There is no file yet, but a link may lead to where it will be.
        let end = end_of_links(path);
        match (dunce::canonicalize(folder_of(&end)), end.file_name()) {
            (Ok(folder), Some(name)) => folder.join(name),
            _ => std::path::absolute(&end).unwrap_or(end),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
    }

    fn open(&self, path: &Path, skipped: u64) -> io::Result<Box<dyn Read>> {
        if self.is_stream(path) {
            return Ok(Box::new(Patient::open(File::options().read(true), path)?));
        }
        let mut file = File::open(path)?;
        if skipped > 0 {
            file.seek(SeekFrom::Start(skipped))?;
        }
        Ok(Box::new(file))
    }

    fn write(&self, path: &Path, bytes: &[u8], how: Writing) -> io::Result<()> {
        let mut options = File::options();
        match how {
            Writing::Create => options.write(true).create_new(true),
            _ if self.is_stream(path) => {
                return Patient::open(options.write(true), path)?.write_all(bytes);
            }
            Writing::Replace => return self.replace(path, bytes, false),
            Writing::ReplacePrivately => return self.replace(path, bytes, true),
            Writing::Append | Writing::AppendPrivately => options.append(true).create(true),
        };
        if how == Writing::AppendPrivately {
            privacy::for_owner_only(&mut options);
        }
        options.open(path)?.write_all(bytes)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to).and_then(|()| sync_name(to))
    }

    fn link(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::hard_link(from, to).and_then(|()| sync_name(to))
    }

    fn make_private(&self, path: &Path) -> io::Result<()> {
        privacy::close_to_others(path)
    }

    #[cfg(unix)]
    fn open_alone(&self, path: &Path) -> Option<Box<dyn Read>> {
        use rustix::fs::{FlockOperation, fcntl_lock};

        // This is the kind of lock that SQLite takes, here on all of the file.
        let file = File::options().read(true).write(true).open(path).ok()?;
        fcntl_lock(&file, FlockOperation::NonBlockingLockExclusive).ok()?;
        Some(Box::new(file))
    }

    fn make_folder(&self, folder: &Path) -> io::Result<()> {
        if let Ok(data_folder) = super::home() {
            privacy::guard_data_folder(&self.real_path(&data_folder), &self.real_path(folder));
        }
        fs::create_dir_all(folder)
    }
}

fn end_of_links(path: &Path) -> PathBuf {
    let mut end = path.to_owned();
    // Links may go round in a circle.
    for _ in 0..MOST_LINKS {
        let Ok(target) = end.read_link() else { break };
        end = folder_of(&end).join(target);
    }
    end
}

/// A new name is a change to its folder. Windows, and some file systems, cannot sync one.
fn sync_name(path: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder_of(path)).and_then(|folder| folder.sync_all()) {
        Err(it) if matches!(it.kind(), InvalidInput | PermissionDenied | Unsupported) => Ok(()),
        Err(_) => Err(io::Error::other(
            "it is in place, but the disk reported an error when it was asked to confirm that; \
             check the disk",
        )),
        Ok(()) => Ok(()),
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
