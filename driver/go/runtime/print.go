package runtime

import (
	"internal/zhbox"
	"unsafe"
)

func printstring(s string) { zhbox.Write(2, unsafe.Pointer(unsafe.StringData(s)), len(s)) }

func printsp()                  { printstring(" ") }
func printnl()                  { printstring("\n") }
func printbool(b bool)          { printstring(formatBool(b)) }
func printint(n int64)          { printstring(itoa(int(n))) }
func printuint(n uint64)        { printstring(digits(n, 10)) }
func printfloat(f float64)      { printstring(formatFloat(f)) }
func printcomplex(c complex128) { printstring(formatComplex(c)) }
func printpointer(p uintptr)    { printstring(hex(p)) }

func printslice(s slice) {
	printstring("[" + itoa(s.len) + "/" + itoa(s.cap) + "]" + hex(uintptr(s.data)))
}

func printiface(typ, data uintptr) { printstring("(" + hex(typ) + "," + hex(data) + ")") }

func digits(n, base uint64) string {
	last := "0123456789abcdef"[n%base:][:1]
	if n < base {
		return last
	}
	return digits(n/base, base) + last
}

func hex(n uintptr) string { return "0x" + digits(uint64(n), 16) }

func itoa(n int) string {
	if n < 0 {
		return "-" + digits(-uint64(n), 10)
	}
	return digits(uint64(n), 10)
}

func formatBool(b bool) string {
	if b {
		return "true"
	}
	return "false"
}

func formatFloat(f float64) string {
	switch {
	case f != f:
		return "NaN"
	case f > 0 && isInf(f):
		return "+Inf"
	case isInf(f):
		return "-Inf"
	}
	return formatFinite(f)
}

func formatComplex(c complex128) string {
	imaginary := formatFloat(imag(c))
	if imaginary[0] != '+' && imaginary[0] != '-' && signedImaginary {
		imaginary = "+" + imaginary
	}
	return "(" + formatFloat(real(c)) + imaginary + "i)"
}

// scientific gives the decimal digits of |f|, and the power of ten of the first. With a count of 0 there
// are as few as identify f.
func scientific(f float64, count int) (digits string, exponent int, negative bool)

// formatExponent gives the e and what follows it, with at least this many digits.
func formatExponent(exponent, width int) string {
	sign := "e+"
	if exponent < 0 {
		sign, exponent = "e-", -exponent
	}
	text := itoa(exponent)
	for len(text) < width {
		text = "0" + text
	}
	return sign + text
}

func formatPanicValue(v any) string {
	switch v := v.(type) {
	case nil:
		return "nil"
	case error:
		return v.Error()
	case interface{ String() string }:
		return v.String()
	}
	t, data := zhbox.Split(v)
	kind := zhbox.KindOf(t)
	if kind > zhbox.Complex128 && kind != zhbox.String {
		return "(" + zhbox.StringOf(t) + ") " + hex(uintptr(data))
	}
	text := formatBasic(zhbox.Join(zhbox.Underlying(t), data))
	switch {
	case t == zhbox.Underlying(t):
		return text
	case kind == zhbox.String:
		return zhbox.StringOf(t) + `("` + text + `")`
	case kind >= zhbox.Complex64:
		return zhbox.StringOf(t) + text
	}
	return zhbox.StringOf(t) + "(" + text + ")"
}

func formatBasic(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case bool:
		return formatBool(v)
	case float32:
		return formatFloat(float64(v))
	case float64:
		return formatFloat(v)
	case complex64:
		return formatComplex(complex128(v))
	case complex128:
		return formatComplex(v)
	}
	t, _ := zhbox.Split(v)
	var bits uint64
	zhbox.Unpack(v, unsafe.Pointer(&bits))
	unused := 64 - 8*zhbox.SizeOf(t)
	if zhbox.KindOf(t) <= zhbox.Int64 {
		return itoa(int(bits) << unused >> unused)
	}
	return digits(bits, 10)
}
