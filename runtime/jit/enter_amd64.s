#include "textflag.h"

// The stub saves the stack pointer, and returns from here in the end. Go's wrapper restores its own registers.
TEXT ·enter(SB), NOSPLIT|NOFRAME, $0-16
	MOVQ t+0(FP), R15
	MOVQ stub+8(FP), AX
	JMP  AX
