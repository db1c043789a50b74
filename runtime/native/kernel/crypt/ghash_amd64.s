#include "textflag.h"
#include "tables_amd64.h"

// A round multiplies each of its blocks by a power of the key, and reduces their sum once, as in Gueron's method.
// V0 is the state. V1, V2 and V3 are the low, the middle and the high part of the sum.

DATA modulus<>+0(SB)/8, $0xc200000000000000
DATA modulus<>+8(SB)/8, $0x0000000000000000
GLOBL modulus<>(SB), RODATA|NOPTR, $16

#define ADD_PRODUCT(halves, sum) \
	VPCLMULQDQ $halves, V5, V4, V6; \
	XOR        V6, sum, sum

#define ABSORB(i) \
	MOVE    (i*WIDTH)(SI), V4; \
	VPSHUFB V8, V4, V4;        \
	XOR     V0, V4, V4;        \
	MOVE    (i*WIDTH)(BX), V5; \
	ADD_PRODUCT(0x00, V1);     \
	ADD_PRODUCT(0x01, V2);     \
	ADD_PRODUCT(0x10, V2);     \
	ADD_PRODUCT(0x11, V3);     \
	VPXOR   X0, X0, X0

#define REDUCE(lower, higher) \
	VPCLMULQDQ $0x00, V9, lower, V6; \
	VPSHUFD    $0x4E, lower, lower;  \
	XOR        lower, higher, higher; \
	XOR        V6, higher, higher

#define HASH(vectors, ABSORB_ALL, SUM_LANES) \
	MOVQ      state+0(FP), DI;      \
	MOVQ      powers+8(FP), BX;     \
	MOVQ      in+16(FP), SI;        \
	MOVQ      length+24(FP), CX;    \
	VMOVDQU   (DI), X0;             \
	BROADCAST reverse<>(SB), V8;    \
	BROADCAST modulus<>(SB), V9;    \
loop:                               \
	VPXOR     X1, X1, X1;           \
	VPXOR     X2, X2, X2;           \
	VPXOR     X3, X3, X3;           \
	ABSORB_ALL;                     \
	REDUCE(V1, V2);                 \
	REDUCE(V2, V3);                 \
	SUM_LANES;                      \
	ADDQ      $(vectors*WIDTH), SI; \
	SUBQ      $(vectors*WIDTH), CX; \
	JNZ       loop;                 \
	VMOVDQU   X0, (DI);             \
	VZEROUPPER;                     \
	RET

#define ABSORB_FOUR ABSORB(0); ABSORB(1); ABSORB(2); ABSORB(3)
#define ABSORB_ONE ABSORB(0)
#define ONE_LANE VMOVDQU X3, X0
#define FOUR_LANES \
	VEXTRACTI64X4 $1, Z3, Y0; \
	VPXOR         Y3, Y0, Y3; \
	VEXTRACTI128  $1, Y3, X0; \
	VPXOR         X3, X0, X0

#include "wide_amd64.h"

TEXT ·hash256(SB), NOSPLIT, $0-32
	HASH(4, ABSORB_FOUR, FOUR_LANES)

#include "single_amd64.h"

TEXT ·hash64(SB), NOSPLIT, $0-32
	HASH(4, ABSORB_FOUR, ONE_LANE)

TEXT ·hash16(SB), NOSPLIT, $0-32
	HASH(1, ABSORB_ONE, ONE_LANE)
