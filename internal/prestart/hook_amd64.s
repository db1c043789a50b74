//go:build !cgo

#include "textflag.h"

// The first thread's local storage: one word, for its goroutine.
GLOBL storage<>(SB), NOPTR, $16

// Go leaves it to this hook to set up the local storage. DI is the first goroutine, and rt0_go keeps argv at 32(SP).
TEXT govm_prestart(SB), NOSPLIT|NOFRAME, $0
	MOVQ DI, BX
	MOVQ $0x1003, DI         // ARCH_GET_FS
	LEAQ storage<>+8(SB), SI // the goroutine is at -8(FS)
	MOVQ $158, AX            // arch_prctl
	SYSCALL
	CMPQ (SI), $0
	JNE  ready               // libc has set it up
	MOVQ $0x1002, DI         // ARCH_SET_FS
	MOVQ $158, AX
	SYSCALL

ready:
	MOVQ  BX, (TLS)
	MOVQ  40(SP), AX
	PUSHQ AX
	CALL  ·start(SB)
	POPQ  AX
	RET
