//! Writing output so that a failure, an interrupt or a second run never leaves half a file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::diagnostic::{Error, Result};

type Contents<'a> = Box<dyn Fn(&mut dyn Write) -> io::Result<()> + 'a>;

/// File names, each with what writes its contents.
#[derive(Default)]
pub struct Files<'a>(Vec<(String, Contents<'a>)>);

static WRITING: Mutex<()> = Mutex::new(());

/// Waits for any writing to end, and lets no more begin while the guard lives.
pub fn finish_writing() -> MutexGuard<'static, ()> {
    WRITING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    Error::new(format!("cannot write {}: {}", path.display(), cause.kind()))
        .hint("check the path, its permissions and the free space; `--out` chooses another folder")
}

fn staging_folder(folder: &Path) -> io::Result<tempfile::TempDir> {
    fs::create_dir_all(folder)?;
    tempfile::Builder::new().prefix(".sizeup-").tempdir_in(folder)
}

/// Finds out before a long run, and not after it.
pub fn check_writable(folder: &Path) -> Result<()> {
    let _writing = finish_writing();
    staging_folder(folder).map(drop).map_err(|cause| cannot_write(folder, &cause))
}

impl<'a> Files<'a> {
    pub fn add(&mut self, name: impl Into<String>, contents: impl Into<Vec<u8>>) {
        let bytes = contents.into();
        self.stream(name, move |out| out.write_all(&bytes));
    }

    pub fn stream(&mut self, name: impl Into<String>, write: impl Fn(&mut dyn Write) -> io::Result<()> + 'a) {
        self.0.push((name.into(), Box::new(write)));
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(|(name, _)| name.as_str()).collect()
    }

    /// Writes every file aside, and only then moves them all into place and removes the `stale`.
    pub fn write(&self, folder: &Path, stale: impl FnOnce() -> Vec<String>) -> Result<()> {
        let _writing = finish_writing();
        let staging = staging_folder(folder).map_err(|cause| cannot_write(folder, &cause))?;
        for (name, contents) in &self.0 {
            let path = folder.join(name);
            let staged = if path.is_dir() {
                Err(io::ErrorKind::IsADirectory.into())
            } else {
                File::create(staging.path().join(name))
                    .map(io::BufWriter::new)
                    .and_then(|mut file| contents(&mut file).and_then(|()| file.flush()))
            };
            staged.map_err(|cause| cannot_write(&path, &cause))?;
        }
        // Two runs into one folder take turns, where the system can lock a folder.
        let _turn = File::open(folder).and_then(|handle| handle.lock().map(|()| handle));
        let stale = stale();
        for (name, _) in &self.0 {
            fs::rename(staging.path().join(name), folder.join(name))
                .map_err(|cause| cannot_write(&folder.join(name), &cause))?;
        }
        for name in stale.iter().filter(|name| self.0.iter().all(|(kept, _)| kept != *name)) {
            // One that is already gone is as good.
            let _ = fs::remove_file(folder.join(name));
        }
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Replaces one file at a stroke. A link, a pipe or a device is written through, and stays what it is.
pub fn write_file(path: &Path, contents: impl Into<Vec<u8>>) -> Result<()> {
    if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        return fs::write(path, contents.into()).map_err(|cause| cannot_write(path, &cause));
    }
    let mut files = Files::default();
    files.add(path.file_name().unwrap_or_default().to_string_lossy(), contents);
    files.write(folder_of(path), Vec::new)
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
