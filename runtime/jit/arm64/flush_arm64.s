#include "textflag.h"

#define INNER_SHAREABLE $0xB

// Where the processors of a machine differ, Linux answers with what suits them all.
TEXT ·cacheType(SB), NOSPLIT, $0-8
	MRS  CTR_EL0, R0
	MOVD R0, ret+0(FP)
	RET

// Each of these two takes a range that begins on a line and may be empty, and waits until all processors have done.
TEXT ·cleanData(SB), NOSPLIT, $0-24
	MOVD start+0(FP), R0
	MOVD end+8(FP), R1
	MOVD line+16(FP), R2
	JMP  test

next:
	DC  CVAU, R0
	ADD R2, R0

test:
	CMP R1, R0
	BLO next
	DSB INNER_SHAREABLE
	RET

TEXT ·invalidateInstructions(SB), NOSPLIT, $0-24
	MOVD start+0(FP), R0
	MOVD end+8(FP), R1
	MOVD line+16(FP), R2
	JMP  test

next:
	WORD $0xD50B7520 // ic ivau, x0
	ADD  R2, R0

test:
	CMP R1, R0
	BLO next
	DSB INNER_SHAREABLE
	ISB $15
	RET
