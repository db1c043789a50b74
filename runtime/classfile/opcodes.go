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
	name         string
	length       uint8
	pops, pushes string // see Op.Stack
}

var ops = [256]opInfo{
	Nop:             {"nop", 1, "", ""},
	AconstNull:      {"aconst_null", 1, "", "A"},
	IconstM1:        {"iconst_m1", 1, "", "I"},
	Iconst0:         {"iconst_0", 1, "", "I"},
	Iconst1:         {"iconst_1", 1, "", "I"},
	Iconst2:         {"iconst_2", 1, "", "I"},
	Iconst3:         {"iconst_3", 1, "", "I"},
	Iconst4:         {"iconst_4", 1, "", "I"},
	Iconst5:         {"iconst_5", 1, "", "I"},
	Lconst0:         {"lconst_0", 1, "", "Jj"},
	Lconst1:         {"lconst_1", 1, "", "Jj"},
	Fconst0:         {"fconst_0", 1, "", "F"},
	Fconst1:         {"fconst_1", 1, "", "F"},
	Fconst2:         {"fconst_2", 1, "", "F"},
	Dconst0:         {"dconst_0", 1, "", "Dd"},
	Dconst1:         {"dconst_1", 1, "", "Dd"},
	Bipush:          {"bipush", 2, "", "I"},
	Sipush:          {"sipush", 3, "", "I"},
	Ldc:             {"ldc", 2, "", "*"},
	LdcW:            {"ldc_w", 3, "", "*"},
	Ldc2W:           {"ldc2_w", 3, "", "**"},
	Iload:           {"iload", 2, "", "I"},
	Lload:           {"lload", 2, "", "Jj"},
	Fload:           {"fload", 2, "", "F"},
	Dload:           {"dload", 2, "", "Dd"},
	Aload:           {"aload", 2, "", "A"},
	Iload0:          {"iload_0", 1, "", "I"},
	Iload1:          {"iload_1", 1, "", "I"},
	Iload2:          {"iload_2", 1, "", "I"},
	Iload3:          {"iload_3", 1, "", "I"},
	Lload0:          {"lload_0", 1, "", "Jj"},
	Lload1:          {"lload_1", 1, "", "Jj"},
	Lload2:          {"lload_2", 1, "", "Jj"},
	Lload3:          {"lload_3", 1, "", "Jj"},
	Fload0:          {"fload_0", 1, "", "F"},
	Fload1:          {"fload_1", 1, "", "F"},
	Fload2:          {"fload_2", 1, "", "F"},
	Fload3:          {"fload_3", 1, "", "F"},
	Dload0:          {"dload_0", 1, "", "Dd"},
	Dload1:          {"dload_1", 1, "", "Dd"},
	Dload2:          {"dload_2", 1, "", "Dd"},
	Dload3:          {"dload_3", 1, "", "Dd"},
	Aload0:          {"aload_0", 1, "", "A"},
	Aload1:          {"aload_1", 1, "", "A"},
	Aload2:          {"aload_2", 1, "", "A"},
	Aload3:          {"aload_3", 1, "", "A"},
	Iaload:          {"iaload", 1, "AI", "I"},
	Laload:          {"laload", 1, "AI", "Jj"},
	Faload:          {"faload", 1, "AI", "F"},
	Daload:          {"daload", 1, "AI", "Dd"},
	Aaload:          {"aaload", 1, "AI", "A"},
	Baload:          {"baload", 1, "AI", "I"},
	Caload:          {"caload", 1, "AI", "I"},
	Saload:          {"saload", 1, "AI", "I"},
	Istore:          {"istore", 2, "I", ""},
	Lstore:          {"lstore", 2, "Jj", ""},
	Fstore:          {"fstore", 2, "F", ""},
	Dstore:          {"dstore", 2, "Dd", ""},
	Astore:          {"astore", 2, "A", ""},
	Istore0:         {"istore_0", 1, "I", ""},
	Istore1:         {"istore_1", 1, "I", ""},
	Istore2:         {"istore_2", 1, "I", ""},
	Istore3:         {"istore_3", 1, "I", ""},
	Lstore0:         {"lstore_0", 1, "Jj", ""},
	Lstore1:         {"lstore_1", 1, "Jj", ""},
	Lstore2:         {"lstore_2", 1, "Jj", ""},
	Lstore3:         {"lstore_3", 1, "Jj", ""},
	Fstore0:         {"fstore_0", 1, "F", ""},
	Fstore1:         {"fstore_1", 1, "F", ""},
	Fstore2:         {"fstore_2", 1, "F", ""},
	Fstore3:         {"fstore_3", 1, "F", ""},
	Dstore0:         {"dstore_0", 1, "Dd", ""},
	Dstore1:         {"dstore_1", 1, "Dd", ""},
	Dstore2:         {"dstore_2", 1, "Dd", ""},
	Dstore3:         {"dstore_3", 1, "Dd", ""},
	Astore0:         {"astore_0", 1, "A", ""},
	Astore1:         {"astore_1", 1, "A", ""},
	Astore2:         {"astore_2", 1, "A", ""},
	Astore3:         {"astore_3", 1, "A", ""},
	Iastore:         {"iastore", 1, "AII", ""},
	Lastore:         {"lastore", 1, "AIJj", ""},
	Fastore:         {"fastore", 1, "AIF", ""},
	Dastore:         {"dastore", 1, "AIDd", ""},
	Aastore:         {"aastore", 1, "AIA", ""},
	Bastore:         {"bastore", 1, "AII", ""},
	Castore:         {"castore", 1, "AII", ""},
	Sastore:         {"sastore", 1, "AII", ""},
	Pop:             {"pop", 1, "0", ""},
	Pop2:            {"pop2", 1, "01", ""},
	Dup:             {"dup", 1, "0", "00"},
	DupX1:           {"dup_x1", 1, "01", "101"},
	DupX2:           {"dup_x2", 1, "012", "2012"},
	Dup2:            {"dup2", 1, "01", "0101"},
	Dup2X1:          {"dup2_x1", 1, "012", "12012"},
	Dup2X2:          {"dup2_x2", 1, "0123", "230123"},
	Swap:            {"swap", 1, "01", "10"},
	Iadd:            {"iadd", 1, "II", "I"},
	Ladd:            {"ladd", 1, "JjJj", "Jj"},
	Fadd:            {"fadd", 1, "FF", "F"},
	Dadd:            {"dadd", 1, "DdDd", "Dd"},
	Isub:            {"isub", 1, "II", "I"},
	Lsub:            {"lsub", 1, "JjJj", "Jj"},
	Fsub:            {"fsub", 1, "FF", "F"},
	Dsub:            {"dsub", 1, "DdDd", "Dd"},
	Imul:            {"imul", 1, "II", "I"},
	Lmul:            {"lmul", 1, "JjJj", "Jj"},
	Fmul:            {"fmul", 1, "FF", "F"},
	Dmul:            {"dmul", 1, "DdDd", "Dd"},
	Idiv:            {"idiv", 1, "II", "I"},
	Ldiv:            {"ldiv", 1, "JjJj", "Jj"},
	Fdiv:            {"fdiv", 1, "FF", "F"},
	Ddiv:            {"ddiv", 1, "DdDd", "Dd"},
	Irem:            {"irem", 1, "II", "I"},
	Lrem:            {"lrem", 1, "JjJj", "Jj"},
	Frem:            {"frem", 1, "FF", "F"},
	Drem:            {"drem", 1, "DdDd", "Dd"},
	Ineg:            {"ineg", 1, "I", "I"},
	Lneg:            {"lneg", 1, "Jj", "Jj"},
	Fneg:            {"fneg", 1, "F", "F"},
	Dneg:            {"dneg", 1, "Dd", "Dd"},
	Ishl:            {"ishl", 1, "II", "I"},
	Lshl:            {"lshl", 1, "JjI", "Jj"},
	Ishr:            {"ishr", 1, "II", "I"},
	Lshr:            {"lshr", 1, "JjI", "Jj"},
	Iushr:           {"iushr", 1, "II", "I"},
	Lushr:           {"lushr", 1, "JjI", "Jj"},
	Iand:            {"iand", 1, "II", "I"},
	Land:            {"land", 1, "JjJj", "Jj"},
	Ior:             {"ior", 1, "II", "I"},
	Lor:             {"lor", 1, "JjJj", "Jj"},
	Ixor:            {"ixor", 1, "II", "I"},
	Lxor:            {"lxor", 1, "JjJj", "Jj"},
	Iinc:            {"iinc", 3, "", ""},
	I2l:             {"i2l", 1, "I", "Jj"},
	I2f:             {"i2f", 1, "I", "F"},
	I2d:             {"i2d", 1, "I", "Dd"},
	L2i:             {"l2i", 1, "Jj", "I"},
	L2f:             {"l2f", 1, "Jj", "F"},
	L2d:             {"l2d", 1, "Jj", "Dd"},
	F2i:             {"f2i", 1, "F", "I"},
	F2l:             {"f2l", 1, "F", "Jj"},
	F2d:             {"f2d", 1, "F", "Dd"},
	D2i:             {"d2i", 1, "Dd", "I"},
	D2l:             {"d2l", 1, "Dd", "Jj"},
	D2f:             {"d2f", 1, "Dd", "F"},
	I2b:             {"i2b", 1, "I", "I"},
	I2c:             {"i2c", 1, "I", "I"},
	I2s:             {"i2s", 1, "I", "I"},
	Lcmp:            {"lcmp", 1, "JjJj", "I"},
	Fcmpl:           {"fcmpl", 1, "FF", "I"},
	Fcmpg:           {"fcmpg", 1, "FF", "I"},
	Dcmpl:           {"dcmpl", 1, "DdDd", "I"},
	Dcmpg:           {"dcmpg", 1, "DdDd", "I"},
	Ifeq:            {"ifeq", 3, "I", ""},
	Ifne:            {"ifne", 3, "I", ""},
	Iflt:            {"iflt", 3, "I", ""},
	Ifge:            {"ifge", 3, "I", ""},
	Ifgt:            {"ifgt", 3, "I", ""},
	Ifle:            {"ifle", 3, "I", ""},
	IfIcmpeq:        {"if_icmpeq", 3, "II", ""},
	IfIcmpne:        {"if_icmpne", 3, "II", ""},
	IfIcmplt:        {"if_icmplt", 3, "II", ""},
	IfIcmpge:        {"if_icmpge", 3, "II", ""},
	IfIcmpgt:        {"if_icmpgt", 3, "II", ""},
	IfIcmple:        {"if_icmple", 3, "II", ""},
	IfAcmpeq:        {"if_acmpeq", 3, "AA", ""},
	IfAcmpne:        {"if_acmpne", 3, "AA", ""},
	Goto:            {"goto", 3, "", ""},
	Jsr:             {"jsr", 3, "", "*"},
	Ret:             {"ret", 2, "", ""},
	Tableswitch:     {"tableswitch", 0, "I", ""},
	Lookupswitch:    {"lookupswitch", 0, "I", ""},
	Ireturn:         {"ireturn", 1, "I", ""},
	Lreturn:         {"lreturn", 1, "Jj", ""},
	Freturn:         {"freturn", 1, "F", ""},
	Dreturn:         {"dreturn", 1, "Dd", ""},
	Areturn:         {"areturn", 1, "A", ""},
	Return:          {"return", 1, "", ""},
	Getstatic:       {"getstatic", 3, "", ""},
	Putstatic:       {"putstatic", 3, "", ""},
	Getfield:        {"getfield", 3, "", ""},
	Putfield:        {"putfield", 3, "", ""},
	Invokevirtual:   {"invokevirtual", 3, "", ""},
	Invokespecial:   {"invokespecial", 3, "", ""},
	Invokestatic:    {"invokestatic", 3, "", ""},
	Invokeinterface: {"invokeinterface", 5, "", ""},
	Invokedynamic:   {"invokedynamic", 5, "", ""},
	New:             {"new", 3, "", "A"},
	Newarray:        {"newarray", 2, "I", "A"},
	Anewarray:       {"anewarray", 3, "I", "A"},
	Arraylength:     {"arraylength", 1, "A", "I"},
	Athrow:          {"athrow", 1, "A", ""},
	Checkcast:       {"checkcast", 3, "A", "A"},
	Instanceof:      {"instanceof", 3, "A", "I"},
	Monitorenter:    {"monitorenter", 1, "A", ""},
	Monitorexit:     {"monitorexit", 1, "A", ""},
	Wide:            {"wide", 0, "", ""},
	Multianewarray:  {"multianewarray", 4, "", ""},
	Ifnull:          {"ifnull", 3, "A", ""},
	Ifnonnull:       {"ifnonnull", 3, "A", ""},
	GotoW:           {"goto_w", 5, "", ""},
	JsrW:            {"jsr_w", 5, "", "*"},
}
