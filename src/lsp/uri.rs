//! Between paths and the URIs by which an editor names its files.
//!
//! A URI is kept as the editor spelt it, since editors know their files only by that spelling.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use url::Url;

/// None for what is no file on this machine, such as a buffer that has never been saved.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let url = Url::parse(uri.as_ref()).ok()?;
    if url.scheme() != "file" {
        return None;
    }
    url.to_file_path().ok()
}

/// None unless the path is absolute.
pub fn uri_of(path: &Path) -> Option<Uri> {
    let url = Url::from_file_path(path).ok()?;
    Some(url.as_str().into())
}
