#include "go_asm.h"
#include "textflag.h"

// The methods are Muła's and Lemire's.

// spread gives each group of three bytes a doubleword, in which each letter's six bits lie within a word.
DATA spread<>+0(SB)/8, $0x0405030401020001
DATA spread<>+8(SB)/8, $0x0a0b090a07080607
DATA spread<>+16(SB)/8, $0x10110f100d0e0c0d
DATA spread<>+24(SB)/8, $0x1617151613141213
DATA spread<>+32(SB)/8, $0x1c1d1b1c191a1819
DATA spread<>+40(SB)/8, $0x222321221f201e1f
DATA spread<>+48(SB)/8, $0x2829272825262425
DATA spread<>+56(SB)/8, $0x2e2f2d2e2b2c2a2b
GLOBL spread<>(SB), RODATA|NOPTR, $64

// spreadHalves does so for two halves that were loaded 8 bytes apart.
DATA spreadHalves<>+0(SB)/8, $0x0405030401020001
DATA spreadHalves<>+8(SB)/8, $0x0a0b090a07080607
DATA spreadHalves<>+16(SB)/8, $0x0809070805060405
DATA spreadHalves<>+24(SB)/8, $0x0e0f0d0e0b0c0a0b
GLOBL spreadHalves<>(SB), RODATA|NOPTR, $32

// gather takes the three low bytes of each doubleword, the highest first.
DATA gather<>+0(SB)/8, $0x090a040506000102
DATA gather<>+8(SB)/8, $0x161011120c0d0e08
DATA gather<>+16(SB)/8, $0x1c1d1e18191a1415
DATA gather<>+24(SB)/8, $0x292a242526202122
DATA gather<>+32(SB)/8, $0x363031322c2d2e28
DATA gather<>+40(SB)/8, $0x3c3d3e38393a3435
DATA gather<>+48(SB)/8, $0x0000000000000000
DATA gather<>+56(SB)/8, $0x0000000000000000
GLOBL gather<>(SB), RODATA|NOPTR, $64

// rowBits has a bit for each high nibble of ASCII.
DATA rowBits<>+0(SB)/8, $0x8040201008040201
DATA rowBits<>+8(SB)/8, $0x0000000000000000
GLOBL rowBits<>(SB), RODATA|NOPTR, $16

#define ARGUMENTS \
	MOVQ a+0(FP), BX;       \
	MOVQ target+8(FP), DI;  \
	MOVQ source+16(FP), SI; \
	MOVQ length+24(FP), CX

#define SPLAT(value, x, y) \
	MOVL         $value, AX; \
	VMOVD        AX, x;      \
	VPBROADCASTD x, y

// FIRST makes a mask of so many bytes. It needs -1 in R8.
#define FIRST(count, mask) \
	BZHIQ count, R8, AX; \
	KMOVQ AX, mask

#define ENCODE \
	VPERMB         Z0, Z1, Z0; \
	VPMULTISHIFTQB Z0, Z2, Z0; \
	VPERMB         Z3, Z0, Z0

TEXT ·encodeAVX512(SB), NOSPLIT, $0-32
	ARGUMENTS
	VMOVDQU64    spread<>(SB), Z1
	MOVQ         $0x3036242a1016040a, AX // where the letters' bits start
	VPBROADCASTQ AX, Z2
	VMOVDQU64    Alphabet_letters(BX), Z3
	MOVQ         $-1, R8
	JMP          test

loop:
	VMOVDQU64 (SI), Z0
	ENCODE
	VMOVDQU64 Z0, (DI)
	ADDQ      $48, SI
	ADDQ      $64, DI
	SUBQ      $48, CX

test:
	CMPQ CX, $64
	JGE  loop

tail:
	MOVL       $48, DX
	CMPQ       CX, DX
	CMOVQLT    CX, DX
	FIRST(DX, K1)
	IMUL3L     $342, DX, DX // four thirds
	SHRL       $8, DX
	FIRST(DX, K2)
	VMOVDQU8.Z (SI), K1, Z0
	ENCODE
	VMOVDQU8   Z0, K2, (DI)
	ADDQ       $48, SI
	ADDQ       $64, DI
	SUBQ       $48, CX
	JGT        tail
	VZEROUPPER
	RET

// LOOK_UP turns the letters in Z0 into values in Z1, and marks other bytes in K3.
#define LOOK_UP \
	VMOVDQA64 Z0, Z1;     \
	VPERMI2B  Z3, Z2, Z1; \
	VPORQ     Z1, Z0, Z0; \
	VPMOVB2M  Z0, K3

#define PACK \
	VPMADDUBSW Z4, Z1, Z1; \
	VPMADDWD   Z5, Z1, Z1; \
	VPERMB     Z1, Z6, Z1

TEXT ·decodeAVX512(SB), NOSPLIT, $0-40
	ARGUMENTS
	VMOVDQU64 Alphabet_values(BX), Z2
	VMOVDQU64 (Alphabet_values+64)(BX), Z3
	SPLAT(0x01400140, X4, Z4)
	SPLAT(0x00011000, X5, Z5)
	VMOVDQU64 gather<>(SB), Z6
	MOVQ      $-1, R8
	JMP       test

loop:
	VMOVDQU64     (SI), Z0
	LOOK_UP
	KORTESTQ      K3, K3
	JNZ           last
	PACK
	VMOVDQU       Y1, (DI)
	VEXTRACTI32X4 $2, Z1, 32(DI)
	ADDQ          $64, SI
	ADDQ          $48, DI
	SUBQ          $64, CX

test:
	CMPQ       CX, $64
	JGE        loop
	FIRST(CX, K1)
	VMOVDQU8.Z (SI), K1, Z0 // zero is no letter
	LOOK_UP

last:
	KMOVQ    K3, DX
	BSFQ     DX, DX
	SHRL     $2, DX
	LEAQ     (SI)(DX*4), SI
	LEAQ     (DX)(DX*2), DX
	FIRST(DX, K2)
	PACK
	VMOVDQU8 Z1, K2, (DI)
	SUBQ     source+16(FP), SI
	MOVQ     SI, ret+32(FP)
	VZEROUPPER
	RET

TEXT ·encodeAVX2(SB), NOSPLIT, $0-32
	ARGUMENTS
	VBROADCASTI128 Alphabet_toLetters(BX), Y2
	SPLAT(0x0fc0fc00, X3, Y3)
	SPLAT(0x04000040, X4, Y4)
	SPLAT(0x003f03f0, X5, Y5)
	SPLAT(0x01000010, X6, Y6)
	SPLAT(0x33333333, X7, Y7)
	SPLAT(0x19191919, X8, Y8)

loop:
	VMOVDQU     (SI), X0
	VINSERTI128 $1, 8(SI), Y0, Y0
	VPSHUFB     spreadHalves<>(SB), Y0, Y0
	VPAND       Y3, Y0, Y1
	VPMULHUW    Y4, Y1, Y1
	VPAND       Y5, Y0, Y0
	VPMULLW     Y6, Y0, Y0
	VPOR        Y1, Y0, Y0
	VPSUBUSB    Y7, Y0, Y1 // this and the next two are rangeOf
	VPCMPGTB    Y8, Y0, Y9
	VPSUBB      Y9, Y1, Y1
	VPSHUFB     Y1, Y2, Y1
	VPADDB      Y1, Y0, Y0
	VMOVDQU     Y0, (DI)
	ADDQ        $24, SI
	ADDQ        $32, DI
	SUBQ        $24, CX
	JNZ         loop
	VZEROUPPER
	RET

DATA closeUp<>+0(SB)/8, $0x0000000100000000
DATA closeUp<>+8(SB)/8, $0x0000000400000002
DATA closeUp<>+16(SB)/8, $0x0000000600000005
DATA closeUp<>+24(SB)/8, $0x0000000000000000
GLOBL closeUp<>(SB), RODATA|NOPTR, $32

TEXT ·decodeAVX2(SB), NOSPLIT, $0-40
	ARGUMENTS
	VBROADCASTI128 Alphabet_columns(BX), Y4
	VBROADCASTI128 rowBits<>(SB), Y5
	VBROADCASTI128 Alphabet_toValues(BX), Y6
	VPBROADCASTB   (Alphabet_letters+63)(BX), Y7
	SPLAT(0x0f0f0f0f, X8, Y8)
	SPLAT(0x3f3f3f3f, X9, Y9)
	SPLAT(0x01400140, X10, Y10)
	SPLAT(0x00011000, X11, Y11)
	VBROADCASTI128 gather<>(SB), Y12
	VMOVDQU        closeUp<>(SB), Y13
	VPXOR          Y14, Y14, Y14

loop:
	VMOVDQU      (SI), Y0
	VPSRLD       $4, Y0, Y1
	VPAND        Y8, Y1, Y1
	VPSHUFB      Y0, Y4, Y2
	VPSHUFB      Y1, Y5, Y3
	VPAND        Y3, Y2, Y2
	VPCMPEQB     Y14, Y2, Y2
	VPMOVMSKB    Y2, AX
	TESTL        AX, AX
	JNZ          done
	VPCMPEQB     Y7, Y0, Y2
	VPSHUFB      Y1, Y6, Y1
	VPADDB       Y1, Y0, Y0
	VPOR         Y2, Y0, Y0
	VPAND        Y9, Y0, Y0
	VPMADDUBSW   Y10, Y0, Y0
	VPMADDWD     Y11, Y0, Y0
	VPSHUFB      Y12, Y0, Y0
	VPERMD       Y0, Y13, Y0
	VEXTRACTI128 $1, Y0, X1
	VMOVDQU      X0, (DI)
	VMOVQ        X1, 16(DI)
	ADDQ         $32, SI
	ADDQ         $24, DI
	SUBQ         $32, CX
	JNZ          loop

done:
	SUBQ source+16(FP), SI
	MOVQ SI, ret+32(FP)
	VZEROUPPER
	RET
