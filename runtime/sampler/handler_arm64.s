#include "textflag.h"

#define CONTEXT_PC (23*8+32*8)

// The kernel restores every register, so the handler keeps none. Only in Go's code does g hold a goroutine.
TEXT govm_sampler_handler(SB), NOSPLIT, $32
	MOVD R1, 8(RSP)
	MOVD R2, 16(RSP)
	MOVD ZR, 24(RSP)
	MOVD CONTEXT_PC(R2), R3
	MOVD $runtime·text(SB), R4
	CMP  R4, R3
	BLO  call
	MOVD $runtime·etext(SB), R4
	CMP  R4, R3
	BHS  call
	MOVD g, 24(RSP)

call:
	CALL ·onSignal(SB)
	RET
