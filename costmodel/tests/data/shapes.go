// Package shapes holds types whose sizes on .NET 10 are in shapes.tsv. Those from S0 on are random.
package shapes

type Flag bool
type Octet uint8
type Half int16
type Rune32 int32
type Word uint
type Address uintptr
type Label string
type Bytes []byte
type Limbs [4]uint64
type Table map[int]int
type Queue chan int
type Action func()
type Handle *int
type Anything any
type Shape interface{ Area() int }
type Empty struct{}
type Odd struct{ a, b, c byte }
type Twin Odd
type Again Limbs
type Guarded struct{ _ Empty; v uint32 }
type Trailing struct{ v int64; _ Empty }
type Marked struct{ m Empty; v uint32 }
type Blanks struct{ _ Empty; _ Empty }
type Padded struct{ _ Empty; a byte; g Guarded; b byte }
type Loose struct{ _ Empty; m Marked; b byte }
type Cell[T any] struct{ ok bool; v T; done bool }
type Cells struct{ a Cell[int16]; b Cell[string]; c Cell[Empty] }
type S0 struct{ a Half; b uint16; c int32 }
type S1 struct{ a Empty; b bool; c uint16 }
type S2 struct{ Word; Label }
type S3 struct{ a []byte }
type S4 struct{ a int8; b []byte; c float32; d int8; e Twin }
type S5 struct{ a int64; Empty; c float32 }
type S6 struct{ Odd; b Address; c Rune32; d Word; e Word; f int8 }
type S7 struct{ a int8; Half; c Flag; d Label; e uint16; Word; g uint16 }
type S8 struct{ a Queue; Odd }
type S9 struct{ a Flag; b uint16; c Twin; d *int; e error; f S5; Half }
type S10 struct{ a S5; b complex128; c S5; d int32; e float32; Odd }
type S11 struct{ a float32; b Half }
type S12 struct{ a Handle; Word; c uint16; d Queue }
type S13 struct{ a S11; b uint16; c Half; d func(); Empty; f int8; Label }
type S14 struct{ a bool; b float32 }
type S15 struct{ a Flag; b S11; c Guarded }
type S16 struct{ a int8; b S5; c Half; d int32; Word; Odd }
type S17 struct{ a int32; b bool }
type S18 struct{ Empty }
type S19 struct{ Half; b uint16; c S7; d uint16; e S7 }
type S20 struct{ a int32; b Word; c complex128 }
type S21 struct{ a uint16 }
type S22 struct{ a int8; b int; c Anything; d float32; e Anything; f bool }
type S23 struct{ a Anything; b int8; c int8; d S21; e S1; f int8 }
type S24 struct{ a int32; b [3]int16; c int32; d bool; e error; f int; g Octet }
type S25 struct{ a S15; b Octet; Odd; d int8 }
type S26 struct{ a float32; b Guarded; c Address }
type S27 struct{ a bool; b any; c S17; d Handle; e Queue; f Bytes }
type S28 struct{ a Table }
type S29 struct{ a bool; b map[int]int; c string; d int32 }
type S30 struct{ a Guarded; b Address; c Octet; d float32; e bool; f S15; g Empty }
type S31 struct{ a Rune32; b int; c int; Empty; e int8; f Flag }
type S32 struct{ a S31; b uint16; c S13 }
type S33 struct{ a Anything; b Empty; c int8; d bool; e map[int]int }
type S34 struct{ Empty; b int32; c int32; d Flag; e Empty }
type S35 struct{ a S21; Odd; c uint16; d float32; e bool }
type S36 struct{ a uint16; b Guarded; c Guarded; d S11; e float32; f Address; g uintptr }
type S37 struct{ a complex64; b chan int; c func(); d int32; e uint16; f Rune32 }
type S38 struct{ a uint16 }
type S39 struct{ a int8; b S9; c float32; d int8; e [3]int16; f any; g int32 }
type S40 struct{ a S31; b int32 }
type S41 struct{ a int32; b uint16; Half; Word; e bool }
type S42 struct{ a float32; b bool; Empty; d any }
type S43 struct{ a bool }
type S44 struct{ a int8; b S13; c error; d float32; e S3; f Flag; Odd }
type S45 struct{ a Rune32; b complex64; c S1; Half; Empty; Odd; g Flag }
type S46 struct{ a uint16; b int8; c uintptr; d int64; e int8 }
type S47 struct{ a S9; b int8 }
type S48 struct{ a S5; b uint16; c error }
type S49 struct{ Label }
type S50 struct{ a Empty; b Word; Word; d Odd; e Half }
type S51 struct{ a int8; b Flag; c int8; d uint16; e S31 }
type S52 struct{ Half; b int8 }
type S53 struct{ a Half }
type S54 struct{ a complex128; b S11; c int32; d uint16; e complex64; f uint16; g Shape }
type S55 struct{ a uint16; b int8; Word }
type S56 struct{ a Empty }
type S57 struct{ a float32; b *int; c bool; d float32; Odd; f int8 }
type S58 struct{ a Empty }
type S59 struct{ a S13; b S7; c uint16; d Handle; e float32; f int8; g S17 }
type S60 struct{ a S15; b Empty; c float32; d Twin; e S25 }
type S61 struct{ a Twin }
type S62 struct{ a S13; b S9; c bool; Half; e Table; f Shape; Odd }
type S63 struct{ a uintptr; b bool; c uint16; d Anything; e *int; f uint16 }
type S64 struct{ a error; b error; c int8; d int32; e Half; Half }
type S65 struct{ Empty; b uint16; c uint16; d float32; Odd; f S5; g int32 }
type S66 struct{ a complex128; b Word; c Odd }
type S67 struct{ a bool; b string }
type S68 struct{ a S31; b Word; c Table }
type S69 struct{ a chan int; Odd }
type S70 struct{ a complex64; b float32 }
type S71 struct{ a Empty; b bool; c uintptr; d Address; e int8 }
type S72 struct{ a S13 }
type S73 struct{ a int8; b int32; c uint16; Half }
type S74 struct{ a int8; b S15; c uint16; Word; e S3; f uint16; g error }
type S75 struct{ Half }
type S76 struct{ a uintptr; b Rune32; c int; d S25; e bool; f S1 }
type S77 struct{ a Shape; b S15; Word; d S21 }
type S78 struct{ a complex128; b Odd }
type S79 struct{ a int32; b uint16 }
type S80 struct{ a S1; b int8; c float32 }
type S81 struct{ a int8; b uint16; c int32; d Word; e S21; f float32 }
type S82 struct{ a bool; b float32; Empty; d float32; e bool }
type S83 struct{ a Table; b float32; c uint16; d bool; e Twin; f func() }
type S84 struct{ a S1; b chan int; Empty; d int32; e complex128; f string }
type S85 struct{ Word; b Address }
type S86 struct{ Word }
type S87 struct{ a bool; b int8; c S5; Word }
type S88 struct{ a int8 }
type S89 struct{ a [3]int16 }
type S90 struct{ a S1; b float32; c Empty; d S11; e int32 }
type S91 struct{ a float32 }
type S92 struct{ a int8; b string }
type S93 struct{ a Word }
type S94 struct{ a S9; b [3]int16; c uintptr }
type S95 struct{ a int32; b complex128; Empty; d S5; e uint16 }
type S96 struct{ a int32; b uintptr; c S11 }
type S97 struct{ a Octet; b int; Half }
type S98 struct{ a *int; b int8; c int8; d int8; e uint16; Label }
type S99 struct{ a uintptr; b S5; Label; d int32 }
type S100 struct{ a float32 }
type S101 struct{ a bool; b int32 }
type S102 struct{ a any; b map[int]int; c int8; d Empty; e []byte; f int32 }
type S103 struct{ a uint16; b int32; Half; Word; e any; f S21; g uint16 }
type S104 struct{ a Queue; Word; c float32; d chan int; e int32; f int8; g Table }
type S105 struct{ a int32 }
type S106 struct{ a int8 }
type S107 struct{ a bool; b Bytes; c uint16 }
type S108 struct{ Half; b Label; Label; d S9; e *int }
type S109 struct{ a any }
type S110 struct{ a Word; b Half; c Rune32; d float32 }
type S111 struct{ a uint16; b S21; c int8; d uint16 }
type S112 struct{ a float32; Empty; c int8; d bool }
type S113 struct{ Label; b int64; c any; d error; e int; Word }
type S114 struct{ a map[int]int; b int32; c S5; d float32; e S13; f Label }
type S115 struct{ a uint16; b uint16; c int8 }
type S116 struct{ a int8; b float32 }
type S117 struct{ a int32; b int8 }
type S118 struct{ a S1; b S9; c int8; Word; e [3]int16 }
type S119 struct{ a Octet; Half; c bool; d float32; e bool; f int8; g complex64 }
type S120 struct{ a bool; Half; c uint16; d bool; e uint16; Empty; g S31 }
type S121 struct{ a uint16; b uint16; Odd }
type S122 struct{ a Address; Odd; c S13; d S1; e S1; f uint16; g uint16 }
type S123 struct{ a bool; b float32; c Queue; d uint16; e Half; f chan int }
type S124 struct{ a int64 }
type S125 struct{ Odd; b uint16; c int64; d bool }
type S126 struct{ a int32; Half; c int64; d uint16; e int8 }
type S127 struct{ Word }
type S128 struct{ a chan int; b bool; c Handle; d float32; e Table; Label; g int64 }
type S129 struct{ a [3]int16; b Guarded; c Handle; d int8; Label; f uint16 }
type S130 struct{ a int8 }
type S131 struct{ a S31 }
type S132 struct{ a S5; b any; c int32; d S1; e S9; f Twin; g int32 }
type S133 struct{ a float32; b bool; Word; d Word; e Action; f Handle }
type S134 struct{ Empty; b uint16; Word; d S5 }
type S135 struct{ Empty }
type S136 struct{ a Flag }
type S137 struct{ a *int; Label; c S9; d func(); Odd; f S17; g chan int }
type S138 struct{ a Handle; b int8 }
type S139 struct{ a [3]int16; Half; c complex64; d float32; e int32; f float32 }
type S140 struct{ a uint16; b uintptr; c bool; d int32 }
type S141 struct{ a complex64; b Half }
type S142 struct{ a error; Label }
type S143 struct{ a Octet }
type S144 struct{ a Empty; b int32; c float32; d Half; e Limbs; f uint16; g Octet }
type S145 struct{ a Word; b float32; c int8 }
type S146 struct{ a complex64; b float32; c Flag }
type S147 struct{ Odd; b uint16; c Rune32; d uint16; e func(); f Guarded }
type S148 struct{ Odd; Half; c float32; d int8; e uint16; f int }
type S149 struct{ a Address; b bool; c [3]int16 }
