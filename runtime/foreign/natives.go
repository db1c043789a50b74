package foreign

import (
	"govm/runtime/cc"
	"govm/runtime/env"
)

const abiPackage = "jdk/internal/foreign/abi/"

// Register adds the package's natives. The table must have those of MethodHandle already.
func Register(table env.Natives) {
	const (
		abi      = "L" + abiPackage + "ABIDescriptor;"
		storages = "[L" + storageClass + ";"
	)
	table["jdk/internal/vm/ForeignLinkerSupport"] = func(m env.Methods) {
		m.Add("isSupported0()Z", env.Constant(env.Bool(cc.Available())))
	}
	table[entryPointClass] = func(m env.Methods) {
		m.Empty("registerNatives()V")
		m.Add("makeDowncallStub(Ljava/lang/invoke/MethodType;"+abi+storages+storages+"ZIZ)J", makeDowncall)
		m.Add("freeDowncallStub0(J)Z", freeDowncall)
	}
	ofHandles := table[handleClass]
	table[handleClass] = func(m env.Methods) {
		ofHandles(m)
		m.AddPolymorphic("linkToNative", linkToNative)
	}
	table[abiPackage+"UpcallLinker"] = func(m env.Methods) {
		m.Empty("registerNatives()V")
		m.Add("makeUpcallStub(L"+handleClass+";"+abi+"L"+callRegsClass+";ZJ)J", makeUpcall)
	}
	table[abiPackage+"UpcallStubs"] = func(m env.Methods) {
		m.Empty("registerNatives()V")
		m.Add("freeUpcallStub0(J)Z", freeUpcall)
	}
	table["jdk/internal/loader/RawNativeLibraries"] = rawLibraries
	table["jdk/internal/invoke/NativeEntryPoint"] = refuseIncubator
	table[abiPackage+"ProgrammableInvoker"] = refuseIncubator
	table[abiPackage+"ProgrammableUpcallHandler"] = refuseIncubator
}

// refuseIncubator fails the initialisers of the classes through which JDK 17's linker reaches the VM.
func refuseIncubator(m env.Methods) {
	m.Add("registerNatives()V", func(t *env.Thread, _ env.Args) env.Value {
		t.Throw("java/lang/UnsatisfiedLinkError",
			"govmd does not support the linker of jdk.incubator.foreign; use java.lang.foreign on JDK 21 or later")
		return env.Void
	})
}
