//! Why one site's box exists, as data that outlives its program.

use serde::Serialize;
use zhbox_costmodel::bill::Location;
use zhbox_ir::plan::{Planner, Step};

/// One link in the chain from a box to its root cause. Unlike a [`Step`], it outlives its program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Link {
    #[serde(flatten)]
    pub location: Location,
    /// The cause's tag, such as `X1-identity`.
    pub cause: &'static str,
    /// Such as "parameter `p` of `list.insert` is compared, or used as a key".
    pub message: String,
    /// What would remove this cause.
    pub remedy: &'static str,
}

/// Why a site's box exists.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Chain {
    /// From the site to its nearest root cause, which comes last.
    pub links: Vec<Link>,
    /// The root causes on other lines, each of which would keep the box if that one went.
    pub other_roots: Vec<Link>,
}

impl Link {
    /// `step`, a part of a chain that `planner` gave.
    pub fn new(planner: &Planner, step: &Step) -> Link {
        let (location, cause) = (Location::of(planner.program(), step.reason.span), step.reason.cause);
        Link { location, cause: cause.tag(), message: step.sentence.clone(), remedy: cause.remedy() }
    }

    pub(crate) fn line(&self) -> Location {
        Location { column: 0, ..self.location.clone() }
    }
}
