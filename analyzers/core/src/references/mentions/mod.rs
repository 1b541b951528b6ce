//! Finds the paths and commands that a guide names, and reads the words around them.

mod calls;
mod cues;
mod paths;
mod tree;

pub use calls::{CallMention, calls};
pub use cues::Place;
pub use paths::{Form, PathMention, is_placeholder, paths};

use crate::markdown::{Block, BlockKind};

/// Whether a code block holds commands, and not a program or data.
fn is_shell(block: &Block) -> bool {
    matches!(&block.kind, BlockKind::Code(language) if matches!(&**language, "sh" | "bash" | "shell" | "zsh" | "fish" | "console" | "shell-session" | "powershell" | "pwsh"))
}

/// Whether a code block does not say what it holds.
fn is_unlabelled(block: &Block) -> bool {
    matches!(&block.kind, BlockKind::Code(language) if matches!(&**language, "" | "text" | "txt" | "plaintext" | "plain" | "tree"))
}
