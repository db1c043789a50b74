package jvmti

// Error is a jvmtiError.
type Error int32

// The errors of jvmti.h.
const (
	ErrNone                    Error = 0
	ErrInvalidThread           Error = 10
	ErrInvalidThreadGroup      Error = 11
	ErrInvalidPriority         Error = 12
	ErrThreadNotSuspended      Error = 13
	ErrThreadSuspended         Error = 14
	ErrThreadNotAlive          Error = 15
	ErrInvalidObject           Error = 20
	ErrInvalidClass            Error = 21
	ErrClassNotPrepared        Error = 22
	ErrInvalidMethodID         Error = 23
	ErrInvalidLocation         Error = 24
	ErrInvalidFieldID          Error = 25
	ErrInvalidModule           Error = 26
	ErrNoMoreFrames            Error = 31
	ErrOpaqueFrame             Error = 32
	ErrTypeMismatch            Error = 34
	ErrInvalidSlot             Error = 35
	ErrDuplicate               Error = 40
	ErrNotFound                Error = 41
	ErrInvalidMonitor          Error = 50
	ErrNotMonitorOwner         Error = 51
	ErrInterrupt               Error = 52
	ErrInvalidClassFormat      Error = 60
	ErrCircularClassDefinition Error = 61
	ErrFailsVerification       Error = 62
	ErrMethodAdded             Error = 63
	ErrSchemaChanged           Error = 64
	ErrInvalidTypestate        Error = 65
	ErrHierarchyChanged        Error = 66
	ErrMethodDeleted           Error = 67
	ErrUnsupportedVersion      Error = 68
	ErrNamesDontMatch          Error = 69
	ErrClassModifiersChanged   Error = 70
	ErrMethodModifiersChanged  Error = 71
	ErrClassAttributeChanged   Error = 72
	ErrUnsupportedOperation    Error = 73
	ErrUnmodifiableClass       Error = 79
	ErrUnmodifiableModule      Error = 80
	ErrNotAvailable            Error = 98
	ErrMustPossessCapability   Error = 99
	ErrNullPointer             Error = 100
	ErrAbsentInformation       Error = 101
	ErrInvalidEventType        Error = 102
	ErrIllegalArgument         Error = 103
	ErrNativeMethod            Error = 104
	ErrClassLoaderUnsupported  Error = 106
	ErrOutOfMemory             Error = 110
	ErrAccessDenied            Error = 111
	ErrWrongPhase              Error = 112
	ErrInternal                Error = 113
	ErrUnattachedThread        Error = 115
	ErrInvalidEnvironment      Error = 116
)

// Fail ends the function in hand with an error, by a panic that its caller in this package catches. So whatever must be
// undone is undone by defer. Inside a pause it is for [Call.Pause] alone.
func Fail(code Error) { panic(code) }

// Require fails unless the condition holds.
func Require(condition bool, code Error) {
	if !condition {
		Fail(code)
	}
}

// Catch runs f, and returns the error with which it has failed, or ErrNone.
func Catch(f func()) (code Error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case Error:
			code = failure
		default:
			panic(failure)
		}
	}()
	f()
	return ErrNone
}

// name returns what follows JVMTI_ERROR_ in jvmti.h, or "" for an unknown error.
func (code Error) name() string {
	return map[Error]string{
		ErrNone:                    "NONE",
		ErrInvalidThread:           "INVALID_THREAD",
		ErrInvalidThreadGroup:      "INVALID_THREAD_GROUP",
		ErrInvalidPriority:         "INVALID_PRIORITY",
		ErrThreadNotSuspended:      "THREAD_NOT_SUSPENDED",
		ErrThreadSuspended:         "THREAD_SUSPENDED",
		ErrThreadNotAlive:          "THREAD_NOT_ALIVE",
		ErrInvalidObject:           "INVALID_OBJECT",
		ErrInvalidClass:            "INVALID_CLASS",
		ErrClassNotPrepared:        "CLASS_NOT_PREPARED",
		ErrInvalidMethodID:         "INVALID_METHODID",
		ErrInvalidLocation:         "INVALID_LOCATION",
		ErrInvalidFieldID:          "INVALID_FIELDID",
		ErrInvalidModule:           "INVALID_MODULE",
		ErrNoMoreFrames:            "NO_MORE_FRAMES",
		ErrOpaqueFrame:             "OPAQUE_FRAME",
		ErrTypeMismatch:            "TYPE_MISMATCH",
		ErrInvalidSlot:             "INVALID_SLOT",
		ErrDuplicate:               "DUPLICATE",
		ErrNotFound:                "NOT_FOUND",
		ErrInvalidMonitor:          "INVALID_MONITOR",
		ErrNotMonitorOwner:         "NOT_MONITOR_OWNER",
		ErrInterrupt:               "INTERRUPT",
		ErrInvalidClassFormat:      "INVALID_CLASS_FORMAT",
		ErrCircularClassDefinition: "CIRCULAR_CLASS_DEFINITION",
		ErrFailsVerification:       "FAILS_VERIFICATION",
		ErrMethodAdded:             "UNSUPPORTED_REDEFINITION_METHOD_ADDED",
		ErrSchemaChanged:           "UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED",
		ErrInvalidTypestate:        "INVALID_TYPESTATE",
		ErrHierarchyChanged:        "UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED",
		ErrMethodDeleted:           "UNSUPPORTED_REDEFINITION_METHOD_DELETED",
		ErrUnsupportedVersion:      "UNSUPPORTED_VERSION",
		ErrNamesDontMatch:          "NAMES_DONT_MATCH",
		ErrClassModifiersChanged:   "UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED",
		ErrMethodModifiersChanged:  "UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED",
		ErrClassAttributeChanged:   "UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED",
		ErrUnsupportedOperation:    "UNSUPPORTED_OPERATION",
		ErrUnmodifiableClass:       "UNMODIFIABLE_CLASS",
		ErrUnmodifiableModule:      "UNMODIFIABLE_MODULE",
		ErrNotAvailable:            "NOT_AVAILABLE",
		ErrMustPossessCapability:   "MUST_POSSESS_CAPABILITY",
		ErrNullPointer:             "NULL_POINTER",
		ErrAbsentInformation:       "ABSENT_INFORMATION",
		ErrInvalidEventType:        "INVALID_EVENT_TYPE",
		ErrIllegalArgument:         "ILLEGAL_ARGUMENT",
		ErrNativeMethod:            "NATIVE_METHOD",
		ErrClassLoaderUnsupported:  "CLASS_LOADER_UNSUPPORTED",
		ErrOutOfMemory:             "OUT_OF_MEMORY",
		ErrAccessDenied:            "ACCESS_DENIED",
		ErrWrongPhase:              "WRONG_PHASE",
		ErrInternal:                "INTERNAL",
		ErrUnattachedThread:        "UNATTACHED_THREAD",
		ErrInvalidEnvironment:      "INVALID_ENVIRONMENT",
	}[code]
}
