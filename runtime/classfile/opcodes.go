package classfile

// Op is a JVM opcode.
type Op uint8

// The opcodes of JVMS chapter 6, in numeric order.
const (
	Nop Op = iota
	AconstNull
	IconstM1
	Iconst0
	Iconst1
	Iconst2
	Iconst3
	Iconst4
	Iconst5
	Lconst0
	Lconst1
	Fconst0
	Fconst1
	Fconst2
	Dconst0
	Dconst1
	Bipush
	Sipush
	Ldc
	LdcW
	Ldc2W
	Iload
	Lload
	Fload
	Dload
	Aload
	Iload0
	Iload1
	Iload2
	Iload3
	Lload0
	Lload1
	Lload2
	Lload3
	Fload0
	Fload1
	Fload2
	Fload3
	Dload0
	Dload1
	Dload2
	Dload3
	Aload0
	Aload1
	Aload2
	Aload3
	Iaload
	Laload
	Faload
	Daload
	Aaload
	Baload
	Caload
	Saload
	Istore
	Lstore
	Fstore
	Dstore
	Astore
	Istore0
	Istore1
	Istore2
	Istore3
	Lstore0
	Lstore1
	Lstore2
	Lstore3
	Fstore0
	Fstore1
	Fstore2
	Fstore3
	Dstore0
	Dstore1
	Dstore2
	Dstore3
	Astore0
	Astore1
	Astore2
	Astore3
	Iastore
	Lastore
	Fastore
	Dastore
	Aastore
	Bastore
	Castore
	Sastore
	Pop
	Pop2
	Dup
	DupX1
	DupX2
	Dup2
	Dup2X1
	Dup2X2
	Swap
	Iadd
	Ladd
	Fadd
	Dadd
	Isub
	Lsub
	Fsub
	Dsub
	Imul
	Lmul
	Fmul
	Dmul
	Idiv
	Ldiv
	Fdiv
	Ddiv
	Irem
	Lrem
	Frem
	Drem
	Ineg
	Lneg
	Fneg
	Dneg
	Ishl
	Lshl
	Ishr
	Lshr
	Iushr
	Lushr
	Iand
	Land
	Ior
	Lor
	Ixor
	Lxor
	Iinc
	I2l
	I2f
	I2d
	L2i
	L2f
	L2d
	F2i
	F2l
	F2d
	D2i
	D2l
	D2f
	I2b
	I2c
	I2s
	Lcmp
	Fcmpl
	Fcmpg
	Dcmpl
	Dcmpg
	Ifeq
	Ifne
	Iflt
	Ifge
	Ifgt
	Ifle
	IfIcmpeq
	IfIcmpne
	IfIcmplt
	IfIcmpge
	IfIcmpgt
	IfIcmple
	IfAcmpeq
	IfAcmpne
	Goto
	Jsr
	Ret
	Tableswitch
	Lookupswitch
	Ireturn
	Lreturn
	Freturn
	Dreturn
	Areturn
	Return
	Getstatic
	Putstatic
	Getfield
	Putfield
	Invokevirtual
	Invokespecial
	Invokestatic
	Invokeinterface
	Invokedynamic
	New
	Newarray
	Anewarray
	Arraylength
	Athrow
	Checkcast
	Instanceof
	Monitorenter
	Monitorexit
	Wide
	Multianewarray
	Ifnull
	Ifnonnull
	GotoW
	JsrW
)

// opInfo describes an opcode. What depends on the operands is left zero.
type opInfo struct {
	name                 string
	length, pops, pushes uint8
}

var ops = [256]opInfo{
	Nop:             {"nop", 1, 0, 0},
	AconstNull:      {"aconst_null", 1, 0, 1},
	IconstM1:        {"iconst_m1", 1, 0, 1},
	Iconst0:         {"iconst_0", 1, 0, 1},
	Iconst1:         {"iconst_1", 1, 0, 1},
	Iconst2:         {"iconst_2", 1, 0, 1},
	Iconst3:         {"iconst_3", 1, 0, 1},
	Iconst4:         {"iconst_4", 1, 0, 1},
	Iconst5:         {"iconst_5", 1, 0, 1},
	Lconst0:         {"lconst_0", 1, 0, 2},
	Lconst1:         {"lconst_1", 1, 0, 2},
	Fconst0:         {"fconst_0", 1, 0, 1},
	Fconst1:         {"fconst_1", 1, 0, 1},
	Fconst2:         {"fconst_2", 1, 0, 1},
	Dconst0:         {"dconst_0", 1, 0, 2},
	Dconst1:         {"dconst_1", 1, 0, 2},
	Bipush:          {"bipush", 2, 0, 1},
	Sipush:          {"sipush", 3, 0, 1},
	Ldc:             {"ldc", 2, 0, 1},
	LdcW:            {"ldc_w", 3, 0, 1},
	Ldc2W:           {"ldc2_w", 3, 0, 2},
	Iload:           {"iload", 2, 0, 1},
	Lload:           {"lload", 2, 0, 2},
	Fload:           {"fload", 2, 0, 1},
	Dload:           {"dload", 2, 0, 2},
	Aload:           {"aload", 2, 0, 1},
	Iload0:          {"iload_0", 1, 0, 1},
	Iload1:          {"iload_1", 1, 0, 1},
	Iload2:          {"iload_2", 1, 0, 1},
	Iload3:          {"iload_3", 1, 0, 1},
	Lload0:          {"lload_0", 1, 0, 2},
	Lload1:          {"lload_1", 1, 0, 2},
	Lload2:          {"lload_2", 1, 0, 2},
	Lload3:          {"lload_3", 1, 0, 2},
	Fload0:          {"fload_0", 1, 0, 1},
	Fload1:          {"fload_1", 1, 0, 1},
	Fload2:          {"fload_2", 1, 0, 1},
	Fload3:          {"fload_3", 1, 0, 1},
	Dload0:          {"dload_0", 1, 0, 2},
	Dload1:          {"dload_1", 1, 0, 2},
	Dload2:          {"dload_2", 1, 0, 2},
	Dload3:          {"dload_3", 1, 0, 2},
	Aload0:          {"aload_0", 1, 0, 1},
	Aload1:          {"aload_1", 1, 0, 1},
	Aload2:          {"aload_2", 1, 0, 1},
	Aload3:          {"aload_3", 1, 0, 1},
	Iaload:          {"iaload", 1, 2, 1},
	Laload:          {"laload", 1, 2, 2},
	Faload:          {"faload", 1, 2, 1},
	Daload:          {"daload", 1, 2, 2},
	Aaload:          {"aaload", 1, 2, 1},
	Baload:          {"baload", 1, 2, 1},
	Caload:          {"caload", 1, 2, 1},
	Saload:          {"saload", 1, 2, 1},
	Istore:          {"istore", 2, 1, 0},
	Lstore:          {"lstore", 2, 2, 0},
	Fstore:          {"fstore", 2, 1, 0},
	Dstore:          {"dstore", 2, 2, 0},
	Astore:          {"astore", 2, 1, 0},
	Istore0:         {"istore_0", 1, 1, 0},
	Istore1:         {"istore_1", 1, 1, 0},
	Istore2:         {"istore_2", 1, 1, 0},
	Istore3:         {"istore_3", 1, 1, 0},
	Lstore0:         {"lstore_0", 1, 2, 0},
	Lstore1:         {"lstore_1", 1, 2, 0},
	Lstore2:         {"lstore_2", 1, 2, 0},
	Lstore3:         {"lstore_3", 1, 2, 0},
	Fstore0:         {"fstore_0", 1, 1, 0},
	Fstore1:         {"fstore_1", 1, 1, 0},
	Fstore2:         {"fstore_2", 1, 1, 0},
	Fstore3:         {"fstore_3", 1, 1, 0},
	Dstore0:         {"dstore_0", 1, 2, 0},
	Dstore1:         {"dstore_1", 1, 2, 0},
	Dstore2:         {"dstore_2", 1, 2, 0},
	Dstore3:         {"dstore_3", 1, 2, 0},
	Astore0:         {"astore_0", 1, 1, 0},
	Astore1:         {"astore_1", 1, 1, 0},
	Astore2:         {"astore_2", 1, 1, 0},
	Astore3:         {"astore_3", 1, 1, 0},
	Iastore:         {"iastore", 1, 3, 0},
	Lastore:         {"lastore", 1, 4, 0},
	Fastore:         {"fastore", 1, 3, 0},
	Dastore:         {"dastore", 1, 4, 0},
	Aastore:         {"aastore", 1, 3, 0},
	Bastore:         {"bastore", 1, 3, 0},
	Castore:         {"castore", 1, 3, 0},
	Sastore:         {"sastore", 1, 3, 0},
	Pop:             {"pop", 1, 1, 0},
	Pop2:            {"pop2", 1, 2, 0},
	Dup:             {"dup", 1, 1, 2},
	DupX1:           {"dup_x1", 1, 2, 3},
	DupX2:           {"dup_x2", 1, 3, 4},
	Dup2:            {"dup2", 1, 2, 4},
	Dup2X1:          {"dup2_x1", 1, 3, 5},
	Dup2X2:          {"dup2_x2", 1, 4, 6},
	Swap:            {"swap", 1, 2, 2},
	Iadd:            {"iadd", 1, 2, 1},
	Ladd:            {"ladd", 1, 4, 2},
	Fadd:            {"fadd", 1, 2, 1},
	Dadd:            {"dadd", 1, 4, 2},
	Isub:            {"isub", 1, 2, 1},
	Lsub:            {"lsub", 1, 4, 2},
	Fsub:            {"fsub", 1, 2, 1},
	Dsub:            {"dsub", 1, 4, 2},
	Imul:            {"imul", 1, 2, 1},
	Lmul:            {"lmul", 1, 4, 2},
	Fmul:            {"fmul", 1, 2, 1},
	Dmul:            {"dmul", 1, 4, 2},
	Idiv:            {"idiv", 1, 2, 1},
	Ldiv:            {"ldiv", 1, 4, 2},
	Fdiv:            {"fdiv", 1, 2, 1},
	Ddiv:            {"ddiv", 1, 4, 2},
	Irem:            {"irem", 1, 2, 1},
	Lrem:            {"lrem", 1, 4, 2},
	Frem:            {"frem", 1, 2, 1},
	Drem:            {"drem", 1, 4, 2},
	Ineg:            {"ineg", 1, 1, 1},
	Lneg:            {"lneg", 1, 2, 2},
	Fneg:            {"fneg", 1, 1, 1},
	Dneg:            {"dneg", 1, 2, 2},
	Ishl:            {"ishl", 1, 2, 1},
	Lshl:            {"lshl", 1, 3, 2},
	Ishr:            {"ishr", 1, 2, 1},
	Lshr:            {"lshr", 1, 3, 2},
	Iushr:           {"iushr", 1, 2, 1},
	Lushr:           {"lushr", 1, 3, 2},
	Iand:            {"iand", 1, 2, 1},
	Land:            {"land", 1, 4, 2},
	Ior:             {"ior", 1, 2, 1},
	Lor:             {"lor", 1, 4, 2},
	Ixor:            {"ixor", 1, 2, 1},
	Lxor:            {"lxor", 1, 4, 2},
	Iinc:            {"iinc", 3, 0, 0},
	I2l:             {"i2l", 1, 1, 2},
	I2f:             {"i2f", 1, 1, 1},
	I2d:             {"i2d", 1, 1, 2},
	L2i:             {"l2i", 1, 2, 1},
	L2f:             {"l2f", 1, 2, 1},
	L2d:             {"l2d", 1, 2, 2},
	F2i:             {"f2i", 1, 1, 1},
	F2l:             {"f2l", 1, 1, 2},
	F2d:             {"f2d", 1, 1, 2},
	D2i:             {"d2i", 1, 2, 1},
	D2l:             {"d2l", 1, 2, 2},
	D2f:             {"d2f", 1, 2, 1},
	I2b:             {"i2b", 1, 1, 1},
	I2c:             {"i2c", 1, 1, 1},
	I2s:             {"i2s", 1, 1, 1},
	Lcmp:            {"lcmp", 1, 4, 1},
	Fcmpl:           {"fcmpl", 1, 2, 1},
	Fcmpg:           {"fcmpg", 1, 2, 1},
	Dcmpl:           {"dcmpl", 1, 4, 1},
	Dcmpg:           {"dcmpg", 1, 4, 1},
	Ifeq:            {"ifeq", 3, 1, 0},
	Ifne:            {"ifne", 3, 1, 0},
	Iflt:            {"iflt", 3, 1, 0},
	Ifge:            {"ifge", 3, 1, 0},
	Ifgt:            {"ifgt", 3, 1, 0},
	Ifle:            {"ifle", 3, 1, 0},
	IfIcmpeq:        {"if_icmpeq", 3, 2, 0},
	IfIcmpne:        {"if_icmpne", 3, 2, 0},
	IfIcmplt:        {"if_icmplt", 3, 2, 0},
	IfIcmpge:        {"if_icmpge", 3, 2, 0},
	IfIcmpgt:        {"if_icmpgt", 3, 2, 0},
	IfIcmple:        {"if_icmple", 3, 2, 0},
	IfAcmpeq:        {"if_acmpeq", 3, 2, 0},
	IfAcmpne:        {"if_acmpne", 3, 2, 0},
	Goto:            {"goto", 3, 0, 0},
	Jsr:             {"jsr", 3, 0, 1},
	Ret:             {"ret", 2, 0, 0},
	Tableswitch:     {"tableswitch", 0, 1, 0},
	Lookupswitch:    {"lookupswitch", 0, 1, 0},
	Ireturn:         {"ireturn", 1, 1, 0},
	Lreturn:         {"lreturn", 1, 2, 0},
	Freturn:         {"freturn", 1, 1, 0},
	Dreturn:         {"dreturn", 1, 2, 0},
	Areturn:         {"areturn", 1, 1, 0},
	Return:          {"return", 1, 0, 0},
	Getstatic:       {"getstatic", 3, 0, 0},
	Putstatic:       {"putstatic", 3, 0, 0},
	Getfield:        {"getfield", 3, 0, 0},
	Putfield:        {"putfield", 3, 0, 0},
	Invokevirtual:   {"invokevirtual", 3, 0, 0},
	Invokespecial:   {"invokespecial", 3, 0, 0},
	Invokestatic:    {"invokestatic", 3, 0, 0},
	Invokeinterface: {"invokeinterface", 5, 0, 0},
	Invokedynamic:   {"invokedynamic", 5, 0, 0},
	New:             {"new", 3, 0, 1},
	Newarray:        {"newarray", 2, 1, 1},
	Anewarray:       {"anewarray", 3, 1, 1},
	Arraylength:     {"arraylength", 1, 1, 1},
	Athrow:          {"athrow", 1, 1, 0},
	Checkcast:       {"checkcast", 3, 1, 1},
	Instanceof:      {"instanceof", 3, 1, 1},
	Monitorenter:    {"monitorenter", 1, 1, 0},
	Monitorexit:     {"monitorexit", 1, 1, 0},
	Wide:            {"wide", 0, 0, 0},
	Multianewarray:  {"multianewarray", 4, 0, 0},
	Ifnull:          {"ifnull", 3, 1, 0},
	Ifnonnull:       {"ifnonnull", 3, 1, 0},
	GotoW:           {"goto_w", 5, 0, 0},
	JsrW:            {"jsr_w", 5, 0, 1},
}
