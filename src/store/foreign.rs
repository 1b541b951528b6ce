//! Tells the files that apex wrote from those of the user that have the same name.

use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};

/// A page has its title after its styles, and a snapshot its workflow after a few ids.
const LONGEST_HEAD: u64 = 64 << 10;

/// Fails if writing or removing `file` would destroy something that apex did not write.
pub fn refuse_foreign(file: &Path) -> Result<()> {
    if !file.symlink_metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
        return Ok(());
    }
    let mut head = Vec::new();
    let was_read = std::fs::File::open(file).and_then(|file| file.take(LONGEST_HEAD).read_to_end(&mut head)).is_ok();
    let head = apex_files::encoding::decode(&head);
    let has_any = |marks: &[&str]| marks.iter().any(|mark| head.contains(mark));
    let is_data =
        head.contains(r#""schema_version""#) && has_any(&[r#""scan_id""#, r#""repositories""#, r#""reviewer""#]);
    let is_ours = is_data || has_any(&[r#""apex-scan""#, "· apex</title>", "· apex rollup</title>"]);
    ensure!(
        was_read && is_ours,
        "{} is not a file that apex wrote, and was left alone; move it, or choose another folder with --out",
        file.display()
    );
    Ok(())
}
