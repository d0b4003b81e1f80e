//! Files outside the output folders: baselines, the gate's reports, new scenarios, and a user's own files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::files::{Folder, Notify, cannot_write, finish_writing};
use crate::diagnostic::{Error, Result};
use crate::scenario::rewrite::encoded_like;
use crate::seal;

/// Standard output and the like, which are added to and never replaced.
pub fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start))
        || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes a text that has a [`seal`]. A file with no intact seal is kept under another name. A link stays a link.
pub fn write_sealed(path: &Path, text: &str, inputs: &[PathBuf], notify: Notify) -> Result<()> {
    if is_stream(path) || (path.is_symlink() && !path.exists()) {
        let stream = File::options().append(true).create(true).open(path);
        return stream
            .and_then(|mut stream| stream.write_all(text.as_bytes()))
            .map_err(|cause| cannot_write(path, &cause));
    }
    let path = &path.canonicalize().ok().filter(|_| path.is_symlink()).unwrap_or_else(|| path.to_owned());
    let folder = Folder::lock(folder_of(path), notify)?;
    let mut staging = folder.stage()?;
    staging.add(&path.file_name().unwrap_or_default().to_string_lossy(), &|out| out.write_all(text.as_bytes()))?;
    staging.commit(inputs, |_, _| fs::read_to_string(path).is_ok_and(|old| seal::is_intact(&old)))
}

/// Writes all of the files or none, and never over one that exists.
pub fn write_new_files(files: &[(&Path, &str)]) -> Result<()> {
    let _writing = finish_writing();
    for (at, (path, contents)) in files.iter().enumerate() {
        let created = fs::create_dir_all(folder_of(path)).and_then(|()| File::create_new(path));
        let ours = at + usize::from(created.is_ok());
        if let Err(cause) = created.and_then(|mut file| file.write_all(contents.as_bytes())) {
            files[..ours].iter().for_each(|(path, _)| drop(fs::remove_file(path)));
            return Err(if path.exists() { already_exists(path) } else { cannot_write(path, &cause) });
        }
    }
    Ok(())
}

pub fn already_exists(path: &Path) -> Error {
    Error::new(format!("{} already exists", path.display()))
        .hint("sizeup never overwrites a scenario: choose another name, or remove the file")
}

/// Replaces all of these files of the user's, or none. The caller has made sure that nothing will be lost.
pub fn replace_texts<'t>(files: impl IntoIterator<Item = (&'t Path, &'t str)>) -> Result<()> {
    let failed =
        |path: &Path, cause: io::Error| cannot_write(path, &cause).hint("check its permissions and the free space");
    let stage = |(path, text): (&Path, &str)| {
        let staged = || {
            let (path, old) = (path.canonicalize()?, fs::read(path)?);
            Ok((staged_beside(&path, &encoded_like(&old, text))?, staged_beside(&path, &old)?, path))
        };
        staged().map_err(|cause| failed(path, cause))
    };
    let mut replaced: Vec<(NamedTempFile, PathBuf)> = Vec::new();
    for (new, old, path) in files.into_iter().map(stage).collect::<Result<Vec<_>>>()? {
        if let Err(failure) = new.persist(&path) {
            replaced.into_iter().for_each(|(old, path)| drop(old.persist(path)));
            return Err(failed(&path, failure.error));
        }
        replaced.push((old, path));
    }
    Ok(())
}

fn staged_beside(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    // Renaming would get round a file that is read-only.
    let permissions = File::options().append(true).open(path)?.metadata()?.permissions();
    if permissions.readonly() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let mut staged = NamedTempFile::new_in(folder_of(path))?;
    staged.as_file().set_permissions(permissions)?;
    staged.write_all(contents).and_then(|()| staged.as_file().sync_all()).map(|()| staged)
}
