//! Makes the bill from the transcripts in this user's home.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use rtk_accounts::Prices;
use rtk_accounts::gain::Since;
use rtk_agents::Agent;
use rtk_bill::{Options, Report};
use rtk_redact::Redactor;
use rtk_transcripts::usage::{Place, READERS, UsageReader};

use crate::app::App;

/// `progress` gets the bytes read so far, and their total.
pub fn report(app: &App, since: Option<Since>, progress: &mut dyn FnMut(u64, u64)) -> anyhow::Result<Report> {
    let place = |&reader: &&'static UsageReader| {
        Some(Place { reader, path: app.with_environment(reader.agent().transcripts)? })
    };
    let places: Vec<_> = READERS.iter().filter_map(place).collect();
    let agents = READERS.iter().map(|reader| reader.agent());
    let zone = TimeZone::system();
    let options = Options {
        prices: &Prices::new(&app.settings)?,
        since: since.map(|since| since.first_day(zone.to_datetime(Timestamp::now()).date())),
        zone,
        // Transcripts hold what was never redacted, and reports get shared: this is on whatever the setting.
        redactor: &Redactor::new(&app.settings.secret_patterns).0,
        set_up: &agents.filter(|agent| is_set_up(app, agent)).map(|agent| agent.name).collect::<Vec<_>>(),
    };
    Ok(rtk_bill::report(&places, &options, progress))
}

fn is_set_up(app: &App, agent: &Agent) -> bool {
    app.installs().is_ok_and(|installs| {
        installs.scopes().iter().any(|&scope| matches!(installs.choices(agent, scope), Ok(Some(_))))
    })
}
