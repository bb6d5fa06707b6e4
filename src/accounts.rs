//! Opens the accounts where the settings put them, and brings them up to date.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Context as _;
use jiff::tz::TimeZone;
use rtk_accounts::{Accounts, Budget, Error, Prices, Sources};
use rtk_agents::Scope;
use rtk_cli::output;
use rtk_store::{Ledger, Logs};

use crate::app::App;

const PATH_VARIABLE: &str = "RTK_DB_PATH";

/// With every record so far imported. What the user should know of the database goes to stderr.
pub fn open(app: &App) -> anyhow::Result<Accounts> {
    let accounts = open_quietly(app)?;
    accounts.notices().iter().for_each(output::warn);
    Ok(accounts)
}

/// The same, for a caller that opens it again and again, or must not print.
pub fn open_quietly(app: &App) -> anyhow::Result<Accounts> {
    let (folder, path) = (app.data_folder()?, database_path(app)?);
    if !app.settings.tracking || !(folder.exists() || path.exists()) {
        return open_read_only(app);
    }
    let accounts = Accounts::open(&path, folder, TimeZone::system()).with_context(|| cannot_use(&path))?;
    import(accounts, &app.ledger()?, &app.logs()?).with_context(|| cannot_use(&path))
}

/// As the last import left it. Nothing is written.
pub fn open_read_only(app: &App) -> anyhow::Result<Accounts> {
    let path = database_path(app)?;
    Accounts::open_read_only(&path, app.data_folder()?, TimeZone::system()).with_context(|| cannot_use(&path))
}

/// Runs queries on one state of the accounts. If they find the database damaged, it is rebuilt and they run again.
pub fn query<T>(app: &App, queries: impl Fn(&Accounts) -> Result<T, Error>) -> anyhow::Result<T> {
    let accounts = open(app)?;
    match accounts.at_once(|| queries(&accounts)) {
        Err(Error::Damaged(_)) if app.settings.tracking => {
            let accounts = import(accounts.set_aside()?, &app.ledger()?, &app.logs()?)?;
            accounts.notices().last().into_iter().for_each(output::warn);
            Ok(accounts.at_once(|| queries(&accounts))?)
        }
        result => result.with_context(|| cannot_use(accounts.path())),
    }
}

pub fn budget(app: &App) -> anyhow::Result<Budget> {
    let prices = Prices::new(&app.settings)?;
    query(app, |accounts| Budget::on(accounts.today(), accounts, &prices, &app.settings))
}

/// The file that holds the accounts, or will. Where that cannot be told, the one that the settings name.
pub fn file(app: &App) -> anyhow::Result<PathBuf> {
    let wanted = database_path(app)?;
    Ok(Accounts::locate(&wanted, app.data_folder()?).unwrap_or(wanted))
}

fn import(accounts: Accounts, ledger: &Ledger, logs: &Logs) -> Result<Accounts, Error> {
    accounts.import(&Sources {
        ledger,
        logs,
        instructions: &instructions,
        bytes_sent: rtk_agents::bytes_sent,
    })
}

fn cannot_use(path: &Path) -> String {
    format!("cannot read the accounts in {}", path.display())
}

/// A relative setting starts at the data folder, since the working folder is different for every command.
fn database_path(app: &App) -> anyhow::Result<PathBuf> {
    if let Some(path) = env::var_os(PATH_VARIABLE).filter(|path| !path.is_empty()) {
        return Ok(std::path::absolute(path)?);
    }
    let (folder, setting) = (app.data_folder()?, app.settings.database_path.as_str());
    Ok(match (setting.strip_prefix("~/"), &app.places.home) {
        (Some(rest), Some(home)) => home.join(rest),
        _ if setting.is_empty() => folder.join(rtk_store::DATABASE_FILE),
        _ => folder.join(setting),
    })
}

/// What `init` has the agent load in this project. It loads both, if there are a global text and a project's.
fn instructions(agent: &str, project: &str) -> Option<String> {
    let agent = rtk_agents::find(agent)?;
    let app = App::in_folder(Some(project).filter(|root| !root.is_empty()).map(PathBuf::from));
    let installs = app.installs().ok()?;
    let text_for = |&scope: &Scope| {
        let choices = installs.choices(agent, scope).ok()??;
        Some(app.with_environment(|environment| choices.instructions(agent, environment, scope)))
    };
    Some(installs.scopes().iter().filter_map(text_for).collect::<String>()).filter(|text| !text.is_empty())
}
