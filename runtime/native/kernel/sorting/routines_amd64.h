// A bitonic network over eight vectors, which are filled up with the greatest value. It ends as soon as the sorted runs
// are as long as the input.
TEXT NETWORK(SB), NOSPLIT, $0-16
	MOVQ       s+0(FP), SI
	MOVQ       length+8(FP), CX
	NUMBER_LANES
	SPLAT      CX, Z18
	VPTERNLOGQ $0xFF, Z20, Z20, Z20
	HALVE      $1, Z20, Z20
	EACH(LOAD)
	WITHIN(1, 1)
	WITHIN(3, 2); WITHIN(1, 1)
	WITHIN(7, 4); WITHIN(2, 2); WITHIN(1, 1)
	BEYOND_EIGHT
	CMPQ CX, $LANES
	JLE  done
	MIRRORED(Z0, Z1); MIRRORED(Z2, Z3); MIRRORED(Z4, Z5); MIRRORED(Z6, Z7)
	FINISH
	CMPQ CX, $(2*LANES)
	JLE  done
	MIRRORED(Z0, Z3); MIRRORED(Z1, Z2); MIRRORED(Z4, Z7); MIRRORED(Z5, Z6)
	NEIGHBOURS
	FINISH
	CMPQ CX, $(4*LANES)
	JLE  done
	MIRRORED(Z0, Z7); MIRRORED(Z1, Z6); MIRRORED(Z2, Z5); MIRRORED(Z3, Z4)
	ACROSS(Z0, Z2); ACROSS(Z1, Z3); ACROSS(Z4, Z6); ACROSS(Z5, Z7)
	NEIGHBOURS
	FINISH

done:
	SPLAT CX, Z18
	EACH(STORE)
	VZEROUPPER
	RET

// Four vectors from each end wait in registers, which makes room to write. Each round reads four more from the end that
// has less room. What lies from SI to DI is yet to be read.
TEXT PARTITION(SB), NOSPLIT, $0-32
	MOVQ      s+0(FP), R8
	MOVQ      length+8(FP), CX
	MOVQ      pivot+16(FP), AX
	SPLAT     AX, Z20
	NUMBER_LANES
	ALL_LANES
	LEAQ      (R8)(CX*SIZE), R9
	LEAQ      256(R8), SI
	LEAQ      -256(R9), DI
	VMOVDQU64 (R8), Z4
	VMOVDQU64 64(R8), Z5
	VMOVDQU64 128(R8), Z6
	VMOVDQU64 192(R8), Z7
	VMOVDQU64 (DI), Z8
	VMOVDQU64 64(DI), Z9
	VMOVDQU64 128(DI), Z10
	VMOVDQU64 192(DI), Z11
	JMP       test

loop:
	MOVQ      SI, AX
	SUBQ      R8, AX
	LEAQ      256(SI), R10
	LEAQ      -256(DI), DX
	CMPQ      AX, $256
	CMOVQGT   DX, DI
	CMOVQLE   SI, DX
	CMOVQLE   R10, SI
	VMOVDQU64 (DX), Z0
	VMOVDQU64 64(DX), Z1
	VMOVDQU64 128(DX), Z2
	VMOVDQU64 192(DX), Z3
	PUT(Z0); PUT(Z1); PUT(Z2); PUT(Z3)

test:
	MOVQ DI, CX
	SUBQ SI, CX
	CMPQ CX, $256
	JGE  loop

	// The rest is less than four vectors, and at least four lie behind it.
	VMOVDQU64 (SI), Z0
	VMOVDQU64 64(SI), Z1
	VMOVDQU64 128(SI), Z2
	VMOVDQU64 192(SI), Z3
	SHRQ      $SHIFT, CX
	SPLAT     CX, Z18
	NEXT_MASK; PUT(Z0)
	NEXT_MASK; PUT(Z1)
	NEXT_MASK; PUT(Z2)
	NEXT_MASK; PUT(Z3)
	ALL_LANES
	PUT(Z4); PUT(Z5); PUT(Z6); PUT(Z7)
	PUT(Z8); PUT(Z9); PUT(Z10); PUT(Z11)
	SUBQ      s+0(FP), R8
	SHRQ      $SHIFT, R8
	MOVQ      R8, ret+24(FP)
	VZEROUPPER
	RET

#undef NETWORK
#undef PARTITION
#undef LANES
#undef SIZE
#undef SHIFT
#undef WIDEN
#undef MOVE
#undef SPLAT
#undef PERMUTE
#undef LEAST
#undef MOST
#undef GREATER
#undef SUBTRACT
#undef TEST
#undef COMPRESS
#undef HALVE
#undef FINISH
#undef BEYOND_EIGHT
