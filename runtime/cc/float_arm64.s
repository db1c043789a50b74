#include "textflag.h"

TEXT ·floatMode(SB), NOSPLIT|NOFRAME, $0-4
	MRS  FPCR, R0
	MOVW R0, ret+0(FP)
	RET

TEXT ·setFloatMode(SB), NOSPLIT|NOFRAME, $0-4
	MOVWU mode+0(FP), R0
	MSR   R0, FPCR
	RET
