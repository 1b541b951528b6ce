//! What a workspace knows of tiny repositories.

mod ci;
mod files;
mod imports;
mod tasks;
