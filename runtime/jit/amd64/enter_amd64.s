#include "funcdata.h"
#include "textflag.h"

// The stub saves the stack pointer, and in the end either returns from here or jumps to leave. Go's wrapper restores
// its own registers.
TEXT ·Enter(SB), NOSPLIT|NOFRAME, $0-24
	MOVQ t+0(FP), R15
	MOVQ stub+8(FP), AX
	LEAQ ·leave(SB), BX
	JMP  AX

// To Go, this is what Enter's caller has called. Going back by a jump keeps the processor's calls and returns in pairs.
TEXT ·leave(SB), NOSPLIT, $16-24
	NO_LOCAL_POINTERS
	MOVQ  serve+16(FP), AX
	MOVQ  AX, 0(SP)
	CALL  ·call(SB)
	MOVQ  8(SP), AX
	TESTQ AX, AX
	JZ    done
	MOVQ  AX, stub+8(FP)
	RET   ·Enter(SB)

done:
	RET
