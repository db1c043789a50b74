#include "textflag.h"

// func prefetch(memory heap.Memory, objects []heap.Ref)
TEXT ·prefetch(SB), NOSPLIT, $0-32
	MOVD memory_base+0(FP), R0
	MOVD objects_base+8(FP), R1
	MOVD objects_len+16(FP), R2
	CBZ  R2, done

loop:
	MOVWU.P 4(R1), R3
	ADD     R3<<3, R0, R3
	PRFM    (R3), PLDL1KEEP
	PRFM    24(R3), PLDL1KEEP
	SUB     $1, R2
	CBNZ    R2, loop

done:
	RET

// func prefetchRange(start unsafe.Pointer, size uintptr)
TEXT ·prefetchRange(SB), NOSPLIT, $0-16
	MOVD start+0(FP), R0
	MOVD size+8(FP), R1
	ADD  R0, R1
	AND  $~63, R0

loop:
	PRFM (R0), PLDL1KEEP
	ADD  $64, R0
	CMP  R1, R0
	BLO  loop
	RET
