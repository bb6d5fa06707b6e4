//! Raw logs, the ledger and cached parses, in the user's data folder. Callers redact before they store.

mod audit;
mod contexts;
mod counter;
mod expiry;
mod inventory;
mod ledger;
mod logs;
mod markers;
mod mod_sign;
mod parses;
mod private;
mod trust;

pub use audit::{AuditLog, HookDecision};
pub use contexts::{ContextFile, Contexts};
pub use expiry::{Expired, Retention};
pub use inventory::{DATABASE_FILE, Store, StoreKind, command_folders, ledger_file, stores};
pub use ledger::{Event, Ledger, Record, SEALED_AGE};
pub use logs::{LogId, LogWriter, Logs, RecallError};
pub use markers::MarkerNumbers;
pub use mod_sign::ModSign;
pub use parses::{ParseEntry, Parses};
pub use private::create_file as create_private_file;
pub use trust::{Trust, Trusted};
