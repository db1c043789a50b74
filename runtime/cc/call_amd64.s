#include "go_asm.h"
#include "textflag.h"

TEXT ·onSystemStack(SB), NOSPLIT|NOFRAME, $0-20
	JMP runtime·asmcgocall(SB)

// The trampolines get their frame in DI. Go's runtime expects them to keep no register but BP.
TEXT govm_cc_callFrame(SB), NOSPLIT|NOFRAME, $0
	MOVQ    DI, BX
	MOVQ    SP, R12
	MOVBLZX Frame_CaptureErrno(BX), R13
	MOVQ    Frame_Stack+8(BX), CX
	MOVQ    CX, DX
	SHLQ    $3, DX
	MOVQ    SP, AX
	SUBQ    DX, AX
	ANDQ    $~15, AX
	MOVQ    AX, SP
	TESTQ   CX, CX
	JZ      registers
	MOVQ    Frame_Stack(BX), SI

copy:
	MOVQ -8(SI)(CX*8), DX
	MOVQ DX, -8(AX)(CX*8)
	DECQ CX
	JNZ  copy

registers:
	MOVQ Frame_Int+0(BX), DI
	MOVQ Frame_Int+8(BX), SI
	MOVQ Frame_Int+16(BX), DX
	MOVQ Frame_Int+24(BX), CX
	MOVQ Frame_Int+32(BX), R8
	MOVQ Frame_Int+40(BX), R9
	MOVQ Frame_Float+0(BX), X0
	MOVQ Frame_Float+8(BX), X1
	MOVQ Frame_Float+16(BX), X2
	MOVQ Frame_Float+24(BX), X3
	MOVQ Frame_Float+32(BX), X4
	MOVQ Frame_Float+40(BX), X5
	MOVQ Frame_Float+48(BX), X6
	MOVQ Frame_Float+56(BX), X7
	MOVL $const_FloatRegisters, AX
	MOVQ Frame_function(BX), R11
	CALL R11
	MOVQ AX, Frame_Results+Results_IntResult+0(BX)
	MOVQ DX, Frame_Results+Results_IntResult+8(BX)
	MOVQ X0, Frame_Results+Results_FloatResult+0(BX)
	MOVQ X1, Frame_Results+Results_FloatResult+8(BX)

	TESTL R13, R13
	JZ    done
	MOVQ  ·libc+functions_errno(SB), AX
	CALL  AX
	MOVL  (AX), AX
	MOVL  AX, Frame_Errno(BX)

done:
	MOVQ R12, SP
	RET

TEXT govm_cc_callShort(SB), NOSPLIT|NOFRAME, $0
	PUSHQ DI
	MOVQ  shortCall_function(DI), AX
	MOVQ  shortCall_second(DI), SI
	MOVQ  shortCall_first(DI), DI
	CALL  AX
	POPQ  DI
	MOVQ  AX, shortCall_result(DI)
	RET

TEXT ·callHere(SB), NOSPLIT|NOFRAME, $0-48
	MOVQ function+0(FP), R11
	MOVQ a+8(FP), DI
	MOVQ b+16(FP), SI
	MOVQ c+24(FP), DX
	MOVQ d+32(FP), CX
	MOVQ SP, BX
	ANDQ $~15, SP
	CALL R11
	MOVQ BX, SP
	MOVQ AX, ret+40(FP)
	RET

TEXT ·currentG(SB), NOSPLIT|NOFRAME, $0-8
	MOVQ (TLS), AX
	MOVQ AX, ret+0(FP)
	RET

// The frame of a call from C: three arguments for Go, an Incoming, and the registers that C expects back.
#define IN 24
#define KEPT (IN+Incoming__size)
#define SIZE (KEPT+48)

// A thunk comes here with its handler in R11.
TEXT govm_cc_callback(SB), NOSPLIT|NOFRAME, $0
	XORL R10, R10
	JMP  govm_cc_enter(SB)

// R10 is a bare function, or 0 for a callback.
TEXT govm_cc_enter(SB), NOSPLIT|NOFRAME, $0
	LEAQ  8(SP), AX
	ADJSP $SIZE
	MOVQ  AX, (IN+Incoming_Stack)(SP)
	MOVQ  R11, (IN+Incoming_callee)(SP)
	MOVQ  DI, (IN+Incoming_Int+0)(SP)
	MOVQ  SI, (IN+Incoming_Int+8)(SP)
	MOVQ  DX, (IN+Incoming_Int+16)(SP)
	MOVQ  CX, (IN+Incoming_Int+24)(SP)
	MOVQ  R8, (IN+Incoming_Int+32)(SP)
	MOVQ  R9, (IN+Incoming_Int+40)(SP)
	MOVQ  X0, (IN+Incoming_vectors+0)(SP)
	MOVQ  X1, (IN+Incoming_vectors+16)(SP)
	MOVQ  X2, (IN+Incoming_vectors+32)(SP)
	MOVQ  X3, (IN+Incoming_vectors+48)(SP)
	MOVQ  X4, (IN+Incoming_vectors+64)(SP)
	MOVQ  X5, (IN+Incoming_vectors+80)(SP)
	MOVQ  X6, (IN+Incoming_vectors+96)(SP)
	MOVQ  X7, (IN+Incoming_vectors+112)(SP)
	MOVQ  BX, (KEPT+0)(SP)
	MOVQ  R12, (KEPT+8)(SP)
	MOVQ  R13, (KEPT+16)(SP)
	MOVQ  R14, (KEPT+24)(SP)
	MOVQ  R15, (KEPT+32)(SP)
	MOVQ  BP, (KEPT+40)(SP)
	LEAQ  (KEPT+40)(SP), BP
	MOVQ  $0, (IN+Incoming_Results+Results_IntResult)(SP)
	MOVQ  $0, (IN+Incoming_Results+Results_FloatResult)(SP)

	LEAQ  IN(SP), BX
	TESTQ R10, R10
	JZ    callback
	MOVQ  BX, 0(SP)
	CALL  R10
	JMP   leave

callback:
	CMPQ  callee_shortcut(R11), $0
	JEQ   handler
	MOVQ  BX, 0(SP)
	MOVQ  (TLS), AX
	MOVQ  AX, 8(SP)
	CALL  ·tryShortcut(SB)
	CMPB  16(SP), $0
	JNE   leave
	LEAQ  IN(SP), BX

handler:
	MOVQ  ·dispatcher(SB), AX
	MOVQ  (AX), AX
	MOVQ  AX, 0(SP)
	MOVQ  BX, 8(SP)
	MOVQ  $0, 16(SP)
	CALL  runtime·cgocallback(SB)

leave:
	MOVQ  (IN+Incoming_Results+Results_IntResult+0)(SP), AX
	MOVQ  (IN+Incoming_Results+Results_IntResult+8)(SP), DX
	MOVQ  (IN+Incoming_Results+Results_FloatResult+0)(SP), X0
	MOVQ  (IN+Incoming_Results+Results_FloatResult+8)(SP), X1
	MOVQ  (KEPT+0)(SP), BX
	MOVQ  (KEPT+8)(SP), R12
	MOVQ  (KEPT+16)(SP), R13
	MOVQ  (KEPT+24)(SP), R14
	MOVQ  (KEPT+32)(SP), R15
	MOVQ  (KEPT+40)(SP), BP
	ADJSP $-SIZE
	RET
