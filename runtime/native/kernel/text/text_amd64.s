#include "textflag.h"

// A loop has its index in AX, the last start of a vector in CX and the length in BX. Its final round overlaps the one
// before, so that it needs no scalar tail.
#define START(step) \
	LEAQ -step(BX), CX; \
	XORL AX, AX

#define NEXT(step) \
	ADDQ $step, AX; \
	CMPQ AX, CX;    \
	JLE  loop;      \
	CMPQ AX, BX;    \
	JEQ  done;      \
	MOVQ CX, AX;    \
	JMP  loop

// PROBE compares the pattern's first, middle and last units. It counts in bytes.
#define PROBE(BROADCAST, EQUAL, unit) \
	MOVQ      s+0(FP), SI;        \
	MOVQ      starts+8(FP), BX;   \
	MOVQ      pattern+16(FP), DI; \
	MOVQ      last+24(FP), R9;    \
	MOVQ      R9, R8;             \
	SHRQ      $1, R8;             \
	ANDQ      $-unit, R8;         \
	BROADCAST (DI), Y1;           \
	BROADCAST (DI)(R8*1), Y2;     \
	BROADCAST (DI)(R9*1), Y3;     \
	ADDQ      SI, R8;             \
	ADDQ      SI, R9;             \
	START(32);                    \
	CMPQ      R9, SI;             \
	JEQ       single;             \
loop:                             \
	EQUAL     (SI)(AX*1), Y1, Y0; \
	EQUAL     (R8)(AX*1), Y2, Y4; \
	EQUAL     (R9)(AX*1), Y3, Y5; \
	VPAND     Y4, Y0, Y0;         \
	VPAND     Y5, Y0, Y0;         \
	VPMOVMSKB Y0, DX;             \
	TESTL     DX, DX;             \
	JNZ       found;              \
	NEXT(32);                     \
	PCALIGN   $32;                \
single:                           \
	EQUAL     (SI)(AX*1), Y1, Y0; \
	VPMOVMSKB Y0, DX;             \
	TESTL     DX, DX;             \
	JNZ       found;              \
	ADDQ      $32, AX;            \
	CMPQ      AX, CX;             \
	JLE       single;             \
	MOVQ      CX, AX;             \
	JMP       loop;               \
found:                            \
	BSFL      DX, DX;             \
	ADDQ      DX, AX;             \
done:                             \
	MOVQ      AX, ret+32(FP);     \
	VZEROUPPER;                   \
	RET

TEXT ·mismatchAVX2(SB), NOSPLIT, $0-32
	MOVQ x+0(FP), SI
	MOVQ y+8(FP), DI
	MOVQ length+16(FP), BX
	START(32)
	PCALIGN $32

loop:
	VMOVDQU   (SI)(AX*1), Y0
	VPCMPEQB  (DI)(AX*1), Y0, Y0
	VPMOVMSKB Y0, DX
	INCL      DX
	JNZ       found
	NEXT(32)

found:
	BSFL DX, DX
	ADDQ DX, AX

done:
	MOVQ AX, ret+24(FP)
	VZEROUPPER
	RET

TEXT ·mismatchMixedAVX2(SB), NOSPLIT, $0-32
	MOVQ x+0(FP), SI
	MOVQ y+8(FP), DI
	MOVQ length+16(FP), BX
	START(16)
	PCALIGN $32

loop:
	VPMOVZXBW (SI)(AX*1), Y0
	VPCMPEQW  (DI)(AX*2), Y0, Y0
	VPMOVMSKB Y0, DX
	INCL      DX
	JNZ       found
	NEXT(16)

found:
	BSFL DX, DX
	SHRL $1, DX
	ADDQ DX, AX

done:
	MOVQ AX, ret+24(FP)
	VZEROUPPER
	RET

TEXT ·countPositivesAVX2(SB), NOSPLIT, $0-24
	MOVQ s+0(FP), SI
	MOVQ length+8(FP), BX
	START(32)
	PCALIGN $32

loop:
	VMOVDQU   (SI)(AX*1), Y0
	VPMOVMSKB Y0, DX
	TESTL     DX, DX
	JNZ       found
	NEXT(32)

found:
	BSFL DX, DX
	ADDQ DX, AX

done:
	MOVQ AX, ret+16(FP)
	VZEROUPPER
	RET

TEXT ·probeBytesAVX2(SB), NOSPLIT, $0-40
	PROBE(VPBROADCASTB, VPCMPEQB, 1)

TEXT ·probeCharsAVX2(SB), NOSPLIT, $0-40
	PROBE(VPBROADCASTW, VPCMPEQW, 2)

TEXT ·widenAVX2(SB), NOSPLIT, $0-24
	MOVQ target+0(FP), DI
	MOVQ source+8(FP), SI
	MOVQ length+16(FP), BX
	START(32)
	PCALIGN $32

loop:
	VPMOVZXBW (SI)(AX*1), Y0
	VPMOVZXBW 16(SI)(AX*1), Y1
	VMOVDQU   Y0, (DI)(AX*2)
	VMOVDQU   Y1, 32(DI)(AX*2)
	NEXT(32)

done:
	VZEROUPPER
	RET

TEXT ·narrowAVX2(SB), NOSPLIT, $0-40
	MOVQ         target+0(FP), DI
	MOVQ         source+8(FP), SI
	MOVQ         length+16(FP), BX
	MOVWLZX      tooHigh+24(FP), DX
	VMOVD        DX, X3
	VPBROADCASTW X3, Y3
	START(32)
	PCALIGN      $32

loop:
	VMOVDQU   (SI)(AX*2), Y0
	VMOVDQU   32(SI)(AX*2), Y1
	VPOR      Y0, Y1, Y2
	VPTEST    Y3, Y2
	JNZ       done
	VPACKUSWB Y1, Y0, Y0
	VPERMQ    $0xD8, Y0, Y0
	VMOVDQU   Y0, (DI)(AX*1)
	NEXT(32)

done:
	MOVQ AX, ret+32(FP)
	VZEROUPPER
	RET

// The powers of 31, from the 31st down.
DATA powers<>+0(SB)/8, $0x14e8c84188303fdf
DATA powers<>+8(SB)/8, $0x294fe48100acab9f
DATA powers<>+16(SB)/8, $0x395110c1f0d1075f
DATA powers<>+24(SB)/8, $0x84304d0101d9531f
DATA powers<>+32(SB)/8, $0x4a319941fc018edf
DATA powers<>+40(SB)/8, $0x0c98f5818685ba9f
DATA powers<>+48(SB)/8, $0xcdaa61c1e7a1d65f
DATA powers<>+56(SB)/8, $0x50a9de01c491e21f
DATA powers<>+64(SB)/8, $0x59db6a41e191dddf
DATA powers<>+72(SB)/8, $0xee830681e1ddc99f
DATA powers<>+80(SB)/8, $0x94e4b2c107b1a55f
DATA powers<>+88(SB)/8, $0x94446f01f449711f
DATA powers<>+96(SB)/8, $0x34e63b4167e12cdf
DATA powers<>+104(SB)/8, $0x000e178101b4d89f
DATA powers<>+112(SB)/8, $0x000003c10000745f
DATA powers<>+120(SB)/8, $0x000000010000001f
GLOBL powers<>(SB), RODATA|NOPTR, $128

#define HASH_STEP(LOAD, offset, sum) \
	LOAD    offset(SI), Y5; \
	VPMULLD Y4, sum, sum;   \
	VPADDD  Y5, sum, sum

// HASH keeps a sum for each place in a round, and weighs them at the end. The hash so far starts in the last.
#define HASH(LOAD, unit) \
	MOVQ         s+0(FP), SI;              \
	MOVQ         length+8(FP), CX;         \
	MOVL         hash+16(FP), AX;          \
	VPXOR        Y0, Y0, Y0;               \
	VPXOR        Y1, Y1, Y1;               \
	VPXOR        Y2, Y2, Y2;               \
	VPINSRD      $3, AX, X0, X3;           \
	VINSERTI128  $1, X3, Y0, Y3;           \
	MOVL         $0x7dd7bc01, AX;          \
	VMOVD        AX, X4;                   \
	VPBROADCASTD X4, Y4;                   \
loop:                                      \
	HASH_STEP(LOAD, 0, Y0);                \
	HASH_STEP(LOAD, (8*unit), Y1);         \
	HASH_STEP(LOAD, (16*unit), Y2);        \
	HASH_STEP(LOAD, (24*unit), Y3);        \
	ADDQ         $(32*unit), SI;           \
	SUBQ         $32, CX;                  \
	JNZ          loop;                     \
	VPMULLD      powers<>+0(SB), Y0, Y0;   \
	VPMULLD      powers<>+32(SB), Y1, Y1;  \
	VPMULLD      powers<>+64(SB), Y2, Y2;  \
	VPMULLD      powers<>+96(SB), Y3, Y3;  \
	VPADDD       Y1, Y0, Y0;               \
	VPADDD       Y3, Y2, Y2;               \
	VPADDD       Y2, Y0, Y0;               \
	VEXTRACTI128 $1, Y0, X1;               \
	VPADDD       X1, X0, X0;               \
	VPSHUFD      $0x4E, X0, X1;            \
	VPADDD       X1, X0, X0;               \
	VPSHUFD      $0xB1, X0, X1;            \
	VPADDD       X1, X0, X0;               \
	VMOVD        X0, AX;                   \
	MOVL         AX, ret+24(FP);           \
	VZEROUPPER;                            \
	RET

TEXT ·hashInt8AVX2(SB), NOSPLIT, $0-28
	HASH(VPMOVSXBD, 1)

TEXT ·hashUint8AVX2(SB), NOSPLIT, $0-28
	HASH(VPMOVZXBD, 1)

TEXT ·hashUint16AVX2(SB), NOSPLIT, $0-28
	HASH(VPMOVZXWD, 2)

TEXT ·hashInt32AVX2(SB), NOSPLIT, $0-28
	HASH(VMOVDQU, 4)

// All stores but the first and the last are aligned.
TEXT ·fillAVX2(SB), NOSPLIT, $0-24
	MOVQ         s+0(FP), DI
	MOVQ         size+8(FP), BX
	VPBROADCASTQ word+16(FP), Y0
	LEAQ         -64(DI)(BX*1), CX
	VMOVDQU      Y0, (DI)
	VMOVDQU      Y0, 32(DI)
	ANDQ         $-64, DI
	JMP          next
	PCALIGN      $32

loop:
	VMOVDQU Y0, (DI)
	VMOVDQU Y0, 32(DI)

next:
	ADDQ    $64, DI
	CMPQ    DI, CX
	JLT     loop
	VMOVDQU Y0, (CX)
	VMOVDQU Y0, 32(CX)
	VZEROUPPER
	RET

DATA places<>+0(SB)/8, $0x0706050403020100
DATA places<>+8(SB)/8, $0x0f0e0d0c0b0a0908
GLOBL places<>(SB), RODATA|NOPTR, $16

TEXT ·swapAVX2(SB), NOSPLIT, $0-24
	MOVQ           s+0(FP), SI
	MOVQ           size+8(FP), CX
	MOVQ           unit+16(FP), AX
	DECL           AX
	VMOVD          AX, X1
	VPBROADCASTB   X1, Y1
	VBROADCASTI128 places<>(SB), Y2
	VPXOR          Y2, Y1, Y1

loop:
	VMOVDQU (SI), Y0
	VPSHUFB Y1, Y0, Y0
	VMOVDQU Y0, (SI)
	ADDQ    $32, SI
	SUBQ    $32, CX
	JNZ     loop
	VZEROUPPER
	RET
