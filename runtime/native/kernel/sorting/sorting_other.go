//go:build !amd64

package sorting

// No other processor has the features that lead to these.

const unreachable = "this is no x86-64 processor"

func network32(*byte, int) { panic(unreachable) }

func network64(*byte, int) { panic(unreachable) }

func partition32(*byte, int, int64) int { panic(unreachable) }

func partition64(*byte, int, int64) int { panic(unreachable) }
