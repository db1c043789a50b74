#include "funcdata.h"
#include "textflag.h"

// The registers are those of machine.go and switching.go.
#define THREAD R21
#define JAVA_STACK R23
#define WAY_BACK R17
#define REQUEST R3
#define AFTER_NATIVE R4

// The two functions are called by Go's register convention, since the wrappers of the other one would double the cost
// of a small native: the closure is in R26, and the arguments and the results from R0 on. The frame is where the callee
// may spill its arguments.
TEXT ·Enter(SB), NOSPLIT, $32-32
	NO_LOCAL_POINTERS

run:
	MOVD t+0(FP), THREAD
	MOVD stub+8(FP), R16
	MOVD ZR, JAVA_STACK // so that a sampler takes nothing stale for it
	ADR  back, WAY_BACK
	JMP  (R16)

back:
	CBZ  REQUEST, done
	TBNZ $1, REQUEST, callNative
	MOVD serve+16(FP), R26
	MOVD (R26), R16
	CALL (R16)
	MOVD R0, stub+8(FP)
	CBNZ R0, run

done:
	RET

callNative:
	MOVD AFTER_NATIVE, stub+8(FP)
	MOVD native+24(FP), R26
	MOVD (R26), R16
	CALL (R16)
	JMP  run
