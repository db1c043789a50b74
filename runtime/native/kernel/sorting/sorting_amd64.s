#include "textflag.h"

// The routines are in routines_amd64.h, once for each size of element. Z16 has each lane's number, and Z17 the reverse.

DATA lanes<>+0(SB)/8, $0x0706050403020100
DATA lanes<>+8(SB)/8, $0x0f0e0d0c0b0a0908
GLOBL lanes<>(SB), RODATA|NOPTR, $16

#define NUMBER_LANES \
	WIDEN  lanes<>(SB), Z16; \
	MOVL   $(LANES-1), AX;   \
	SPLAT  AX, Z17;          \
	VPXORQ Z16, Z17, Z17;    \
	MOVL   $LANES, AX;       \
	SPLAT  AX, Z19

// NEXT_MASK marks in K3 the lanes below the count in Z18, and takes a vector's worth from that.
#define NEXT_MASK \
	GREATER  Z16, Z18, K3; \
	SUBTRACT Z19, Z18, Z18

#define EACH(DO) \
	DO(Z0, 0); DO(Z1, 64); DO(Z2, 128); DO(Z3, 192); \
	DO(Z4, 256); DO(Z5, 320); DO(Z6, 384); DO(Z7, 448)

#define LOAD(z, offset) \
	NEXT_MASK;        \
	VMOVDQA64 Z20, z; \
	MOVE      offset(SI), K3, z

#define STORE(z, offset) \
	NEXT_MASK; \
	MOVE z, K3, offset(SI)

#define EXCHANGE(z, offset) \
	PERMUTE   z, Z10, Z8;     \
	LEAST     Z8, z, Z9;      \
	MOST      Z8, z, K1, Z9;  \
	VMOVDQA64 Z9, z

// WITHIN orders the pairs of lanes whose numbers differ in some bits, of which one is the top.
#define WITHIN(differing, top) \
	MOVL   $differing, AX; \
	SPLAT  AX, Z10;        \
	VPXORQ Z16, Z10, Z10;  \
	MOVL   $top, AX;       \
	SPLAT  AX, Z11;        \
	TEST   Z16, Z11, K1;   \
	EACH(EXCHANGE)

// ACROSS orders the same lanes of two vectors, and MIRRORED the opposite ones.
#define ACROSS(low, high) \
	LEAST     low, high, Z8;   \
	MOST      low, high, high; \
	VMOVDQA64 Z8, low

#define MIRRORED(low, high) \
	PERMUTE high, Z17, high; \
	ACROSS(low, high);       \
	PERMUTE high, Z17, high

#define NEIGHBOURS ACROSS(Z0, Z1); ACROSS(Z2, Z3); ACROSS(Z4, Z5); ACROSS(Z6, Z7)

// PUT sends the lanes in K3 to the two ends, R8 and R9. One vector has both parts, and is stored whole at each.
#define PUT(z) \
	GREATER    z, Z20, K3, K1;        \
	KANDNW     K3, K1, K2;            \
	VPXORQ     Z21, Z21, Z21;         \
	COMPRESS   z, K2, Z21;            \
	PERMUTE    Z21, Z17, Z21;         \
	COMPRESS   z, K1, Z21;            \
	VMOVDQU64  Z21, (R8);             \
	VMOVDQU64  Z21, -64(R9);          \
	KMOVW      K1, AX;                \
	KMOVW      K2, BX;                \
	POPCNTL    AX, AX;                \
	POPCNTL    BX, BX;                \
	LEAQ       (R8)(AX*SIZE), R8;     \
	SHLL       $SHIFT, BX;            \
	SUBQ       BX, R9

#define ALL_LANES \
	MOVL  $((1<<LANES)-1), AX; \
	KMOVW AX, K3

#define NETWORK ·network32
#define PARTITION ·partition32
#define LANES 16
#define SIZE 4
#define SHIFT 2
#define WIDEN VPMOVZXBD
#define MOVE VMOVDQU32
#define SPLAT VPBROADCASTD
#define PERMUTE VPERMD
#define LEAST VPMINSD
#define MOST VPMAXSD
#define GREATER VPCMPGTD
#define SUBTRACT VPSUBD
#define TEST VPTESTMD
#define COMPRESS VPCOMPRESSD
#define HALVE VPSRLD
#define FINISH WITHIN(8, 8); WITHIN(4, 4); WITHIN(2, 2); WITHIN(1, 1)
#define BEYOND_EIGHT WITHIN(15, 8); WITHIN(4, 4); WITHIN(2, 2); WITHIN(1, 1)
#include "routines_amd64.h"

#define NETWORK ·network64
#define PARTITION ·partition64
#define LANES 8
#define SIZE 8
#define SHIFT 3
#define WIDEN VPMOVZXBQ
#define MOVE VMOVDQU64
#define SPLAT VPBROADCASTQ
#define PERMUTE VPERMQ
#define LEAST VPMINSQ
#define MOST VPMAXSQ
#define GREATER VPCMPGTQ
#define SUBTRACT VPSUBQ
#define TEST VPTESTMQ
#define COMPRESS VPCOMPRESSQ
#define HALVE VPSRLQ
#define BEYOND_EIGHT NOP
#define FINISH WITHIN(4, 4); WITHIN(2, 2); WITHIN(1, 1)
#include "routines_amd64.h"
