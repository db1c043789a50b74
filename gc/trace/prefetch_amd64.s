#include "go_asm.h"
#include "textflag.h"

// func prefetchObjects(base unsafe.Pointer, objects []heap.Ref)
TEXT ·prefetchObjects(SB), NOSPLIT, $0-32
	MOVQ base+0(FP), AX
	MOVQ objects_base+8(FP), SI
	MOVQ objects_len+16(FP), CX
	JMP  test

next:
	MOVL       (SI), DX
	PREFETCHT0 (AX)(DX*8)
	PREFETCHT0 (const_prefetched-1)(AX)(DX*8)
	ADDQ       $4, SI

test:
	DECQ CX
	JGE  next
	RET

// func prefetchLines(first unsafe.Pointer, count uintptr)
TEXT ·prefetchLines(SB), NOSPLIT, $0-16
	MOVQ first+0(FP), AX
	MOVQ count+8(FP), CX

next:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	DECQ       CX
	JG         next
	RET
