//go:build go1.26

package runtime

const signedImaginary = true

// formatFinite gives what %g would.
func formatFinite(f float64) string {
	digits, exponent, negative := scientific(f, 0)
	sign, suffix := "", ""
	if negative {
		sign = "-"
	}
	if exponent < -4 || exponent >= 6 {
		suffix, exponent = formatExponent(exponent, 2), 0
	}
	for ; exponent < 0; exponent++ {
		digits = "0" + digits
	}
	for len(digits) <= exponent {
		digits += "0"
	}
	if whole := exponent + 1; whole < len(digits) {
		digits = digits[:whole] + "." + digits[whole:]
	}
	return sign + digits + suffix
}
