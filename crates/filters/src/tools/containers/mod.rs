//! Containers: Docker, Podman, Compose and kubectl.

mod buildkit;
mod describe;
mod docker;
mod inner;
mod kubectl;
mod progress;
mod tables;

use crate::filter::Filter;
use crate::tool::{Family, Tool};

pub static FAMILY: Family = Family {
    name: "Containers",
    tools: &[
        Tool {
            programs: &["docker", "podman", "nerdctl"],
            summary: "Each step of a build, with the output of the one that failed; the result of a pull or \
                      push; ps and images with every row, less their padding; logs with \
                      repeats collapsed. What run and exec print is read by its content",
            classify: docker::classify,
        },
        Tool {
            programs: &["docker-compose", "podman-compose"],
            summary: "As docker, with the last state of each container, network and volume",
            classify: docker::classify_compose,
        },
        Tool {
            programs: &["kubectl", "oc"],
            summary: "get, top and events with every row, healthy replicas sharing one; describe without \
                      padding, digests and what every pod has; logs with repeats collapsed",
            classify: kubectl::classify,
        },
    ],
    formats: &[&BUILDKIT, &PROGRESS],
};

static BUILDKIT: Filter = Filter::new("docker-build", buildkit::parse).detected_by(buildkit::detect);
static PROGRESS: Filter = Filter::new("docker-progress", progress::parse).detected_by(progress::detect);
static DOCKER_TABLE: Filter =
    Filter::new("docker-table", tables::docker).narrowed_by("pick rows with --filter");
static KUBECTL_TABLE: Filter =
    Filter::new("kubectl-get", tables::kubectl).narrowed_by("name a namespace with -n, or labels with -l");
static DESCRIBE: Filter = Filter::new("kubectl-describe", describe::parse).narrowed_by("name one resource");
