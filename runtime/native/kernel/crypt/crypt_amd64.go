package crypt

// The number in a name is how many bytes a round takes. Each routine needs one or more whole rounds.

//go:noescape
func encrypt512(k *schedule, out, in *byte, length int)

//go:noescape
func encrypt128(k *schedule, out, in *byte, length int)

//go:noescape
func encrypt16(k *schedule, out, in *byte, length int)

//go:noescape
func decrypt512(k *schedule, out, in *byte, length int)

//go:noescape
func decrypt128(k *schedule, out, in *byte, length int)

//go:noescape
func decrypt16(k *schedule, out, in *byte, length int)

// The counter must not carry out of its low half.

//go:noescape
func count512(k *schedule, out, in *byte, length int, counter *uint128)

//go:noescape
func count128(k *schedule, out, in *byte, length int, counter *uint128)

//go:noescape
func count16(k *schedule, out, in *byte, length int, counter *uint128)

//go:noescape
func unchain512(k *schedule, out, in *byte, length int, last *Block)

//go:noescape
func unchain128(k *schedule, out, in *byte, length int, last *Block)

//go:noescape
func unchain16(k *schedule, out, in *byte, length int, last *Block)

//go:noescape
func chain16(k *schedule, out, in *byte, length int, last *Block)

// The powers of the key are one for each block of a round, the highest first.

//go:noescape
func hash256(state, powers *uint128, in *byte, length int)

//go:noescape
func hash64(state, powers *uint128, in *byte, length int)

//go:noescape
func hash16(state, powers *uint128, in *byte, length int)

//go:noescape
func chaCha768(state *[16]uint32, out, in *byte, length int)

//go:noescape
func chaCha384(state *[16]uint32, out, in *byte, length int)
