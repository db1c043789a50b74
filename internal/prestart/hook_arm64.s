//go:build !cgo

#include "textflag.h"

// The first goroutine is in its register already. rt0_go keeps argv at 16(RSP), and has gone 16 bytes lower since.
TEXT govm_prestart(SB), NOSPLIT|NOFRAME, $0
	MOVD 32(RSP), R0
	SUB  $32, RSP
	MOVD R30, 0(RSP)
	MOVD R0, 8(RSP)
	CALL ·start(SB)
	MOVD 0(RSP), R30
	ADD  $32, RSP
	RET
