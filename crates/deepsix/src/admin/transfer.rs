use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use deepsix_store::{Location, Store};
use indicatif::{ProgressBar, ProgressStyle};
use tempfile::{NamedTempFile, TempDir};

use super::{
    OPTIONS,
    output::{Field, record},
};

pub async fn backup(store: &Store, file: &Path) -> anyhow::Result<Field> {
    if file.exists() {
        bail!("{} exists, and a backup replaces nothing", file.display());
    }
    let bytes = write_backup(store, file).await.with_context(|| format!("can't write {}", file.display()))?;
    Ok(record! { "file": file.display().to_string(), "bytes": bytes })
}

/// The copy gets its name only once it is whole and on disk. Only its owner may read it.
async fn write_backup(store: &Store, file: &Path) -> anyhow::Result<u64> {
    let file = std::path::absolute(file)?;
    let draft = NamedTempFile::new_in(file.parent().context("it is not a file's path")?)?;
    store.snapshot_into(draft.path().to_str().context("its folder's name is not UTF-8")?).await?;
    draft.as_file().sync_all()?;
    Ok(draft.persist_noclobber(&file)?.metadata()?.len())
}

pub async fn copy_from(postgres: &Store, file: PathBuf) -> anyhow::Result<Field> {
    let (sqlite, _scratch) =
        open_migrated(&file).await.with_context(|| format!("can't use {}", Location::Sqlite(file)))?;
    let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} rows, {eta} left")?;
    let bar = ProgressBar::no_length().with_style(style);
    let progress = |copied, total| {
        bar.set_length(total);
        bar.set_position(copied);
    };
    let tables = postgres.copy_from(&sqlite, progress).await;
    bar.finish_and_clear();
    sqlite.close().await;
    let tables = tables.context("the copy failed")?;
    Ok(Field::List(tables.into_iter().map(|(table, rows)| record! { "table": table, "rows": rows }).collect()))
}

/// A file from an older version is left as it is. Its copy is migrated, in a folder that goes when it is dropped.
async fn open_migrated(file: &Path) -> anyhow::Result<(Store, Option<TempDir>)> {
    let location = Location::Sqlite(file.into());
    if !Store::needs_migration(&location).await? {
        return Ok((Store::open(&location, OPTIONS).await?, None));
    }
    // The image can write only beside its data, and a folder that is read-only leaves the system's own.
    let beside = TempDir::new_in(std::path::absolute(file)?.parent().context("it is not a file's path")?);
    let scratch = beside.or_else(|_| TempDir::new()).context("there is nowhere to migrate a copy of it")?;
    let copy = scratch.path().join("migrated.db");
    let store = Store::open_copy(file, copy.to_str().context("its folder's name is not UTF-8")?, OPTIONS).await?;
    Ok((store, Some(scratch)))
}
