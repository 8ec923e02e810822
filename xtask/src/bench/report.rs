//! Figures, the targets they are held to, and the table that shows both.

use std::fmt::Write;

#[derive(Clone, Copy)]
pub enum Unit {
    Seconds,
    Bytes,
    Instructions,
    Allocations,
    PerSecond,
    BytesPerSecond,
}

impl Unit {
    fn show(self, value: f64) -> String {
        match self {
            Self::Seconds if value < 1.0 => format!("{:.1} ms", value * 1e3),
            Self::Seconds => format!("{value:.2} s"),
            Self::Bytes => format!("{:.1} MB", value / 1e6),
            Self::Instructions | Self::Allocations => format!("{value:.0}"),
            Self::PerSecond => format!("{value:.0}/s"),
            Self::BytesPerSecond => format!("{:.2} GB/s", value / 1e9),
        }
    }
}

/// What our figure must be. All but `AtMost` compare it with the first of the other figures.
#[derive(Clone, Copy)]
pub enum Target {
    TimesFaster(f64),
    RatioAtMost(f64),
    RatioAtLeast(f64),
    MoreByAtMost(f64),
    AtMost(f64),
}

pub struct Figure {
    pub of: &'static str,
    pub value: f64,
}

pub struct Row {
    pub subject: String,
    pub unit: Unit,
    pub ours: f64,
    pub others: Vec<Figure>,
    pub target: Target,
}

impl Row {
    pub fn new(subject: impl Into<String>, unit: Unit, ours: f64, target: Target) -> Self {
        Self { subject: subject.into(), unit, ours, others: Vec::new(), target }
    }

    pub fn beside(mut self, of: &'static str, value: f64) -> Self {
        self.others.push(Figure { of, value });
        self
    }

    /// Not a number if there is nothing to compare with, and then no comparison holds.
    fn baseline(&self) -> f64 {
        self.others.first().map_or(f64::NAN, |figure| figure.value)
    }

    pub fn is_met(&self) -> bool {
        match self.target {
            Target::TimesFaster(factor) => self.ours * factor <= self.baseline(),
            Target::RatioAtMost(ratio) => self.ours <= self.baseline() * ratio,
            Target::RatioAtLeast(ratio) => self.ours >= self.baseline() * ratio,
            Target::MoreByAtMost(margin) => self.ours <= self.baseline() + margin,
            Target::AtMost(limit) => self.ours <= limit,
        }
    }

    /// The result and the target, in the same terms.
    fn comparison(&self) -> [String; 2] {
        let ratio = self.ours / self.baseline();
        match self.target {
            Target::TimesFaster(factor) => {
                [format!("{:.1}× faster", 1.0 / ratio), format!("≥ {factor}×")]
            }
            Target::RatioAtMost(limit) => [format!("{ratio:.2}×"), format!("≤ {limit}×")],
            Target::RatioAtLeast(limit) => [format!("{ratio:.3}×"), format!("≥ {limit}×")],
            Target::MoreByAtMost(margin) => {
                [format!("{:+.0}", self.ours - self.baseline()), format!("≤ +{margin}")]
            }
            Target::AtMost(limit) => [String::new(), format!("≤ {}", self.unit.show(limit))],
        }
    }
}

/// Markdown, as it stands in the docs.
pub fn table(rows: &[Row]) -> String {
    let mut table = String::from(
        "| What | clbind | Beside | Result | Target | Met |\n|---|---|---|---|---|---|\n",
    );
    for row in rows {
        let show = |figure: &Figure| format!("{} {}", figure.of, row.unit.show(figure.value));
        let others = row.others.iter().map(show).collect::<Vec<_>>().join(", ");
        let (ours, [result, target]) = (row.unit.show(row.ours), row.comparison());
        let met = if row.is_met() { "yes" } else { "**no**" };
        let _ = writeln!(
            table,
            "| {} | {ours} | {others} | {result} | {target} | {met} |",
            row.subject
        );
    }
    table
}

#[cfg(test)]
mod tests {
    use super::{Row, Target, Unit};

    #[test]
    fn each_target_is_met_at_its_limit_and_missed_past_it() {
        let cases = [
            (Target::TimesFaster(10.0), 10.0, 11.0),
            (Target::RatioAtMost(0.5), 50.0, 51.0),
            (Target::RatioAtLeast(0.75), 75.0, 74.0),
            (Target::MoreByAtMost(3.0), 103.0, 104.0),
            (Target::AtMost(0.0), 0.0, 1.0),
        ];
        for (target, within, past) in cases {
            let is_met =
                |ours| Row::new("", Unit::Seconds, ours, target).beside("C", 100.0).is_met();
            assert!(is_met(within) && !is_met(past));
        }
    }
}
