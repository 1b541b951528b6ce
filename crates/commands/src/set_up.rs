//! The usual names of services and programs. CI and error messages spell them differently.

use apex_model::{Subject, path};

use crate::ci::job::Service;
use crate::commands::Commands;

/// Each service's name, the starts of the names of its other images, and its usual ports.
const SERVICES: [(&str, &[&str], &[u16]); 12] = [
    ("postgres", &["postgis", "pgvector", "timescaledb"], &[5432]),
    ("mysql", &["mariadb", "percona"], &[3306]),
    ("redis", &["valkey"], &[6379]),
    ("mongo", &[], &[27017]),
    ("elasticsearch", &["opensearch"], &[9200]),
    ("rabbitmq", &[], &[5672]),
    ("memcached", &[], &[11211]),
    ("kafka", &["cp-kafka", "redpanda"], &[9092]),
    ("clickhouse", &[], &[8123]),
    ("cassandra", &["scylla"], &[9042]),
    ("localstack", &[], &[4566]),
    ("nats", &[], &[4222]),
];

/// The packages whose program has another name.
const PROGRAMS: [(&str, &str); 10] = [
    ("ripgrep", "rg"),
    ("fd-find", "fd"),
    ("protobuf-compiler", "protoc"),
    ("protobuf", "protoc"),
    ("postgresql-client", "psql"),
    ("redis-tools", "redis-cli"),
    ("mysql-client", "mysql"),
    ("graphviz", "dot"),
    ("ninja-build", "ninja"),
    ("mercurial", "hg"),
];

/// The name that starts what a package installs. For a Cargo plugin, that is its subcommand.
pub fn program_of(package: &str) -> &str {
    let known = PROGRAMS.iter().find(|(own, _)| *own == package).map(|(_, program)| *program);
    known.or(package.strip_prefix("cargo-")).unwrap_or(package)
}

impl Service {
    /// The image without its registry, owner and tag.
    pub fn image_name(&self) -> &str {
        let name = path::name(self.image.split("${").next().unwrap_or(""));
        name.split([':', '@']).next().unwrap_or(name)
    }

    pub fn subject(&self) -> Subject {
        let image = self.image_name();
        let known =
            SERVICES.iter().find(|(name, others, _)| others.iter().chain([name]).any(|own| image.starts_with(own)));
        Subject::Service(known.map_or(image, |(name, ..)| name).to_owned())
    }
}

impl Commands {
    /// What CI starts on `port`, or else what usually listens there.
    pub fn service_on(&self, port: u16) -> Subject {
        let in_ci = self.jobs.iter().flat_map(|job| &job.services).find(|service| service.ports.contains(&port));
        let usual = SERVICES.iter().find(|(.., ports)| ports.contains(&port)).map(|(name, ..)| (*name).to_owned());
        in_ci.map_or_else(|| Subject::Service(usual.unwrap_or_else(|| format!("port {port}"))), Service::subject)
    }
}
