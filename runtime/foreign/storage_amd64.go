package foreign

// The types of VMStorage in X86_64Architecture. Type 2 is the x87 stack, which no layout of the library uses.
const (
	integerStorage     = 0
	vectorStorage      = 1
	stackStorage       = 3
	placeholderStorage = 4
)

// The general registers, as instructions encode them.
const (
	rax = 0
	rcx = 1
	rdx = 2
	rsi = 6
	rdi = 7
	r8  = 8
	r9  = 9
)

// The general registers for arguments and results, in the order of package cc.
var (
	argumentRegisters = [...]int32{rdi, rsi, rdx, rcx, r8, r9}
	resultRegisters   = [...]int32{rax, rdx}
)

// One more register takes an argument: rax tells a variadic function how many vector registers to save.
const (
	extraRegister = rax
	extraArea     = vectorCount
)
