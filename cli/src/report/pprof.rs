//! Writes bills as a profile for `go tool pprof`.
//!
//! The messages are the part of pprof's `profile.proto` that a heap profile needs.

use std::collections::HashMap;

use prost::Message;
use zhbox_driver::Measured;

const MAPPING: u64 = 1;

#[derive(Message)]
struct Profile {
    #[prost(message, repeated, tag = "1")]
    sample_types: Vec<ValueType>,
    #[prost(message, repeated, tag = "2")]
    samples: Vec<Sample>,
    #[prost(message, optional, tag = "3")]
    mapping: Option<Mapping>,
    #[prost(message, repeated, tag = "4")]
    locations: Vec<Location>,
    #[prost(message, repeated, tag = "5")]
    functions: Vec<Function>,
    #[prost(string, repeated, tag = "6")]
    strings: Vec<String>,
    #[prost(uint64, tag = "14")]
    default_sample_type: u64,
}

#[derive(Message)]
struct ValueType {
    #[prost(uint64, tag = "1")]
    name: u64,
    #[prost(uint64, tag = "2")]
    unit: u64,
}

#[derive(Message)]
struct Sample {
    #[prost(uint64, repeated, tag = "1")]
    locations: Vec<u64>,
    #[prost(uint64, repeated, tag = "2")]
    values: Vec<u64>,
    #[prost(message, repeated, tag = "3")]
    labels: Vec<Label>,
}

#[derive(Message)]
struct Label {
    #[prost(uint64, tag = "1")]
    key: u64,
    #[prost(uint64, tag = "2")]
    value: u64,
}

/// Tells pprof that every location has its name and line already, so that it looks for no binary.
#[derive(Message)]
struct Mapping {
    #[prost(uint64, tag = "1")]
    id: u64,
    #[prost(bool, tag = "7")]
    has_functions: bool,
}

#[derive(Message)]
struct Location {
    #[prost(uint64, tag = "1")]
    id: u64,
    #[prost(uint64, tag = "2")]
    mapping: u64,
    #[prost(message, repeated, tag = "4")]
    lines: Vec<Line>,
}

#[derive(Message)]
struct Line {
    #[prost(uint64, tag = "1")]
    function: u64,
    #[prost(uint32, tag = "2")]
    line: u32,
}

#[derive(Message)]
struct Function {
    #[prost(uint64, tag = "1")]
    id: u64,
    #[prost(uint64, tag = "2")]
    name: u64,
    #[prost(uint64, tag = "4")]
    file: u64,
    #[prost(uint32, tag = "5")]
    start_line: u32,
}

#[derive(Default)]
struct Builder {
    profile: Profile,
    string_ids: HashMap<String, u64>,
}

/// One profile of all the bills, with totals over their runs. Samples are tagged `bill`, `kind` and `object`.
pub fn encode(all: &[Measured]) -> Vec<u8> {
    let mut builder = Builder::default();
    builder.string("");
    for (name, unit) in [("alloc_objects", "count"), ("alloc_space", "bytes")] {
        let sample_type = ValueType { name: builder.string(name), unit: builder.string(unit) };
        builder.profile.sample_types.push(sample_type);
    }
    builder.profile.default_sample_type = builder.string("alloc_objects");
    builder.profile.mapping = Some(Mapping { id: MAPPING, has_functions: true });
    all.iter().for_each(|measured| builder.add(measured));
    builder.profile.encode_to_vec()
}

impl Builder {
    fn string(&mut self, text: &str) -> u64 {
        let strings = &mut self.profile.strings;
        *self.string_ids.entry(text.to_owned()).or_insert_with(|| {
            strings.push(text.to_owned());
            strings.len() as u64 - 1
        })
    }

    fn add(&mut self, measured: &Measured) {
        let bill = &measured.bill;
        let first_function = self.profile.functions.len() as u64 + 1;
        for (id, function) in (first_function..).zip(&bill.functions) {
            let (name, file) = (self.string(&function.name), self.string(&function.location.file));
            self.profile.functions.push(Function { id, name, file, start_line: function.location.line });
        }
        let first_location = self.profile.locations.len() as u64 + 1;
        for (id, frame) in (first_location..).zip(&bill.frames) {
            let line = Line { function: first_function + frame.function as u64, line: frame.location.line };
            self.profile.locations.push(Location { id, mapping: MAPPING, lines: vec![line] });
        }
        for charge in &bill.charges {
            let tags = [
                ("bill", &measured.title()),
                ("kind", &charge.site.kind.to_string()),
                ("object", &charge.site.object),
            ];
            let labels = tags.map(|(key, value)| Label { key: self.string(key), value: self.string(value) });
            self.profile.samples.push(Sample {
                locations: bill
                    .frame_indices(charge)
                    .into_iter()
                    .map(|frame| first_location + frame as u64)
                    .collect(),
                values: vec![charge.tally.cost.counted, charge.tally.cost.bytes],
                labels: labels.into(),
            });
        }
    }
}
