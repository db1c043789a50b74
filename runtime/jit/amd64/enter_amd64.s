#include "funcdata.h"
#include "textflag.h"

// The stub saves the stack pointer, and in the end either returns from here or jumps to leave. Go's wrapper restores
// its own registers.
TEXT ·Enter(SB), NOSPLIT|NOFRAME, $0-32
	MOVQ t+0(FP), R15
	MOVQ stub+8(FP), AX
	LEAQ ·leave(SB), BX
	JMP  AX

// To Go, this is what Enter's caller has called. Going back by a jump keeps the processor's calls and returns in pairs.
TEXT ·leave(SB), NOSPLIT, $16-32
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

// Like leave, this stands in for Enter. It follows Go's register convention, since the wrappers of the other one would
// double the cost of a small native. The arguments come in AX, BX and CX, and the results go back in AX and BX.
// The frame is where the callee may spill its arguments.
TEXT ·callNative(SB), NOSPLIT, $24-32
	NO_LOCAL_POINTERS
	MOVQ  DX, stub+8(FP)
	MOVQ  native+24(FP), DX
	MOVQ  (TLS), R14
	XORPS X15, X15
	MOVQ  (DX), SI
	CALL  SI
	RET   ·backToStub(SB)

TEXT ·backToStub(SB), NOSPLIT|NOFRAME, $0-32
	MOVQ t+0(FP), R15
	MOVQ stub+8(FP), DX
	JMP  DX

TEXT ·addressOfCallNative(SB), NOSPLIT, $0-8
	LEAQ ·callNative(SB), AX
	MOVQ AX, ret+0(FP)
	RET
