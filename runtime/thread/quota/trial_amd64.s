#include "textflag.h"

// func cloneWaiter(gate *atomic.Uint32, value uint32) int
TEXT ·cloneWaiter(SB), NOSPLIT, $0-24
	MOVQ gate+0(FP), R12
	MOVL value+8(FP), R13
	MOVQ $0x50f00, DI // CLONE_VM, FS, FILES, SIGHAND, THREAD and SYSVSEM, as for Go's threads
	XORL SI, SI       // the new thread never touches its stack
	XORL DX, DX
	XORL R10, R10
	XORL R8, R8
	MOVL $56, AX      // clone
	SYSCALL
	TESTQ AX, AX
	JZ    wait
	MOVQ  AX, ret+16(FP)
	RET

wait:
	MOVQ R12, DI
	MOVL $128, SI // FUTEX_WAIT_PRIVATE
	MOVL R13, DX
	MOVL $202, AX // futex
	SYSCALL
	CMPL (R12), R13
	JEQ  wait

	XORL DI, DI
	MOVL $60, AX // exit
	SYSCALL
	INT  $3
