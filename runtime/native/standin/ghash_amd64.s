#include "textflag.h"

// func hasCarrylessMultiply() bool
TEXT ·hasCarrylessMultiply(SB), NOSPLIT, $0-1
	MOVL  $1, AX
	CPUID
	BTL   $1, CX
	SETCS ret+0(FP)
	RET

// func carrylessMultiply(xHigh, xLow, yHigh, yLow uint64) (p3, p2, p1, p0 uint64)
TEXT ·carrylessMultiply(SB), NOSPLIT, $0-64
	MOVQ      xHigh+0(FP), X0
	MOVQ      xLow+8(FP), X1
	MOVQ      yHigh+16(FP), X2
	MOVQ      yLow+24(FP), X3
	MOVO      X0, X4
	MOVO      X1, X5
	PCLMULQDQ $0, X2, X0
	PCLMULQDQ $0, X3, X1
	PCLMULQDQ $0, X3, X4
	PCLMULQDQ $0, X2, X5
	PXOR      X5, X4     // the middle term, which straddles the other two
	MOVO      X4, X5
	PSRLO     $8, X4
	PSLLO     $8, X5
	PXOR      X4, X0
	PXOR      X5, X1
	MOVHPS    X0, p3+32(FP)
	MOVQ      X0, p2+40(FP)
	MOVHPS    X1, p1+48(FP)
	MOVQ      X1, p0+56(FP)
	RET
