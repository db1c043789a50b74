//go:build !cgo

#include "go_asm.h"
#include "textflag.h"

TEXT ·enterLoader(SB), NOSPLIT|NOFRAME, $0-16
	MOVQ entry+0(FP), AX
	MOVQ stack+8(FP), BX
	MOVQ BX, SP
	XORL DX, DX
	JMP  AX

// The loader comes here as to a C program's _start, with its finaliser in DX.
TEXT govm_cc_start(SB), NOSPLIT|NOFRAME, $0
	MOVQ DX, R9
	MOVQ SP, AX
	MOVQ 0(AX), SI
	LEAQ 8(AX), DX
	SUBQ $16, AX
	ANDQ $~15, AX
	MOVQ AX, SP
	MOVQ AX, 0(AX)
	XORL CX, CX
	XORL R8, R8
	LEAQ main<>(SB), DI
	MOVQ ·libc+functions_startMain(SB), AX
	CALL AX
	INT  $3

TEXT main<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ ·argvForGo(SB), SI
	MOVQ -8(SI), DI
	JMP  runtime·rt0_go(SB)

TEXT ·runAs(SB), NOSPLIT, $0-16
	MOVQ g0+0(FP), R14
	MOVQ function+8(FP), AX
	MOVQ R14, (TLS)
	CALL AX
	MOVQ $0, (TLS)
	RET

TEXT ·dropM(SB), NOSPLIT, $24-8
	MOVQ g0+0(FP), AX
	MOVQ $0, 0(SP)
	MOVQ AX, 8(SP)
	MOVQ $0, 16(SP)
	CALL runtime·cgocallback(SB)
	RET
