package intrinsic

import (
	"govm/runtime/code"
	"govm/runtime/meta"
)

// ID names what a method does. Rows that do the same share one.
type ID uint8

// The IDs.
const (
	// None is the ID of an ordinary method, and of one that has only Traits.
	None ID = iota

	// Objects and classes.
	GetClass
	IdentityHash
	Clone
	ArrayCopy
	IsInstance
	Cast
	IsAssignableFrom
	IsInterface
	IsArray
	IsPrimitive
	IsHidden
	Superclass
	Modifiers
	NewArray
	ArrayLength
	RefersTo
	ReachabilityFence
	ValueOf

	// Reflection and method handles.
	CallerClass
	AccessFlags
	ExecutePrivileged
	InvokeBasic
	LinkToStatic
	LinkToSpecial
	LinkToVirtual
	IsCompileConstant
	ProfileBoolean

	// Threads.
	CurrentThread
	CurrentCarrier
	SetCurrentThread
	ScopedValues
	SetScopedValues
	SpinWait
	Nothing
	TellAgents
	Pin
	Unpin

	// Unsafe.
	AllocateInstance
	FullFence
	PartialFence
	CompareAndSet
	CompareAndExchange
	GetAndAdd
	UnsafeGet
	UnsafePut

	// Arithmetic.
	Min
	Max
	Abs
	MultiplyHigh
	MultiplyExact
	FMAFloat
	FMADouble
	Sqrt
	Pow
	Floor
	Ceil
	Rint
	Round
	Sin
	Cos
	Tan
	Exp
	Log
	Log10
	BitCount
	LeadingZeros
	TrailingZeros
	ReverseBytes
	RotateLeft
	RotateRight
	SameBits
	MultiplyToLen
	SquareToLen
	OddModPow
	DivideMagnitude

	// Arrays.
	Fill8
	Fill16
	Fill32
	Fill64
	FillRange8
	FillRange16
	FillRange32
	FillRange64
	HashBytes
	HashChars
	HashInts
	Mismatch
	SortInts
	SortLongs
	SortFloats
	SortDoubles

	// Strings.
	Latin1Equals
	Latin1Hash
	Latin1Compare
	MixedCompare
	Latin1IndexOfChar
	Latin1IndexOf
	Latin1LastIndexOf
	InflateToChars
	InflateToBytes
	UTF16Char
	UTF16Hash
	UTF16Compare
	UTF16IndexOfChar
	UTF16IndexOf
	UTF16IndexOfLatin1
	Compress
	GetChars
	PutChars
	ToBytes
	HasNegatives
	CountPositives
	EncodeLatin1
	EncodeASCII
	DecodeASCII
	Base64Encode
	Base64Decode

	// Ciphers, digests and checksums.
	EncryptBlock
	DecryptBlock
	EncryptBlocks
	DecryptBlocks
	CryptWithCounter
	EncryptChained
	DecryptChained
	GHASH
	ChaCha20
	Poly1305
	MD5
	SHA1
	SHA256
	SHA512
	SHA3
	DigestBlocks
	CRC32Byte
	CRC32CArray
	CRC32CMemory

	// The Vector API.
	VectorOperation

	// Count is one more than the last ID.
	Count
)

const (
	// long is the count of elements from which a Go body saves more than the call to it from compiled code costs.
	long = 16
	// half is where the stubs that change the size of chars begin.
	half = 8
	// longFill is higher, since the compiler vectorises the loop.
	longFill = 256

	linker     = meta.Hidden | meta.Plumbing
	object     = "Ljava/lang/Object;"
	mutableBig = "Ljava/math/MutableBigInteger;"
)

// table must stay free of calls, so that the linker lays it out and start-up does nothing for it.
var table = [...]classRows{
	// Objects and classes.
	{"java/lang/Object", []Row{
		{ID: GetClass, Method: "getClass()Ljava/lang/Class;", Has: Builder, Op: code.GetClass},
		{ID: IdentityHash, Method: "hashCode()I", Has: Stub, Op: code.IdentityHash},
		{ID: Clone, Method: "clone()Ljava/lang/Object;", Has: Builder | Stub},
	}},
	{"java/lang/System", []Row{
		{ID: IdentityHash, Method: "identityHashCode(Ljava/lang/Object;)I", Has: Stub, Op: code.IdentityHash},
		{ID: ArrayCopy, Method: "arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V", Has: Builder | Stub},
	}},
	{"java/lang/Class", []Row{
		{ID: IsInstance, Method: "isInstance(Ljava/lang/Object;)Z", Has: Builder | Stub},
		{ID: Cast, Method: "cast(Ljava/lang/Object;)Ljava/lang/Object;", Has: Builder},
		{ID: IsAssignableFrom, Method: "isAssignableFrom(Ljava/lang/Class;)Z", Has: Stub},
		{ID: IsInterface, Method: "isInterface()Z", Has: Builder},
		{ID: IsArray, Method: "isArray()Z", Has: Builder},
		{ID: IsPrimitive, Method: "isPrimitive()Z", Has: Builder},
		{ID: IsHidden, Method: "isHidden()Z", Has: Builder},
		{ID: Superclass, Method: "getSuperclass()Ljava/lang/Class;", Has: Builder},
		{ID: Modifiers, Method: "getModifiers()I", Has: Stub},
	}},
	{"java/lang/reflect/Array", []Row{
		{ID: NewArray, Method: "newArray(Ljava/lang/Class;I)Ljava/lang/Object;", Has: Builder | Stub},
		{ID: ArrayLength, Method: "getLength(Ljava/lang/Object;)I", Has: Builder},
	}},
	{"java/lang/ref/Reference", []Row{
		{ID: RefersTo, Method: "refersTo0(Ljava/lang/Object;)Z", Has: Builder},
		{ID: ReachabilityFence, Method: "reachabilityFence(Ljava/lang/Object;)V", Has: Builder},
	}},

	// Reflection and method handles.
	{"jdk/internal/reflect/Reflection", []Row{
		{ID: CallerClass, Method: "getCallerClass()Ljava/lang/Class;", Has: Builder},
		{ID: AccessFlags, Method: "getClassAccessFlags(Ljava/lang/Class;)I", Has: Stub},
	}},
	{"java/lang/reflect/Method", []Row{
		{Method: "invoke(" + object + "[" + object + ")" + object, Traits: meta.Plumbing},
		{Method: "invoke(" + object + "[" + object + "Ljava/lang/Class;)" + object, Since: 21, Traits: meta.Plumbing},
	}},
	{"java/security/AccessController", []Row{
		{
			ID: ExecutePrivileged, Method: "executePrivileged(Ljava/security/PrivilegedAction;" +
				"Ljava/security/AccessControlContext;Ljava/lang/Class;)" + object, Until: 21, Has: PlainFrame,
		},
		{
			ID: ExecutePrivileged, Method: "executePrivileged(Ljava/security/PrivilegedExceptionAction;" +
				"Ljava/security/AccessControlContext;Ljava/lang/Class;)" + object, Until: 21, Has: PlainFrame,
		},
	}},
	{"java/lang/invoke/MethodHandle", []Row{
		{ID: InvokeBasic, Method: "invokeBasic", Has: Builder, Op: code.InvokeBasic, Traits: linker},
		{ID: LinkToStatic, Method: "linkToStatic", Has: Builder, Op: code.LinkToDirect, Traits: linker},
		{ID: LinkToSpecial, Method: "linkToSpecial", Has: Builder, Op: code.LinkToDirect, Traits: linker},
		{ID: LinkToVirtual, Method: "linkToVirtual", Has: Builder, Op: code.LinkToVirtual, Traits: linker},
		{ID: LinkToVirtual, Method: "linkToInterface", Has: Builder, Op: code.LinkToVirtual, Traits: linker},
		{Method: "linkToNative", Traits: linker},
	}},
	{"java/lang/invoke/MethodHandleImpl", []Row{
		{ID: IsCompileConstant, Method: "isCompileConstant(Ljava/lang/Object;)Z", Has: Builder},
		{ID: ProfileBoolean, Method: "profileBoolean(Z[I)Z", Has: Builder},
	}},

	// Threads.
	{"java/lang/Thread", []Row{
		{ID: CurrentThread, Method: "currentThread()Ljava/lang/Thread;", Has: Builder | Stub, Op: code.CurrentThread},
		{ID: CurrentCarrier, Method: "currentCarrierThread()Ljava/lang/Thread;", Since: 21, Has: Stub},
		{ID: SetCurrentThread, Method: "setCurrentThread(Ljava/lang/Thread;)V", Since: 21, Has: Stub},
		{ID: ScopedValues, Method: "scopedValueCache()[Ljava/lang/Object;", Since: 21, Has: Stub},
		{ID: SetScopedValues, Method: "setScopedValueCache([Ljava/lang/Object;)V", Since: 21, Has: Stub},
		{ID: SpinWait, Method: "onSpinWait()V", Has: Builder},
		{ID: Nothing, Method: "ensureMaterializedForStackWalk(Ljava/lang/Object;)V", Since: 21, Has: Builder},
	}},
	{"java/lang/VirtualThread", []Row{
		{ID: TellAgents, Method: "notifyJvmtiStart()V", Since: 21, Has: Builder},
		{ID: TellAgents, Method: "notifyJvmtiEnd()V", Since: 21, Has: Builder},
		{ID: TellAgents, Method: "notifyJvmtiMount(Z)V", Since: 21, Has: Builder},
		{ID: TellAgents, Method: "notifyJvmtiUnmount(Z)V", Since: 21, Has: Builder},
		{ID: TellAgents, Method: "notifyJvmtiHideFrames(Z)V", Since: 21, Until: 21, Has: Builder},
		{ID: TellAgents, Method: "notifyJvmtiDisableSuspend(Z)V", Since: 25, Has: Builder},
	}},
	{"jdk/internal/vm/Continuation", []Row{
		{ID: Pin, Method: "pin()V", Since: 21, Has: Stub},
		{ID: Unpin, Method: "unpin()V", Since: 21, Has: Stub},
		{Method: "enterSpecial(Ljdk/internal/vm/Continuation;ZZ)V", Since: 21, Traits: meta.Hidden},
		{Method: "doYield()I", Since: 21, Traits: meta.Hidden},
	}},

	// Unsafe.
	{"jdk/internal/misc/Unsafe", []Row{
		{ID: AllocateInstance, Method: "allocateInstance(Ljava/lang/Class;)Ljava/lang/Object;", Has: Builder},
		{ID: FullFence, Method: "fullFence()V", Has: Builder, Op: code.FullFence},
		{ID: PartialFence, Method: "loadFence()V", Has: Builder, Op: code.FullFence},
		{ID: PartialFence, Method: "storeFence()V", Has: Builder, Op: code.FullFence},
		{ID: PartialFence, Method: "storeStoreFence()V", Has: Builder},
		{ID: CompareAndSet, Method: "compareAndSetInt(Ljava/lang/Object;JII)Z", Has: Builder, Op: code.UnsafeSwap32},
		{ID: CompareAndSet, Method: "compareAndSetLong(Ljava/lang/Object;JJJ)Z", Has: Builder, Op: code.UnsafeSwap64},
		{
			ID: CompareAndSet, Method: "compareAndSetReference(" + object + "J" + object + object + ")Z", Has: Builder,
			Op: code.UnsafeSwapRef,
		},
		{ID: CompareAndExchange, Method: "compareAndExchangeInt(Ljava/lang/Object;JII)I", Has: Builder},
		{ID: CompareAndExchange, Method: "compareAndExchangeLong(Ljava/lang/Object;JJJ)J", Has: Builder},
		{
			ID: CompareAndExchange, Has: Builder,
			Method: "compareAndExchangeReference(" + object + "J" + object + object + ")" + object,
		},
		{ID: GetAndAdd, Method: "getAndAddInt(Ljava/lang/Object;JI)I", Has: Builder},
		{ID: GetAndAdd, Method: "getAndAddLong(Ljava/lang/Object;JJ)J", Has: Builder},

		{ID: UnsafeGet, Method: "getBoolean(Ljava/lang/Object;J)Z", Has: Builder},
		{ID: UnsafeGet, Method: "getBooleanVolatile(Ljava/lang/Object;J)Z", Has: Builder, Volatile: true},
		{ID: UnsafeGet, Method: "getBooleanOpaque(Ljava/lang/Object;J)Z", Has: Builder},
		{ID: UnsafePut, Method: "putBoolean(Ljava/lang/Object;JZ)V", Has: Builder},
		{ID: UnsafePut, Method: "putBooleanVolatile(Ljava/lang/Object;JZ)V", Has: Builder, Volatile: true},
		{ID: UnsafePut, Method: "putBooleanRelease(Ljava/lang/Object;JZ)V", Has: Builder},
		{ID: UnsafePut, Method: "putBooleanOpaque(Ljava/lang/Object;JZ)V", Has: Builder},

		{ID: UnsafeGet, Method: "getByte(Ljava/lang/Object;J)B", Has: Builder, Op: code.UnsafeGet8},
		{
			ID: UnsafeGet, Method: "getByteVolatile(Ljava/lang/Object;J)B", Has: Builder, Op: code.UnsafeGet8,
			Volatile: true,
		},
		{ID: UnsafeGet, Method: "getByteOpaque(Ljava/lang/Object;J)B", Has: Builder},
		{ID: UnsafePut, Method: "putByte(Ljava/lang/Object;JB)V", Has: Builder, Op: code.UnsafePut8},
		{
			ID: UnsafePut, Method: "putByteVolatile(Ljava/lang/Object;JB)V", Has: Builder, Op: code.UnsafePut8,
			Volatile: true,
		},
		{ID: UnsafePut, Method: "putByteRelease(Ljava/lang/Object;JB)V", Has: Builder},
		{ID: UnsafePut, Method: "putByteOpaque(Ljava/lang/Object;JB)V", Has: Builder},

		{ID: UnsafeGet, Method: "getShort(Ljava/lang/Object;J)S", Has: Builder},
		{ID: UnsafeGet, Method: "getShortVolatile(Ljava/lang/Object;J)S", Has: Builder, Volatile: true},
		{ID: UnsafeGet, Method: "getShortOpaque(Ljava/lang/Object;J)S", Has: Builder},
		{ID: UnsafeGet, Method: "getShortUnaligned(Ljava/lang/Object;J)S", Has: Builder},
		{ID: UnsafePut, Method: "putShort(Ljava/lang/Object;JS)V", Has: Builder},
		{ID: UnsafePut, Method: "putShortVolatile(Ljava/lang/Object;JS)V", Has: Builder, Volatile: true},
		{ID: UnsafePut, Method: "putShortRelease(Ljava/lang/Object;JS)V", Has: Builder},
		{ID: UnsafePut, Method: "putShortOpaque(Ljava/lang/Object;JS)V", Has: Builder},
		{ID: UnsafePut, Method: "putShortUnaligned(Ljava/lang/Object;JS)V", Has: Builder},

		{ID: UnsafeGet, Method: "getChar(Ljava/lang/Object;J)C", Has: Builder},
		{ID: UnsafeGet, Method: "getCharVolatile(Ljava/lang/Object;J)C", Has: Builder, Volatile: true},
		{ID: UnsafeGet, Method: "getCharOpaque(Ljava/lang/Object;J)C", Has: Builder},
		{ID: UnsafeGet, Method: "getCharUnaligned(Ljava/lang/Object;J)C", Has: Builder},
		{ID: UnsafePut, Method: "putChar(Ljava/lang/Object;JC)V", Has: Builder},
		{ID: UnsafePut, Method: "putCharVolatile(Ljava/lang/Object;JC)V", Has: Builder, Volatile: true},
		{ID: UnsafePut, Method: "putCharRelease(Ljava/lang/Object;JC)V", Has: Builder},
		{ID: UnsafePut, Method: "putCharOpaque(Ljava/lang/Object;JC)V", Has: Builder},
		{ID: UnsafePut, Method: "putCharUnaligned(Ljava/lang/Object;JC)V", Has: Builder},

		{ID: UnsafeGet, Method: "getInt(Ljava/lang/Object;J)I", Has: Builder, Op: code.UnsafeGet32},
		{
			ID: UnsafeGet, Method: "getIntVolatile(Ljava/lang/Object;J)I", Has: Builder, Op: code.UnsafeGet32,
			Volatile: true,
		},
		{ID: UnsafeGet, Method: "getIntOpaque(Ljava/lang/Object;J)I", Has: Builder},
		{ID: UnsafeGet, Method: "getIntUnaligned(Ljava/lang/Object;J)I", Has: Builder},
		{ID: UnsafePut, Method: "putInt(Ljava/lang/Object;JI)V", Has: Builder, Op: code.UnsafePut32},
		{
			ID: UnsafePut, Method: "putIntVolatile(Ljava/lang/Object;JI)V", Has: Builder, Op: code.UnsafePut32,
			Volatile: true,
		},
		{ID: UnsafePut, Method: "putIntRelease(Ljava/lang/Object;JI)V", Has: Builder},
		{ID: UnsafePut, Method: "putIntOpaque(Ljava/lang/Object;JI)V", Has: Builder},
		{ID: UnsafePut, Method: "putIntUnaligned(Ljava/lang/Object;JI)V", Has: Builder},

		{ID: UnsafeGet, Method: "getFloat(Ljava/lang/Object;J)F", Has: Builder, Op: code.UnsafeGet32},
		{
			ID: UnsafeGet, Method: "getFloatVolatile(Ljava/lang/Object;J)F", Has: Builder, Op: code.UnsafeGet32,
			Volatile: true,
		},
		{ID: UnsafeGet, Method: "getFloatOpaque(Ljava/lang/Object;J)F", Has: Builder},
		{ID: UnsafePut, Method: "putFloat(Ljava/lang/Object;JF)V", Has: Builder, Op: code.UnsafePut32},
		{
			ID: UnsafePut, Method: "putFloatVolatile(Ljava/lang/Object;JF)V", Has: Builder, Op: code.UnsafePut32,
			Volatile: true,
		},
		{ID: UnsafePut, Method: "putFloatRelease(Ljava/lang/Object;JF)V", Has: Builder},
		{ID: UnsafePut, Method: "putFloatOpaque(Ljava/lang/Object;JF)V", Has: Builder},

		{ID: UnsafeGet, Method: "getLong(Ljava/lang/Object;J)J", Has: Builder, Op: code.UnsafeGet64},
		{
			ID: UnsafeGet, Method: "getLongVolatile(Ljava/lang/Object;J)J", Has: Builder, Op: code.UnsafeGet64,
			Volatile: true,
		},
		{ID: UnsafeGet, Method: "getLongOpaque(Ljava/lang/Object;J)J", Has: Builder},
		{ID: UnsafeGet, Method: "getLongUnaligned(Ljava/lang/Object;J)J", Has: Builder},
		{ID: UnsafePut, Method: "putLong(Ljava/lang/Object;JJ)V", Has: Builder, Op: code.UnsafePut64},
		{
			ID: UnsafePut, Method: "putLongVolatile(Ljava/lang/Object;JJ)V", Has: Builder, Op: code.UnsafePut64,
			Volatile: true,
		},
		{ID: UnsafePut, Method: "putLongRelease(Ljava/lang/Object;JJ)V", Has: Builder},
		{ID: UnsafePut, Method: "putLongOpaque(Ljava/lang/Object;JJ)V", Has: Builder},
		{ID: UnsafePut, Method: "putLongUnaligned(Ljava/lang/Object;JJ)V", Has: Builder},

		{ID: UnsafeGet, Method: "getDouble(Ljava/lang/Object;J)D", Has: Builder, Op: code.UnsafeGet64},
		{
			ID: UnsafeGet, Method: "getDoubleVolatile(Ljava/lang/Object;J)D", Has: Builder, Op: code.UnsafeGet64,
			Volatile: true,
		},
		{ID: UnsafeGet, Method: "getDoubleOpaque(Ljava/lang/Object;J)D", Has: Builder},
		{ID: UnsafePut, Method: "putDouble(Ljava/lang/Object;JD)V", Has: Builder, Op: code.UnsafePut64},
		{
			ID: UnsafePut, Method: "putDoubleVolatile(Ljava/lang/Object;JD)V", Has: Builder, Op: code.UnsafePut64,
			Volatile: true,
		},
		{ID: UnsafePut, Method: "putDoubleRelease(Ljava/lang/Object;JD)V", Has: Builder},
		{ID: UnsafePut, Method: "putDoubleOpaque(Ljava/lang/Object;JD)V", Has: Builder},

		{
			ID: UnsafeGet, Method: "getReference(Ljava/lang/Object;J)Ljava/lang/Object;", Has: Builder,
			Op: code.UnsafeGetRef,
		},
		{
			ID: UnsafeGet, Method: "getReferenceVolatile(Ljava/lang/Object;J)Ljava/lang/Object;", Has: Builder,
			Op: code.UnsafeGetRef, Volatile: true,
		},
		{ID: UnsafeGet, Method: "getReferenceOpaque(Ljava/lang/Object;J)Ljava/lang/Object;", Has: Builder},
		{
			ID: UnsafePut, Method: "putReference(Ljava/lang/Object;JLjava/lang/Object;)V", Has: Builder,
			Op: code.UnsafePutRef,
		},
		{
			ID: UnsafePut, Method: "putReferenceVolatile(Ljava/lang/Object;JLjava/lang/Object;)V", Has: Builder,
			Op: code.UnsafePutRef, Volatile: true,
		},
		{ID: UnsafePut, Method: "putReferenceRelease(Ljava/lang/Object;JLjava/lang/Object;)V", Has: Builder},
		{ID: UnsafePut, Method: "putReferenceOpaque(Ljava/lang/Object;JLjava/lang/Object;)V", Has: Builder},

		{
			ID: UnsafeGet, Method: "getObjectVolatile(Ljava/lang/Object;J)Ljava/lang/Object;", Until: 21, Has: Builder,
			Volatile: true,
		},
		{ID: UnsafeGet, Method: "getObjectOpaque(Ljava/lang/Object;J)Ljava/lang/Object;", Until: 21, Has: Builder},
		{
			ID: UnsafePut, Method: "putObjectVolatile(Ljava/lang/Object;JLjava/lang/Object;)V", Until: 21,
			Has: Builder, Volatile: true,
		},
		{ID: UnsafePut, Method: "putObjectRelease(Ljava/lang/Object;JLjava/lang/Object;)V", Until: 21, Has: Builder},
		{ID: UnsafePut, Method: "putObjectOpaque(Ljava/lang/Object;JLjava/lang/Object;)V", Until: 21, Has: Builder},
	}},

	// Arithmetic.
	{"java/lang/Math", []Row{
		{ID: Min, Method: "min(II)I", Has: Builder},
		{ID: Min, Method: "min(JJ)J", Has: Builder},
		{ID: Max, Method: "max(II)I", Has: Builder},
		{ID: Max, Method: "max(JJ)J", Has: Builder},
		{ID: Min, Method: "min(FF)F", Has: Builder},
		{ID: Min, Method: "min(DD)D", Has: Builder},
		{ID: Max, Method: "max(FF)F", Has: Builder},
		{ID: Max, Method: "max(DD)D", Has: Builder},
		{ID: Abs, Method: "abs(I)I", Has: Builder},
		{ID: Abs, Method: "abs(J)J", Has: Builder},
		{ID: Abs, Method: "abs(F)F", Has: Builder},
		{ID: Abs, Method: "abs(D)D", Has: Builder},
		{ID: MultiplyHigh, Method: "multiplyHigh(JJ)J", Has: Builder},
		{ID: MultiplyExact, Method: "multiplyExact(JJ)J", Has: Builder},
		{ID: Round, Method: "round(F)I", Has: Builder},
		{ID: Round, Method: "round(D)J", Has: Builder},
		{ID: FMAFloat, Method: "fma(FFF)F", Has: Body | Builder},
		{ID: FMADouble, Method: "fma(DDD)D", Has: Body | Builder},
		{ID: Sqrt, Method: "sqrt(D)D", Has: Body | Builder, Op: code.Sqrt},
		{ID: Pow, Method: "pow(DD)D", Has: Body | Builder},
		{ID: Floor, Method: "floor(D)D", Has: Body | Builder},
		{ID: Ceil, Method: "ceil(D)D", Has: Body | Builder},
		{ID: Rint, Method: "rint(D)D", Has: Body | Builder},
		{ID: Sin, Method: "sin(D)D", Has: Body | Builder},
		{ID: Cos, Method: "cos(D)D", Has: Body | Builder},
		{ID: Tan, Method: "tan(D)D", Has: Body | Builder},
		{ID: Exp, Method: "exp(D)D", Has: Body | Builder},
		{ID: Log, Method: "log(D)D", Has: Body | Builder},
		{ID: Log10, Method: "log10(D)D", Has: Body | Builder},
	}},
	{"java/lang/StrictMath", []Row{
		{ID: Min, Method: "min(II)I", Has: Builder},
		{ID: Min, Method: "min(JJ)J", Has: Builder},
		{ID: Max, Method: "max(II)I", Has: Builder},
		{ID: Max, Method: "max(JJ)J", Has: Builder},
		{ID: Min, Method: "min(FF)F", Has: Builder},
		{ID: Min, Method: "min(DD)D", Has: Builder},
		{ID: Max, Method: "max(FF)F", Has: Builder},
		{ID: Max, Method: "max(DD)D", Has: Builder},
		{ID: Abs, Method: "abs(I)I", Has: Builder},
		{ID: Abs, Method: "abs(J)J", Has: Builder},
		{ID: Abs, Method: "abs(F)F", Has: Builder},
		{ID: Abs, Method: "abs(D)D", Has: Builder},
		{ID: MultiplyHigh, Method: "multiplyHigh(JJ)J", Has: Builder},
		{ID: FMAFloat, Method: "fma(FFF)F", Has: Builder},
		{ID: FMADouble, Method: "fma(DDD)D", Has: Builder},
		{ID: Sqrt, Method: "sqrt(D)D", Has: Builder},
		{ID: Pow, Method: "pow(DD)D", Has: Builder},
		{ID: Floor, Method: "floor(D)D", Has: Builder},
		{ID: Ceil, Method: "ceil(D)D", Has: Builder},
		{ID: Rint, Method: "rint(D)D", Has: Builder},
	}},
	{"java/lang/Short", []Row{
		{ID: ValueOf, Method: "valueOf(S)Ljava/lang/Short;", Has: Builder},
		{ID: ReverseBytes, Method: "reverseBytes(S)S", Has: Builder},
	}},
	{"java/lang/Character", []Row{
		{ID: ValueOf, Method: "valueOf(C)Ljava/lang/Character;", Has: Builder},
		{ID: ReverseBytes, Method: "reverseBytes(C)C", Has: Builder},
	}},
	{"java/lang/Integer", []Row{
		{ID: ValueOf, Method: "valueOf(I)Ljava/lang/Integer;", Has: Builder},
		{ID: BitCount, Method: "bitCount(I)I", Has: Builder},
		{ID: LeadingZeros, Method: "numberOfLeadingZeros(I)I", Has: Builder},
		{ID: TrailingZeros, Method: "numberOfTrailingZeros(I)I", Has: Builder},
		{ID: ReverseBytes, Method: "reverseBytes(I)I", Has: Builder},
		{ID: RotateLeft, Method: "rotateLeft(II)I", Has: Builder},
		{ID: RotateRight, Method: "rotateRight(II)I", Has: Builder},
	}},
	{"java/lang/Long", []Row{
		{ID: ValueOf, Method: "valueOf(J)Ljava/lang/Long;", Has: Builder},
		{ID: BitCount, Method: "bitCount(J)I", Has: Builder},
		{ID: LeadingZeros, Method: "numberOfLeadingZeros(J)I", Has: Builder},
		{ID: TrailingZeros, Method: "numberOfTrailingZeros(J)I", Has: Builder},
		{ID: ReverseBytes, Method: "reverseBytes(J)J", Has: Builder},
		{ID: RotateLeft, Method: "rotateLeft(JI)J", Has: Builder},
		{ID: RotateRight, Method: "rotateRight(JI)J", Has: Builder},
	}},
	{"java/lang/Float", []Row{
		{ID: SameBits, Method: "floatToRawIntBits(F)I", Has: Builder, Op: code.ReturnArgument},
		{ID: SameBits, Method: "intBitsToFloat(I)F", Has: Builder, Op: code.ReturnArgument},
	}},
	{"java/lang/Double", []Row{
		{ID: SameBits, Method: "doubleToRawLongBits(D)J", Has: Builder, Op: code.ReturnArgument},
		{ID: SameBits, Method: "longBitsToDouble(J)D", Has: Builder, Op: code.ReturnArgument},
	}},
	{"java/math/BigInteger", []Row{
		{ID: MultiplyToLen, Method: "implMultiplyToLen([II[II[I)[I", Has: Body},
		{ID: SquareToLen, Method: "implSquareToLen([II[II)[I", Has: Body},
		{
			ID: OddModPow, Method: "oddModPow(Ljava/math/BigInteger;Ljava/math/BigInteger;)Ljava/math/BigInteger;",
			Has: Body,
		},
	}},
	{"java/math/MutableBigInteger", []Row{
		{ID: DivideMagnitude, Method: "divideMagnitude(" + mutableBig + mutableBig + "Z)" + mutableBig, Has: Body},
	}},

	// Arrays.
	{"java/util/DualPivotQuicksort", []Row{
		{ID: SortInts, Method: "sort([IIII)V", Has: Body},
		{ID: SortLongs, Method: "sort([JIII)V", Has: Body},
		{ID: SortFloats, Method: "sort([FIII)V", Has: Body},
		{ID: SortDoubles, Method: "sort([DIII)V", Has: Body},
	}},
	{"java/util/Arrays", []Row{
		{ID: Fill8, Method: "fill([ZZ)V", Has: Body, Short: Short{IsArray: true, Below: longFill}},
		{ID: Fill8, Method: "fill([BB)V", Has: Body, Short: Short{IsArray: true, Below: longFill}},
		{ID: Fill16, Method: "fill([CC)V", Has: Body, Short: Short{IsArray: true, Below: longFill}},
		{ID: Fill16, Method: "fill([SS)V", Has: Body, Short: Short{IsArray: true, Below: longFill}},
		{ID: Fill32, Method: "fill([II)V", Has: Body, Short: Short{IsArray: true, Below: longFill}},
		{ID: Fill32, Method: "fill([FF)V", Has: Body, Short: Short{IsArray: true, Below: longFill}},
		{ID: Fill64, Method: "fill([JJ)V", Has: Body, Short: Short{IsArray: true, Below: longFill}},
		{ID: Fill64, Method: "fill([DD)V", Has: Body, Short: Short{IsArray: true, Below: longFill}},
		{ID: FillRange8, Method: "fill([ZIIZ)V", Has: Body, Short: Short{From: 1, Size: 2, Below: longFill}},
		{ID: FillRange8, Method: "fill([BIIB)V", Has: Body, Short: Short{From: 1, Size: 2, Below: longFill}},
		{ID: FillRange16, Method: "fill([CIIC)V", Has: Body, Short: Short{From: 1, Size: 2, Below: longFill}},
		{ID: FillRange16, Method: "fill([SIIS)V", Has: Body, Short: Short{From: 1, Size: 2, Below: longFill}},
		{ID: FillRange32, Method: "fill([IIII)V", Has: Body, Short: Short{From: 1, Size: 2, Below: longFill}},
		{ID: FillRange32, Method: "fill([FIIF)V", Has: Body, Short: Short{From: 1, Size: 2, Below: longFill}},
		{ID: FillRange64, Method: "fill([JIIJ)V", Has: Body, Short: Short{From: 1, Size: 2, Below: longFill}},
		{ID: FillRange64, Method: "fill([DIID)V", Has: Body, Short: Short{From: 1, Size: 2, Below: longFill}},
		{ID: HashBytes, Method: "hashCode([B)I", Has: Body, Short: Short{IsArray: true, Below: long}},
		{ID: HashChars, Method: "hashCode([C)I", Has: Body, Short: Short{IsArray: true, Below: long}},
		{ID: HashInts, Method: "hashCode([I)I", Has: Body, Short: Short{IsArray: true, Below: long}},
	}},
	{"jdk/internal/util/ArraysSupport", []Row{
		{
			ID: Mismatch, Method: "vectorizedMismatch(" + object + "J" + object + "JII)I", Has: Body | Stub,
			Short: Short{Size: 4, Below: long},
		},
	}},

	// Strings.
	{"java/lang/StringLatin1", []Row{
		{ID: Latin1Equals, Method: "equals([B[B)Z", Has: Body | Builder | Stub},
		{ID: Latin1Hash, Method: "hashCode([B)I", Has: Body | Stub},
		{ID: Latin1Compare, Method: "compareTo([B[BII)I", Has: Body | Stub},
		{ID: MixedCompare, Method: "compareToUTF16Values([B[BII)I", Has: Body, Short: Short{Size: 2, Below: long}},
		{ID: Latin1IndexOfChar, Method: "indexOfChar([BIII)I", Has: Body | Stub},
		{ID: Latin1IndexOf, Method: "indexOf([BI[BII)I", Has: Body, Short: Short{From: 4, Size: 1, Below: long}},
		{ID: Latin1LastIndexOf, Method: "lastIndexOf([BII)I", Has: Body, Short: Short{IsArray: true, Below: long}},
		{ID: InflateToChars, Method: "inflate([BI[CII)V", Has: Body | Stub, Short: Short{Size: 4, Below: half}},
		{ID: InflateToBytes, Method: "inflate([BI[BII)V", Has: Body | Stub, Short: Short{Size: 4, Below: half}},
	}},
	{"java/lang/StringUTF16", []Row{
		{ID: UTF16Char, Method: "getChar([BI)C", Has: Builder},
		{ID: UTF16Char, Method: "putChar([BII)V", Has: Builder},
		{ID: UTF16Hash, Method: "hashCode([B)I", Has: Body, Short: Short{IsArray: true, Below: long}},
		{ID: UTF16Compare, Method: "compareValues([B[BII)I", Has: Body, Short: Short{Size: 2, Below: long}},
		{ID: UTF16IndexOfChar, Method: "indexOfChar([BIII)I", Has: Body, Short: Short{From: 2, Size: 3, Below: long}},
		{ID: UTF16IndexOf, Method: "indexOfUnsafe([BI[BII)I", Has: Body, Short: Short{From: 4, Size: 1, Below: long}},
		{
			ID: UTF16IndexOfLatin1, Method: "indexOfLatin1Unsafe([BI[BII)I", Has: Body,
			Short: Short{From: 4, Size: 1, Below: long},
		},
		{ID: Compress, Method: "compress([CI[BII)I", Has: Body | Stub, Short: Short{Size: 4, Below: half}},
		{ID: Compress, Method: "compress([BI[BII)I", Has: Body, Short: Short{Size: 4, Below: long}},
		{ID: GetChars, Method: "getChars([BII[CI)V", Has: Body | Stub},
		{ID: PutChars, Method: "putChars([BI[CII)V", Has: Body, Short: Short{From: 3, Size: 4, Below: long}},
		{ID: ToBytes, Method: "toBytes([CII)[B", Has: Body},
	}},
	{"java/lang/String", []Row{
		{ID: DecodeASCII, Method: "decodeASCII([BI[CII)I", Has: Body},
	}},
	{"java/util/Base64$Encoder", []Row{{ID: Base64Encode, Method: "encodeBlock([BII[BIZ)V", Has: Body}}},
	{"java/util/Base64$Decoder", []Row{{ID: Base64Decode, Method: "decodeBlock([BII[BIZZ)I", Has: Body}}},
	{"java/lang/StringCoding", []Row{
		{ID: HasNegatives, Method: "hasNegatives([BII)Z", Has: Body | Stub},
		{ID: CountPositives, Method: "countPositives([BII)I", Since: 21, Has: Body | Stub},
		{ID: EncodeLatin1, Method: "implEncodeISOArray([BI[BII)I", Has: Body, Short: Short{Size: 4, Below: long}},
		{ID: EncodeASCII, Method: "implEncodeAsciiArray([CI[BII)I", Has: Body, Short: Short{Size: 4, Below: long}},
	}},
	{"sun/nio/cs/ISO_8859_1$Encoder", []Row{
		{ID: EncodeLatin1, Method: "implEncodeISOArray([CI[BII)I", Has: Body, Short: Short{Size: 4, Below: long}},
	}},

	// The Vector API.
	{"jdk/internal/vm/vector/VectorSupport", []Row{
		{ID: VectorOperation, Method: "broadcastCoerced(", Until: 17, Has: Builder},
		{ID: VectorOperation, Method: "fromBitsCoerced(", Since: 21, Has: Builder},
		{ID: VectorOperation, Method: "indexPartiallyInUpperRange(", Since: 21, Has: Builder},
		{ID: VectorOperation, Method: "shuffleToVector(", Until: 21, Has: Builder},
		{ID: VectorOperation, Method: "indexVector(", Has: Builder},
		{ID: VectorOperation, Method: "reductionCoerced(", Has: Builder},
		{ID: VectorOperation, Method: "extract(", Has: Builder},
		{ID: VectorOperation, Method: "insert(", Has: Builder},
		{ID: VectorOperation, Method: "unaryOp(", Has: Builder},
		{ID: VectorOperation, Method: "binaryOp(", Has: Builder},
		{ID: VectorOperation, Method: "ternaryOp(", Has: Builder},
		{ID: VectorOperation, Method: "load(", Has: Builder},
		{ID: VectorOperation, Method: "loadMasked(", Since: 21, Has: Builder},
		{ID: VectorOperation, Method: "store(", Has: Builder},
		{ID: VectorOperation, Method: "storeMasked(", Since: 21, Has: Builder},
		{ID: VectorOperation, Method: "test(", Has: Builder},
		{ID: VectorOperation, Method: "compare(", Has: Builder},
		{ID: VectorOperation, Method: "rearrangeOp(", Has: Builder},
		{ID: VectorOperation, Method: "selectFromOp(", Since: 25, Has: Builder},
		{ID: VectorOperation, Method: "blend(", Has: Builder},
		{ID: VectorOperation, Method: "broadcastInt(", Has: Builder},
		{ID: VectorOperation, Method: "convert(", Has: Builder},
		{ID: VectorOperation, Method: "compressExpandOp(", Since: 21, Has: Builder},
		{ID: VectorOperation, Method: "maybeRebox(", Has: Builder},
		{ID: VectorOperation, Method: "maskReductionCoerced(", Has: Builder},
	}},

	// Ciphers, digests and checksums.
	{"com/sun/crypto/provider/AESCrypt", []Row{
		{ID: EncryptBlock, Method: "implEncryptBlock([BI[BI)V", Has: Body},
		{ID: DecryptBlock, Method: "implDecryptBlock([BI[BI)V", Has: Body},
	}},
	{"com/sun/crypto/provider/ElectronicCodeBook", []Row{
		{ID: EncryptBlocks, Method: "implECBEncrypt([BII[BI)I", Has: Body},
		{ID: DecryptBlocks, Method: "implECBDecrypt([BII[BI)I", Has: Body},
	}},
	{"com/sun/crypto/provider/CounterMode", []Row{
		{ID: CryptWithCounter, Method: "implCrypt([BII[BI)I", Has: Body},
	}},
	{"com/sun/crypto/provider/CipherBlockChaining", []Row{
		{ID: EncryptChained, Method: "implEncrypt([BII[BI)I", Has: Body},
		{ID: DecryptChained, Method: "implDecrypt([BII[BI)I", Has: Body},
	}},
	{"com/sun/crypto/provider/GHASH", []Row{
		{ID: GHASH, Method: "processBlocks([BII[J[J)V", Has: Body},
	}},
	{"com/sun/crypto/provider/ChaCha20Cipher", []Row{
		{ID: ChaCha20, Method: "chaCha20Transform([BII[BI)V", Has: Body},
	}},
	{"com/sun/crypto/provider/Poly1305", []Row{
		{ID: Poly1305, Method: "engineUpdate([BII)V", Has: Body},
	}},
	{"sun/security/provider/MD5", []Row{
		{ID: MD5, Method: "implCompress0([BI)V", Has: Body},
	}},
	{"sun/security/provider/SHA", []Row{
		{ID: SHA1, Method: "implCompress0([BI)V", Has: Body},
	}},
	{"sun/security/provider/SHA2", []Row{
		{ID: SHA256, Method: "implCompress0([BI)V", Has: Body},
	}},
	{"sun/security/provider/SHA5", []Row{
		{ID: SHA512, Method: "implCompress0([BI)V", Has: Body},
	}},
	{"sun/security/provider/SHA3", []Row{
		{ID: SHA3, Method: "implCompress0([BI)V", Has: Body},
	}},
	{"sun/security/provider/DigestBase", []Row{
		{ID: DigestBlocks, Method: "implCompressMultiBlock0([BII)I", Has: Body},
	}},
	{"java/util/zip/CRC32", []Row{{ID: CRC32Byte, Method: "update(II)I", Has: Builder}}},
	{"java/util/zip/CRC32C", []Row{
		{ID: CRC32CArray, Method: "updateBytes(I[BII)I", Has: Body | Stub},
		{ID: CRC32CMemory, Method: "updateDirectByteBuffer(IJII)I", Has: Body},
	}},
}
