//! Random Go functions that use every instruction of the VM, on the values at which arithmetic breaks.

use fastrand::Rng;

const INTEGERS: [&str; 8] = ["uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64"];

/// Each hole is filled by [`Generator::fill`]: `#` with a word, `?` with a test, and `@` with statements.
const STATEMENTS: &[&str] = &[
    "a = #",
    "b = #",
    "c += #",
    "s.mix(#)",
    "a, b = b, s.edge()",
    "if ? { @ } else { @ }",
    "for i := range # % 5 { c ^= i; @ }",
    "if s.sum >> 8 & 8191 == 0 { for i := range uint64(3) { s.mix(i); @ } }",
    "switch # % 6 { case 0: @; case 1, 4: c++; case 2: a = c; default: b++ }",
    "switch # { case 0, 1 << 31: c++; case 1 << 63: a++; case 255, 7: b++; case 1<<64 - 1: @ }",
    "a, b = bits.Mul64(#, #)",
    "a, b = bits.Add64(#, #, # & 1)",
    "a, b = bits.Sub64(#, #, # & 1)",
    "s.words[# % 5] = #",
    "s.bytes[# % 20] = byte(#)",
    "s.words = append(s.words[:5], #, #, #)[# % 3:]",
    "copy(s.words, s.words[# % 7:])",
    "p.small, p.flag, p.rest[# % 9] = int16(#), ?, #",
    "q := p; q.word = #; q.next = s.pair; s.pair = &q",
    "p = *s.pair",
    "p = Pair{}",
    "r := &p.word; *r += #; c += p.word",
    "s.texts[names[# % 5] + p.text] = &Pair{word: #}",
    "p.text = names[# % 5]",
    "if ? { s.shape = s.pair } else { s.shape = Square(#) }",
    "k := #; s.step = func(n uint64) uint64 { k++; return n ^ k }",
    "func() { defer s.survive(); @ }()",
];

const WORDS: &[&str] = &[
    "s.words[# % 6]",
    "uint64(s.bytes[# % 19])",
    "p.rest[# % 9]",
    "uint64(p.small)",
    "s.pair.word",
    "s.shape.Area(#)",
    "s.step(#)",
    "descend(# % 4, &p)",
    "uint64(len(s.texts))",
    "uint64(bits.Len64(#) + bits.TrailingZeros32(uint32(#)) + bits.OnesCount64(#))",
    "bits.RotateLeft64(bits.ReverseBytes64(#), int(#))",
    "uint64(bits.RotateLeft32(bits.ReverseBytes32(uint32(#)), int(#)))",
    "bits64(math.Sqrt(float64(#)) - math.Floor(float64(int64(#)) / 3))",
    "bits64(float64(float32(#) * float32(int64(#)) / float32(float64(#))))",
    "uint64(int64(float64(#) * 0.75)) + uint64(int32(float64(#) + 0.5))",
];

/// Words that often panic.
const RISKY: &[&str] = &["s.pair.next.next.word", "s.texts[names[# % 5]].word", "s.words[#]"];

const TESTS: &[&str] =
    &["p.flag", "names[# % 5] < names[# % 5]", "p.text == \"ab\"", "float64(#) / float64(#) >= 1"];

struct Generator {
    rng: Rng,
    depth: u32,
}

impl Generator {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.usize(..choices.len())]
    }

    fn fill(&mut self, template: &str) -> String {
        self.depth += 1;
        let filled = template.chars().map(|each| match each {
            '#' => self.word(),
            '?' => self.test(),
            '@' => self.statements(if self.depth < 3 { 2 } else { 0 }),
            _ => each.to_string(),
        });
        let filled = filled.collect();
        self.depth -= 1;
        filled
    }

    fn word(&mut self) -> String {
        let ty = self.pick(&INTEGERS);
        let template = match self.rng.u32(..40 + 15 * self.depth) {
            0 => self.pick(RISKY).to_owned(),
            1..9 => self.pick(WORDS).to_owned(),
            9..16 => format!("uint64({ty}(#) {} {ty}(#))", self.pick(&["+", "-", "*", "&", "|", "^", "&^"])),
            16..19 => format!("uint64({ty}(#) {} #)", self.pick(&["<<", ">>"])),
            19 => format!("uint64({ty}(#) {} {ty}(#))", self.pick(&["/", "%"])),
            20..26 => {
                let operator = self.pick(&["+", "*", "/", "%", "<<", ">>", "&"]);
                format!("uint64({ty}(#) {operator} {})", self.pick(&["1", "3", "8", "31", "64", "127"]))
            }
            _ => self.pick(&["a", "b", "c", "s.edge()"]).to_owned(),
        };
        self.fill(&template)
    }

    fn test(&mut self) -> String {
        let (ty, operator) = (self.pick(&INTEGERS), self.pick(&["==", "!=", "<", "<=", ">", ">="]));
        let template = match self.rng.u32(..4) {
            0 => self.pick(TESTS).to_owned(),
            1 => format!("{ty}(#) {operator} 7"),
            _ => format!("{ty}(#) {operator} {ty}(#)"),
        };
        self.fill(&template)
    }

    fn statements(&mut self, count: usize) -> String {
        let statement = |_| {
            let template = self.pick(STATEMENTS);
            format!("{{ {} }}\n", self.fill(template))
        };
        (0..count).map(statement).collect::<String>() + "c++"
    }
}

/// A file with the function `ProgramN` for each seed, which runs its random body for some rounds.
pub fn file(seeds: std::ops::Range<u64>, rounds: u32) -> String {
    let program = |seed| {
        let mut generator = Generator { rng: Rng::with_seed(seed), depth: 0 };
        let body = generator.statements(8);
        let finale = generator.pick(&["", "", "s.race(30000)", "s.mix(descend(5000, s.pair))"]);
        format!(
            "func body{seed}(s *State, a, b, c uint64, p Pair) {{
                defer s.survive()
                {body}
                s.mix(a); s.mix(b); s.mix(c); s.mix(p.word)
            }}
            func Program{seed}() uint64 {{
                s := start()
                for range {rounds} {{ body{seed}(s, s.edge(), s.edge(), s.edge(), *s.pair); s.leftovers() }}
                {finale}
                return s.sum
            }}\n"
        )
    };
    let head = "package programs\nimport (\"math\"; \"math/bits\")\nvar _, _ = math.Sqrt, bits.Len\n";
    head.to_owned() + &seeds.map(program).collect::<String>()
}
