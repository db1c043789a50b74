package checksum

// The CRCs here take and give the register, which is the complement of the sum.

// foldAVX512 leaves the vector that has the same CRC as some whole ones, of which there are at least four.
//
//go:noescape
func foldAVX512(residue *[wideVector]byte, register uint32, p *byte, length int, by *factors)

// shortIEEE needs more than 16 bytes.
//
//go:noescape
func shortIEEE(register uint32, p *byte, length int) uint32

//go:noescape
func shortCastagnoli(register uint32, p *byte, length int) uint32

// adlerAVX2 sums whole vectors: the bytes, and each times its distance from the end.
//
//go:noescape
func adlerAVX2(p *byte, length int) (plain, weighted uint32)
