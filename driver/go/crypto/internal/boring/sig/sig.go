package sig

// These are assembly that does nothing but mark a binary.

func BoringCrypto()   {}
func FIPSOnly()       {}
func StandardCrypto() {}
