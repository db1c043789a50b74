//go:build !amd64

package crypt

// No other processor has the features that lead to these.

const unreachable = "this is no x86-64 processor"

func encrypt512(*schedule, *byte, *byte, int) { panic(unreachable) }

func encrypt128(*schedule, *byte, *byte, int) { panic(unreachable) }

func encrypt16(*schedule, *byte, *byte, int) { panic(unreachable) }

func decrypt512(*schedule, *byte, *byte, int) { panic(unreachable) }

func decrypt128(*schedule, *byte, *byte, int) { panic(unreachable) }

func decrypt16(*schedule, *byte, *byte, int) { panic(unreachable) }

func count512(*schedule, *byte, *byte, int, *uint128) { panic(unreachable) }

func count128(*schedule, *byte, *byte, int, *uint128) { panic(unreachable) }

func count16(*schedule, *byte, *byte, int, *uint128) { panic(unreachable) }

func unchain512(*schedule, *byte, *byte, int, *Block) { panic(unreachable) }

func unchain128(*schedule, *byte, *byte, int, *Block) { panic(unreachable) }

func unchain16(*schedule, *byte, *byte, int, *Block) { panic(unreachable) }

func chain16(*schedule, *byte, *byte, int, *Block) { panic(unreachable) }

func hash256(*uint128, *uint128, *byte, int) { panic(unreachable) }

func hash64(*uint128, *uint128, *byte, int) { panic(unreachable) }

func hash16(*uint128, *uint128, *byte, int) { panic(unreachable) }

func chaCha768(*[16]uint32, *byte, *byte, int) { panic(unreachable) }

func chaCha384(*[16]uint32, *byte, *byte, int) { panic(unreachable) }
