package foreign

// The types of VMStorage in AArch64Architecture.
const (
	integerStorage     = 0
	vectorStorage      = 1
	stackStorage       = 2
	placeholderStorage = 3
)

// The general registers for arguments and results, in the order of package cc.
var (
	argumentRegisters = [...]int32{0, 1, 2, 3, 4, 5, 6, 7}
	resultRegisters   = [...]int32{0, 1}
)

// One more register takes an argument: x8 has the address for a large result.
const (
	extraRegister = 8
	extraArea     = indirectResult
)
