//! The reasons for which a method is unsafe.

use crate::contract::Review;

#[derive(Clone)]
pub enum Hazard {
    Unreviewed,
    Revoked,
    /// An annotation's own words for what the caller must hold to.
    Stated(String),
    /// A part of the contract that no Rust type can enforce.
    Member(String),
}

impl Hazard {
    pub fn of_review(review: Review) -> Vec<Self> {
        match review {
            Review::Valid => Vec::new(),
            Review::Revoked => vec![Self::Revoked],
            Review::None => vec![Self::Unreviewed],
        }
    }

    pub fn cause(&self) -> &str {
        match self {
            Self::Unreviewed => "its contract is a guess that has not been reviewed",
            Self::Revoked => "its contract has changed since it was reviewed",
            Self::Stated(cause) | Self::Member(cause) => cause,
        }
    }
}
