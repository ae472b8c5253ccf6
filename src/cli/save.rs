//! Writes a file that the user named, whole or not at all, and changes nothing else about it.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::Context as _;
use tempfile::NamedTempFile;

use super::interrupt::{Awaited, awaiting};
use super::output::print;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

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
    for _ in 0..MOST_LINKS {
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
    let existing = match path.metadata() {
        Ok(existing) => existing,
        Err(error) if error.kind() == ErrorKind::NotFound => return replace(path, file_beside(path)?, bytes),
        Err(error) => return Err(error),
    };
    if !existing.is_file() {
        return write_stream(path, bytes);
    }
    // Renaming over a file asks only for its folder's permission, so ask for the file's own.
    if existing.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    let file = File::options().write(true).open(path)?;
    match file_beside(path) {
        Ok(new) if can_stand_for(&new.as_file().metadata()?, &existing) => {
            new.as_file().set_permissions(existing.permissions())?;
            replace(path, new, bytes)
        }
        _ => overwrite(file, existing.len(), bytes),
    }
}

fn file_beside(path: &Path) -> io::Result<NamedTempFile> {
    // Created like any new file, so that the umask decides who may read it.
    tempfile::Builder::new().make_in(path.parent().unwrap_or(path), |path| File::create_new(path))
}

/// Whether `new` can take the place of `old` without breaking a hard link or changing the owner.
#[cfg(unix)]
fn can_stand_for(new: &Metadata, old: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    old.nlink() == 1 && new.uid() == old.uid() && new.gid() == old.gid()
}

#[cfg(not(unix))]
fn can_stand_for(_new: &Metadata, _old: &Metadata) -> bool {
    true
}

fn replace(path: &Path, mut new: NamedTempFile, bytes: &[u8]) -> io::Result<()> {
    new.as_file_mut().write_all(bytes)?;
    new.persist(path)?;
    Ok(())
}

/// Writes into the file itself. The part past its old end goes first, so that a full disk shows
/// while the old content is still whole.
fn overwrite(mut file: File, old_length: u64, bytes: &[u8]) -> io::Result<()> {
    let (head, tail) = bytes.split_at(old_length.min(bytes.len() as u64) as usize);
    file.seek(SeekFrom::End(0))?;
    if let Err(error) = file.write_all(tail) {
        file.set_len(old_length)?;
        return Err(error);
    }
    file.rewind()?;
    file.write_all(head)?;
    file.set_len(bytes.len() as u64)
}
