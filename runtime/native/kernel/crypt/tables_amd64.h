// The tables that several routines use.

// A shuffle that reverses the bytes of a block.
DATA reverse<>+0(SB)/8, $0x08090a0b0c0d0e0f
DATA reverse<>+8(SB)/8, $0x0001020304050607
GLOBL reverse<>(SB), RODATA|NOPTR, $16

// What each lane adds to a counter. The lane after a vector's last is its step.
DATA lanes<>+0(SB)/8, $0x0000000000000000
DATA lanes<>+8(SB)/8, $0x0000000000000000
DATA lanes<>+16(SB)/8, $0x0000000000000001
DATA lanes<>+24(SB)/8, $0x0000000000000000
DATA lanes<>+32(SB)/8, $0x0000000000000002
DATA lanes<>+40(SB)/8, $0x0000000000000000
DATA lanes<>+48(SB)/8, $0x0000000000000003
DATA lanes<>+56(SB)/8, $0x0000000000000000
DATA lanes<>+64(SB)/8, $0x0000000000000004
DATA lanes<>+72(SB)/8, $0x0000000000000000
GLOBL lanes<>(SB), RODATA|NOPTR, $80
