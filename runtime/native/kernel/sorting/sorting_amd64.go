package sorting

// A network sorts up to networkSize bytes. A partition needs more than that, and returns the count below the pivot.

//go:noescape
func network32(s *byte, length int)

//go:noescape
func network64(s *byte, length int)

//go:noescape
func partition32(s *byte, length int, pivot int64) int

//go:noescape
func partition64(s *byte, length int, pivot int64) int
