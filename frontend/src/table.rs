//! Append-only tables that threads share, and the 32-bit ids that index them.

/// Declares a `Copy` id. Ids handed out by a shared table depend on thread timing, so they have no order.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// The id as an index into a dense table.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use id;

/// A vector that grows through `&self`, never moves its items and reads without locking.
pub(crate) struct Table<T>(boxcar::Vec<T>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Table(boxcar::Vec::new())
    }
}

impl<T> Table<T> {
    pub fn push(&self, item: T) -> u32 {
        self.0.push(item) as u32
    }

    /// Appends an item that needs to know its own index.
    pub fn push_with(&self, item: impl FnOnce(u32) -> T) -> u32 {
        self.0.push_with(|index| item(index as u32)) as u32
    }

    #[inline]
    pub fn get(&self, index: u32) -> &T {
        &self.0[index as usize]
    }
}

/// Takes a lock. A poisoned one means that another thread has hit a bug and is already unwinding.
pub(crate) fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
