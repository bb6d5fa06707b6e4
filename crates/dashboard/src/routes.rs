//! What each address gives, once access has been checked.

use std::fmt::Display;
use std::num::NonZeroU16;
use std::str::FromStr;

use serde::Serialize;

use crate::access::random_word;
use crate::http::{Request, Response, Status};
use crate::{Output, Search, Source};

const PAGE: &str = include_str!("../page/index.html");
const STYLE: &str = include_str!("../page/style.css");
/// Served as one module, in this order, without the lines by which they import from each other.
const SCRIPTS: &[&str] = &[
    include_str!("../page/elements.js"),
    include_str!("../page/server.js"),
    include_str!("../page/chart.js"),
    include_str!("../page/bill.js"),
    include_str!("../page/savings.js"),
    include_str!("../page/comparison.js"),
    include_str!("../page/history.js"),
    include_str!("../page/main.js"),
];

#[derive(Debug, thiserror::Error)]
#[error("{0}: {1}")]
struct BadParameter(&'static str, String);

pub fn respond(request: &Request, source: &impl Source) -> Response {
    route(request, source).unwrap_or_else(|error| {
        let status = if error.is::<BadParameter>() { Status::BadRequest } else { Status::Failed };
        Response::text(status, format!("{error:#}"))
    })
}

fn route(request: &Request, source: &impl Source) -> anyhow::Result<Response> {
    let days = || parsed(request, "days").map(|days| days.map(NonZeroU16::get));
    match request.path() {
        "/" => page(),
        "/metrics" => Ok(Response::new(Status::Ok, "text/plain; version=0.0.4", source.metrics()?)),
        "/api/alive" => json(&true),
        "/api/bill" => json(&source.bill(days()?)),
        "/api/overview" => json(&source.overview(days()?)?),
        "/api/history" => json(&source.history(&Search {
            text: request.parameter("text").unwrap_or_default(),
            project: request.parameter("project"),
            failed: parsed(request, "failed")?,
            days: days()?,
            page: parsed(request, "page")?.unwrap_or(0),
            last_id: parsed(request, "last_id")?,
        })?),
        path => match path.strip_prefix("/api/logs/") {
            Some(id) => comparison(source.output(id, request.parameter("fold").as_deref())?),
            None => Ok(Response::text(Status::NotFound, "there is no such page")),
        },
    }
}

fn parsed<T: FromStr<Err: Display>>(
    request: &Request,
    name: &'static str,
) -> Result<Option<T>, BadParameter> {
    let value = request.parameter(name).map(|value| value.parse::<T>());
    value.transpose().map_err(|error| BadParameter(name, error.to_string()))
}

fn page() -> anyhow::Result<Response> {
    let nonce = random_word()?;
    let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    let assets =
        format!("<style nonce={nonce}>{STYLE}</style><script type=module nonce={nonce}>{script}</script>");
    let allowed =
        format!("script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; connect-src 'self'; img-src data:");
    Ok(Response::new(Status::Ok, "text/html", PAGE.replacen("<!-- assets -->", &assets, 1)).allowing(allowed))
}

fn comparison(output: Output) -> anyhow::Result<Response> {
    match output {
        Output::Stored { raw, view, is_folded } => {
            json(&serde_json::json!({"sides": crate::comparison::compare(raw, view)?, "folded": is_folded}))
        }
        Output::Expired => Ok(Response::text(Status::Gone, "This log has expired. Its figures are kept.")),
        Output::Unknown => Ok(Response::text(Status::NotFound, "There is no such log.")),
    }
}

fn json(value: &impl Serialize) -> anyhow::Result<Response> {
    Ok(Response::new(Status::Ok, "application/json", serde_json::to_string(value)?))
}
