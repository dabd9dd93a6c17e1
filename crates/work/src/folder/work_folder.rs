//! An open work folder, which knows where its files are and holds its lock.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use medphrase_store::{IoContext, try_lock, try_lock_shared};

use super::decisions_link::{DecisionsLink, decisions_beside};
use super::names::{DECISIONS_LINK, LIST, LOCK, MANIFEST, OUT};
use super::{ownership, published};
use crate::error::{Error, Result};
use crate::input_file::Stamp;
use crate::manifest::{Manifest, Product, Snapshot, StageRecord};
use crate::recipe::Recipe;
use crate::stage::Stage;

/// The folder in which runs keep their results. Any number may read it while one writes.
pub struct WorkFolder {
    root: PathBuf,
    /// Held by a run until it ends, however it ends.
    _lock: Option<File>,
}

impl WorkFolder {
    pub(crate) fn is_one(folder: &Path) -> bool {
        ownership::is_work_folder(folder)
    }

    /// Opens a folder to read it. A run may be writing meanwhile.
    pub fn open(root: &Path) -> Result<Self> {
        if !Self::is_one(root) {
            return Err(Error::NoWorkFolder(root.to_owned()));
        }
        Ok(Self {
            root: root.to_owned(),
            _lock: None,
        })
    }

    /// Opens a folder for a run, making it if need be.
    pub fn lock(root: &Path) -> Result<Self> {
        fs::create_dir_all(root).trying_to("create the work folder", root)?;
        if !Self::is_one(root)
            && let Some(file) = ownership::first_clash(root)
            // Another run may have begun here since the first look.
            && !Self::is_one(root)
        {
            return Err(Error::Clash {
                folder: root.to_owned(),
                file,
            });
        }
        let lock = try_lock(root, LOCK)?.ok_or_else(|| Error::Locked(root.to_owned()))?;
        for stage in Stage::ALL {
            fs::create_dir_all(root.join(stage.name())).trying_to("write in", root)?;
        }
        Ok(Self {
            root: root.to_owned(),
            _lock: Some(lock),
        })
    }

    /// Opens a folder to add files to it beside other tasks, while no run may sweep it.
    pub fn lock_shared(root: &Path) -> Result<Self> {
        let lock = try_lock_shared(root, LOCK)?.ok_or_else(|| Error::Locked(root.to_owned()))?;
        Ok(Self {
            root: root.to_owned(),
            _lock: Some(lock),
        })
    }

    /// Where the folder is.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where a file is, given its name from the work folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// Where the latest run found its decisions. The first release kept that in the manifest alone.
    pub(crate) fn decisions_link(&self, manifest: &Manifest) -> Option<DecisionsLink> {
        let of_manifest = || {
            let run = manifest.latest()?;
            Some(DecisionsLink::of(
                run,
                run.settings.decisions.is_some() || run.judged.count > 0,
            ))
        };
        DecisionsLink::read(&self.path(DECISIONS_LINK)).or_else(of_manifest)
    }

    pub(crate) fn link_decisions(&self, link: &DecisionsLink) -> Result<()> {
        let path = self.path(DECISIONS_LINK);
        if DecisionsLink::read(&path).as_ref() != Some(link) {
            link.write(&path)?;
        }
        Ok(())
    }

    /// The file of decisions that the latest run named, or that stayed behind when this folder was moved.
    pub(crate) fn remembered_decisions(&self, manifest: &Manifest) -> Option<PathBuf> {
        self.decisions_link(manifest)?.follow(&self.root)
    }

    /// The file of decisions, if the latest run had it and it is gone.
    pub fn missing_decisions(&self, manifest: &Manifest) -> Option<PathBuf> {
        let path = self.decisions_path(manifest);
        (self.decisions_link(manifest)?.existed && !path.exists()).then_some(path)
    }

    /// The file of decisions that the latest run named or, if it named none, the one beside this folder.
    pub fn decisions_path(&self, manifest: &Manifest) -> PathBuf {
        self.remembered_decisions(manifest)
            .unwrap_or_else(|| decisions_beside(&self.root))
    }

    /// Changes whenever the manifest does.
    pub fn manifest_stamp(&self) -> Option<Stamp> {
        Some(self.path(MANIFEST).metadata().ok()?.into())
    }

    /// Where the list is, or will be.
    pub fn list_path(&self) -> PathBuf {
        self.root.join(OUT).join(LIST)
    }

    /// Changes whenever the list does.
    pub fn list_stamp(&self) -> Option<Stamp> {
        Some(self.list_path().metadata().ok()?.into())
    }

    /// The names from the work folder of a stage's files, in order.
    pub(super) fn files_of(&self, stage: Stage) -> Result<Vec<String>> {
        let folder = self.path(stage.name());
        let entries = match fs::read_dir(&folder) {
            // An earlier release had fewer stages.
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.trying_to("read", &folder)?,
        };
        let mut names = Vec::new();
        for entry in entries {
            let file_name = entry.trying_to("read", &folder)?.file_name();
            names.push(format!("{stage}/{}", file_name.display()));
        }
        names.sort_unstable();
        Ok(names)
    }

    pub(super) fn remove(&self, name: &str) -> Result<()> {
        Ok(fs::remove_file(self.path(name)).trying_to("remove", &self.path(name))?)
    }

    /// What one of `runs` made by this recipe, if all of it is still there.
    pub fn record_of<'a>(
        &self,
        stage: Stage,
        recipe: &Recipe,
        runs: impl IntoIterator<Item = &'a Snapshot>,
    ) -> Option<&'a StageRecord> {
        let mut records = runs.into_iter().filter_map(|run| run.stages.get(&stage));
        records.find(|record| record.recipe == *recipe && self.holds(&record.product))
    }

    /// Adds to a snapshot the stages that come next, for as long as `runs` have their results. Those results would
    /// otherwise be lost when the manifest forgets the runs.
    pub fn inherit_stages(
        &self,
        snapshot: &mut Snapshot,
        runs: &[Snapshot],
        recipe: fn(Stage, &Snapshot) -> Recipe,
    ) {
        let next = Stage::ALL.into_iter().skip(snapshot.stages.len());
        for stage in next.filter(|&stage| stage < Stage::Export) {
            let Some(record) = self.record_of(stage, &recipe(stage, snapshot), runs) else {
                return;
            };
            snapshot.stages.insert(stage, record.as_reused());
        }
    }

    fn holds(&self, product: &Product) -> bool {
        product.files.iter().all(|name| self.path(name).exists())
            && product.list.is_none_or(|written| {
                self.list_stamp() == Some(written) && published::is_complete(&self.path(OUT))
            })
    }

    /// The manifest, which is empty before the first run.
    pub fn manifest(&self) -> Result<Manifest> {
        let path = self.path(MANIFEST);
        Ok(if path.exists() {
            Manifest::read(&path)?
        } else {
            Manifest::default()
        })
    }

    /// Replaces the manifest, all at once.
    pub fn commit(&self, manifest: &Manifest) -> Result<()> {
        manifest.write(&self.path(MANIFEST))
    }
}
