//! What a workspace knows of tiny repositories.

mod changes;
mod ci;
mod files;
mod imports;
mod tasks;
