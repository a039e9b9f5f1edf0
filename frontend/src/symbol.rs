//! Interned identifiers. The interner is process-wide, so a symbol prints without a context.

use std::cell::RefCell;
use std::fmt;
use std::sync::{LazyLock, Mutex};

use hashbrown::HashMap;
use unicode_general_category::{GeneralCategory, get_general_category};

use crate::table::{Table, lock};

/// An identifier. Equal text gives an equal symbol. Sort by [`Symbol::as_str`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

/// The low bit of a symbol says whether it is exported; the rest index the interner.
const EXPORTED: u32 = 1;
const PREINTERNED: [&str; 5] = ["", "_", ".", "init", "main"];

struct Interner {
    texts: Table<&'static str>,
    symbols: Mutex<HashMap<&'static str, Symbol>>,
}

static INTERNER: LazyLock<Interner> = LazyLock::new(|| {
    let texts = Table::default();
    let symbols = PREINTERNED.iter().map(|&text| (text, Symbol(texts.push(text) << 1))).collect();
    Interner { texts, symbols: Mutex::new(symbols) }
});

thread_local! {
    /// Spares the lock for every name that this thread has met before.
    static SEEN: RefCell<HashMap<&'static str, Symbol>> = RefCell::default();
}

impl Symbol {
    /// The name of what has none, such as an unnamed parameter.
    pub const EMPTY: Symbol = Symbol(0);
    /// `_`
    pub const BLANK: Symbol = Symbol(1 << 1);
    /// `.`, the name of a dot import.
    pub const DOT: Symbol = Symbol(2 << 1);
    /// `init`
    pub const INIT: Symbol = Symbol(3 << 1);
    /// `main`
    pub const MAIN: Symbol = Symbol(4 << 1);

    /// The symbol for `text`.
    pub fn intern(text: &str) -> Symbol {
        SEEN.with_borrow_mut(|seen| {
            seen.get(text).copied().unwrap_or_else(|| {
                let symbol = Self::intern_shared(text);
                seen.insert(symbol.as_str(), symbol);
                symbol
            })
        })
    }

    fn intern_shared(text: &str) -> Symbol {
        let mut symbols = lock(&INTERNER.symbols);
        symbols.get(text).copied().unwrap_or_else(|| {
            let text: &'static str = Box::leak(text.into());
            let exported = text.chars().next().is_some_and(is_upper);
            let symbol = Symbol(INTERNER.texts.push(text) << 1 | u32::from(exported));
            symbols.insert(text, symbol);
            symbol
        })
    }

    /// The identifier's text.
    pub fn as_str(self) -> &'static str {
        INTERNER.texts.get(self.0 >> 1)
    }

    /// Whether the identifier starts with an upper-case letter.
    pub fn is_exported(self) -> bool {
        self.0 & EXPORTED != 0
    }

    /// A number that groups equal symbols. Its order means nothing.
    pub(crate) fn bits(self) -> u32 {
        self.0
    }

    /// Whether the identifier is `_`.
    pub fn is_blank(self) -> bool {
        self == Symbol::BLANK
    }
}

fn is_upper(c: char) -> bool {
    c.is_ascii_uppercase() || !c.is_ascii() && get_general_category(c) == GeneralCategory::UppercaseLetter
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
