#include "textflag.h"

// func cloneWaiter(gate *atomic.Uint32, value uint32) int
TEXT ·cloneWaiter(SB), NOSPLIT, $0-24
	MOVD  gate+0(FP), R9
	MOVWU value+8(FP), R10
	MOVD  $0x50f00, R0 // CLONE_VM, FS, FILES, SIGHAND, THREAD and SYSVSEM, as for Go's threads
	MOVD  ZR, R1       // the new thread never touches its stack
	MOVD  ZR, R2
	MOVD  ZR, R3
	MOVD  ZR, R4
	MOVD  $220, R8     // clone
	SVC
	CBZ   R0, wait
	MOVD  R0, ret+16(FP)
	RET

wait:
	MOVD  R9, R0
	MOVD  $128, R1 // FUTEX_WAIT_PRIVATE
	MOVD  R10, R2
	MOVD  $98, R8  // futex
	SVC
	MOVWU (R9), R0
	CMPW  R10, R0
	BEQ   wait

	MOVD ZR, R0
	MOVD $93, R8 // exit
	SVC
	UNDEF
