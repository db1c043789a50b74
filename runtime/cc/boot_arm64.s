//go:build !cgo

#include "go_asm.h"
#include "textflag.h"

TEXT ·enterLoader(SB), NOSPLIT|NOFRAME, $0-16
	MOVD entry+0(FP), R16
	MOVD stack+8(FP), R1
	MOVD R1, RSP
	MOVD ZR, R0
	JMP  (R16)

// The loader comes here as to a C program's _start, with its finaliser in R0.
TEXT govm_cc_start(SB), NOSPLIT|NOFRAME, $0
	MOVD R0, R5
	MOVD RSP, R6
	MOVD 0(R6), R1
	ADD  $8, R6, R2
	AND  $~15, R6, R7
	MOVD R7, RSP
	MOVD ZR, R3
	MOVD ZR, R4
	MOVD $main<>(SB), R0
	MOVD ·libc+functions_startMain(SB), R9
	CALL (R9)
	UNDEF

TEXT main<>(SB), NOSPLIT|NOFRAME, $0
	MOVD ·argvForGo(SB), R1
	MOVD -8(R1), R0
	JMP  runtime·rt0_go(SB)

TEXT ·runAs(SB), NOSPLIT, $0-16
	MOVD g0+0(FP), g
	CALL runtime·save_g(SB)
	MOVD function+8(FP), R0
	CALL (R0)
	MOVD ZR, g
	CALL runtime·save_g(SB)
	RET

TEXT ·dropM(SB), NOSPLIT, $24-8
	MOVD g0+0(FP), R0
	MOVD ZR, 8(RSP)
	MOVD R0, 16(RSP)
	MOVD ZR, 24(RSP)
	CALL runtime·cgocallback(SB)
	RET
