#include "textflag.h"

// The kernel restores every register, so the handler keeps none.
TEXT govm_sampler_handler(SB), NOSPLIT|NOFRAME, $0
	ADJSP $24
	MOVQ  SI, 0(SP)
	MOVQ  DX, 8(SP)
	MOVQ  (TLS), AX
	MOVQ  AX, 16(SP)
	CALL  ·onSignal(SB)
	ADJSP $-24
	RET
