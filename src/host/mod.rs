//! What each host loads, limits, sends and accepts. The linter, the emitters and the hook read it here.

pub mod claude;
pub mod codex;
pub mod copilot;
pub mod cursor;
pub mod formats;
pub mod gemini;
pub mod markup;
pub mod output;
pub mod protocol;
pub mod startup;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray, VariantNames};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Host {
    Claude,
    Codex,
    Cursor,
    Copilot,
    Gemini,
}

impl Host {
    pub const ALL: &[Self] = <Self as VariantArray>::VARIANTS;

    /// The product's name, for messages.
    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Cursor => "Cursor",
            Self::Copilot => "GitHub Copilot",
            Self::Gemini => "Gemini CLI",
        }
    }

    /// Its folder in the user's home, and the variable that moves that elsewhere.
    pub fn movable_folder(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Claude => Some((".claude", "CLAUDE_CONFIG_DIR")),
            Self::Codex => Some((".codex", "CODEX_HOME")),
            Self::Cursor | Self::Copilot | Self::Gemini => None,
        }
    }

    /// What comes before a skill's name to invoke it.
    pub fn skill_sigil(self) -> &'static str {
        match self {
            Self::Claude | Self::Cursor | Self::Copilot => "/",
            Self::Codex => "$",
            Self::Gemini => "",
        }
    }
}
