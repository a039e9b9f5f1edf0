// Package nilfuncs hands nil funcs to other func types.
package nilfuncs

type plain func(int)
type other func(int)
type served func(int)
type generic[T any] func(T)
type nested func(plain)

func (s served) serve() {}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func takePlain(f plain) int               { return bit(f == nil) }
func takeServed(f served) int             { return bit(f == nil) }
func takeBare(f func(int)) int            { return bit(f == nil) }
func takeNested(f func(plain)) int        { return bit(f == nil) }
func takeGeneric[T any](f generic[T]) int { return bit(f == nil) }
func takeMany(fs ...plain) int            { return len(fs) }
func declared(int)                        {}

type holder struct {
	plain plain
	bare  func(int)
}

var (
	noBare   func(int)
	noPlain  plain
	noServed served
	noNested nested
	aBare    func(int) = declared
	aServed  served    = declared
)

func ProbeArgument() int         { return takePlain(noBare) }
func ProbeArgumentServed() int   { return takeServed(noBare) }
func ProbeArgumentSame() int     { return takePlain(noPlain) }
func ProbeArgumentNil() int      { return takePlain(nil) }
func ProbeArgumentSet() int      { return takePlain(aBare) }
func ProbeArgumentDeclared() int { return takePlain(declared) }
func ProbePlainAsBare() int      { return takeBare(noPlain) }
func ProbeServedAsBare() int     { return takeBare(noServed) }
func ProbeServedAsBareSet() int  { return takeBare(aServed) }
func ProbeNestedAsBare() int     { return takeNested(noNested) }
func ProbeVariadicFirst() int    { return takeMany(noBare, aBare) }
func ProbeVariadicSecond() int   { return takeMany(aBare, noBare) }
func ProbeConvert() int          { return bit(plain(noBare) == nil) }
func ProbeConvertSame() int      { return bit(plain(noPlain) == nil) }
func ProbeConvertSameSet() int   { return bit(served(aServed) == nil) }
func ProbeConvertOther() int     { return bit(other(noPlain) == nil) }
func ProbeConvertServed() int    { return bit(served(noBare) == nil) }
func ProbeField() int            { return bit(holder{plain: noBare}.plain == nil) }
func ProbeFieldBare() int        { return bit(holder{bare: noServed}.bare == nil) }
func ProbeFieldPlainAsBare() int { return bit(holder{bare: noPlain}.bare == nil) }
func ProbeFieldPositional() int  { return bit(holder{noBare, nil}.plain == nil) }
func ProbeElidedField() int      { return len([]holder{{plain: noBare}}) }
func ProbeElement() int          { return len([]plain{noBare}) }

func ProbeAssign() int {
	var h holder
	h.plain = noBare
	return bit(h.plain == nil)
}

func asPlain() plain { return noBare }

func ProbeReturn() int { return bit(asPlain() == nil) }

func ProbeDeferred() int {
	defer takePlain(noBare)
	return 1
}

func ProbeNotRecovered() (result int) {
	defer func() {
		if recover() != nil {
			result = 2
		}
	}()
	return takePlain(noBare)
}

func ProbeAssertBare() int {
	_, ok := any(plain(declared)).(func(int))
	return bit(ok)
}

func ProbeAssertOther() int {
	_, ok := any(plain(declared)).(other)
	return bit(ok)
}

func ProbeNilInInterface() int { return bit(any(noBare) == nil) }
