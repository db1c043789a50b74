#include "textflag.h"
#include "tables_amd64.h"

// A vector holds the same row of several blocks, and four vectors make a set of them. Three sets go side by side, since
// each step waits for the one before. V15 has the last row of the next set.

#define EACH(DO) DO(V0, V1, V2, V3, 0); DO(V4, V5, V6, V7, 1); DO(V8, V9, V10, V11, 2)

#define STEP_ON(last) \
	BROADCAST lanes<>+WIDTH(SB), V12; \
	VPADDD    V12, last, last

#define BEGIN(a, b, c, d, set) \
	BROADCAST (BX), a;   \
	BROADCAST 16(BX), b; \
	BROADCAST 32(BX), c; \
	MOVE      V14, d;    \
	STEP_ON(V14)

#define MIX(x, y, z, count) \
	VPADDD y, x, x; \
	XOR    x, z, z; \
	ROTATE(count, z)

#define QUARTER(a, b, c, d) MIX(a, b, d, 16); MIX(c, d, b, 12); MIX(a, b, d, 8); MIX(c, d, b, 7)

// The second row is the last to be ready, so the others turn.
#define COLUMNS(a, b, c, d, set) \
	QUARTER(a, b, c, d); \
	VPSHUFD $0x93, a, a; \
	VPSHUFD $0x39, c, c; \
	VPSHUFD $0x4E, d, d

#define DIAGONALS(a, b, c, d, set) \
	QUARTER(a, b, c, d); \
	VPSHUFD $0x39, a, a; \
	VPSHUFD $0x93, c, c; \
	VPSHUFD $0x4E, d, d

#define ADD_ROW(offset, row) \
	BROADCAST offset(BX), V12; \
	VPADDD    V12, row, row

#define MASK(v, i) \
	XOR  ((i)*WIDTH)(SI), v, v; \
	MOVE v, ((i)*WIDTH)(DI)

#define END(a, b, c, d, set) \
	ADD_ROW(0, a);    \
	ADD_ROW(16, b);   \
	ADD_ROW(32, c);   \
	VPADDD V15, d, d; \
	STEP_ON(V15);     \
	MASK_BLOCKS(a, b, c, d, 4*set)

#define CHACHA \
	MOVQ      state+0(FP), BX;        \
	MOVQ      out+8(FP), DI;          \
	MOVQ      in+16(FP), SI;          \
	MOVQ      length+24(FP), CX;      \
	BROADCAST 48(BX), V15;            \
	VPADDD    lanes<>(SB), V15, V15;  \
loop:                                 \
	MOVE      V15, V14;               \
	EACH(BEGIN);                      \
	MOVL      $10, AX;                \
round:                                \
	EACH(COLUMNS);                    \
	EACH(DIAGONALS);                  \
	DECL      AX;                     \
	JNZ       round;                  \
	EACH(END);                        \
	ADDQ      $(12*WIDTH), SI;        \
	ADDQ      $(12*WIDTH), DI;        \
	SUBQ      $(12*WIDTH), CX;        \
	JNZ       loop;                   \
	VZEROUPPER;                       \
	RET

#include "wide_amd64.h"
#define ROTATE(count, v) VPROLD $count, v, v
#define MASK_BLOCKS(a, b, c, d, first) \
	VSHUFI32X4 $0x44, b, a, V12;                     \
	VSHUFI32X4 $0xEE, b, a, V13;                     \
	VSHUFI32X4 $0x44, d, c, a;                       \
	VSHUFI32X4 $0xEE, d, c, b;                       \
	VSHUFI32X4 $0x88, a, V12, c; MASK(c, first);     \
	VSHUFI32X4 $0xDD, a, V12, c; MASK(c, first+1);   \
	VSHUFI32X4 $0x88, b, V13, c; MASK(c, first+2);   \
	VSHUFI32X4 $0xDD, b, V13, c; MASK(c, first+3)

TEXT ·chaCha768(SB), NOSPLIT, $0-32
	CHACHA

#include "double_amd64.h"
#undef ROTATE
#undef MASK_BLOCKS
#define ROTATE(count, v) VPSLLD $count, v, V12; VPSRLD $(32-count), v, v; VPOR V12, v, v
#define MASK_BLOCKS(a, b, c, d, first) \
	VPERM2I128 $0x20, b, a, V12; MASK(V12, first);   \
	VPERM2I128 $0x20, d, c, V12; MASK(V12, first+1); \
	VPERM2I128 $0x31, b, a, V12; MASK(V12, first+2); \
	VPERM2I128 $0x31, d, c, V12; MASK(V12, first+3)

TEXT ·chaCha384(SB), NOSPLIT, $0-32
	CHACHA
