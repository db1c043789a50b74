package jvmti

import "sync/atomic"

// Capabilities is a set of capabilities: the first word of a jvmtiCapabilities.
type Capabilities uint64

// The capabilities, in the order of jvmti.h.
const (
	CanTagObjects Capabilities = 1 << iota
	CanGenerateFieldModificationEvents
	CanGenerateFieldAccessEvents
	CanGetBytecodes
	CanGetSyntheticAttribute
	CanGetOwnedMonitorInfo
	CanGetCurrentContendedMonitor
	CanGetMonitorInfo
	CanPopFrame
	CanRedefineClasses
	CanSignalThread
	CanGetSourceFileName
	CanGetLineNumbers
	CanGetSourceDebugExtension
	CanAccessLocalVariables
	CanMaintainOriginalMethodOrder
	CanGenerateSingleStepEvents
	CanGenerateExceptionEvents
	CanGenerateFramePopEvents
	CanGenerateBreakpointEvents
	CanSuspend
	CanRedefineAnyClass
	CanGetCurrentThreadCPUTime
	CanGetThreadCPUTime
	CanGenerateMethodEntryEvents
	CanGenerateMethodExitEvents
	CanGenerateAllClassHookEvents
	CanGenerateCompiledMethodLoadEvents
	CanGenerateMonitorEvents
	CanGenerateVMObjectAllocEvents
	CanGenerateNativeMethodBindEvents
	CanGenerateGarbageCollectionEvents
	CanGenerateObjectFreeEvents
	CanForceEarlyReturn
	CanGetOwnedMonitorStackDepthInfo
	CanGetConstantPool
	CanSetNativeMethodPrefix
	CanRetransformClasses
	CanRetransformAnyClass
	CanGenerateResourceExhaustionHeapEvents
	CanGenerateResourceExhaustionThreadsEvents
	CanGenerateEarlyVMStart
	CanGenerateEarlyClassHookEvents
	CanGenerateSampledObjectAllocEvents
	CanSupportVirtualThreads
)

// exclusive are the capabilities that only one environment can have at a time.
const exclusive = CanSuspend | CanGenerateBreakpointEvents | CanGenerateFieldAccessEvents |
	CanGenerateFieldModificationEvents | CanGenerateSampledObjectAllocEvents

// capabilitySet is a jvmtiCapabilities, which need be aligned only as an int is.
type capabilitySet [4]uint32

func (s *capabilitySet) get() Capabilities { return Capabilities(s[0]) | Capabilities(s[1])<<32 }

func (s *capabilitySet) set(c Capabilities) { *s = capabilitySet{uint32(c), uint32(c >> 32)} }

// held is the union of the environments' capabilities.
var held atomic.Uint64

// Held reports whether some environment has one of the capabilities. Any goroutine may ask.
func Held(anyOf Capabilities) bool { return Capabilities(held.Load())&anyOf != 0 }

// Has reports whether e has all of the capabilities.
func (e *Environment) Has(all Capabilities) bool {
	return Capabilities(e.capabilities.Load())&all == all
}

// potential returns what e has or could add now. The caller holds the lock of the environments.
func (e *Environment) potential() Capabilities {
	offered := table.offered
	if CurrentPhase() == OnLoad {
		offered |= table.offeredAtStart
	}
	return offered&^(Capabilities(held.Load())&exclusive) | Capabilities(e.capabilities.Load())
}

func registerCapabilities(t *Table) {
	t.Add(
		Function{Index: 89, Name: "GetCapabilities", Phases: AnyPhase, Heapless: true, Run: getCapabilities},
		Function{
			Index: 140, Name: "GetPotentialCapabilities", Phases: OnLoad | Live, Heapless: true, Run: getPotential,
		},
		Function{Index: 142, Name: "AddCapabilities", Phases: OnLoad | Live, Run: addCapabilities},
		Function{Index: 143, Name: "RelinquishCapabilities", Phases: OnLoad | Live, Run: relinquishCapabilities},
	)
}

func getCapabilities(c *Call) { Out[capabilitySet](c, 1).set(Capabilities(c.Env.capabilities.Load())) }

func getPotential(c *Call) {
	environments.mu.Lock()
	defer environments.mu.Unlock()
	Out[capabilitySet](c, 1).set(c.Env.potential())
}

func addCapabilities(c *Call) {
	wanted := Out[capabilitySet](c, 1).get()
	c.changeCapabilities(func(own Capabilities) Capabilities {
		Require(wanted&^c.Env.potential() == 0, ErrNotAvailable)
		table.offered |= wanted // the VM is prepared for them from now on
		return own | wanted
	})
}

func relinquishCapabilities(c *Call) {
	unwanted := Out[capabilitySet](c, 1).get()
	c.changeCapabilities(func(own Capabilities) Capabilities { return own &^ unwanted })
}

func (c *Call) changeCapabilities(edit func(own Capabilities) Capabilities) {
	func() {
		environments.mu.Lock()
		defer environments.mu.Unlock()
		c.Env.capabilities.Store(uint64(edit(Capabilities(c.Env.capabilities.Load()))))
		var union uint64
		for _, e := range Environments() {
			union |= e.capabilities.Load()
		}
		held.Store(union)
	}()
	for _, changed := range table.onCapabilities {
		changed(c)
	}
}
