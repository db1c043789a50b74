#include "go_asm.h"
#include "textflag.h"

// func prefetchObjects(base unsafe.Pointer, objects []heap.Ref)
TEXT ·prefetchObjects(SB), NOSPLIT, $0-32
	MOVD base+0(FP), R0
	MOVD objects_base+8(FP), R1
	MOVD objects_len+16(FP), R2
	B    test

next:
	MOVWU.P 4(R1), R3
	ADD     R3<<3, R0, R3
	PRFM    (R3), PLDL1KEEP
	PRFM    (const_prefetched-8)(R3), PLDL1KEEP

test:
	SUBS $1, R2
	BGE  next
	RET

// func prefetchLines(first unsafe.Pointer, count uintptr)
TEXT ·prefetchLines(SB), NOSPLIT, $0-16
	MOVD first+0(FP), R0
	MOVD count+8(FP), R1

next:
	PRFM (R0), PLDL1KEEP
	ADD  $64, R0
	SUBS $1, R1
	BGT  next
	RET
