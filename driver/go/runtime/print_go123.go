//go:build !go1.26

package runtime

const signedImaginary = false

// formatFinite gives the form +1.500000e+000.
func formatFinite(f float64) string {
	digits, exponent, negative := scientific(f, 7)
	sign := "+"
	if negative {
		sign = "-"
	}
	return sign + digits[:1] + "." + digits[1:] + formatExponent(exponent, 3)
}
