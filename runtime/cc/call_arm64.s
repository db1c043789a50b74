#include "go_asm.h"
#include "textflag.h"

TEXT ·onSystemStack(SB), NOSPLIT|NOFRAME, $0-20
	JMP runtime·asmcgocall(SB)

// The trampolines get their frame in R0. Go's runtime expects them to keep no register but R29.
TEXT govm_cc_callFrame(SB), NOSPLIT|NOFRAME, $0
	MOVD  R0, R19
	MOVD  RSP, R20
	MOVD  R30, R21
	MOVBU Frame_CaptureErrno(R19), R22
	MOVD  Frame_Stack(R19), R1
	MOVD  Frame_Stack+8(R19), R2
	SUB   R2<<3, R20, R3
	AND   $~15, R3
	MOVD  R3, RSP
	CBZ   R2, registers

copy:
	MOVD.P 8(R1), R4
	MOVD.P R4, 8(R3)
	SUB    $1, R2
	CBNZ   R2, copy

registers:
	LDP   Frame_Int+0(R19), (R0, R1)
	LDP   Frame_Int+16(R19), (R2, R3)
	LDP   Frame_Int+32(R19), (R4, R5)
	LDP   Frame_Int+48(R19), (R6, R7)
	FLDPD Frame_Float+0(R19), (F0, F1)
	FLDPD Frame_Float+16(R19), (F2, F3)
	FLDPD Frame_Float+32(R19), (F4, F5)
	FLDPD Frame_Float+48(R19), (F6, F7)
	MOVD  Frame_Indirect(R19), R8
	MOVD  Frame_function(R19), R9
	CALL  (R9)
	STP   (R0, R1), Frame_Results+Results_IntResult(R19)
	FSTPD (F0, F1), Frame_Results+Results_FloatResult+0(R19)
	FSTPD (F2, F3), Frame_Results+Results_FloatResult+16(R19)

	CBZ  R22, done
	MOVD ·libc+functions_errno(SB), R9
	CALL (R9)
	MOVW (R0), R0
	MOVW R0, Frame_Errno(R19)

done:
	MOVD R20, RSP
	MOVD R21, R30
	RET

TEXT govm_cc_callShort(SB), NOSPLIT|NOFRAME, $0
	MOVD R0, R19
	MOVD R30, R21
	MOVD shortCall_function(R19), R9
	LDP  shortCall_first(R19), (R0, R1)
	CALL (R9)
	MOVD R0, shortCall_result(R19)
	MOVD R21, R30
	RET

// A Go function keeps its frame pointer just below its stack pointer, so C starts lower.
TEXT ·callHere(SB), NOSPLIT|NOFRAME, $0-48
	MOVD function+0(FP), R9
	MOVD a+8(FP), R0
	MOVD b+16(FP), R1
	MOVD c+24(FP), R2
	MOVD d+32(FP), R3
	MOVD R30, R21
	SUB  $16, RSP
	CALL (R9)
	ADD  $16, RSP
	MOVD R21, R30
	MOVD R0, ret+40(FP)
	RET

TEXT ·currentG(SB), NOSPLIT|NOFRAME, $0-8
	MOVD g, ret+0(FP)
	RET

// The frame of a call from C: a link and three arguments for Go, the registers that C expects back, and an Incoming.
#define KEPT 32
#define IN (KEPT+160)
#define SIZE ((IN+Incoming__size+15)&~15)

// A thunk comes here with its handler in R10.
TEXT govm_cc_callback(SB), NOSPLIT|NOFRAME, $0
	MOVD ZR, R9
	JMP  govm_cc_enter(SB)

// R9 is a bare function, or 0 for a callback.
TEXT govm_cc_enter(SB), NOSPLIT|NOFRAME, $0
	MOVD  RSP, R11
	SUB   $SIZE, RSP
	STP   (R19, R20), (KEPT+0)(RSP)
	STP   (R21, R22), (KEPT+16)(RSP)
	STP   (R23, R24), (KEPT+32)(RSP)
	STP   (R25, R26), (KEPT+48)(RSP)
	STP   (R27, g), (KEPT+64)(RSP)
	STP   (R29, R30), (KEPT+80)(RSP)
	FSTPD (F8, F9), (KEPT+96)(RSP)
	FSTPD (F10, F11), (KEPT+112)(RSP)
	FSTPD (F12, F13), (KEPT+128)(RSP)
	FSTPD (F14, F15), (KEPT+144)(RSP)
	ADD   $IN, RSP, R19
	STP   (R0, R1), Incoming_Int+0(R19)
	STP   (R2, R3), Incoming_Int+16(R19)
	STP   (R4, R5), Incoming_Int+32(R19)
	STP   (R6, R7), Incoming_Int+48(R19)
	FSTPQ (F0, F1), Incoming_vectors+0(R19)
	FSTPQ (F2, F3), Incoming_vectors+32(R19)
	FSTPQ (F4, F5), Incoming_vectors+64(R19)
	FSTPQ (F6, F7), Incoming_vectors+96(R19)
	MOVD  R11, Incoming_Stack(R19)
	MOVD  R8, Incoming_Indirect(R19)
	MOVD  R10, Incoming_callee(R19)
	MOVD  ZR, Incoming_Results+Results_IntResult(R19)
	MOVD  ZR, Incoming_Results+Results_FloatResult(R19)

	CALL runtime·load_g(SB)
	CBZ  R9, callback
	MOVD R19, 8(RSP)
	CALL (R9)
	JMP  leave

callback:
	MOVD  Incoming_callee(R19), R0
	MOVD  callee_shortcut(R0), R0
	CBZ   R0, handler
	MOVD  R19, 8(RSP)
	MOVD  g, 16(RSP)
	CALL  ·tryShortcut(SB)
	MOVBU 24(RSP), R0
	CBNZ  R0, leave
	ADD   $IN, RSP, R19

handler:
	MOVD ·dispatcher(SB), R0
	MOVD (R0), R0
	STP  (R0, R19), 8(RSP)
	MOVD ZR, 24(RSP)
	CALL runtime·cgocallback(SB)

leave:
	ADD   $IN, RSP, R19
	LDP   Incoming_Results+Results_IntResult(R19), (R0, R1)
	FLDPD Incoming_Results+Results_FloatResult+0(R19), (F0, F1)
	FLDPD Incoming_Results+Results_FloatResult+16(R19), (F2, F3)
	LDP   (KEPT+0)(RSP), (R19, R20)
	LDP   (KEPT+16)(RSP), (R21, R22)
	LDP   (KEPT+32)(RSP), (R23, R24)
	LDP   (KEPT+48)(RSP), (R25, R26)
	LDP   (KEPT+64)(RSP), (R27, g)
	LDP   (KEPT+80)(RSP), (R29, R30)
	FLDPD (KEPT+96)(RSP), (F8, F9)
	FLDPD (KEPT+112)(RSP), (F10, F11)
	FLDPD (KEPT+128)(RSP), (F12, F13)
	FLDPD (KEPT+144)(RSP), (F14, F15)
	ADD   $SIZE, RSP
	RET
