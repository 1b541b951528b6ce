//! Package managers, known by their lockfiles.

use apex_files::Files;
use apex_model::{Runner, path};

/// Which lockfile belongs to which package manager, and the runner of its ecosystem.
pub const LOCKFILES: [(&str, &str, Runner); 9] = [
    ("package-lock.json", "npm", Runner::Node),
    ("pnpm-lock.yaml", "pnpm", Runner::Node),
    ("yarn.lock", "yarn", Runner::Node),
    ("bun.lock", "bun", Runner::Node),
    ("bun.lockb", "bun", Runner::Node),
    ("uv.lock", "uv", Runner::Python),
    ("poetry.lock", "poetry", Runner::Python),
    ("Pipfile.lock", "pipenv", Runner::Python),
    ("pdm.lock", "pdm", Runner::Python),
];

/// The package manager whose lockfile is nearest to `folder`.
pub fn package_manager(files: &Files, runner: Runner, folder: &str) -> Option<&'static str> {
    path::upwards(folder).find_map(|folder| {
        let found = LOCKFILES.iter().find(|(file, _, own)| *own == runner && files.exists(&path::child(folder, file)));
        found.map(|(_, manager, _)| *manager)
    })
}
