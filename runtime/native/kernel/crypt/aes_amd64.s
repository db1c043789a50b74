#include "go_asm.h"
#include "textflag.h"
#include "tables_amd64.h"

// The modes are in modes_amd64.h. Blocks are in V0 to V7 and the round's key in V8. The keys' words are big-endian.

DATA swapWords<>+0(SB)/8, $0x0405060700010203
DATA swapWords<>+8(SB)/8, $0x0c0d0e0f08090a0b
GLOBL swapWords<>(SB), RODATA|NOPTR, $16

#define ARGUMENTS \
	MOVQ      k+0(FP), BX;              \
	MOVQ      out+8(FP), DI;            \
	MOVQ      in+16(FP), SI;            \
	MOVQ      length+24(FP), CX;        \
	MOVQ      schedule_first(BX), R8;   \
	MOVQ      schedule_final(BX), R9;   \
	MOVQ      schedule_last(BX), R10;   \
	BROADCAST swapWords<>(SB), V9

#define KEY(at) \
	BROADCAST (at), V8; \
	VPSHUFB   V9, V8, V8

#define ROUNDS(MIDDLE, LAST) \
	KEY(R8);          \
	EACH(ADD_KEY);    \
	LEAQ 16(R8), AX;  \
round:                \
	KEY(AX);          \
	EACH(MIDDLE);     \
	ADDQ $16, AX;     \
	CMPQ AX, R9;      \
	JLS  round;       \
	KEY(R10);         \
	EACH(LAST)

#define NEXT \
	ADDQ $(VECTORS*WIDTH), SI; \
	ADDQ $(VECTORS*WIDTH), DI; \
	SUBQ $(VECTORS*WIDTH), CX; \
	JNZ  loop

#define LOAD(v, i) MOVE (i*WIDTH)(SI), v
#define STORE(v, i) MOVE v, (i*WIDTH)(DI)
#define ADD_KEY(v, i) XOR V8, v, v
#define FORWARD(v, i) VAESENC V8, v, v
#define FORWARD_LAST(v, i) VAESENCLAST V8, v, v
#define BACKWARD(v, i) VAESDEC V8, v, v
#define BACKWARD_LAST(v, i) VAESDECLAST V8, v, v
#define NUMBER(v, i) VPSHUFB V12, V10, v; VPADDQ V11, V10, V10
#define MASK(v, i) XOR (i*WIDTH)(SI), v, v; STORE(v, i)

// UNMASK adds the cipher blocks that came before. V10 has the last vector of them.
#define UNMASK(v, i) \
	LOAD(V11, i);     \
	SHIFT_IN;         \
	XOR  V10, v, v;   \
	MOVE V11, V10;    \
	STORE(v, i)

#define EACH(DO) DO(V0, 0); DO(V1, 1); DO(V2, 2); DO(V3, 3); DO(V4, 4); DO(V5, 5); DO(V6, 6); DO(V7, 7)

#include "wide_amd64.h"
#define SHIFT_IN VALIGNQ $6, V10, V11, V10
#define STORE_LAST(at) VEXTRACTI32X4 $3, V10, at
#define ENCRYPT ·encrypt512
#define DECRYPT ·decrypt512
#define COUNT ·count512
#define UNCHAIN ·unchain512
#define VECTORS 8
#include "modes_amd64.h"

#include "single_amd64.h"
#undef SHIFT_IN
#undef STORE_LAST
#define SHIFT_IN NOP
#define STORE_LAST(at) MOVE V10, at
#define ENCRYPT ·encrypt128
#define DECRYPT ·decrypt128
#define COUNT ·count128
#define UNCHAIN ·unchain128
#define VECTORS 8
#include "modes_amd64.h"

#undef EACH
#define EACH(DO) DO(V0, 0)
#define ENCRYPT ·encrypt16
#define DECRYPT ·decrypt16
#define COUNT ·count16
#define UNCHAIN ·unchain16
#define VECTORS 1
#include "modes_amd64.h"

#define VECTORS 1

TEXT ·chain16(SB), NOSPLIT, $0-40
	ARGUMENTS
	MOVQ last+32(FP), DX
	MOVE (DX), V0

loop:
	XOR  (SI), V0, V0
	ROUNDS(FORWARD, FORWARD_LAST)
	EACH(STORE)
	NEXT
	MOVE V0, (DX)
	RET
