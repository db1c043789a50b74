#include "textflag.h"

// func prefetch(memory heap.Memory, objects []heap.Ref)
TEXT ·prefetch(SB), NOSPLIT, $0-32
	MOVQ memory_base+0(FP), AX
	MOVQ objects_base+8(FP), SI
	MOVQ objects_len+16(FP), CX
	JMP  test

next:
	MOVL       (SI), DX
	PREFETCHT0 (AX)(DX*8)
	PREFETCHT0 31(AX)(DX*8)
	ADDQ       $4, SI

test:
	DECQ CX
	JGE  next
	RET

// func prefetchRange(start unsafe.Pointer, size uintptr)
TEXT ·prefetchRange(SB), NOSPLIT, $0-16
	MOVQ start+0(FP), AX
	MOVQ size+8(FP), CX
	ADDQ AX, CX
	ANDQ $-64, AX

next:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	CMPQ       AX, CX
	JB         next
	RET
