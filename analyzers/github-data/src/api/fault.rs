//! Why a request gave nothing, in apex's own words. No text of the server's reaches a report.

use apex_model::{Gap, Reason, regex, time};

use super::reply::{PATIENCE, Reply};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// With where the token came from.
    BadToken(&'static str),
    NoPermission,
    NotFound,
    Expired,
    /// With the time at which the allowance is renewed.
    RateLimited(Option<u64>),
    /// The secondary limit, which is about pace.
    Throttled,
    /// What is left of the allowance is kept for the token's other uses.
    Reserve,
    Budget,
    Deadline,
    Timeout,
    Unreachable,
    Server(u16),
    Unexpected(u16),
    CutOff,
    Malformed,
    TooLarge,
    BadRedirect,
}

/// Something that a scan reads, as messages name it.
#[derive(Clone, Copy)]
pub struct Part {
    pub name: &'static str,
    pub permission: &'static str,
}

impl Fault {
    pub fn of(reply: &Reply, token_origin: &'static str) -> Self {
        let says_limit = || regex!(r"(?i)rate limit|abuse").is_match(&String::from_utf8_lossy(&reply.body));
        match reply.status.as_u16() {
            401 => Self::BadToken(token_origin),
            403 | 429 if reply.number("x-ratelimit-remaining") == Some(0) => {
                Self::RateLimited(reply.number("x-ratelimit-reset"))
            }
            429 => Self::Throttled,
            403 if reply.header("retry-after").is_some() || says_limit() => Self::Throttled,
            403 => Self::NoPermission,
            404 => Self::NotFound,
            410 => Self::Expired,
            status @ 500.. => Self::Server(status),
            status => Self::Unexpected(status),
        }
    }

    /// Whether the same request may well work a moment later.
    pub fn is_passing(self) -> bool {
        matches!(self, Self::Server(_) | Self::CutOff | Self::Unreachable)
    }

    /// Whether every further request would meet it too.
    pub fn is_final(self) -> bool {
        matches!(
            self,
            Self::BadToken(_) | Self::RateLimited(_) | Self::Throttled | Self::Reserve | Self::Budget | Self::Deadline
        )
    }

    pub fn gap(self, Part { name, permission }: Part) -> Gap {
        let (reason, detail) = match self {
            Self::BadToken(origin) => (Reason::BadToken, format!("GitHub refused the token from `{origin}`")),
            Self::NoPermission => (Reason::NoPermission, format!("reading {name} needs `{permission}: read`")),
            Self::NotFound => (Reason::NotFound, format!("GitHub does not show {name} to this token")),
            Self::Expired => (Reason::Expired, format!("GitHub has deleted some {name}")),
            Self::RateLimited(reset) => {
                let until =
                    reset.and_then(|at| i64::try_from(at).ok()).map(|at| format!(" until {}", time::instant(at)));
                (Reason::RateLimited, format!("the token's requests are used up{}", until.unwrap_or_default()))
            }
            Self::Throttled => (Reason::RateLimited, "GitHub asked for a pause; scan again in a few minutes".into()),
            Self::Reserve => (Reason::RateLimited, "the token's last requests were left for its other uses".into()),
            Self::Budget => (Reason::RateLimited, "retries used up the requests that one scan may make".into()),
            Self::Deadline => (Reason::Timeout, "GitHub was too slow to read everything; scan again for more".into()),
            Self::Timeout => (Reason::Timeout, format!("no answer about {name} in {} seconds", PATIENCE.as_secs())),
            Self::Unreachable => (Reason::ServerError, format!("no connection could be made to read {name}")),
            Self::Server(status) => (Reason::ServerError, format!("GitHub answered {status} about {name}")),
            Self::Unexpected(status) => (Reason::ProtocolError, format!("GitHub answered {status} about {name}")),
            Self::CutOff => (Reason::ProtocolError, format!("a reply about {name} was cut off")),
            Self::Malformed => (Reason::ProtocolError, format!("a reply about {name} was not what GitHub sends")),
            Self::TooLarge => (Reason::TooLarge, format!("a reply about {name} was too large")),
            Self::BadRedirect => (Reason::ProtocolError, format!("a link to {name} loops or leads to another host")),
        };
        Gap::new(reason, detail)
    }
}
