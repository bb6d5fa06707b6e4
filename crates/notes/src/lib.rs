//! What an agent learns, kept in `.rtk/rtk.db`. It is the user's data: nothing here may lose any of it.

mod about;
mod error;
mod exchange;
pub mod hand_over;
mod input;
mod meaning;
mod notes;
mod search;
mod state;
pub mod state_view;
mod store;
mod terms;
mod time;
pub mod view;

pub use about::{Change, Stale, Tie};
pub use error::{Error, Result};
pub use exchange::{EarlierValue, Export, Imported};
pub use input::{Accepted, MAX_KEY_BYTES, MAX_TEXT_BYTES};
pub use notes::{Listing, Note, Outcome, Saved, Thought, Version};
pub use search::{Found, Hit, Kind};
pub use state::{Added, Agenda, Compacted, Item, ItemKind, State};
pub use store::{Notice, Origin, Place, Store};
pub use time::Time;
