package jvmti

// Event is a jvmtiEvent.
type Event int32

// The events of jvmti.h.
const (
	VMInit                  Event = 50
	VMDeath                 Event = 51
	ThreadStart             Event = 52
	ThreadEnd               Event = 53
	ClassFileLoadHook       Event = 54
	ClassLoad               Event = 55
	ClassPrepare            Event = 56
	VMStart                 Event = 57
	Exception               Event = 58
	ExceptionCatch          Event = 59
	SingleStep              Event = 60
	FramePop                Event = 61
	Breakpoint              Event = 62
	FieldAccess             Event = 63
	FieldModification       Event = 64
	MethodEntry             Event = 65
	MethodExit              Event = 66
	NativeMethodBind        Event = 67
	CompiledMethodLoad      Event = 68
	CompiledMethodUnload    Event = 69
	DynamicCodeGenerated    Event = 70
	DataDumpRequest         Event = 71
	MonitorWait             Event = 73
	MonitorWaited           Event = 74
	MonitorContendedEnter   Event = 75
	MonitorContendedEntered Event = 76
	ResourceExhausted       Event = 80
	GarbageCollectionStart  Event = 81
	GarbageCollectionFinish Event = 82
	ObjectFree              Event = 83
	VMObjectAlloc           Event = 84
	SampledObjectAlloc      Event = 86
	VirtualThreadStart      Event = 87
	VirtualThreadEnd        Event = 88
)

const (
	// ClassUnload is HotSpot's extension event, whose callback comes from [Call.SetExtensionCallback].
	ClassUnload Event = 49
	firstEvent        = ClassUnload - 2 // there is room for two more extension events
	eventCount        = VirtualThreadEnd + 1
)

// eventRule is what the specification says of an event.
type eventRule struct {
	phases Phases
	needs  Capabilities
	traits eventTraits
}

type eventTraits uint8

const (
	// global events cannot be enabled for one thread.
	global eventTraits = 1 << iota
	// threadless events have no jthread after their JNIEnv.
	threadless
	// withoutJNI events have no JNIEnv either, but their callbacks may make local references.
	withoutJNI
)

// rule returns a rule without phases for what is no event.
func (event Event) rule() eventRule {
	const started, early = Start | Live, Primordial | Start | Live
	switch event {
	case VMInit:
		return eventRule{Live, 0, global}
	case VMDeath, DataDumpRequest, ClassUnload:
		return eventRule{Live, 0, global | threadless}
	case VMStart:
		return eventRule{started, 0, global | threadless}
	case ThreadStart:
		return eventRule{started, 0, global}
	case ThreadEnd, ClassLoad, ClassPrepare:
		return eventRule{started, 0, 0}
	case ClassFileLoadHook:
		return eventRule{early, 0, threadless}
	case NativeMethodBind:
		return eventRule{early, CanGenerateNativeMethodBindEvents, 0}
	case DynamicCodeGenerated:
		return eventRule{early, 0, global | threadless | withoutJNI}
	case CompiledMethodLoad, CompiledMethodUnload:
		return eventRule{started, CanGenerateCompiledMethodLoadEvents, global | threadless | withoutJNI}
	case ResourceExhausted:
		return eventRule{Live, 0, threadless}
	case GarbageCollectionStart, GarbageCollectionFinish:
		return eventRule{Live, CanGenerateGarbageCollectionEvents, threadless}
	case ObjectFree:
		return eventRule{Live, CanGenerateObjectFreeEvents, threadless}
	case VirtualThreadStart:
		return eventRule{started, CanSupportVirtualThreads, global}
	case VirtualThreadEnd:
		return eventRule{started, CanSupportVirtualThreads, 0}
	}
	if needs := event.capability(); needs != 0 {
		return eventRule{Live, needs, 0}
	}
	return eventRule{}
}

// capability is for the events that come from a thread in the live phase.
func (event Event) capability() Capabilities {
	switch event {
	case Exception, ExceptionCatch:
		return CanGenerateExceptionEvents
	case SingleStep:
		return CanGenerateSingleStepEvents
	case FramePop:
		return CanGenerateFramePopEvents
	case Breakpoint:
		return CanGenerateBreakpointEvents
	case FieldAccess:
		return CanGenerateFieldAccessEvents
	case FieldModification:
		return CanGenerateFieldModificationEvents
	case MethodEntry:
		return CanGenerateMethodEntryEvents
	case MethodExit:
		return CanGenerateMethodExitEvents
	case MonitorWait, MonitorWaited, MonitorContendedEnter, MonitorContendedEntered:
		return CanGenerateMonitorEvents
	case VMObjectAlloc:
		return CanGenerateVMObjectAllocEvents
	case SampledObjectAlloc:
		return CanGenerateSampledObjectAllocEvents
	}
	return 0
}
