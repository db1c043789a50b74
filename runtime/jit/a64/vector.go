package a64

// VectorOpcode is an instruction of NEON on whole registers, for lanes of bytes and with zeroes for its operands.
type VectorOpcode uint32

// These take two vectors of integers. The comparisons give a lane of ones or of zeroes. The shifts go right for a
// negative count.
const (
	VAdd   VectorOpcode = 0x4E208400
	VSub   VectorOpcode = 0x6E208400
	VMul   VectorOpcode = 0x4E209C00
	VSmax  VectorOpcode = 0x4E206400
	VSmin  VectorOpcode = 0x4E206C00
	VUmax  VectorOpcode = 0x6E206400
	VUmin  VectorOpcode = 0x6E206C00
	VSqadd VectorOpcode = 0x4E200C00
	VUqadd VectorOpcode = 0x6E200C00
	VSqsub VectorOpcode = 0x4E202C00
	VUqsub VectorOpcode = 0x6E202C00
	VSshl  VectorOpcode = 0x4E204400
	VUshl  VectorOpcode = 0x6E204400
	VCmeq  VectorOpcode = 0x6E208C00
	VCmtst VectorOpcode = 0x4E208C00
	VCmgt  VectorOpcode = 0x4E203400
	VCmge  VectorOpcode = 0x4E203C00
	VCmhi  VectorOpcode = 0x6E203400
	VCmhs  VectorOpcode = 0x6E203C00
	// VTrn1 takes the even lanes of both in turn.
	VTrn1 VectorOpcode = 0x4E002800
)

// These take two vectors of bytes.
const (
	VAnd VectorOpcode = 0x4E201C00
	VBic VectorOpcode = 0x4E601C00
	VOrr VectorOpcode = 0x4EA01C00
	VEor VectorOpcode = 0x6E201C00
	// VBsl takes the bits of n where d has ones, and else those of m. VBit and VBif put the bits of n in d where m
	// has ones, or zeroes.
	VBsl VectorOpcode = 0x6E601C00
	VBit VectorOpcode = 0x6EA01C00
	VBif VectorOpcode = 0x6EE01C00
	// VTbl takes the bytes of n that those of m name.
	VTbl VectorOpcode = 0x4E000000
)

// These take one vector of integers. Those that change the size of a lane go by the smaller one.
const (
	VAbs VectorOpcode = 0x4E20B800
	VNeg VectorOpcode = 0x6E20B800
	VClz VectorOpcode = 0x6E204800
	VCnt VectorOpcode = 0x4E205800
	// VUaddlp adds pairs of lanes to wider ones. VXtn narrows, and VSqxtn does so with saturation.
	VUaddlp VectorOpcode = 0x6E202800
	VXtn    VectorOpcode = 0x0E212800
	VSqxtn  VectorOpcode = 0x0E214800
)

// These are for Float and FloatUnary, and work on all lanes. VFmla adds the product to d.
const (
	VFadd  FloatOpcode = 0x4E20D400
	VFsub  FloatOpcode = 0x4EA0D400
	VFmul  FloatOpcode = 0x6E20DC00
	VFdiv  FloatOpcode = 0x6E20FC00
	VFmax  FloatOpcode = 0x4E20F400
	VFmin  FloatOpcode = 0x4EA0F400
	VFmla  FloatOpcode = 0x4E20CC00
	VFcmeq FloatOpcode = 0x4E20E400
	VFcmge FloatOpcode = 0x6E20E400
	VFcmgt FloatOpcode = 0x6EA0E400

	VFabs   FloatOpcode = 0x4EA0F800
	VFsqrt  FloatOpcode = 0x6EA1F800
	VFrintn FloatOpcode = 0x4E218800
	VFrintp FloatOpcode = 0x4EA18800
	VFrintm FloatOpcode = 0x4E219800
	VScvtf  FloatOpcode = 0x4E21D800
	VFcvtzs FloatOpcode = 0x4EA1B800
	// These go from two floats to doubles and back, and are for the size Double.
	VFcvtl FloatOpcode = 0x0E217800
	VFcvtn FloatOpcode = 0x0E216800
)

// ShiftOpcode is a shift of all lanes by a constant.
type ShiftOpcode uint32

// The shifts. VUsra adds its result to d. VSshll and VUshll also widen the lanes of the lower half.
const (
	VSshr  ShiftOpcode = 0x4F000400
	VUshr  ShiftOpcode = 0x6F000400
	VUsra  ShiftOpcode = 0x6F001400
	VShl   ShiftOpcode = 0x4F005400
	VSshll ShiftOpcode = 0x0F00A400
	VUshll ShiftOpcode = 0x2F00A400
)

// Vector computes d from two vectors.
func (a *Assembler) Vector(op VectorOpcode, lane Size, d, n, m Reg) {
	a.emit(uint32(op)|uint32(lane.Log2())<<22, d, n, m)
}

// VectorUnary computes d from one.
func (a *Assembler) VectorUnary(op VectorOpcode, lane Size, d, n Reg) { a.Vector(op, lane, d, n, V0) }

// VectorShift takes a count below a lane's bits, which for a shift to the right is not 0.
func (a *Assembler) VectorShift(op ShiftOpcode, lane Size, d, n Reg, count int) {
	if goesRight := op == VSshr || op == VUshr || op == VUsra; goesRight {
		count = lane.Bits() - count
	}
	a.emit(uint32(op)|(uint32(lane.Bits())+shiftCount(lane, count))<<16, d, n, V0)
}

// laneField names a lane by its size and its index.
func laneField(lane Size, index int) uint32 { return unsigned(int64(2*index+1)*int64(lane), 5) << 16 }

// Duplicate fills d with a general register, or with the first lane of a vector.
func (a *Assembler) Duplicate(lane Size, d, n Reg) {
	word := uint32(0x4E000C00)
	if n.IsVector() {
		word = 0x4E000400
	}
	a.emit(word|laneField(lane, 0), d, n, V0)
}

// Extract puts a lane in a register of either kind, and clears the rest of that.
func (a *Assembler) Extract(lane Size, d, n Reg, index int) {
	word := 0x0E003C00 | lane.wide()>>1
	if d.IsVector() {
		word = 0x5E000400
	}
	a.emit(word|laneField(lane, index), d, n, V0)
}

// Insert replaces a lane of d with a general register, or with the first lane of a vector.
func (a *Assembler) Insert(lane Size, d Reg, index int, n Reg) {
	word := uint32(0x4E001C00)
	if n.IsVector() {
		word = 0x6E000400
	}
	a.emit(word|laneField(lane, index), d, n, V0)
}

// RotateBytes moves the bytes of n down by so many places.
func (a *Assembler) RotateBytes(d, n Reg, count int) {
	a.emit(0x6E000000|unsigned(int64(count), 4)<<11, d, n, n)
}
