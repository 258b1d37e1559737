//! Keeping what cardsh stores from the machine's other users. Windows has no modes, and does that
//! for a user's folders by itself.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

/// What cardsh keeps in its data folder, besides logs and scripts.
const OWN_NAMES: [&str; 3] = ["history", "progress", "scripts"];
/// Those of them that only cardsh writes.
const PRIVATE_NAMES: [&str; 2] = ["history", "progress"];

/// A file that these options create is private from its first moment.
pub fn for_owner_only(_options: &mut OpenOptions) {
    #[cfg(unix)]
    _options.mode(0o600);
}

#[cfg(unix)]
pub fn close_to_others(path: &Path) -> io::Result<()> {
    let found = fs::metadata(path)?;
    let mode = found.permissions().mode();

    // A device is the system's, and the sticky bit marks a folder that many users share.
    let is_ours = found.is_file() || found.is_dir() && mode & 0o1000 == 0;
    if is_ours && mode & 0o077 != 0 {
        fs::set_permissions(path, fs::Permissions::from_mode(mode & !0o077))?;
    }
    Ok(())
}

#[cfg(not(unix))]
pub fn close_to_others(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// Comes before something is written into the folder `wanted`. If that is in the data folder, this
/// makes the data folder, or closes it. What fails here fails again in the write, which reports it.
pub fn guard_data_folder(data_folder: &Path, wanted: &Path) {
    if !wanted.starts_with(data_folder) {
        return;
    }

    if !data_folder.exists() {
        let _ = data_folder.parent().map(fs::create_dir_all);
        make_private_folder(data_folder);
    } else if is_only_for_cardsh(data_folder) {
        let _ = close_to_others(data_folder);
    }

    // These stay private in a folder that is not.
    for name in PRIVATE_NAMES {
        let path = data_folder.join(name);
        if wanted == path {
            make_private_folder(&path);
        }
        if wanted == path || path.is_file() {
            let _ = close_to_others(&path);
        }
    }
}

fn make_private_folder(folder: &Path) {
    let builder = &mut DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    let _ = builder.create(folder);
}

/// `CARDSH_HOME` may point at a folder that has other uses, and whose mode is not ours to change.
fn is_only_for_cardsh(folder: &Path) -> bool {
    let is_named_for_it = folder.file_name().is_some_and(|it| it == "cardsh" || it == ".cardsh");
    let in_use = [etcetera::home_dir().ok(), std::env::current_dir().ok()];
    let mut in_use = in_use.iter().flatten().filter_map(|it| dunce::canonicalize(it).ok());
    if in_use.any(|it| it == folder) && !is_named_for_it {
        return false;
    }

    let Ok(entries) = fs::read_dir(folder) else { return false };
    let mut names = entries.flatten().map(|entry| entry.file_name());
    is_named_for_it || names.all(|name| is_of_cardsh(&name.to_string_lossy()))
}

fn is_of_cardsh(name: &str) -> bool {
    let is_script = name.ends_with(".rhai") || name.ends_with(".clj");
    let is_draft = name.starts_with(".tmp");
    OWN_NAMES.contains(&name) || name.contains(".db") || is_script || is_draft
}
