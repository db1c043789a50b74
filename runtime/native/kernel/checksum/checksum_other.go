//go:build !amd64

package checksum

// No other processor has the features that lead to these.

const unreachable = "this is no x86-64 processor"

func foldAVX512(*[wideVector]byte, uint32, *byte, int, *factors) { panic(unreachable) }

func shortIEEE(uint32, *byte, int) uint32 { panic(unreachable) }

func shortCastagnoli(uint32, *byte, int) uint32 { panic(unreachable) }

func adlerAVX2(*byte, int) (plain, weighted uint32) { panic(unreachable) }
