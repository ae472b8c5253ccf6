//! Writes a file that the user named, whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::Context as _;

use super::interrupt::{Awaited, awaiting};
use super::messages;
use super::output::print;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// What a path leads to, once its symbolic links are followed.
enum Destination {
    StandardOutput,
    StandardError,
    /// Another descriptor that the shell opened, such as `/dev/fd/3`.
    Descriptor,
    /// It need not exist yet.
    Named(PathBuf),
}

/// Makes `bytes` the content of the file at `path`. A stream or a device is written to instead.
pub fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let written = follow_links(path).and_then(|destination| match destination {
        Destination::StandardOutput => print(bytes),
        Destination::StandardError => Awaited(io::stderr()).write_all(bytes),
        Destination::Descriptor => write_stream(path, bytes),
        Destination::Named(path) => write_named(&path, bytes),
    });
    written.with_context(|| format!("can't write {}", path.display()))
}

/// Goes link by link: `canonicalize` fails on a dangling one, and sees through `/dev/stdout` to
/// whatever file the shell has put behind it.
fn follow_links(path: &Path) -> io::Result<Destination> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let folder = path.parent().unwrap_or(&path);
        if fs::canonicalize(folder).ok() == Some(descriptor_folder()) {
            return Ok(match path.file_name().and_then(|name| name.to_str()) {
                Some("1") => Destination::StandardOutput,
                Some("2") => Destination::StandardError,
                _ => Destination::Descriptor,
            });
        }
        if !path.is_symlink() {
            return Ok(Destination::Named(path));
        }
        path = folder.join(fs::read_link(&path)?);
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}

fn descriptor_folder() -> PathBuf {
    fs::canonicalize("/dev/fd").unwrap_or_default()
}

fn write_stream(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let stream = awaiting(|| File::options().append(true).open(path))?;
    Awaited(stream).write_all(bytes)
}

fn write_named(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = match path.metadata() {
        Ok(old) => old,
        Err(error) if error.kind() == ErrorKind::NotFound => return replace(path, None, bytes),
        Err(error) => return Err(error),
    };
    if !old.is_file() {
        return write_stream(path, bytes);
    }
    // Renaming over a file asks only for its folder's permission, so ask for the file's own.
    if old.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    File::options().write(true).open(path)?;
    replace(path, Some(&old), bytes)?;
    if has_hard_links(&old) {
        messages::note(&format!("{} is now a new file; its other hard links keep the old content", path.display()));
    }
    Ok(())
}

/// Fills a temporary file and renames it to `path`. On any error that file is deleted.
fn replace(path: &Path, old: Option<&Metadata>, bytes: &[u8]) -> io::Result<()> {
    // Created like any new file, so that the umask decides who may read it.
    let mut new = tempfile::Builder::new()
        .make_in(path.parent().unwrap_or(path), |path| File::create_new(path))
        .map_err(|error| io::Error::other(format!("can't make a new file in its folder: {}", error.kind())))?;
    let file = new.as_file_mut();
    if let Some(old) = old {
        copy_owner(old, file);
        file.set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    // A full disk may show only now.
    file.sync_all()?;
    new.persist(path)?;
    Ok(())
}

/// As far as the system allows: a member of the group may set that, but only root the user.
#[cfg(unix)]
fn copy_owner(old: &Metadata, new: &File) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(new, None, Some(old.gid()));
    let _ = fchown(new, Some(old.uid()), None);
}

#[cfg(not(unix))]
fn copy_owner(_old: &Metadata, _new: &File) {}

#[cfg(unix)]
fn has_hard_links(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
fn has_hard_links(_file: &Metadata) -> bool {
    false
}

/// Makes a write past `ulimit -f` an error. Its signal would end the run, and leave the temporary file behind.
/// Threads inherit this, so call it before there are any.
pub fn block_file_size_signal() -> io::Result<()> {
    #[cfg(unix)]
    nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ).thread_block()?;
    Ok(())
}
