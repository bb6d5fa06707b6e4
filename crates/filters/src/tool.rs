//! What a registry entry is: a tool's names, and what is known of each call to it.

use rtk_sh::Invocation;

use crate::filter::Filter;

/// The tools of one ecosystem.
#[derive(Debug)]
pub struct Family {
    pub name: &'static str,
    pub tools: &'static [Tool],
    /// The filters that are also chosen by content, outermost format first.
    pub formats: &'static [&'static Filter],
}

#[derive(Debug)]
pub struct Tool {
    /// Base names. A version suffix (`python3.12`, `gcc-13`) and `.exe` need no entry of their own.
    pub programs: &'static [&'static str],
    /// A one-line description of the tool's views, for the reference.
    pub summary: &'static str,
    /// Returns `None` to leave the call to a later entry with the same program name.
    pub(crate) classify: fn(&Invocation) -> Option<Call>,
}

/// Whether a call may change anything but its own caches and build output.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    ReadOnly,
    Mutating,
}

impl Access {
    pub fn name(self) -> &'static str {
        match self {
            Self::ReadOnly => "read_only",
            Self::Mutating => "mutating",
        }
    }
}

/// What a call prints.
#[derive(Debug, Clone, Copy)]
pub enum Prints {
    /// Output for these filters, in order; then for any filter detected in the text; then the generic filter.
    Formats(&'static [&'static Filter]),
    /// Output of no fixed format: filters are detected in the text, and the generic filter takes the rest.
    Anything,
    /// A format for programs, or text that the user asked for whole (`--help`): only the size cap applies.
    Machine,
    /// Files, or lines of files: never filtered or capped.
    Files,
    /// Its own arguments, as `echo` does.
    Arguments,
    /// Nothing but errors.
    Nothing,
}

#[derive(Debug, Clone, Copy)]
pub struct Call {
    pub access: Access,
    pub prints: Prints,
    pub interactive: bool,
    pub wrapped: bool,
}

impl Call {
    pub const fn read_only(prints: Prints) -> Self {
        Self { access: Access::ReadOnly, prints, interactive: false, wrapped: true }
    }

    pub const fn mutating(prints: Prints) -> Self {
        Self { access: Access::Mutating, ..Self::read_only(prints) }
    }

    /// It may open an editor, a pager or a prompt, so it gets the terminal where there is one.
    pub const fn interactive(self) -> Self {
        Self { interactive: true, ..self }
    }

    /// `rtk rewrite` does not put `rtk` before it.
    pub const fn left_alone(self) -> Self {
        Self { wrapped: false, ..self }
    }
}
