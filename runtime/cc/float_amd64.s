#include "textflag.h"

TEXT ·floatMode(SB), NOSPLIT|NOFRAME, $0-4
	STMXCSR ret+0(FP)
	RET

TEXT ·setFloatMode(SB), NOSPLIT|NOFRAME, $0-4
	LDMXCSR mode+0(FP)
	RET
