#include "textflag.h"

// The CRCs follow Gopal and others, "Fast CRC Computation for Generic Polynomials Using PCLMULQDQ".

// FOLD moves a sum on by the distance of the factors, and adds the next vector.
#define FOLD(factors, next, sum) \
	VPCLMULQDQ $0x00, factors, sum, Z6;  \
	VPCLMULQDQ $0x11, factors, sum, sum; \
	VPTERNLOGQ $0x96, next, Z6, sum

TEXT ·foldAVX512(SB), NOSPLIT, $0-40
	MOVL            register+8(FP), AX
	MOVQ            p+16(FP), SI
	MOVQ            length+24(FP), CX
	MOVQ            by+32(FP), BX
	VBROADCASTI32X4 (BX), Z4
	VBROADCASTI32X4 16(BX), Z5
	VMOVD           AX, X0
	VPXORQ          (SI), Z0, Z0
	VMOVDQU64       64(SI), Z1
	VMOVDQU64       128(SI), Z2
	VMOVDQU64       192(SI), Z3
	JMP             nextFour

four:
	FOLD(Z4, (SI), Z0)
	FOLD(Z4, 64(SI), Z1)
	FOLD(Z4, 128(SI), Z2)
	FOLD(Z4, 192(SI), Z3)

nextFour:
	ADDQ $256, SI
	SUBQ $256, CX
	CMPQ CX, $256
	JGE  four
	FOLD(Z5, Z1, Z0)
	FOLD(Z5, Z2, Z0)
	FOLD(Z5, Z3, Z0)

one:
	SUBQ $64, CX
	JLT  done
	FOLD(Z5, (SI), Z0)
	ADDQ $64, SI
	JMP  one

done:
	MOVQ      residue+0(FP), DI
	VMOVDQU64 Z0, (DI)
	VZEROUPPER
	RET

// Sixteen bytes from here shift a vector, and fill it up with zeroes.
DATA shifts<>+0(SB)/8, $0x8080808080808080
DATA shifts<>+8(SB)/8, $0x8080808080808080
DATA shifts<>+16(SB)/8, $0x0706050403020100
DATA shifts<>+24(SB)/8, $0x0f0e0d0c0b0a0908
DATA shifts<>+32(SB)/8, $0x8080808080808080
DATA shifts<>+40(SB)/8, $0x8080808080808080
GLOBL shifts<>(SB), RODATA|NOPTR, $48

// The factors for 160 and 96 bits, that for 64, the polynomial and Barrett's quotient.
DATA ieee<>+0(SB)/8, $0x00000001751997d0
DATA ieee<>+8(SB)/8, $0x00000000ccaa009e
DATA ieee<>+16(SB)/8, $0x0000000163cd6124
DATA ieee<>+24(SB)/8, $0x0000000000000000
DATA ieee<>+32(SB)/8, $0x00000001db710641
DATA ieee<>+40(SB)/8, $0x00000001f7011641
GLOBL ieee<>(SB), RODATA|NOPTR, $48

// Zeroes before a message change nothing, so the part that is no whole vector goes first.
TEXT ·shortIEEE(SB), NOSPLIT, $0-28
	MOVL    register+0(FP), AX
	MOVQ    p+8(FP), SI
	MOVQ    length+16(FP), CX
	LEAQ    (SI)(CX*1), DI
	DECL    CX
	ANDL    $15, CX
	LEAQ    shifts<>+1(SB), BX
	VMOVD   AX, X1
	VPXOR   (SI), X1, X0
	VPSHUFB (BX)(CX*1), X0, X0
	VPSHUFB 16(BX)(CX*1), X1, X1 // what is left of the register
	LEAQ    1(SI)(CX*1), SI
	VMOVDQU ieee<>(SB), X4

loop:
	VPXOR      (SI), X1, X1
	VPCLMULQDQ $0x00, X4, X0, X2
	VPCLMULQDQ $0x11, X4, X0, X0
	VPXOR      X1, X2, X2
	VPXOR      X2, X0, X0
	VPXOR      X1, X1, X1
	ADDQ       $16, SI
	CMPQ       SI, DI
	JNE        loop

	VPCLMULQDQ $0x10, X4, X0, X2
	VPSRLDQ    $8, X0, X0
	VPXOR      X2, X0, X0
	VPBLENDW   $3, X0, X1, X2
	VPSRLDQ    $4, X0, X0
	VPCLMULQDQ $0x00, ieee<>+16(SB), X2, X2
	VPXOR      X2, X0, X0
	VPBLENDW   $3, X0, X1, X2
	VPCLMULQDQ $0x10, ieee<>+32(SB), X2, X2
	VPBLENDW   $3, X2, X1, X2
	VPCLMULQDQ $0x00, ieee<>+32(SB), X2, X2
	VPXOR      X2, X0, X0
	VPEXTRD    $1, X0, AX
	MOVL       AX, ret+24(FP)
	RET

TEXT ·shortCastagnoli(SB), NOSPLIT, $0-28
	MOVL register+0(FP), AX
	MOVQ p+8(FP), SI
	MOVQ length+16(FP), CX
	SUBQ $8, CX
	JLT  rest

words:
	CRC32Q (SI), AX
	ADDQ   $8, SI
	SUBQ   $8, CX
	JGE    words

rest:
	ADDQ $8, CX
	JZ   done

bytes:
	CRC32B (SI), AX
	INCQ   SI
	DECQ   CX
	JNZ    bytes

done:
	MOVL AX, ret+24(FP)
	RET

DATA distances<>+0(SB)/8, $0x191a1b1c1d1e1f20
DATA distances<>+8(SB)/8, $0x1112131415161718
DATA distances<>+16(SB)/8, $0x090a0b0c0d0e0f10
DATA distances<>+24(SB)/8, $0x0102030405060708
GLOBL distances<>(SB), RODATA|NOPTR, $32

TEXT ·adlerAVX2(SB), NOSPLIT, $0-24
	MOVQ     p+0(FP), SI
	MOVQ     length+8(FP), CX
	VPXOR    Y0, Y0, Y0 // the bytes
	VPXOR    Y1, Y1, Y1 // those before each vector
	VPXOR    Y2, Y2, Y2 // the bytes by their distance from their vector's end
	VPXOR    Y3, Y3, Y3
	VMOVDQU  distances<>(SB), Y4
	VPCMPEQW Y5, Y5, Y5
	VPSRLW   $15, Y5, Y5

loop:
	VMOVDQU    (SI), Y6
	VPADDD     Y0, Y1, Y1
	VPSADBW    Y3, Y6, Y7
	VPADDD     Y7, Y0, Y0
	VPMADDUBSW Y4, Y6, Y6
	VPMADDWD   Y5, Y6, Y6
	VPADDD     Y6, Y2, Y2
	ADDQ       $32, SI
	SUBQ       $32, CX
	JNZ        loop

	VPSLLD       $5, Y1, Y1
	VPADDD       Y2, Y1, Y1
	VPHADDD      Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPHADDD      X0, X0, X0
	VMOVD        X0, AX
	VPEXTRD      $1, X0, BX
	MOVL         AX, plain+16(FP)
	MOVL         BX, weighted+20(FP)
	VZEROUPPER
	RET
