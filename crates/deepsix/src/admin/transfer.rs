use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use deepsix_store::{Location, Store};
use indicatif::{ProgressBar, ProgressStyle};
use tempfile::NamedTempFile;

use super::output::{Field, record};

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
    let sqlite = super::open(&Location::Sqlite(file)).await?;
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
