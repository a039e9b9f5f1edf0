//! A bar chart of bills on both meters. Each bar shows what stays, what is added and what is saved.

use maud::{Markup, html};
use zhbox_costmodel::Cost;

use crate::report::words::average;

const METERS: [fn(Cost) -> u64; 2] = [|cost| cost.counted, |cost| cost.bytes];

pub(super) struct Chart {
    pub runs: u64,
    pub bars: Vec<Bar>,
}

pub(super) struct Bar {
    pub label: String,
    pub total: Cost,
    pub saves: Cost,
    pub adds: Cost,
}

impl Chart {
    pub fn markup(&self) -> Markup {
        let longest =
            METERS.map(|meter| self.bars.iter().map(|bar| meter(bar.total + bar.saves)).max().unwrap_or(0));
        html! {
            table.chart {
                tr { th { "rules" } th.number { "objects" } th {} th.number { "bytes" } th {} }
                @for bar in &self.bars {
                    tr {
                        td { (bar.label) }
                        @for (meter, longest) in METERS.into_iter().zip(longest) {
                            td.number { (average(meter(bar.total), self.runs)) }
                            td.track { (self.bar(bar, meter, longest)) }
                        }
                    }
                }
            }
            p { @for part in ["kept", "added", "saved"] { span.key.(part) {} (part) } }
        }
    }

    fn bar(&self, bar: &Bar, meter: fn(Cost) -> u64, longest: u64) -> Markup {
        let parts = [("kept", bar.total - bar.adds), ("added", bar.adds), ("saved", bar.saves)];
        html! {
            div.bar {
                @for (part, amount) in parts.map(|(part, cost)| (part, meter(cost))) {
                    @if amount > 0 {
                        div.(part) title={ (part) " " (average(amount, self.runs)) }
                            style={ "width:" (format!("{:.2}%", 100.0 * amount as f64 / longest as f64)) } {}
                    }
                }
            }
        }
    }
}
