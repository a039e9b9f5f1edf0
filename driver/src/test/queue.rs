//! Carries one package's events to the reporter, and holds the package up when much of its output is unread.

use std::sync::mpsc;

use super::TestEvent;

const MOST_UNREAD_BYTES: usize = 16 << 20;

enum Item {
    Event(TestEvent),
    /// The sender waits until this is dropped.
    Mark(#[expect(dead_code)] mpsc::Sender<()>),
}

pub(super) struct Sender {
    items: mpsc::Sender<Item>,
    /// The output since the last mark.
    bytes: usize,
}

pub(super) fn channel() -> (Sender, impl Iterator<Item = TestEvent>) {
    let (items, received) = mpsc::channel();
    let events = received.into_iter().filter_map(|item| match item {
        Item::Event(event) => Some(event),
        Item::Mark(_) => None,
    });
    (Sender { items, bytes: 0 }, events)
}

impl Sender {
    /// Nobody listens once the report has broken off, and then nothing waits.
    pub fn send(&mut self, event: TestEvent) {
        if let TestEvent::Output { test, line } = &event {
            self.bytes += size_of::<Item>() + test.capacity() + line.capacity();
        }
        _ = self.items.send(Item::Event(event));
        if self.bytes > MOST_UNREAD_BYTES {
            let (mark, reached) = mpsc::channel();
            _ = self.items.send(Item::Mark(mark));
            _ = reached.recv();
            self.bytes = 0;
        }
    }
}
