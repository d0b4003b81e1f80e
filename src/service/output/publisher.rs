//! Putting a command's files in the output folder, and keeping its pages linked.

use std::path::{Path, PathBuf};

use super::bundle::{Bundle, held};
use super::files::{Folder, Notify, check_writable};
use super::manifest::Manifest;
use super::naming::{Namer, relative_path};
use crate::diagnostic::Result;
use crate::report::site::{self, Listed, Page};
use crate::scenario::Scenario;

pub const GALLERY: &str = "index.html";

pub struct Publisher<'o> {
    pub out: &'o Path,
    namer: Namer,
    /// Whether a gallery is made if there is none. One that is there is always kept up to date.
    makes_gallery: bool,
    notify: Notify,
    written: Vec<String>,
}

impl<'o> Publisher<'o> {
    pub fn new(out: &'o Path, makes_gallery: bool, notify: Notify) -> Self {
        Self { out, namer: Namer::default(), makes_gallery, notify, written: Vec::new() }
    }

    /// Finds out before any work whether the scenario's folder can be written.
    pub fn check_writable(&self, scenario: &Path) -> Result<()> {
        let likely = self.out.join(self.namer.clone().name(scenario, Some(self.out)));
        check_writable(if likely.exists() { &likely } else { self.out })
    }

    /// Returns the page. `scenario` is `None` if the file at `path` could not be read.
    pub fn write(&mut self, path: &Path, scenario: Option<&Scenario>, bundle: Bundle<'_>) -> Result<PathBuf> {
        // The folder is named and filled under one lock, so two runs at once cannot both take it.
        let _naming = Folder::lock(self.out, self.notify)?;
        let name = self.namer.name(path, Some(self.out));
        let folder = Folder::lock(&self.out.join(&name), self.notify)?;
        let mut manifest = Manifest::read(&folder.path).unwrap_or_default();
        let Bundle { command, page: html, files, card } = bundle;
        manifest.scenario = Some(relative_path(path, &folder.path)?);
        manifest.stamp = scenario.map_or(manifest.stamp, Scenario::stamp);
        manifest.pages.insert(command.to_owned(), manifest.stamp.clone());
        manifest.card = card.or(manifest.card);

        let pages = pages(&manifest, &folder.path, command);
        let mut files: Vec<_> = files.into_iter().map(|(name, contents)| (command, name, contents)).collect();
        for page in &pages {
            let file = site::page_of(page.command);
            let unedited = || {
                manifest
                    .is_unedited(&folder.path, &file)
                    .then(|| std::fs::read_to_string(folder.path.join(&file)).ok())?
            };
            if let Some(html) = if page.command == command { Some(html.clone()) } else { unedited() } {
                let linked = site::with_links(&html, &name, &pages, page, self.gallery().is_some())?;
                files.push((page.command, file, held(linked)));
            }
        }
        manifest.write(&folder, command, &files, scenario.map_or(&[], |scenario| &scenario.files))?;
        self.written.push(name);
        Ok(folder.path.join(site::page_of(command)))
    }

    /// Brings the gallery up to date, if there is to be one.
    pub fn finish(self) -> Result<()> {
        if self.written.is_empty() {
            return Ok(());
        }
        let folder = Folder::lock(self.out, self.notify)?;
        let Some(mut gallery) = self.gallery() else { return Ok(()) };
        let names: indexmap::IndexSet<String> =
            std::mem::take(&mut gallery.games).into_iter().chain(self.written).collect();
        let mut cards = Vec::new();
        for name in names {
            let path = self.out.join(&name);
            let manifest = Manifest::read(&path).unwrap_or_default();
            if let Some(card) = manifest.card.as_ref().filter(|_| path.join(site::page_of("run")).exists()) {
                cards.push(Listed { card: card.clone(), folder: name.clone(), pages: pages(&manifest, &path, "") });
                gallery.games.push(name);
            }
        }
        gallery.write(&folder, "run", &[("run", GALLERY.to_owned(), held(site::gallery(&cards)?))], &[])
    }

    /// The gallery's manifest, if there is or is to be a gallery.
    fn gallery(&self) -> Option<Manifest> {
        let found = Manifest::read(self.out);
        let is_there = found.as_ref().is_some_and(|found| found.scenario.is_none()) && self.out.join(GALLERY).exists();
        (is_there || self.makes_gallery).then(|| found.unwrap_or_default())
    }
}

/// Those that are in the folder, and that of the command that is `writing`.
fn pages(manifest: &Manifest, folder: &Path, writing: &str) -> Vec<Page> {
    let page = |(command, label): (&'static str, &'static str)| {
        let stamp = manifest
            .pages
            .get(command)
            .filter(|_| command == writing || folder.join(site::page_of(command)).exists())?;
        Some(Page { command, label, is_older: *stamp != manifest.stamp })
    };
    site::COMMANDS.into_iter().filter_map(page).collect()
}
